//! Marking, with students' programs that each have one planted mistake or habit.

mod classes;
mod commands;
#[cfg(target_os = "linux")]
mod confinement;
mod gradebook;
mod heuristic;
mod labs;

use std::{
    fs,
    io::{Cursor, Write},
    path::Path,
    process::Command,
};

use serde_json::Value;
use tempfile::TempDir;
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::harness::{json_lines, program};

fn source(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// Only Linux can confine a class.
const UNCONFINED_ELSEWHERE: &str = if cfg!(target_os = "linux") { "" } else { "--no-sandbox" };

fn lab(name: &str) -> String {
    fs::read_to_string(source(&format!("tests/data/labs/{name}"))).unwrap()
}

#[track_caller]
fn planted(code: &str, old: &str, new: &str) -> String {
    assert!(code.contains(old), "{old}");
    code.replace(old, new)
}

fn folder_of(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

fn zip_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(name.as_ref(), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn within(folder: impl AsRef<Path>, words: &str) -> Command {
    let mut command = program(&words.replace("--each", &format!("{UNCONFINED_ELSEWHERE} --each")));
    command.current_dir(folder);
    command
}

#[track_caller]
fn lines(command: &mut Command) -> Value {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    json_lines(&output).into()
}

/// Lists the lines that lost points, with `?` after those that are left to a person.
fn lost(result: &Value) -> String {
    let checks = result["checks"].as_array().unwrap().iter();
    let entry = |check: &Value| {
        format!("{} {}", check["name"].as_str().unwrap(), check["points"]).replace(" null", "?")
    };
    checks
        .filter(|check| check["out_of"] != 0 && check["passed"] != true)
        .map(entry)
        .collect::<Vec<_>>()
        .join(", ")
}

/// A file's name, its code, what it must lose or else `not-marked`, and some words of its feedback.
type Case<'a> = (&'a str, String, &'a str, &'a str);

/// Marks all the cases as one class, and asserts what each loses and is told.
#[track_caller]
fn assert_marks(check: &str, cases: &[Case]) -> Value {
    let folder = folder_of(&cases.iter().map(|case| (case.0, &case.1)).collect::<Vec<_>>());
    let rows =
        lines(program(&format!("check {check} {UNCONFINED_ELSEWHERE} --json --each")).arg(folder.path()));
    let mut wrong = String::new();
    for (name, _, expected, words) in cases {
        let row = rows.as_array().unwrap().iter().find(|row| row["submission"] == *name).expect(name);
        let came = if row["status"] == "not-marked" { "not-marked".into() } else { lost(row) };
        let feedback = row["feedback"].as_str().unwrap();
        if came != *expected || !feedback.contains(words) {
            wrong += &format!("\n{name} should lose \"{expected}\" and say \"{words}\", but:\n{feedback}\n");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    rows
}

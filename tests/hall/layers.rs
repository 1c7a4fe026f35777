//! Holds the lines that docs/architecture.md draws.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// A module may use only those before it.
const LAYERS: [&str; 18] = [
    "text", "puzzle", "game", "protocol", "bot", "files", "sheets", "course", "session", "hall", "commands",
    "view", "store", "server", "web", "service", "marking", "cli",
];
/// Marking uses nothing of the live hall, which starts here.
const FIRST_OF_THE_HALL: usize = 7;

/// These have no clock, socket or file.
const PURE: [&str; 10] =
    ["text", "puzzle", "game", "protocol", "bot", "course", "session", "hall", "commands", "view"];
/// These few files stand in pure folders because they are about the same thing, but they wait or read.
const OUTWARD: [&str; 4] = ["puzzle/timed", "protocol/client", "bot/client", "bot/experiments"];

const IMPURE: [&str; 9] = [
    "tokio",
    "std::net",
    "std::fs",
    "Instant",
    "SystemTime",
    "thread::",
    "rand::rng(",
    "tracing",
    "println!",
];

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        _ if path.file_stem().unwrap() == "tests" => String::new(),
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path.with_extension("rs"))
            .unwrap_or_default()
            .lines()
            .filter(|line| !line.trim().starts_with("//"))
            .flat_map(|line| [line, "\n"])
            .collect(),
    }
}

/// The first name of each path after `prefix`, also inside braces.
fn imports<'a>(source: &'a str, prefix: &str) -> Vec<&'a str> {
    let mut found = Vec::new();
    for rest in source.split(prefix).skip(1) {
        let (mut depth, mut at_start) = (0, true);
        for piece in rest.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_') {
            let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
            if at_start && !word.is_empty() {
                found.push(word);
                at_start = false;
            }
            depth += i32::from(piece.ends_with('{')) - i32::from(piece.ends_with('}'));
            at_start |= depth == 1 && piece.ends_with(',');
            if depth <= 0 {
                break;
            }
        }
    }
    found
}

fn src(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path)
}

#[test]
fn modules_use_only_those_before_them() {
    for (index, layer) in LAYERS.iter().enumerate() {
        let source = source(&src(layer));
        assert!(!source.is_empty(), "{layer}");
        for used in imports(&source, "crate::") {
            assert!(LAYERS[..=index].contains(&used), "{layer} uses {used}");
        }
    }
    assert_eq!(
        imports("use crate::{a::{B, c},\n d, e::F}; crate::g::h(x, y)", "crate::"),
        ["a", "d", "e", "g"]
    );
}

#[test]
fn the_core_is_pure() {
    for layer in PURE {
        let folder = src(layer);
        let modules = if folder.is_dir() { modules_in(&folder) } else { Vec::new() };
        let parts = modules.iter().map(|module| format!("{layer}/{module}"));
        let mut parts: Vec<_> = parts.filter(|part| !OUTWARD.contains(&part.as_str())).collect();
        if parts.is_empty() {
            parts.push(layer.to_string());
        }
        for part in parts {
            let source = source(&src(&part));
            for word in IMPURE {
                assert!(!source.contains(word), "{part} uses {word}");
            }
        }
    }
}

#[test]
fn every_module_has_a_place() {
    let beside = ["lib", "main", "fuzzing", "testing"];
    for module in modules_in(&src("")) {
        assert!(LAYERS.contains(&module.as_str()) || beside.contains(&module.as_str()), "{module}");
    }
}

#[test]
fn marking_uses_nothing_of_the_live_hall() {
    for used in imports(&source(&src("marking")), "crate::") {
        assert!(used == "marking" || LAYERS[..FIRST_OF_THE_HALL].contains(&used), "marking uses {used}");
    }
}

#[test]
fn no_part_of_the_hall_takes_the_whole_hall() {
    let hall = src("hall");
    for part in fs::read_dir(hall).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        assert!(!source(&part).split(|c: char| !c.is_alphanumeric()).any(|word| word == "Hall"), "{part:?}");
    }
}

#[test]
fn the_tour_names_only_files_that_exist() {
    let tour = fs::read_to_string(src("lib.rs")).unwrap();
    let paths = tour.split('`').filter(|quoted| quoted.contains('/') && quoted.ends_with(".rs"));
    let paths: Vec<_> = paths.collect();
    assert!(paths.len() >= 8);
    for path in paths {
        assert!(src(path).exists(), "{path}");
    }
}

/// The siblings that a module uses, by their own names or by what `mod.rs` takes from them.
fn siblings_used(folder: &Path, module: &str, siblings: &[String]) -> Vec<String> {
    let (own, parent) = (source(&folder.join(module)), source(&folder.join("mod")));
    let mut names = imports(&own, "super::");
    names.extend(imports(&own, &format!("{}::", folder.file_name().unwrap().display())));
    let is_used = |sibling: &&String| {
        let exported = imports(&parent, &format!("use {sibling}::"));
        *sibling != module && names.iter().any(|name| name == sibling || exported.contains(name))
    };
    siblings.iter().filter(is_used).cloned().collect()
}

fn modules_in(folder: &Path) -> Vec<String> {
    let is_module =
        |path: &PathBuf| path.join("mod.rs").exists() || path.extension().is_some_and(|it| it == "rs");
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(is_module);
    paths.map(|path| path.file_stem().unwrap().display().to_string()).collect()
}

/// Each module that is in a circle or leads to one, with the siblings by which it does.
fn circles_under(folder: &Path) -> Vec<(PathBuf, Vec<String>)> {
    let mut left = modules_in(folder);
    let below = left.iter().map(|module| folder.join(module)).filter(|path| path.is_dir());
    let mut circles: Vec<_> = below.flat_map(|path| circles_under(&path)).collect();
    left.retain(|module| module != "mod");
    while let Some(index) = left.iter().position(|module| siblings_used(folder, module, &left).is_empty()) {
        left.remove(index);
    }
    for module in &left {
        circles.push((folder.join(module), siblings_used(folder, module, &left)));
    }
    circles
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(circles_under(&src("")), []);
}

#[test]
fn every_choice_between_the_puzzles_is_a_match_that_the_compiler_checks() {
    let source = source(&src(""));
    for line in source.lines().filter(|line| line.contains("Kind::Lights") || line.contains("Kind::Slide")) {
        let before = line.split("Kind::").next().unwrap().trim_end();
        let is_a_test = before.ends_with("==") || before.ends_with("!=") || before.ends_with("if let");
        assert!(!is_a_test && !before.contains("matches!("), "{line}");
    }
}

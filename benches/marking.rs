//! Marking Python labs beside merely starting Python: `cargo bench --bench marking`. It needs `python3` with NumPy.

#![allow(clippy::unwrap_used, reason = "a panic is how a benchmark fails")]

use std::{fs, path::Path, process::Command, time::Instant};

const STUDENTS: usize = 120;
const ROUNDS: usize = 3;
const SLIDE: &str = include_str!("../tests/data/labs/program5.py");
const LIGHTS: &str = include_str!("../tests/data/labs/hw3pr1.py");
/// Edits that turn the model solution into a student's, as (old text, new text). The first two leave it correct.
const MISTAKES: [(&str, &str); 6] = [
    ("", ""),
    ("swap_positions", "swap"),
    (".lower()", ""),
    ("continue", "return"),
    ("x < 2", "x < 3"),
    ("np.array_equal(self.puzzle, self.solution)", "False"),
];

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn seconds(times: usize, mut work: impl FnMut()) -> f64 {
    let started = Instant::now();
    for _ in 0..times {
        work();
    }
    started.elapsed().as_secs_f64()
}

/// Times `runs` runs of the marker against `starts` starts of a Python that only runs `imports`.
fn compare(folder: &Path, (words, runs): (&str, usize), (imports, starts): (&str, usize)) {
    // A version manager's shim would slow the peer alone.
    let python = run(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
    let mut marker = Command::new(env!("CARGO_BIN_EXE_puzzlehall"));
    marker.current_dir(folder).args(words.split(' ')).args(["--json", "--python", python.trim()]);
    let mut peer = Command::new(python.trim());
    peer.args(["-c", imports]);
    for _ in 0..ROUNDS {
        let ours = seconds(runs, || assert!(!run(&mut marker).contains("not-marked")));
        let theirs = seconds(starts, || drop(run(&mut peer)));
        println!(
            "{runs} x {words}: {ours:.2} s, {starts} x {imports}: {theirs:.2} s, ratio {:.2}",
            ours / theirs
        );
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::create_dir(folder.join("class")).unwrap();
    for (number, (old, new)) in MISTAKES.into_iter().cycle().take(STUDENTS).enumerate() {
        fs::write(folder.join(format!("class/{number}.py")), SLIDE.replace(old, new)).unwrap();
    }
    fs::write(folder.join("lights.py"), LIGHTS.split("# step: pause").next().unwrap()).unwrap();
    compare(folder, ("check slide --each class", 1), ("import numpy", STUDENTS));
    compare(folder, ("check slide class/0.py", 10), ("import numpy", 10));
    compare(folder, ("check lights lights.py", 10), ("import random", 10));
}

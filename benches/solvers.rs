//! The solvers on seeded boards: `cargo bench --bench solvers`. Tables are built before the clock starts.

#![allow(clippy::unwrap_used, reason = "a panic is how a benchmark fails")]

use std::{process::Command, time::Duration};

use puzzlehall::puzzle::Board;

const BOARDS: usize = 10;
const PUZZLES: [&str; 8] = [
    "lights 64",
    "lights 5x5",
    "lights 9x9",
    "slide",
    "slide 3x4",
    "slide 4x4",
    "slide 6x6 medium",
    "slide 10x10",
];

fn main() {
    divan::main();
}

/// Seed words deal the same boards in every release, so runs can be compared.
fn boards(puzzle: &str) -> Vec<Board> {
    let mut dealing = Command::new(env!("CARGO_BIN_EXE_puzzlehall"));
    dealing
        .args(["solve", "--json", "--time-limit", "0"])
        .args((0..BOARDS).map(|number| format!("{puzzle} seed bench{number}")));
    let answers = String::from_utf8(dealing.output().unwrap().stdout).unwrap();
    let start = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["start"].as_str().unwrap().parse().unwrap()
    };
    answers.lines().map(start).collect()
}

#[divan::bench(args = PUZZLES, sample_count = 5)]
fn ten_boards(bencher: divan::Bencher, puzzle: &str) {
    let boards = boards(puzzle);
    let solve_all = || {
        boards
            .iter()
            .map(|board| puzzlehall::solve(board, Duration::from_secs(60)).unwrap().moves.len())
            .sum::<usize>()
    };
    assert!(boards.len() == BOARDS && solve_all() > 0);
    bencher.bench(solve_all);
}

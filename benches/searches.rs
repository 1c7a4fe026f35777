//! Our searches beside the pathfinding crate's, on the same seeded 8-puzzles: `cargo bench --bench searches`.
//!
//! The crate gets the same help that ours have: a board in one word, and tables for the moves and the estimate.

#![allow(clippy::unwrap_used, reason = "a panic is how a benchmark fails")]

use std::{
    process::Command,
    time::{Duration, Instant},
};

use pathfinding::prelude::{astar, bfs};
use puzzlehall::puzzle::Board;

const BOARDS: usize = 100;
const ROUNDS: usize = 5;
/// The solved board, with four bits for each cell and the first cell in the lowest bits.
const GOAL: u64 = 0x0_8765_4321;
const NEIGHBOURS: [&[u32]; 9] =
    [&[3, 1], &[4, 0, 2], &[5, 1], &[0, 6, 4], &[1, 7, 3, 5], &[2, 8, 4], &[3, 7], &[4, 6, 8], &[5, 7]];

fn main() {
    let boards = boards();
    let distances: [[u32; 16]; 9] =
        std::array::from_fn(|cell| std::array::from_fn(|tile| distance(cell, tile)));
    let manhattan =
        |tiles: &u64| (0..9).map(|cell| distances[cell][(tiles >> (4 * cell) & 0xf) as usize]).sum::<u32>();
    compare("bfs", &boards, |start| bfs(&start, successors, |&tiles| tiles == GOAL).unwrap().len() - 1);
    compare("astar-manhattan", &boards, |start| {
        let steps = |tiles: &u64| successors(tiles).map(|next| (next, 1));
        astar(&start, steps, manhattan, |&tiles| tiles == GOAL).unwrap().1 as usize
    });
}

fn boards() -> Vec<Board> {
    let mut dealing = Command::new(env!("CARGO_BIN_EXE_puzzlehall"));
    dealing.arg("solve").args((0..BOARDS).map(|number| format!("slide seed bench{number}")));
    let answers = String::from_utf8(dealing.output().unwrap().stdout).unwrap();
    answers
        .split_whitespace()
        .filter(|word| word.starts_with("slide:"))
        .map(|code| code.parse().unwrap())
        .collect()
}

fn distance(cell: usize, tile: usize) -> u32 {
    let Some(home) = tile.checked_sub(1) else { return 0 };
    ((cell / 3).abs_diff(home / 3) + (cell % 3).abs_diff(home % 3)) as u32
}

fn successors(&tiles: &u64) -> impl Iterator<Item = u64> + use<> {
    let blank = (!(tiles | tiles >> 1 | tiles >> 2 | tiles >> 3) & 0x1_1111_1111).trailing_zeros() / 4;
    NEIGHBOURS[blank as usize].iter().map(move |cell| {
        let tile = tiles >> (4 * cell) & 0xf;
        tiles ^ tile << (4 * cell) ^ tile << (4 * blank)
    })
}

fn compare(kind: &str, boards: &[Board], peer: impl Fn(u64) -> usize) {
    let pack = |board: &Board| {
        board.cells().concat().iter().rev().fold(0, |bits, &tile| bits << 4 | u64::from(tile))
    };
    let packed: Vec<u64> = boards.iter().map(pack).collect();
    let (mut ours, mut theirs) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        let started = Instant::now();
        let lengths: Vec<usize> =
            boards.iter().map(|board| puzzlehall::search(kind, board).unwrap().moves.len()).collect();
        ours = ours.min(started.elapsed());
        let started = Instant::now();
        let peer_lengths: Vec<usize> = packed.iter().map(|&start| peer(start)).collect();
        theirs = theirs.min(started.elapsed());
        assert_eq!(lengths, peer_lengths);
    }
    println!(
        "{kind}: {:.2} of pathfinding's time ({ours:.1?} against {theirs:.1?})",
        ours.div_duration_f64(theirs)
    );
}

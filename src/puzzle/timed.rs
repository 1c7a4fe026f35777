//! The solvers, with limits on their time or steps.

use std::time::{Duration, Instant};

use crate::puzzle::{
    Board, Budget, Solution,
    search::{MAX_BOARDS, Order, Search},
};

/// How many checks of its [`Budget`] the search for par may pass. That is some 160 million steps.
const PAR_CHECKS: u32 = 40_000;

/// Solves any board, or returns `None` for a dead end.
///
/// A board that is too large, or that is not solved within `time_limit`, gets a solution that is not
/// [`optimal`](Solution::optimal). The first hard board of each size from 10 to 16 cells also builds
/// tables, which the limit does not interrupt.
pub fn solve(board: &Board, time_limit: Duration) -> Option<Solution> {
    let started = Instant::now();
    let searched = board.search(&mut Budget::asking(&mut || started.elapsed() < time_limit));
    searched.unwrap_or_else(|_| board.unproven_solution())
}

/// Returns the fewest moves, if they can be proven. The limit is in steps, so every computer finds the same.
pub fn par(board: &Board) -> Option<u32> {
    let mut checks = 0..PAR_CHECKS;
    let shortest = board.search(&mut Budget::asking(&mut || checks.next().is_some())).ok()??;
    if shortest.optimal { Some(shortest.moves.len() as u32) } else { None }
}

/// Runs one of the textbook's searches, such as `bfs` or `astar-manhattan`.
///
/// Returns `None` for an unknown kind, a dead end, or a search that would hold over five million boards.
pub fn search(kind: &str, board: &Board) -> Option<Solution> {
    let mut search = Search::new(kind.parse().ok()?, *board, Order::default(), MAX_BOARDS);
    search.finish(|_| true);
    search.solution()
}

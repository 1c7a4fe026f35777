//! The solvers, with a clock on them.

use std::time::{Duration, Instant};

use crate::puzzle::{Board, Budget, Solution};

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

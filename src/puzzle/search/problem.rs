//! What a search needs to know about a puzzle, and what it does in one step.

use std::hash::Hash;

use super::Tally;
use crate::puzzle::{Board, Move};

/// A board to start from, the moves, and a goal. A state is a board in as few bytes as will hold it.
pub trait Problem: Send + 'static {
    type State: Copy + Eq + Hash + Send;

    fn start(&self) -> Self::State;
    fn is_goal(&self, state: Self::State) -> bool;
    /// The moves that can be made, in the order in which they are tried.
    fn moves(&self, state: Self::State) -> &[Move];
    fn after(&self, state: Self::State, mv: Move) -> Self::State;
    /// The textbook's h: never more than the moves that are left. Always 0 for a blind search.
    fn estimate(&self, state: Self::State) -> u32;
    /// The same for a successor of a state whose estimate is known, which can be quicker.
    fn estimate_after(&self, _parent: Self::State, _estimate: u32, child: Self::State) -> u32 {
        self.estimate(child)
    }
    fn board(&self, state: Self::State) -> Board;
}

#[derive(Debug, PartialEq, Eq)]
pub enum Step {
    /// One more board has been expanded.
    Expanded,
    Found(Vec<Move>),
    /// Every board that can be reached has been seen, and none is the goal.
    Exhausted,
    /// There is no room for another board.
    Full,
}

/// One algorithm, part of the way through a problem.
pub trait Stepper<P: Problem>: Send + 'static {
    /// Goes on until it has expanded one more board, holding no more than `max_boards`.
    fn step(&mut self, problem: &P, tally: &mut Tally<P::State>, max_boards: usize) -> Step;
    /// The boards that wait in its queue, or those on its path if it has no queue.
    fn frontier(&self) -> usize;
    /// The boards that wait, each with its g, in the order in which it would take them.
    fn waiting(&self, problem: &P) -> impl Iterator<Item = (P::State, u32)>;
    /// Whether it will go on from this successor of the board that it expanded last.
    fn keeps(&self, problem: &P, expanded: (P::State, u32), child: P::State) -> bool;
    /// Roughly the memory that it holds.
    fn bytes(&self) -> usize;
    /// How far this round may go, if it works in rounds.
    fn limit(&self) -> Option<u32> {
        None
    }
}

//! What a search needs to know about a puzzle, and what it does in one step.

use std::hash::Hash;

use super::{Dropped, Tally};
use crate::puzzle::{Board, Move};

/// A board to start from, the moves, and a goal. A state is a board in as few bytes as will hold it.
pub trait Problem: Send + 'static {
    type State: Copy + Eq + Hash + Send;

    fn start(&self) -> Self::State;
    fn is_goal(&self, state: Self::State) -> bool;
    /// Returns the moves that can be made, in the order in which they are tried.
    fn moves(&self, state: Self::State) -> &[Move];
    fn after(&self, state: Self::State, mv: Move) -> Self::State;
    /// Returns each move with the state after it.
    fn children(&self, state: Self::State) -> impl Iterator<Item = (Move, Self::State)> {
        self.moves(state).iter().map(move |&mv| (mv, self.after(state, mv)))
    }
    /// Returns the textbook's h, which is never more than the moves that are left. A blind search always has 0.
    fn estimate(&self, state: Self::State) -> u32;
    /// Returns the state after each move, with its h. Knowing the h of `state` can make that quicker.
    fn successors(&self, state: Self::State, _estimate: u32) -> impl Iterator<Item = (Self::State, u32)> {
        self.children(state).map(|(_, child)| (child, self.estimate(child)))
    }
    /// Counts the ranks, if the puzzle is small enough for a bit for each of its boards.
    fn ranks(&self) -> Option<usize>;
    /// Returns a number that no other board has. It is called only if there are [`Self::ranks`].
    fn rank(&self, state: Self::State) -> usize;
    fn board(&self, state: Self::State) -> Board;
}

#[derive(Debug, PartialEq, Eq)]
pub enum StepOutcome {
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
    fn step(&mut self, problem: &P, tally: &mut Tally<P::State>, max_boards: usize) -> StepOutcome;
    /// Counts the boards in the queue, or those on the path if the algorithm has no queue.
    fn frontier(&self) -> usize;
    /// Lists the boards that wait, each with its g, in the order in which they would be expanded.
    fn waiting(&self, problem: &P) -> impl Iterator<Item = (P::State, u32)>;
    /// Says why the search does not go on from this successor of the board that it expanded last, if it does not.
    fn drops(&self, problem: &P, expanded: (P::State, u32), child: P::State) -> Option<Dropped>;
    /// Estimates the memory that the search holds.
    fn bytes(&self) -> usize;
    /// Returns the limit on f in this round, if the algorithm works in rounds.
    fn limit(&self) -> Option<u32> {
        None
    }
}

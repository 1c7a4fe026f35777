//! The puzzles: their boards, rules, dealing and solvers.
//!
//! ```
//! use puzzlehall::puzzle::Board;
//! use std::time::Duration;
//!
//! let board: Board = "slide:0,1,3/4,2,5/7,8,6".parse()?;
//! let solution = puzzlehall::solve(&board, Duration::from_secs(5)).ok_or("a dead end")?;
//! assert_eq!(board.move_names(&solution.moves), ["right", "down", "right", "down"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod budget;
mod deal;
mod dice;
mod explanation;
mod goal;
mod lights;
mod moves;
mod request;
mod slide;
#[cfg(test)]
mod tests;
pub(crate) mod typed;

pub use board::Board;
pub(crate) use budget::{Budget, Exhausted};
pub(crate) use deal::{Deal, Difficulty, Level};
pub(crate) use dice::{Dice, Seed};
pub(crate) use explanation::Chalk;
pub(crate) use goal::Goal;
pub(crate) use lights::Rule;
pub use moves::Move;
pub(crate) use moves::{Direction, MoveWord};
pub(crate) use request::{Kind, Request, Shape};

/// Why a board, a puzzle's description or a move was not accepted, in a sentence for the user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PuzzleError(pub(crate) String);

/// Moves that lead from a board to the goal.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// Whether it is proven that no solution is shorter.
    pub optimal: bool,
}

/// Rows by columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Size {
    pub rows: u8,
    pub cols: u8,
}

impl Size {
    pub fn cells(self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    /// The row and column of a cell.
    pub fn locate(self, cell: usize) -> (usize, usize) {
        (cell / usize::from(self.cols), cell % usize::from(self.cols))
    }

    /// The cell next to `cell`, unless that is off the board.
    pub fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        let cols = usize::from(self.cols);
        match direction {
            Direction::Up => cell.checked_sub(cols),
            Direction::Down => Some(cell + cols).filter(|&below| below < self.cells()),
            Direction::Left => (!cell.is_multiple_of(cols)).then(|| cell - 1),
            Direction::Right => (!(cell + 1).is_multiple_of(cols)).then_some(cell + 1),
        }
    }

    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        Direction::ALL.into_iter().filter_map(move |direction| self.neighbour(cell, direction))
    }
}

/// What a puzzle must provide. [`Board`] has one variant for each implementation.
pub(crate) trait Puzzle: Copy {
    fn shape(&self) -> Shape;
    /// The board that wins.
    fn goal(&self) -> Self;
    /// Another board with the same goal. The cells are a whole, valid set.
    fn with_cells(&self, cells: &[u8]) -> Self;
    /// The number that shows in a cell, counting cells row by row.
    fn cell(&self, index: usize) -> u8;
    fn is_solved(&self) -> bool;
    fn is_solvable(&self) -> bool;
    /// Why the goal cannot be reached, if it cannot.
    fn dead_end(&self) -> Option<String>;
    /// Why the goal can or cannot be reached, worked through.
    fn explain(&self) -> Vec<Chalk>;
    /// Every move that is legal on some board of this shape is below this.
    fn move_range(&self) -> u8;
    fn is_legal(&self, mv: Move) -> bool;
    /// Makes a legal move, as it goes when luck is on the player's side.
    fn apply(&mut self, mv: Move);
    /// The move that takes `mv` back.
    fn inverse(&self, mv: Move) -> Move;
    fn read_move(&self, word: &MoveWord) -> Result<Move, PuzzleError>;
    fn move_name(&self, mv: Move) -> String;
    /// How far from the goal the board looks. Zero only at the goal.
    fn disorder(&self) -> u32;
    /// A shortest solution of a solvable board: always the same one, which seeded deals rely on.
    fn shortest(&self, budget: &mut Budget) -> Result<Vec<Move>, Exhausted>;
    /// Some solution of a solvable board, found without a long search.
    fn any_solution(&self) -> Vec<Move>;
    /// How many boards of this shape can reach the goal.
    fn solvable_boards(&self) -> f64;
}

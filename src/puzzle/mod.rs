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
pub(crate) mod board_file;
mod budget;
mod cells;
mod code;
mod deal;
mod dice;
mod drawing;
mod error;
mod goal;
mod level;
mod lights;
mod moves;
mod named_goal;
mod request;
mod rules;
pub(crate) mod search;
mod shape;
mod slide;
#[cfg(test)]
mod tests;
pub(crate) mod timed;
mod words;

pub use board::Board;
pub(crate) use budget::{Budget, Exhausted};
use cells::{Cells, Misread};
pub(crate) use deal::Deal;
pub(crate) use dice::{Dice, Seed};
pub(crate) use drawing::board_lines;
pub use error::PuzzleError;
use error::refuse;
pub(crate) use goal::Goal;
pub(crate) use level::{Difficulty, Level};
pub(crate) use moves::{Direction, MoveWord};
pub use moves::{Move, Solution};
pub(crate) use request::Request;
pub(crate) use rules::ExplanationPart;
use rules::Puzzle;
pub(crate) use shape::{Kind, Rule, Shape, Size};

//! What every puzzle must provide.

use std::ops::RangeInclusive;

use super::{Budget, Cells, Dice, Exhausted, Misread, Move, MoveWord, PuzzleError, Rule, Shape};

/// One piece of an explanation. The views fit it to their width.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ExplanationPart {
    Text(String),
    /// Rows of cells, to be set in columns.
    Table(Vec<Vec<String>>),
}

/// The rules of one puzzle. [`Board`](super::Board) has one variant for each implementation.
pub(crate) trait Puzzle: Copy {
    /// Returns the solved board whose goal is these cells, which must be complete and valid.
    fn solved(shape: Shape, cells: &[u8]) -> Self;
    /// Whether cells that name no puzzle were meant for this one, even if they have a mistake.
    fn resembles(cells: &Cells) -> bool;
    /// Reads a complete and valid set of cells, and their shape. `size` folds a flat list into rows.
    fn read(cells: &Cells, rule: Rule, size: Option<(usize, usize)>) -> Result<(Shape, Vec<u8>), Misread>;
    fn shape(&self) -> Shape;
    /// Returns the board that wins.
    fn goal(&self) -> Self;
    /// Returns a board with the same goal and these cells, which must be complete and valid.
    fn with_cells(&self, cells: &[u8]) -> Self;
    /// Returns the number that shows in a cell, counting cells row by row.
    fn cell(&self, index: usize) -> u8;
    fn is_solved(&self) -> bool;
    fn is_solvable(&self) -> bool;
    /// Says why the goal cannot be reached, or returns `None` if it can.
    fn dead_end(&self) -> Option<String>;
    /// Explains step by step why the goal can or cannot be reached.
    fn explain(&self) -> Vec<ExplanationPart>;
    /// Returns a number above every move that is legal on some board of this shape.
    fn move_range(&self) -> u8;
    fn is_legal(&self, mv: Move) -> bool;
    /// Makes a legal move. Under the coin rule, the light always flips.
    fn apply(&mut self, mv: Move);
    /// Returns the move that takes `mv` back.
    fn inverse(&self, mv: Move) -> Move;
    fn read_move(&self, word: &MoveWord) -> Result<Move, PuzzleError>;
    fn move_name(&self, mv: Move) -> String;
    /// Estimates how far the board is from the goal. The estimate is zero only at the goal.
    fn disorder(&self) -> u32;
    /// Finds a shortest solution of a solvable board: always the same one, which seeded deals rely on.
    fn shortest(&self, budget: &mut Budget) -> Result<Vec<Move>, Exhausted>;
    /// Finds some solution of a solvable board, without a long search.
    fn any_solution(&self) -> Vec<Move>;
    /// Draws uniformly from all boards with this one's goal, as the classic labs deal.
    fn shuffled(&self, dice: &mut Dice) -> Self;
    /// Deals a board with this goal whose par is among `pars`, and returns that par too if dealing found it.
    fn deal_within(
        &self,
        pars: RangeInclusive<u32>,
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(Self, Option<u32>), Exhausted>;
    /// Counts the boards of this shape that can reach the goal.
    fn solvable_boards(&self) -> f64;
}

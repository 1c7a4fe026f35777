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

/// [`Board`](super::Board) has one variant for each implementation.
pub(crate) trait Puzzle: Copy {
    /// The board whose goal is these cells, and that stands at it. They are a whole, valid set.
    fn solved(shape: Shape, cells: &[u8]) -> Self;
    /// Whether cells that name no puzzle were meant for this one, even if they have a mistake.
    fn resembles(cells: &Cells) -> bool;
    /// A whole, valid set of cells, and their shape. `size` folds a flat list into rows.
    fn read(cells: &Cells, rule: Rule, size: Option<(usize, usize)>) -> Result<(Shape, Vec<u8>), Misread>;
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
    fn explain(&self) -> Vec<ExplanationPart>;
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
    /// Uniform among all boards with this one's goal, as the classic labs deal.
    fn shuffled(&self, dice: &mut Dice) -> Self;
    /// A board with this goal whose par is among `pars`, and that par if dealing found it.
    fn deal_within(
        &self,
        pars: RangeInclusive<u32>,
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(Self, Option<u32>), Exhausted>;
    /// How many boards of this shape can reach the goal.
    fn solvable_boards(&self) -> f64;
}

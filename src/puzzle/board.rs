//! A board of any puzzle.

use std::ops::RangeInclusive;

use strum::IntoEnumIterator;

use super::{
    Budget, Cells, Dice, Exhausted, ExplanationPart, Kind, Misread, Move, MoveWord, Puzzle, PuzzleError,
    Rule, Shape, Solution, cells::misread, lights::Lights, named_goal::NamedGoal, slide::Slide,
};
use crate::text;

/// A position in Lights-On or the sliding puzzle, with the goal that it must reach.
///
/// A board prints as its code, and parses from a code or from a board as people type it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Board(pub(super) Variant);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Variant {
    Lights(Lights),
    Slide(Slide),
}

/// Runs the same code on whichever puzzle this is.
macro_rules! on_puzzle {
    ($variant:expr, $puzzle:ident => $body:expr) => {
        match $variant {
            Variant::Lights($puzzle) => $body,
            Variant::Slide($puzzle) => $body,
        }
    };
}

impl From<Lights> for Board {
    fn from(lights: Lights) -> Self {
        Self(Variant::Lights(lights))
    }
}

impl From<Slide> for Board {
    fn from(slide: Slide) -> Self {
        Self(Variant::Slide(slide))
    }
}

impl Kind {
    /// Guesses the puzzle that cells were meant for, where nothing names it.
    pub(super) fn of(cells: &Cells) -> Result<Self, Misread> {
        match Self::iter().find(|kind| kind.resembles(cells)) {
            Some(kind) => Ok(kind),
            None => misread(0, "Which puzzle is that? Put its name before the cells."),
        }
    }

    pub(super) fn resembles(self, cells: &Cells) -> bool {
        match self {
            Self::Lights => Lights::resembles(cells),
            Self::Slide => Slide::resembles(cells),
        }
    }
}

impl Shape {
    /// Returns the usual goal: every light on, or the tiles in order with the blank last.
    pub fn goal(self) -> Board {
        Board::solved(self, &NamedGoal::usual(self.kind).cells(self.size))
    }
}

impl Board {
    /// Returns the numbers on the board, row by row. A light is 1 or 0, and the blank is 0.
    pub fn cells(&self) -> Vec<Vec<u8>> {
        self.flat_cells().chunks(self.shape().size.cols.into()).map(<[u8]>::to_vec).collect()
    }

    /// Returns the board that wins.
    pub fn goal(&self) -> Self {
        on_puzzle!(&self.0, puzzle => puzzle.goal().into())
    }

    /// Whether this is the goal.
    #[inline]
    pub fn is_solved(&self) -> bool {
        on_puzzle!(&self.0, puzzle => puzzle.is_solved())
    }

    /// Whether the goal can be reached.
    pub fn is_solvable(&self) -> bool {
        on_puzzle!(&self.0, puzzle => puzzle.is_solvable())
    }

    /// Says in a sentence why the goal cannot be reached, or returns `None` if it can.
    pub fn dead_end(&self) -> Option<String> {
        on_puzzle!(&self.0, puzzle => puzzle.dead_end())
    }

    /// Returns the moves that can be made now.
    pub fn legal_moves(&self) -> Vec<Move> {
        (0..self.move_range()).map(Move).filter(|&mv| self.is_legal(mv)).collect()
    }

    /// Returns the board after a move, or `None` if the move is illegal. A tossed coin flips its light.
    pub fn after(&self, mv: Move) -> Option<Self> {
        if !self.is_legal(mv) {
            return None;
        }
        let mut next = *self;
        next.apply(mv);
        Some(next)
    }

    /// Reads a move that is legal now, such as `left`, `4` or `b3`.
    pub fn parse_move(&self, word: &str) -> Result<Move, PuzzleError> {
        self.read_move(&MoveWord::read(&text::fold(word)))
    }

    /// Returns a move's name as the protocol writes it.
    pub fn move_name(&self, mv: Move) -> String {
        on_puzzle!(&self.0, puzzle => puzzle.move_name(mv))
    }

    /// Returns the names of several moves as the protocol writes them.
    pub fn move_names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&mv| self.move_name(mv)).collect()
    }

    pub(crate) fn shape(&self) -> Shape {
        on_puzzle!(&self.0, puzzle => puzzle.shape())
    }

    pub(crate) fn cell(&self, index: usize) -> u8 {
        on_puzzle!(&self.0, puzzle => puzzle.cell(index))
    }

    pub(crate) fn flat_cells(&self) -> Vec<u8> {
        (0..self.shape().size.cells()).map(|index| self.cell(index)).collect()
    }

    /// Returns the solved board whose goal is these cells, which must be complete and valid.
    pub(crate) fn solved(shape: Shape, cells: &[u8]) -> Self {
        match shape.kind {
            Kind::Lights => Lights::solved(shape, cells).into(),
            Kind::Slide => Slide::solved(shape, cells).into(),
        }
    }

    /// Reads cells as a board with the usual goal. `size` folds a flat list into rows.
    pub(super) fn read(
        cells: &Cells,
        kind: Option<Kind>,
        rule: Rule,
        size: Option<(usize, usize)>,
    ) -> Result<Self, Misread> {
        let (shape, numbers) = match kind.map_or_else(|| Kind::of(cells), Ok)? {
            Kind::Lights => Lights::read(cells, rule, size)?,
            Kind::Slide => Slide::read(cells, rule, size)?,
        };
        Ok(shape.goal().with_cells(&numbers))
    }

    /// Returns a board with the same goal and these cells, which must be complete and valid.
    pub(crate) fn with_cells(&self, cells: &[u8]) -> Self {
        on_puzzle!(&self.0, puzzle => puzzle.with_cells(cells).into())
    }

    /// Returns a board with the same cells, and with the goal of another board of this shape.
    pub(crate) fn towards(&self, other: &Self) -> Self {
        other.with_cells(&self.flat_cells())
    }

    pub(crate) fn has_usual_goal(&self) -> bool {
        self.goal() == self.shape().goal()
    }

    pub(super) fn explain_for_its_goal(&self) -> Vec<ExplanationPart> {
        on_puzzle!(&self.0, puzzle => puzzle.explain())
    }

    /// Whether a move takes effect only half the time.
    pub(crate) fn uses_coin(&self) -> bool {
        self.shape().rule == Rule::Coin
    }

    #[inline]
    pub(crate) fn move_range(&self) -> u8 {
        on_puzzle!(&self.0, puzzle => puzzle.move_range())
    }

    #[inline]
    pub(crate) fn is_legal(&self, mv: Move) -> bool {
        on_puzzle!(&self.0, puzzle => puzzle.is_legal(mv))
    }

    /// Makes a move, which the caller has checked to be legal.
    #[inline]
    pub(crate) fn apply(&mut self, mv: Move) {
        on_puzzle!(&mut self.0, puzzle => puzzle.apply(mv));
    }

    pub(crate) fn inverse(&self, mv: Move) -> Move {
        on_puzzle!(&self.0, puzzle => puzzle.inverse(mv))
    }

    pub(crate) fn read_move(&self, word: &MoveWord) -> Result<Move, PuzzleError> {
        match word {
            MoveWord::Exact(mv) if self.is_legal(*mv) => Ok(*mv),
            _ => on_puzzle!(&self.0, puzzle => puzzle.read_move(word)),
        }
    }

    pub(crate) fn disorder(&self) -> u32 {
        on_puzzle!(&self.0, puzzle => puzzle.disorder())
    }

    pub(super) fn shuffled(&self, dice: &mut Dice) -> Self {
        on_puzzle!(&self.0, puzzle => puzzle.shuffled(dice).into())
    }

    pub(super) fn deal_within(
        &self,
        pars: RangeInclusive<u32>,
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(Self, Option<u32>), Exhausted> {
        on_puzzle!(&self.0, puzzle => {
            let (dealt, par) = puzzle.deal_within(pars, dice, budget)?;
            Ok((dealt.into(), par))
        })
    }

    pub(crate) fn solvable_boards(&self) -> f64 {
        on_puzzle!(&self.0, puzzle => puzzle.solvable_boards())
    }

    /// Returns the moves left where that is known without a search, and otherwise how far off the board looks.
    pub(crate) fn estimated_distance(&self) -> u32 {
        match &self.0 {
            Variant::Lights(lights) => lights.distance(),
            Variant::Slide(slide) => slide.tabled_distance(),
        }
        .unwrap_or_else(|| self.disorder())
    }

    /// Solves the board, or gives `None` for a dead end. The solution is unproven only where no budget would prove one.
    pub(crate) fn search(&self, budget: &mut Budget) -> Result<Option<Solution>, Exhausted> {
        if !self.is_solvable() {
            return Ok(None);
        }
        match on_puzzle!(&self.0, puzzle => puzzle.shortest(budget)) {
            Ok(moves) => Ok(Some(Solution { moves, optimal: true })),
            Err(Exhausted::Hopeless) if !budget.is_glance() => Ok(self.unproven_solution()),
            Err(exhausted) => Err(exhausted),
        }
    }

    /// Finds the fewest moves, or gives `None` for a dead end and where no budget would prove them.
    pub(crate) fn par(&self, budget: &mut Budget) -> Result<Option<u32>, Exhausted> {
        if !self.is_solvable() {
            return Ok(None);
        }
        match on_puzzle!(&self.0, puzzle => puzzle.shortest(budget)) {
            Err(Exhausted::Hopeless) => Ok(None),
            found => found.map(|moves| Some(moves.len() as u32)),
        }
    }

    /// Returns par, if finding it takes next to no time.
    pub(crate) fn par_at_a_glance(&self) -> Option<u32> {
        self.par(&mut Budget::glance()).ok()?
    }

    pub(crate) fn unproven_solution(&self) -> Option<Solution> {
        if !self.is_solvable() {
            return None;
        }
        Some(Solution { moves: on_puzzle!(&self.0, puzzle => puzzle.any_solution()), optimal: false })
    }
}

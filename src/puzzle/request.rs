//! What someone asks to play.

use std::ops::RangeInclusive;

use super::{Board, Goal, Kind, Level, PuzzleError, Shape};
use crate::text;

/// A board, or how to deal one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Request {
    pub shape: Shape,
    pub board: Option<Box<Board>>,
    pub level: Option<Level>,
    pub seed: Option<String>,
    /// Whether dead ends may be dealt too.
    pub any: bool,
    /// The goal that the request names, if it names one.
    pub goal: Option<Box<Board>>,
}

impl From<Shape> for Request {
    fn from(shape: Shape) -> Self {
        Self { shape, board: None, level: None, seed: None, any: false, goal: None }
    }
}

impl From<Board> for Request {
    fn from(board: Board) -> Self {
        Self { board: Some(Box::new(board)), ..board.shape().into() }
    }
}

impl Request {
    /// Returns the goal that the request names, or else the usual one.
    pub fn goal(&self) -> Board {
        self.goal.as_deref().map_or_else(|| self.shape.goal(), |goal| *goal)
    }

    pub fn aim_at(&mut self, goal: &Goal) -> Result<(), PuzzleError> {
        let goal = goal.board(self.shape)?;
        self.goal = Some(Box::new(goal));
        if let Some(board) = &mut self.board {
            **board = board.towards(&goal);
        }
        self.check_par()
    }

    /// Returns the pars that a dealt board may have, if the request says.
    pub fn pars(&self) -> Option<RangeInclusive<u32>> {
        self.level.map(|level| match level {
            Level::Band(difficulty) => self.shape.band(difficulty),
            Level::Par(par) => par..=par,
        })
    }

    /// Names the puzzle in a sentence, such as `an easy 8-puzzle`. A typed board or a seed makes it `preset`.
    pub fn in_words(&self) -> String {
        let Shape { kind, size, .. } = self.shape;
        let noun = match (kind, size.rows) {
            (Kind::Lights, 1) => format!("row of {}", text::count(size.cols.into(), "light")),
            (Kind::Lights, _) => format!("{}x{} grid of lights", size.rows, size.cols),
            (Kind::Slide, _) => self.shape.title(),
        };
        let words = match self.level {
            None => noun,
            Some(Level::Band(difficulty)) => format!("{} {noun}", difficulty.name()),
            Some(Level::Par(par)) => format!("{noun} of par {par}"),
        };
        let words =
            if self.board.is_some() || self.seed.is_some() { format!("preset {words}") } else { words };
        let starts_with_a_vowel = ["e", "8", "11-", "18-"].iter().any(|start| words.starts_with(start));
        format!("{} {words}", if starts_with_a_vowel { "an" } else { "a" })
    }

    pub(super) fn check_par(&self) -> Result<(), PuzzleError> {
        let Some(Level::Par(par)) = self.level else { return Ok(()) };
        let highest = self.goal().highest_par();
        if (1..=highest).contains(&par) {
            return Ok(());
        }
        let goal = if self.goal.is_some() { " with that goal" } else { "" };
        Err(PuzzleError(format!("For {}{goal}, par can be from 1 to {highest}.", self.shape)))
    }
}

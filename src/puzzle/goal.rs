//! Reads the goal in a puzzle's description, and puts a goal into words.

use std::str::FromStr;

use strum::IntoEnumIterator;

use super::{
    Board, Cells, ExplanationPart, Kind, Misread, PuzzleError, Rule, Shape, named_goal::NamedGoal, refuse,
};
use crate::text;

/// A goal as it was asked for, before the board's size is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Goal {
    Named(NamedGoal),
    Typed(Kind, Cells),
}

impl FromStr for Goal {
    type Err = PuzzleError;

    fn from_str(word: &str) -> Result<Self, PuzzleError> {
        let word = text::fold(word);
        let name = word.replace([' ', '_'], "-");
        if let Ok(named) = name.parse() {
            return Ok(Self::Named(named));
        }
        let cells = word.split_once(':').map_or(word.as_str(), |(_, cells)| cells);
        if !cells.contains(|c: char| c.is_ascii_digit()) {
            let near = text::suggestion(&word, NamedGoal::iter().map(NamedGoal::name));
            return refuse(format!(
                "A goal is blank-first, spiral, off, or a board without spaces, as in: goal 123/8_4/765.{near}"
            ));
        }
        let cells = Cells::new(cells);
        Ok(Self::Typed(Kind::of(&cells).map_err(goal_error)?, cells))
    }
}

impl Goal {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Named(named) => named.kind(),
            Self::Typed(kind, _) => *kind,
        }
    }

    /// Returns the rows and columns of a typed goal, for a request that gives no other size.
    pub(super) fn size(&self) -> Result<Option<(usize, usize)>, PuzzleError> {
        let Self::Typed(kind, cells) = self else { return Ok(None) };
        let size = Board::read(cells, Some(*kind), Rule::Full, None).map_err(goal_error)?.shape().size;
        Ok(Some((size.rows.into(), size.cols.into())))
    }

    /// Returns the solved board of this shape.
    pub fn board(&self, shape: Shape) -> Result<Board, PuzzleError> {
        if self.kind() != shape.kind {
            return refuse(other_puzzles_goal(shape.kind));
        }
        let cells = match self {
            Self::Named(named) => named.cells(shape.size),
            Self::Typed(kind, cells) => {
                let size = (shape.size.rows.into(), shape.size.cols.into());
                Board::read(cells, Some(*kind), shape.rule, Some(size)).map_err(goal_error)?.flat_cells()
            }
        };
        Ok(Board::solved(shape, &cells))
    }
}

fn other_puzzles_goal(kind: Kind) -> &'static str {
    match kind {
        Kind::Lights => "That goal is for the sliding puzzle. Lights-On has goal off.",
        Kind::Slide => "That goal is for Lights-On. The sliding puzzle has goal blank-first and goal spiral.",
    }
}

fn goal_error(misread: Misread) -> PuzzleError {
    PuzzleError(format!("The goal does not fit. {}", misread.why))
}

impl Shape {
    fn named_goals(self) -> impl Iterator<Item = (NamedGoal, Board)> {
        let suited = NamedGoal::iter().filter(move |named| named.kind() == self.kind);
        suited.map(move |named| (named, Board::solved(self, &named.cells(self.size))))
    }
}

impl Board {
    /// Returns the word that follows `goal` for this board's goal.
    pub(crate) fn goal_word(&self) -> String {
        match self.shape().named_goals().find(|(_, goal)| *goal == self.goal()) {
            Some((named, _)) => named.name().into(),
            None => self.goal().cells_text(),
        }
    }

    /// Names the goal for use in a sentence: `spiral (1,2,3/8,0,4/7,6,5)`, or `all lights off`.
    pub(crate) fn goal_in_words(&self) -> String {
        let word = self.goal_word();
        let cells = self.goal().cells_text();
        match self.shape().kind {
            _ if word == cells => cells,
            Kind::Lights => format!("all lights {word}"),
            Kind::Slide => format!("{word} ({cells})"),
        }
    }

    /// Explains step by step why the goal can or cannot be reached.
    pub(crate) fn explain(&self) -> Vec<ExplanationPart> {
        let mut part = self.explain_for_its_goal();
        part.extend(self.other_goals_in_words().map(ExplanationPart::Text));
        part
    }

    /// Returns the named goals that these cells could reach, if the board is a dead end.
    pub(crate) fn other_goals(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for (named, goal) in self.shape().named_goals() {
            if !self.is_solvable() && self.towards(&goal).is_solvable() {
                names.push(named.name());
            }
        }
        names
    }

    /// Names the goals that a dead end could reach, for someone who has a textbook's board with the wrong goal.
    pub(crate) fn other_goals_in_words(&self) -> Option<String> {
        let goals: Vec<String> = self.other_goals().iter().map(|name| format!("goal {name}")).collect();
        if goals.is_empty() {
            None
        } else {
            Some(format!("That holds for this goal only: it can be solved with {}.", goals.join(" or ")))
        }
    }
}

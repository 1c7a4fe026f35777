//! The goals that textbooks use, and how one is named among a puzzle's words.

use std::str::FromStr;

use super::{Board, Direction, Kind, PuzzleError, Rule, Shape, Size, request::refuse, typed};
use crate::text;

/// A goal that has a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Named {
    BlankLast,
    BlankFirst,
    /// Clockwise from the top left corner, with the blank at the end.
    Spiral,
    On,
    Off,
}

impl Named {
    const ALL: [Self; 5] = [Self::BlankLast, Self::BlankFirst, Self::Spiral, Self::On, Self::Off];

    pub fn name(self) -> &'static str {
        match self {
            Self::BlankLast => "blank-last",
            Self::BlankFirst => "blank-first",
            Self::Spiral => "spiral",
            Self::On => "on",
            Self::Off => "off",
        }
    }

    fn kind(self) -> Kind {
        match self {
            Self::BlankLast | Self::BlankFirst | Self::Spiral => Kind::Slide,
            Self::On | Self::Off => Kind::Lights,
        }
    }

    fn board(self, shape: Shape) -> Board {
        let count = shape.size.cells();
        let cells = match self {
            Self::BlankLast => (1..count as u8).chain([0]).collect(),
            Self::BlankFirst => (0..count as u8).collect(),
            Self::Spiral => spiral(shape.size),
            Self::On => vec![1; count],
            Self::Off => vec![0; count],
        };
        Board::solved(shape, &cells)
    }
}

fn spiral(size: Size) -> Vec<u8> {
    let clockwise = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
    let mut cells = vec![0; size.cells()];
    let (mut cell, mut turns) = (0, 0);
    for tile in 1..size.cells() as u8 {
        cells[cell] = tile;
        let ahead =
            |turns: usize| size.neighbour(cell, clockwise[turns % 4]).filter(|&next| cells[next] == 0);
        if ahead(turns).is_none() {
            turns += 1;
        }
        cell = ahead(turns).unwrap_or(cell);
    }
    cells
}

/// A goal as it was asked for, before the board's size is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Goal {
    Named(Named),
    Typed(String),
}

impl FromStr for Goal {
    type Err = PuzzleError;

    fn from_str(word: &str) -> Result<Self, PuzzleError> {
        let word = text::fold(word);
        let name = word.replace([' ', '_'], "-");
        if let Some(named) = Named::ALL.into_iter().find(|named| named.name() == name) {
            return Ok(Self::Named(named));
        }
        let cells = word.split_once(':').map_or(word.as_str(), |(_, cells)| cells);
        if !cells.contains(|c: char| c.is_ascii_digit()) {
            let near = text::suggestion(&word, Named::ALL.map(Named::name));
            return refuse(format!(
                "A goal is blank-first, spiral, off, or a board without spaces, as in: goal 123/8_4/765.{near}"
            ));
        }
        Ok(Self::Typed(cells.into()))
    }
}

impl Goal {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Named(named) => named.kind(),
            Self::Typed(cells) => typed::kind_of(cells),
        }
    }

    /// The rows and columns that a typed goal has, where nothing else gives a size.
    pub(super) fn size(&self) -> Result<Option<(usize, usize)>, PuzzleError> {
        let Self::Typed(cells) = self else { return Ok(None) };
        let size = typed::read_board(None, Rule::Full, None, cells).map_err(in_the_goal)?.shape().size;
        Ok(Some((size.rows.into(), size.cols.into())))
    }

    /// The solved board of this shape.
    pub(super) fn board(&self, shape: Shape) -> Result<Board, PuzzleError> {
        match (self, shape.kind) {
            (_, Kind::Lights) if self.kind() == Kind::Slide => {
                refuse("That goal is for the sliding puzzle. Lights-On has goal off.")
            }
            (Self::Named(_), Kind::Slide) if self.kind() == Kind::Lights => {
                refuse("That goal is for Lights-On. The sliding puzzle has goal blank-first and goal spiral.")
            }
            (Self::Named(named), _) => Ok(named.board(shape)),
            (Self::Typed(cells), kind) => {
                let size = (shape.size.rows.into(), shape.size.cols.into());
                let typed =
                    typed::read_board(Some(kind), shape.rule, Some(size), cells).map_err(in_the_goal)?;
                Ok(Board::solved(shape, &typed.flat_cells()))
            }
        }
    }
}

fn in_the_goal(typed::Misread { why, .. }: typed::Misread) -> PuzzleError {
    PuzzleError(format!(
        "The goal does not fit. {}",
        why.replace("The board", "It").replace("That board", "It")
    ))
}

impl Shape {
    /// The usual goal: every light on, or the tiles in order with the blank last.
    pub fn goal(self) -> Board {
        match self.kind {
            Kind::Lights => Named::On.board(self),
            Kind::Slide => Named::BlankLast.board(self),
        }
    }

    fn named_goals(self) -> impl Iterator<Item = (Named, Board)> {
        let suited = Named::ALL.into_iter().filter(move |named| named.kind() == self.kind);
        suited.map(move |named| (named, named.board(self)))
    }
}

impl Board {
    /// The word that follows `goal` for this board's goal.
    pub(crate) fn goal_word(&self) -> String {
        match self.shape().named_goals().find(|(_, goal)| *goal == self.goal()) {
            Some((named, _)) => named.name().into(),
            None => self.goal().cells_text(),
        }
    }

    /// The goal for a sentence: `spiral (1,2,3/8,0,4/7,6,5)`, or `all lights off`.
    pub(crate) fn goal_in_words(&self) -> String {
        let (word, cells) = (self.goal_word(), self.goal().cells_text());
        match self.shape().kind {
            _ if word == cells => cells,
            Kind::Lights => format!("all lights {word}"),
            Kind::Slide => format!("{word} ({cells})"),
        }
    }

    /// For a dead end: the named goals that these cells could reach.
    pub(crate) fn other_goals(&self) -> Vec<&'static str> {
        let mut names = Vec::new();
        for (named, goal) in self.shape().named_goals() {
            if !self.is_solvable() && self.towards(&goal).is_solvable() {
                names.push(named.name());
            }
        }
        names
    }

    /// Tells someone who may have a textbook's board with the wrong goal.
    pub(crate) fn other_goals_in_words(&self) -> Option<String> {
        let goals: Vec<String> = self.other_goals().iter().map(|name| format!("goal {name}")).collect();
        if goals.is_empty() {
            None
        } else {
            Some(format!("That holds for this goal only: it can be solved with {}.", goals.join(" or ")))
        }
    }
}

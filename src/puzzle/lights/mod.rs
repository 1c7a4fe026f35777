//! The rules of Lights-On.

pub(super) mod deal;
mod solver;

use std::fmt;

use super::{Budget, Exhausted, Kind, Move, MoveWord, Puzzle, PuzzleError, Shape, Size};
use solver::System;

/// What a press does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Rule {
    /// Toggles the light and its neighbours.
    Full,
    /// Toggles only the light.
    Single,
    /// Sets the light at random, which is to toggle it half the time.
    Coin,
}

impl Rule {
    /// What follows `lights` in a code.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Full => "",
            Self::Single => "-single",
            Self::Coin => "-coin",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Lights {
    size: Size,
    rule: Rule,
    /// One bit a light, row by row.
    off: u128,
}

impl Lights {
    pub fn goal(shape: Shape) -> Self {
        Self { size: shape.size, rule: shape.rule, off: 0 }
    }

    pub fn from_cells(shape: Shape, cells: &[u8]) -> Self {
        let off = cells.iter().rev().fold(0, |off, &light| off << 1 | u128::from(light == 0));
        Self { off, ..Self::goal(shape) }
    }

    /// The fewest presses that win.
    pub fn distance(&self) -> Option<u32> {
        self.system().fewest_presses(self.off).map(u128::count_ones)
    }

    fn system(&self) -> &'static System {
        System::of(self.size, self.rule)
    }

    fn valid_moves(&self) -> PuzzleError {
        let last = self.move_name(Move(self.move_range() - 1));
        PuzzleError(match self.size.rows {
            1 => format!("Indexes run from 0 to {last}."),
            _ => format!("Lights run from a1 to {last}."),
        })
    }
}

/// The positions of the ones, lowest first.
fn ones(mut bits: u128) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as u8)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl Puzzle for Lights {
    fn shape(&self) -> Shape {
        Shape { kind: Kind::Lights, size: self.size, rule: self.rule }
    }

    fn cell(&self, index: usize) -> u8 {
        u8::from(self.off >> index & 1 == 0)
    }

    fn is_solved(&self) -> bool {
        self.off == 0
    }

    fn is_solvable(&self) -> bool {
        self.system().obstacle(self.off).is_none()
    }

    fn dead_end(&self) -> Option<String> {
        let lights: Vec<String> =
            ones(self.system().obstacle(self.off)?).map(|i| self.move_name(Move(i))).collect();
        Some(format!(
            "Every press flips an even number of the lights {}, but an odd number of them is off, so one \
             always stays off.",
            lights.join(", ")
        ))
    }

    fn move_range(&self) -> u8 {
        self.size.cells() as u8
    }

    fn is_legal(&self, mv: Move) -> bool {
        mv.0 < self.move_range()
    }

    fn apply(&mut self, mv: Move) {
        self.off ^= self.system().effect(mv.0);
    }

    fn inverse(&self, mv: Move) -> Move {
        mv
    }

    fn read_move(&self, word: &MoveWord) -> Result<Move, PuzzleError> {
        let Size { rows, cols } = self.size;
        match *word {
            MoveWord::Number(index) if rows == 1 && (0..cols.into()).contains(&index) => {
                Ok(Move(index as u8))
            }
            MoveWord::Square { col, row } if rows > 1 && col < cols && (1..=rows.into()).contains(&row) => {
                Ok(Move((row as u8 - 1) * cols + col))
            }
            _ => Err(self.valid_moves()),
        }
    }

    fn move_name(&self, mv: Move) -> String {
        match (self.size.rows, self.size.locate(mv.0.into())) {
            (1, _) => mv.0.to_string(),
            (_, (row, col)) => format!("{}{}", char::from(b'a' + col as u8), row + 1),
        }
    }

    fn disorder(&self) -> u32 {
        self.off.count_ones()
    }

    fn shortest(&self, _: &mut Budget) -> Result<Vec<Move>, Exhausted> {
        Ok(self.any_solution())
    }

    fn any_solution(&self) -> Vec<Move> {
        ones(self.system().fewest_presses(self.off).unwrap_or(0)).map(Move).collect()
    }

    fn solvable_boards(&self) -> f64 {
        ((self.size.cells() - self.system().nullity()) as f64).exp2()
    }
}

impl fmt::Display for Lights {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "lights{}:", self.rule.suffix())?;
        for index in 0..self.size.cells() {
            let new_row = index > 0 && index.is_multiple_of(self.size.cols.into());
            write!(f, "{}{}", if new_row { "/" } else { "" }, self.cell(index))?;
        }
        Ok(())
    }
}

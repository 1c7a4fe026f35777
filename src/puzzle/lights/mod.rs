//! The rules of Lights-On.

pub(super) mod deal;
mod equations;
mod read;
mod solver;

use std::ops::RangeInclusive;

use super::{
    Budget, Cells, Dice, Exhausted, ExplanationPart, Kind, Misread, Move, MoveWord, Puzzle, PuzzleError,
    Rule, Shape, Size,
};

use solver::System;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Lights {
    size: Size,
    rule: Rule,
    /// The lights that differ from the goal: one bit a light, row by row.
    wrong: u128,
    /// The lights that are on in the goal.
    goal: u128,
}

fn lit(cells: &[u8]) -> u128 {
    cells.iter().rev().fold(0, |lit, &light| lit << 1 | u128::from(light == 1))
}

impl Lights {
    /// Counts the fewest presses that win, or returns `None` for a dead end.
    pub fn distance(&self) -> Option<u32> {
        self.system().fewest_presses(self.wrong).map(u128::count_ones)
    }

    fn system(&self) -> &'static System {
        System::of(self.size, self.rule)
    }

    fn out_of_range_error(&self) -> PuzzleError {
        let last = self.move_name(Move(self.move_range() - 1));
        PuzzleError(match self.size.rows {
            1 => format!("Indexes run from 0 to {last}."),
            _ => format!("Lights run from a1 to {last}."),
        })
    }
}

/// Returns the positions of the set bits, lowest first.
fn set_bits(mut bits: u128) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        if bits == 0 {
            return None;
        }
        let lowest = bits.trailing_zeros() as u8;
        bits &= bits - 1;
        Some(lowest)
    })
}

impl Puzzle for Lights {
    fn solved(shape: Shape, cells: &[u8]) -> Self {
        Self { size: shape.size, rule: shape.rule, wrong: 0, goal: lit(cells) }
    }

    fn resembles(cells: &Cells) -> bool {
        read::resembles(cells)
    }

    fn read(cells: &Cells, rule: Rule, size: Option<(usize, usize)>) -> Result<(Shape, Vec<u8>), Misread> {
        read::read(cells, rule, size)
    }

    fn shape(&self) -> Shape {
        Shape { kind: Kind::Lights, size: self.size, rule: self.rule }
    }

    fn goal(&self) -> Self {
        Self { wrong: 0, ..*self }
    }

    fn with_cells(&self, cells: &[u8]) -> Self {
        Self { wrong: lit(cells) ^ self.goal, ..*self }
    }

    fn cell(&self, index: usize) -> u8 {
        u8::from((self.goal ^ self.wrong) >> index & 1 == 1)
    }

    fn is_solved(&self) -> bool {
        self.wrong == 0
    }

    fn is_solvable(&self) -> bool {
        self.system().dead_end_proof(self.wrong).is_none()
    }

    fn dead_end(&self) -> Option<String> {
        let dead_end_proof = self.system().dead_end_proof(self.wrong)?;
        let wrong = match dead_end_proof & self.goal {
            0 => "on",
            lit if lit == dead_end_proof => "off",
            _ => "wrong",
        };
        Some(format!(
            "Every press flips an even number of the lights {}, but an odd number of them is {wrong}, so one always \
             stays {wrong}.",
            self.light_names(dead_end_proof)
        ))
    }

    fn explain(&self) -> Vec<ExplanationPart> {
        self.equations_worked_through()
    }

    fn move_range(&self) -> u8 {
        self.size.cells() as u8
    }

    fn is_legal(&self, mv: Move) -> bool {
        mv.0 < self.move_range()
    }

    fn apply(&mut self, mv: Move) {
        self.wrong ^= self.system().effect(mv.0);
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
            _ => Err(self.out_of_range_error()),
        }
    }

    fn move_name(&self, mv: Move) -> String {
        match (self.size.rows, self.size.locate(mv.0.into())) {
            (1, _) => mv.0.to_string(),
            (_, (row, col)) => format!("{}{}", char::from(b'a' + col as u8), row + 1),
        }
    }

    fn disorder(&self) -> u32 {
        self.wrong.count_ones()
    }

    fn shortest(&self, _: &mut Budget) -> Result<Vec<Move>, Exhausted> {
        Ok(self.any_solution())
    }

    fn any_solution(&self) -> Vec<Move> {
        set_bits(self.system().fewest_presses(self.wrong).unwrap_or(0)).map(Move).collect()
    }

    fn shuffled(&self, dice: &mut Dice) -> Self {
        deal::any(self, dice)
    }

    fn deal_within(
        &self,
        pars: RangeInclusive<u32>,
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(Self, Option<u32>), Exhausted> {
        Ok((deal::within(self, pars, dice, budget)?, None))
    }

    fn solvable_boards(&self) -> f64 {
        ((self.size.cells() - self.system().nullity()) as f64).exp2()
    }
}

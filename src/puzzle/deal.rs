//! Turns a request into a board. Any change to how the dice are rolled here changes seeded boards.

use std::ops::RangeInclusive;

use super::{
    Board, Budget, Dice, Exhausted, Kind, PuzzleError, Request, Shape, board::Variant, dice::Seed, lights,
    slide,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Difficulty {
    pub const ALL: [Self; 3] = [Self::Easy, Self::Medium, Self::Hard];

    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }
}

/// How far from the goal a dealt board should be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Band(Difficulty),
    Par(u32),
}

/// A board that is ready to play.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Deal {
    pub board: Board,
    pub par: Option<u32>,
    /// Dealt by chance, so that nobody can have practised it, and with the usual goal.
    pub fresh: bool,
}

impl Deal {
    pub fn given(board: Board) -> Self {
        Self { board, par: board.par_at_a_glance(), fresh: false }
    }
}

impl Board {
    /// The highest par that can be asked for with this board's goal.
    pub(crate) fn highest_par(&self) -> u32 {
        match &self.0 {
            Variant::Lights(_) => lights::deal::highest_par(self.shape()),
            Variant::Slide(slide) => slide::deal::highest_par(slide),
        }
    }

    /// Uniform among all boards with this one's goal, as the classic labs deal.
    fn shuffled(&self, dice: &mut Dice) -> Self {
        match &self.0 {
            Variant::Lights(lights) => lights::deal::any(lights, dice).into(),
            Variant::Slide(slide) => slide::deal::any(slide, dice).into(),
        }
    }
}

impl Shape {
    /// The pars that count as this difficulty: thirds of the range, where the range is known.
    pub fn band(self, difficulty: Difficulty) -> RangeInclusive<u32> {
        if self.kind == Kind::Slide && !slide::is_tabled(self.size) {
            return slide::deal::LARGE_BANDS[difficulty as usize].clone();
        }
        let top = |thirds: u32| self.goal().highest_par() * thirds / 3;
        let end = top(difficulty as u32 + 1).max(1);
        (top(difficulty as u32) + 1).min(end)..=end
    }

    pub fn difficulty_of(self, par: u32) -> Difficulty {
        let fits = |&difficulty: &Difficulty| par <= *self.band(difficulty).end();
        Difficulty::ALL.into_iter().find(fits).unwrap_or(Difficulty::Hard)
    }
}

impl Request {
    /// The pars that a dealt board may have, if the request says.
    pub fn pars(&self) -> Option<RangeInclusive<u32>> {
        self.level.map(|level| match level {
            Level::Band(difficulty) => self.shape.band(difficulty),
            Level::Par(par) => par..=par,
        })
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

    /// The same `seed` gives the same deal, so a deal that ran out of budget can be tried again.
    pub fn deal(&self, seed: Seed, budget: &mut Budget) -> Result<Deal, Exhausted> {
        if let Some(board) = &self.board {
            return Ok(Deal::given(**board));
        }
        let dice = &mut self.seed.as_deref().map_or_else(|| Dice::new(seed), Dice::from_word);
        let goal = self.goal();
        let (board, par): (Board, _) = match (self.pars(), &goal.0) {
            (Some(pars), Variant::Lights(goal)) => {
                (lights::deal::within(goal, pars, dice, budget)?.into(), None)
            }
            (Some(pars), Variant::Slide(goal)) => {
                let (slide, par) = slide::deal::within(goal, pars, dice, budget)?;
                (slide.into(), par)
            }
            (None, _) => loop {
                let board = goal.shuffled(dice);
                if self.any || (board.is_solvable() && !board.is_solved()) {
                    break (board, None);
                }
            },
        };
        let fresh = self.seed.is_none() && board.has_usual_goal();
        Ok(Deal { board, par: par.or_else(|| board.par_at_a_glance()), fresh })
    }
}

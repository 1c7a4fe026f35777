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
        ["easy", "medium", "hard"][self as usize]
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
    /// Dealt by chance, so that nobody can have practised it.
    pub fresh: bool,
}

impl Deal {
    pub fn given(board: Board) -> Self {
        Self { board, par: board.par_at_a_glance(), fresh: false }
    }
}

impl Shape {
    /// The highest par that can be asked for.
    pub fn highest_par(self) -> u32 {
        match self.kind {
            Kind::Lights => lights::deal::highest_par(self),
            Kind::Slide => slide::deal::highest_par(self.size),
        }
    }

    /// The pars that count as this difficulty: thirds of the range, where the range is known.
    pub fn band(self, difficulty: Difficulty) -> RangeInclusive<u32> {
        if self.kind == Kind::Slide && !slide::is_tabled(self.size) {
            return slide::deal::LARGE_BANDS[difficulty as usize].clone();
        }
        let top = |thirds: u32| self.highest_par() * thirds / 3;
        let end = top(difficulty as u32 + 1).max(1);
        (top(difficulty as u32) + 1).min(end)..=end
    }

    pub fn difficulty_of(self, par: u32) -> Difficulty {
        let fits = |&difficulty: &Difficulty| par <= *self.band(difficulty).end();
        Difficulty::ALL.into_iter().find(fits).unwrap_or(Difficulty::Hard)
    }

    pub fn goal(self) -> Board {
        Board(match self.kind {
            Kind::Lights => Variant::Lights(lights::Lights::goal(self)),
            Kind::Slide => Variant::Slide(slide::Slide::goal(self.size)),
        })
    }

    /// Uniform among all boards, as the classic labs deal.
    fn any_board(self, dice: &mut Dice) -> Board {
        Board(match self.kind {
            Kind::Lights => Variant::Lights(lights::deal::any(self, dice)),
            Kind::Slide => Variant::Slide(slide::deal::any(self.size, dice)),
        })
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
        let highest = self.shape.highest_par();
        if (1..=highest).contains(&par) {
            return Ok(());
        }
        Err(PuzzleError(format!("For {}, par can be from 1 to {highest}.", self.shape)))
    }

    /// The same `seed` gives the same deal, so a deal that ran out of budget can be tried again.
    pub fn deal(&self, seed: Seed, budget: &mut Budget) -> Result<Deal, Exhausted> {
        if let Some(board) = self.board {
            return Ok(Deal::given(board));
        }
        let dice = &mut self.seed.as_deref().map_or_else(|| Dice::new(seed), Dice::from_word);
        let (board, par) = match (self.pars(), self.shape.kind) {
            (Some(pars), Kind::Lights) => {
                (Board(Variant::Lights(lights::deal::within(self.shape, pars, dice, budget)?)), None)
            }
            (Some(pars), Kind::Slide) => {
                let (slide, par) = slide::deal::within(self.shape.size, pars, dice, budget)?;
                (Board(Variant::Slide(slide)), par)
            }
            (None, _) => loop {
                let board = self.shape.any_board(dice);
                if self.any || (board.is_solvable() && !board.is_solved()) {
                    break (board, None);
                }
            },
        };
        Ok(Deal { board, par: par.or_else(|| board.par_at_a_glance()), fresh: self.seed.is_none() })
    }
}

//! Turns a request into a board. Any change to how the dice are rolled here changes seeded boards.

use super::{Board, Budget, Dice, Exhausted, Request, Seed, board::Variant, lights, slide};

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
    /// Uniform among all boards with this one's goal, as the classic labs deal.
    fn shuffled(&self, dice: &mut Dice) -> Self {
        match &self.0 {
            Variant::Lights(lights) => lights::deal::any(lights, dice).into(),
            Variant::Slide(slide) => slide::deal::any(slide, dice).into(),
        }
    }
}

impl Request {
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

//! Turns a request into a board. Any change to how the dice are rolled here changes seeded boards.

use super::{Board, Budget, Dice, Exhausted, Request, Seed};

/// A board that is ready to play.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Deal {
    pub board: Board,
    pub par: Option<u32>,
    /// Whether the board has the usual goal and was dealt by chance, so that nobody can have practised it.
    pub fresh: bool,
}

impl Deal {
    pub fn given(board: Board) -> Self {
        Self { board, par: board.par_at_a_glance(), fresh: false }
    }
}

impl Request {
    /// Deals a board. The same `seed` gives the same deal, so a deal that ran out of budget can be tried again.
    pub fn deal(&self, seed: Seed, budget: &mut Budget) -> Result<Deal, Exhausted> {
        if let Some(board) = &self.board {
            return Ok(Deal::given(**board));
        }
        let dice = &mut self.seed.as_deref().map_or_else(|| Dice::new(seed), Dice::from_word);
        let goal = self.goal();
        let (board, par) = match self.pars() {
            Some(pars) => goal.deal_within(pars, dice, budget)?,
            None => loop {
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

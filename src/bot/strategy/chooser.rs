//! How one bot picks its next moves.

use std::sync::Arc;

use super::Strategy;
use crate::{
    game::Plan,
    puzzle::{
        Board, Budget, Dice, Move, MoveWord, Solution,
        search::{Method, Order, Report, Search},
    },
};

/// The most boards that a search in the hall may hold. All 181,440 boards of the 8-puzzle fit.
pub const HALL_BOARDS: usize = 200_000;

/// What a house bot does with one turn.
#[derive(Debug)]
pub enum Play {
    Thought(Box<Report>),
    Moves(Vec<MoveWord>),
}

/// What a searcher lets its watchers see, beyond its counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shows {
    /// The searcher shows no boards, because its rivals in a race could copy them.
    Nothing,
    Path,
    EveryStep,
}

pub fn hall_search(method: Method, board: Board) -> Search {
    Search::new(method, board, Order::default(), HALL_BOARDS)
}

#[derive(Debug)]
pub struct Chooser {
    strategy: Strategy,
    /// Whether the greedy bot is making random moves to leave a local minimum.
    escaping: bool,
    plan: Option<Plan>,
    search: Option<Box<Search>>,
}

impl Chooser {
    pub fn new(strategy: Strategy) -> Self {
        Self { strategy, escaping: false, plan: None, search: None }
    }

    /// Advances the bot's search by one turn. The hall calls this until a report says that the search is done.
    pub fn think(&mut self, method: Method, board: Board, expansions: usize, shows: Shows) -> Play {
        let search = self.search.get_or_insert_with(|| Box::new(hall_search(method, board)));
        search.advance(expansions as u64);
        self.plan = search.solution().map(|solution| Plan::new(board, solution));
        let mut report = search.report().clone();
        if shows == Shows::EveryStep || (shows == Shows::Path && report.is_done()) {
            report.detail = Some(Arc::new(search.detail()));
        }
        Play::Thought(Box::new(report))
    }

    /// Gives the solver or a searcher the solution that it lacks.
    pub fn learn(&mut self, board: Board, solution: Solution) {
        self.plan = Some(Plan::new(board, solution));
    }

    /// Picks the next move. Returns `None` if the bot first needs the result of a long search: see [`Self::learn`].
    #[inline]
    pub fn choose(&mut self, board: &Board, dice: &mut Dice) -> Option<Move> {
        match self.strategy {
            Strategy::Random => Some(random_move(board, dice)),
            Strategy::Greedy => Some(self.greedy_move(board, dice)),
            Strategy::Solver => self.planned_move(board).or_else(|| self.quickly_solved_move(board, dice)),
            Strategy::Search(_) => self.planned_move(board),
        }
    }

    /// Picks up to `most` moves in a row, and stops at a win. Returns none if [`Self::choose`] has no answer.
    pub fn line(&mut self, mut board: Board, most: usize, dice: &mut Dice) -> Vec<Move> {
        // A bot that looks at the board must see how each coin fell.
        let most = if board.uses_coin() && self.strategy.looks_at_the_board() { most.min(1) } else { most };
        let mut moves = Vec::new();
        while moves.len() < most && !board.is_solved() {
            let Some(mv) = self.choose(&board, dice) else { break };
            board.apply(mv);
            moves.push(mv);
        }
        moves
    }

    fn greedy_move(&mut self, board: &Board, dice: &mut Dice) -> Move {
        // An escape may be of any length, so that no local minimum is too deep to leave.
        if !self.escaping || dice.below(3) == 0 {
            let scored = |mv| Some((board.after(mv)?.disorder(), mv));
            let mut options: Vec<(u32, Move)> =
                (0..board.move_range()).map(Move).filter_map(scored).collect();
            let best = options.iter().map(|option| option.0).min().unwrap_or(u32::MAX);
            options.retain(|option| option.0 == best);
            self.escaping = best >= board.disorder();
            if !self.escaping {
                return options[dice.below(options.len())].1;
            }
        }
        random_move(board, dice)
    }

    fn planned_move(&mut self, board: &Board) -> Option<Move> {
        self.plan.as_mut()?.moves_from(board)?.first().copied()
    }

    fn quickly_solved_move(&mut self, board: &Board, dice: &mut Dice) -> Option<Move> {
        match board.search(&mut Budget::glance()).ok()? {
            Some(solution) => self.learn(*board, solution),
            None => return Some(random_move(board, dice)),
        }
        self.planned_move(board)
    }
}

#[inline]
fn random_move(board: &Board, dice: &mut Dice) -> Move {
    loop {
        let mv = Move(dice.below(board.move_range().into()) as u8);
        if board.is_legal(mv) {
            return mv;
        }
    }
}

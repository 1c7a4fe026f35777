//! How each kind of bot chooses a move, in the hall, over TCP and in experiments alike.

use std::{collections::VecDeque, fmt, str::FromStr};

use crate::{
    puzzle::{Board, Budget, Dice, Kind, Move, Solution},
    text,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Strategy {
    #[default]
    Random,
    Greedy,
    Solver,
}

impl Strategy {
    pub const ALL: [Self; 3] = [Self::Random, Self::Greedy, Self::Solver];

    pub fn name(self) -> &'static str {
        match self {
            Self::Random => "random",
            Self::Greedy => "greedy",
            Self::Solver => "solver",
        }
    }

    /// Slow enough that a beginner can win.
    pub fn race_speed(self) -> Speed {
        Speed::PerSecond(match self {
            Self::Random => 1.0,
            Self::Greedy => 0.5,
            Self::Solver => 0.2,
        })
    }

    /// Whether watching this bot is help with its board.
    pub fn shows_the_way(self) -> bool {
        match self {
            Self::Random | Self::Greedy => false,
            Self::Solver => true,
        }
    }

    /// The most moves that it makes under one lock. Greedy weighs every legal move, so it gets fewer.
    pub fn batch(self) -> usize {
        match self {
            Self::Random | Self::Solver => 2000,
            Self::Greedy => 200,
        }
    }

    /// How this bot chooses, and what to expect of it on this board.
    pub fn describe(self, board: &Board, par: Option<u32>, speed: Speed) -> String {
        let time = |moves: f64| match speed {
            Speed::PerSecond(rate) => format!(" ({})", text::span(moves / rate)),
            Speed::Max => String::new(),
        };
        let lights = board.shape().kind == Kind::Lights;
        match (self, par) {
            (Self::Random, _) => match random_moves_to_win(board) {
                1e10.. => "picks any legal move: on a board this big it will never finish.".into(),
                moves => {
                    let advice = if moves > 2000.0 && speed != Speed::Max { " Try: speed max" } else { "" };
                    format!(
                        "picks any legal move: about {}{}.{advice}",
                        text::count(moves as u64, "move"),
                        time(moves)
                    )
                }
            },
            (Self::Greedy, _) => {
                let aim = if lights { "turns on most lights" } else { "brings tiles closer" };
                let outlook = match board.solvable_boards() {
                    _ if board.shape().rule != crate::puzzle::Rule::Full => "it never gets stuck here",
                    ..1e3 => "expect several times par",
                    ..1e6 => "expect many times par",
                    _ => "it may never finish here",
                };
                format!("{aim}, guesses if stuck: {outlook}.")
            }
            (Self::Solver, Some(par)) => {
                let moves = f64::from(par) * if board.is_chancy() { 2.0 } else { 1.0 };
                format!(
                    "follows a shortest path: expect {}{}.",
                    text::count(moves as u64, "move"),
                    time(moves)
                )
            }
            (Self::Solver, None) => "follows the shortest path that it can find.".into(),
        }
    }
}

/// A rule of thumb, to two digits: a random walk needs a small multiple of the number of boards.
fn random_moves_to_win(board: &Board) -> f64 {
    let per_board = match board.shape().kind {
        Kind::Lights if board.is_chancy() => 2.4,
        Kind::Lights => 1.2,
        Kind::Slide => 2.9,
    };
    let moves = board.solvable_boards() * per_board;
    let unit = 10_f64.powf(moves.log10().floor() - 1.0).max(1.0);
    (moves / unit).round() * unit
}

impl FromStr for Strategy {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|strategy| strategy.name() == text::fold(word));
        found.ok_or_else(|| {
            format!("{} is no kind of bot. Choose random, greedy or solver.", text::quote(word))
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Speed {
    PerSecond(f64),
    Max,
}

impl Speed {
    pub const DEFAULT: Self = Self::PerSecond(2.0);
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let word = text::fold(word).replace(",000", "000").replace(',', ".");
        let (moves, seconds) = word.split_once('/').unwrap_or((&word, "1"));
        match (moves.parse::<f64>(), seconds.parse::<f64>()) {
            _ if word == "max" => Ok(Self::Max),
            (Ok(moves), Ok(seconds)) if (0.001..=1e6).contains(&(moves / seconds)) => {
                Ok(Self::PerSecond(moves / seconds))
            }
            _ => Err("Speed is max, or moves a second from 0.001 to 1000000, such as 5 or 0.5.".into()),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(rate) => write!(f, "{}", (rate * 1000.0).round() / 1000.0),
            Self::Max => f.write_str("max"),
        }
    }
}

/// A solution being followed. Unproven ones must be kept: searching anew at each move can go in circles.
#[derive(Debug, Clone)]
pub struct Plan {
    from: Board,
    moves: VecDeque<Move>,
    optimal: bool,
}

impl Plan {
    pub fn new(from: Board, solution: Solution) -> Self {
        Self { from, moves: solution.moves.into(), optimal: solution.optimal }
    }

    /// Drops the moves that lead to `board`. False if it is not on the way.
    fn advance_to(&mut self, board: &Board) -> bool {
        while self.from != *board {
            let Some(mv) = self.moves.pop_front() else { return false };
            self.from.apply(mv);
        }
        true
    }

    pub fn rest_from(&mut self, board: &Board) -> Option<Solution> {
        self.advance_to(board)
            .then(|| Solution { moves: self.moves.iter().copied().collect(), optimal: self.optimal })
    }
}

/// One bot's mind.
#[derive(Debug)]
pub struct Chooser {
    strategy: Strategy,
    /// Greedy is making random moves to get out of a rut.
    escaping: bool,
    plan: Option<Plan>,
}

impl Chooser {
    pub fn new(strategy: Strategy) -> Self {
        Self { strategy, escaping: false, plan: None }
    }

    /// Gives the solver the search that it asked for.
    pub fn learn(&mut self, board: Board, solution: Solution) {
        self.plan = Some(Plan::new(board, solution));
    }

    /// `None` when the solver needs a long search first: see [`Self::learn`].
    #[inline]
    pub fn choose(&mut self, board: &Board, dice: &mut Dice) -> Option<Move> {
        match self.strategy {
            Strategy::Random => Some(random_move(board, dice)),
            Strategy::Greedy => Some(self.greedy_move(board, dice)),
            Strategy::Solver => self.planned_move(board, dice),
        }
    }

    /// Up to `most` moves in a row, ending at a win. Empty when [`Self::choose`] has no answer.
    pub fn line(&mut self, mut board: Board, most: usize, dice: &mut Dice) -> Vec<Move> {
        // A bot that looks at the board must see how each coin fell.
        let most = if board.is_chancy() && self.strategy != Strategy::Random { most.min(1) } else { most };
        let mut moves = Vec::new();
        while moves.len() < most && !board.is_solved() {
            let Some(mv) = self.choose(&board, dice) else { break };
            board.apply(mv);
            moves.push(mv);
        }
        moves
    }

    fn greedy_move(&mut self, board: &Board, dice: &mut Dice) -> Move {
        // An escape may be of any length, so that no rut is too deep to leave.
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

    fn planned_move(&mut self, board: &Board, dice: &mut Dice) -> Option<Move> {
        if !self.plan.as_mut().is_some_and(|plan| plan.advance_to(board)) {
            match board.search(&mut Budget::glance()).ok()? {
                Some(solution) => self.learn(*board, solution),
                None => return Some(random_move(board, dice)),
            }
        }
        self.plan.as_ref()?.moves.front().copied()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn moves_to_win(strategy: Strategy, code: &str) -> usize {
        let mut board: Board = code.parse().unwrap();
        let moves = Chooser::new(strategy).line(board, 50_000_000, &mut Dice::from_word("bots"));
        moves.iter().for_each(|&mv| board = board.after(mv).unwrap());
        assert!(board.is_solved());
        moves.len()
    }

    #[test]
    fn every_bot_wins_and_the_solver_makes_par() {
        let [random, greedy, solver] = Strategy::ALL.map(|bot| moves_to_win(bot, "slide:8,6,7/2,5,4/3,0,1"));
        assert_eq!(solver, 31);
        assert!(solver < greedy && greedy < random, "{greedy} {random}");
    }

    #[test]
    fn greedy_takes_the_move_that_looks_best() {
        assert_eq!(moves_to_win(Strategy::Greedy, "lights:1100011"), 1);
        assert_eq!(moves_to_win(Strategy::Greedy, "slide:0,1,3/4,2,5/7,8,6"), 4);
    }

    #[test]
    fn a_watcher_is_warned_how_long_random_play_takes() {
        let line = Strategy::Random.describe(&"413725806".parse().unwrap(), Some(7), Speed::DEFAULT);
        assert!(line.contains("530,000 moves (3 days)") && line.contains("speed max"), "{line}");
    }

    #[test]
    fn speeds_may_be_fractions_but_not_nonsense() {
        for word in ["0.5", "1/2", "0,5", ".5"] {
            assert_eq!(word.parse(), Ok(Speed::PerSecond(0.5)));
        }
        for word in ["0", "-1", "nan", "inf", "1/0", "fast", ""] {
            assert!(word.parse::<Speed>().is_err(), "{word}");
        }
    }
}

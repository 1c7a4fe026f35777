//! How each kind of bot chooses a move, in the hall, over TCP and in experiments alike.

mod chooser;
mod speed;
mod watching;

use std::str::FromStr;

use strum::Display;

use crate::{
    puzzle::{
        Board, Budget, Exhausted, Kind, Rule, Shape,
        search::{self, Method},
    },
    text::{self, Wording, advised},
};

pub use chooser::{Chooser, Play, Shows, hall_search};
pub use speed::Speed;

/// The most boards that a trial run of a search expands, since iterative deepening never runs out of memory.
const MAX_REHEARSED: u64 = 2_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Display)]
#[strum(serialize_all = "lowercase")]
pub enum Strategy {
    #[default]
    Random,
    Greedy,
    Solver,
    /// A bot that searches in view of its watchers, and then plays what it has found.
    #[strum(transparent)]
    Search(Method),
}

impl Strategy {
    /// The bots that `serve --bots` starts, and that `compare` starts when it names none.
    pub const CLASSIC: [Self; 3] = [Self::Random, Self::Greedy, Self::Solver];
    /// Every bot that is not a search. One that is not listed here cannot be asked for.
    pub const SIMPLE: &[Self] = &[Self::Random, Self::Greedy, Self::Solver];

    pub fn all() -> Vec<Self> {
        Self::SIMPLE.iter().copied().chain(Method::all().into_iter().map(Self::Search)).collect()
    }

    /// Finds the strategy with this name, which must already be folded.
    pub fn named(word: &str) -> Option<Self> {
        let simple = Self::SIMPLE.iter().copied().find(|strategy| strategy.to_string() == word);
        simple.or_else(|| Method::named(word).map(Self::Search))
    }

    /// Returns the strategy's description for `help bot`.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Random => "picks any legal move",
            Self::Greedy => "takes the move that looks best, and guesses when stuck",
            Self::Solver => "follows a shortest path",
            Self::Search(_) => "searches in full view, and then plays",
        }
    }

    /// Returns a puzzle that this bot finishes while a visitor watches.
    pub fn demo_shape(self) -> Shape {
        match self {
            Self::Random | Self::Search(_) => Shape::DEMO,
            Self::Greedy => Shape::LIGHTS,
            Self::Solver => Shape::SLIDE,
        }
    }

    fn looks_at_the_board(self) -> bool {
        match self {
            Self::Random => false,
            Self::Greedy | Self::Solver | Self::Search(_) => true,
        }
    }

    pub fn method(self) -> Option<Method> {
        match self {
            Self::Random | Self::Greedy | Self::Solver => None,
            Self::Search(method) => Some(method),
        }
    }

    /// Adapts the strategy to this kind of puzzle, or says why it cannot play it.
    pub fn on(self, kind: Kind) -> Result<Self, String> {
        match self.method() {
            Some(method) => Ok(Self::Search(method.on(kind)?)),
            None => Ok(self),
        }
    }

    /// Returns the bot's speed in a race, which is slow enough that a beginner can win.
    pub fn race_speed(self) -> Speed {
        match self {
            Self::Random => Speed::PerSecond(1.0),
            Self::Greedy => Speed::PerSecond(0.5),
            Self::Solver => Speed::PerSecond(0.2),
            Self::Search(_) => Speed::Fair,
        }
    }

    /// Whether someone who watches this bot learns how to solve its board.
    pub fn shows_the_way(self) -> bool {
        match self {
            Self::Random | Self::Greedy => false,
            Self::Solver | Self::Search(_) => true,
        }
    }

    /// Returns the most moves or expansions in one turn in one turn. Greedy weighs every legal move, so it gets fewer.
    pub fn batch(self, board: &Board) -> usize {
        match self {
            Self::Random | Self::Solver => 2000,
            Self::Greedy => 200,
            Self::Search(_) => search::stride(board),
        }
    }

    /// Turns [`Speed::Fair`] into a rate, by running the search once unseen to learn its size.
    pub fn measure_fair_speed(
        self,
        board: Board,
        par: Option<u32>,
        budget: &mut Budget,
    ) -> Result<Speed, Exhausted> {
        let Some(method) = self.method() else { return Ok(self.race_speed()) };
        let mut search = hall_search(method, board);
        while !search.report().is_done() && search.report().expanded < MAX_REHEARSED {
            budget.spend(u32::MAX)?;
            search.advance(self.batch(&board) as u64);
        }
        Ok(Speed::fair(search.report().expanded, par))
    }

    /// Says how this bot chooses, and what to expect of it on this board.
    pub fn describe(self, board: &Board, par: Option<u32>, speed: Speed) -> Wording {
        let outlook = self.outlook(board, par, speed);
        let is_long = || (2001.0..1e10).contains(&random_moves_to_win(board));
        match self {
            Self::Random if speed != Speed::Max && is_long() => advised(outlook, "Try: speed max"),
            Self::Search(method) if is_slow_to_watch(method, board, speed) => {
                advised(outlook, "Try: speed 100")
            }
            Self::Random | Self::Greedy | Self::Solver | Self::Search(_) => outlook.into(),
        }
    }

    fn outlook(self, board: &Board, par: Option<u32>, speed: Speed) -> String {
        let time = |moves: f64| match speed {
            Speed::PerSecond(rate) => format!(" ({})", text::span(moves / rate)),
            Speed::Max | Speed::Fair => String::new(),
        };
        match (self, par) {
            (Self::Random, _) => match random_moves_to_win(board) {
                1e10.. => "picks any legal move: on a board this big it will never finish.".into(),
                moves => {
                    format!(
                        "picks any legal move: about {}{}.",
                        text::count(moves as u64, "move"),
                        time(moves)
                    )
                }
            },
            (Self::Greedy, _) => {
                let aim = match board.shape().kind {
                    Kind::Lights => "turns on most lights",
                    Kind::Slide => "brings tiles closer",
                };
                let outlook = match board.solvable_boards() {
                    _ if board.shape().rule != Rule::Full => "it never gets stuck here",
                    ..1e3 => "expect several times par",
                    ..1e6 => "expect many times par",
                    _ => "it may never finish here",
                };
                format!("{aim}, guesses if stuck: {outlook}.")
            }
            (Self::Solver, Some(par)) => {
                let moves = f64::from(par) * if board.uses_coin() { 2.0 } else { 1.0 };
                format!(
                    "follows a shortest path: expect {}{}.",
                    text::count(moves as u64, "move"),
                    time(moves)
                )
            }
            (Self::Solver, None) => "follows the shortest path that it can find.".into(),
            (Self::Search(method), _) => match speed {
                Speed::Fair => {
                    format!("{}. It needs about five seconds for each move of par.", method.describe())
                }
                _ if is_slow_to_watch(method, board, speed) => {
                    format!("{}. That can take thousands of boards.", method.describe())
                }
                Speed::PerSecond(_) | Speed::Max => format!("{}.", method.describe()),
            },
        }
    }
}

fn is_slow_to_watch(method: Method, board: &Board, speed: Speed) -> bool {
    matches!(speed, Speed::PerSecond(..=10.0))
        && board.solvable_boards() > 1e3
        && !method.algorithm.is_informed()
}

/// Estimates the moves to two digits: a random walk needs a small multiple of the number of boards.
fn random_moves_to_win(board: &Board) -> f64 {
    let per_board = match board.shape().kind {
        Kind::Lights if board.uses_coin() => 2.4,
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
        Self::named(&text::fold(word)).ok_or_else(|| {
            format!(
                "{} is no kind of bot. Choose random, greedy or solver, or a search such as bfs or astar-manhattan.",
                text::quote(word)
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::Dice;

    fn moves_to_win(strategy: Strategy, code: &str) -> usize {
        let mut board: Board = code.parse().unwrap();
        let moves = Chooser::new(strategy).line(board, 50_000_000, &mut Dice::from_word("bots"));
        for &mv in moves.iter() {
            board = board.after(mv).unwrap();
        }
        assert!(board.is_solved());
        moves.len()
    }

    #[test]
    fn every_bot_wins_and_the_solver_makes_par() {
        let [random, greedy, solver] =
            Strategy::CLASSIC.map(|bot| moves_to_win(bot, "slide:8,6,7/2,5,4/3,0,1"));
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
        let line =
            Strategy::Random.describe(&"413725806".parse().unwrap(), Some(7), Speed::DEFAULT).to_string();
        assert!(line.contains("530,000 moves (3 days)") && line.contains("speed max"), "{line}");
    }

    #[test]
    fn a_plan_survives_a_step_off_it_and_a_step_back() {
        let board: Board = "413725806".parse().unwrap();
        let solution = board.search(&mut Budget::glance()).unwrap().unwrap();
        let (next, astray) = (board.after(solution.moves[0]).unwrap(), "413725860".parse().unwrap());
        let mut plan = crate::game::Plan::new(board, solution);
        let left = [next, astray, next, board].map(|board| plan.moves_from(&board).map(<[_]>::len));
        assert_eq!(left, [Some(6), None, Some(6), Some(7)]);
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

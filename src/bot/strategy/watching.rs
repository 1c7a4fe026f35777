//! The speed at which bots are good to watch on a board.

use super::{Speed, Strategy, chooser::HALL_BOARDS, random_moves_to_win};
use crate::puzzle::{
    Board, Kind,
    search::{Algorithm, Heuristic, Method},
};

const MAX_WATCH_SECONDS: f64 = 30.0;
const RATES: [f64; 7] = [2.0, 5.0, 10.0, 50.0, 100.0, 1000.0, 10_000.0];
/// At more moves a second than this, a board is a blur.
const FASTEST_TO_FOLLOW: f64 = 50.0;
/// The point of a random bot that cannot win soon is to be seen getting nowhere.
const WANDERING: Speed = Speed::PerSecond(5.0);
/// The par that is assumed for a board whose par is not known.
const ASSUMED_PAR: u32 = 40;

impl Speed {
    /// Turns [`Self::Fair`] into a rate outside a race: the slowest round one that ends the game in half a minute.
    pub fn for_watching(self, bots: &[Strategy], board: &Board, par: Option<u32>) -> Self {
        if self != Self::Fair {
            return self;
        }
        let searches = bots.iter().filter_map(|bot| bot.method());
        let steps = match searches.map(|method| expansions(method, board, par)).reduce(f64::max) {
            Some(longest) => longest,
            None if bots == [Strategy::Random] => match random_moves_to_win(board) {
                moves if moves / FASTEST_TO_FOLLOW > MAX_WATCH_SECONDS => return WANDERING,
                moves => moves,
            },
            // The other bots get the slowest rate, so that a watcher can follow the solver's moves.
            None => 0.0,
        };
        RATES.into_iter().find(|rate| steps / rate <= MAX_WATCH_SECONDS).map_or(Self::Max, Self::PerSecond)
    }
}

/// Estimates how many boards a search expands, from its branching factor on the 8-puzzle.
fn expansions(method: Method, board: &Board, par: Option<u32>) -> f64 {
    let all = board.solvable_boards().min(HALL_BOARDS as f64);
    let par = f64::from(par.unwrap_or(ASSUMED_PAR));
    let kind = board.shape().kind;
    match (kind, method.algorithm, method.heuristic_on(kind)) {
        _ if !board.is_solvable() => all,
        (Kind::Lights, _, None) | (Kind::Slide, Algorithm::DepthFirst, _) => all / 2.0,
        (Kind::Lights, _, Some(_)) => all / 8.0,
        (Kind::Slide, Algorithm::BestFirst, _) => 15.0 * par,
        (Kind::Slide, Algorithm::Deepening, _) => 3.0 * 1.75_f64.powf(par),
        (Kind::Slide, _, None) => all.min(2.0 * 1.68_f64.powf(par)),
        (Kind::Slide, _, Some(Heuristic::Misplaced)) => all.min(0.4 * 1.55_f64.powf(par)),
        (Kind::Slide, _, Some(Heuristic::Manhattan | Heuristic::Conflicts)) => all.min(1.3_f64.powf(par)),
    }
}

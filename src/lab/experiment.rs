//! Plays many games on all cores. Each game has its own dice, so a seed repeats a run on any machine.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;

use super::expectation;
use crate::{
    puzzle::{Board, Budget, Dice, Exhausted, Kind, Request},
    strategy::{Chooser, Strategy},
};

/// A search's budget is counted in checks of some 4,000 boards, since time would not repeat.
const SEARCH_CHECKS: u32 = 50_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Solved(u64),
    DeadEnd,
    /// Stopped at the move cap.
    Capped,
}

/// One board, and how each strategy did on it.
#[derive(Debug)]
pub struct Trial {
    pub board: Board,
    pub par: Option<u32>,
    pub endings: Vec<Ending>,
}

pub struct Experiment<'a> {
    pub request: Request,
    pub strategies: &'a [Strategy],
    pub games: usize,
    pub seed: &'a str,
    pub max_moves: Option<u64>,
}

/// One strategy on one size. Means are over the solved games only.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub puzzle: String,
    pub strategy: &'static str,
    pub games: usize,
    pub solved: usize,
    pub dead_ends: usize,
    pub capped: usize,
    pub max_moves: u64,
    pub mean_moves: Option<f64>,
    /// Half the width of the mean's 95% confidence interval.
    pub ci95: Option<f64>,
    pub mean_par: Option<f64>,
    pub expected_moves: Option<f64>,
    pub dead_end_share: f64,
    pub seed: String,
    #[serde(skip)]
    pub moves: Vec<u64>,
}

impl Experiment<'_> {
    /// High enough to be out of reach where random play can win, and low where it cannot.
    fn move_cap(&self) -> u64 {
        self.max_moves.unwrap_or(if self.request.shape.goal().solvable_boards() <= 1.1e6 {
            50_000_000
        } else {
            100_000
        })
    }

    pub fn run(&self, played: &(dyn Fn() + Sync)) -> Vec<Trial> {
        let next = AtomicUsize::new(0);
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&number| number < self.games);
            numbers
                .filter_map(|number| Some((number, self.trial(number)?)))
                .inspect(|_| played())
                .collect::<Vec<_>>()
        };
        let mut trials: Vec<(usize, Trial)> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..std::thread::available_parallelism().map_or(1, usize::from))
                .map(|_| scope.spawn(work))
                .collect();
            threads
                .into_iter()
                .flat_map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        });
        trials.sort_unstable_by_key(|trial| trial.0);
        trials.into_iter().map(|trial| trial.1).collect()
    }

    fn trial(&self, number: usize) -> Option<Trial> {
        let dice = |purpose: &str| {
            Dice::from_word(&format!("{} {} {number} {purpose}", self.seed, self.request.shape))
        };
        let deal = Budget::unlimited(|budget| self.request.deal(dice("deal").seed(), budget)).ok()?;
        let par = deal.par.or_else(|| bounded(|budget| deal.board.par(budget)).ok()?);
        let endings = self
            .strategies
            .iter()
            .map(|&strategy| self.play(strategy, deal.board, &mut dice(strategy.name())));
        Some(Trial { board: deal.board, par, endings: endings.collect() })
    }

    fn play(&self, strategy: Strategy, mut board: Board, dice: &mut Dice) -> Ending {
        if !board.is_solvable() {
            return Ending::DeadEnd;
        }
        let (mut mind, chancy, cap) = (Chooser::new(strategy), board.is_chancy(), self.move_cap());
        let mut moves = 0;
        while !board.is_solved() {
            if moves == cap {
                return Ending::Capped;
            }
            let Some(mv) = mind.choose(&board, dice) else {
                let Some(solution) =
                    bounded(|budget| board.search(budget)).unwrap_or_else(|_| board.unproven_solution())
                else {
                    return Ending::DeadEnd;
                };
                mind.learn(board, solution);
                continue;
            };
            if !chancy || dice.toss() {
                board.apply(mv);
            }
            moves += 1;
        }
        Ending::Solved(moves)
    }

    pub fn summarize(&self, trials: &[Trial]) -> Vec<Summary> {
        let request = &self.request;
        let fixed = trials
            .first()
            .map(|trial| trial.board)
            .filter(|_| request.board.is_some() || request.seed.is_some());
        let dead_end_share = match (fixed, request.any, request.shape.kind) {
            (Some(board), ..) => f64::from(u8::from(!board.is_solvable())),
            (None, false, _) => 0.0,
            (None, true, Kind::Slide) => 0.5,
            (None, true, Kind::Lights) => {
                1.0 - request.shape.goal().solvable_boards() / (request.shape.size.cells() as f64).exp2()
            }
        };
        let summary = |(column, &strategy): (usize, &Strategy)| {
            let count = |ending| trials.iter().filter(|trial| trial.endings[column] == ending).count();
            let won = trials.iter().filter_map(|trial| {
                if let Ending::Solved(moves) = trial.endings[column] {
                    Some((moves, trial.par))
                } else {
                    None
                }
            });
            let (moves, pars): (Vec<u64>, Vec<Option<u32>>) = won.unzip();
            let mean_moves = mean(moves.iter().map(|&moves| moves as f64));
            let variance = mean_moves
                .and_then(|centre| mean(moves.iter().map(|&moves| (moves as f64 - centre).powi(2))));
            Summary {
                puzzle: request.shape.to_string(),
                strategy: strategy.name(),
                games: trials.len(),
                solved: moves.len(),
                dead_ends: count(Ending::DeadEnd),
                capped: count(Ending::Capped),
                max_moves: self.move_cap(),
                mean_moves,
                ci95: variance.filter(|_| moves.len() > 1).map(|variance| {
                    student_t(moves.len() - 1) * (variance / (moves.len() - 1) as f64).sqrt()
                }),
                mean_par: pars
                    .into_iter()
                    .collect::<Option<Vec<u32>>>()
                    .and_then(|pars| mean(pars.into_iter().map(f64::from))),
                expected_moves: (strategy == Strategy::Random)
                    .then(|| expectation::random_moves(request, fixed))
                    .flatten(),
                dead_end_share,
                seed: self.seed.into(),
                moves,
            }
        };
        self.strategies.iter().enumerate().map(summary).collect()
    }
}

fn bounded<T>(search: impl FnOnce(&mut Budget) -> Result<T, Exhausted>) -> Result<T, Exhausted> {
    let mut checks = 0..SEARCH_CHECKS;
    search(&mut Budget::asking(&mut || checks.next().is_some()))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    (count > 0).then(|| values.sum::<f64>() / count as f64)
}

/// The two-sided 95% point of Student's t: exact for few degrees of freedom, and a series beyond.
fn student_t(freedom: usize) -> f64 {
    let few = [12.706, 4.303, 3.182, 2.776].get(freedom.saturating_sub(1)).copied();
    let freedom = freedom as f64;
    few.unwrap_or(1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3))
}

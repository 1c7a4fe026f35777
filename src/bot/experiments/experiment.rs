//! Plays many games on all cores. Each game has its own dice, so a seed repeats a run on any machine.

use std::convert::Infallible;

use serde::Serialize;

use super::{expectation, parallel};
use crate::{
    bot::strategy::{Chooser, Strategy},
    puzzle::{
        Board, Budget, Dice, Exhausted, Kind, Level, Request,
        search::{MAX_BOARDS, Method, Order, Search},
    },
};

/// A search's budget is counted in checks of some 4,000 boards, since time would not repeat.
const SEARCH_CHECKS: u32 = 50_000;
/// The most boards that a textbook search expands, unless `--max-moves` sets another limit.
const MAX_EXPANDED: u64 = 50_000_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    pub expanded: u64,
    pub generated: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TrialEnd {
    /// The board was solved in this many moves. A bot that searches also gives its counts.
    Solved(u64, Option<Counts>),
    DeadEnd,
    /// The bot reached the move cap, or ran out of memory.
    Capped,
}

/// One board, and how each strategy did on it.
#[derive(Debug)]
pub struct Trial {
    pub board: Board,
    pub par: Option<u32>,
    pub endings: Vec<TrialEnd>,
}

pub struct Experiment<'a> {
    pub request: Request,
    pub strategies: &'a [Strategy],
    pub games: usize,
    pub seed: &'a str,
    pub max_moves: Option<u64>,
}

/// The results of one strategy on one size of board. Means are over the solved games only.
#[derive(Debug, Serialize)]
pub struct Summary {
    pub puzzle: String,
    pub strategy: String,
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
    /// The par that was asked for, if it was one number.
    pub par: Option<u32>,
    #[serde(flatten)]
    pub search: Option<SearchSummary>,
    /// The cost of each solved game: the moves, or the boards that a searcher generated.
    #[serde(skip)]
    pub work: Vec<u64>,
}

#[derive(Debug, Serialize)]
pub struct SearchSummary {
    pub mean_expanded: Option<f64>,
    pub mean_generated: Option<f64>,
    pub branching: Option<f64>,
}

impl Experiment<'_> {
    /// Returns the most moves in one game: out of reach where random play can win, and low where it cannot.
    fn move_cap(&self) -> u64 {
        self.max_moves.unwrap_or(if self.request.shape.goal().solvable_boards() <= 1.1e6 {
            50_000_000
        } else {
            100_000
        })
    }

    pub fn run(&self, played: impl Fn()) -> Vec<Trial> {
        let mut trials = Vec::new();
        let Ok(()) = parallel::in_order::<_, Infallible>(
            self.games,
            |number| self.trial(number),
            |trial| {
                played();
                trials.extend(trial);
                Ok(())
            },
        );
        trials
    }

    fn trial(&self, number: usize) -> Option<Trial> {
        let dice = |purpose: &str| {
            Dice::from_word(&format!("{} {} {number} {purpose}", self.seed, self.request.shape))
        };
        let deal = Budget::unlimited(|budget| self.request.deal(dice("deal").seed(), budget)).ok()?;
        let par = deal.par.or_else(|| with_step_limit(|budget| deal.board.par(budget)).ok()?);
        let endings = self
            .strategies
            .iter()
            .map(|&strategy| self.play(strategy, deal.board, &mut dice(&strategy.to_string())));
        Some(Trial { board: deal.board, par, endings: endings.collect() })
    }

    fn play(&self, strategy: Strategy, mut board: Board, dice: &mut Dice) -> TrialEnd {
        if !board.is_solvable() {
            return TrialEnd::DeadEnd;
        }
        if let Some(method) = strategy.method() {
            return self.search(method, board, dice);
        }
        let mut chooser = Chooser::new(strategy);
        let chancy = board.uses_coin();
        let cap = self.move_cap();
        let mut moves = 0;
        while !board.is_solved() {
            if moves == cap {
                return TrialEnd::Capped;
            }
            let Some(mv) = chooser.choose(&board, dice) else {
                let Some(solution) = with_step_limit(|budget| board.search(budget))
                    .unwrap_or_else(|_| board.unproven_solution())
                else {
                    return TrialEnd::DeadEnd;
                };
                chooser.learn(board, solution);
                continue;
            };
            if !chancy || dice.toss() {
                board.apply(mv);
            }
            moves += 1;
        }
        TrialEnd::Solved(moves, None)
    }

    fn search(&self, method: Method, board: Board, dice: &mut Dice) -> TrialEnd {
        let mut search = Search::new(method, board, Order::default(), MAX_BOARDS);
        search.finish(|report| report.expanded < self.max_moves.unwrap_or(MAX_EXPANDED));
        let Some(solution) = search.solution() else { return TrialEnd::Capped };
        let mut moves = solution.moves.len() as u64;
        for _ in &solution.moves {
            while board.uses_coin() && !dice.toss() {
                moves += 1;
            }
        }
        let report = search.report();
        TrialEnd::Solved(moves, Some(Counts { expanded: report.expanded, generated: report.generated }))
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
            let mut moves = Vec::new();
            let mut pars = Vec::new();
            let mut counts = Vec::new();
            for trial in trials {
                if let TrialEnd::Solved(its_moves, its_counts) = trial.endings[column] {
                    moves.push(its_moves);
                    pars.push(trial.par);
                    counts.extend(its_counts);
                }
            }
            let mean_moves = mean(moves.iter().map(|&moves| moves as f64));
            let variance = mean_moves
                .and_then(|centre| mean(moves.iter().map(|&moves| (moves as f64 - centre).powi(2))));
            Summary {
                puzzle: request.shape.to_string(),
                strategy: strategy.to_string(),
                games: trials.len(),
                solved: moves.len(),
                dead_ends: count(TrialEnd::DeadEnd),
                capped: count(TrialEnd::Capped),
                max_moves: self.move_cap(),
                mean_moves,
                ci95: variance.filter(|_| moves.len() > 1).map(|variance| {
                    student_t(moves.len() - 1) * (variance / (moves.len() - 1) as f64).sqrt()
                }),
                mean_par: pars
                    .into_iter()
                    .collect::<Option<Vec<u32>>>()
                    .and_then(|pars| mean(pars.into_iter().map(f64::from))),
                expected_moves: if strategy == Strategy::Random {
                    expectation::random_moves(request, fixed)
                } else {
                    None
                },
                dead_end_share,
                seed: self.seed.into(),
                par: if let Some(Level::Par(par)) = request.level { Some(par) } else { None },
                search: strategy.method().map(|_| summarize_search(&counts, mean_moves)),
                work: if counts.is_empty() { moves } else { counts.iter().map(|it| it.generated).collect() },
            }
        };
        self.strategies.iter().enumerate().map(summary).collect()
    }
}

fn summarize_search(counts: &[Counts], mean_moves: Option<f64>) -> SearchSummary {
    let mean_generated = mean(counts.iter().map(|it| it.generated as f64));
    SearchSummary {
        mean_expanded: mean(counts.iter().map(|it| it.expanded as f64)),
        mean_generated,
        branching: mean_generated.zip(mean_moves).and_then(|(generated, depth)| branching(generated, depth)),
    }
}

/// Returns the effective branching factor: the b for which b + b^2 + ... + b^depth equals `generated`.
fn branching(generated: f64, depth: f64) -> Option<f64> {
    if depth == 0.0 {
        return None;
    }
    let mut low = 1.0;
    let mut high = generated.max(2.0);
    for _ in 0..50 {
        let b = f64::midpoint(low, high);
        if b * (b.powf(depth) - 1.0) / (b - 1.0) < generated {
            low = b;
        } else {
            high = b;
        }
    }
    Some(low)
}

fn with_step_limit<T>(search: impl FnOnce(&mut Budget) -> Result<T, Exhausted>) -> Result<T, Exhausted> {
    let mut checks = 0..SEARCH_CHECKS;
    search(&mut Budget::asking(&mut || checks.next().is_some()))
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> Option<f64> {
    let count = values.len();
    if count == 0 {
        return None;
    }
    Some(values.sum::<f64>() / count as f64)
}

/// Returns the two-sided 95% point of Student's t: exact for few degrees of freedom, and a series beyond.
fn student_t(freedom: usize) -> f64 {
    let few = [12.706, 4.303, 3.182, 2.776].get(freedom.saturating_sub(1)).copied();
    let freedom = freedom as f64;
    few.unwrap_or(1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3))
}

#[cfg(test)]
mod tests {
    use super::branching;

    #[test]
    fn the_branching_factor_is_the_textbooks() {
        for (generated, depth, known) in
            [(52.0, 5.0, 1.92), (128.0, 6.0, 2.01), (14.0, 3.0, 2.0), (7.0, 7.0, 1.0)]
        {
            assert!((branching(generated, depth).unwrap() - known).abs() < 0.005, "{generated}");
        }
    }
}

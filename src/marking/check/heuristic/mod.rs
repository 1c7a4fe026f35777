//! Checks a heuristic for the 8-puzzle on every board, so that a pass is a proof.

mod ask;
mod space;

use std::time::Duration;

use anyhow::Result;

use super::{
    finding::{Evidence, Finding},
    rubric::Findings,
};
use crate::{
    marking::{Strength, run::Runnable},
    puzzle::Board,
    text,
};

use space::{StateSpace, manhattan, misplaced};

/// The tolerance for estimates that are sums of fractions and should have been whole.
const ROUNDING: f64 = 1e-9;

struct Estimates<'a> {
    space: &'a StateSpace,
    values: Vec<f64>,
    /// How the estimates were asked for: `Called` or `Sent`.
    verb: &'static str,
}

pub async fn check(
    runnable: &Runnable,
    goal: Board,
    patience: Duration,
) -> Result<(Findings, Option<Strength>)> {
    let space = StateSpace::of(goal);
    let (verb, answers) = ask::estimates(runnable, &space, patience).await?;
    let estimates = match answers {
        Ok(values) => Estimates { space: &space, values, verb },
        Err(finding) => {
            let lines = ["admissible", "consistent", "misplaced", "manhattan"];
            return Ok((lines.map(|line| (line, finding.clone())).into(), None));
        }
    };
    let admissible = estimates.admissible();
    let at_least = |name, cost| match admissible {
        Finding::Right => estimates.at_least(name, &space.estimates(false, cost)),
        _ => Finding::Wrong("A heuristic earns this line only if it is admissible.".into()),
    };
    let findings = Findings::from([
        ("consistent", estimates.consistent()),
        ("misplaced", at_least("Counting misplaced tiles", misplaced)),
        ("manhattan", at_least("The Manhattan distance", manhattan)),
        ("admissible", admissible.clone()),
    ]);
    Ok((findings, Some(strength(&space, &estimates.values))))
}

/// Returns the board that A* is run on, and how the two textbook heuristics do.
pub fn textbook_baselines(goal: Board) -> (Board, [(&'static str, Strength); 2]) {
    let space = StateSpace::of(goal);
    let of = |cost| strength(&space, &space.estimates(false, cost));
    (space.board(space.hardest()), [("misplaced", of(misplaced)), ("manhattan", of(manhattan))])
}

fn strength(space: &StateSpace, estimates: &[f64]) -> Strength {
    Strength {
        mean_h: Some((mean(estimates) * 10_000.0).round() / 10_000.0),
        expanded: Some(space.expanded(estimates)),
    }
}

fn mean(estimates: &[f64]) -> f64 {
    estimates.iter().sum::<f64>() / estimates.len() as f64
}

impl Estimates<'_> {
    fn evidence(&self, board: usize) -> Evidence {
        let tried = format!(
            "{}, which is {}",
            ask::question(self.verb, self.space, board),
            self.space.board(board).cells_text()
        );
        Evidence::new(self.verb, tried, self.values[board].to_string())
    }

    fn likely_cause(&self) -> &'static str {
        if [misplaced, manhattan].into_iter().any(|cost| self.values == self.space.estimates(true, cost)) {
            " It counts the blank as if it were a tile."
        } else if self.values[0] != 0.0 {
            " The goal itself must get 0: check which board it takes for the goal."
        } else {
            ""
        }
    }

    fn admissible(&self) -> Finding {
        let is_out = |&board: &usize| {
            !(-ROUNDING..=f64::from(self.space.distances[board]) + ROUNDING).contains(&self.values[board])
        };
        let Some(board) = (0..self.values.len()).find(is_out) else { return Finding::Right };
        let distance = self.space.distances[board];
        let cause = format!(
            "This board is solved in {}.{}",
            text::count(distance.into(), "move"),
            self.likely_cause()
        );
        self.evidence(board).fault(&format!("a number from 0 to {distance}"), &cause)
    }

    fn consistent(&self) -> Finding {
        for (board, neighbours) in self.space.neighbours.iter().enumerate() {
            let mut neighbours = neighbours.iter().flatten().map(|&next| next as usize);
            if let Some(next) =
                neighbours.find(|&next| (self.values[next] - self.values[board]).abs() > 1.0 + ROUNDING)
            {
                let near = self.values[board];
                let cause = format!(
                    "It is one move from {}, which got {near}.{}",
                    self.space.board(board).cells_text(),
                    self.likely_cause()
                );
                return self.evidence(next).fault(&format!("a number within 1 of {near}"), &cause);
            }
        }
        Finding::Right
    }

    fn at_least(&self, name: &str, baseline: &[f64]) -> Finding {
        let (own, wanted) = (mean(&self.values), mean(baseline));
        match (0..baseline.len()).find(|&board| self.values[board] < baseline[board] - ROUNDING) {
            Some(board) if own < wanted - ROUNDING => {
                let cause = format!(
                    "{name} gives that here, and has a mean of {wanted:.2}. This one's mean is {own:.2}."
                );
                self.evidence(board).fault(&format!("{} or more", baseline[board]), &cause)
            }
            Some(_) | None => Finding::Right,
        }
    }
}

//! Marks students' own versions of the labs.
//!
//! A checker observes, and then judges. Calling a Python file's functions, playing a program and watching one play by
//! itself are three ways to the same observations, and each line of a rubric is a function of those.
//! The Python script only loads, calls and reports. It counts steps, so a slow computer gives the same marks.

mod finding;
mod heuristic;
mod lights;
mod player;
mod rubric;
mod slide;
mod talk;

use std::time::Duration;

use anyhow::Result;

use super::{Obstacle, Verdict, run::Runnable};
use crate::puzzle::Board;

pub use heuristic::textbook_baselines;
pub use rubric::{Lab, Rubric, STYLE_POINTS};

/// The time limit for checking one program, in multiples of `patience`: ten minutes by default. Only a program that is
/// slow at every turn reaches it.
const PATIENCES_IN_ALL: u32 = 120;

#[derive(Debug, Clone)]
pub struct Checker {
    pub rubric: Rubric,
    /// The 8-puzzle's goal, which Lights-On ignores.
    pub goal: Board,
    /// How long a program may go without printing or reading.
    pub patience: Duration,
}

impl Checker {
    pub async fn check(&self, runnable: &Runnable) -> Result<Verdict> {
        let checking = async {
            anyhow::Ok(match self.rubric.lab {
                Lab::Lights => (lights::check(runnable, self.patience).await?, None),
                Lab::Slide => (slide::check(runnable, self.goal, self.patience).await?, None),
                Lab::Heuristic => heuristic::check(runnable, self.goal, self.patience).await?,
            })
        };
        let limit = self.patience * PATIENCES_IN_ALL;
        let too_slow = |_| Obstacle::TooSlow(limit.as_secs());
        let (findings, strength) = tokio::time::timeout(limit, checking).await.map_err(too_slow)??;
        Ok(self.rubric.verdict(&findings, strength))
    }
}

/// Reads a program's output in every way that the checkers do.
#[cfg(fuzzing)]
pub fn read_output(text: &str) {
    lights::rows_in(text);
    let mut from = 0;
    for shown in slide::boards_in(text) {
        finding::excerpt(&text[from..shown.span.start]);
        finding::excerpt(&text[shown.span.clone()]);
        from = shown.span.end;
    }
    slide::steps_claimed(text);
}

/// Reads a message of the Python runner, and its values in every way that the checkers do.
#[cfg(fuzzing)]
pub fn read_message(message: &[u8]) {
    let Some(result) = super::run::python::task_result_in(message) else { return };
    for value in result.values.iter().chain(&result.watched) {
        read_output(&super::run::python::shown(value));
        lights::LightRow::from_value(value);
    }
    slide::read_result(&result);
    read_output(&result.printed.concat());
}

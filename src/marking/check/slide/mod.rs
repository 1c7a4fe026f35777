//! Checks the 8-puzzle.

mod calls;
mod follow;
mod judge;
mod look;
mod observed;
mod played;
mod reading;
mod script;

use std::time::Duration;

use anyhow::Result;

use super::{player::RunMethod, rubric::Findings};
use crate::{
    marking::run::{
        Runnable,
        python::{Action, Interpreter, LoadOptions, STEPS_FOR_A_GAME, Task},
    },
    puzzle::Board,
};

#[cfg(fuzzing)]
pub use calls::read_result;
#[cfg(fuzzing)]
pub use reading::{boards_in, steps_claimed};

const CLASS: &str = "EightPuzzle";
const MAIN: &str = "main";

pub async fn check(runnable: &Runnable, goal: Board, patience: Duration) -> Result<Findings> {
    let Some(file) = &runnable.python else {
        return played::check(RunMethod::Process(&runnable.program), goal, patience).await;
    };
    let loading = LoadOptions {
        functions: [(MAIN, 0)].into(),
        steps: STEPS_FOR_A_GAME,
        patience,
        variables: Vec::new(),
    };
    let interpreter = Interpreter::load(file, loading).await?;
    if interpreter.loaded.names.iter().any(|name| name == CLASS)
        && let Some(findings) = calls::check(&interpreter, goal, patience).await?
    {
        return Ok(findings);
    }
    played::check(RunMethod::Python(&interpreter, Task::new(Action::Run {}).long()), goal, patience).await
}

//! Checks Lights-On.

mod calls;
mod evidence;
mod extras;
mod judge;
mod played;
mod row;
mod watched;

use std::time::Duration;

use anyhow::Result;

use super::{finding::Finding, player::RunMethod, rubric::Findings};
use crate::marking::run::{
    Runnable,
    python::{Action, Interpreter, LoadOptions, STEPS_FOR_A_GAME, Task},
};

#[cfg(fuzzing)]
pub use row::LightRow;
pub use row::rows_in;

const RUN_GENERATIONS: &str = "runGenerations";
const EVOLVE: &str = "evolve";
const SET_NEW_ELEMENT: &str = "setNewElement";
const RANDOM_LIST: &str = "randomBinaryList";

pub async fn check(runnable: &Runnable, patience: Duration) -> Result<Findings> {
    let Some(file) = &runnable.python else {
        return played::check(RunMethod::Process(&runnable.program), patience).await;
    };
    let functions = [(RUN_GENERATIONS, 1), (EVOLVE, 1), (SET_NEW_ELEMENT, 3), (RANDOM_LIST, 1)].into();
    let loading = LoadOptions { functions, steps: STEPS_FOR_A_GAME, patience, variables: Vec::new() };
    let interpreter = Interpreter::load(file, loading).await?;
    if interpreter.loaded.has(SET_NEW_ELEMENT) || interpreter.loaded.has(RUN_GENERATIONS) {
        calls::check(&interpreter, patience).await
    } else {
        let mut findings =
            played::check(RunMethod::Python(&interpreter, Task::new(Action::Run {}).long()), patience)
                .await?;
        if findings.values().all(Finding::is_unseen) {
            for finding in findings.values_mut() {
                if let Finding::Unseen(reason) = finding {
                    reason.insert_str(
                        0,
                        "it has no runGenerations(aList) or setNewElement(aList, i, x) to call, and ",
                    );
                }
            }
        }
        Ok(findings)
    }
}

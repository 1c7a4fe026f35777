//! Asks a student's heuristic for its estimate of every board.

use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use tokio::time::timeout;

use super::space::StateSpace;
use crate::{
    marking::{
        Obstacle,
        check::finding::{Evidence, Finding, describe_ending},
        run::{
            Program, Runnable,
            bot::{BotProcess, GOAL, Stop, board_as_line},
            python::{Action, Interpreter, LoadOptions, RunEnd, Task, shown},
        },
    },
    text,
};

const FUNCTION: &str = "heuristic";
/// How many boards go in one batch of calls. Each batch has the whole timeout.
const BOARDS_AT_ONCE: usize = 1000;
/// The file's top level gets this many times the timeout, since it may build a table.
const PATIENCES_TO_LOAD: u32 = 4;

/// The estimates, or else the finding that every line of the rubric gets because there are none.
pub type Answers = Result<Vec<f64>, Finding>;

pub async fn estimates(
    runnable: &Runnable,
    space: &StateSpace,
    patience: Duration,
) -> Result<(&'static str, Answers)> {
    if let Some(file) = &runnable.python {
        let variables = vec![(GOAL, board_as_line(&space.goal))];
        let patience = patience * PATIENCES_TO_LOAD;
        let loading = LoadOptions { functions: [(FUNCTION, 1)].into(), steps: u64::MAX, patience, variables };
        let interpreter = Interpreter::load(file, loading).await?;
        if interpreter.loaded.has(FUNCTION) {
            return Ok(("Called", call(&interpreter, space).await?));
        }
        // Such a file may still be a program that reads boards, and calls its function in its own way.
        if interpreter.loaded.names.iter().any(|name| name == FUNCTION) {
            let fault = Finding::Wrong(
                "heuristic must take one parameter, the board. Give any others a default.".into(),
            );
            return Ok((
                "Sent",
                ask_over_stdio(&runnable.program, space, patience).await?.map_err(|_| fault),
            ));
        }
    }
    Ok(("Sent", ask_over_stdio(&runnable.program, space, patience).await?))
}

/// Formats a board as the student's code received it: as a call for the verb `Called`, and otherwise as a line of
/// input.
pub fn question(verb: &str, space: &StateSpace, board: usize) -> String {
    match verb {
        "Called" => {
            format!("heuristic({})", format!("{:?}", space.boards[board]).replace('[', "(").replace(']', ")"))
        }
        _ => board_as_line(&space.board(board)),
    }
}

async fn call(interpreter: &Interpreter, space: &StateSpace) -> Result<Answers> {
    let mut estimates = Vec::new();
    for boards in space.boards.chunks(BOARDS_AT_ONCE) {
        let arguments = boards.iter().map(|cells| json!([cells])).collect();
        let calls = Task::new(Action::Call { function: FUNCTION, earlier: 0, arguments, tuples: true });
        let outcome = interpreter.perform_one(Task { is_muted: true, ..calls.long() }).await?;
        let numbers: Vec<f64> =
            outcome.values.iter().take(boards.len()).map_while(|value| value.as_f64()).collect();
        estimates.extend(&numbers);
        if numbers.len() == boards.len() {
            continue;
        }
        if outcome.ending == RunEnd::Hung {
            let reason =
                "it is too slow to be tried on every board, or it hangs. A longer --timeout may help.";
            return Ok(Err(Finding::Unseen(reason.into())));
        }
        let came = outcome.values.get(numbers.len()).map_or_else(|| describe_ending(&outcome.ending), shown);
        let evidence = Evidence::new("Called", question("Called", space, estimates.len()), came);
        let cause = match outcome.values.get(numbers.len()) {
            Some(Value::Null) => "Return the number. Printing it is not enough.",
            Some(_) | None => "The board is a tuple of nine numbers, and the blank is 0.",
        };
        return Ok(Err(evidence.excused_by(Finding::excuse(&outcome, interpreter)).fault("a number", cause)));
    }
    Ok(Ok(estimates))
}

async fn ask_over_stdio(program: &Program, space: &StateSpace, patience: Duration) -> Result<Answers> {
    let mut bot = BotProcess::start(program, &space.goal)?;
    bot.send_all((0..space.boards.len()).map(|board| board_as_line(&space.board(board)) + "\n").collect());
    let mut estimates = Vec::new();
    while estimates.len() < space.boards.len() {
        let came = match timeout(patience, bot.next_line()).await.unwrap_or(Err(Stop::Silent)) {
            Ok(line) if line.trim().is_empty() || line.trim_start().starts_with('#') => continue,
            Ok(line) => match line.trim().replace(',', ".").parse::<f64>() {
                Ok(number) if number.abs() < 1e15 => {
                    estimates.push(number);
                    continue;
                }
                Ok(_) | Err(_) => text::quote(&line),
            },
            Err(Stop::Crashed(crash)) => match Obstacle::of_crash(&crash, &program.name()) {
                Some(obstacle) => return Ok(Err(Finding::Blocked(obstacle))),
                None => describe_ending(&RunEnd::Crashed(crash)),
            },
            Err(Stop::Exited | Stop::SaidDeadEnd) => describe_ending(&RunEnd::Left),
            Err(Stop::Flooded) => describe_ending(&RunEnd::Flooded),
            Err(Stop::Silent) => describe_ending(&RunEnd::Hung),
        };
        let evidence = Evidence::new("Sent", question("Sent", space, estimates.len()), came);
        let cause =
            "Define heuristic(board) in Python, or else print one number for each line until the input ends.";
        return Ok(Err(evidence.fault("a number on a line of its own", cause)));
    }
    Ok(Ok(estimates))
}

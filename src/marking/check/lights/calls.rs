//! Observes Lights-On by calling the hand-out's functions.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::{
    EVOLVE, RUN_GENERATIONS, SET_NEW_ELEMENT,
    evidence::{evidence, missing},
    extras,
    judge::{After, Press, flips_a_neighbour, judge},
    played,
    row::{LightRow, light_of},
};
use crate::marking::{
    check::{
        finding::{Evidence, Finding, describe_ending},
        player::RunMethod,
        rubric::Findings,
    },
    run::python::{Action, Interpreter, RunEnd, Task, TaskResult, Watch},
};

/// The rows to test. Every light is met both on and off, beside a light that is the same and one that is not.
const ROWS: [LightRow; 4] = [
    LightRow { lit: 0, length: 6 },
    LightRow { lit: 0b011_011, length: 6 },
    LightRow { lit: 0b110_100_110, length: 9 },
    LightRow { lit: 0b001_011_001, length: 9 },
];
const PRESS_LINES: [&str; 4] = ["toggle", "neighbours", "edges", "invalid"];
/// How many definitions of `evolve` are tried. A file may have one for each step of the lab.
const MAX_DEFINITIONS: usize = 8;

pub async fn check(interpreter: &Interpreter, patience: Duration) -> Result<Findings> {
    let evolves = Evolve::all_that_press(interpreter).await?;
    let mut presses = Vec::new();
    if interpreter.loaded.has(SET_NEW_ELEMENT) {
        presses = press_light_by_light(interpreter).await?;
    } else if let Some(evolve) = evolves.first() {
        presses = evolve.press(interpreter, &cases()).await?;
    }
    let mut findings = judge(&presses);
    if presses.is_empty() {
        findings.extend(PRESS_LINES.map(|line| (line, missing("setNewElement(aList, i, x)"))));
    }
    let plays_well = ["toggle", "neighbours"].iter().all(|line| findings[line] == Finding::Right);
    let mut stops = judge_stopping(interpreter).await?;
    if stops == Some(Finding::Right) {
        stops = find_fault_in_evolve(interpreter, &presses, plays_well).await?.or(stops);
    }
    let mut is_guarded = findings["invalid"] == Finding::Right;
    if !is_guarded && let Some(evolve) = evolves.first() {
        is_guarded = evolve.is_guarded(interpreter).await?;
    }
    if !is_guarded && let Some(evolve) = evolves.iter().find(|evolve| evolve.reads) {
        is_guarded = evolve.is_guarded(interpreter).await?;
    }
    // A game that does not go through `evolve(aList)` can still be played.
    let reads_elsewhere = !is_guarded && !evolves.iter().any(|evolve| evolve.reads);
    if interpreter.loaded.has(RUN_GENERATIONS) && (stops.is_none() || reads_elsewhere) {
        let game = Task::calls(RUN_GENERATIONS, vec![json!([LightRow::dark(6).to_value()])]).long();
        let mut seen = played::check(RunMethod::Python(interpreter, game), patience).await?;
        is_guarded |= seen["invalid"] == Finding::Right;
        stops = stops.or(seen.remove("stops"));
        if presses.is_empty() && seen["toggle"] == Finding::Right {
            findings.extend(seen);
        }
    }
    let has_a_rule = findings["toggle"] == Finding::Right || flips_a_neighbour(&presses);
    if is_guarded && has_a_rule && matches!(findings["invalid"], Finding::Wrong(_)) {
        findings.insert("invalid", Finding::Right);
    }
    findings.insert("stops", stops.unwrap_or_else(|| missing("runGenerations(aList)")));
    findings.insert("random-list", extras::random_list(interpreter).await?);
    findings.insert("computer", extras::computer(interpreter).await?);
    Ok(findings)
}

fn bad_indices(row: LightRow) -> [i64; 4] {
    [-1, row.length as i64, -2, row.length as i64 + 3]
}

/// Returns the presses to try. The middle comes first and bad indices last, so that a function that hangs on those has
/// shown the rest.
fn cases() -> Vec<(LightRow, i64)> {
    let mut cases: Vec<(LightRow, i64)> =
        ROWS.iter().flat_map(|&row| (0..row.length as i64).map(move |x| (row, x))).collect();
    cases.sort_by_key(|&(row, index)| !(2..row.length as i64 - 2).contains(&index));
    cases.extend(ROWS.iter().flat_map(|&row| bad_indices(row).map(|index| (row, index))));
    cases
}

async fn press_light_by_light(interpreter: &Interpreter) -> Result<Vec<Press>> {
    let cases = cases();
    let mut tasks = Vec::new();
    for &(row, index) in &cases {
        for light in 0..row.length {
            let call = Task::calls(SET_NEW_ELEMENT, vec![json!([row.to_value(), light, index])]);
            tasks.push(Task { seed: tasks.len() as u32, ..call });
        }
    }
    let outcomes = interpreter.perform(&tasks).await?;
    let mut outcomes = outcomes.iter();
    let mut presses = Vec::new();
    for (before, index) in cases {
        let mut lights = Vec::new();
        for (light, outcome) in (0..before.length).zip(outcomes.by_ref()) {
            let call = format!("setNewElement({before}, {light}, {index})");
            lights.push((outcome.values.first().and_then(light_of), evidence(interpreter, call, outcome)));
        }
        let is_whole = lights.len() == before.length;
        match lights.last() {
            Some(_) if is_whole => presses.push(Press { before, index, after: After::Lights(lights) }),
            Some((_, hung)) => presses.push(Press { before, index, after: After::Failed(hung.clone()) }),
            None => break,
        }
    }
    Ok(presses)
}

/// A definition of `evolve` that can be made to press a light of our choice.
#[derive(Clone, Copy)]
struct Evolve {
    earlier: usize,
    /// Whether this `evolve` reads the index as input. Otherwise it draws one at random, and the draw is forced.
    reads: bool,
}

impl Evolve {
    /// Finds the definitions of `evolve` that can press a chosen light, the last in the file first.
    async fn all_that_press(interpreter: &Interpreter) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for earlier in 0..interpreter.loaded.definitions(EVOLVE).min(MAX_DEFINITIONS) {
            let tasks = [true, false].map(|reads| Self { earlier, reads }.task(ROWS[0], 2));
            let [typed, drawn] = &interpreter.perform(&tasks).await?[..] else { break };
            let changes = |outcome: &TaskResult| {
                outcome.values.first().and_then(LightRow::from_value).is_some_and(|row| row != ROWS[0])
            };
            if typed.lines_read() == 1 && changes(typed) {
                all.push(Self { earlier, reads: true });
            } else if drawn.draws == 1 && changes(drawn) {
                all.push(Self { earlier, reads: false });
            }
        }
        Ok(all)
    }

    fn task(self, row: LightRow, index: i64) -> Task {
        let arguments = vec![json!([row.to_value()])];
        let call =
            Task::new(Action::Call { function: EVOLVE, earlier: self.earlier, arguments, tuples: false });
        if self.reads {
            Task { lines: vec![index.to_string()], ..call }
        } else {
            Task { draw: Some(index), ..call }
        }
    }

    async fn press(self, interpreter: &Interpreter, cases: &[(LightRow, i64)]) -> Result<Vec<Press>> {
        let tasks: Vec<Task> = cases.iter().map(|&(row, index)| self.task(row, index)).collect();
        let mut presses = Vec::new();
        for (&(before, index), outcome) in cases.iter().zip(interpreter.perform(&tasks).await?) {
            let how = if self.reads { "was typed" } else { "was its random choice" };
            let evidence = evidence(interpreter, format!("evolve({before}), and {index} {how}"), &outcome);
            let tries_again = outcome.ending == RunEnd::Asked || (!self.reads && outcome.draws > 1);
            let after = match outcome.values.first().and_then(LightRow::from_value) {
                _ if tries_again && !before.has_index(index) => After::Row(before, evidence),
                Some(row) if row.length == before.length => After::Row(row, evidence),
                Some(_) | None => After::Failed(evidence),
            };
            presses.push(Press { before, index, after });
        }
        Ok(presses)
    }

    async fn is_guarded(self, interpreter: &Interpreter) -> Result<bool> {
        let cases: Vec<(LightRow, i64)> =
            cases().into_iter().filter(|&(row, index)| !row.has_index(index)).collect();
        Ok(self.press(interpreter, &cases).await?.iter().all(Press::is_right))
    }
}

/// Returns rows that a careless test takes for all ones, and then all ones.
fn rows_towards_a_win(length: usize) -> Vec<LightRow> {
    let won = LightRow::dark(length).flipped(u32::MAX);
    let mut rows = vec![won.flipped(0b0101_0101_0101), won.flipped(0b111 << (length - 3))];
    rows.extend((0..length).map(|dark| won.flipped(1 << dark)));
    rows.extend([LightRow::dark(length), won]);
    rows
}

/// Judges when `runGenerations` stops, with a scripted `evolve`, so that nothing else in the file matters. Returns
/// `None` if the game cannot be steered that way.
async fn judge_stopping(interpreter: &Interpreter) -> Result<Option<Finding>> {
    if !interpreter.loaded.has(RUN_GENERATIONS) {
        return Ok(None);
    }
    for length in [6, 9] {
        let rows = rows_towards_a_win(length);
        // Some programs work out the next row before they look at this one, which is harmless.
        let answers = rows[1..].iter().chain(&rows[..1]).map(|row| row.to_value()).collect();
        let call = Task::calls(RUN_GENERATIONS, vec![json!([rows[0].to_value()])]).long();
        let watch = Some(Watch { function: EVOLVE, answers: Some(answers) });
        let outcome = interpreter.perform_one(Task { watch, lines: vec!["0".into(); 50], ..call }).await?;
        let calls = outcome.watched.len();
        let has_ended = matches!(outcome.ending, RunEnd::Left | RunEnd::Asked);
        if has_ended && (rows.len() - 1..=rows.len()).contains(&calls) {
            continue;
        }
        let follows = calls < 2 || LightRow::from_value(&outcome.watched[1]).is_none_or(|row| row == rows[1]);
        if (calls == 0 && !matches!(outcome.ending, RunEnd::Crashed(_)))
            || (!follows && changes_in_place(interpreter).await?)
        {
            return Ok(None);
        }
        let row = rows[calls.min(rows.len() - 1)];
        let tried = match calls {
            0 => format!("runGenerations({row})"),
            _ => format!("runGenerations({}), with an evolve that led it to {row}", rows[0]),
        };
        let (expected, came, cause) = match &outcome.ending {
            _ if !follows => (
                "the next turn starts from that row",
                "it kept the old row".into(),
                "Use the list that evolve returns.",
            ),
            RunEnd::Looped if row.is_won() => (
                "the game ends",
                "it went on".into(),
                "Test for all ones before each turn, on a row of any length.",
            ),
            ending if row.is_won() => ("the game ends", describe_ending(ending), ""),
            RunEnd::Left => (
                "the game goes on",
                describe_ending(&RunEnd::Left),
                "The game is over only when every light is 1.",
            ),
            ending => ("the game goes on", describe_ending(ending), ""),
        };
        let evidence =
            Evidence::new("Called", tried, came).excused_by(Finding::excuse(&outcome, interpreter));
        return Ok(Some(evidence.fault(expected, cause)));
    }
    Ok(Some(Finding::Right))
}

/// Tests whether `evolve` returns nothing, as one does that changes the list that it is given.
async fn changes_in_place(interpreter: &Interpreter) -> Result<bool> {
    if !interpreter.loaded.has(EVOLVE) {
        return Ok(true);
    }
    let outcome = interpreter.perform_one(Evolve { earlier: 0, reads: true }.task(ROWS[0], 2)).await?;
    Ok(outcome.values.first().is_some_and(|value| value.is_null()))
}

/// Finds a fault in `evolve` itself, with which no game could be won even if the presses were right.
async fn find_fault_in_evolve(
    interpreter: &Interpreter,
    presses: &[Press],
    plays_well: bool,
) -> Result<Option<Finding>> {
    let (row, index) = (ROWS[0], 3);
    if !interpreter.loaded.names.iter().any(|name| name == EVOLVE) {
        return Ok(Some(missing("evolve(aList)")));
    }
    // A random press could run into a fault that has cost its own line.
    let may_crash =
        |press: &Press| press.before.has_index(press.index) && !press.is_right() && !press.gave_every_light();
    let can_crash = presses.is_empty() || presses.iter().any(may_crash);
    if !interpreter.loaded.has(EVOLVE) || can_crash {
        return Ok(None);
    }
    let outcome = interpreter.perform_one(Evolve { earlier: 0, reads: true }.task(row, index)).await?;
    let came = outcome.values.first().and_then(LightRow::from_value);
    let (call, expected) = match (outcome.lines_read(), came) {
        _ if outcome.ending == RunEnd::Asked || outcome.needs.is_some() => return Ok(None),
        (0, Some(_)) => return Ok(None),
        // A row that follows a wrong rule has cost that rule its line.
        (_, Some(_)) if !plays_well => return Ok(None),
        // The program's prompt may count from 1.
        (_, Some(came)) if came == row.pressed(index) || came == row.pressed(index - 1) => return Ok(None),
        (0, None) => (format!("evolve({row})"), "the next row".into()),
        _ => (format!("evolve({row}), and {index} was typed"), row.pressed(index).to_string()),
    };
    let cause = match &outcome.ending {
        RunEnd::Crashed(crash) if crash.contains("'str'") => " Turn the input into an int.",
        RunEnd::Left if outcome.values.first().is_some_and(|value| value.is_null()) => {
            " Return the new list."
        }
        _ => "",
    };
    let cause = format!("The game cannot be won with this evolve.{cause}");
    Ok(Some(evidence(interpreter, call, &outcome).fault(&expected, &cause)))
}

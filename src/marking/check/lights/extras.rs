//! The lab's last two steps: a random row, and the computer's play.

use anyhow::Result;
use serde_json::{Value, json};

use super::{
    EVOLVE, RANDOM_LIST, RUN_GENERATIONS, SET_NEW_ELEMENT,
    evidence::{evidence, missing},
    row::{LightRow, light_of},
};
use crate::marking::{
    check::finding::{Evidence, Finding, describe_ending},
    run::python::{Interpreter, RunEnd, Task, Watch},
};

const LENGTH: usize = 9;
const TOSSES: usize = 400;
/// The counts that pass for a fair coin: five standard deviations either side of half the tosses.
const FAIR: std::ops::RangeInclusive<usize> = 150..=250;
/// A student's random player is asked this often, so a fair one misses an index less than once in a million runs.
const CHOICES: usize = 150;

pub async fn random_list(interpreter: &Interpreter) -> Result<Finding> {
    if !interpreter.loaded.has(RANDOM_LIST) {
        return Ok(missing("randomBinaryList(n)"));
    }
    let lengths = [LENGTH, 1, 0, 20];
    let tasks = lengths.map(|length| Task::calls(RANDOM_LIST, vec![json!([length])]));
    for (length, outcome) in lengths.into_iter().zip(interpreter.perform(&tasks).await?) {
        let list = outcome.values.first().and_then(Value::as_array);
        if !list
            .is_some_and(|list| list.len() == length && list.iter().all(|light| light_of(light).is_some()))
        {
            let expected = format!("a list of length {length}, with only 0 and 1 in it");
            return Ok(
                evidence(interpreter, format!("randomBinaryList({length})"), &outcome).fault(&expected, "")
            );
        }
    }
    let outcome = interpreter.perform_one(Task::calls(RANDOM_LIST, vec![json!([LENGTH]); TOSSES])).await?;
    let rows: Vec<LightRow> = outcome.values.iter().filter_map(LightRow::from_value).collect();
    let count = |holds: &dyn Fn(&LightRow) -> bool| rows.iter().filter(|row| holds(row)).count();
    let fault = |came: String, cause: &str| {
        let tried = format!("randomBinaryList({LENGTH}), {TOSSES} times");
        Evidence::new("Called", tried, came).fault("about half of the time", cause)
    };
    for light in 0..LENGTH {
        let on = count(&|row| row.is_on(light));
        if !FAIR.contains(&on) {
            return Ok(fault(format!("light {light} was on {on} times"), "0 and 1 must be equally likely."));
        }
    }
    for light in 1..LENGTH {
        let alike = count(&|row| row.is_on(light) == row.is_on(light - 1));
        if !FAIR.contains(&alike) {
            let came = format!("lights {} and {light} were alike {alike} times", light - 1);
            return Ok(fault(came, "Toss once for each light. Multiplying a list repeats one toss."));
        }
    }
    Ok(Finding::Right)
}

pub async fn computer(interpreter: &Interpreter) -> Result<Finding> {
    let finding = last_evolve_chooses(interpreter).await?;
    let is_a_second_player = |name: &&String| {
        let name = name.to_lowercase();
        name != EVOLVE && ["evolve", "comp", "auto", "bot", "cpu"].iter().any(|word| name.contains(word))
    };
    Ok(match (finding, interpreter.loaded.names.iter().find(is_a_second_player)) {
        (Finding::Wrong(_), Some(name)) => {
            Finding::Unseen(format!("evolve is not the computer's, but {} may be.", crate::text::quote(name)))
        }
        (finding, _) => finding,
    })
}

async fn last_evolve_chooses(interpreter: &Interpreter) -> Result<Finding> {
    if !interpreter.loaded.has(EVOLVE) {
        return Ok(missing("evolve(aList)"));
    }
    let row = LightRow::dark(LENGTH);
    let has_presses = interpreter.loaded.has(SET_NEW_ELEMENT);
    let watch = Some(Watch { function: SET_NEW_ELEMENT, answers: None }).filter(|_| has_presses);
    let calls = Task::calls(EVOLVE, vec![json!([row.to_value()]); CHOICES]);
    let outcome = interpreter.perform_one(Task { watch, ..calls }).await?;
    let fault = |came: String, cause: &str| {
        let evidence = Evidence::new("Called", format!("evolve({row}), {CHOICES} times"), came);
        evidence
            .excused_by(Finding::excuse(&outcome, interpreter))
            .fault("one random index each time, without input", cause)
    };
    match &outcome.ending {
        RunEnd::Left => {}
        RunEnd::Asked => {
            return Ok(fault("it asked for input".into(), "The last evolve should choose by itself."));
        }
        ending => return Ok(fault(describe_ending(ending), "")),
    }
    let results: Vec<LightRow> = outcome.values.iter().filter_map(LightRow::from_value).collect();
    // If `evolve` passes no index to press, the last argument of each watched call is the light's own position.
    if outcome.watched.iter().cloned().eq((0..LENGTH * CHOICES).map(|call| json!(call % LENGTH))) {
        return Ok(fault("it chose no index".into(), "Choose one, and pass it to setNewElement as x."));
    }
    if outcome.watched.len() == LENGTH * CHOICES
        && outcome.watched.chunks(LENGTH).any(|it| it.iter().any(|x| *x != it[0]))
    {
        return Ok(fault(
            "another index for each light".into(),
            "Choose once, and pass that index for every light.",
        ));
    }
    for index in 0..LENGTH as i64 {
        if !outcome.watched.contains(&json!(index)) && !results.contains(&row.pressed(index)) {
            return Ok(fault(
                format!("it never chose {index}"),
                "Choose among all indices of the row that is given.",
            ));
        }
    }
    if !interpreter.loaded.has(RUN_GENERATIONS) {
        return Ok(missing("runGenerations(aList)"));
    }
    let game = interpreter
        .perform_one(Task::calls(RUN_GENERATIONS, vec![json!([LightRow::dark(6).to_value()])]))
        .await?;
    if game.ending == RunEnd::Asked && !super::rows_in(&game.printed.concat()).iter().any(|row| row.is_won())
    {
        let evidence =
            Evidence::new("Called", format!("runGenerations({})", LightRow::dark(6)), "it asked for input");
        return Ok(evidence.fault("a game without input", ""));
    }
    Ok(Finding::Right)
}

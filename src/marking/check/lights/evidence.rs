//! What a call of one of the lab's functions shows.

use crate::marking::{
    check::finding::{Evidence, Finding, describe_ending},
    run::python::{Interpreter, TaskResult, shown},
};

pub(super) fn missing(function: &str) -> Finding {
    Finding::Wrong(format!("The file has no function {function}. Check its name and its parameters."))
}

/// Returns the evidence of a single call: what it returned, or how it failed.
pub(super) fn evidence(interpreter: &Interpreter, call: String, outcome: &TaskResult) -> Evidence {
    let came = outcome.values.first().map_or_else(|| describe_ending(&outcome.ending), shown);
    Evidence::new("Called", call, came).excused_by(Finding::excuse(outcome, interpreter))
}

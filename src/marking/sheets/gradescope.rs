//! Gradescope's `results.json`.

use serde_json::{Value, json};

use crate::marking::{BoardMark, Check, Details, Points, Status, Verdict};

/// A test that could not be judged has no score and no status.
fn test(name: &str, score: Option<Points>, passed: Option<bool>, max_score: Points, output: &str) -> Value {
    let mut test = json!({ "name": name, "max_score": max_score.rounded(), "output": output });
    if let (Some(score), Some(passed)) = (score, passed) {
        test["score"] = json!(score.rounded());
        test["status"] = json!(if passed { "passed" } else { "failed" });
    }
    test
}

fn of_check(check: &Check) -> Value {
    test(check.name, check.points, check.passed, check.out_of, &check.feedback)
}

/// The boards that count share the hundred points.
fn of_boards(marks: &[BoardMark]) -> Vec<Value> {
    let share = 100.0 / marks.iter().filter(|mark| mark.counts()).count().max(1) as f64;
    let of_board = |mark: &BoardMark| {
        let max_score = Points(if mark.counts() { share } else { 0.0 });
        let score = mark.score.map(|score| Points(score * share));
        test(&mark.start, score, mark.score.map(|score| score >= 1.0), max_score, &mark.feedback())
    };
    marks.iter().map(of_board).collect()
}

pub fn results(verdict: &Verdict) -> String {
    let tests = match &verdict.details {
        Details::Checks(checks) => checks.iter().map(of_check).collect(),
        Details::Boards(marks) => of_boards(marks),
    };
    let is_waiting = |test: &&Value| test["score"].is_null() && test["max_score"] != 0.0;
    let waiting: Vec<&str> =
        tests.iter().filter(is_waiting).filter_map(|test| test["name"].as_str()).collect();
    let mut output = Vec::new();
    if verdict.obstacle.is_some() && verdict.status == Status::NotMarked {
        output.push(verdict.feedback.clone());
    }
    if !waiting.is_empty() {
        output.push(format!(
            "This score is not final. These wait for a person to judge: {}.",
            waiting.join(", ")
        ));
    }
    let mut results = json!({ "score": verdict.score.unwrap_or(0.0), "tests": tests });
    if !output.is_empty() {
        results["output"] = json!(output.join("\n"));
    }
    format!("{results:#}\n")
}

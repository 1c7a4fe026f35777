//! Marks as lines of JSON, and as spreadsheets.

use std::io;

use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    marking::{Details, Marked, Marker, Points, Status, Strength, Verdict, check::Lab},
    sheets::{Sheet, SheetFormat},
};

const STUDENT: [&str; 8] = ["student", "submission", "score", "out_of", "feedback", "id", "status", "late"];
const CHECK: [&str; 5] = ["name", "points", "out_of", "feedback", "passed"];
const BOARD: [&str; 7] = ["start", "outcome", "moves", "par", "illegal_moves", "note", "score"];
const STRENGTH: [&str; 2] = ["mean_h", "expanded"];

#[derive(Serialize)]
struct Scored<'a> {
    score: Option<f64>,
    out_of: Points,
    feedback: &'a str,
    #[serde(flatten)]
    details: &'a Details,
}

#[derive(Serialize)]
struct Single<'a> {
    #[serde(flatten)]
    scored: Scored<'a>,
    status: Status,
    #[serde(flatten)]
    strength: Option<Strength>,
    #[serde(skip_serializing_if = "Option::is_none")]
    submission: Option<&'a str>,
}

#[derive(Serialize)]
struct Student<'a> {
    student: &'a str,
    submission: &'a str,
    #[serde(flatten)]
    scored: Scored<'a>,
    id: Option<&'a str>,
    status: Status,
    late: Option<bool>,
    #[serde(flatten)]
    strength: Option<Strength>,
}

fn scored(verdict: &Verdict) -> Scored<'_> {
    Scored {
        score: verdict.score,
        out_of: verdict.out_of,
        feedback: &verdict.feedback,
        details: &verdict.details,
    }
}

fn student(Marked { author, submission, verdict, .. }: &Marked) -> Student<'_> {
    Student {
        student: &author.name,
        submission,
        scored: scored(verdict),
        id: author.id.as_deref(),
        status: verdict.status,
        late: author.late,
        strength: verdict.strength,
    }
}

pub fn class_json(class: &[Marked]) -> serde_json::Result<Vec<String>> {
    class.iter().map(|marked| serde_json::to_string(&student(marked))).collect()
}

/// Gives a line for each board of a bot that could be marked, or else one line.
pub fn single_json(Marked { submission, verdict, .. }: &Marked) -> serde_json::Result<Vec<String>> {
    match &verdict.details {
        Details::Boards(marks) if verdict.obstacle.is_none() => {
            marks.iter().map(serde_json::to_string).collect()
        }
        Details::Boards(_) | Details::Checks(_) => {
            let submission = Some(submission.as_str()).filter(|name| !name.is_empty());
            let single = Single {
                scored: scored(verdict),
                status: verdict.status,
                strength: verdict.strength,
                submission,
            };
            Ok(vec![serde_json::to_string(&single)?])
        }
    }
}

fn csv(header: &[&str], objects: impl Iterator<Item = Value>) -> io::Result<Vec<u8>> {
    let rows = objects.map(|object| header.iter().map(|name| object[name].clone()).collect()).collect();
    Sheet { header: header.iter().map(|name| name.to_string()).collect(), rows }.render(SheetFormat::Csv)
}

pub fn class_csv(class: &[Marked], marker: &Marker) -> io::Result<Vec<u8>> {
    let mut header = STUDENT.to_vec();
    if let Marker::Check(checker) = marker {
        header.extend(checker.rubric.names());
        match checker.rubric.lab {
            Lab::Slide => header.push("style"),
            Lab::Heuristic => header.extend(STRENGTH),
            Lab::Lights => {}
        }
    }
    let object = |marked: &Marked| {
        let mut object = json!(student(marked));
        object["score"] = json!(marked.verdict.final_score().map(Points));
        for check in marked.verdict.checks() {
            object[check.name] = json!(check.points);
        }
        object
    };
    csv(&header, class.iter().map(object))
}

/// Returns a sheet with a row for each board or check.
pub fn single_csv(verdict: &Verdict) -> io::Result<Vec<u8>> {
    match &verdict.details {
        Details::Boards(marks) => csv(&BOARD, marks.iter().map(|mark| json!(mark))),
        Details::Checks(checks) => csv(&CHECK, checks.iter().map(|check| json!(check))),
    }
}

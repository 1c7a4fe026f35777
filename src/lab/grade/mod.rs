//! Marks a student's bot on a board, over a socket or through its standard input and output.

mod socket;
mod stdio;

use std::time::Duration;

use anyhow::Result;
use serde::{Serialize, Serializer};

use crate::{
    game::IllegalMoves,
    program::Program,
    puzzle::{Board, Deal},
    text,
};

#[derive(Debug, Clone, Copy)]
pub struct Rules {
    pub stdio: bool,
    pub timeout: Duration,
    /// Illegal moves count towards it.
    pub max_moves: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Solved,
    /// It said so, and was right.
    DeadEnd,
    Unsolved,
    Crashed,
    Timeout,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::DeadEnd => "dead-end",
            Self::Unsolved => "unsolved",
            Self::Crashed => "crashed",
            Self::Timeout => "timeout",
        }
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// How a program did on one board.
struct Attempt {
    outcome: Outcome,
    moves: u64,
    illegal: IllegalMoves,
    note: String,
}

#[derive(Debug, Serialize)]
pub struct Mark {
    pub start: String,
    pub outcome: Outcome,
    /// Over all attempts, up to the first win.
    pub moves: u64,
    pub par: Option<u32>,
    pub illegal_moves: u64,
    pub note: String,
    /// From 0 to 1. `None` for a dead end over a socket, where the hall gives it away.
    pub score: Option<f64>,
}

pub async fn grade(deal: Deal, program: &Program, rules: Rules) -> Result<Mark> {
    let Attempt { outcome, moves, illegal, note } = if rules.stdio {
        stdio::attempt(deal, program, rules).await?
    } else {
        socket::attempt(deal, program, rules).await?
    };
    let score = match (outcome, deal.par) {
        _ if !deal.board.is_solvable() && !rules.stdio => None,
        (Outcome::Solved, Some(par @ 1..)) => Some(rounded(f64::from(par) / moves.max(par.into()) as f64, 4)),
        (Outcome::Solved | Outcome::DeadEnd, _) => Some(1.0),
        (Outcome::Unsolved | Outcome::Crashed | Outcome::Timeout, _) => Some(0.0),
    };
    let sample = illegal
        .sample
        .map(|sample| format!("{}, the first {sample}", text::count(illegal.count, "illegal move")));
    let notes: Vec<String> = [note].into_iter().chain(sample).filter(|note| !note.is_empty()).collect();
    let start = deal.board.to_string();
    Ok(Mark {
        start,
        outcome,
        moves,
        par: deal.par,
        illegal_moves: illegal.count,
        note: notes.join("; "),
        score,
    })
}

fn too_many_moves(board: &Board, most: u64) -> String {
    let dead_end = if board.is_solvable() { "" } else { " on a dead end" };
    format!("stopped after {}{dead_end}", text::count(most, "move"))
}

fn rounded(number: f64, digits: i32) -> f64 {
    (number * 10_f64.powi(digits)).round() / 10_f64.powi(digits)
}

/// The mean of the scores, out of 100.
pub fn score(marks: &[Mark]) -> Option<f64> {
    let scores: Vec<f64> = marks.iter().filter_map(|mark| mark.score).collect();
    if scores.is_empty() {
        None
    } else {
        Some(rounded(100.0 * scores.iter().sum::<f64>() / scores.len() as f64, 2))
    }
}

impl Mark {
    /// What went well or wrong, for the student.
    pub fn feedback(&self) -> String {
        let par = self.par.map(|par| format!(", where par is {par}")).unwrap_or_default();
        let what = match self.outcome {
            Outcome::Solved => format!("solved in {}{par}", text::count(self.moves, "move")),
            Outcome::DeadEnd => "rightly called a dead end".into(),
            Outcome::Unsolved => "not solved".into(),
            Outcome::Crashed => "crashed".into(),
            Outcome::Timeout => "did not finish".into(),
        };
        if self.note.is_empty() { what } else { format!("{what} ({})", self.note) }
    }
}

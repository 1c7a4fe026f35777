//! Marks a student's bot on boards, over a socket or through its standard input and output.

mod socket;
mod stdio;
mod verdict;

use std::time::Duration;

use anyhow::Result;

use super::{BoardMark, BoardResult, Obstacle, Verdict, run::Program};
use crate::{
    game::IllegalMoves,
    puzzle::{Board, Deal, Seed},
    text,
};

pub use socket::{PlaySummary, PrivateHall, StartHall};
pub use verdict::ALL_IS_READ;

/// Every bot gets the same tosses where a press only works by chance.
pub const SEED: Seed = [1; 32];

pub struct Grader {
    pub deals: Vec<Deal>,
    /// Starts a private hall, for a bot that connects to one. Without it, the bot reads boards and prints moves.
    pub hall: Option<StartHall>,
    pub timeout: Duration,
    /// The most moves in one game, illegal ones included.
    pub max_moves: u64,
}

/// How a program did on one board.
struct Attempt {
    outcome: BoardResult,
    moves: u64,
    illegal: IllegalMoves,
    printed_other_text: bool,
    /// Whether a program that is to play over a socket has connected.
    has_connected: bool,
    note: String,
}

impl Grader {
    pub fn unmarked(obstacle: Obstacle) -> Verdict {
        verdict::of(Vec::new()).stopped_by(obstacle)
    }

    pub async fn grade(&self, program: &Program) -> Result<Verdict> {
        let mut marks = Vec::new();
        let mut has_connected = false;
        for &deal in &self.deals {
            let attempt = match self.hall {
                Some(start_hall) => socket::attempt(self, start_hall, deal, program).await?,
                None => stdio::attempt(self, deal, program).await?,
            };
            has_connected |= attempt.has_connected;
            marks.push(self.mark(deal, attempt));
        }
        let obstacle_in = |mark: &BoardMark| {
            Obstacle::of_crash(&mark.note, &program.name()).filter(|_| mark.outcome == BoardResult::Crashed)
        };
        let mut obstacle = marks.iter().find_map(obstacle_in);
        if self.hall.is_some() && !has_connected {
            obstacle = obstacle.or(marks.first().map(|mark| Obstacle::NeverConnected(mark.note.clone())));
        }
        let verdict = verdict::of(marks);
        Ok(match obstacle {
            Some(obstacle) => verdict.stopped_by(obstacle),
            None => verdict,
        })
    }

    fn mark(&self, deal: Deal, attempt: Attempt) -> BoardMark {
        let Attempt { outcome, moves, illegal, printed_other_text, note, .. } = attempt;
        let score = match (outcome, deal.par) {
            _ if !deal.board.is_solvable() && self.hall.is_some() => None,
            (BoardResult::Solved, None) => None,
            (BoardResult::Solved, Some(par @ 1..)) => {
                Some(rounded(f64::from(par) / moves.max(par.into()) as f64, 4))
            }
            (BoardResult::Solved | BoardResult::DeadEnd, _) => Some(1.0),
            (BoardResult::Unsolved | BoardResult::Crashed | BoardResult::Timeout, _) => Some(0.0),
        };
        let sample = illegal
            .sample
            .map(|sample| format!("{}, the first {sample}", text::count(illegal.count, "illegal move")));
        let notes: Vec<String> = [note].into_iter().chain(sample).filter(|note| !note.is_empty()).collect();
        let start = deal.board.to_string();
        BoardMark {
            start,
            outcome,
            moves,
            par: deal.par,
            illegal_moves: illegal.count,
            printed_other_text,
            note: notes.join("; "),
            score,
        }
    }
}

fn too_many_moves(board: &Board, most: u64) -> String {
    let dead_end = if board.is_solvable() { "" } else { " on a dead end" };
    format!("stopped after {}{dead_end}", text::count(most, "move"))
}

fn rounded(number: f64, digits: i32) -> f64 {
    (number * 10_f64.powi(digits)).round() / 10_f64.powi(digits)
}

impl BoardMark {
    /// Returns whether the board was solved but has no par to score that against.
    pub fn waits_for_a_person(&self) -> bool {
        self.outcome == BoardResult::Solved && self.par.is_none()
    }

    /// Returns whether the board has a share of the hundred points.
    pub fn counts(&self) -> bool {
        self.score.is_some() || self.waits_for_a_person()
    }

    /// Describes what went well or wrong, for the student.
    pub fn feedback(&self) -> String {
        let par = self
            .par
            .map_or(". Not judged yet: par is not proven".into(), |par| format!(", where par is {par}"));
        let what = match self.outcome {
            BoardResult::Solved => format!("solved in {}{par}", text::count(self.moves, "move")),
            BoardResult::DeadEnd => "rightly called a dead end".into(),
            BoardResult::Unsolved => "not solved".into(),
            BoardResult::Crashed => "crashed".into(),
            BoardResult::Timeout => "did not finish".into(),
        };
        if self.note.is_empty() { what } else { format!("{what} ({})", self.note) }
    }
}

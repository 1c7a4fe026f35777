//! What comes of marking one submission.

use serde::Serialize;

use super::{BoardMark, BoardResult, Obstacle};
use crate::sheets::Points;

/// How much of a submission could be judged. The variants are ordered from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[strum(to_string = "not marked")]
    NotMarked,
    #[strum(to_string = "partly marked")]
    PartlyMarked,
    #[strum(to_string = "marked")]
    Marked,
}

impl Status {
    pub fn of(judged: usize, unjudged: usize) -> Self {
        match (judged, unjudged) {
            (_, 0) => Self::Marked,
            (0, _) => Self::NotMarked,
            _ => Self::PartlyMarked,
        }
    }
}

/// One line of a rubric, as one submission did on it.
#[derive(Debug, Clone, Serialize)]
pub struct Check {
    pub name: &'static str,
    /// The points earned. They are `None`, as `passed` is, if the line could not be judged.
    pub points: Option<Points>,
    pub out_of: Points,
    pub feedback: String,
    pub passed: Option<bool>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Details {
    Boards(Vec<BoardMark>),
    Checks(Vec<Check>),
}

/// How good a heuristic is.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Strength {
    pub mean_h: Option<f64>,
    /// How many boards A* expands with the heuristic, from a hardest board.
    pub expanded: Option<u64>,
}

#[derive(Debug, Clone)]
pub struct Verdict {
    /// The points so far, or `None` if no board has a score.
    pub score: Option<f64>,
    pub out_of: Points,
    pub status: Status,
    /// The feedback in a line.
    pub summary: String,
    pub feedback: String,
    pub details: Details,
    pub strength: Option<Strength>,
    pub obstacle: Option<Obstacle>,
}

impl Verdict {
    /// Turns this verdict into one that is not marked, because of the obstacle.
    pub fn stopped_by(self, obstacle: Obstacle) -> Self {
        let details = match self.details {
            Details::Boards(marks) => {
                Details::Boards(marks.into_iter().map(|mark| BoardMark { score: None, ..mark }).collect())
            }
            checks @ Details::Checks(_) => checks,
        };
        Self {
            details,
            score: Some(0.0),
            status: Status::NotMarked,
            summary: format!("not marked: {obstacle}"),
            feedback: obstacle.feedback(),
            obstacle: Some(obstacle),
            ..self
        }
    }

    /// Gives the score only if every line was judged, so that the points so far are never taken for a mark.
    pub fn final_score(&self) -> Option<f64> {
        self.score.filter(|_| self.status == Status::Marked)
    }

    pub fn checks(&self) -> &[Check] {
        match &self.details {
            Details::Checks(checks) => checks,
            Details::Boards(_) => &[],
        }
    }

    /// Returns the bot's crash report, if it crashed in the same way on every board before any move.
    pub fn crash_on_every_board(&self) -> Option<&str> {
        let (Details::Boards(marks), None) = (&self.details, &self.obstacle) else { return None };
        let note = marks.first()?.note.as_str();
        let is_alike =
            |mark: &BoardMark| mark.outcome == BoardResult::Crashed && mark.moves == 0 && mark.note == note;
        if marks.iter().all(is_alike) { Some(note) } else { None }
    }

    pub fn score_in_words(&self) -> String {
        format!("{} of {}", self.score.map_or("-".into(), |score| Points(score).to_string()), self.out_of)
    }

    /// Says why a person has to look at the submission, in words that are the same for all who have that cause.
    pub fn cause(&self) -> Option<String> {
        let waiting = self.checks().iter().filter(|check| check.passed.is_none() && check.out_of.0 > 0.0);
        let waiting: Vec<&str> = waiting.map(|check| check.name).collect();
        match (self.status, &self.obstacle, &self.details) {
            (Status::Marked, ..) => None,
            (_, Some(obstacle), _) => Some(obstacle.to_string()),
            (_, None, Details::Boards(_)) => Some("a board's par is not proven".into()),
            (Status::NotMarked, None, Details::Checks(_)) => {
                Some("it showed nothing that could be judged".into())
            }
            (Status::PartlyMarked, None, Details::Checks(_)) => {
                Some(format!("{} could not be judged", waiting.join(", ")))
            }
        }
    }
}

//! What has been shown about one line of a rubric, and the words in which a beginner is told.

use crate::{
    marking::{
        Obstacle,
        run::python::{Interpreter, Need, RunEnd, TaskResult},
    },
    text,
};

const LINES_QUOTED: usize = 10;
const CHARS_QUOTED: usize = 100;

#[derive(Debug, Clone, PartialEq)]
pub enum Finding {
    Right,
    /// With the share of the points that it keeps.
    Partly(f64, String),
    Wrong(String),
    /// With what kept it from being seen.
    Unseen(String),
    /// By something that this computer lacks.
    Blocked(Obstacle),
}

impl Finding {
    pub fn is_unseen(&self) -> bool {
        matches!(self, Self::Unseen(_))
    }

    /// What is found instead of a fault, if a call used something that could not be loaded.
    pub fn excuse(outcome: &TaskResult, interpreter: &Interpreter) -> Option<Self> {
        let Some(need) = &outcome.needs else { return Self::excuse_for(&outcome.ending) };
        Some(match need {
            Need::Module(module) => Self::Blocked(Obstacle::NoPythonModule {
                module: text::shorten(&text::clean(module)),
                python: interpreter.python(),
            }),
            Need::Name(name) => Self::Unseen(format!(
                "it uses {}, which the file's top level sets only after a game, some input or an error.",
                text::quote(name)
            )),
        })
    }

    /// A run that was refused something by confinement shows no fault of the student's.
    pub fn excuse_for(ending: &RunEnd) -> Option<Self> {
        let RunEnd::Crashed(crash) = ending else { return None };
        let obstacle = Obstacle::of_crash(&text::clean(crash), "python3");
        obstacle.filter(|it| matches!(it, Obstacle::Refused(_) | Obstacle::CannotStart(_))).map(Self::Blocked)
    }
}

/// One thing that was tried, and what came of it.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// `Typed`, `Called` or `Saw`.
    pub verb: &'static str,
    pub tried: String,
    pub came: String,
    pub excuse: Option<Finding>,
}

impl Evidence {
    pub fn new(verb: &'static str, tried: impl Into<String>, came: impl Into<String>) -> Self {
        Self { verb, tried: tried.into(), came: came.into(), excuse: None }
    }

    pub fn excused_by(self, excuse: Option<Finding>) -> Self {
        Self { excuse, ..self }
    }

    pub fn against(&self, expected: &str) -> String {
        format!(
            "{}:{}\nExpected:{}\nCame:{}",
            self.verb,
            set_in(&self.tried),
            set_in(expected),
            set_in(&self.came)
        )
    }

    /// `cause` is a sentence, or empty.
    pub fn fault(&self, expected: &str, cause: &str) -> Finding {
        let feedback = format!("{}\n{cause}", self.against(expected));
        self.excuse.clone().unwrap_or_else(|| Finding::Wrong(feedback.trim_end().into()))
    }
}

/// After a label: on its line, or else below it.
pub fn set_in(text: &str) -> String {
    if text.contains('\n') { format!("\n  {}", text.replace('\n', "\n  ")) } else { format!(" {text}") }
}

/// The start of something that a program printed, safe to show.
pub fn excerpt(printed: &str) -> String {
    let lines = printed.trim_matches('\n').lines().take(LINES_QUOTED);
    let lines: Vec<String> = lines.map(|line| text::printable(line, CHARS_QUOTED)).collect();
    if printed.trim().is_empty() { "nothing".into() } else { lines.join("\n") }
}

/// What a program or function did last.
pub fn ended(ending: &RunEnd) -> String {
    match ending {
        RunEnd::Left => "it ended".into(),
        RunEnd::Asked => "it asked for more input".into(),
        RunEnd::Crashed(crash) => format!("it crashed: {}", text::clean(crash)),
        RunEnd::Looped => "it went on without end".into(),
        RunEnd::Hung => "it hung".into(),
        RunEnd::Flooded => "it printed without end".into(),
        RunEnd::OutOfMemory => "it used up 1 GB of memory".into(),
    }
}

pub fn printed_and_ended(printed: &str, ending: &RunEnd) -> String {
    if printed.trim().is_empty() {
        ended(ending)
    } else {
        format!("{}\n(and then {})", excerpt(printed), ended(ending))
    }
}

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
    /// The share of the line's points that is kept, and the feedback.
    Partly(f64, String),
    Wrong(String),
    /// The line's behaviour could not be observed, for this reason.
    Unseen(String),
    /// The line could not be judged because of an obstacle, such as a module that this computer lacks.
    Blocked(Obstacle),
}

impl Finding {
    pub fn is_unseen(&self) -> bool {
        matches!(self, Self::Unseen(_))
    }

    /// Returns the finding that replaces a fault if a call used something that could not be loaded or was refused.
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

    /// Returns the finding that replaces a fault if confinement refused the run something, or the run never started.
    pub fn excuse_for(ending: &RunEnd) -> Option<Self> {
        let RunEnd::Crashed(crash) = ending else { return None };
        let obstacle = Obstacle::of_crash(&text::clean(crash), "python3");
        obstacle.filter(|it| matches!(it, Obstacle::Refused(_) | Obstacle::CannotStart(_))).map(Self::Blocked)
    }
}

/// One thing that was tried, and what came of it.
#[derive(Debug, Clone)]
pub struct Evidence {
    /// How the thing was tried: `Typed`, `Called`, `Sent` or `Saw`.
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
            format_after_label(&self.tried),
            format_after_label(expected),
            format_after_label(&self.came)
        )
    }

    /// Returns the finding for a wrong result, unless there is an excuse. `cause` is a sentence, or empty.
    pub fn fault(&self, expected: &str, cause: &str) -> Finding {
        let feedback = format!("{}\n{cause}", self.against(expected));
        self.excuse.clone().unwrap_or_else(|| Finding::Wrong(feedback.trim_end().into()))
    }
}

/// Formats text to follow a label: on the same line, or indented below it if the text has several lines.
pub fn format_after_label(text: &str) -> String {
    if text.contains('\n') { format!("\n  {}", text.replace('\n', "\n  ")) } else { format!(" {text}") }
}

/// Returns the start of something that a program printed, safe to show.
pub fn excerpt(printed: &str) -> String {
    let lines = printed.trim_matches('\n').lines().take(LINES_QUOTED);
    let lines: Vec<String> = lines.map(|line| text::printable(line, CHARS_QUOTED)).collect();
    if printed.trim().is_empty() { "nothing".into() } else { lines.join("\n") }
}

/// Describes how a program or a call ended.
pub fn describe_ending(ending: &RunEnd) -> String {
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

pub fn describe_output_and_ending(printed: &str, ending: &RunEnd) -> String {
    if printed.trim().is_empty() {
        describe_ending(ending)
    } else {
        format!("{}\n(and then {})", excerpt(printed), describe_ending(ending))
    }
}

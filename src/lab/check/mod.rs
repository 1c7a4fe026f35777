//! Marks students' own versions of the two labs, by playing them as an assistant would.
//!
//! Each run reads the board that the program chose, types a script that suits it, and closes the input. What the
//! program printed is then judged as a whole, so nothing depends on guessing when it waits or on how long it pauses.

mod lights;
mod slide;
mod talk;

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::program::Program;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Lab {
    /// The 8-puzzle
    Slide,
    /// Lights-On
    Lights,
}

impl Lab {
    /// Of the lab's hundred points. The rest are for style.
    pub fn out_of(self) -> u32 {
        match self {
            Self::Slide => 85,
            Self::Lights => 100,
        }
    }
}

/// One line of the marking scheme.
#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    /// `None` if it could not be judged from outside.
    pub points: Option<u32>,
    pub out_of: u32,
    pub feedback: String,
}

/// What the runs have shown about one line of the scheme.
#[derive(Debug, Clone)]
enum Finding {
    Right,
    Wrong(String),
    /// With what kept it from being seen.
    Unseen(String),
}

impl Finding {
    fn check(self, name: &'static str, out_of: u32, what_is_right: &str) -> Check {
        let (points, feedback) = match self {
            Self::Right => (Some(out_of), what_is_right.to_owned()),
            Self::Wrong(feedback) => (Some(0), feedback),
            Self::Unseen(reason) => (None, format!("For a person to judge: {reason}")),
        };
        Check { name, points, out_of, feedback }
    }
}

/// `patience` is how long the program may go without printing anything.
pub async fn check(lab: Lab, program: &Program, patience: Duration) -> Result<Vec<Check>> {
    match lab {
        Lab::Slide => slide::check(program, patience).await,
        Lab::Lights => lights::check(program, patience).await,
    }
}

/// What was typed, what was expected and what came, with any further lines of each set in.
fn comparison(typed: &str, expected: &str, came: &str) -> String {
    let set_in = |text: &str| {
        if text.contains('\n') { format!("\n  {}", text.replace('\n', "\n  ")) } else { format!(" {text}") }
    };
    format!("Typed:{}\nExpected:{}\nCame:{}", set_in(typed), set_in(expected), set_in(came))
}

/// Reads a program's output in every way that the checkers do.
#[cfg(fuzzing)]
pub fn read_output(text: &str) {
    for (_, end) in lights::rows_in(text) {
        assert!(text.is_char_boundary(end));
    }
    let mut from = 0;
    for shown in slide::reading::boards_in(text) {
        slide::reading::asks_again(&text[from..shown.span.start]);
        talk::excerpt(&text[shown.span.clone()]);
        from = shown.span.end;
    }
    slide::reading::steps_claimed(text);
}

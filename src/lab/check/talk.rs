//! One run of a program under check.

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, timeout, timeout_at};

use crate::{
    program::{Heard, Program, Running},
    text,
};

/// A program that asks again and again at the end of its input has said all that matters long before this.
const MAX_BYTES: usize = 256 * 1024;
/// For each line typed, on top of the patience.
const TIME_PER_LINE: Duration = Duration::from_secs(3);
const LONGEST_RUN: Duration = Duration::from_secs(120);
const LINES_QUOTED: usize = 10;
const CHARS_QUOTED: usize = 100;
/// What Python and Java call the end of the input.
const END_OF_INPUT: [&str; 2] = ["EOFError", "NoSuchElementException"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    /// It exited without an error.
    Left,
    /// It asked for more than the script had.
    AskedForMore,
    Crashed(String),
    Hung,
    Flooded,
}

pub struct Transcript {
    pub text: String,
    pub ending: Ending,
}

pub struct Talk {
    running: Running,
    printed: Vec<u8>,
    patience: Duration,
    /// Once there is nothing more to hear.
    last_heard: Option<Heard>,
}

impl Talk {
    pub fn start(program: &Program, patience: Duration) -> Result<Self> {
        Ok(Self { running: program.start_talking(&[])?, printed: Vec::new(), patience, last_heard: None })
    }

    /// What it has printed so far, as it would read on a terminal.
    pub fn text(&self) -> String {
        let text = String::from_utf8_lossy(&self.printed).replace('\r', "");
        anstream::adapter::strip_str(&text).to_string()
    }

    /// Listens until `is_enough`, or until `limit` has passed or the program has ended.
    pub async fn listen(&mut self, limit: Duration, is_enough: impl Fn(&str) -> bool) {
        let deadline = Instant::now() + limit;
        while !is_enough(&self.text()) && timeout_at(deadline, self.hear()).await == Ok(true) {}
    }

    /// Whether there may be more.
    async fn hear(&mut self) -> bool {
        if self.last_heard.is_none() {
            self.last_heard = match self.running.listen(&mut self.printed).await {
                Heard::More if self.printed.len() <= MAX_BYTES => None,
                Heard::More | Heard::Flooded => Some(Heard::Flooded),
                Heard::Ended => Some(Heard::Ended),
            };
        }
        self.last_heard.is_none()
    }

    /// Types these lines, closes the input, and listens to the end.
    pub async fn finish(mut self, lines: &[String]) -> Transcript {
        let limit = LONGEST_RUN.min(TIME_PER_LINE * lines.len() as u32) + self.patience;
        let typing_and_listening = async {
            for line in lines {
                self.running.send(line).await;
            }
            self.running.close_input();
            while timeout(self.patience, self.hear()).await == Ok(true) {}
        };
        _ = timeout(limit, typing_and_listening).await;
        let ending = match (self.last_heard, self.running.crash()) {
            (Some(Heard::Flooded), _) => Ending::Flooded,
            (None | Some(Heard::More), _) => Ending::Hung,
            (_, None) => Ending::Left,
            (_, Some(crash)) if END_OF_INPUT.iter().any(|name| crash.contains(name)) => Ending::AskedForMore,
            (_, Some(crash)) => Ending::Crashed(crash),
        };
        Transcript { text: self.text(), ending }
    }
}

impl Ending {
    /// For a run in which something that was expected never came.
    pub fn in_words(&self) -> String {
        match self {
            Self::Left => "(and then the program ended)".into(),
            Self::AskedForMore => "(and then it asked for more)".into(),
            Self::Crashed(crash) => format!("(and then it crashed: {crash})"),
            Self::Hung => "(and then it hung)".into(),
            Self::Flooded => "(and then it printed without end)".into(),
        }
    }
}

/// The start of something that a program printed, safe to show.
pub fn excerpt(printed: &str) -> String {
    let mut lines = Vec::new();
    for line in printed.trim_matches('\n').lines().take(LINES_QUOTED) {
        lines.push(line.chars().filter(|&c| !text::is_invisible(c)).take(CHARS_QUOTED).collect::<String>());
    }
    if printed.trim().is_empty() { "nothing".into() } else { lines.join("\n") }
}

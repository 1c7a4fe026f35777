//! One run of a program under check, with its output parted at each line that it read.
//!
//! A line is typed without its end. Once the program has taken that, it is waiting for the rest, so all that it has
//! printed belongs to the line before. Nothing depends on guessing how long it pauses.

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, timeout, timeout_at};

use crate::marking::run::{Keyboard, Program, Progress, Running, SEED, python::RunEnd};

/// A program that prints more than this has said all that matters.
const MAX_BYTES: usize = 256 * 1024;
/// A program that reads ahead must not find the next line before it has dealt with the last.
const TIME_TO_REPLY: Duration = Duration::from_millis(250);
/// A program that prompts gets longer, even for a pause, since its next prompt shows when it has dealt with a line.
const TIME_TO_PROMPT: Duration = Duration::from_millis(1500);
/// What is typed only to see whether the program still reads.
const PROBE: &str = " ";

pub struct Conversation {
    running: Running,
    keyboard: Keyboard,
    /// The output since the last line that the program read.
    printed: Vec<u8>,
    room: usize,
    /// The output before the first line that the program read, and then after each.
    parts: Vec<String>,
    patience: Duration,
    deadline: Instant,
    ending: Option<RunEnd>,
}

/// Removes the escape codes and carriage returns, which a terminal would not show.
pub fn strip_terminal_codes(printed: &str) -> String {
    anstream::adapter::strip_str(&printed.replace('\r', "")).to_string()
}

/// Returns whether the last line is unfinished and is more than an echo of `typed`, whose start may be missing.
fn ends_in_a_prompt(text: &str, typed: &str) -> bool {
    !typed.contains(text.rsplit('\n').next().unwrap_or_default().trim())
}

impl Conversation {
    /// `patience` is how long the program may neither print nor read, and `limit` how long it may run.
    pub fn start(program: &Program, seed: u32, patience: Duration, limit: Duration) -> Result<Self> {
        let (keyboard, its_end) = Keyboard::new()?;
        let running = program.start_talking(&[(SEED, &seed.to_string())], Some(its_end))?;
        let deadline = Instant::now() + limit;
        let (printed, parts) = Default::default();
        Ok(Self { running, keyboard, printed, room: MAX_BYTES, parts, patience, deadline, ending: None })
    }

    /// Extends the run's deadline.
    pub fn extend_deadline(&mut self, time: Duration) {
        self.deadline += time;
    }

    /// Returns what the program has printed since it last read a line.
    fn text(&self) -> String {
        strip_terminal_codes(&String::from_utf8_lossy(&self.printed))
    }

    pub fn whole_text(&self) -> String {
        self.parts.concat() + &self.text()
    }

    fn note(&mut self, progress: Progress) {
        self.ending = match progress {
            Progress::More if self.printed.len() <= self.room => None,
            Progress::More | Progress::Flooded => Some(RunEnd::Flooded),
            Progress::Ended => Some(self.running.crash().map_or(RunEnd::Left, RunEnd::Crashed)),
        };
    }

    /// Listens until the program has printed enough, or has ended or fallen silent.
    pub async fn listen_until(&mut self, is_enough: impl Fn(&str) -> bool) {
        while self.ending.is_none() && !is_enough(&self.whole_text()) {
            let until = self.deadline.min(Instant::now() + self.patience);
            let Ok(progress) = timeout_at(until, self.running.listen(&mut self.printed)).await else {
                return;
            };
            self.note(progress);
        }
    }

    /// Types the keys and waits until they are read. Returns false if the program ended or hung first.
    async fn press(&mut self, keys: &str) -> bool {
        self.keyboard.press(keys);
        while self.ending.is_none() {
            let until = self.deadline.min(Instant::now() + self.patience);
            tokio::select! {
                biased;
                () = self.keyboard.wait_until_read() => return true,
                progress = self.running.listen(&mut self.printed) => self.note(progress),
                // The timer comes last, so that a marker that was busy does not blame a program that has answered.
                () = tokio::time::sleep_until(until) => {
                    self.ending = Some(if until == self.deadline { RunEnd::Looped } else { RunEnd::Hung });
                }
            }
        }
        false
    }

    pub async fn type_line(&mut self, line: &str) {
        if self.ending.is_some() || !self.press(if line.is_empty() { PROBE } else { line }).await {
            return;
        }
        self.running.read_pending_output(&mut self.printed).await;
        let has_prompts = ends_in_a_prompt(&self.text(), line);
        self.parts.push(self.text());
        self.room = self.room.saturating_sub(self.printed.len());
        self.printed.clear();
        self.keyboard.press("\n");
        let wait = if has_prompts { TIME_TO_PROMPT } else { TIME_TO_REPLY };
        while let Ok(progress) = timeout(wait, self.running.listen(&mut self.printed)).await {
            self.note(progress);
            if self.ending.is_some()
                || !has_prompts
                || ends_in_a_prompt(&self.text(), line)
                || Instant::now() > self.deadline
            {
                break;
            }
        }
    }

    /// Waits until the program ends or asks for more. Returns its output, parted at each line read, and how it ended.
    pub async fn finish(mut self) -> (Vec<String>, RunEnd) {
        if self.ending.is_none() && self.press(PROBE).await {
            // A program that reads ahead takes the keys even on its way out.
            _ = timeout(TIME_TO_REPLY / 5, self.listen_until(|_| false)).await;
            self.running.read_pending_output(&mut self.printed).await;
        }
        self.parts.push(self.text());
        (self.parts, self.ending.unwrap_or(RunEnd::Asked))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_an_echo_is_a_prompt() {
        let printed = ["", "-", "1", "-1", "-1\n", "-1\n[0, 0]\nIndex: "];
        assert_eq!(
            printed.map(|text| ends_in_a_prompt(text, "-1")),
            [false, false, false, false, false, true]
        );
    }
}

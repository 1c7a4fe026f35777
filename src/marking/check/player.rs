//! Plays a program as an assistant would: starts it, gets past its welcome, and types what suits its first board.

use std::{cell::Cell, time::Duration};

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};

use super::{
    finding::{Evidence, Finding, describe_output_and_ending},
    talk::{Conversation, strip_terminal_codes},
};
use crate::marking::{
    Obstacle,
    run::{
        Program,
        python::{Interpreter, RunEnd, Task, TaskResult},
    },
};

/// The time limit for one run. It matters for a game that plays by itself and pauses between its moves.
const LONGEST_RUN: Duration = Duration::from_secs(30);
const TIME_PER_LINE: Duration = Duration::from_secs(1);
/// How many hangs are put up with, since each costs the whole timeout.
const MAX_HANGS: usize = 3;
/// Runs overlap for a program whose pauses could not be taken out, since it spends most of its time in them.
const RUNS_AT_ONCE: usize = 4;
const MAX_OPENERS: usize = 3;
/// Answers to try on a welcome screen: a row's length, a menu's first item, and consent.
const ANSWERS: [&str; 3] = ["6", "1", "y"];
const PAUSES: [&str; 6] = ["press enter", "hit enter", "press return", "hit return", "enter to ", "any key"];

pub enum RunMethod<'a> {
    Process(&'a Program),
    /// A task in a loaded file, which is far quicker than starting Python again.
    Python(&'a Interpreter, Task),
}

#[derive(Debug, Clone)]
pub struct Transcript {
    /// All that the program printed before it read the first line of the script.
    pub opening: String,
    /// Each line that the program read, with what it printed next.
    pub turns: Vec<(String, String)>,
    pub ending: RunEnd,
    pub excuse: Option<Finding>,
}

impl Transcript {
    /// `parts` is the output before the first of `lines` and after each. The first `openers` lines only got past the
    /// welcome.
    fn new(parts: &[String], lines: &[String], openers: usize, ending: RunEnd) -> Self {
        let (opening, replies) = parts.split_at(parts.len().min(openers + 1));
        let turns = lines
            .iter()
            .skip(openers)
            .cloned()
            .zip(replies.iter().map(|reply| strip_terminal_codes(reply)))
            .collect();
        Self {
            opening: strip_terminal_codes(&opening.concat()),
            turns,
            excuse: Finding::excuse_for(&ending),
            ending,
        }
    }

    pub fn of_task(
        outcome: &TaskResult,
        lines: &[String],
        openers: usize,
        interpreter: &Interpreter,
    ) -> Self {
        let transcript = Self::new(&outcome.printed, lines, openers, outcome.ending.clone());
        Self { excuse: Finding::excuse(outcome, interpreter), ..transcript }
    }

    /// Returns how the run ended, if that was right after this turn.
    pub fn ending_after(&self, turn: usize) -> Option<&RunEnd> {
        Some(&self.ending).filter(|_| turn + 1 == self.turns.len() && self.ending != RunEnd::Asked)
    }

    pub fn whole_text(&self) -> String {
        self.turns.iter().fold(self.opening.clone(), |text, (_, reply)| text + reply)
    }

    /// Returns the finding that every line of the rubric gets when the program showed no board.
    pub fn finding_without_a_board(&self, expected: &str) -> Finding {
        if let RunEnd::Crashed(crash) = &self.ending
            && let Some(obstacle) = Obstacle::of_crash(crash, "python3")
        {
            return self.excuse.clone().unwrap_or(Finding::Blocked(obstacle));
        }
        let evidence =
            Evidence::new("Typed", "nothing yet", describe_output_and_ending(&self.opening, &self.ending));
        let reason = format!("the program gave no board to play on.\n{}", evidence.against(expected));
        self.excuse.clone().unwrap_or(Finding::Unseen(reason))
    }

    pub fn is_at_a_pause(&self) -> bool {
        let text = self.whole_text().to_lowercase();
        let prompt = text.trim_end().lines().next_back().unwrap_or_default();
        // "Type an index and press Enter" is no pause.
        let is_an_instruction =
            ["and press", "then press", "and hit", "quit", "exit"].iter().any(|it| prompt.contains(it));
        self.ending == RunEnd::Asked
            && PAUSES.iter().any(|words| prompt.contains(words))
            && !is_an_instruction
    }
}

pub struct Player<'a> {
    method: RunMethod<'a>,
    patience: Duration,
    count_boards: fn(&str) -> usize,
    /// The lines that get the program past its welcome.
    openers: Vec<String>,
    /// How many boards the program shows before it first asks for a move.
    boards_at_start: usize,
    runs: Cell<u32>,
    hangs: Cell<usize>,
}

impl<'a> Player<'a> {
    /// Finds the way past the program's welcome. Also returns the transcript of a run up to the first prompt for a
    /// move.
    pub async fn start_past_welcome(
        method: RunMethod<'a>,
        patience: Duration,
        count_boards: fn(&str) -> usize,
    ) -> Result<(Self, Transcript)> {
        let (openers, runs, hangs) = Default::default();
        let mut player = Self { method, patience, count_boards, openers, boards_at_start: 0, runs, hangs };
        let unanswered = player.run(|_| Vec::new()).await?;
        let mut first = unanswered.clone();
        while player.openers.len() < MAX_OPENERS && first.ending == RunEnd::Asked {
            let answers: &[&str] = match (first.is_at_a_pause(), count_boards(&first.opening)) {
                (true, _) => &[""],
                (false, 0) => &ANSWERS,
                (false, _) => break,
            };
            first = player.try_answers(answers).await?;
        }
        player.boards_at_start = count_boards(&first.opening);
        let first = if player.boards_at_start == 0 { unanswered } else { first };
        Ok((player, first))
    }

    /// Adds to the openers the first answer that leads to a board, or else the first answer of all.
    async fn try_answers(&mut self, answers: &[&str]) -> Result<Transcript> {
        let mut tried = Vec::new();
        for &answer in answers {
            self.openers.push(answer.into());
            let run = self.run(|_| Vec::new()).await?;
            if (self.count_boards)(&run.opening) > 0 {
                return Ok(run);
            }
            self.openers.pop();
            tried.push(run);
        }
        self.openers.push(answers[0].into());
        Ok(tried.swap_remove(0))
    }

    /// Returns whether the program has hung so often that more runs would only cost time.
    pub fn has_hung_too_often(&self) -> bool {
        self.hangs.get() >= MAX_HANGS
    }

    /// Runs the program once, with a new random seed. `plan` gets the opening, and gives the lines to type.
    pub async fn run(&self, plan: impl FnOnce(&str) -> Vec<String>) -> Result<Transcript> {
        let seed = self.runs.get() + 1;
        self.runs.set(seed);
        let mut lines = self.openers.clone();
        let transcript = match &self.method {
            RunMethod::Process(program) => {
                let mut conversation =
                    Conversation::start(program, seed, self.patience, LONGEST_RUN.max(self.patience))?;
                for line in &lines {
                    conversation.type_line(line).await;
                }
                conversation.listen_until(|text| (self.count_boards)(text) >= self.boards_at_start).await;
                lines.extend(plan(&conversation.whole_text()));
                for line in &lines[self.openers.len()..] {
                    conversation.extend_deadline(TIME_PER_LINE);
                    conversation.type_line(line).await;
                }
                let (parts, ending) = conversation.finish().await;
                Transcript::new(&parts, &lines, self.openers.len(), ending)
            }
            RunMethod::Python(interpreter, task) => {
                // The seed is the same, so the second run starts as the first did.
                let task = |lines: &[String]| Task { lines: lines.to_vec(), seed, ..task.clone() };
                let mut outcome = interpreter.perform_one(task(&lines)).await?;
                lines.extend(plan(&strip_terminal_codes(&outcome.printed.concat())));
                if lines.len() > self.openers.len() && outcome.ending == RunEnd::Asked {
                    outcome = interpreter.perform_one(task(&lines)).await?;
                }
                Transcript::of_task(&outcome, &lines, self.openers.len(), interpreter)
            }
        };
        if matches!(transcript.ending, RunEnd::Hung | RunEnd::OutOfMemory) {
            self.hangs.set(self.hangs.get() + 1);
        }
        Ok(transcript)
    }

    /// Runs the program once for each case, and stops early if it has hung too often.
    pub async fn runs<C: Copy>(
        &self,
        cases: impl IntoIterator<Item = C>,
        plan: impl Fn(C, &str) -> Vec<String>,
    ) -> Result<Vec<(C, Transcript)>> {
        let at_once = match self.method {
            RunMethod::Process(program) if !program.is_built() => RUNS_AT_ONCE,
            RunMethod::Process(_) | RunMethod::Python(..) => 1,
        };
        let plan = &plan;
        let run = |case: C| async move { anyhow::Ok((case, self.run(|opening| plan(case, opening)).await?)) };
        let cases = cases.into_iter().take_while(|_| !self.has_hung_too_often());
        stream::iter(cases).map(run).buffered(at_once).try_collect().await
    }
}

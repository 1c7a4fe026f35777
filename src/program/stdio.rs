//! A bot that needs only `input()` and `print()`: it reads a board on one line, and prints its moves on one line.

use std::time::Duration;

use anyhow::Result;

use super::{Heard, MAX_OUTPUT, Program, Running};
use crate::{
    puzzle::{Board, MoveWord},
    text,
};

const MAX_LINE_BYTES: usize = 1 << 20;
/// For a program to see that its input has closed, and tidy up.
const GRACE: Duration = Duration::from_secs(1);

pub enum Answer {
    Moves(Vec<MoveWord>),
    DeadEnd,
    /// It has exited without an answer.
    Ended,
    Flooded,
}

/// One run of the program, for one board.
pub struct Player {
    running: Running,
    unread: Vec<u8>,
    has_answered: bool,
}

/// `0 1 1 0`, or `4 1 3 / 7 2 5 / 8 0 6`.
fn written(board: &Board) -> String {
    let row = |cells: &Vec<u8>| cells.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    board.cells().iter().map(row).collect::<Vec<_>>().join(" / ")
}

pub fn flood_note() -> String {
    format!("stopped for printing over {} MB, or a line of over 1 MB", MAX_OUTPUT >> 20)
}

impl Player {
    pub fn start(program: &Program, board: &Board) -> Result<Self> {
        let running = program.start_talking(&[("PUZZLEHALL_GOAL", &written(&board.goal()))])?;
        Ok(Self { running, unread: Vec::new(), has_answered: false })
    }

    pub async fn ask(&mut self, board: &Board) -> Answer {
        self.running.send(&written(board)).await;
        loop {
            while let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..=end).collect();
                if let Some(answer) = read(&String::from_utf8_lossy(&line)) {
                    self.has_answered = true;
                    return answer;
                }
            }
            match self.running.listen(&mut self.unread).await {
                Heard::More if self.unread.len() <= MAX_LINE_BYTES => {}
                Heard::More | Heard::Flooded => return Answer::Flooded,
                Heard::Ended if self.unread.is_empty() => return Answer::Ended,
                Heard::Ended => self.unread.push(b'\n'),
            }
        }
    }

    pub fn crash(&self) -> Option<String> {
        self.running.crash()
    }

    /// What a program that never answered has printed. One that did answer was merely stopped in the middle of a line.
    pub fn half_a_line(&self) -> Option<String> {
        let line = String::from_utf8_lossy(&self.unread);
        if self.has_answered || line.trim().is_empty() {
            None
        } else {
            Some(format!("it printed {} and did not end the line", text::quote(&line)))
        }
    }

    pub async fn end(mut self) {
        self.running.wait(GRACE).await;
    }
}

/// `None` for a line that is the program's own. A list may be printed as Python prints one.
pub fn read(line: &str) -> Option<Answer> {
    let line = text::fold(line);
    if line.is_empty() || line.starts_with('#') {
        return None;
    }
    let bare = line.replace(['[', ']', '(', ')', '\'', '"'], " ");
    if bare.replace([' ', '-', '_', '.', '!'], "") == "deadend" {
        return Some(Answer::DeadEnd);
    }
    let words: Vec<MoveWord> = MoveWord::read_all(&bare).collect();
    Some(Answer::Moves(if words.is_empty() { vec![MoveWord::read(&line)] } else { words }))
}

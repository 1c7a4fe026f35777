//! A bot that needs only `input()` and `print()`: it reads a board on one line, and prints its moves on one line.

use std::time::Duration;

use anyhow::Result;
use tokio::time::timeout;

use super::{MAX_OUTPUT, Program, Progress, Running, SEED};
use crate::{
    puzzle::{Board, Move, MoveWord, PuzzleError},
    text,
};

const MAX_LINE_BYTES: usize = 1 << 20;
/// The time that a program gets to see that its input has closed, and tidy up.
const GRACE: Duration = Duration::from_secs(1);
pub const GOAL: &str = "PUZZLEHALL_GOAL";

/// Where a bot plays: on the marker's own board, or in a hall.
pub trait GameHost {
    type Error;

    /// Returns the board, or `None` once the game is over for whatever reason.
    fn board(&self) -> Option<Board>;
    async fn make_move(&mut self, mv: Move) -> Result<(), Self::Error>;
    fn note_illegal_move(&mut self, word: &MoveWord, board: &Board, reason: &PuzzleError);
    /// Completes if the game ends while the bot is thinking.
    async fn wait_for_game_end(&mut self) -> Result<(), Self::Error>;
}

/// Why a bot stopped before the game was over.
#[derive(Debug, PartialEq, Eq)]
pub enum Stop {
    SaidDeadEnd,
    Exited,
    Crashed(String),
    Flooded,
    Silent,
}

pub enum Answer {
    Moves(Vec<MoveWord>),
    DeadEnd,
}

/// One run of a student's bot.
pub struct BotProcess {
    running: Running,
    unread: Vec<u8>,
    has_answered: bool,
}

/// Formats a board as a bot reads it: `0 1 1 0`, or `4 1 3 / 7 2 5 / 8 0 6`.
pub fn board_as_line(board: &Board) -> String {
    rows_as_line(&board.cells())
}

fn rows_as_line(rows: &[Vec<u8>]) -> String {
    let row = |cells: &Vec<u8>| cells.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
    rows.iter().map(row).collect::<Vec<_>>().join(" / ")
}

pub fn flood_note() -> String {
    format!("stopped for printing over {} MB, or a line of over 1 MB", MAX_OUTPUT >> 20)
}

impl BotProcess {
    pub fn start(program: &Program, board: &Board) -> Result<Self> {
        Self::start_towards(program, &board.goal().cells())
    }

    pub fn start_towards(program: &Program, goal: &[Vec<u8>]) -> Result<Self> {
        let running = program.start_talking(&[(GOAL, &rows_as_line(goal)), (SEED, "1")], None)?;
        Ok(Self { running, unread: Vec::new(), has_answered: false })
    }

    /// Plays until the game is over or the bot stops. `patience` is for each answer.
    pub async fn play<T: GameHost>(
        &mut self,
        host: &mut T,
        patience: Duration,
    ) -> Result<Option<Stop>, T::Error> {
        while let Some(board) = host.board() {
            let answer = tokio::select! {
                biased;
                ended = host.wait_for_game_end() => return ended.map(|()| None),
                answer = timeout(patience, self.ask(&board)) => answer.unwrap_or(Err(Stop::Silent)),
            };
            let words = match answer {
                Ok(Answer::Moves(words)) => words,
                Ok(Answer::DeadEnd) => return Ok(Some(Stop::SaidDeadEnd)),
                Err(stop) => return Ok(Some(stop)),
            };
            // As in the hall, a line stops at the win or at its first illegal move.
            for word in &words {
                let Some(board) = host.board() else { break };
                // Only parsed moves are passed on, so that nothing a program prints can be a command.
                match board.read_move(word) {
                    Ok(mv) => host.make_move(mv).await?,
                    Err(reason) => {
                        host.note_illegal_move(word, &board, &reason);
                        break;
                    }
                }
            }
            tokio::task::consume_budget().await;
        }
        Ok(None)
    }

    async fn ask(&mut self, board: &Board) -> Result<Answer, Stop> {
        self.running.send(&board_as_line(board)).await;
        loop {
            if let Some(answer) = read(&self.next_line().await?) {
                self.has_answered = true;
                return Ok(answer);
            }
        }
    }

    pub async fn next_line(&mut self) -> Result<String, Stop> {
        loop {
            if let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let line: Vec<u8> = self.unread.drain(..=end).collect();
                return Ok(String::from_utf8_lossy(&line).into());
            }
            match self.running.listen(&mut self.unread).await {
                Progress::More if self.unread.len() <= MAX_LINE_BYTES => {}
                Progress::More | Progress::Flooded => return Err(Stop::Flooded),
                Progress::Ended if self.unread.is_empty() => {
                    return Err(self.running.crash().map_or(Stop::Exited, Stop::Crashed));
                }
                Progress::Ended => self.unread.push(b'\n'),
            }
        }
    }

    /// Sends all these lines in the background, so that answers can be read meanwhile, and then closes the input.
    pub fn send_all(&mut self, lines: String) {
        self.running.send_all(lines);
    }

    /// Describes the unfinished line of a program that never answered. One that did answer was merely stopped mid-line.
    pub fn describe_unfinished_line(&self) -> Option<String> {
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

/// Parses a line of a bot's output. Returns `None` for an empty line or a `#` comment.
/// A list may be printed as Python prints one.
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

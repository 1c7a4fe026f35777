//! How a bot did on one board.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BoardResult {
    Solved,
    /// The bot rightly said that the board cannot be solved.
    DeadEnd,
    Unsolved,
    Crashed,
    Timeout,
}

#[derive(Debug, Clone, Serialize)]
pub struct BoardMark {
    pub start: String,
    pub outcome: BoardResult,
    /// The moves of all attempts, up to the first win.
    pub moves: u64,
    pub par: Option<u32>,
    pub illegal_moves: u64,
    /// Whether the bot printed a word that is no move on any board, such as a prompt.
    #[serde(skip)]
    pub printed_other_text: bool,
    pub note: String,
    /// The score, from 0 to 1. There is none where a person must judge, or for a dead end played over a socket, since
    /// the hall tells the bot about it.
    pub score: Option<f64>,
}

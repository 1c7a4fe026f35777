//! How a bot did on one board.

use serde::{Serialize, Serializer};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BoardResult {
    Solved,
    /// It said so, and was right.
    DeadEnd,
    Unsolved,
    Crashed,
    Timeout,
}

impl BoardResult {
    pub fn name(self) -> &'static str {
        match self {
            Self::Solved => "solved",
            Self::DeadEnd => "dead-end",
            Self::Unsolved => "unsolved",
            Self::Crashed => "crashed",
            Self::Timeout => "timeout",
        }
    }
}

impl Serialize for BoardResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Debug, Clone, Serialize)]
pub struct Mark {
    pub start: String,
    pub outcome: BoardResult,
    /// Over all attempts, up to the first win.
    pub moves: u64,
    pub par: Option<u32>,
    pub illegal_moves: u64,
    /// Whether it printed a word that is no move on any board, such as a prompt.
    #[serde(skip)]
    pub printed_other_text: bool,
    pub note: String,
    /// From 0 to 1. `None` for a dead end over a socket, where the hall gives it away, and where a person must judge.
    pub score: Option<f64>,
}

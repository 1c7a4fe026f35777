//! A game as programs are sent it, with its explanation and its place in an assignment.

use serde::{Deserialize, Serialize};

use super::Search;

/// One board in play, or one that was.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Game {
    /// The game's number, which is unique even across restarts.
    pub id: u64,
    /// Who makes the moves.
    pub player: String,
    /// Whether the player is a bot.
    pub bot: bool,
    /// The kind of puzzle: `lights` or `slide`.
    pub puzzle: String,
    /// The code of the first board.
    pub start: String,
    /// The code of the board now.
    pub current: String,
    /// The board now, row by row.
    pub cells: Vec<Vec<u8>>,
    /// The moves that can be made now.
    pub legal: Vec<String>,
    /// How many moves have been made.
    pub moves: u64,
    /// The proven fewest moves from the first board.
    pub par: Option<u32>,
    /// Whether the goal can be reached. It is false for a dead end.
    pub solvable: bool,
    /// Whether undo, a hint, a solution or a takeover was used.
    pub assisted: bool,
    /// How the game stands: `playing`, `solved` or `abandoned`.
    pub status: String,
    /// The last move, or `undo` or `restart`.
    pub last: Option<String>,
    /// The time on the game's clock.
    pub seconds: f64,
    /// How many are watching.
    pub watchers: usize,
    /// The race that the game belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub race: Option<u64>,
    /// The seconds since the last move. Only the reply to `games` has this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub idle: Option<u64>,
    /// The size and difficulty that the game is ranked in. Only the reply to `top` has this field.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub group: Option<String>,
    /// Whether this is a stored game being played back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub replay: bool,
    /// Whether the game is a first attempt at a dealt, unseeded board, which the top list asks for.
    /// Lists of past games leave it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub fresh: bool,
    /// Why the board cannot be solved, unless hints are off.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub dead_end: Option<String>,
    /// Whether the teacher's pause has stopped the game's clock.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub frozen: bool,
    /// The board that wins, row by row.
    pub goal: Vec<Vec<u8>>,
    /// The progress of the search, while a bot that searches is making the moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub search: Option<Box<Search>>,
    /// Why the game ended unsolved if its player did not give it up: `race-ended` or `stopped`.
    /// Lists of past games leave it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub cutoff: Option<String>,
}

/// A paragraph or a table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct ExplanationPart {
    /// The paragraph.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub text: Option<String>,
    /// The table's rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub table: Option<Vec<Vec<String>>>,
}

/// Where a game stands in an assignment.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct AssignedBoard {
    /// The assignment's id.
    pub assignment: u64,
    /// The assignment's title, or the name that stands in for a missing one.
    pub name: String,
    /// Which of the assignment's boards this is, from 1.
    pub board: usize,
    /// How many boards the assignment has.
    pub boards: usize,
    /// How many of the assignment's other boards you have yet to do.
    pub left: usize,
}

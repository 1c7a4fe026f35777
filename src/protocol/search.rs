//! What a bot that searches shows of its work.

use serde::{Deserialize, Serialize};

/// How far a bot's search has got.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Search {
    /// The kind of search, such as `bfs` or `astar-manhattan`.
    pub kind: String,
    /// How many boards the search has begun to generate successors of.
    pub expanded: u64,
    /// How many successors the search has generated, repeats included.
    pub generated: u64,
    /// How many boards are in the search's queue, or on its path if it has no queue.
    pub frontier: usize,
    /// Whether the search has ended, with or without a solution.
    pub done: bool,
    /// The code of the board that was expanded last.
    pub board: String,
    /// The board that was expanded last, row by row.
    pub cells: Vec<Vec<u8>>,
    /// The moves from the start to the board that was expanded last.
    pub g: u32,
    /// The estimate of the moves left from the board that was expanded last. A blind search has 0.
    pub h: u32,
    /// The value by which the search ranks boards: g + h, or for `best-first` h alone.
    pub f: u32,
    /// The highest f that this round of iterative deepening allows.
    pub limit: Option<u32>,
    /// The boards expanded in each band of depths, from 0.
    pub depths: Vec<u64>,
    /// How many depths a band has. That is 1 until the search goes deeper than 31.
    pub depths_per_band: u32,
    /// How the search ended, once it has: `found`, `dead-end` or `out-of-memory`.
    pub outcome: Option<String>,
    /// The outcome in words, written to follow the bot's name.
    pub verdict: Option<String>,
    /// The search's name as a textbook has it.
    pub title: String,
    /// The first twelve successors of the board that was expanded last, while the search is paused or slow.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub successors: Option<Vec<SearchNode>>,
    /// The next five boards to be expanded, in order, while the search is paused or slow.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub next: Option<Vec<SearchNode>>,
    /// The boards after each of the solution's first 40 moves, once it is found. A race leaves them out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub path: Option<Vec<SearchNode>>,
    /// How many moves the solution has.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub path_moves: Option<usize>,
}

/// A board that a search has met.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct SearchNode {
    /// The board, row by row.
    pub cells: Vec<Vec<u8>>,
    /// The moves from the start.
    pub g: u32,
    /// The estimate of the moves left. On a path it is the moves that are left.
    pub h: u32,
    /// The value by which the search ranks the board.
    pub f: u32,
    /// The move that leads to this board, if it is a successor or on a path.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub last: Option<String>,
    /// Whether the search keeps this successor.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub kept: Option<bool>,
    /// Why it does not: the board has been `seen`, leads straight `back`, or is `cut` off by the limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub dropped: Option<String>,
}

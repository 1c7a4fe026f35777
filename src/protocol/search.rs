//! What a bot that searches shows of its work.

use serde::{Deserialize, Serialize};

/// How far a bot's search has got.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Search {
    /// Such as `bfs` or `astar-manhattan`.
    pub kind: String,
    /// The boards whose successors were begun.
    pub expanded: u64,
    /// The successors made, repeats included.
    pub generated: u64,
    /// The boards in its queue, or on its path if it has no queue.
    pub frontier: usize,
    /// Whether it has ended, with or without a solution.
    pub done: bool,
    /// The code of the board that it expanded last.
    pub board: String,
    /// That board, row by row.
    pub cells: Vec<Vec<u8>>,
    /// The moves from the start to that board.
    pub g: u32,
    /// The estimate of the moves left from it. A blind search has 0.
    pub h: u32,
    /// What the search goes by: g + h, or for `best-first` h alone.
    pub f: u32,
    /// For iterative deepening: the highest f in this round.
    pub limit: Option<u32>,
    /// The boards expanded in each band of depths, from 0.
    pub depths: Vec<u64>,
    /// How many depths a band has. That is 1 until the search goes deeper than 31.
    pub depths_per_band: u32,
    /// Once it is done: `found`, `dead-end` or `out-of-memory`.
    pub outcome: Option<String>,
    /// The same in words, to follow the bot's name.
    pub verdict: Option<String>,
    /// Its name as a textbook has it.
    pub title: String,
    /// While it is paused or slow: the first twelve successors of the board that it expanded last.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub successors: Option<Vec<SearchNode>>,
    /// While it is paused or slow: the next five boards that wait, in order.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub next: Option<Vec<SearchNode>>,
    /// Once it has found a way, outside a race: the boards after its first 40 moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub path: Option<Vec<SearchNode>>,
    /// How many moves the way has that it has found.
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
    /// Row by row.
    pub cells: Vec<Vec<u8>>,
    /// The moves from the start.
    pub g: u32,
    /// The estimate of the moves left. On a path it is the moves that are left.
    pub h: u32,
    /// What the search goes by.
    pub f: u32,
    /// For a successor, and on a path: the move that leads to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub last: Option<String>,
    /// For a successor: false if it has been seen before, or is over the limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub kept: Option<bool>,
}

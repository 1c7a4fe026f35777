//! A race and its standings.

use serde::{Deserialize, Serialize};

/// Several players on one board.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Race {
    /// The race's number, which is unique even across restarts.
    pub id: u64,
    /// The kind of race: `race`, `versus`, `duel` or `compare`.
    pub kind: String,
    /// The name of the player who may start and end the race.
    pub host: String,
    /// The race's stage: `open`, `countdown`, `running` or `finished`.
    pub status: String,
    /// The puzzle and size, such as `slide 3x3`.
    pub puzzle: String,
    /// Whether racers are ranked by moves, not by time.
    pub fewest: bool,
    /// Whether the boards are hidden from watchers.
    pub blind: bool,
    /// The fewest moves that solve the board, once the race runs and if that is proven.
    pub par: Option<u32>,
    /// Whole seconds until the start, or until the time limit.
    pub seconds_left: Option<u64>,
    /// How many take part.
    pub racers: usize,
    /// How many have solved the board.
    pub solved: usize,
    /// The top ten and you, in order. A wall display gets up to 300.
    pub standings: Vec<Standing>,
    /// Whether the teacher's pause has stopped the race's clock.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub frozen: bool,
    /// The round that is on or about to start, from 1.
    pub round: usize,
    /// How many boards the race has.
    pub rounds: usize,
    /// The most moves a second that anyone makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub pace: Option<f64>,
    /// The board that wins, row by row.
    pub goal: Vec<Vec<u8>>,
    /// Whether a teacher opened the race.
    pub by_teacher: bool,
    /// The race's heading, for people to read.
    pub heading: String,
    /// The rule that decides who wins, for people to read.
    pub rule: String,
    /// How the race stands, for people to read.
    pub state: String,
}

/// One racer's place.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Standing {
    /// The racer's rank, from 1. Racers whose shown results are equal share a rank.
    pub place: usize,
    /// The racer's name.
    pub player: String,
    /// Whether the racer is a bot.
    pub bot: bool,
    /// Moves made on this board, and on those solved in earlier rounds.
    pub moves: u64,
    /// How the racer stands: `waiting`, `playing`, `solved` or `abandoned`.
    pub status: String,
    /// How much of the way to the goal is done, from 0 to 100.
    pub progress: u8,
    /// The time from the start to the win, added up over the boards solved.
    pub seconds: Option<f64>,
    /// How many boards the racer has expanded, if it is a bot that searches.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub expanded: Option<u64>,
    /// The boards solved, over all rounds.
    pub solved: usize,
    /// Whether this is a program that has crashed, in any round.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub crashed: bool,
    /// The result in a few words.
    pub score: String,
    /// In a duel, the racer's side of the running score. It includes this duel once that has finished.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub wins: Option<u32>,
}

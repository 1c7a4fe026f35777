//! A room as programs are sent it: its people, its wall and its assignments.

use serde::{Deserialize, Serialize};

use super::ExplanationPart;

/// Somebody in the hall.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Player {
    /// The player's name, which is unique in the hall.
    pub name: String,
    /// Whether this is a bot.
    pub bot: bool,
    /// Whether the teacher key was entered.
    pub teacher: bool,
    /// The player's place, in the reply to `who`.
    /// The reply to `progress` has `solved`, `playing`, `stuck`, `not-started` or `unfinished` instead.
    pub status: String,
    /// The moves made on the assigned board, in the reply to `progress`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub moves: Option<u64>,
    /// Whether help was used, in the reply to `progress`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub assisted: Option<bool>,
    /// How many of the assigned boards are solved, in the reply to `progress`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub solved: Option<usize>,
    /// Whether the player is connected and has been let in. Only a teacher is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub here: Option<bool>,
    /// The other room in which a student of this section is, in the reply to `progress`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub room: Option<String>,
    /// Where the player is: `here`, `outside`, `away`, `elsewhere`, `left`, `kicked` or `absent`. Only a teacher is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub whereabouts: Option<String>,
    /// Whether the player is muted. Only a teacher is told.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub muted: Option<bool>,
    /// Whether this is a student on the roster.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub student: bool,
    /// The name of the player whom this one watches, in the reply to `who`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub watching: Option<String>,
    /// Whether this is a bot that waits for challenges, in the reply to `who`.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub opponent: bool,
}

/// What the teacher has put on the wall displays.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Projector {
    /// What the wall shows: `all`, `progress`, `player` or `me`.
    pub showing: String,
    /// The player who is shown.
    pub player: Option<String>,
    /// Whether the teacher has paused play.
    pub paused: bool,
    /// The puzzle of the assignment's first board.
    pub assigned: Option<String>,
    /// The assignment's title.
    pub title: Option<String>,
    /// How many of the people who have come are at each stage of the assignment.
    pub counts: Option<std::collections::BTreeMap<String, usize>>,
    /// Which page of the boards is up, from 1.
    pub page: usize,
    /// How many pages there are.
    pub pages: usize,
    /// How many people are in the room, without its teachers.
    pub here: usize,
    /// The names of up to 100 people in the room who have yet to play, newest last.
    pub arrivals: Vec<String>,
    /// Whether the teacher has paused the bots that are shown.
    pub bots_paused: bool,
    /// A sentence for the class: the random bot's forecast, or that a restart has ended the race.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub remark: Option<String>,
    /// The explanation of the board that is shown, if the teacher has asked for one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub explanation: Option<Vec<ExplanationPart>>,
}

/// A place with its own teacher, lesson and wall.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Room {
    /// The room's name, as it is typed after `room`.
    pub name: String,
    /// How many people are in the room.
    pub here: usize,
}

/// Boards that a teacher has set.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Assignment {
    /// The assignment's number, which is never used again for another.
    pub id: u64,
    /// The title, as it is typed after `play`. An assignment without one is played by `assignment` and its id.
    pub title: Option<String>,
    /// How many boards the assignment has.
    pub boards: usize,
    /// Whether the assignment can be played at any time, and in any room.
    pub open: bool,
    /// How many of the boards you have solved.
    pub solved: usize,
    /// How many of the boards you have solved, plus the dead ends that you have been dealt.
    pub done: usize,
}

//! What a teacher has put on the wall, and what it shows around the boards.

use std::sync::Arc;

use crate::{course::Task, game::Player, puzzle::Board};

#[derive(Debug, Clone, Default, PartialEq)]
pub enum Projection {
    #[default]
    All,
    /// The wall shows the class's progress as counts without names, since anyone can open a wall.
    Progress,
    /// The wall follows this player from game to game.
    Player(Player),
    /// The wall shows whatever this teacher is playing or watching.
    Teacher(Player),
}

impl Projection {
    /// Returns the word that follows `project`, with `player` standing for any name.
    pub fn name(&self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Progress => "progress",
            Self::Player(_) => "player",
            Self::Teacher(_) => "me",
        }
    }

    pub fn player(&self) -> Option<&Player> {
        match self {
            Self::Player(player) | Self::Teacher(player) => Some(player),
            Self::All | Self::Progress => None,
        }
    }
}

/// A student's progress on an assignment, ordered with those who need the teacher most first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Stuck,
    NotStarted,
    Playing,
    /// The student began the assignment, and left the room before solving it.
    Unfinished,
    Solved,
}

impl Stage {
    /// A summary of the class's progress gives the number of students at each of these stages.
    pub const COUNTED: [Self; 4] = [Self::Solved, Self::Playing, Self::Stuck, Self::NotStarted];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stuck => "stuck",
            Self::NotStarted => "not-started",
            Self::Playing => "playing",
            Self::Unfinished => "unfinished",
            Self::Solved => "solved",
        }
    }

    pub fn in_words(self) -> String {
        self.name().replace('-', " ")
    }
}

/// The assignment, and how many of those who have come are at each stage of it.
#[derive(Debug, Clone, PartialEq)]
pub struct ClassCounts {
    pub task: Task,
    pub counts: [(Stage, usize); 4],
}

/// What a wall display shows around the boards.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frame {
    pub projection: Projection,
    /// The name of the one player who is shown.
    pub player: Option<Arc<str>>,
    pub paused: bool,
    /// The number of members in the room, not counting teachers.
    pub here: usize,
    /// The names of members who have yet to play, newest last.
    pub arrivals: Vec<Arc<str>>,
    pub class: Option<ClassCounts>,
    /// Whether the bots that the teacher demonstrates are paused. `explained` is the board the teacher has explained.
    pub are_bots_paused: bool,
    pub explained: Option<Board>,
    /// What to expect of the random bot that the teacher demonstrates.
    pub forecast: Option<String>,
    /// Whether a restart has just ended a race.
    pub is_race_cut_off: bool,
    /// The page on show, counted from 0.
    pub page: usize,
    pub pages: usize,
}

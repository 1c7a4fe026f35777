//! What a member can be doing: the states of the machine behind each connection.

use std::sync::Arc;

use super::RaceRules;
use crate::{
    bot::strategy::{Speed, Strategy},
    course::AssignmentId,
    game::{BotGroupId, GameId, PlayerId, RaceId},
    puzzle::Request,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    /// Came while the door was closed.
    Outside,
    Lobby,
    Playing(GameId),
    /// The game is there once the race runs.
    Racing(RaceId, Option<GameId>),
    Watching(Target),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Player(PlayerId),
    Game(GameId),
    /// One good game after another.
    Tour,
    Wall,
    /// The wall as the teacher controls it, for wall displays.
    Projector,
    Bots(BotGroupId),
    /// A race or a comparison.
    Race(RaceId),
}

impl Activity {
    pub fn game(self) -> Option<GameId> {
        match self {
            Self::Playing(game) => Some(game),
            Self::Racing(_, game) => game,
            Self::Outside | Self::Lobby | Self::Watching(_) => None,
        }
    }

    /// What is in view besides one's own board.
    pub fn target(self) -> Option<Target> {
        match self {
            Self::Racing(race, _) => Some(Target::Race(race)),
            Self::Watching(target) => Some(target),
            Self::Outside | Self::Lobby | Self::Playing(_) => None,
        }
    }

    pub fn race(self) -> Option<RaceId> {
        if let Some(Target::Race(race)) = self.target() { Some(race) } else { None }
    }

    pub fn place(self) -> Place {
        match self {
            Self::Outside => Place::Outside,
            Self::Lobby => Place::Lobby,
            Self::Playing(_) | Self::Racing(_, Some(_)) => Place::Playing,
            Self::Racing(_, None) => Place::Waiting,
            Self::Watching(Target::Wall | Target::Projector) => Place::Wall,
            Self::Watching(_) => Place::Watching,
        }
    }
}

/// An activity as clients are told it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Place {
    Outside,
    #[default]
    Lobby,
    Playing,
    /// In a race that has not started.
    Waiting,
    Watching,
    Wall,
}

impl Place {
    pub fn name(self) -> &'static str {
        match self {
            Self::Outside => "outside",
            Self::Lobby => "lobby",
            Self::Playing => "playing",
            Self::Waiting => "waiting",
            Self::Watching => "watching",
            Self::Wall => "wall",
        }
    }
}

/// Where somebody is, as the teacher is told it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Whereabouts {
    Here,
    /// Waiting at a closed door.
    Outside,
    /// Has lost the connection, and may resume.
    Away,
    /// Took part, and has gone.
    Left,
    /// A student whose code a teacher has stopped.
    Kicked,
    /// A student who is not in the hall, and has not taken part.
    Absent,
}

impl Whereabouts {
    pub fn name(self) -> &'static str {
        match self {
            Self::Here => "here",
            Self::Outside => "outside",
            Self::Away => "away",
            Self::Left => "left",
            Self::Kicked => "kicked",
            Self::Absent => "absent",
        }
    }
}

/// Something that was started, and that `again` starts once more.
#[derive(Debug, Clone)]
pub enum StartRequest {
    Play(Request),
    /// The next board of this assignment, or else of the room's at the time.
    Assigned(Option<AssignmentId>),
    Bot(Strategy, Speed, Request),
    Compare(Vec<Strategy>, Speed, Request),
    /// With the race that this would be a rematch of.
    Race(Arc<RaceRules>, Option<RaceId>),
}

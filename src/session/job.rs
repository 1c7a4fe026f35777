//! Work that a command needs done outside the hall's lock, and what comes of it.

use std::{sync::Arc, time::Duration};

use super::command::Secret;
use crate::{
    game::{GameId, GameRecord, GameState, PlayerId, Snapshot},
    hall::Again,
    puzzle::{Deal, Difficulty, Request, Seed, Shape, Solution},
};

#[expect(clippy::large_enum_variant, reason = "it travels in a box, and dealing is its common use")]
pub enum Job {
    /// Deal a board for what is being started, or else for the teacher's assignment.
    Deal {
        request: Request,
        seed: Seed,
        purpose: Option<Again>,
    },
    /// Solve the game's board for a hint, or for the whole solution.
    Search {
        game: Arc<Snapshot>,
        whole: bool,
    },
    Query(Query),
    /// Wait before a teacher key is checked.
    Wait(Duration, Secret),
}

#[expect(clippy::large_enum_variant, reason = "as for Job")]
pub enum Done {
    Dealt(Option<Again>, Deal),
    Searched { game: Arc<Snapshot>, solution: Solution, whole: bool },
    Found(Found),
    Waited(Secret),
}

/// A question about stored results.
#[derive(Debug, Clone)]
pub enum Query {
    Top {
        shape: Option<Shape>,
        difficulty: Option<Difficulty>,
    },
    /// The games of that name, and those of that player.
    History {
        name: Option<Arc<str>>,
        player: Option<PlayerId>,
    },
    Replay(GameId),
}

#[derive(Debug)]
pub enum Found {
    /// With how many there are in all.
    Top(Vec<GameState>, usize),
    History(Vec<GameState>, usize),
    Replay(GameId, Option<Box<GameRecord>>),
}

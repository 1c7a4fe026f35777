//! What a connection is told without having asked.

use std::sync::Arc;

use super::{Notice, RaceView, WallView};
use crate::game::{Player, Snapshot, Time};

/// The one whom a `tell` is for.
#[derive(Debug, Clone)]
pub enum Addressee {
    Person(Player),
    Teachers,
}

impl Addressee {
    pub fn name(&self) -> Arc<str> {
        match self {
            Self::Person(player) => player.name(),
            Self::Teachers => "teacher".into(),
        }
    }
}

#[derive(Debug)]
pub struct Speech {
    pub from: Player,
    /// Without an addressee, the speech is for everyone in the same place.
    pub to: Option<Addressee>,
    pub teacher: bool,
    pub text: String,
}

#[derive(Debug, Clone)]
pub enum Event {
    /// A watched game, as it stands.
    Board(Arc<Snapshot>),
    /// Boards that are shown together, and which of them changed.
    SideBySide {
        boards: Vec<Arc<Snapshot>>,
        changed: Vec<Arc<Snapshot>>,
    },
    /// The wall, the boards on it that changed, and whether any came or went.
    Wall {
        wall: Arc<WallView>,
        changed: Vec<Arc<Snapshot>>,
        rearranged: bool,
    },
    /// A board that the reader is now to play.
    Dealt(Arc<Snapshot>),
    /// A search has proven the par of the reader's own game.
    Par(Arc<Snapshot>),
    Race(Box<RaceView>),
    Say(Arc<Speech>),
    Notice(Notice),
}

/// All that is due to a connection now.
#[derive(Debug, Default)]
pub struct News {
    pub events: Vec<Event>,
    /// When something that was held back will be due.
    pub wake_at: Option<Time>,
}

impl News {
    pub fn hold_until(&mut self, time: Time) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }
}

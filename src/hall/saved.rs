//! What outlasts the server: the changes that the hall hands to the store, and the lesson that it gets back.

use std::collections::BTreeMap;

use super::{AssignmentId, RaceRecord, Record, SavedClass, SavedMember};
use crate::game::{GameId, GameRecord, Now, Player, PlayerId, RaceId};

/// The last numbers given out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Numbers {
    pub game: u64,
    pub race: u64,
    pub player: u64,
    pub assignment: u64,
}

/// Something that has ended.
#[derive(Debug, Clone)]
pub enum Outcome {
    Game(Box<GameRecord>),
    Race(RaceRecord),
}

/// All that has changed since the hall was last asked. `None` in a map stands for something that has gone.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub now: Now,
    pub numbers: Numbers,
    /// Whether a clock is running that someone would miss.
    pub is_timing: bool,
    pub class: Option<SavedClass>,
    pub records: BTreeMap<(AssignmentId, PlayerId), Record>,
    pub members: BTreeMap<PlayerId, Option<SavedMember>>,
    pub renamed: BTreeMap<PlayerId, Player>,
    pub games: BTreeMap<GameId, Option<GameRecord>>,
    pub races: BTreeMap<RaceId, Option<RaceRecord>>,
    pub outcomes: Vec<Outcome>,
}

impl Changes {
    /// Whether nothing but the clock has moved.
    pub fn is_empty(&self) -> bool {
        self.class.is_none()
            && self.records.is_empty()
            && self.members.is_empty()
            && self.renamed.is_empty()
            && self.games.is_empty()
            && self.races.is_empty()
            && self.outcomes.is_empty()
    }
}

/// A lesson to carry on with. Each player in it is one shared [`Player`].
#[derive(Debug, Default)]
pub struct Lesson {
    pub now: Now,
    pub class: SavedClass,
    pub records: Vec<Record>,
    /// Both oldest first.
    pub members: Vec<SavedMember>,
    pub games: Vec<GameRecord>,
}

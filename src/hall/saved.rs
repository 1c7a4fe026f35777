//! What outlasts the server: the changes that the hall hands to the store, and the lesson that it gets back.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Finished, Numbers, RaceRecord, SavedMember, SavedRoom};
use crate::{
    course::{Assignment, AssignmentId, Plan, Record, StoredRoster, Student},
    game::{AddressHash, GameId, GameRecord, Person, Player, PlayerId, RaceId, StudentId, Time},
};

/// All that has changed since the hall was last asked. `None` in a map stands for something that has gone.
#[derive(Debug, Clone, Default)]
pub struct Changes {
    pub real: Time,
    pub numbers: Numbers,
    pub salt: u64,
    /// The revision of the roster that the hall has.
    pub roster: u64,
    /// Whether a game or an absent member is being timed, in which case the store saves the clock more often.
    pub is_timing: bool,
    /// Every room, if any room has changed.
    pub rooms: Option<Vec<SavedRoom>>,
    /// The changed plans in order of id, so that a displaced plan is deleted before the newer one is written.
    pub plans: BTreeMap<AssignmentId, Option<Plan>>,
    pub records: FxHashMap<(AssignmentId, Person), Option<Record>>,
    pub students: FxHashMap<StudentId, Student>,
    /// The students who have come, each with the Unix time of the visit.
    pub visits: FxHashSet<(StudentId, i64)>,
    /// The addresses whose guests' games leave the top list, each with the last game number affected.
    pub unranked: FxHashMap<AddressHash, u64>,
    pub members: FxHashMap<PlayerId, Option<SavedMember>>,
    pub renamed: FxHashMap<PlayerId, Player>,
    pub games: FxHashMap<GameId, Option<GameRecord>>,
    pub races: FxHashMap<RaceId, Option<RaceRecord>>,
    pub outcomes: Vec<Finished>,
}

impl Changes {
    /// Returns whether nothing but the clock has moved.
    pub fn is_empty(&self) -> bool {
        self.rooms.is_none()
            && self.plans.is_empty()
            && self.records.is_empty()
            && self.students.is_empty()
            && self.visits.is_empty()
            && self.unranked.is_empty()
            && self.members.is_empty()
            && self.renamed.is_empty()
            && self.games.is_empty()
            && self.races.is_empty()
            && self.outcomes.is_empty()
    }
}

/// All that a hall starts from. Each player in it is one shared [`Player`].
#[derive(Debug, Default)]
pub struct Saved {
    pub numbers: Numbers,
    pub roster: StoredRoster,
    pub assignments: Vec<Assignment>,
    pub lesson: Option<Lesson>,
}

/// A lesson to carry on with.
#[derive(Debug, Default)]
pub struct Lesson {
    pub real: Time,
    /// The salt with which addresses are hashed. It is discarded with the lesson, so no hash can be traced afterwards.
    pub salt: u64,
    pub rooms: Vec<SavedRoom>,
    /// The members, oldest first. The games are in that order too.
    pub members: Vec<SavedMember>,
    pub games: Vec<GameRecord>,
}

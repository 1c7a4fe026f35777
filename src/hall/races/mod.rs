//! The races that have not ended. A `versus` is a race with other rules.

mod race;
mod scoreboard;
mod standings;
#[cfg(test)]
mod tests;
mod upkeep;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

pub use race::{Opener, Race, RaceRules};
pub use scoreboard::{Scoreboard, Terms};
pub use standings::{Phase, RaceHead, RaceKind, RaceRecord, RaceView, Standing};
pub use upkeep::Attendance;

use super::{Refusal, games::Games};
use crate::{game::RaceId, protocol::ErrorCode, puzzle::Board};

const MAX_RACES: usize = 500;

#[derive(Debug, Default)]
pub struct Races {
    races: BTreeMap<RaceId, Race>,
    last_number: u64,
    unsaved: BTreeSet<RaceId>,
}

pub fn no_race(id: RaceId) -> Refusal {
    ErrorCode::NotFound.because(format!("There is no race {id}. The lobby shows the open ones."))
}

impl Races {
    pub fn new(last_number: u64) -> Self {
        Self { last_number, ..Self::default() }
    }

    pub fn last_number(&self) -> u64 {
        self.last_number
    }

    /// Comparisons take their numbers from here too.
    pub fn next_number(&mut self) -> RaceId {
        self.last_number += 1;
        RaceId(self.last_number)
    }

    pub fn len(&self) -> usize {
        self.races.len()
    }

    pub fn get(&self, id: RaceId) -> Option<&Race> {
        self.races.get(&id)
    }

    pub fn get_mut(&mut self, id: RaceId) -> Option<&mut Race> {
        self.races.get_mut(&id)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Race> {
        self.races.values()
    }

    pub fn ids(&self) -> Vec<RaceId> {
        self.races.keys().copied().collect()
    }

    pub fn check_room(&self) -> Result<(), Refusal> {
        if self.races.len() >= MAX_RACES {
            return ErrorCode::Busy.refuse("The hall has too many races. Join one, or try again later.");
        }
        Ok(())
    }

    pub fn insert(&mut self, race: Race) {
        self.races.insert(race.id(), race);
    }

    pub fn remove(&mut self, id: RaceId) -> Option<Race> {
        let race = self.races.remove(&id)?;
        self.unsaved.insert(id);
        Some(race)
    }

    /// The teacher's first, then those that have not started, then the newest.
    pub fn joinable(&self) -> Vec<&Race> {
        let mut races: Vec<&Race> = self.iter().filter(|race| !race.rules().private).collect();
        races.sort_by_key(|race| Reverse((race.is_teachers(), race.phase() == Phase::Open, race.id())));
        races
    }

    /// The races under way in which help with this board would be help.
    ///
    /// A private race guards only its first board, and only against someone who asked for it: a class
    /// of duels holds most boards of a short row `by_chance`.
    pub fn guarding(&self, board: &Board, by_chance: bool, games: &Games) -> impl Iterator<Item = &Race> {
        self.iter().filter(move |race| {
            let start = race.scoreboard().deal().board;
            if race.phase() == Phase::Open || start.shape() != board.shape() {
                return false;
            }
            if race.rules().private {
                return start == *board && !by_chance;
            }
            start == *board || race.scoreboard().has_racer_at(board, games)
        })
    }

    pub fn mark_unsaved(&mut self, id: RaceId) {
        if self.races.contains_key(&id) {
            self.unsaved.insert(id);
        }
    }

    /// The running races that have changed since the last call, with `None` for one that has ended.
    pub fn take_unsaved(&mut self) -> BTreeMap<RaceId, Option<RaceRecord>> {
        let unsaved = std::mem::take(&mut self.unsaved);
        unsaved.into_iter().map(|id| (id, self.get(id).and_then(|race| race.scoreboard().record()))).collect()
    }
}

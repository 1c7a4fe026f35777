//! The changes that wait for the disk. Only the newest state of each member, game and race is kept.

use rustc_hash::FxHashMap;

use super::results::Dated;
use crate::{
    game::Person,
    hall::{Changes, Finished, Numbers},
};

/// How many results may wait. Bots' games are turned away at a far lower limit than people's.
const MAX_RESULTS: usize = 30_000;
const MAX_RESULTS_WITH_BOTS: usize = 3000;

#[derive(Debug, Default)]
pub struct Backlog {
    /// The hall's changes, except for their outcomes, which are in `results`.
    pub changes: Changes,
    pub results: Vec<Dated>,
    /// The Unix time of the newest changes.
    pub at: i64,
}

impl Backlog {
    pub fn new(mut changes: Changes, at: i64) -> Self {
        let results = changes.outcomes.drain(..).map(|outcome| Dated { outcome, at }).collect();
        Self { changes, results, at }
    }

    /// Drops the results that do not fit behind `waiting` others. Returns how many, not counting house bots' games.
    pub fn fit_behind(&mut self, mut waiting: usize) -> u64 {
        let mut dropped = 0;
        self.results.retain(|result| {
            let is_bots = matches!(&result.outcome, Finished::Game(record) if record.game.owner.is_bot());
            let fits = waiting < if is_bots { MAX_RESULTS_WITH_BOTS } else { MAX_RESULTS };
            let is_house_bots =
                matches!(&result.outcome, Finished::Game(record) if record.game.owner.is_house_bot());
            waiting += usize::from(fits);
            dropped += u64::from(!fits && !is_house_bots);
            fits
        });
        dropped
    }

    /// Adds newer changes. `written` has the highest numbers that were handed on before this backlog began.
    pub fn append(&mut self, mut newer: Self, written: Numbers) {
        let ours = &mut self.changes;
        let theirs = newer.changes;
        ours.numbers = theirs.numbers;
        ours.real = theirs.real;
        ours.rooms = theirs.rooms.or(ours.rooms.take());
        ours.salt = theirs.salt;
        ours.roster = theirs.roster;
        ours.plans.extend(theirs.plans);
        ours.students.extend(theirs.students);
        ours.visits.extend(theirs.visits);
        ours.unranked.extend(theirs.unranked);
        merge(
            &mut ours.records,
            theirs.records,
            |(_, person)| !matches!(person, Person::Guest(id) if id.0 > written.player),
        );
        ours.renamed.extend(theirs.renamed);
        for (id, member) in &theirs.members {
            if member.is_none() && id.0 > written.player {
                ours.renamed.remove(id);
            }
        }
        merge(&mut ours.members, theirs.members, |id| id.0 <= written.player);
        merge(&mut ours.games, theirs.games, |id| id.0 <= written.game);
        merge(&mut ours.races, theirs.races, |id| id.0 <= written.race);
        self.results.append(&mut newer.results);
        self.at = newer.at;
    }

    /// Returns whether the backlog has results or changes to the course, without which a report would be wrong.
    pub fn has_work(&self) -> bool {
        let changes = &self.changes;
        !self.results.is_empty()
            || !changes.plans.is_empty()
            || !changes.records.is_empty()
            || !changes.students.is_empty()
            || !changes.visits.is_empty()
    }

    /// Returns whether the backlog has anything but a newer reading of the clock.
    pub fn has_changes(&self) -> bool {
        !self.results.is_empty() || !self.changes.is_empty()
    }
}

/// Keeps the newest state of each thing. One that came and went without ever being written leaves no entry, so that a
/// long fault does not make the backlog grow.
fn merge<K: Eq + std::hash::Hash, V>(
    ours: &mut FxHashMap<K, Option<V>>,
    newer: FxHashMap<K, Option<V>>,
    is_written: impl Fn(&K) -> bool,
) {
    for (id, state) in newer {
        if state.is_some() || is_written(&id) {
            ours.insert(id, state);
        } else {
            ours.remove(&id);
        }
    }
}

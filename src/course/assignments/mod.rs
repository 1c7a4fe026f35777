//! The term's assignments, and how play goes on their records.

mod assignment;
mod record;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use assignment::{Assignment, AssignmentId, NextBoard, Plan, Slot, Task};
pub use record::{Attempt, Record, Win, Work};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    game::{GameId, GameState, Person, Player, QuotaOwner, Status, Time},
    protocol::{ErrorCode, Refusal},
    puzzle::{Board, Deal},
    text,
};

const MAX_TITLED: usize = 200;
/// Beyond this, the oldest assignment without a title is forgotten.
const MAX_UNTITLED: usize = 50;

#[derive(Debug, Default)]
pub struct Assignments {
    by_id: BTreeMap<AssignmentId, Assignment>,
    last_number: u64,
    /// The games in play that count for an assignment. They still do after the next one has been set.
    attempts: FxHashMap<GameId, Slot>,
    unsaved_plans: FxHashSet<AssignmentId>,
}

impl Assignments {
    pub fn new(stored: Vec<Assignment>, last_number: u64) -> Self {
        let by_id = stored.into_iter().map(|assignment| (assignment.id(), assignment)).collect();
        Self { by_id, last_number, ..Self::default() }
    }

    pub fn get(&self, id: AssignmentId) -> Option<&Assignment> {
        self.by_id.get(&id)
    }

    /// Oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Assignment> {
        self.by_id.values()
    }

    /// Whether a game in play counts for an assignment.
    pub fn is_attempt(&self, game: GameId) -> bool {
        self.attempts.contains_key(&game)
    }

    pub fn titled(&self, title: &str) -> Option<&Assignment> {
        let wanted = text::fold(text::unquoted(title));
        self.iter().find(|stored| stored.plan().title.as_ref().is_some_and(|its| text::fold(its) == wanted))
    }

    pub fn last_number(&self) -> u64 {
        self.last_number
    }

    /// Stores a plan. One that is there already, under its title or without one as the same boards, carries on.
    pub fn add(&mut self, plan: Plan) -> Result<AssignmentId, Refusal> {
        let untitled = || self.iter().filter(|stored| stored.plan().title.is_none());
        let known = match &plan.title {
            Some(title) => self.titled(title),
            None => untitled().find(|stored| stored.plan().has_same_boards(&plan)),
        };
        if let Some(known) = known {
            return Ok(known.id());
        }
        if plan.title.is_some() && self.by_id.len() - untitled().count() >= MAX_TITLED {
            let message =
                format!("There are {MAX_TITLED} titles already. For a new term, use a new data folder.");
            return ErrorCode::Busy.refuse(message);
        }
        let oldest = untitled().next().map(Assignment::id);
        if let Some(oldest) = oldest
            && plan.title.is_none()
            && untitled().count() >= MAX_UNTITLED
        {
            self.by_id.remove(&oldest);
            self.unsaved_plans.insert(oldest);
        }
        self.last_number += 1;
        let id = AssignmentId(self.last_number);
        self.by_id.insert(id, Assignment::new(id, plan, BTreeMap::new()));
        self.unsaved_plans.insert(id);
        Ok(id)
    }

    /// A restored game counts for what it counted for before.
    pub fn restore_attempt(&mut self, game: &GameState) {
        let is_it = |work: &Work| work.latest.is_some_and(|latest| latest.game == game.id);
        for (&assignment, stored) in &self.by_id {
            if let Some(record) = stored.record(game.owner.person())
                && let Some(position) = record.work.iter().position(is_it)
            {
                self.attempts.insert(game.id, Slot { assignment, position });
            }
        }
    }

    /// The player's work on one board, with a new record for a newcomer.
    fn work(&mut self, slot: Slot, player: &Player) -> Option<&mut Work> {
        let assignment = self.by_id.get_mut(&slot.assignment)?;
        if assignment.record(player.person()).is_none() {
            assignment.make_room(|game| self.attempts.contains_key(&game));
        }
        Some(assignment.enter(player).work_on(slot.position))
    }

    pub fn give_own_board(&mut self, slot: Slot, player: &Player, deal: Deal) {
        if let Some(work) = self.work(slot, player) {
            work.par = work.own.get_or_insert_with(|| Box::new(deal)).par;
        }
    }

    /// A student's game has started. If its board is assigned to them, it counts from here on.
    pub fn note_start(&mut self, game: &GameState, assigned: Option<AssignmentId>, now: Time) {
        let Some(assignment) = assigned.and_then(|id| self.get(id)) else { return };
        let person = game.owner.person();
        let positions = assignment.positions_of(&game.start, person);
        let is_unsolved =
            |position: &&usize| assignment.record(person).is_none_or(|record| !record.has_solved(**position));
        let Some(&position) = positions.iter().find(is_unsolved).or(positions.last()) else { return };
        let slot = Slot { assignment: assignment.id(), position };
        self.attempts.insert(game.id, slot);
        if let Some(work) = self.work(slot, &game.owner) {
            work.latest = Some(Attempt { game: game.id, moves: 0 });
        }
        self.note_change(game, now);
    }

    pub fn note_change(&mut self, game: &GameState, now: Time) {
        let Some(&slot) = self.attempts.get(&game.id) else { return };
        let Some(assignment) = self.by_id.get_mut(&slot.assignment) else { return };
        // Logging in can put another board of one's own in this one's place.
        if !assignment.positions_of(&game.start, game.owner.person()).contains(&slot.position) {
            return;
        }
        let Some(record) = assignment.change(game.owner.person()) else { return };
        record.work_on(slot.position).note(game);
        if game.status == Status::Solved {
            record.last_win = Some(now);
        }
    }

    pub fn note_ending(&mut self, game: &GameState, now: Time) {
        self.note_change(game, now);
        self.attempts.remove(&game.id);
    }

    /// A student has had help with a board. It counts also for an assignment that may be brought back.
    pub fn note_help(&mut self, player: &Player, board: &Board, assigned: Option<AssignmentId>) {
        let person = player.person();
        let mut slots = Vec::new();
        for (&assignment, stored) in &self.by_id {
            if assigned == Some(assignment) || stored.record(person).is_some() || player.student().is_some() {
                slots.extend(
                    stored
                        .positions_of(board, person)
                        .into_iter()
                        .map(|position| Slot { assignment, position }),
                );
            }
        }
        for slot in slots {
            if let Some(work) = self.work(slot, player) {
                work.helped = true;
            }
        }
    }

    /// What a player did as a guest goes on the record of the student whom they have become.
    pub fn note_login(&mut self, player: &Player) {
        for assignment in self.by_id.values_mut() {
            if let Some(as_guest) = assignment.remove(Person::Guest(player.id)) {
                assignment.enter(player).absorb(as_guest, |game| self.attempts.contains_key(&game));
            }
        }
    }

    /// Takes a quota owner's guests off an assignment, unless they have made a move in it.
    pub fn strike_off(&mut self, id: AssignmentId, quota_owner: QuotaOwner) {
        let Some(assignment) = self.by_id.get_mut(&id) else { return };
        let is_theirs =
            |record: &Record| record.guest.as_ref().is_some_and(|guest| guest.quota_owner() == quota_owner);
        let struck = assignment
            .records()
            .filter(|(_, record)| is_theirs(record) && record.solved() == 0 && record.moves() == 0);
        for person in struck.map(|(person, _)| person).collect::<Vec<_>>() {
            assignment.remove(person);
        }
    }

    /// With `None` for one that has been forgotten.
    pub fn take_unsaved_plans(&mut self) -> BTreeMap<AssignmentId, Option<Plan>> {
        let unsaved = std::mem::take(&mut self.unsaved_plans);
        unsaved.into_iter().map(|id| (id, self.by_id.get(&id).map(|stored| stored.plan().clone()))).collect()
    }

    pub fn take_unsaved_records(&mut self) -> FxHashMap<(AssignmentId, Person), Option<Record>> {
        self.by_id.values_mut().flat_map(Assignment::take_unsaved).collect()
    }
}

//! The term's assignments, and how play goes on their records.

mod assignment;
mod record;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    game::{GameId, GameState, Person, Player, Status, Time},
    protocol::{ErrorCode, Refusal},
    puzzle::{Board, Deal},
    text,
};

pub use assignment::{AssignedBoard, Assignment, AssignmentId, NextBoard, Plan, Slot, Task};
pub use record::{Attempt, Record, Win, Work};

const MAX_TITLED: usize = 200;
/// The most assignments without a title that are kept. An old one is deleted to make room for another.
const MAX_UNTITLED: usize = 50;

/// Where and when somebody plays.
#[derive(Debug, Default)]
pub struct Occasion {
    /// The room's folded name.
    pub room: Arc<str>,
    /// The assignment that is set in the room.
    pub assigned: Option<AssignmentId>,
    pub lesson_time: Time,
    pub unix_time: i64,
}

#[derive(Debug, Default)]
pub struct Assignments {
    by_id: BTreeMap<AssignmentId, Assignment>,
    last_number: u64,
    /// The games in play that count for an assignment. They still do after the next one has been set.
    attempts: FxHashMap<GameId, Slot>,
    /// The assignments that are set in a room whose hints are off.
    without_help: Vec<AssignmentId>,
    unsaved_plans: FxHashSet<AssignmentId>,
    /// This rises whenever somebody starts or ends a board, has help, or logs in.
    revision: u64,
}

impl Assignments {
    pub fn new(stored: Vec<Assignment>, last_number: u64) -> Self {
        let by_id = stored.into_iter().map(|assignment| (assignment.id(), assignment)).collect();
        Self { by_id, last_number, ..Self::default() }
    }

    pub fn get(&self, id: AssignmentId) -> Option<&Assignment> {
        self.by_id.get(&id)
    }

    /// Returns the assignments, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Assignment> {
        self.by_id.values()
    }

    pub fn is_attempt(&self, game: GameId) -> bool {
        self.attempts.contains_key(&game)
    }

    pub fn assigned_board(&self, game: &GameState) -> Option<AssignedBoard> {
        let slot = *self.attempts.get(&game.id)?;
        let assignment = self.get(slot.assignment)?;
        let record = assignment.record(game.owner.person())?;
        let boards = assignment.plan().boards.len();
        let is_left = |&position: &usize| position != slot.position && !assignment.is_done(record, position);
        Some(AssignedBoard {
            slot,
            name: assignment.name(),
            boards,
            left: (0..boards).filter(is_left).count(),
        })
    }

    pub fn titled(&self, title: &str) -> Option<&Assignment> {
        let wanted = text::fold(text::unquoted(title));
        self.iter().find(|stored| stored.plan().title.as_ref().is_some_and(|its| text::fold(its) == wanted))
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn last_number(&self) -> u64 {
        self.last_number
    }

    /// Stores a plan, unless an assignment has its title already, or both are untitled and have the same boards.
    /// The assignments `in_use` in a room are never deleted to make space.
    pub fn add(&mut self, plan: Plan, in_use: &[AssignmentId]) -> Result<AssignmentId, Refusal> {
        let untitled = || self.iter().filter(|stored| stored.plan().title.is_none());
        let known = match &plan.title {
            Some(title) => self.titled(title),
            None => untitled().find(|stored| stored.plan().has_same_boards(&plan)),
        };
        if let Some(known) = known {
            return Ok(known.id());
        }
        if plan.title.is_some() {
            self.check_room_for_title()?;
        } else if untitled().count() >= MAX_UNTITLED {
            let unused = untitled().filter(|stored| !in_use.contains(&stored.id()));
            if let Some(oldest) = unused.min_by_key(|stored| stored.plan().is_open).map(Assignment::id) {
                self.delete(oldest);
            }
        }
        self.last_number += 1;
        let id = AssignmentId(self.last_number);
        self.by_id.insert(id, Assignment::new(id, plan, BTreeMap::new()));
        self.unsaved_plans.insert(id);
        Ok(id)
    }

    fn check_room_for_title(&self) -> Result<(), Refusal> {
        if self.iter().filter(|stored| stored.plan().title.is_some()).count() >= MAX_TITLED {
            return ErrorCode::Busy.refuse(format!(
                "There are {MAX_TITLED} titles already. Delete an assignment, or for a new term use a new data folder."
            ));
        }
        Ok(())
    }

    fn change_plan(&mut self, id: AssignmentId) -> Option<&mut Plan> {
        let assignment = self.by_id.get_mut(&id)?;
        self.unsaved_plans.insert(id);
        Some(assignment.plan_mut())
    }

    pub fn set_open(&mut self, id: AssignmentId, is_open: bool) {
        if let Some(plan) = self.change_plan(id) {
            plan.is_open = is_open;
        }
    }

    pub fn set_title(&mut self, id: AssignmentId, title: Arc<str>) -> Result<(), Refusal> {
        if let Some(other) = self.titled(&title).filter(|other| other.id() != id) {
            return ErrorCode::NameTaken
                .refuse(format!("Assignment {} has that title. Choose another.", other.id().0));
        }
        if self.get(id).is_some_and(|assignment| assignment.plan().title.is_none()) {
            self.check_room_for_title()?;
        }
        if let Some(plan) = self.change_plan(id) {
            plan.title = Some(title);
        }
        Ok(())
    }

    /// Deletes an assignment and every record on it.
    pub fn delete(&mut self, id: AssignmentId) {
        self.by_id.remove(&id);
        self.unsaved_plans.insert(id);
    }

    pub fn forbid_help_with(&mut self, ids: Vec<AssignmentId>) {
        self.without_help = ids;
    }

    /// Returns whether some room's `hints off` covers this board.
    pub fn forbids_help(&self, board: &Board) -> bool {
        self.without_help.iter().filter_map(|&id| self.get(id)).any(|assignment| assignment.includes(board))
    }

    /// Returns the assignments that can be played in a room: its own first, and then the open ones.
    pub fn playable(&self, assigned: Option<AssignmentId>) -> impl Iterator<Item = &Assignment> {
        let open = self.iter().filter(move |stored| stored.plan().is_open && Some(stored.id()) != assigned);
        assigned.and_then(|id| self.get(id)).into_iter().chain(open)
    }

    /// Returns whether a solution of this board could help somebody with an assignment.
    /// People's own boards are searched only in playable assignments.
    pub fn is_set_for_anyone(&self, board: &Board, assigned: Option<AssignmentId>) -> bool {
        let shared = self.iter().filter(|stored| !stored.plan().each);
        shared.chain(self.playable(assigned)).any(|assignment| assignment.includes(board))
    }

    /// Links a restored game to the assignment that it counted for before the restart, and returns that assignment.
    pub fn restore_attempt(&mut self, game: &GameState) -> Option<AssignmentId> {
        let is_it = |work: &Work| work.latest.is_some_and(|latest| latest.game == game.id);
        for (&assignment, stored) in &self.by_id {
            if let Some(record) = stored.record(game.owner.person())
                && let Some(position) = record.work.iter().position(is_it)
            {
                self.attempts.insert(game.id, Slot { assignment, position });
                return Some(assignment);
            }
        }
        None
    }

    /// Returns the player's record, which is created if they have none, and notes the room that they are in.
    fn record_of(&mut self, id: AssignmentId, player: &Player, occasion: &Occasion) -> Option<&mut Record> {
        let assignment = self.by_id.get_mut(&id)?;
        if assignment.record(player.person()).is_none() {
            assignment.drop_excess_guests(|game| self.attempts.contains_key(&game));
        }
        self.revision += 1;
        Some(assignment.record_or_insert(player, &occasion.room))
    }

    pub fn give_own_board(&mut self, slot: Slot, player: &Player, deal: Deal, occasion: &Occasion) {
        if let Some(record) = self.record_of(slot.assignment, player, occasion) {
            let work = record.work_on(slot.position);
            work.par = work.own.get_or_insert_with(|| Box::new(deal)).par;
        }
    }

    /// A student's game has started. From here on it counts for the assignment that they `named`, or else for
    /// the first playable one that has its board.
    pub fn note_start(&mut self, game: &GameState, named: Option<AssignmentId>, occasion: &Occasion) {
        let person = game.owner.person();
        let mut candidates =
            named.and_then(|id| self.get(id)).into_iter().chain(self.playable(occasion.assigned));
        let Some(assignment) = candidates.find(|assignment| assignment.has_board(&game.start, person)) else {
            return;
        };
        drop(candidates);
        let positions = assignment.positions_of(&game.start, person);
        let is_left = |position: &&usize| {
            assignment.record(person).is_none_or(|record| !assignment.is_done(record, **position))
        };
        let Some(&position) = positions.iter().find(is_left).or(positions.last()) else { return };
        let id = assignment.id();
        self.attempts.insert(game.id, Slot { assignment: id, position });
        self.record_of(id, &game.owner, occasion);
        if let Some(assignment) = self.by_id.get_mut(&id) {
            assignment.add_work(person, Some(occasion.unix_time), |record| {
                record.called_away = false;
                record.work_on(position).latest = Some(Attempt { game: game.id, moves: 0 });
            });
        }
        self.note_change(game, occasion);
    }

    pub fn note_change(&mut self, game: &GameState, occasion: &Occasion) {
        let Some(&slot) = self.attempts.get(&game.id) else { return };
        let Some(assignment) = self.by_id.get_mut(&slot.assignment) else { return };
        // Logging in can put another board of one's own in this one's place.
        if !assignment.positions_of(&game.start, game.owner.person()).contains(&slot.position) {
            return;
        }
        assignment.add_work(game.owner.person(), Some(occasion.unix_time), |record| {
            record.work_on(slot.position).note(game);
            if game.status == Status::Solved || (game.is_over() && !game.solvable) {
                record.last_win = Some(occasion.lesson_time);
            }
        });
    }

    pub fn note_ending(&mut self, game: &GameState, occasion: &Occasion) {
        self.note_change(game, occasion);
        if self.attempts.remove(&game.id).is_some() {
            self.revision += 1;
        }
    }

    /// Lists the boards of a player's that help with `board` would newly mark, even in assignments that are closed now.
    fn slots_without_help(
        &self,
        player: &Player,
        board: &Board,
        assigned: Option<AssignmentId>,
    ) -> Vec<Slot> {
        let person = player.person();
        let mut slots = Vec::new();
        for (&assignment, stored) in &self.by_id {
            let record = stored.record(person);
            let is_playable = assigned == Some(assignment) || stored.plan().is_open;
            if !is_playable && record.is_none() && player.student().is_none() {
                continue;
            }
            for position in stored.positions_of(board, person) {
                if record.and_then(|record| record.work.get(position)).is_none_or(|work| !work.helped) {
                    slots.push(Slot { assignment, position });
                }
            }
        }
        slots
    }

    /// Returns an assignment on which this would be the player's first help with a board that they have yet to solve.
    pub fn at_stake_in_help(
        &self,
        player: &Player,
        board: &Board,
        assigned: Option<AssignmentId>,
    ) -> Option<&Assignment> {
        for slot in self.slots_without_help(player, board, assigned) {
            let assignment = self.get(slot.assignment)?;
            let work = assignment.record(player.person()).and_then(|record| record.work.get(slot.position));
            if work.is_none_or(|work| work.best.is_none()) {
                return Some(assignment);
            }
        }
        None
    }

    /// Notes that a player has had help with a board.
    /// Returns whether this is their first help with a board that they have yet to solve.
    pub fn note_help(&mut self, player: &Player, board: &Board, occasion: &Occasion) -> bool {
        let slots = self.slots_without_help(player, board, occasion.assigned);
        let mut is_first = false;
        for slot in slots {
            if let Some(record) = self.record_of(slot.assignment, player, occasion) {
                let work = record.work_on(slot.position);
                work.helped = true;
                is_first |= work.best.is_none();
            }
        }
        is_first
    }

    pub fn note_called_away(&mut self, id: AssignmentId, person: Person) {
        if let Some(record) = self.by_id.get_mut(&id).and_then(|assignment| assignment.record_mut(person)) {
            record.called_away = true;
        }
    }

    /// Moves what a player did as a guest to the record of the student whom they have logged in as.
    pub fn note_login(&mut self, player: &Player, unix_time: i64) {
        self.revision += 1;
        for assignment in self.by_id.values_mut() {
            if let Some(as_guest) = assignment.remove(Person::Guest(player.id)) {
                let finished_at =
                    if assignment.is_finished(&as_guest) { as_guest.finished_at } else { Some(unix_time) };
                assignment.record_or_insert(player, &as_guest.room);
                assignment.add_work(player.person(), finished_at, |record| {
                    record.absorb(as_guest, |game| self.attempts.contains_key(&game))
                });
            }
        }
    }

    /// Takes guests who were kicked out of the figures. What they have played is kept for the report.
    pub fn remove_kicked(&mut self, is_kicked: impl Fn(&Player) -> bool) {
        for assignment in self.by_id.values_mut() {
            let kicked: Vec<Person> =
                assignment.guests().filter(|guest| is_kicked(guest)).map(Player::person).collect();
            for person in kicked {
                let Some(record) = assignment.record_mut(person) else { continue };
                record.kicked = true;
                if record.solved() == 0 && record.moves() == 0 {
                    assignment.remove(person);
                }
            }
        }
    }

    /// Returns the latest guest of this name who has a record, whether or not they are still here.
    pub fn guest_called(&self, name: &str) -> Option<&Player> {
        let wanted = text::fold(name).replace(' ', "-");
        let guests = self.iter().flat_map(Assignment::guests);
        guests.filter(|guest| text::fold(&guest.name()) == wanted).max_by_key(|guest| guest.id)
    }

    /// Returns the plans that have changed since the last call, with `None` for one that was deleted.
    pub fn take_unsaved_plans(&mut self) -> BTreeMap<AssignmentId, Option<Plan>> {
        let unsaved = std::mem::take(&mut self.unsaved_plans);
        unsaved.into_iter().map(|id| (id, self.by_id.get(&id).map(|stored| stored.plan().clone()))).collect()
    }

    pub fn take_unsaved_records(&mut self) -> FxHashMap<(AssignmentId, Person), Option<Record>> {
        self.by_id.values_mut().flat_map(Assignment::take_unsaved).collect()
    }
}

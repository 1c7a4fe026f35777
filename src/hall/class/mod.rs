//! The teacher's hold on the room: the clock, the switches, the assignments and each person's record on them.

mod assignment;
mod progress;
mod record;
mod switches;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use assignment::{Assignment, AssignmentId, NextBoard, Plan, Slot, Task};
pub use progress::{Progress, Stage};
pub use record::{Attempt, Record, Win, Work};
use rustc_hash::{FxHashMap, FxHashSet};
pub use switches::{Switch, Switches};

use super::{Refusal, games::Games};
use crate::{
    game::{Game, GameId, GameState, IllegalMoves, Now, Person, Player, QuotaOwner, Status, Time},
    protocol::ErrorCode,
    puzzle::{Board, Deal},
    text,
};

const MAX_TITLED: usize = 200;
/// Beyond this, the oldest assignment without a title is forgotten.
const MAX_UNTITLED: usize = 50;

/// What a restart keeps of the class, and a new lesson does not.
#[derive(Debug, Clone, Default)]
pub struct SavedClass {
    /// Only those that a teacher has set. The config decides the rest.
    pub switches: BTreeMap<Switch, bool>,
    pub assigned: Option<AssignmentId>,
}

/// Everything that anyone played on an assigned board up to the first win, for grading.
#[derive(Debug, Clone, Default)]
pub struct Tally {
    pub solved: bool,
    pub moves: u64,
    pub illegal_moves: IllegalMoves,
}

impl Tally {
    fn add(&mut self, game: &GameState, illegal_moves: &IllegalMoves) {
        if !self.solved {
            self.solved = game.status == Status::Solved;
            self.moves += game.moves;
            self.illegal_moves.add(illegal_moves);
        }
    }
}

#[derive(Debug)]
pub struct Class {
    now: Now,
    switches: Switches,
    set_by_teacher: BTreeMap<Switch, bool>,
    assignments: BTreeMap<AssignmentId, Assignment>,
    assigned: Option<AssignmentId>,
    last_assignment: u64,
    /// The games in play that count for an assignment. They still do after the next one has been set.
    attempts: FxHashMap<GameId, Slot>,
    tally: Tally,
    unsaved: bool,
    unsaved_plans: FxHashSet<AssignmentId>,
}

impl Class {
    pub fn new(switches: Switches, last_assignment: u64) -> Self {
        Self {
            now: Now { paused: !switches.is_on(Switch::Play), ..Now::default() },
            switches,
            set_by_teacher: BTreeMap::new(),
            assignments: BTreeMap::new(),
            assigned: None,
            last_assignment,
            attempts: FxHashMap::default(),
            tally: Tally::default(),
            unsaved: false,
            unsaved_plans: FxHashSet::default(),
        }
    }

    pub fn restore_assignments(&mut self, stored: Vec<Assignment>) {
        self.assignments.extend(stored.into_iter().map(|assignment| (assignment.id(), assignment)));
    }

    pub fn restore_lesson(&mut self, now: Now, saved: SavedClass) {
        self.now = Now { paused: self.now.paused, ..now };
        for (switch, on) in saved.switches {
            self.set_switch(switch, on);
        }
        self.assigned = saved.assigned;
    }

    /// A restored game counts for what it counted for before.
    pub fn restore_attempt(&mut self, game: &GameState) {
        let is_it = |work: &Work| work.latest.is_some_and(|latest| latest.game == game.id);
        for (&assignment, stored) in &self.assignments {
            if let Some(record) = stored.record(game.owner.person())
                && let Some(position) = record.work.iter().position(is_it)
            {
                self.attempts.insert(game.id, Slot { assignment, position });
            }
        }
    }

    pub fn now(&self) -> Now {
        self.now
    }

    pub fn advance_to(&mut self, real: Time) {
        self.now.advance_to(real);
    }

    pub fn switches(&self) -> Switches {
        self.switches
    }

    /// Returns whether that is a change.
    pub fn set_switch(&mut self, switch: Switch, on: bool) -> bool {
        let is_change = self.switches.is_on(switch) != on;
        self.switches.set(switch, on);
        self.set_by_teacher.insert(switch, on);
        self.now.paused = !self.switches.is_on(Switch::Play);
        self.unsaved = true;
        is_change
    }

    /// The one that `play` deals from.
    pub fn assignment(&self) -> Option<&Assignment> {
        self.assignments.get(&self.assigned?)
    }

    /// Oldest first.
    pub fn assignments(&self) -> impl DoubleEndedIterator<Item = &Assignment> {
        self.assignments.values()
    }

    pub fn titled(&self, title: &str) -> Option<&Assignment> {
        let wanted = text::fold(text::unquoted(title));
        self.assignments()
            .find(|stored| stored.plan().title.as_ref().is_some_and(|its| text::fold(its) == wanted))
    }

    pub fn last_assignment(&self) -> u64 {
        self.last_assignment
    }

    pub fn is_assigned(&self, board: &Board, person: Person) -> bool {
        self.assignment().is_some_and(|assignment| !assignment.positions_of(board, person).is_empty())
    }

    /// Stores a plan. One that is there already, under its title or without one as the same boards, carries on.
    pub fn add(&mut self, plan: Plan) -> Result<AssignmentId, Refusal> {
        let untitled = || self.assignments().filter(|stored| stored.plan().title.is_none());
        let known = match &plan.title {
            Some(title) => self.titled(title),
            None => untitled().find(|stored| stored.plan().has_same_boards(&plan)),
        };
        if let Some(known) = known {
            return Ok(known.id());
        }
        if plan.title.is_some() && self.assignments.len() - untitled().count() >= MAX_TITLED {
            let message =
                format!("There are {MAX_TITLED} titles already. For a new term, use a new data folder.");
            return ErrorCode::Busy.refuse(message);
        }
        let oldest = untitled().next().map(Assignment::id);
        if let Some(oldest) = oldest
            && plan.title.is_none()
            && untitled().count() >= MAX_UNTITLED
        {
            self.assignments.remove(&oldest);
            self.unsaved_plans.insert(oldest);
        }
        self.last_assignment += 1;
        let id = AssignmentId(self.last_assignment);
        self.assignments.insert(id, Assignment::new(id, plan, BTreeMap::new()));
        self.unsaved_plans.insert(id);
        Ok(id)
    }

    pub fn assign(&mut self, id: Option<AssignmentId>) {
        self.assigned = id;
        self.unsaved = true;
    }

    /// The player's work on one board, with a new record for a newcomer.
    fn work(&mut self, slot: Slot, player: &Player) -> Option<&mut Work> {
        let assignment = self.assignments.get_mut(&slot.assignment)?;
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
    pub fn note_start(&mut self, game: &GameState) {
        let Some(assignment) = self.assignment() else { return };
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
        self.note_change(game);
    }

    pub fn note_change(&mut self, game: &GameState) {
        let Some(&slot) = self.attempts.get(&game.id) else { return };
        let Some(assignment) = self.assignments.get_mut(&slot.assignment) else { return };
        // Logging in can put another board of one's own in this one's place.
        if !assignment.positions_of(&game.start, game.owner.person()).contains(&slot.position) {
            return;
        }
        let Some(record) = assignment.change(game.owner.person()) else { return };
        record.work_on(slot.position).note(game);
        if game.status == Status::Solved {
            record.last_win = Some(self.now.lesson);
        }
    }

    pub fn note_ending(&mut self, game: &GameState, illegal_moves: &IllegalMoves) {
        self.note_change(game);
        if self.attempts.remove(&game.id).is_some() {
            self.tally.add(game, illegal_moves);
        }
    }

    /// A student has had help with a board. It counts also for an assignment that may be brought back.
    pub fn note_help(&mut self, player: &Player, board: &Board) {
        let person = player.person();
        let mut slots = Vec::new();
        for (&assignment, stored) in &self.assignments {
            if self.assigned == Some(assignment)
                || stored.record(person).is_some()
                || player.student().is_some()
            {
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
        for assignment in self.assignments.values_mut() {
            if let Some(as_guest) = assignment.remove(Person::Guest(player.id)) {
                assignment.enter(player).absorb(as_guest, |game| self.attempts.contains_key(&game));
            }
        }
    }

    /// Takes a quota owner's guests off the assignment that is set, unless they have made a move in it.
    pub fn strike_off(&mut self, quota_owner: QuotaOwner) {
        let Some(assignment) = self.assigned.and_then(|id| self.assignments.get_mut(&id)) else { return };
        let is_theirs =
            |record: &Record| record.guest.as_ref().is_some_and(|guest| guest.quota_owner() == quota_owner);
        let struck = assignment
            .records()
            .filter(|(_, record)| is_theirs(record) && record.solved() == 0 && record.moves() == 0);
        for person in struck.map(|(person, _)| person).collect::<Vec<_>>() {
            assignment.remove(person);
        }
    }

    /// With the games that are still in play.
    pub fn tally(&self, games: &Games) -> Tally {
        let mut tally = self.tally.clone();
        for game in self.attempts.keys().filter_map(|&game| games.get(game)) {
            tally.add(Game::state(game), &game.illegal_moves);
        }
        tally
    }

    pub fn take_unsaved(&mut self) -> Option<SavedClass> {
        if !std::mem::take(&mut self.unsaved) {
            return None;
        }
        Some(SavedClass { switches: self.set_by_teacher.clone(), assigned: self.assigned })
    }

    /// With `None` for one that has been forgotten.
    pub fn take_unsaved_plans(&mut self) -> BTreeMap<AssignmentId, Option<Plan>> {
        let unsaved = std::mem::take(&mut self.unsaved_plans);
        unsaved
            .into_iter()
            .map(|id| (id, self.assignments.get(&id).map(|stored| stored.plan().clone())))
            .collect()
    }

    pub fn take_unsaved_records(&mut self) -> FxHashMap<(AssignmentId, Person), Option<Record>> {
        self.assignments.values_mut().flat_map(Assignment::take_unsaved).collect()
    }
}

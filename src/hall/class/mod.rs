//! The teacher's hold on the room: the clock, the switches, the assignment and each member's record on it.

mod assignment;
mod progress;
mod switches;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use assignment::{Assignment, AssignmentId, Attempt, Record, Tally, Win};
pub use progress::{Progress, Stage};
pub use switches::{Switch, Switches};

use super::games::Games;
use crate::{
    game::{GameState, Now, Player, PlayerId, Time},
    puzzle::{Board, Deal},
};

/// All of the class that survives a restart, apart from the records.
#[derive(Debug, Clone, Default)]
pub struct SavedClass {
    /// Only those that a teacher has set. The config decides the rest.
    pub switches: BTreeMap<Switch, bool>,
    pub assignment: Option<(AssignmentId, Deal)>,
}

#[derive(Debug)]
pub struct Class {
    now: Now,
    switches: Switches,
    set_by_teacher: BTreeMap<Switch, bool>,
    assignment: Option<Assignment>,
    last_assignment: u64,
    unsaved: bool,
    unsaved_records: BTreeMap<(AssignmentId, PlayerId), Record>,
}

impl Class {
    pub fn new(switches: Switches, last_assignment: u64) -> Self {
        Self {
            now: Now { paused: !switches.is_on(Switch::Play), ..Now::default() },
            switches,
            set_by_teacher: BTreeMap::new(),
            assignment: None,
            last_assignment,
            unsaved: true,
            unsaved_records: BTreeMap::new(),
        }
    }

    pub fn restore(&mut self, now: Now, saved: SavedClass, records: Vec<Record>) {
        self.now = Now { paused: self.now.paused, ..now };
        for (switch, on) in saved.switches {
            self.set_switch(switch, on);
        }
        self.assignment = saved.assignment.map(|(id, deal)| Assignment::new(id, deal, records));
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

    pub fn assignment(&self) -> Option<&Assignment> {
        self.assignment.as_ref()
    }

    /// With the games on the assigned board that are still in play.
    pub fn tally(&self, games: &Games) -> Tally {
        let mut tally = self.assignment.as_ref().map(Assignment::tally).unwrap_or_default();
        for game in games.newest_first().filter(|game| game.state().replay_of.is_none()) {
            if self.is_assigned(&game.state().start) {
                tally.add(game.state(), game.illegal_moves);
            }
        }
        tally
    }

    pub fn last_assignment(&self) -> u64 {
        self.last_assignment
    }

    pub fn is_assigned(&self, board: &Board) -> bool {
        self.assignment.as_ref().is_some_and(|assignment| assignment.deal().board == *board)
    }

    pub fn assign(&mut self, deal: Option<Deal>) {
        self.last_assignment += 1;
        let id = AssignmentId(self.last_assignment);
        self.assignment = deal.map(|deal| Assignment::new(id, deal, Vec::new()));
        self.unsaved = true;
    }

    /// Changes the assignment if it is of this board, and remembers to save the record that comes back.
    fn record_on(&mut self, board: &Board, change: impl FnOnce(&mut Assignment) -> Option<Record>) {
        if let Some(assignment) = &mut self.assignment
            && assignment.deal().board == *board
            && let Some(record) = change(assignment)
        {
            self.unsaved_records.insert((assignment.id(), record.player.id), record);
        }
    }

    /// A student's game has started. Only from then on are its changes noted.
    pub fn note_start(&mut self, game: &GameState) {
        self.record_on(&game.start, |assignment| assignment.note_start(game));
    }

    pub fn note_change(&mut self, game: &GameState) {
        self.record_on(&game.start, |assignment| assignment.note_change(game));
    }

    pub fn note_ending(&mut self, game: &GameState, illegal_moves: u64) {
        self.record_on(&game.start, |assignment| assignment.note_ending(game, illegal_moves));
    }

    /// A student has started something that shows the way on this board.
    pub fn note_help(&mut self, student: &Player, board: &Board) {
        self.record_on(board, |assignment| assignment.note_help(student));
    }

    pub fn take_unsaved(&mut self) -> Option<SavedClass> {
        if !std::mem::take(&mut self.unsaved) {
            return None;
        }
        Some(SavedClass {
            switches: self.set_by_teacher.clone(),
            assignment: self.assignment.as_ref().map(|assignment| (assignment.id(), assignment.deal())),
        })
    }

    pub fn take_unsaved_records(&mut self) -> BTreeMap<(AssignmentId, PlayerId), Record> {
        std::mem::take(&mut self.unsaved_records)
    }
}

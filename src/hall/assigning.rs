//! A teacher's changes to the assignments and the switches. One room's may bind the others.

use std::sync::Arc;

use super::{Hall, RoomState, Switch};
use crate::{
    course::{AssignmentId, Plan},
    game::RoomId,
    protocol::Refusal,
};

impl Hall {
    pub fn add_assignment(&mut self, plan: Plan) -> Result<AssignmentId, Refusal> {
        let in_use: Vec<AssignmentId> = self.rooms.iter().filter_map(RoomState::assigned).collect();
        self.course.assignments.add(plan, &in_use)
    }

    pub fn assign(&mut self, room: RoomId, id: Option<AssignmentId>) {
        self.room(room).assign(id);
        self.enforce_switches();
    }

    pub fn set_assignment_open(&mut self, id: AssignmentId, is_open: bool) {
        self.course.assignments.set_open(id, is_open);
    }

    pub fn set_title(&mut self, id: AssignmentId, title: Arc<str>) -> Result<(), Refusal> {
        self.course.assignments.set_title(id, title)
    }

    pub fn delete_assignment(&mut self, id: AssignmentId) {
        for room in self.rooms.ids() {
            if self.rooms.get(room).assigned() == Some(id) {
                self.assign(room, None);
            }
        }
        self.course.assignments.delete(id);
    }

    pub fn set_switch(&mut self, room: RoomId, switch: Switch, on: bool) {
        self.room(room).set_switch(switch, on);
        self.enforce_switches();
    }

    /// A room's `hints off` holds for its assigned boards in every room.
    pub(super) fn enforce_switches(&mut self) {
        let without_hints = self.rooms.iter().filter(|room| !room.switches().is_on(Switch::Hints));
        self.course.assignments.forbid_help_with(without_hints.filter_map(RoomState::assigned).collect());
        for room in self.rooms.ids() {
            self.room(room).enforce_switches();
        }
    }
}

//! Changes the assignments and the switches. A switch in one room may bind the others.

use std::sync::Arc;

use super::{Hall, RoomState, actions::teaching};
use crate::{
    course::{AssignmentId, Plan},
    game::RoomId,
    protocol::Refusal,
    session::Switch,
};

pub fn add_assignment(hall: &mut Hall, plan: Plan) -> Result<AssignmentId, Refusal> {
    let in_use: Vec<AssignmentId> = hall.rooms.iter().filter_map(RoomState::assigned).collect();
    hall.course.assignments.add(plan, &in_use)
}

pub fn assign(hall: &mut Hall, room: RoomId, id: Option<AssignmentId>) {
    teaching::assign(&mut hall.room(room), id);
    enforce_switches(hall);
}

pub fn set_assignment_open(hall: &mut Hall, id: AssignmentId, is_open: bool) {
    hall.course.assignments.set_open(id, is_open);
}

pub fn set_title(hall: &mut Hall, id: AssignmentId, title: Arc<str>) -> Result<(), Refusal> {
    hall.course.assignments.set_title(id, title)
}

pub fn delete_assignment(hall: &mut Hall, id: AssignmentId) {
    for room in hall.rooms.ids() {
        if hall.rooms.get(room).assigned() == Some(id) {
            assign(hall, room, None);
        }
    }
    hall.course.assignments.delete(id);
}

pub fn set_switch(hall: &mut Hall, room: RoomId, switch: Switch, on: bool) {
    teaching::set_switch(&mut hall.room(room), switch, on);
    enforce_switches(hall);
}

/// Applies the switches everywhere, since a room's `hints off` holds for its assigned boards in every room.
pub fn enforce_switches(hall: &mut Hall) {
    let without_hints = hall.rooms.iter().filter(|room| !room.switches().is_on(Switch::Hints));
    hall.course.assignments.forbid_help_with(without_hints.filter_map(RoomState::assigned).collect());
    for room in hall.rooms.ids() {
        teaching::enforce_switches(&mut hall.room(room));
    }
}

//! Turns a person's connection into a wall.

use super::{Hall, actions::feeds, departures};
use crate::game::ConnectionId;

/// The member goes as on `quit`, so that their token, which may still be on the projector, is void.
pub fn become_wall(hall: &mut Hall, id: ConnectionId) {
    let Some(member) = hall.people.connections.member_of(id) else { return };
    feeds::stop_watching(&mut hall.room_of(id), id);
    departures::forget_member(hall, member);
    hall.people.connections.make_wall(id);
}

//! Turns a person's connection into a wall, and keeps strangers' walls out of a room whose door is closed.

use super::{Hall, actions::feeds, departures};
use crate::{
    game::{ConnectionId, RoomId},
    protocol::{ErrorCode, Refusal},
    session::Switch,
    text::advised,
};

/// A wall shows names and boards, so a closed door stops all but a teacher's and one on the server's own computer.
pub fn check_door(hall: &Hall, id: ConnectionId, room: RoomId) -> Result<(), Refusal> {
    if hall.rooms.get(room).switches().is_on(Switch::Door) || hall.people.connections.is_trusted(id) {
        return Ok(());
    }
    ErrorCode::Forbidden.refuse(advised(
        "That room's door is closed, so a new wall needs the teacher, or the server's own computer.",
        "Type teacher and the key before you type wall.",
    ))
}

/// The member goes as on `quit`, so that their token, which may still be on the projector, is void.
pub fn become_wall(hall: &mut Hall, id: ConnectionId) -> Result<(), Refusal> {
    let Some(member) = hall.people.connections.member_of(id) else { return Ok(()) };
    check_door(hall, id, hall.people.room_of(id))?;
    feeds::stop_watching(&mut hall.room_of(id), id);
    departures::forget_member(hall, member);
    hall.people.connections.make_wall(id);
    Ok(())
}

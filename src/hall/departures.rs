//! Ends connections, and keeps or forgets their members.

use super::{
    Farewell, Hall, Member, Notice,
    actions::{broadcast, feeds, sessions},
};
use crate::{
    game::{ConnectionId, PlayerId},
    session::SessionEvent,
};

/// Ends a connection, and all that was only the connection's.
pub fn close_connection(hall: &mut Hall, id: ConnectionId, farewell: Farewell) {
    feeds::stop_watching(&mut hall.room_of(id), id);
    hall.people.connections.close(id, farewell);
}

/// Ends a connection, and keeps nothing of its member.
pub fn dismiss_connection(hall: &mut Hall, id: ConnectionId, farewell: Farewell) {
    match hall.people.connections.member_of(id) {
        Some(member) => remove_member(hall, member, farewell),
        None => close_connection(hall, id, farewell),
    }
}

/// Ends a connection, or notes that it is gone. Its member waits for `resume`.
pub fn drop_connection(hall: &mut Hall, id: ConnectionId, farewell: Farewell) {
    let now = hall.common.real;
    let kept = hall.people.member_on(id).filter(|member| member.is_inside() && !hall.settings.hold.is_zero());
    let Some(member) = kept else { return dismiss_connection(hall, id, farewell) };
    let player = member.player().clone();
    let room = member.room();
    let game = member.activity().game();
    let race = game.and(member.activity().race()).and_then(|race| hall.rooms.get(room).races.get(race));
    let opponent = race.and_then(|race| race.opponent_of(player.id)).map(|opponent| opponent.id);
    let settled = hall.people.connections.get(id).is_some_and(|connection| connection.is_settled(now));
    close_connection(hall, id, farewell);
    hall.log(|| format!("seat {} ({}) lost its connection", player.id, player.name()));
    if let Some(game) = game {
        broadcast::notify_audience(&mut hall.room(room), game, &Notice::Dropped(player.clone()));
    }
    if let Some(opponent) = opponent {
        hall.people.notify(opponent, Notice::Dropped(player.clone()));
    }
    keep_for_resume(hall, player.id, settled);
}

pub fn keep_for_resume(hall: &mut Hall, member: PlayerId, settled: bool) {
    let Some(room) = hall.people.members.get(member).map(Member::room) else { return };
    if let Some(surplus) = hall.people.members.hold(member, settled, hall.now_in(room).lesson) {
        remove_member(hall, surplus, Farewell::Quit);
    }
}

/// Removes a member for good.
pub fn remove_member(hall: &mut Hall, id: PlayerId, farewell: Farewell) {
    if let Some(connection) = hall.people.members.connection_of(id) {
        close_connection(hall, connection, farewell);
    }
    forget_member(hall, id);
}

pub fn forget_member(hall: &mut Hall, id: PlayerId) {
    let Some(room) = hall.people.members.get(id).map(Member::room) else { return };
    sessions::send(&mut hall.room(room), id, SessionEvent::LeaveRoom);
    if let Some(player) = hall.people.members.remove(id) {
        hall.people.names.release(&player);
        sessions::forget_player(&mut hall.room(room), &player);
    }
}

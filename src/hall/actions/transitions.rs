//! Applies a transition of the state machine to a room. Nothing here ends a game, so nothing here re-enters.

use super::broadcast;
use crate::{
    game::{ConnectionId, GameId, PlayerId, RaceId},
    hall::Room,
    session::{self, SessionEvent, Target, Transition},
};

/// This is the one place where a member's activity changes. It returns the game that the caller must now end.
pub(super) fn change_activity(room: &mut Room, member: PlayerId, event: SessionEvent) -> Option<GameId> {
    let before = room.people.members.get(member)?.activity();
    let Transition { next, gives_up, clears_view } = session::transition(before, event)?;
    room.people.members.set_activity(member, next);
    if let Some(connection) = room.people.members.connection_of(member) {
        if clears_view {
            room.state.watchers.forget(connection);
        }
        point_feed(room, connection, next.target());
    }
    if before.race() != next.race() {
        change_race(room, member, before.race(), next.race());
    }
    broadcast::wake_followers(room, member);
    gives_up
}

fn change_race(room: &mut Room, member: PlayerId, left: Option<RaceId>, entered: Option<RaceId>) {
    if let Some(race) = entered.and_then(|race| room.state.races.get_mut(race)) {
        race.note_entered(member);
    }
    if let Some(race) = left.and_then(|race| room.state.races.get_mut(race)) {
        let ends_it = race.cannot_go_on_without(member);
        race.note_left(member);
        if ends_it {
            let race = race.id();
            room.common.deserted_races.push((room.id(), race));
        }
    }
}

/// Has a connection be sent the boards of this target, or of none.
pub(super) fn point_feed(room: &mut Room, id: ConnectionId, target: Option<Target>) {
    let (watchers, view) = room.state.watchers_and_view(room.people, room.common.real);
    if let Some(connection) = room.people.connections.get(id) {
        watchers.turn(id, connection, target, view);
    }
}

/// Sends a spectator to the lobby, or blanks a wall, because what it watched has gone.
pub(super) fn end_view(room: &mut Room, id: ConnectionId) {
    match room.people.connections.member_of(id) {
        Some(member) => _ = change_activity(room, member, SessionEvent::TargetGone),
        None => point_feed(room, id, None),
    }
}

/// Ends the view of everyone who watches something that has gone. Those who are away find out on resuming.
pub(super) fn release_watchers(room: &mut Room, target: Target) {
    for connection in room.state.watchers.following(target).collect::<Vec<_>>() {
        end_view(room, connection);
        room.state.watchers.mark_target_gone(connection);
        room.people.connections.wake(connection);
    }
}

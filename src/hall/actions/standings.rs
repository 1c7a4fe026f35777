//! Publishes the standings of a race while it runs, and its result at the end.

use super::transitions;
use crate::{
    game::{ConnectionId, PlayerId, RaceId},
    hall::{Finished, Member, Room, races::Scoreboard},
    session::{SessionEvent, Target},
};

/// Tells those who follow a race or a comparison, if its standings have changed.
pub fn publish(room: &mut Room, id: RaceId) {
    for connection in take_followers_with_news(room, id) {
        room.people.connections.wake(connection);
    }
}

/// Publishes the standings, and returns the connections that have to be woken.
pub fn take_followers_with_news(room: &mut Room, id: RaceId) -> Vec<ConnectionId> {
    if !room.state.scoreboard_mut(id).is_some_and(Scoreboard::publish) {
        return Vec::new();
    }
    room.state.races.mark_unsaved(id);
    room.state.watchers.following(Target::Race(id)).collect()
}

/// Stores the standings and shows them to `members` and to all who watch, who go back to the lobby.
pub fn publish_result(room: &mut Room, scoreboard: &mut Scoreboard, members: Vec<PlayerId>) {
    let id = scoreboard.id();
    scoreboard.finish();
    let head = scoreboard.current();
    for member in members {
        let Some(activity) = room.view().member(member).map(Member::activity) else { continue };
        // Someone who has gone on to another race would take this for news of that one.
        if activity.race().is_some_and(|race| race != id) {
            continue;
        }
        transitions::change_activity(room, member, SessionEvent::RaceEnded(id));
        let result = Box::new(scoreboard.view(head.clone(), Some(member), &room.state.games));
        match room.people.members.connection_of(member) {
            Some(connection) => room.people.connections.tell_result(connection, result),
            None => room.people.members.keep_result(member, result),
        }
    }
    for connection in room.state.watchers.following(Target::Race(id)).collect::<Vec<_>>() {
        transitions::end_view(room, connection);
        room.people
            .connections
            .tell_result(connection, Box::new(scoreboard.view(head.clone(), None, &room.state.games)));
    }
    let Some(record) = scoreboard.record() else { return };
    room.common.outcomes.push(Finished::Race(Box::new(record)));
    room.state.watchers.note_finished(&head, room.common.real);
    room.log(|| format!("{} {id} ended: {} of {} solved it", head.kind.name(), head.solved, head.racers()));
}

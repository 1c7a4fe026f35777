//! Publishes the standings of a race while it runs, and its result at the end.

use std::collections::BTreeSet;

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
    let mut followers: Vec<ConnectionId> = room.state.watchers.following(Target::Race(id)).collect();
    if let Some(scoreboard) = room.view().scoreboard(id) {
        followers.extend(followers_of_players(room, scoreboard));
    }
    followers
}

/// Lists those who see a race side by side because they watch somebody in it.
fn followers_of_players(room: &Room, scoreboard: &Scoreboard) -> BTreeSet<ConnectionId> {
    if !scoreboard.kind().is_side_by_side() {
        return BTreeSet::new();
    }
    let players = scoreboard.racers().map(|racer| &racer.player).chain([scoreboard.host()]);
    let members = players.filter(|player| !player.is_house_bot());
    members.flat_map(|player| room.state.watchers.following(Target::Player(player.id))).collect()
}

/// Stores a finished race, and shows it to `members` and to all who watch. Those who were in it go back to the lobby.
pub fn publish_result(room: &mut Room, scoreboard: &Scoreboard, members: Vec<PlayerId>) {
    let id = scoreboard.id();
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
    let mut spectators = followers_of_players(room, scoreboard);
    for connection in room.state.watchers.following(Target::Race(id)).collect::<Vec<_>>() {
        transitions::end_view(room, connection);
        spectators.insert(connection);
    }
    for connection in spectators {
        let result = Box::new(scoreboard.view(head.clone(), None, &room.state.games));
        room.people.connections.tell_result(connection, result);
    }
    let Some(record) = scoreboard.record() else { return };
    room.common.outcomes.push(Finished::Race(Box::new(record)));
    room.state.watchers.note_finished(&head, room.common.real);
    room.log(|| format!("{} {id} ended: {} of {} solved it", head.kind.name(), head.solved, head.racers()));
}

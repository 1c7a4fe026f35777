//! Sends events to the state machine of a member, and gives up what it says to let go.

use super::{challenge_endings, games, transitions};
use crate::{
    game::{ConnectionId, Player, PlayerId},
    hall::{Room, Subject},
    session::{Activity, SessionEvent, Target},
};

/// Sends an event to a member's state machine, and ends any game that they give up by it.
pub fn send(room: &mut Room, member: PlayerId, event: SessionEvent) {
    if let Some(game) = transitions::change_activity(room, member, event) {
        games::end_game(room, game);
    }
}

pub fn watch(room: &mut Room, id: ConnectionId, target: Target) {
    if let Some(member) = room.people.connections.member_of(id) {
        send(room, member, SessionEvent::Watch(target));
    } else {
        // A wall is no member, and so has nothing but a view.
        room.state.watchers.forget(id);
        transitions::point_feed(room, id, Some(target));
    }
}

/// Takes up what a member was doing before they dropped, if that is still there.
pub fn resume_activity(room: &mut Room, id: ConnectionId, member: PlayerId) {
    let activity = room.activity_on(id);
    let has_gone = activity.target().is_some_and(|target| !room.view().exists(target));
    send(room, member, if has_gone { SessionEvent::TargetGone } else { SessionEvent::Resume });
    if let Activity::Playing(game) = activity {
        // A game that a stop cut off is in play again.
        room.state.games.mark_unsaved(game);
        games::seek_par(room, member, Subject::Game(game));
    }
    room.people.connections.wake(id);
}

/// Forgets a member or a house bot who has left the room.
pub fn forget_player(room: &mut Room, player: &Player) {
    challenge_endings::end_those_of_leaver(room, player);
    room.state.chat.forget_player(player.id);
    room.state.games.forget_player(player.id);
    room.state.watchers.forget_player(player.id);
    transitions::release_watchers(room, Target::Player(player.id));
}

//! Ends the challenges that lead to no duel, and tells both sides why.

use crate::{
    game::{Player, PlayerId},
    hall::{ChallengeEnd, Notice, Room},
};

/// Ends a player's challenge, if they have one. The `asker` is not told, because they get a reply.
pub fn end_challenge(room: &mut Room, challenger: PlayerId, reason: &ChallengeEnd, asker: Option<PlayerId>) {
    let Some(challenge) = room.state.challenges.remove(challenger) else { return };
    for player in [&challenge.from].into_iter().chain(challenge.to()) {
        if Some(player.id) != asker {
            let is_own = player.id == challenger;
            let ended =
                Notice::ChallengeEnded { challenge: challenge.clone(), reason: reason.clone(), is_own };
            room.people.notify_now_or_on_return(player.id, ended);
        }
    }
}

pub fn end_lapsed(room: &mut Room) {
    let now = room.now().lesson;
    room.state.challenges.forget_old_refusals(now);
    let lapsed = room.state.challenges.iter().filter(|challenge| now >= challenge.lapses_at);
    for challenger in lapsed.map(|challenge| challenge.from.id).collect::<Vec<_>>() {
        end_challenge(room, challenger, &ChallengeEnd::Lapsed, None);
    }
}

pub fn end_all(room: &mut Room, reason: &ChallengeEnd) {
    for challenger in room.state.challenges.iter().map(|challenge| challenge.from.id).collect::<Vec<_>>() {
        end_challenge(room, challenger, reason, None);
    }
}

pub fn end_those_of_leaver(room: &mut Room, leaver: &Player) {
    for challenge in room.state.challenges.involving(leaver.id) {
        end_challenge(room, challenge.from.id, &ChallengeEnd::Left(leaver.clone()), None);
    }
    room.state.challenges.forget_player(leaver.id);
}

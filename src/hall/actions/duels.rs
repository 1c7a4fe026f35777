//! Opens and ends challenges, and turns an accepted one into a private race of two.

use std::sync::Arc;

use super::{challenge_endings::end_challenge, racing};
use crate::{
    game::{Player, PlayerId},
    hall::{Challenge, ChallengeEnd, DuelRequest, Notice, RaceRules, Room, challenges::CHALLENGE_LASTS},
    puzzle::Deal,
};

pub fn open_challenge(room: &mut Room, from: &Player, request: DuelRequest, deal: Deal) -> Arc<Challenge> {
    let lapses_at = room.now().lesson + CHALLENGE_LASTS;
    let challenge = Arc::new(Challenge { from: from.clone(), request, deal, lapses_at });
    room.state.challenges.insert(challenge.clone());
    if let Some(recipient) = challenge.to() {
        let game_at_stake = room.state.games.current_of(recipient.id).map(|game| game.id);
        room.people.notify(recipient.id, Notice::Challenged { challenge: challenge.clone(), game_at_stake });
    }
    challenge
}

pub fn decline(room: &mut Room, challenger: PlayerId, recipient: PlayerId) {
    room.state.challenges.note_declined(challenger, recipient, room.now().lesson);
    end_challenge(room, challenger, &ChallengeEnd::Declined, Some(recipient));
}

/// Starts the countdown of a duel on the puzzle and the board of `terms`, which gives up both players' games.
pub fn start_duel(room: &mut Room, challenger: &Player, accepter: &Player, terms: &DuelRequest, deal: Deal) {
    room.state.challenges.remove(challenger.id);
    end_challenge(room, accepter.id, &ChallengeEnd::Withdrawn, None);
    let ended_game = room.state.games.current_of(challenger.id).map(|game| game.id);
    let accepted = Notice::ChallengeAccepted { by: accepter.clone(), goal: deal.board.goal(), ended_game };
    room.people.notify(challenger.id, accepted);
    let rules = RaceRules::duel(terms.puzzle_or_default(), accepter.clone());
    racing::open_race(room, challenger, &rules, deal, &[], None);
}

/// Lists a program in the lobby as an opponent, for as long as it stays in the room.
pub fn offer_bot(room: &mut Room, bot: PlayerId) {
    room.state.challenges.add_waiting_bot(bot);
}

//! A room's open challenges, its running scores, and the attached bots that wait for an opponent.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use rustc_hash::FxHashMap;

use super::Challenge;
use crate::game::{PlayerId, Time};

/// A challenge lapses after this long, and somebody who declined is left in peace for as long again.
pub const CHALLENGE_LASTS: Duration = Duration::from_secs(60);

/// A player's duels against their latest opponent.
#[derive(Debug, Clone, Copy)]
struct Score {
    opponent: PlayerId,
    won: u32,
    lost: u32,
}

#[derive(Debug, Default)]
pub struct Challenges {
    /// Each challenger has one at most. Its number gives the order in which they were made.
    by_challenger: FxHashMap<PlayerId, (u64, Arc<Challenge>)>,
    /// The challenges to anyone come first, under `None`.
    by_recipient: BTreeMap<(Option<PlayerId>, u64), Arc<Challenge>>,
    last_number: u64,
    /// A challenger may not ask somebody who declined again before this time.
    declined_until: FxHashMap<(PlayerId, PlayerId), Time>,
    scores: FxHashMap<PlayerId, Score>,
    waiting_bots: BTreeSet<PlayerId>,
}

fn recipient_of(challenge: &Challenge) -> Option<PlayerId> {
    challenge.to().map(|recipient| recipient.id)
}

impl Challenges {
    pub fn made_by(&self, challenger: PlayerId) -> Option<&Arc<Challenge>> {
        self.by_challenger.get(&challenger).map(|(_, challenge)| challenge)
    }

    /// Lists the challenges to this player, or those to anyone, oldest first.
    pub fn made_to(&self, recipient: Option<PlayerId>) -> impl DoubleEndedIterator<Item = &Arc<Challenge>> {
        self.by_recipient.range((recipient, 0)..=(recipient, u64::MAX)).map(|(_, challenge)| challenge)
    }

    /// Lists the challenges to a player, oldest first, and then their own.
    pub fn involving(&self, player: PlayerId) -> Vec<Arc<Challenge>> {
        self.made_to(Some(player)).chain(self.made_by(player)).cloned().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Challenge>> {
        self.by_recipient.values()
    }

    pub fn insert(&mut self, challenge: Arc<Challenge>) {
        self.remove(challenge.from.id);
        self.last_number += 1;
        self.by_recipient.insert((recipient_of(&challenge), self.last_number), challenge.clone());
        self.by_challenger.insert(challenge.from.id, (self.last_number, challenge));
    }

    pub fn remove(&mut self, challenger: PlayerId) -> Option<Arc<Challenge>> {
        let (number, challenge) = self.by_challenger.remove(&challenger)?;
        self.by_recipient.remove(&(recipient_of(&challenge), number))
    }

    pub fn note_declined(&mut self, challenger: PlayerId, recipient: PlayerId, now: Time) {
        self.declined_until.insert((challenger, recipient), now + CHALLENGE_LASTS);
    }

    pub fn has_declined(&self, challenger: PlayerId, recipient: PlayerId, now: Time) -> bool {
        self.declined_until.get(&(challenger, recipient)).is_some_and(|&until| now < until)
    }

    pub fn forget_old_refusals(&mut self, now: Time) {
        self.declined_until.retain(|_, until| now < *until);
    }

    /// Counts the duels that `player` has won against `opponent`. The score lasts while either plays nobody else.
    pub fn wins(&self, player: PlayerId, opponent: PlayerId) -> u32 {
        if let Some(own) = self.scores.get(&player).filter(|score| score.opponent == opponent) {
            return own.won;
        }
        self.scores.get(&opponent).filter(|score| score.opponent == player).map_or(0, |theirs| theirs.lost)
    }

    pub fn note_win(&mut self, winner: PlayerId, loser: PlayerId) {
        let won = self.wins(winner, loser) + 1;
        let lost = self.wins(loser, winner);
        self.scores.insert(winner, Score { opponent: loser, won, lost });
        self.scores.insert(loser, Score { opponent: winner, won: lost, lost: won });
    }

    pub fn add_waiting_bot(&mut self, bot: PlayerId) {
        self.waiting_bots.insert(bot);
    }

    pub fn is_a_waiting_bot(&self, player: PlayerId) -> bool {
        self.waiting_bots.contains(&player)
    }

    pub fn waiting_bots(&self) -> impl Iterator<Item = PlayerId> {
        self.waiting_bots.iter().copied()
    }

    /// Forgets somebody who has left the room. Their challenges must have ended.
    pub fn forget_player(&mut self, player: PlayerId) {
        self.scores.remove(&player);
        self.waiting_bots.remove(&player);
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.by_challenger.is_empty()
            && self.by_recipient.is_empty()
            && self.declined_until.is_empty()
            && self.scores.is_empty()
            && self.waiting_bots.is_empty()
    }
}

//! The last things said anywhere in a room, for its desk and for `reply`. They are never saved.

use std::{collections::VecDeque, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    game::{Player, PlayerId},
    hall::{Addressee, Speech},
};

const KEPT: usize = 200;

#[derive(Debug, Default)]
pub struct ChatLog {
    lines: VecDeque<Arc<Speech>>,
    /// The number of lines ever added, including those that are no longer kept.
    total: usize,
    /// Each member's `reply` goes to this player.
    last_told_by: FxHashMap<PlayerId, Player>,
    /// A member's first `tell` warns that teachers see it too, so the room remembers who has sent one.
    tellers: FxHashSet<PlayerId>,
}

impl ChatLog {
    pub fn add(&mut self, speech: Arc<Speech>) {
        if let Some(Addressee::Person(_)) = speech.to {
            self.tellers.insert(speech.from.id);
        }
        if self.lines.len() == KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back(speech);
        self.total += 1;
    }

    pub fn note_told(&mut self, recipient: PlayerId, speaker: &Player) {
        self.last_told_by.insert(recipient, speaker.clone());
    }

    pub fn last_to_tell(&self, member: PlayerId) -> Option<&Player> {
        self.last_told_by.get(&member)
    }

    pub fn has_used_tell(&self, member: PlayerId) -> bool {
        self.tellers.contains(&member)
    }

    pub fn forget_player(&mut self, player: PlayerId) {
        self.last_told_by.remove(&player);
        self.tellers.remove(&player);
    }

    pub fn total(&self) -> usize {
        self.total
    }

    /// Returns the lines added since the log's total was `total`.
    pub fn since(&self, total: usize) -> impl Iterator<Item = &Arc<Speech>> {
        let new = self.total.saturating_sub(total);
        self.lines.iter().skip(self.lines.len().saturating_sub(new))
    }
}

//! Members without a connection: who expires when, and who gives way when there are too many.

use std::collections::BTreeMap;

use crate::game::{PlayerId, QuotaOwner, RoomId, Time, shares::Shares};

const MAX_AWAY: usize = 3000;

/// What a member would lose by being forgotten.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EvictionRank {
    Nothing,
    /// The member would lose a chosen name, a game or a place in a race.
    Something,
    /// The member has something to lose, and had been connected for a while.
    Settled,
}

#[derive(Debug, Default)]
pub struct Away {
    longest_first: BTreeMap<(RoomId, Time, PlayerId), (QuotaOwner, EvictionRank)>,
    shares: Shares<(EvictionRank, Time, PlayerId)>,
}

impl Away {
    pub fn len(&self) -> usize {
        self.longest_first.len()
    }

    pub fn insert(
        &mut self,
        member: PlayerId,
        room: RoomId,
        since: Time,
        quota_owner: QuotaOwner,
        eviction_rank: EvictionRank,
    ) {
        self.longest_first.insert((room, since, member), (quota_owner, eviction_rank));
        self.shares.insert(quota_owner, (eviction_rank, since, member));
    }

    pub fn remove(&mut self, member: PlayerId, room: RoomId, since: Time) {
        if let Some((quota_owner, eviction_rank)) = self.longest_first.remove(&(room, since, member)) {
            self.shares.remove(quota_owner, (eviction_rank, since, member));
        }
    }

    /// Returns the member to forget, if too many are away.
    pub fn choose_member_to_forget(&self) -> Option<PlayerId> {
        if self.len() <= MAX_AWAY {
            return None;
        }
        self.shares.weakest().map(|(_, _, member)| member)
    }

    pub fn since_at_most(&self, room: RoomId, latest: Time) -> Vec<PlayerId> {
        let due =
            self.longest_first.range((room, Time::ZERO, PlayerId(0))..=(room, latest, PlayerId(u64::MAX)));
        due.map(|(&(_, _, member), _)| member).collect()
    }
}

//! Members without a connection, in the order in which they dropped.

use std::collections::{BTreeMap, BTreeSet};

use crate::game::{PlayerId, Time};

/// For each stake. Churn fills only the lower ones, so it pushes out no student.
const MAX_AWAY: usize = 1000;

/// What a member would lose by being forgotten.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stake {
    Nothing,
    /// A name, a game or a place in a race.
    Something,
    /// The same, after having been here for a while.
    Settled,
}

#[derive(Debug, Default)]
pub struct Away(BTreeMap<Stake, BTreeSet<(Time, PlayerId)>>);

impl Away {
    pub fn len(&self) -> usize {
        self.0.values().map(BTreeSet::len).sum()
    }

    pub fn insert(&mut self, member: PlayerId, since: Time, stake: Stake) {
        self.0.entry(stake).or_default().insert((since, member));
    }

    pub fn remove(&mut self, member: PlayerId, since: Time) {
        for queue in self.0.values_mut() {
            queue.remove(&(since, member));
        }
    }

    /// The one who has been away longest, if there are too many with this stake.
    pub fn surplus(&self, stake: Stake) -> Option<PlayerId> {
        let queue = self.0.get(&stake).filter(|queue| queue.len() > MAX_AWAY)?;
        queue.first().map(|&(_, member)| member)
    }

    pub fn since_at_most(&self, latest: Time) -> Vec<PlayerId> {
        let expired = self.0.values().flat_map(|queue| queue.range(..=(latest, PlayerId(u64::MAX))));
        expired.map(|&(_, member)| member).collect()
    }
}

//! The memory that all searches share.

use std::{collections::BTreeMap, time::Duration};

use rustc_hash::FxHashMap;

use super::BotGroup;
use crate::{
    game::{BotGroupId, QuotaOwner},
    hall::shares,
};

const MAX_BYTES: usize = 250_000_000;
/// Past this, only the largest few of the searches at full speed go on. They soon end, and free what they hold.
const TIGHT_BYTES: usize = 100_000_000;
const FEW: usize = 4;
/// A search this small never waits.
const SMALL_BYTES: usize = 100_000;
pub const WAIT: Duration = Duration::from_millis(100);

/// Which of the groups at full speed must wait.
pub struct Waiting {
    below_bytes: usize,
}

impl Waiting {
    pub fn among(groups: &BTreeMap<BotGroupId, BotGroup>, bytes: usize) -> Self {
        if bytes <= TIGHT_BYTES {
            return Self { below_bytes: 0 };
        }
        let flat_out = groups.values().filter(|group| group.pacing.is_flat_out());
        let mut sizes: Vec<usize> = flat_out.map(BotGroup::search_bytes).collect();
        sizes.sort_unstable();
        Self { below_bytes: sizes.into_iter().nth_back(FEW - 1).unwrap_or(0) }
    }

    pub fn includes(&self, group: &BotGroup) -> bool {
        !group.is_teachers() && (SMALL_BYTES..self.below_bytes).contains(&group.search_bytes())
    }
}

/// While they hold too much: the largest group of whoever holds the most.
pub fn crowded_out(groups: &BTreeMap<BotGroupId, BotGroup>, bytes: usize) -> Option<BotGroupId> {
    if bytes <= MAX_BYTES {
        return None;
    }
    let mut held: FxHashMap<Option<QuotaOwner>, usize> = FxHashMap::default();
    for group in groups.values().filter(|group| group.search_bytes() > 0) {
        *held.entry(group.quota_owner()).or_default() += group.search_bytes();
    }
    let claim = |&(quota_owner, bytes): &(Option<QuotaOwner>, usize)| {
        quota_owner.map(|quota_owner| shares::claim(quota_owner, bytes))
    };
    let (weakest, _) = held.into_iter().min_by_key(claim)?;
    let theirs = groups.iter().filter(|(_, group)| group.quota_owner() == weakest);
    theirs.max_by_key(|(_, group)| group.search_bytes()).map(|(&id, _)| id)
}

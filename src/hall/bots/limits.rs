//! What the bots of all rooms share: their number, a core's time, and the memory for searches.

use std::{cmp::Reverse, time::Duration};

use rustc_hash::FxHashMap;

use super::BotGroup;
use crate::{
    game::{
        BotGroupId, Player, PlayerId, QuotaOwner,
        shares::{self, Shares},
    },
    protocol::{ErrorCode, Refusal},
};

const MAX_GROUPS: usize = 1000;
/// Groups at full speed take turns of this length, so together they use the same small share of a core.
const TURN: Duration = Duration::from_millis(1);
const MAX_BYTES: usize = 250_000_000;
/// Above this much search memory, only the few largest full-speed searches go on, so that they end and free theirs.
const TIGHT_BYTES: usize = 100_000_000;
const FEW: usize = 4;
/// A search this small never waits.
const SMALL_BYTES: usize = 100_000;
pub const WAIT_FOR_MEMORY: Duration = Duration::from_millis(100);

/// An iterator over every bot group in the hall.
pub trait AllGroups<'a>: Iterator<Item = (BotGroupId, &'a BotGroup)> + Clone {}
impl<'a, T: Iterator<Item = (BotGroupId, &'a BotGroup)> + Clone> AllGroups<'a> for T {}

/// Returns the groups that must stop so that `starter` can have `count` more. At one address, the member who has most
/// loses one first.
pub fn groups_to_give_way<'a>(
    all: impl AllGroups<'a>,
    starter: &Player,
    count: usize,
) -> Result<Vec<BotGroupId>, Refusal> {
    let running = all.filter_map(|(id, group)| Some((id, group.quota_owner()?, group.starter()?.id)));
    let surplus = (running.clone().count() + count).saturating_sub(MAX_GROUPS).min(count);
    if surplus == 0 {
        return Ok(Vec::new());
    }
    let first_new = u64::MAX - count as u64;
    let asked_for = (first_new..u64::MAX).map(|id| (BotGroupId(id), starter.quota_owner(), starter.id));
    let mut started: FxHashMap<PlayerId, usize> = FxHashMap::default();
    let mut shares = Shares::default();
    let mut owners = FxHashMap::default();
    for (id, quota_owner, member) in running.chain(asked_for) {
        let nth = started.entry(member).or_default();
        *nth += 1;
        shares.insert(quota_owner, Reverse((*nth, id)));
        owners.insert(id, quota_owner);
    }
    let mut displaced = Vec::new();
    for _ in 0..surplus {
        let Some(key @ Reverse((_, id))) = shares.weakest().filter(|Reverse((_, id))| id.0 < first_new)
        else {
            return ErrorCode::Busy.refuse("The hall has all the bots that it can hold. Try again later.");
        };
        shares.remove(owners[&id], key);
        displaced.push(id);
    }
    Ok(displaced)
}

/// Returns the least time between two of a group's moves, or `None` while it must wait for memory. `bytes` is the
/// memory that all searches hold.
pub fn min_move_interval<'a>(group: &BotGroup, all: impl AllGroups<'a>, bytes: usize) -> Option<Duration> {
    if !group.pacing.is_flat_out() {
        return Some(Duration::ZERO);
    }
    let flat_out = all.map(|(_, group)| group).filter(|group| group.pacing.is_flat_out());
    let mut least_going_on = 0;
    if bytes > TIGHT_BYTES {
        let mut sizes: Vec<usize> = flat_out.clone().map(BotGroup::search_bytes).collect();
        sizes.sort_unstable();
        least_going_on = sizes.into_iter().nth_back(FEW - 1).unwrap_or(0);
    }
    let waits = |group: &BotGroup| {
        !group.is_teachers() && (SMALL_BYTES..least_going_on).contains(&group.search_bytes())
    };
    if waits(group) {
        return None;
    }
    let bots: usize = flat_out.filter(|group| !waits(group)).map(|group| group.bots().len()).sum();
    Some(TURN * bots.max(1) as u32)
}

/// Returns the group to stop when searches hold too much memory: the largest of the owner with the weakest claim.
pub fn choose_group_to_evict<'a>(all: impl AllGroups<'a>, bytes: usize) -> Option<BotGroupId> {
    if bytes <= MAX_BYTES {
        return None;
    }
    let mut held: FxHashMap<Option<QuotaOwner>, usize> = FxHashMap::default();
    for (_, group) in all.clone().filter(|(_, group)| group.search_bytes() > 0) {
        *held.entry(group.quota_owner()).or_default() += group.search_bytes();
    }
    let claim =
        |&(owner, bytes): &(Option<QuotaOwner>, usize)| owner.map(|owner| shares::claim(owner, bytes));
    let (weakest, _) = held.into_iter().min_by_key(claim)?;
    let theirs = all.filter(|(_, group)| group.quota_owner() == weakest);
    theirs.max_by_key(|(_, group)| group.search_bytes()).map(|(id, _)| id)
}

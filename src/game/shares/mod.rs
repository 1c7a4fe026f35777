//! The one rule for every limit that the room shares: whoever holds the most gives way.
//!
//! Teachers come first, then students who have logged in, then guests. Guests count by address, so
//! more connections win nobody more. What one quota owner has goes in the order of its keys, lowest first,
//! which is how a class behind one address is still told apart from a flood behind the same one.

#[cfg(test)]
mod tests;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::game::QuotaOwner;

/// Returns the strength of an owner's claim to `held` items. The owner with the weakest claim gives way.
pub fn claim(quota_owner: QuotaOwner, held: usize) -> impl Ord {
    (quota_owner.precedence(), Reverse(held))
}

/// The keys that each quota owner holds of one limited resource. No set is empty.
#[derive(Debug)]
pub struct Shares<K>(BTreeMap<QuotaOwner, BTreeSet<K>>);

impl<K> Default for Shares<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Copy> Shares<K> {
    pub fn insert(&mut self, quota_owner: QuotaOwner, key: K) {
        self.0.entry(quota_owner).or_default().insert(key);
    }

    pub fn remove(&mut self, quota_owner: QuotaOwner, key: K) {
        let Some(keys) = self.0.get_mut(&quota_owner) else { return };
        keys.remove(&key);
        if keys.is_empty() {
            self.0.remove(&quota_owner);
        }
    }

    pub fn has_guests(&self) -> bool {
        self.0.keys().any(|quota_owner| matches!(quota_owner, QuotaOwner::Guest(_)))
    }

    /// Returns the key that gives way next.
    pub fn weakest(&self) -> Option<K> {
        let weakest_of_each = self
            .0
            .iter()
            .filter_map(|(&quota_owner, keys)| Some((claim(quota_owner, keys.len()), *keys.first()?)));
        weakest_of_each.min().map(|(_, key)| key)
    }

    /// Returns the key that gives way to a newcomer, or `None` if the newcomer must give way.
    pub fn displaced_by(&mut self, quota_owner: QuotaOwner, key: K) -> Option<K> {
        self.insert(quota_owner, key);
        let weakest = self.weakest();
        self.remove(quota_owner, key);
        weakest.filter(|&weakest| weakest != key)
    }
}

impl<K: Ord + Copy> FromIterator<(QuotaOwner, K)> for Shares<K> {
    fn from_iter<I: IntoIterator<Item = (QuotaOwner, K)>>(items: I) -> Self {
        let mut shares = Self::default();
        for (quota_owner, key) in items {
            shares.insert(quota_owner, key);
        }
        shares
    }
}

/// Keeps the `room` items with the strongest claims, in their order, and drops the rest.
pub fn fit<T, K: Ord>(items: &mut Vec<T>, room: usize, share: impl Fn(&T) -> (QuotaOwner, K)) {
    if items.len() <= room {
        return;
    }
    let mut ranked: Vec<(QuotaOwner, Reverse<K>, usize)> = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let (quota_owner, key) = share(item);
        ranked.push((quota_owner, Reverse(key), index));
    }
    ranked.sort_unstable();
    // Each quota owner's best item is claimed as if they held one, the next as if they held two, and so on.
    let mut claims = Vec::with_capacity(ranked.len());
    for held in ranked.chunk_by(|a, b| a.0 == b.0) {
        claims.extend(
            (1..)
                .zip(held)
                .map(|(count, (quota_owner, key, index))| (Reverse(claim(*quota_owner, count)), key, *index)),
        );
    }
    claims.select_nth_unstable(room);
    let mut stays = vec![false; items.len()];
    for &(_, _, index) in &claims[..room] {
        stays[index] = true;
    }
    let mut stays = stays.into_iter();
    items.retain(|_| stays.next().unwrap_or(false));
}

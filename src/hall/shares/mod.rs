//! The one rule for every limit that the room shares: whoever holds the most gives way.
//!
//! Teachers come first, then students who have logged in, then guests. Guests count by address, so
//! more connections win nobody more. What one holder has goes in the order of its keys, lowest first,
//! which is how a class behind one address is still told apart from a flood behind the same one.

#[cfg(test)]
mod tests;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use crate::game::Holder;

/// Of several holders, the one for whom this is lowest gives way.
pub fn claim(holder: Holder, held: usize) -> impl Ord {
    (holder.precedence(), Reverse(held))
}

/// Who holds what of one limited thing. No set is empty.
#[derive(Debug)]
pub struct Shares<K>(BTreeMap<Holder, BTreeSet<K>>);

impl<K> Default for Shares<K> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Copy> Shares<K> {
    pub fn insert(&mut self, holder: Holder, key: K) {
        self.0.entry(holder).or_default().insert(key);
    }

    pub fn remove(&mut self, holder: Holder, key: K) {
        let Some(keys) = self.0.get_mut(&holder) else { return };
        keys.remove(&key);
        if keys.is_empty() {
            self.0.remove(&holder);
        }
    }

    pub fn has_guests(&self) -> bool {
        self.0.keys().any(|holder| matches!(holder, Holder::Guest(_)))
    }

    /// What gives way next.
    pub fn weakest(&self) -> Option<K> {
        let weakest_of_each =
            self.0.iter().filter_map(|(&holder, keys)| Some((claim(holder, keys.len()), *keys.first()?)));
        weakest_of_each.min().map(|(_, key)| key)
    }

    /// What gives way to a newcomer, or `None` if the newcomer must.
    pub fn displaced_by(&mut self, holder: Holder, key: K) -> Option<K> {
        self.insert(holder, key);
        let weakest = self.weakest();
        self.remove(holder, key);
        weakest.filter(|&weakest| weakest != key)
    }
}

impl<K: Ord + Copy> FromIterator<(Holder, K)> for Shares<K> {
    fn from_iter<I: IntoIterator<Item = (Holder, K)>>(items: I) -> Self {
        let mut shares = Self::default();
        for (holder, key) in items {
            shares.insert(holder, key);
        }
        shares
    }
}

/// Lets all but `room` of the items give way, and keeps the order of the rest.
pub fn fit<T, K: Ord>(items: &mut Vec<T>, room: usize, share: impl Fn(&T) -> (Holder, K)) {
    if items.len() <= room {
        return;
    }
    let mut ranked: Vec<(Holder, Reverse<K>, usize)> = Vec::with_capacity(items.len());
    for (index, item) in items.iter().enumerate() {
        let (holder, key) = share(item);
        ranked.push((holder, Reverse(key), index));
    }
    ranked.sort_unstable();
    // Each holder's best item is claimed as if they held one, the next as if they held two, and so on.
    let mut claims = Vec::with_capacity(ranked.len());
    for held in ranked.chunk_by(|a, b| a.0 == b.0) {
        claims.extend(
            (1..)
                .zip(held)
                .map(|(count, (holder, key, index))| (Reverse(claim(*holder, count)), key, *index)),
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

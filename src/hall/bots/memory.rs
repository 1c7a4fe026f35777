//! The memory that all searches share.

use std::{collections::BTreeMap, time::Duration};

use rustc_hash::FxHashMap;

use super::Crew;
use crate::{
    game::{CrewId, Holder},
    hall::shares,
};

const MAX_BYTES: usize = 250_000_000;
/// Past this, only the largest few of the searches at full speed go on. They soon end, and free what they hold.
const TIGHT_BYTES: usize = 100_000_000;
const FEW: usize = 4;
/// A search this small never waits.
const SMALL_BYTES: usize = 100_000;
pub const WAIT: Duration = Duration::from_millis(100);

/// Which of the crews at full speed must wait.
pub struct Waiting {
    below_bytes: usize,
}

impl Waiting {
    pub fn among(crews: &BTreeMap<CrewId, Crew>, bytes: usize) -> Self {
        if bytes <= TIGHT_BYTES {
            return Self { below_bytes: 0 };
        }
        let flat_out = crews.values().filter(|crew| crew.pacing.is_flat_out());
        let mut sizes: Vec<usize> = flat_out.map(Crew::search_bytes).collect();
        sizes.sort_unstable();
        Self { below_bytes: sizes.into_iter().nth_back(FEW - 1).unwrap_or(0) }
    }

    pub fn includes(&self, crew: &Crew) -> bool {
        !crew.is_teachers() && (SMALL_BYTES..self.below_bytes).contains(&crew.search_bytes())
    }
}

/// While they hold too much: the largest crew of whoever holds the most.
pub fn crowded_out(crews: &BTreeMap<CrewId, Crew>, bytes: usize) -> Option<CrewId> {
    if bytes <= MAX_BYTES {
        return None;
    }
    let mut held: FxHashMap<Option<Holder>, usize> = FxHashMap::default();
    for crew in crews.values().filter(|crew| crew.search_bytes() > 0) {
        *held.entry(crew.holder()).or_default() += crew.search_bytes();
    }
    let claim =
        |&(holder, bytes): &(Option<Holder>, usize)| holder.map(|holder| shares::claim(holder, bytes));
    let (weakest, _) = held.into_iter().min_by_key(claim)?;
    let theirs = crews.iter().filter(|(_, crew)| crew.holder() == weakest);
    theirs.max_by_key(|(_, crew)| crew.search_bytes()).map(|(&id, _)| id)
}

//! The queue of best-first search: lowest f first, then highest g, then the earliest queued.

use super::node::NodeId;

/// A board as it was queued.
#[derive(Clone, Copy)]
pub struct Queued {
    pub board: NodeId,
    pub f: u32,
    pub g: u32,
}

struct Entry {
    board: NodeId,
    /// The next entry in the same bucket, unless this one is the last.
    next: u32,
}

/// Entries with the same f and g, linked from the earliest.
#[derive(Clone, Copy)]
struct Bucket {
    /// The bucket's priority, highest first: the complement of f in the upper half, and g in the lower.
    rank: u64,
    first: u32,
    last: u32,
}

/// A queue with a bucket for each pair of f and g. Few pairs wait at any time, so this is quicker than a heap.
#[derive(Default)]
pub struct Queue {
    /// The buckets in order, with the best last. No bucket is empty.
    buckets: Vec<Bucket>,
    entries: Vec<Entry>,
    len: usize,
}

impl Queue {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        self.entries.len() * size_of::<Entry>() + self.buckets.len() * size_of::<Bucket>()
    }

    #[inline(always)]
    pub fn push(&mut self, Queued { board, f, g }: Queued) {
        let rank = u64::from(!f) << 32 | u64::from(g);
        let entry = self.entries.len() as u32;
        self.entries.push(Entry { board, next: entry });
        self.len += 1;
        // A new board is mostly among the best, so a walk from that end is quicker than a binary search.
        let place = self.buckets.iter().rposition(|bucket| bucket.rank < rank).map_or(0, |worse| worse + 1);
        match self.buckets.get_mut(place) {
            Some(bucket) if bucket.rank == rank => {
                self.entries[bucket.last as usize].next = entry;
                bucket.last = entry;
            }
            Some(_) | None => self.buckets.insert(place, Bucket { rank, first: entry, last: entry }),
        }
    }

    #[inline]
    fn queued(&self, bucket: Bucket, entry: u32) -> Queued {
        Queued {
            board: self.entries[entry as usize].board,
            f: !(bucket.rank >> 32) as u32,
            g: bucket.rank as u32,
        }
    }

    /// Lists the boards in the order in which [`Self::pop`] would return them.
    pub fn in_order(&self) -> impl Iterator<Item = Queued> {
        self.buckets.iter().rev().flat_map(move |&bucket| {
            let behind = move |&entry: &u32| {
                if entry == bucket.last { None } else { Some(self.entries[entry as usize].next) }
            };
            std::iter::successors(Some(bucket.first), behind).map(move |entry| self.queued(bucket, entry))
        })
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Queued> {
        let best = self.buckets.last_mut()?;
        let taken = *best;
        best.first = self.entries[taken.first as usize].next;
        if taken.first == taken.last {
            self.buckets.pop();
        }
        self.len -= 1;
        Some(self.queued(taken, taken.first))
    }
}

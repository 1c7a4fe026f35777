//! The queues of best-first search. Each gives the lowest f first, then the highest g, then the earliest queued.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::node::NodeId;

/// A board as it was queued.
#[derive(Clone, Copy, PartialEq)]
pub struct Queued {
    pub board: NodeId,
    pub f: u32,
    pub g: u32,
}

pub trait Queue: Default + Send + 'static {
    fn len(&self) -> usize;
    fn bytes(&self) -> usize;
    fn push(&mut self, queued: Queued);
    fn pop(&mut self) -> Option<Queued>;
    /// Lists the boards in the order in which [`Self::pop`] would return them.
    fn in_order(&self) -> impl Iterator<Item = Queued>;
}

/// A queue for any f and g, which a greedy search needs, since its g can reach many thousands.
#[derive(Default)]
pub struct HeapQueue {
    heap: BinaryHeap<(Reverse<u32>, u32, Reverse<u32>, NodeId)>,
    pushed: u32,
}

impl Queue for HeapQueue {
    fn len(&self) -> usize {
        self.heap.len()
    }

    fn bytes(&self) -> usize {
        size_of_val(self.heap.as_slice())
    }

    fn push(&mut self, Queued { board, f, g }: Queued) {
        self.heap.push((Reverse(f), g, Reverse(self.pushed), board));
        self.pushed += 1;
    }

    fn pop(&mut self) -> Option<Queued> {
        let (Reverse(f), g, _, board) = self.heap.pop()?;
        Some(Queued { board, f, g })
    }

    fn in_order(&self) -> impl Iterator<Item = Queued> {
        let mut rest = Self { heap: self.heap.clone(), pushed: self.pushed };
        std::iter::from_fn(move || rest.pop())
    }
}

/// A queue with a bucket for every f and g, which is quicker than a heap where both are small, as they are in A*.
pub struct BucketQueue {
    /// The buckets by f, and then by g.
    buckets: Vec<Vec<Bucket>>,
    /// No board that waits has a lower f.
    lowest_f: usize,
    entries: Vec<Entry>,
    len: usize,
}

/// The entries with one f and g, linked from the earliest.
#[derive(Clone, Copy)]
struct Bucket {
    first: u32,
    last: u32,
}

struct Entry {
    board: NodeId,
    next: u32,
}

/// The first entry holds no board. It ends every bucket, and takes the link when a new bucket gets its first entry.
const NO_ENTRY: u32 = 0;
const EMPTY: Bucket = Bucket { first: NO_ENTRY, last: NO_ENTRY };
const FIRST_CAPACITY: usize = 1024;

impl Default for BucketQueue {
    fn default() -> Self {
        let mut entries = Vec::with_capacity(FIRST_CAPACITY);
        entries.push(Entry { board: 0, next: NO_ENTRY });
        Self { buckets: Vec::new(), lowest_f: usize::MAX, entries, len: 0 }
    }
}

impl Queue for BucketQueue {
    #[inline]
    fn len(&self) -> usize {
        self.len
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.entries[..]) + self.buckets.iter().map(|by_g| size_of_val(&by_g[..])).sum::<usize>()
    }

    #[inline(always)]
    fn push(&mut self, Queued { board, f, g }: Queued) {
        let (f, g) = (f as usize, g as usize);
        while self.buckets.len() <= f {
            self.buckets.push(Vec::new());
        }
        let by_g = &mut self.buckets[f];
        if by_g.capacity() == 0 {
            // No g is above its f, so the buckets never have to move.
            by_g.reserve_exact(f + 1);
        }
        while by_g.len() <= g {
            by_g.push(EMPTY);
        }
        let (bucket, entry) = (by_g[g], self.entries.len() as u32);
        self.entries.push(Entry { board, next: NO_ENTRY });
        self.entries[bucket.last as usize].next = entry;
        by_g[g] = Bucket { first: if bucket.first == NO_ENTRY { entry } else { bucket.first }, last: entry };
        self.lowest_f = self.lowest_f.min(f);
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Queued> {
        loop {
            let by_g = self.buckets.get_mut(self.lowest_f)?;
            match by_g.last_mut() {
                None => self.lowest_f += 1,
                Some(Bucket { first: NO_ENTRY, .. }) => _ = by_g.pop(),
                Some(bucket) => {
                    let Entry { board, next } = self.entries[bucket.first as usize];
                    bucket.first = next;
                    self.len -= 1;
                    return Some(Queued { board, f: self.lowest_f as u32, g: by_g.len() as u32 - 1 });
                }
            }
        }
    }

    fn in_order(&self) -> impl Iterator<Item = Queued> {
        let buckets = self.buckets.iter().enumerate().flat_map(|(f, by_g)| {
            by_g.iter().enumerate().rev().map(move |(g, bucket)| (f as u32, g as u32, bucket.first))
        });
        buckets.flat_map(move |(f, g, mut next)| {
            std::iter::from_fn(move || {
                let entry = self.entries.get(next as usize).filter(|_| next != NO_ENTRY)?;
                next = entry.next;
                Some(Queued { board: entry.board, f, g })
            })
        })
    }
}

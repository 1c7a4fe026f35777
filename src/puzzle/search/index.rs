//! Tells whether a search has seen a board: by one bit if the puzzle is small, and otherwise by a hash table.

use std::hash::{Hash, Hasher};

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxHasher;

use super::{
    Problem,
    node::{Node, NodeId},
};

const FIRST_CAPACITY: usize = 800;
const FAST_GROWTH_LIMIT: usize = 100_000;
const CHAINS: usize = 2048;
const NO_NODE: NodeId = NodeId::MAX;

pub enum Index {
    /// There is a bit for each rank.
    Ranked(Vec<u64>, Chains),
    Hashed(HashTable<NodeId>),
}

/// Finds the nodes of a ranked puzzle for A*. Nodes with the same hash are linked, from the newest to the oldest.
#[derive(Default)]
pub struct Chains {
    newest: Vec<NodeId>,
    older: Vec<NodeId>,
}

/// `BuildHasher::hash_one` would do the same, but is not inlined without link-time optimization.
#[inline]
fn hash(state: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    state.hash(&mut hasher);
    hasher.finish()
}

impl Index {
    pub fn new(problem: &impl Problem) -> Self {
        match problem.ranks() {
            Some(ranks) => Self::Ranked(vec![0; ranks.div_ceil(64)], Chains::default()),
            None => Self::Hashed(HashTable::new()),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Ranked(seen, chains) => size_of_val(&seen[..]) + size_of_val(&chains.older[..]),
            Self::Hashed(table) => table.allocation_size(),
        }
    }

    pub fn has<P: Problem>(&self, problem: &P, nodes: &[Node<P::State>], state: P::State) -> bool {
        match self {
            Self::Ranked(seen, _) => seen[problem.rank(state) / 64] >> (problem.rank(state) % 64) & 1 == 1,
            Self::Hashed(table) => table.find(hash(state), |&id| nodes[id as usize].state == state).is_some(),
        }
    }

    /// Notes a board, and returns whether it is new. If so, the caller must add it to the `nodes`.
    #[inline(always)]
    pub fn insert<P: Problem>(&mut self, problem: &P, nodes: &[Node<P::State>], state: P::State) -> bool {
        match self {
            Self::Ranked(seen, _) => {
                let rank = problem.rank(state);
                let (word, bit) = (&mut seen[rank / 64], 1 << (rank % 64));
                std::mem::replace(word, *word | bit) & bit == 0
            }
            Self::Hashed(table) => insert_hashed(table, nodes, state),
        }
    }

    #[inline]
    pub fn find<State: Copy + Eq + Hash>(&mut self, nodes: &[Node<State>], state: State) -> Option<NodeId> {
        match self {
            Self::Ranked(_, chains) => chains.find(nodes, state),
            Self::Hashed(table) => table.find(hash(state), |&id| nodes[id as usize].state == state).copied(),
        }
    }
}

fn insert_hashed<State: Copy + Eq + Hash>(
    table: &mut HashTable<NodeId>,
    nodes: &[Node<State>],
    state: State,
) -> bool {
    let hash_of = |&id: &NodeId| hash(nodes[id as usize].state);
    // The table could grow by itself, but would read the nodes out of order, slowly.
    if nodes.len() == table.capacity() {
        let factor = if nodes.len() < FAST_GROWTH_LIMIT { 4 } else { 2 };
        *table = HashTable::with_capacity(FIRST_CAPACITY.max(factor * nodes.len()));
        for id in 0..nodes.len() as NodeId {
            table.insert_unique(hash_of(&id), id, hash_of);
        }
    }
    match table.entry(hash(state), |&id| nodes[id as usize].state == state, hash_of) {
        Entry::Occupied(_) => false,
        Entry::Vacant(entry) => {
            entry.insert(nodes.len() as NodeId);
            true
        }
    }
}

impl Chains {
    /// Links the nodes that have come since the last call, and then follows the board's chain.
    #[inline]
    fn find<State: Copy + Eq + Hash>(&mut self, nodes: &[Node<State>], state: State) -> Option<NodeId> {
        if nodes.len() > 2 * self.newest.len() {
            self.newest = vec![NO_NODE; CHAINS.max(4 * nodes.len()).next_power_of_two()];
            self.older = Vec::with_capacity(self.newest.len());
        }
        let last_chain = self.newest.len() - 1;
        let chain = |state: State| hash(state) as usize & last_chain;
        for (id, node) in nodes.iter().enumerate().skip(self.older.len()) {
            self.older.push(std::mem::replace(&mut self.newest[chain(node.state)], id as NodeId));
        }
        let mut id = self.newest[chain(state)];
        while nodes.get(id as usize)?.state != state {
            id = self.older[id as usize];
        }
        Some(id)
    }
}

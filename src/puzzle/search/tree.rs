//! The boards that a search has reached, each with the way there.

use std::hash::{BuildHasher, Hash};

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

use super::Problem;
use crate::puzzle::Move;

/// Boards are numbered in the order in which they were first reached.
pub type NodeId = u32;
pub const ROOT: NodeId = 0;
const FIRST_CAPACITY: usize = 800;
const FAST_GROWTH_LIMIT: usize = 100_000;

#[derive(Clone, Copy)]
pub struct Node<State> {
    pub state: State,
    parent: NodeId,
    /// The textbook's g: the moves from the start.
    pub g: u32,
}

pub enum Reached {
    New(NodeId),
    Before(NodeId),
    /// The board is new, and there is no room for it.
    Full,
}

pub struct Tree<State> {
    nodes: Vec<Node<State>>,
    by_state: HashTable<NodeId>,
}

impl<State: Copy + Eq + Hash> Tree<State> {
    pub fn new(start: State) -> Self {
        let mut tree =
            Self { nodes: vec![Node { state: start, parent: ROOT, g: 0 }], by_state: HashTable::new() };
        tree.grow();
        tree
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * size_of::<Node<State>>() + self.by_state.allocation_size()
    }

    pub fn node(&self, id: NodeId) -> Node<State> {
        self.nodes[id as usize]
    }

    /// Returns the board from which this one was reached, or `None` if it has not been. The start is its own parent.
    pub fn reached_from(&self, state: State) -> Option<State> {
        let id = self.by_state.find(FxBuildHasher.hash_one(state), |&id| self.node(id).state == state)?;
        Some(self.node(self.node(*id).parent).state)
    }

    /// Adds a successor of `parent`, unless it has been reached before.
    #[inline(always)]
    pub fn reach(&mut self, state: State, parent: NodeId, max_boards: usize) -> Reached {
        let Node { parent: grandparent, g, .. } = self.node(parent);
        // A third of all successors are the move straight back, which needs no looking up.
        if self.node(grandparent).state == state {
            return Reached::Before(grandparent);
        }
        if self.len() == self.by_state.capacity() {
            self.grow();
        }
        let state_of = |&id: &NodeId| self.nodes[id as usize].state;
        let hash = FxBuildHasher.hash_one(state);
        match self.by_state.entry(hash, |id| state_of(id) == state, |id| FxBuildHasher.hash_one(state_of(id)))
        {
            Entry::Occupied(entry) => Reached::Before(*entry.get()),
            Entry::Vacant(_) if self.nodes.len() >= max_boards => Reached::Full,
            Entry::Vacant(entry) => {
                let id = self.nodes.len() as NodeId;
                entry.insert(id);
                self.nodes.push(Node { state, parent, g: g + 1 });
                Reached::New(id)
            }
        }
    }

    /// Rebuilds the hash table with more room. It could grow by itself, but would read the nodes out of order, slowly.
    #[cold]
    fn grow(&mut self) {
        let factor = if self.len() < FAST_GROWTH_LIMIT { 4 } else { 2 };
        self.by_state = HashTable::with_capacity(FIRST_CAPACITY.max(factor * self.len()));
        self.nodes.reserve_exact(self.by_state.capacity() - self.len());
        let hash = |&id: &NodeId| FxBuildHasher.hash_one(self.nodes[id as usize].state);
        for id in 0..self.nodes.len() as NodeId {
            self.by_state.insert_unique(hash(&id), id, hash);
        }
    }

    /// Gives a board a new parent, when a shorter way to it has been found.
    pub fn reroute(&mut self, id: NodeId, parent: NodeId) {
        self.nodes[id as usize] = Node { parent, g: self.node(parent).g + 1, ..self.node(id) };
    }

    /// Returns the moves from the start to a board. They are worked out from the boards, so that no node need hold one.
    pub fn path_to(&self, mut id: NodeId, problem: &impl Problem<State = State>) -> Vec<Move> {
        let mut path = Vec::new();
        while id != ROOT {
            let Node { state, parent, .. } = self.node(id);
            let before = self.node(parent).state;
            path.extend(problem.moves(before).iter().find(|&&mv| problem.after(before, mv) == state));
            id = parent;
        }
        path.reverse();
        path
    }
}

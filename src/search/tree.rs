//! The boards that a search has reached, each with the way there.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::puzzle::Move;

/// Boards are numbered in the order in which they were first reached.
pub type NodeId = u32;
pub const ROOT: NodeId = 0;

#[derive(Clone, Copy)]
pub struct Node<State> {
    pub state: State,
    parent: NodeId,
    /// The textbook's g: the moves from the start.
    pub g: u32,
}

pub struct Tree<State> {
    nodes: Vec<Node<State>>,
    /// Each board's last move. In its node, padding would make this byte eight.
    last_moves: Vec<Move>,
    by_state: HashTable<NodeId>,
}

impl<State: Copy + Eq + Hash> Tree<State> {
    pub fn new(start: State) -> Self {
        let mut tree = Self { nodes: Vec::new(), last_moves: Vec::new(), by_state: HashTable::new() };
        tree.insert(Node { state: start, parent: ROOT, g: 0 }, Move(0));
        tree
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * (size_of::<Node<State>>() + size_of::<Move>()) + self.by_state.allocation_size()
    }

    pub fn node(&self, id: NodeId) -> Node<State> {
        self.nodes[id as usize]
    }

    pub fn find(&self, state: State) -> Option<NodeId> {
        self.by_state.find(FxBuildHasher.hash_one(state), |&id| self.node(id).state == state).copied()
    }

    /// For a board that has not been reached before.
    pub fn add(&mut self, state: State, parent: NodeId, mv: Move) -> NodeId {
        self.insert(Node { state, parent, g: self.node(parent).g + 1 }, mv)
    }

    /// For a board to which a shorter way has been found.
    pub fn reroute(&mut self, id: NodeId, parent: NodeId, mv: Move) {
        self.nodes[id as usize] = Node { parent, g: self.node(parent).g + 1, ..self.node(id) };
        self.last_moves[id as usize] = mv;
    }

    pub fn path_to(&self, mut id: NodeId) -> Vec<Move> {
        let mut path = Vec::new();
        while id != ROOT {
            path.push(self.last_moves[id as usize]);
            id = self.node(id).parent;
        }
        path.reverse();
        path
    }

    fn insert(&mut self, node: Node<State>, mv: Move) -> NodeId {
        let id = self.len() as NodeId;
        self.nodes.push(node);
        self.last_moves.push(mv);
        let hash = |&id: &NodeId| FxBuildHasher.hash_one(self.nodes[id as usize].state);
        self.by_state.insert_unique(hash(&id), id, hash);
        id
    }
}

//! The boards that a search has reached, each with the way there.

use super::{
    Problem,
    index::Index,
    node::{Node, NodeId, ROOT},
};
use crate::puzzle::Move;

const FIRST_CAPACITY: usize = 1024;

pub enum Reached {
    New(NodeId),
    Before,
    /// The board is new, and there is no room for it.
    Full,
}

pub struct Tree<P: Problem> {
    nodes: Vec<Node<P::State>>,
    index: Index,
}

impl<P: Problem> Tree<P> {
    pub fn new(problem: &P) -> Self {
        let mut tree = Self { nodes: Vec::with_capacity(FIRST_CAPACITY), index: Index::new(problem) };
        tree.reach(problem, Node { state: problem.start(), parent: ROOT, g: 0 }, usize::MAX);
        tree
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn bytes(&self) -> usize {
        self.len() * size_of::<Node<P::State>>() + self.index.bytes()
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> Node<P::State> {
        self.nodes[id as usize]
    }

    pub fn has(&self, problem: &P, state: P::State) -> bool {
        self.index.has(problem, &self.nodes, state)
    }

    /// Finds a board's number. A search that only asks whether a board is new never pays for being able to.
    #[inline]
    pub fn find(&mut self, state: P::State) -> Option<NodeId> {
        self.index.find(&self.nodes, state)
    }

    /// Returns the board from which this one was reached, or `None` if it has not been. The start is its own parent.
    /// It reads through the nodes, which is quick enough for a watcher.
    pub fn reached_from(&self, state: P::State) -> Option<P::State> {
        let node = self.nodes.iter().rfind(|node| node.state == state)?;
        Some(self.node(node.parent).state)
    }

    /// Adds a node, unless its board has been reached before.
    #[inline(always)]
    pub fn reach(&mut self, problem: &P, node: Node<P::State>, max_boards: usize) -> Reached {
        let id = self.nodes.len();
        if id >= max_boards {
            return if self.has(problem, node.state) { Reached::Before } else { Reached::Full };
        }
        let is_new = self.index.insert(problem, &self.nodes, node.state);
        // A processor cannot guess whether a board is new, so pushing and cutting back is quicker than a branch.
        self.nodes.push(node);
        self.nodes.truncate(id + usize::from(is_new));
        if is_new { Reached::New(id as NodeId) } else { Reached::Before }
    }

    /// Gives a board a new parent, when a shorter way to it has been found.
    pub fn reroute(&mut self, id: NodeId, parent: NodeId) {
        self.nodes[id as usize] = Node { parent, g: self.node(parent).g + 1, ..self.node(id) };
    }

    /// Returns the moves from the start to a board. They are worked out from the boards, so that no node need hold one.
    pub fn path_to(&self, mut id: NodeId, problem: &P) -> Vec<Move> {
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

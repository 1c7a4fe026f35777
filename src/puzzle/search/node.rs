//! A board that a search has reached.

/// Boards are numbered in the order in which they were first reached.
pub type NodeId = u32;
pub const ROOT: NodeId = 0;

#[derive(Clone, Copy)]
pub struct Node<State> {
    pub state: State,
    pub parent: NodeId,
    /// The textbook's g: the moves from the start.
    pub g: u32,
}

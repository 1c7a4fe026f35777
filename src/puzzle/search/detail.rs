//! What lets a class predict a search's next step. It is worked out only on request, so it costs a fast search nothing.

use crate::puzzle::{Board, Move};

pub const MAX_NEXT: usize = 5;
/// The most successors that are shown. A large Lights-On board has up to a hundred.
pub const MAX_SUCCESSORS: usize = 12;
/// The most moves of a solution that are shown. Depth-first search may find one of 100,000 moves.
pub const MAX_PATH: usize = 40;

#[derive(Debug, Clone)]
pub struct Candidate {
    pub board: Board,
    pub g: u32,
    pub h: u32,
}

#[derive(Debug, Clone)]
pub struct Successor {
    pub mv: Move,
    pub candidate: Candidate,
    pub dropped: Option<Dropped>,
}

/// Why a search does not go on from a successor.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dropped {
    Seen,
    /// The move leads straight back, which even a search that remembers no boards can tell.
    Back,
    /// The board is over this round's limit.
    Cut,
}

impl Dropped {
    pub fn name(self) -> &'static str {
        match self {
            Self::Seen => "seen",
            Self::Back => "back",
            Self::Cut => "cut",
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Detail {
    /// The successors of the board that was expanded last.
    pub successors: Vec<Successor>,
    /// The boards that wait, in the order in which they would be taken.
    pub next: Vec<Candidate>,
    /// The first moves of the solution, each with the board that it leads to.
    pub path: Vec<(Move, Board)>,
}

//! The queue of best-first search: lowest f first, then highest g, then the earliest queued.

use std::collections::VecDeque;

use super::tree::NodeId;

/// Boards with the same f and g, the earliest first.
struct Line {
    /// Higher is better: f turned upside down, and then g.
    rank: u64,
    boards: VecDeque<NodeId>,
}

/// Few pairs of f and g are waiting at any time, so a line for each is quicker than a heap.
#[derive(Default)]
pub struct Queue {
    /// The best is last. None is empty.
    lines: Vec<Line>,
    /// Emptied lines, kept for their memory.
    spare: Vec<VecDeque<NodeId>>,
    len: usize,
}

impl Queue {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        2 * self.len * size_of::<NodeId>() + (self.lines.len() + self.spare.len()) * size_of::<Line>()
    }

    #[inline]
    pub fn push(&mut self, board: NodeId, f: u32, g: u32) {
        let rank = u64::from(!f) << 32 | u64::from(g);
        // A successor ranks close to the board that has just left, so the search starts from that end.
        let place = match self.lines.iter().rposition(|line| line.rank <= rank) {
            Some(same) if self.lines[same].rank == rank => same,
            worse => {
                let place = worse.map_or(0, |worse| worse + 1);
                self.lines.insert(place, Line { rank, boards: self.spare.pop().unwrap_or_default() });
                place
            }
        };
        self.lines[place].boards.push_back(board);
        self.len += 1;
    }

    /// As [`Self::pop`] would give them.
    pub fn in_order(&self) -> impl Iterator<Item = (NodeId, u32)> {
        self.lines.iter().rev().flat_map(|line| line.boards.iter().map(|&board| (board, line.rank as u32)))
    }

    /// The board, and the g with which it was queued.
    #[inline]
    pub fn pop(&mut self) -> Option<(NodeId, u32)> {
        let best = self.lines.last_mut()?;
        let popped = (best.boards.pop_front()?, best.rank as u32);
        if best.boards.is_empty() {
            self.spare.extend(self.lines.pop().map(|line| line.boards));
        }
        self.len -= 1;
        Some(popped)
    }
}

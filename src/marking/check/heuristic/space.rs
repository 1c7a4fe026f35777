//! All 181,440 boards from which the goal can be reached, and A* among them with any estimates.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashMap;

use crate::puzzle::{Board, Direction};

pub type Cells = [u8; 9];

/// The usual goal has two boards that need 31 moves, and the textbooks use this one.
const USUAL_HARDEST: Cells = [8, 6, 7, 2, 5, 4, 3, 0, 1];
/// Estimates are ranked to this fraction of a move.
const RESOLUTION: f64 = 1e6;

pub struct StateSpace {
    pub goal: Board,
    /// All the boards, those nearest to the goal first.
    pub boards: Vec<Cells>,
    pub distances: Vec<u8>,
    /// The boards one move away, in the order in which the hall's searches try the moves.
    pub neighbours: Vec<[Option<u32>; 4]>,
}

impl StateSpace {
    pub fn of(goal: Board) -> Self {
        let first: Cells = std::array::from_fn(|cell| goal.cell(cell));
        let mut space = Self { goal, boards: vec![first], distances: vec![0], neighbours: Vec::new() };
        let mut numbers = FxHashMap::from_iter([(first, 0)]);
        while let Some(&cells) = space.boards.get(space.neighbours.len()) {
            let distance = space.distances[space.neighbours.len()] + 1;
            let blank = cells.iter().position(|&tile| tile == 0).unwrap_or(0);
            let neighbours = Direction::ALL.map(|direction| {
                let mut next = cells;
                next.swap(blank, goal.shape().size.neighbour(blank, direction)?);
                Some(*numbers.entry(next).or_insert_with(|| {
                    space.boards.push(next);
                    space.distances.push(distance);
                    space.boards.len() as u32 - 1
                }))
            });
            space.neighbours.push(neighbours);
        }
        space
    }

    pub fn board(&self, number: usize) -> Board {
        self.goal.with_cells(&self.boards[number])
    }

    pub fn hardest(&self) -> usize {
        let last = self.boards.len() - 1;
        let usual = self.boards.iter().rposition(|cells| *cells == USUAL_HARDEST);
        usual.filter(|&usual| self.distances[usual] == self.distances[last]).unwrap_or(last)
    }

    /// Returns, for every board, the sum of `cost` over its cells. `cost` gets a tile's cell and its home.
    pub fn estimates(&self, counts_blank: bool, cost: fn(usize, usize) -> usize) -> Vec<f64> {
        let mut homes = [0; 9];
        for (cell, &tile) in self.boards[0].iter().enumerate() {
            homes[usize::from(tile)] = cell;
        }
        let estimate = |cells: &Cells| {
            let tiles = cells.iter().enumerate().filter(|(_, tile)| counts_blank || **tile != 0);
            tiles.map(|(cell, &tile)| cost(cell, homes[usize::from(tile)])).sum::<usize>() as f64
        };
        self.boards.iter().map(estimate).collect()
    }

    /// Counts the boards that A* expands from the hardest board. It breaks ties as the hall's does: the highest g, then
    /// the earliest. Unlike the hall's, it expands a board again where an inconsistent estimate calls for that.
    pub fn expanded(&self, estimates: &[f64]) -> u64 {
        let start = self.hardest();
        let mut costs = vec![u32::MAX; self.boards.len()];
        costs[start] = 0;
        let mut queue = BinaryHeap::from([(Reverse(0), 0, Reverse(0_u64), start)]);
        let mut queued = 0;
        let mut expanded = 0;
        while let Some((_, g, _, board)) = queue.pop() {
            if board == 0 {
                break;
            }
            if g > costs[board] {
                continue;
            }
            expanded += 1;
            for next in self.neighbours[board].into_iter().flatten().map(|next| next as usize) {
                if g + 1 < costs[next] {
                    costs[next] = g + 1;
                    queued += 1;
                    let f = ((f64::from(g + 1) + estimates[next]) * RESOLUTION) as i64;
                    queue.push((Reverse(f), g + 1, Reverse(queued), next));
                }
            }
        }
        expanded
    }
}

pub fn misplaced(cell: usize, home: usize) -> usize {
    usize::from(cell != home)
}

pub fn manhattan(cell: usize, home: usize) -> usize {
    (cell / 3).abs_diff(home / 3) + (cell % 3).abs_diff(home % 3)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{
        Shape,
        search::{MAX_BOARDS, Order, Search},
    };

    #[test]
    fn a_star_expands_what_the_halls_own_does() {
        let space = StateSpace::of(Shape::SLIDE.goal());
        assert_eq!((space.boards.len(), space.distances[space.hardest()]), (181_440, 31));
        let start = space.board(space.hardest());
        let mut search = Search::new("astar-manhattan".parse().unwrap(), start, Order::default(), MAX_BOARDS);
        search.finish(|_| true);
        assert_eq!(space.expanded(&space.estimates(false, manhattan)), search.report().expanded);
    }
}

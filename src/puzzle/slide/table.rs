//! The distance of every board of up to nine cells, by breadth-first search from the goal.

use std::sync::OnceLock;

use super::Slide;
use crate::puzzle::{Direction, Move, Puzzle};

const UNREACHED: u8 = u8::MAX;

/// The distances, at one byte for each arrangement: 363 KB for 3x3. Goals with the blank in one cell share a table.
pub(super) struct DistanceTable {
    distances: Vec<u8>,
    pub highest: u8,
}

/// Returns an arrangement's place in dictionary order.
fn rank(tiles: &[u8]) -> usize {
    let mut unseen = (1_u32 << tiles.len()) - 1;
    let mut rank = 0;
    for (&tile, choices) in tiles.iter().zip((1..=tiles.len()).rev()) {
        rank = rank * choices + (unseen & ((1 << tile) - 1)).count_ones() as usize;
        unseen ^= 1 << tile;
    }
    rank
}

impl DistanceTable {
    /// Returns the table for this board's goal.
    pub fn of(board: &Slide) -> &'static Self {
        type ByBlank = [OnceLock<DistanceTable>; 9];
        static TABLES: [[ByBlank; 5]; 5] = [const { [const { [const { OnceLock::new() }; 9] }; 5] }; 5];
        let by_blank = &TABLES[usize::from(board.size.rows)][usize::from(board.size.cols)];
        by_blank[usize::from(board.goal_blank)].get_or_init(|| Self::build(&board.goal()))
    }

    fn build(solved: &Slide) -> Self {
        let size = solved.size;
        let cells = solved.size.cells();
        let neighbours: Vec<Vec<usize>> = (0..cells).map(|cell| size.neighbours(cell).collect()).collect();
        let goal: [u8; 9] = std::array::from_fn(|cell| solved.renumbered()[cell]);
        let mut table = Self { distances: vec![UNREACHED; (1..=cells).product()], highest: 0 };
        table.distances[rank(&goal[..cells])] = 0;
        let mut layer = vec![(goal, solved.blank)];
        loop {
            let mut next = Vec::new();
            for (tiles, blank) in layer {
                for &cell in &neighbours[usize::from(blank)] {
                    let mut moved = tiles;
                    moved.swap(blank.into(), cell);
                    let distance = &mut table.distances[rank(&moved[..cells])];
                    if *distance == UNREACHED {
                        *distance = table.highest + 1;
                        next.push((moved, cell as u8));
                    }
                }
            }
            if next.is_empty() {
                return table;
            }
            table.highest += 1;
            layer = next;
        }
    }

    pub fn distance(&self, board: &Slide) -> u8 {
        self.distances[rank(&board.renumbered()[..board.size.cells()])]
    }

    pub fn solve(&self, mut board: Slide) -> Vec<Move> {
        let closer = |board: Slide| {
            Direction::ALL.into_iter().map(Move::from).filter(|&mv| board.is_legal(mv)).find(|&mv| {
                let mut next = board;
                next.apply(mv);
                self.distance(&next) < self.distance(&board)
            })
        };
        let mut moves = Vec::new();
        while let Some(mv) = closer(board) {
            board.apply(mv);
            moves.push(mv);
        }
        moves
    }

    /// Returns the ranks of the boards whose distance is wanted.
    pub fn ranks(&self, wanted: impl Fn(u32) -> bool) -> impl Iterator<Item = usize> {
        (0..self.distances.len()).filter(move |&rank| wanted(self.distances[rank].into()))
    }

    pub fn board(goal: &Slide, mut rank: usize) -> Slide {
        let mut unused = vec![0];
        unused.extend(goal.tiles().iter().filter(|&&tile| tile != 0));
        let mut tiles = Vec::new();
        while !unused.is_empty() {
            let arrangements: usize = (1..unused.len()).product();
            tiles.push(unused.remove(rank / arrangements));
            rank %= arrangements;
        }
        goal.with_cells(&tiles)
    }
}

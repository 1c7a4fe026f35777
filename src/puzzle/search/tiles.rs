//! The sliding puzzle as a problem, with its three estimates. None of them counts the blank.

use std::hash::Hash;

use super::{Heuristic, Order, Problem, rank};
use crate::puzzle::{Board, Direction, Move, Size};

const MAX_SIDE: usize = 10;
const MAX_CELLS: usize = MAX_SIDE * MAX_SIDE;

/// A way to hold the tiles, row by row.
pub trait Cells: Copy + Eq + Hash + Send + 'static {
    fn new(tiles: &[u8]) -> Self;
    fn tile(&self, cell: usize) -> usize;
    fn blank(&self) -> usize;
    /// Returns the tiles after the one in `cell` has slid into the blank.
    fn slid(self, cell: usize) -> Self;
    /// Returns the first sixteen cells, with four bits for each.
    fn packed(&self) -> u64;
}

/// Tiles packed into one word, with four bits for each cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Packed(u64);

impl Packed {
    pub const MAX_CELLS: usize = 16;
}

impl Cells for Packed {
    fn new(tiles: &[u8]) -> Self {
        Self(tiles.iter().rev().fold(0, |bits, &tile| bits << 4 | u64::from(tile)))
    }

    #[inline]
    fn tile(&self, cell: usize) -> usize {
        (self.0 >> (4 * cell) & 0xf) as usize
    }

    #[inline]
    fn blank(&self) -> usize {
        let has_a_tile = self.0 | self.0 >> 1 | self.0 >> 2 | self.0 >> 3;
        (!has_a_tile & 0x1111_1111_1111_1111).trailing_zeros() as usize / 4
    }

    #[inline]
    fn slid(self, cell: usize) -> Self {
        let tile = self.tile(cell) as u64;
        Self(self.0 ^ tile << (4 * cell) ^ tile << (4 * self.blank()))
    }

    #[inline]
    fn packed(&self) -> u64 {
        self.0
    }
}

/// Tiles with a byte for each cell, for boards that are too large to pack.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Unpacked {
    tiles: [u8; MAX_CELLS],
    blank: u8,
}

impl Cells for Unpacked {
    fn new(tiles: &[u8]) -> Self {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0) as u8;
        Self { tiles: std::array::from_fn(|cell| tiles.get(cell).copied().unwrap_or(0)), blank }
    }

    #[inline]
    fn tile(&self, cell: usize) -> usize {
        self.tiles[cell].into()
    }

    #[inline]
    fn blank(&self) -> usize {
        self.blank.into()
    }

    #[inline]
    fn slid(mut self, cell: usize) -> Self {
        self.tiles.swap(cell, self.blank.into());
        self.blank = cell as u8;
        self
    }

    #[inline]
    fn packed(&self) -> u64 {
        Packed::new(&self.tiles[..Packed::MAX_CELLS]).0
    }
}

pub struct Tiles<C> {
    start: Board,
    goal: C,
    size: Size,
    heuristic: Option<Heuristic>,
    /// The legal moves for each cell that the blank may be in.
    moves: Vec<Vec<Move>>,
    /// What each direction adds to the blank's cell.
    steps: [isize; 4],
    /// The row and column of each tile in the goal.
    homes: Vec<(usize, usize)>,
    /// What each tile adds to the estimate, for each cell that it may be in.
    costs: Vec<[u8; MAX_CELLS]>,
    /// The moves again, each with the cell that it takes the blank to.
    exits: Vec<Vec<(Move, u8)>>,
    /// A board of under nine cells is ranked as if the higher tiles stood behind it, in order.
    padding: u64,
}

impl<C: Cells> Tiles<C> {
    pub fn new(start: Board, heuristic: Option<Heuristic>, order: Order) -> Self {
        let size = start.shape().size;
        let goal = start.goal().flat_cells();
        let mut homes = vec![(0, 0); size.cells()];
        for (cell, &tile) in goal.iter().enumerate() {
            homes[usize::from(tile)] = size.locate(cell);
        }
        let mut moves = vec![Vec::new(); size.cells()];
        let mut exits = vec![Vec::new(); size.cells()];
        let mut costs = vec![[0; MAX_CELLS]; size.cells()];
        for (cell, costs) in costs.iter_mut().enumerate() {
            for way in order.directions() {
                if let Some(next) = size.neighbour(cell, way) {
                    moves[cell].push(way.into());
                    exits[cell].push((way.into(), next as u8));
                }
            }
            let (row, col) = size.locate(cell);
            for (tile, home) in homes.iter().enumerate() {
                let away = row.abs_diff(home.0) + col.abs_diff(home.1);
                costs[tile] = match heuristic {
                    _ if tile == 0 => 0,
                    None => 0,
                    Some(Heuristic::Misplaced) => u8::from(away > 0),
                    Some(Heuristic::Manhattan | Heuristic::Conflicts) => away as u8,
                };
            }
        }
        let cols = isize::from(size.cols);
        let steps = Direction::ALL.map(|direction| match direction {
            Direction::Up => -cols,
            Direction::Down => cols,
            Direction::Left => -1,
            Direction::Right => 1,
        });
        let padding = (size.cells()..rank::CELLS).map(|cell| (cell as u64) << (4 * cell)).sum();
        Self { padding, start, goal: C::new(&goal), size, heuristic, moves, steps, homes, costs, exits }
    }

    fn sum_of_costs(&self, tiles: C) -> u32 {
        let by_cell = self.costs.iter().enumerate();
        by_cell.map(|(cell, costs)| u32::from(costs[tiles.tile(cell)])).sum()
    }

    /// Counts the tiles that are in their own row or column, and must leave it to let others by.
    fn tiles_in_the_way(&self, tiles: C) -> u32 {
        let (rows, cols) = (usize::from(self.size.rows), usize::from(self.size.cols));
        let home_of = |row: usize, col: usize| match tiles.tile(row * cols + col) {
            0 => None,
            tile => Some(self.homes[tile]),
        };
        let mut count = 0;
        for row in 0..rows {
            let at_home = (0..cols).filter_map(|col| home_of(row, col)).filter(|home| home.0 == row);
            count += fewest_to_remove(at_home.map(|home| home.1));
        }
        for col in 0..cols {
            let at_home = (0..rows).filter_map(|row| home_of(row, col)).filter(|home| home.1 == col);
            count += fewest_to_remove(at_home.map(|home| home.0));
        }
        count
    }
}

/// Counts the fewest places to remove so that the rest are in rising order.
/// Counting every pair that is out of order would overestimate.
fn fewest_to_remove(places: impl Iterator<Item = usize>) -> u32 {
    let mut longest_rise_to = [0; MAX_SIDE];
    let mut count = 0;
    for place in places {
        longest_rise_to[place] = 1 + longest_rise_to[..place].iter().max().unwrap_or(&0);
        count += 1;
    }
    count - longest_rise_to.iter().max().unwrap_or(&0)
}

impl<C: Cells> Problem for Tiles<C> {
    type State = C;

    fn start(&self) -> C {
        C::new(&self.start.flat_cells())
    }

    #[inline]
    fn is_goal(&self, tiles: C) -> bool {
        tiles == self.goal
    }

    #[inline]
    fn moves(&self, tiles: C) -> &[Move] {
        &self.moves[tiles.blank()]
    }

    #[inline]
    fn after(&self, tiles: C, mv: Move) -> C {
        tiles.slid(tiles.blank().wrapping_add_signed(self.steps[Direction::from(mv) as usize]))
    }

    #[inline(always)]
    fn children(&self, tiles: C) -> impl Iterator<Item = (Move, C)> {
        self.exits[tiles.blank()].iter().map(move |&(mv, cell)| (mv, tiles.slid(cell.into())))
    }

    #[inline]
    fn estimate(&self, tiles: C) -> u32 {
        match self.heuristic {
            None => 0,
            Some(Heuristic::Misplaced | Heuristic::Manhattan) => self.sum_of_costs(tiles),
            // Each tile in the way needs a step out of its line and a step back in.
            Some(Heuristic::Conflicts) => self.sum_of_costs(tiles) + 2 * self.tiles_in_the_way(tiles),
        }
    }

    /// Updates the sum of costs for the one tile that has moved. Linear conflicts are counted anew.
    #[inline(always)]
    fn successors(&self, tiles: C, estimate: u32) -> impl Iterator<Item = (C, u32)> {
        let blank = tiles.blank();
        let costs_there = &self.costs[blank];
        self.exits[blank].iter().map(move |&(_, cell)| {
            let cell = usize::from(cell);
            let (tile, child) = (tiles.tile(cell), tiles.slid(cell));
            if self.heuristic == Some(Heuristic::Conflicts) {
                return (child, self.estimate(child));
            }
            (child, estimate + u32::from(costs_there[tile]) - u32::from(self.costs[cell][tile]))
        })
    }

    fn ranks(&self) -> Option<usize> {
        if self.size.cells() <= rank::CELLS { Some(rank::RANKS) } else { None }
    }

    #[inline(always)]
    fn rank(&self, tiles: C) -> usize {
        rank::of_tiles(tiles.packed() | self.padding)
    }

    fn board(&self, tiles: C) -> Board {
        self.start.with_cells(&(0..self.size.cells()).map(|cell| tiles.tile(cell) as u8).collect::<Vec<_>>())
    }
}

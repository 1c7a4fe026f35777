//! Additive pattern databases for boards of up to 16 cells.
//!
//! The tiles are split into groups. A table gives the fewest moves of a group's own tiles that bring
//! them home. A move shifts one tile, so the groups' figures add up to a lower bound. A square board
//! mirrored in its diagonal is as far from the goal, so the same tables give a second bound.

mod build;

use std::sync::OnceLock;

use super::{Slide, search::Estimator};
use crate::puzzle::Size;

pub(super) const MAX_CELLS: usize = 16;
const GROUPS: usize = 3;
/// Two blocks of six and the last row: 32 MB.
const FIFTEEN_PUZZLE: [&[u8]; GROUPS] = [&[1, 2, 5, 6, 9, 10], &[3, 4, 7, 8, 11, 12], &[13, 14, 15]];

pub(super) struct Patterns {
    /// Indexed by the cells of the group's tiles, four bits each.
    tables: [Vec<u8>; GROUPS],
    plain: Lens,
    mirrored: Option<Lens>,
}

/// One way to look a board up.
struct Lens {
    /// Each tile's group, and the shift of its four bits in that group's index.
    slots: [(u8, u8); MAX_CELLS],
    cells: [u8; MAX_CELLS],
}

/// What a lens shows of one board.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    indexes: [u32; GROUPS],
    moves: [u8; GROUPS],
    sum: u8,
}

impl Patterns {
    pub fn of(size: Size) -> &'static Self {
        static ALL: [[OnceLock<Patterns>; 9]; 9] = [const { [const { OnceLock::new() }; 9] }; 9];
        ALL[usize::from(size.rows)][usize::from(size.cols)].get_or_init(|| Self::build(size))
    }

    fn build(size: Size) -> Self {
        let square = size.rows == size.cols;
        let groups = if square { FIFTEEN_PUZZLE.map(<[u8]>::to_vec) } else { compact_groups(size) };
        let mut plain = Lens { slots: [(0, 0); MAX_CELLS], cells: std::array::from_fn(|cell| cell as u8) };
        for (group, tiles) in groups.iter().enumerate() {
            for (slot, &tile) in tiles.iter().enumerate() {
                plain.slots[usize::from(tile)] = (group as u8, 4 * slot as u8);
            }
        }
        let mirrored = square.then(|| {
            let cells = plain.cells.map(|cell| cell % 4 * 4 + cell / 4);
            let twin = |tile: usize| usize::from(cells[(tile + 15) % 16] + 1) % 16;
            Lens { slots: std::array::from_fn(|tile| plain.slots[twin(tile)]), cells }
        });
        Self { tables: groups.map(|tiles| build::table(size, &tiles)), plain, mirrored }
    }

    fn read(&self, lens: &Lens, board: &Slide) -> Reading {
        let mut reading = Reading::default();
        for (cell, &tile) in board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0) {
            let (group, shift) = lens.slots[usize::from(tile)];
            reading.indexes[usize::from(group)] |= u32::from(lens.cells[cell]) << shift;
        }
        reading.moves = std::array::from_fn(|group| self.tables[group][reading.indexes[group] as usize]);
        reading.sum = reading.moves.iter().sum();
        reading
    }

    /// The group that a move touches, with its new index and moves, and the new sum.
    #[inline(always)]
    fn look_up(&self, lens: &Lens, reading: &Reading, tile: u8, from: u8, to: u8) -> (usize, u32, u8, u8) {
        let (group, shift) = lens.slots[usize::from(tile & 15)];
        let group = usize::from(group);
        let change = lens.cells[usize::from(from & 15)] ^ lens.cells[usize::from(to & 15)];
        let index = reading.indexes[group] ^ u32::from(change) << shift;
        let moves = self.tables[group][index as usize];
        (group, index, moves, reading.sum - reading.moves[group] + moves)
    }
}

impl Reading {
    #[inline(always)]
    fn update(&mut self, (group, index, moves, sum): (usize, u32, u8, u8)) {
        (self.indexes[group], self.moves[group], self.sum) = (index, moves, sum);
    }
}

/// Groups of up to five tiles that lie together, cut across the board's short side: 1 MB each.
fn compact_groups(size: Size) -> [Vec<u8>; GROUPS] {
    let mut tiles: Vec<u8> = (1..size.cells() as u8).collect();
    if size.cols > size.rows {
        tiles.sort_by_key(|tile| (tile - 1) % size.cols);
    }
    let mut groups = tiles.chunks(5);
    std::array::from_fn(|_| groups.next().unwrap_or_default().to_vec())
}

impl Estimator for Patterns {
    type State = [Reading; 2];

    fn start(&self, board: &Slide) -> (Self::State, u32) {
        let mirrored = self.mirrored.as_ref().map(|lens| self.read(lens, board)).unwrap_or_default();
        let plain = self.read(&self.plain, board);
        ([plain, mirrored], plain.sum.max(mirrored.sum).into())
    }

    #[inline(always)]
    fn moved(&self, state: &Self::State, tile: u8, from: u8, to: u8, allowed: u32) -> Option<Self::State> {
        // Both look-ups start before either is tested, so that their cache misses overlap.
        let plain = self.look_up(&self.plain, &state[0], tile, from, to);
        let mirrored = self
            .mirrored
            .as_ref()
            .map(|lens| self.look_up(lens, &state[1], tile, from, to))
            .unwrap_or_default();
        if u32::from(plain.3.max(mirrored.3)) > allowed {
            return None;
        }
        let mut next = *state;
        next[0].update(plain);
        next[1].update(mirrored);
        Some(next)
    }
}

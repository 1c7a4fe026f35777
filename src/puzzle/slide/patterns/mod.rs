//! Additive pattern databases for boards of up to 16 cells.
//!
//! The tiles are split into groups. A table gives the fewest moves of a group's own tiles that bring
//! them home. A move shifts one tile, so the groups' figures add up to a lower bound. A square board
//! mirrored in its diagonal is as far from the goal, so the same tables give a second bound.

mod build;
mod table;

use std::{
    alloc::{Layout, handle_alloc_error},
    sync::OnceLock,
};

use memmap2::MmapMut;

use super::{Slide, estimator::Estimator, manhattan_distance, repeats::Automaton};
use crate::puzzle::{Puzzle, Size};
use table::EntrySize;

pub(super) const MAX_CELLS: usize = 16;
const HUGE_PAGE: usize = 2 << 20;
const GROUPS: usize = 3;
/// The groups of the 15-puzzle, whose tables take 8 MB.
/// No other split that was tried on Korf's 100 instances visits fewer boards, and two plain blocks visit twice as many.
const FIFTEEN_PUZZLE: [&[u8]; GROUPS] = [&[1, 5, 6, 9, 10, 13], &[7, 8, 11, 12, 14, 15], &[2, 3, 4]];

pub(super) struct Patterns {
    /// The groups' tables, end to end.
    tables: MmapMut,
    entry_size: EntrySize,
    /// The board as it is, and mirrored. An oblong board has no mirror image, so there the two are alike.
    orientations: [Orientation; 2],
    /// How far each tile is from home on each cell.
    distances: [[u8; MAX_CELLS]; MAX_CELLS],
    pub repeats: Automaton,
}

/// One way to look a board up in the tables: as it is, or mirrored.
#[derive(Clone, Copy)]
struct Orientation {
    slots: [Slot; MAX_CELLS],
    cells: [u8; MAX_CELLS],
}

/// Where one tile is in a [`Lookup`], and where its group is in the tables.
#[derive(Clone, Copy, Default)]
struct Slot {
    cell_shift: u8,
    group_shift: u8,
    detours_shift: u8,
    group_mask: u32,
    table_start: u32,
}

/// The lookup of one board in one orientation. The fields are whole words, because a search copies millions of these.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookup {
    /// Every tile's cell, group by group.
    cells: u64,
    /// The detours of each group, at a byte each.
    detours: u32,
    sum: u32,
}

/// The terms of one board's estimate. The Manhattan distance is the same in both orientations.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    manhattan: u32,
    lookups: [Lookup; 2],
}

impl Patterns {
    pub fn of(size: Size) -> &'static Self {
        static ALL: [[OnceLock<Box<Patterns>>; 9]; 9] = [const { [const { OnceLock::new() }; 9] }; 9];
        ALL[usize::from(size.rows)][usize::from(size.cols)].get_or_init(|| Box::new(Self::build(size)))
    }

    fn build(size: Size) -> Self {
        let square = size.rows == size.cols;
        let groups = if square { FIFTEEN_PUZZLE.map(<[u8]>::to_vec) } else { compact_groups(size) };
        let entry_size = if size.rows.min(size.cols) > 2 { EntrySize::SMALL } else { EntrySize::LARGE };
        let entries = |tiles: &Vec<u8>| 1_u32 << (4 * tiles.len());
        let mut tables = zeroed(entry_size.bytes(groups.iter().map(entries).sum()));
        let mut plain =
            Orientation { slots: Default::default(), cells: std::array::from_fn(|cell| cell as u8) };
        let mut table_start = 0;
        let mut group_shift = 0;
        for (tiles, detours_shift) in groups.iter().zip([0, 8, 16]) {
            build::fill(&mut tables[entry_size.bytes(table_start)..], entry_size, size, tiles);
            let group_mask = entries(tiles) - 1;
            for (&tile, cell_shift) in tiles.iter().zip((group_shift..).step_by(4)) {
                plain.slots[usize::from(tile)] =
                    Slot { cell_shift, group_shift, detours_shift, group_mask, table_start };
            }
            table_start += entries(tiles);
            group_shift += 4 * tiles.len() as u8;
        }
        let cells = plain.cells.map(|cell| cell % 4 * 4 + cell / 4);
        let twin = |tile: usize| usize::from(cells[(tile + 15) % 16] + 1) % 16;
        let mirrored = Orientation { slots: std::array::from_fn(|tile| plain.slots[twin(tile)]), cells };
        let mut distances = [[0; MAX_CELLS]; MAX_CELLS];
        for (home, distances) in distances[1..size.cells()].iter_mut().enumerate() {
            *distances = std::array::from_fn(|cell| manhattan_distance(size, cell, home) as u8);
        }
        Self {
            tables,
            entry_size,
            distances,
            orientations: [plain, if square { mirrored } else { plain }],
            repeats: Automaton::for_size(size),
        }
    }

    #[inline(always)]
    fn detours(&self, cells: u64, slot: Slot) -> u32 {
        let index = (cells >> slot.group_shift) as u32 & slot.group_mask;
        self.entry_size.read(&self.tables, slot.table_start + index)
    }

    /// Flips these bits of a tile's cell, for one move, and looks its group up again.
    #[inline(always)]
    fn shifted(&self, lookup: Lookup, slot: Slot, change: u8) -> Lookup {
        let cells = lookup.cells ^ u64::from(change) << slot.cell_shift;
        let before = lookup.detours >> slot.detours_shift & 0xff;
        let after = self.detours(cells, slot);
        Lookup {
            cells,
            detours: lookup.detours ^ (before ^ after) << slot.detours_shift,
            sum: lookup.sum - before + after,
        }
    }

    fn read(&self, board: &Slide, orientation: &Orientation) -> Lookup {
        let tiles = || board.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
        let mut lookup = Lookup::default();
        for (cell, &tile) in tiles() {
            let slot = orientation.slots[usize::from(tile)];
            lookup.cells |= u64::from(orientation.cells[cell]) << slot.cell_shift;
        }
        for (_, &tile) in tiles() {
            let slot = orientation.slots[usize::from(tile)];
            lookup.detours |= self.detours(lookup.cells, slot) << slot.detours_shift;
        }
        lookup.sum = lookup.detours.to_le_bytes().into_iter().map(u32::from).sum();
        lookup
    }
}

/// Allocates zeroed memory, in huge pages where the system has them, since lookups land all over the tables.
fn zeroed(bytes: usize) -> MmapMut {
    let memory = MmapMut::map_anon(bytes.next_multiple_of(HUGE_PAGE))
        .unwrap_or_else(|_| handle_alloc_error(Layout::new::<[u8; HUGE_PAGE]>()));
    #[cfg(target_os = "linux")]
    {
        _ = memory.advise(memmap2::Advice::HugePage);
    }
    memory
}

/// Splits the tiles into compact groups of up to five, cut across the board's short side. A table takes up to 1 MB.
fn compact_groups(size: Size) -> [Vec<u8>; GROUPS] {
    let mut tiles: Vec<u8> = (1..size.cells() as u8).collect();
    if size.cols > size.rows {
        tiles.sort_by_key(|tile| (tile - 1) % size.cols);
    }
    let mut groups = tiles.chunks(5);
    std::array::from_fn(|_| groups.next().unwrap_or_default().to_vec())
}

impl Estimator for Patterns {
    type State = Estimate;

    fn start(&self, board: &Slide) -> Estimate {
        let lookups = self.orientations.map(|orientation| self.read(board, &orientation));
        Estimate { manhattan: board.disorder(), lookups }
    }

    #[inline(always)]
    fn moved(&self, state: &Estimate, tile: u8, from: u8, to: u8) -> Estimate {
        // The remainder spares the bounds checks.
        let index = |number: u8| usize::from(number) % MAX_CELLS;
        let (tile, from, to) = (index(tile), index(from), index(to));
        let [plain, mirrored] = &self.orientations;
        let distances = &self.distances[tile];
        Estimate {
            manhattan: state.manhattan + u32::from(distances[to]) - u32::from(distances[from]),
            lookups: [
                self.shifted(state.lookups[0], plain.slots[tile], plain.cells[from] ^ plain.cells[to]),
                self.shifted(
                    state.lookups[1],
                    mirrored.slots[tile],
                    mirrored.cells[from] ^ mirrored.cells[to],
                ),
            ],
        }
    }

    #[inline(always)]
    fn estimate(state: &Estimate) -> u32 {
        state.manhattan + 2 * state.lookups[0].sum.max(state.lookups[1].sum)
    }
}

//! How a group's table is laid out, written and read.
//!
//! A table is indexed by the cells of the group's tiles, at four bits each. An entry counts *detours*: the pairs of
//! moves that the tiles need beyond their Manhattan distance. A count that is cut down to fit is still a lower bound.

use super::MAX_CELLS;
use crate::puzzle::{Size, slide::manhattan_distance};

const MAX_TILES: usize = 6;
/// An index leaves the top byte of a word free, for a distance or for detours.
const INDEX_BITS: u32 = 4 * MAX_TILES as u32;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;
/// About this many entries are written at a time.
const BATCH: usize = 1024;

/// The size of a table's entries.
#[derive(Clone, Copy)]
pub(super) struct EntrySize {
    bits: u32,
    max_detours: u32,
}

impl EntrySize {
    /// Small entries let more of a table stay in the cache.
    pub const SMALL: Self = Self { bits: 2, max_detours: 3 };
    /// Tiles on a narrow board are often in each other's way, and small entries would hide that.
    pub const LARGE: Self = Self { bits: 4, max_detours: 15 };

    /// Returns the number of bytes that hold this many entries.
    pub fn bytes(self, entries: u32) -> usize {
        (entries * self.bits).div_ceil(u8::BITS) as usize
    }

    /// Returns an entry's byte, and its first bit in that byte.
    #[inline(always)]
    fn locate(self, index: u32) -> (usize, u32) {
        let bit = index * self.bits;
        ((bit / u8::BITS) as usize, bit % u8::BITS)
    }

    #[inline(always)]
    pub fn read(self, table: &[u8], index: u32) -> u32 {
        let (byte, bit) = self.locate(index);
        u32::from(table[byte]) >> bit & self.max_detours
    }
}

pub(super) struct Writer<'a> {
    table: &'a mut [u8],
    entry_size: EntrySize,
    /// What each of the group's tiles adds, on each cell, to an index and to the Manhattan distance in the top byte.
    terms: [[u32; MAX_TILES]; MAX_CELLS],
    /// Each order is padded to six tiles. The padding is paired with no cell, and so adds nothing to a sum.
    orders: Vec<[u8; MAX_TILES]>,
    /// The indices still to be written, each with its detours in the top byte.
    pending: Vec<u32>,
}

impl<'a> Writer<'a> {
    /// Starts a zeroed table. Each of `orders` says which of `tiles` is on each covered cell, reading row by row.
    pub fn new(
        table: &'a mut [u8],
        entry_size: EntrySize,
        size: Size,
        tiles: &[u8],
        orders: &[Vec<u8>],
    ) -> Self {
        let mut terms = [[0; MAX_TILES]; MAX_CELLS];
        for (cell, terms) in terms.iter_mut().enumerate() {
            for (slot, &tile) in tiles.iter().enumerate() {
                let distance = manhattan_distance(size, cell, usize::from(tile - 1));
                terms[slot] = (distance << INDEX_BITS | cell << (4 * slot)) as u32;
            }
        }
        let mut filled = vec![[0; MAX_TILES]; orders.len()];
        for (filled, order) in filled.iter_mut().zip(orders) {
            filled[..order.len()].copy_from_slice(order);
        }
        Self { table, entry_size, terms, orders: filled, pending: Vec::new() }
    }

    /// Records that the tiles need this many moves when they cover these cells in any of these orders.
    pub fn add(&mut self, covered: u16, orders: &[usize], moves: u32) {
        let mut terms = [[0; MAX_TILES]; MAX_TILES];
        let mut cells = covered;
        for terms in &mut terms[..covered.count_ones() as usize] {
            *terms = self.terms[cells.trailing_zeros() as usize];
            cells &= cells - 1;
        }
        for &order in orders {
            let mut sum = 0;
            for (terms, &slot) in terms.iter().zip(&self.orders[order]) {
                sum += terms[usize::from(slot)];
            }
            let detours = u32::min((moves - (sum >> INDEX_BITS)) / 2, self.entry_size.max_detours);
            self.pending.push(detours << INDEX_BITS | sum & INDEX_MASK);
        }
        if self.pending.len() >= BATCH {
            self.flush();
        }
    }

    /// Writes the pending entries. Each misses the cache, and in a loop of their own those misses overlap.
    pub fn flush(&mut self) {
        for entry in self.pending.drain(..) {
            let (byte, bit) = self.entry_size.locate(entry & INDEX_MASK);
            self.table[byte] |= ((entry >> INDEX_BITS) as u8) << bit;
        }
    }
}

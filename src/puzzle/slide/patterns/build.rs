//! Builds one group's table by breadth-first search from the goal.
//!
//! A state is split in two. Its *layout* is the cells that the group covers and the region that the
//! blank roams for free. Its *order* is which tile is on which of those cells, reading row by row.
//! What a move does to the order depends on the layout alone, so each layout keeps its orders as one
//! set of bits. The whole search then fits the processor's cache, and a sideways move, which never
//! changes the order, advances 64 states in one instruction.

use rustc_hash::FxHashMap;

use super::table::{EntrySize, Writer};
use crate::puzzle::{Size, slide::manhattan_distance};

/// A set of orders, with one bit for each of up to 6! of them.
type Orders = [u64; 12];

struct Layout {
    covered: u16,
    /// A move takes one tile one cell, so a layout is reached only at odd depths or only at even ones.
    is_at_odd_depths: bool,
    /// The first layout with the same cells covered.
    first_alike: usize,
    edges: Vec<Edge>,
}

/// A move of the group's `from`-th tile, in reading order, that makes it the `to`-th.
struct Edge {
    layout: usize,
    from: usize,
    to: usize,
}

/// Fills the table for the group of `tiles`.
pub(super) fn fill(table: &mut [u8], entry_size: EntrySize, size: Size, tiles: &[u8]) {
    let orders = all_orders(tiles.len());
    let reordered = reorderings(&orders);
    let home = tiles.iter().fold(0, |cells, tile| cells | 1 << (tile - 1));
    let layouts = layouts_from(size, home);
    let mut home_order: Vec<u8> = (0..tiles.len() as u8).collect();
    home_order.sort_unstable_by_key(|&slot| tiles[usize::from(slot)]);

    // Moves lead from even layouts to odd ones and back, so one list serves both this depth and the next.
    let mut arriving = vec![Orders::default(); layouts.len()];
    let mut seen = arriving.clone();
    let mut recorded = arriving.clone();
    insert(&mut arriving[0], orders.binary_search(&home_order).unwrap_or(0));
    let mut writer = Writer::new(table, entry_size, size, tiles, &orders);
    let mut listed = Vec::new();
    for depth in 0.. {
        let mut is_done = true;
        for (number, layout) in layouts.iter().enumerate() {
            if layout.is_at_odd_depths != (depth % 2 == 1) {
                continue;
            }
            let reached = take_new(std::mem::take(&mut arriving[number]), &mut seen[number]);
            list(&reached, &mut listed);
            if listed.is_empty() {
                continue;
            }
            is_done = false;
            for edge in &layout.edges {
                let target = &mut arriving[edge.layout];
                if edge.from == edge.to {
                    for (target, reached) in target.iter_mut().zip(reached) {
                        *target |= reached;
                    }
                } else {
                    let reordered = &reordered[edge.from][edge.to];
                    for &order in &listed {
                        insert(target, reordered[order].into());
                    }
                }
            }
            // The table knows nothing of the blank, so the first region to be reached gives the entry.
            list(&take_new(reached, &mut recorded[layout.first_alike]), &mut listed);
            writer.add(layout.covered, &listed, depth);
        }
        if is_done {
            break;
        }
    }
    writer.flush();
}

/// Returns every layout that can be reached from the goal's, which comes first.
fn layouts_from(size: Size, home: u16) -> Vec<Layout> {
    let next_to: Vec<u16> = (0..size.cells())
        .map(|cell| size.neighbours(cell).fold(0, |cells, next| cells | 1 << next))
        .collect();
    let cells_of = |set: u16| (0..size.cells()).filter(move |cell| set >> cell & 1 == 1);
    let region = |covered: u16, blank: usize| {
        let grow =
            |region: u16| cells_of(region).fold(region, |grown, cell| grown | next_to[cell] & !covered);
        std::iter::successors(Some(1 << blank), |&region| Some(grow(region)).filter(|&grown| grown != region))
            .last()
            .unwrap_or(0)
    };
    let place = |covered: u16, cell: usize| (covered & ((1 << cell) - 1)).count_ones() as usize;

    let mut queue = vec![(home, region(home, size.cells() - 1))];
    let mut numbers = FxHashMap::from_iter([(queue[0], 0)]);
    let mut firsts = FxHashMap::default();
    let mut layouts = Vec::new();
    while let Some(&(covered, roamed)) = queue.get(layouts.len()) {
        let mut edges = Vec::new();
        for from in cells_of(covered) {
            for to in cells_of(next_to[from] & roamed) {
                let moved = covered ^ 1 << from ^ 1 << to;
                let key = (moved, region(moved, from));
                let layout = *numbers.entry(key).or_insert_with(|| {
                    queue.push(key);
                    queue.len() - 1
                });
                edges.push(Edge { layout, from: place(covered, from), to: place(moved, to) });
            }
        }
        // On a chessboard every move changes a tile's colour, so the cells alone show whether the moves were odd.
        let moves: usize = cells_of(covered ^ home).map(|cell| manhattan_distance(size, cell, 0)).sum();
        let first_alike = *firsts.entry(covered).or_insert(layouts.len());
        layouts.push(Layout { covered, is_at_odd_depths: moves % 2 == 1, first_alike, edges });
    }
    layouts
}

/// Returns the permutations of `0..count`, sorted.
fn all_orders(count: usize) -> Vec<Vec<u8>> {
    (0..count).fold(vec![Vec::new()], |shorter, _| {
        let extend = |start: Vec<u8>| {
            let unused = (0..count as u8).filter(|slot| !start.contains(slot));
            unused.map(|slot| [&start[..], &[slot]].concat()).collect::<Vec<_>>()
        };
        shorter.into_iter().flat_map(extend).collect()
    })
}

/// Returns, at `[from][to][order]`, the order once its `from`-th tile has become the `to`-th.
fn reorderings(orders: &[Vec<u8>]) -> Vec<Vec<Vec<u16>>> {
    let count = orders.first().map_or(0, Vec::len);
    let reorder = |order: &Vec<u8>, from, to| {
        let mut order = order.clone();
        let tile = order.remove(from);
        order.insert(to, tile);
        orders.binary_search(&order).unwrap_or(0) as u16
    };
    let all = |from, to| orders.iter().map(|order| reorder(order, from, to)).collect();
    (0..count).map(|from| (0..count).map(|to| all(from, to)).collect()).collect()
}

fn insert(orders: &mut Orders, order: usize) {
    orders[order / 64] |= 1 << (order % 64);
}

/// Adds `orders` to `known`, and returns those that were not there.
fn take_new(mut orders: Orders, known: &mut Orders) -> Orders {
    for (word, known) in orders.iter_mut().zip(known) {
        *word &= !*known;
        *known |= *word;
    }
    orders
}

/// Replaces the contents of `listed` with the numbers of the orders in the set.
fn list(orders: &Orders, listed: &mut Vec<usize>) {
    listed.clear();
    for (index, &word) in orders.iter().enumerate() {
        let mut word = word;
        while word != 0 {
            listed.push(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

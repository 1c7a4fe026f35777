//! Builds one group's table by breadth-first search from the goal.
//!
//! A state is split in two. Its *layout* is the cells that the group covers and the region that the
//! blank roams for free. Its *order* is which tile is on which of those cells, reading row by row.
//! What a move does to the order depends on the layout alone, so each layout keeps its orders as one
//! set of bits. The whole search then fits the processor's cache, and a sideways move, which never
//! changes the order, advances 64 states in one instruction.

use std::collections::HashMap;

use crate::puzzle::Size;

const MAX_TILES: usize = 6;
/// About this many entries of the table are written at a time.
const BATCH: usize = 1024;

/// A set of orders, with one bit for each of up to 6! of them.
type Orders = [u64; 12];

struct Layout {
    covered: u16,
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

/// Fills the table with half the fewest moves that bring `tiles` home, indexed by their cells at four bits each.
/// An entry holds no more than 15, which is still a lower bound.
pub(super) fn fill(table: &mut [u8], size: Size, tiles: &[u8]) {
    let orders = all_orders(tiles.len());
    let reordered = reorderings(&orders);
    // A weight is what the cell of the n-th tile in reading order is worth in an index.
    let weights: Vec<[usize; MAX_TILES]> = orders
        .iter()
        .map(|order| std::array::from_fn(|n| order.get(n).map_or(0, |slot| 1 << (4 * slot))))
        .collect();
    let home = tiles.iter().fold(0, |cells, tile| cells | 1 << (tile - 1));
    let layouts = layouts_from(size, home);

    let mut home_order: Vec<u8> = (0..tiles.len() as u8).collect();
    home_order.sort_by_key(|&slot| tiles[usize::from(slot)]);
    let mut frontier = vec![Orders::default(); layouts.len()];
    insert(&mut frontier[0], orders.binary_search(&home_order).unwrap_or(0));
    let mut seen = frontier.clone();
    let mut recorded = vec![Orders::default(); layouts.len()];
    let mut next = recorded.clone();
    let mut listed = Vec::new();
    let mut indices = Vec::new();

    for depth in 0.. {
        for (layout, reached) in
            layouts.iter().zip(&frontier).filter(|(_, reached)| **reached != Orders::default())
        {
            let mut covered = [0; MAX_TILES];
            for (place, cell) in
                covered.iter_mut().zip((0..16).filter(|cell| layout.covered >> cell & 1 == 1))
            {
                *place = cell;
            }
            let unrecorded = take_new(*reached, &mut recorded[layout.first_alike]);
            for_each(&unrecorded, |order| {
                indices.push(weights[order].iter().zip(covered).map(|(weight, cell)| weight * cell).sum());
            });
            if indices.len() >= BATCH {
                record(table, &mut indices, depth);
            }
            listed.clear();
            for_each(reached, |order| listed.push(order));
            for edge in &layout.edges {
                let target = &mut next[edge.layout];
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
        }
        record(table, &mut indices, depth);
        for ((frontier, next), seen) in frontier.iter_mut().zip(&mut next).zip(&mut seen) {
            *frontier = take_new(std::mem::take(next), seen);
        }
        if frontier.iter().all(|reached| *reached == Orders::default()) {
            break;
        }
    }
}

/// Writes the entries of one depth. Each misses the cache, and in a loop of their own those misses overlap.
fn record(table: &mut [u8], indices: &mut Vec<usize>, depth: u8) {
    for index in indices.drain(..) {
        table[index / 2] |= u8::min(depth / 2, 15) << (index % 2 * 4);
    }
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
    let mut numbers = HashMap::from([(queue[0], 0)]);
    let mut firsts = HashMap::new();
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
        layouts.push(Layout { covered, first_alike: *firsts.entry(covered).or_insert(layouts.len()), edges });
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

fn for_each(orders: &Orders, mut visit: impl FnMut(usize)) {
    for (base, mut word) in (0..).step_by(64).zip(*orders) {
        while word != 0 {
            visit(base + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}

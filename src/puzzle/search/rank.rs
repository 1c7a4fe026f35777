//! Numbers every arrangement of up to nine tiles, so that a search can note one as seen with a single bit.
//!
//! An arrangement is three triples of cells. Its rank follows from which tiles are in each triple, and in which order.

/// This is 9!.
pub const RANKS: usize = 362_880;
pub const CELLS: usize = 9;
/// The ways to choose three tiles out of nine.
const SETS: usize = 84;
const ORDERS: usize = 6;
/// The ways to split nine tiles into three sets.
const SPLITS: usize = RANKS / (ORDERS * ORDERS * ORDERS);

#[derive(Clone, Copy)]
struct Triple {
    set: u8,
    order: u8,
}

struct Tables {
    /// The index is three cells of four bits each.
    triples: [Triple; 1 << 12],
    /// This numbers the pairs of sets that have no tile in common.
    splits: [u16; SETS * SETS],
}

static TABLES: Tables = tables();

/// Ranks the tiles 0 to 8, packed with four bits for each cell.
#[inline(always)]
pub fn of_tiles(packed: u64) -> usize {
    let triple = |shift: u32| TABLES.triples[(packed >> shift) as usize & 0xfff];
    let (first, second, third) = (triple(0), triple(12), triple(24));
    let split = usize::from(TABLES.splits[usize::from(first.set) * SETS + usize::from(second.set)]);
    // The split comes last from memory, so the orders are combined while it is on its way.
    let orders =
        (usize::from(first.order) * ORDERS + usize::from(second.order)) * ORDERS + usize::from(third.order);
    orders * SPLITS + split
}

const fn tables() -> Tables {
    let mut tables = Tables { triples: [Triple { set: 0, order: 0 }; 1 << 12], splits: [0; SETS * SETS] };
    let mut sets = [0_u32; SETS];
    let (mut tiles, mut set) = (0_u32, 0);
    while set < SETS {
        if tiles.count_ones() == 3 {
            sets[set] = tiles;
            let a = tiles.trailing_zeros();
            let b = (tiles ^ 1 << a).trailing_zeros();
            let c = tiles.ilog2();
            let orders = [[a, b, c], [a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]];
            let mut order = 0;
            while order < ORDERS {
                let [x, y, z] = orders[order];
                tables.triples[(x | y << 4 | z << 8) as usize] =
                    Triple { set: set as u8, order: order as u8 };
                order += 1;
            }
            set += 1;
        }
        tiles += 1;
    }
    let (mut pair, mut split) = (0, 0);
    while pair < SETS * SETS {
        if sets[pair / SETS] & sets[pair % SETS] == 0 {
            tables.splits[pair] = split;
            split += 1;
        }
        pair += 1;
    }
    tables
}

#[test]
fn every_arrangement_has_a_rank_of_its_own() {
    let mut is_taken = vec![false; RANKS];
    for mut number in 0..RANKS {
        let mut tiles: Vec<u64> = (0..CELLS as u64).collect();
        let mut packed = 0;
        for left in (1..=CELLS).rev() {
            packed = packed << 4 | tiles.remove(number % left);
            number /= left;
        }
        assert!(!std::mem::replace(&mut is_taken[of_tiles(packed)], true));
    }
}

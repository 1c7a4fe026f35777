//! Iterative-deepening A*, with either of two estimates that never exceed the true distance.

use super::{Slide, patterns::Patterns, taxicab};
use crate::puzzle::{Budget, Direction, Exhausted, Move, Puzzle, Size};

/// No board that needs more moves than this can be proven in reasonable time.
pub(super) const MAX_DEPTH: u32 = 140;
const NOWHERE: u8 = u8::MAX;

/// A lower bound on the moves left, kept up to date tile by tile.
pub(super) trait Estimator {
    type State: Copy;
    fn start(&self, board: &Slide) -> Self::State;
    fn moved(&self, state: &Self::State, tile: u8, from: u8, to: u8) -> Self::State;
    fn estimate(state: &Self::State) -> u32;
}

/// The sum of every tile's distance from home.
struct Taxicab {
    /// Each cell's row and column.
    places: [(u8, u8); super::MAX_CELLS],
}

impl Taxicab {
    fn new(size: Size) -> Self {
        Self { places: std::array::from_fn(|cell| (cell as u8 / size.cols, cell as u8 % size.cols)) }
    }
}

impl Estimator for Taxicab {
    type State = u32;

    fn start(&self, board: &Slide) -> u32 {
        board.disorder()
    }

    #[inline]
    fn moved(&self, sum: &u32, tile: u8, from: u8, to: u8) -> u32 {
        let home = self.places[usize::from(tile - 1)];
        let away = |cell: u8| {
            let place = self.places[usize::from(cell)];
            u32::from(place.0.abs_diff(home.0) + place.1.abs_diff(home.1))
        };
        sum + away(to) - away(from)
    }

    fn estimate(sum: &u32) -> u32 {
        *sum
    }
}

/// Gives up as hopeless beyond `max_depth` moves or `max_steps` boards.
pub(super) fn by_taxicab(
    board: &Slide,
    max_depth: u32,
    max_steps: u64,
    budget: &mut Budget,
) -> Result<Vec<Move>, Exhausted> {
    deepen(&Taxicab::new(board.size), board, max_depth, max_steps, budget)
}

pub(super) fn by_patterns(board: &Slide, budget: &mut Budget) -> Result<Vec<Move>, Exhausted> {
    deepen(Patterns::of(board.size), board, MAX_DEPTH, u64::MAX, budget)
}

fn deepen<E: Estimator>(
    estimator: &E,
    board: &Slide,
    max_depth: u32,
    steps_left: u64,
    budget: &mut Budget,
) -> Result<Vec<Move>, Exhausted> {
    let size = board.size;
    let state = estimator.start(board);
    let estimate = E::estimate(&state);
    let exits = |cell| Direction::ALL.map(|way| size.neighbour(cell, way).map_or(NOWHERE, |next| next as u8));
    let exits = (0..size.cells()).map(exits).collect();
    let mut search =
        Search { estimator, exits, tiles: board.tiles, reversed_path: Vec::new(), steps_left, budget };
    // The blank must get home, which fixes whether a solution's length is odd or even.
    let blank_away = taxicab(size, board.blank.into(), size.cells() - 1) as u32;
    for depth in (estimate + (estimate + blank_away) % 2..=max_depth).step_by(2) {
        if depth == 0 || search.reaches_goal(&state, board.blank, NOWHERE, depth)? {
            return Ok(search.reversed_path.into_iter().rev().collect());
        }
    }
    Err(Exhausted::Hopeless)
}

struct Search<'a, 'b, E> {
    estimator: &'a E,
    /// Where the blank can go from each cell, in the order of [`Direction::ALL`].
    exits: Vec<[u8; 4]>,
    tiles: [u8; super::MAX_CELLS],
    reversed_path: Vec<Move>,
    steps_left: u64,
    budget: &'a mut Budget<'b>,
}

impl<E: Estimator> Search<'_, '_, E> {
    /// Whether the goal is exactly `depth` moves away, not counting a step back to `previous`.
    fn reaches_goal(
        &mut self,
        state: &E::State,
        blank: u8,
        previous: u8,
        depth: u32,
    ) -> Result<bool, Exhausted> {
        self.budget.spend(1)?;
        self.steps_left = self.steps_left.checked_sub(1).ok_or(Exhausted::Hopeless)?;
        // Every child is looked up before any is judged, and without a branch on the result, so that the
        // tables' cache misses overlap.
        let mut children = [(*state, 0, 0); 4];
        let mut count = 0;
        for (direction, next) in (0..).zip(self.exits[usize::from(blank)]) {
            if next != NOWHERE && next != previous {
                let moved = self.estimator.moved(state, self.tiles[usize::from(next)], next, blank);
                children[count % 4] = (moved, next, direction);
                count += usize::from(E::estimate(&moved) < depth);
            }
        }
        for (moved, next, direction) in &children[..count] {
            let tile = self.tiles[usize::from(*next)];
            self.tiles[usize::from(blank)] = tile;
            // An estimate is zero only at the goal, so passing it with no moves left is a win.
            if depth == 1 || self.reaches_goal(moved, *next, blank, depth - 1)? {
                self.reversed_path.push(Move(*direction));
                return Ok(true);
            }
            self.tiles[usize::from(*next)] = tile;
        }
        Ok(false)
    }
}

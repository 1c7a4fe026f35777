//! What the search needs of an estimate, and the simplest one.

use super::{MAX_CELLS, Slide};
use crate::puzzle::Puzzle;

/// A lower bound on the moves left, kept up to date tile by tile.
pub(super) trait Estimator {
    type State: Copy;
    fn start(&self, board: &Slide) -> Self::State;
    fn moved(&self, state: &Self::State, tile: u8, from: u8, to: u8) -> Self::State;
    fn estimate(state: &Self::State) -> u32;
}

/// The sum of every tile's distance from home.
pub(super) struct Manhattan {
    /// Each cell's row and column.
    places: [(u8, u8); MAX_CELLS],
    /// The row and column of each tile's home.
    homes: [(u8, u8); MAX_CELLS],
}

impl Manhattan {
    pub fn new(board: &Slide) -> Self {
        let cols = board.size.cols;
        let places = std::array::from_fn(|cell| (cell as u8 / cols, cell as u8 % cols));
        Self { places, homes: board.homes().map(|home| places[usize::from(home)]) }
    }
}

impl Estimator for Manhattan {
    type State = u32;

    fn start(&self, board: &Slide) -> u32 {
        board.disorder()
    }

    #[inline]
    fn moved(&self, sum: &u32, tile: u8, from: u8, to: u8) -> u32 {
        let home = self.homes[usize::from(tile)];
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

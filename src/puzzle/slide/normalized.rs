//! Restates a board with any goal as one with the usual goal, for the solvers that know no other.
//!
//! The board is mirrored so that the blank's home is nearest the last corner, and its tiles are renumbered.
//! A home that is no corner is then walked there, and every solution ends by walking it back.

use super::Slide;
use crate::puzzle::{Direction, Move, Puzzle};

pub(super) struct Normalized {
    /// The restated board, which has the usual goal.
    pub board: Slide,
    flips_rows: bool,
    flips_cols: bool,
    /// The blank's walk from the usual goal to the real one.
    way_back: Vec<Direction>,
}

impl Normalized {
    pub fn new(board: &Slide) -> Self {
        let size = board.size;
        let (rows, cols) = (usize::from(size.rows), usize::from(size.cols));
        let (home_row, home_col) = size.locate(board.goal_blank.into());
        let flips_rows = home_row < rows / 2;
        let flips_cols = home_col < cols / 2;
        let mirrored = |tiles: &[u8]| {
            let mut rows: Vec<Vec<u8>> = tiles.chunks(cols).map(<[u8]>::to_vec).collect();
            if flips_rows {
                rows.reverse();
            }
            if flips_cols {
                for row in &mut rows {
                    row.reverse();
                }
            }
            rows.concat()
        };
        let mut goal = Slide::at_goal(size, &mirrored(board.goal().tiles()));
        let mut way_back = Vec::new();
        for direction in [Direction::Down, Direction::Right] {
            while goal.is_legal(direction.into()) {
                goal.apply(direction.into());
                way_back.insert(0, direction.opposite());
            }
        }
        let cornered = Slide::at_goal(size, goal.tiles()).with_cells(&mirrored(board.tiles()));
        let board = Slide::usual_goal(size).with_cells(&cornered.renumbered()[..size.cells()]);
        Self { board, flips_rows, flips_cols, way_back }
    }

    /// Whether a shortest solution of the restated board gives a shortest solution of the original.
    pub fn preserves_par(&self) -> bool {
        self.way_back.is_empty()
    }

    pub fn restore_moves(&self, mut moves: Vec<Move>) -> Vec<Move> {
        for &step in &self.way_back {
            if moves.pop_if(|last| *last == step.opposite().into()).is_none() {
                moves.push(step.into());
            }
        }
        for mv in &mut moves {
            let direction = Direction::from(*mv);
            let is_flipped = match direction {
                Direction::Up | Direction::Down => self.flips_rows,
                Direction::Left | Direction::Right => self.flips_cols,
            };
            if is_flipped {
                *mv = direction.opposite().into();
            }
        }
        moves
    }
}

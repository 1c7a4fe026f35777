//! Solves any size the way a person does: finish the top row or the left column, and never touch it again.

use std::collections::{VecDeque, hash_map::Entry};

use rustc_hash::FxHashMap;

use super::{MAX_CELLS, Slide};
use crate::puzzle::{Direction, Move, Puzzle};

struct Solver {
    board: Slide,
    finished: [bool; MAX_CELLS],
    moves: Vec<Move>,
}

/// The blank's cell, then the cells of up to three tiles.
type Places = [u8; 4];

pub(super) fn solve(board: Slide) -> Vec<Move> {
    let (rows, cols) = (board.size.rows, board.size.cols);
    let mut solver = Solver { board, finished: [false; MAX_CELLS], moves: Vec::new() };
    let mut top = 0;
    let mut left = 0;
    while rows - top > 2 || cols - left > 2 {
        if rows - top >= cols - left {
            solver.finish_line(&(left..cols).map(|col| top * cols + col).collect::<Vec<_>>(), cols);
            top += 1;
        } else {
            solver.finish_line(&(top..rows).map(|row| row * cols + left).collect::<Vec<_>>(), 1);
            left += 1;
        }
    }
    let corner = top * cols + left;
    solver.move_tiles_to(&[corner, corner + 1, corner + cols].map(home_of));
    solver.moves
}

/// Returns the tile that belongs in a cell, paired with the cell.
fn home_of(cell: u8) -> (u8, u8) {
    (cell + 1, cell)
}

impl Solver {
    /// Brings the tiles of one row or column home.
    /// `inward` is the step from the line's cells into the unfinished board.
    fn finish_line(&mut self, line: &[u8], inward: u8) {
        let [start @ .., second_last, last] = line else { return };
        for &cell in start.iter().chain([second_last]) {
            self.move_tiles_to(&[home_of(cell)]);
            self.finished[usize::from(cell)] = true;
        }
        // The last tile cannot enter its corner alone. It comes close, then both are turned in together.
        if self.board.cell(usize::from(*last)) != last + 1 {
            self.move_tiles_to(&[(last + 1, last + inward)]);
            self.finished[usize::from(*second_last)] = false;
            self.move_tiles_to(&[home_of(*second_last), home_of(*last)]);
        }
        for &cell in line {
            self.finished[usize::from(cell)] = true;
        }
    }

    /// Takes each tile to its cell in the fewest moves, caring for no other unfinished tile.
    fn move_tiles_to(&mut self, targets: &[(u8, u8)]) {
        let mut start: Places = [self.board.blank, u8::MAX, u8::MAX, u8::MAX];
        for (place, (tile, _)) in start[1..].iter_mut().zip(targets) {
            *place = self.board.tiles().iter().position(|found| found == tile).unwrap_or(0) as u8;
        }
        let mut came_from: FxHashMap<Places, Option<(Places, Direction)>> =
            FxHashMap::from_iter([(start, None)]);
        let mut queue = VecDeque::from([start]);
        while let Some(places) = queue.pop_front() {
            if places[1..].iter().zip(targets).all(|(place, (_, cell))| place == cell) {
                let steps_back = std::iter::successors(came_from[&places], |(earlier, _)| came_from[earlier]);
                let path: Vec<Direction> = steps_back.map(|(_, direction)| direction).collect();
                for direction in path.into_iter().rev() {
                    self.play(direction);
                }
                return;
            }
            for direction in Direction::ALL {
                let next = self.board.size.neighbour(places[0].into(), direction);
                let Some(next) = next.filter(|&cell| !self.finished[cell]) else { continue };
                let mut moved = places.map(|place| if place == next as u8 { places[0] } else { place });
                moved[0] = next as u8;
                if let Entry::Vacant(entry) = came_from.entry(moved) {
                    entry.insert(Some((places, direction)));
                    queue.push_back(moved);
                }
            }
        }
    }

    fn play(&mut self, direction: Direction) {
        self.board.apply(direction.into());
        if self.moves.pop_if(|last| *last == direction.opposite().into()).is_none() {
            self.moves.push(direction.into());
        }
    }
}

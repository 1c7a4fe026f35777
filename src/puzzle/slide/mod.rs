//! The rules of the sliding puzzle.

mod by_hand;
pub(super) mod deal;
mod patterns;
mod search;
mod table;

use std::fmt;

use super::{
    Budget, Direction, Exhausted, Kind, Move, MoveWord, Puzzle, PuzzleError, Rule, Shape, Size,
    request::refuse,
};
use table::Table;

const MAX_CELLS: usize = 100;
/// Enough to prove most boards that are up to 30 moves from the goal, in about a tenth of a second.
const LARGE_BOARD_STEPS: u64 = 5_000_000;
/// Boards this close to the goal are solved sooner than pattern tables are built.
const NEAR_GOAL_STEPS: u64 = 20_000;

/// Whether every board of this size has its distance in a table.
pub(super) fn is_tabled(size: Size) -> bool {
    size.cells() <= 9
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slide {
    size: Size,
    /// Row by row, with zeros past the last cell.
    tiles: [u8; MAX_CELLS],
    blank: u8,
    /// The blank's column, kept because a division costs more than a move.
    blank_col: u8,
}

impl Slide {
    pub fn goal(size: Size) -> Self {
        let tiles: Vec<u8> = (1..size.cells() as u8).chain([0]).collect();
        Self::arranged(size, &tiles)
    }

    pub fn from_tiles(size: Size, tiles: &[u8]) -> Result<Self, PuzzleError> {
        let last = size.cells() as u8 - 1;
        match (0..=last).find(|tile| !tiles.contains(tile)) {
            None => Ok(Self::arranged(size, tiles)),
            Some(0) => refuse("The board has no blank. Write it as 0 or _."),
            Some(tile) => {
                refuse(format!("Tile {tile} is missing. Each tile from 1 to {last} must be there once."))
            }
        }
    }

    /// `tiles` holds each tile of this size once.
    fn arranged(size: Size, tiles: &[u8]) -> Self {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0) as u8;
        let mut slide = Self { size, tiles: [0; MAX_CELLS], blank, blank_col: blank % size.cols };
        slide.tiles[..tiles.len()].copy_from_slice(tiles);
        slide
    }

    fn tiles(&self) -> &[u8] {
        &self.tiles[..self.size.cells()]
    }

    pub fn tabled_distance(&self) -> Option<u32> {
        (is_tabled(self.size) && self.is_solvable()).then(|| Table::of(self.size).distance(self).into())
    }

    /// Pairs of tiles that are out of order, reading row by row.
    fn inversions(&self) -> usize {
        let tiles = self.tiles();
        let later_and_smaller =
            |(i, tile): (usize, &u8)| tiles[i..].iter().filter(|&t| (1..*tile).contains(t)).count();
        tiles.iter().enumerate().map(later_and_smaller).sum()
    }

    fn rows_below_blank(&self) -> usize {
        usize::from(self.size.rows - 1 - self.blank / self.size.cols)
    }
}

/// The moves between two cells of an empty board.
fn taxicab(size: Size, from: usize, to: usize) -> usize {
    let (from, to) = (size.locate(from), size.locate(to));
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

impl Puzzle for Slide {
    fn shape(&self) -> Shape {
        Shape { kind: Kind::Slide, size: self.size, rule: Rule::Full }
    }

    fn cell(&self, index: usize) -> u8 {
        self.tiles.get(index).copied().unwrap_or(0)
    }

    #[inline]
    fn is_solved(&self) -> bool {
        let last = self.size.cells() - 1;
        usize::from(self.blank) == last
            && self.tiles[..last].iter().zip(1..).all(|(&tile, home)| tile == home)
    }

    /// A sideways move keeps the order, and an upright one carries a tile past `cols - 1` others.
    fn is_solvable(&self) -> bool {
        (self.inversions() + usize::from(self.size.cols - 1) * self.rows_below_blank()).is_multiple_of(2)
    }

    fn dead_end(&self) -> Option<String> {
        if self.is_solvable() {
            return None;
        }
        let (pairs, rows) = (self.inversions(), self.rows_below_blank());
        let (counted, total) = match self.size.cols % 2 {
            1 => ("", pairs),
            _ => (" plus the rows below the blank", pairs + rows),
        };
        Some(format!(
            "The count of tile pairs that are out of order{counted} is {total}, and every move keeps it odd, so it \
             never reaches the goal's 0."
        ))
    }

    fn move_range(&self) -> u8 {
        4
    }

    #[inline]
    fn is_legal(&self, mv: Move) -> bool {
        let Size { rows, cols } = self.size;
        let allowed = [
            self.blank >= cols,
            self.blank < (rows - 1) * cols,
            self.blank_col > 0,
            self.blank_col < cols - 1,
        ];
        allowed.get(usize::from(mv.0)) == Some(&true)
    }

    #[inline]
    fn apply(&mut self, mv: Move) {
        let (cols, direction) = (self.size.cols as i8, usize::from(mv.0 & 3));
        let next = self.blank.wrapping_add_signed([-cols, cols, -1, 1][direction]);
        self.tiles.swap(self.blank.into(), next.into());
        self.blank = next;
        self.blank_col = self.blank_col.wrapping_add_signed([0, 0, -1, 1][direction]);
    }

    fn inverse(&self, mv: Move) -> Move {
        Direction::from(mv).opposite().into()
    }

    fn read_move(&self, word: &MoveWord) -> Result<Move, PuzzleError> {
        match *word {
            MoveWord::Direction(direction) | MoveWord::Arrow(direction) => {
                match self.is_legal(direction.into()) {
                    true => Ok(direction.into()),
                    false => refuse(format!("The blank cannot go {}: it is at the edge.", direction.name())),
                }
            }
            MoveWord::Number(tile) => {
                let holds = |cell: usize| i64::from(self.tiles[cell]) == tile;
                let leads_there =
                    |&way: &Direction| self.size.neighbour(self.blank.into(), way).is_some_and(holds);
                let found = Direction::ALL.into_iter().find(leads_there);
                found.map_or_else(|| refuse("Only a tile next to the blank can move."), |way| Ok(way.into()))
            }
            _ => {
                refuse("The keys here are u, d, l and r, for up, down, left and right. They move the blank.")
            }
        }
    }

    fn move_name(&self, mv: Move) -> String {
        Direction::from(mv).name().into()
    }

    fn disorder(&self) -> u32 {
        let tiles = self.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
        tiles.map(|(cell, &tile)| taxicab(self.size, cell, usize::from(tile - 1)) as u32).sum()
    }

    /// Every method here returns the shortest solution that comes first in the order of [`Direction::ALL`].
    fn shortest(&self, budget: &mut Budget) -> Result<Vec<Move>, Exhausted> {
        if is_tabled(self.size) {
            return Ok(Table::of(self.size).solve(*self));
        }
        if self.size.cells() > patterns::MAX_CELLS {
            return search::by_taxicab(self, search::MAX_DEPTH, LARGE_BOARD_STEPS, budget);
        }
        match search::by_taxicab(self, search::MAX_DEPTH, NEAR_GOAL_STEPS, budget) {
            Err(Exhausted::Hopeless) if budget.is_glance() => Err(Exhausted::OutOfTime),
            Err(Exhausted::Hopeless) => search::by_patterns(self, budget),
            settled => settled,
        }
    }

    fn any_solution(&self) -> Vec<Move> {
        by_hand::solve(*self)
    }

    fn solvable_boards(&self) -> f64 {
        (3..=self.size.cells()).map(|factor| factor as f64).product()
    }
}

impl fmt::Display for Slide {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, tile) in self.tiles().iter().enumerate() {
            let before = match index {
                0 => "slide:",
                _ if index.is_multiple_of(self.size.cols.into()) => "/",
                _ => ",",
            };
            write!(f, "{before}{tile}")?;
        }
        Ok(())
    }
}

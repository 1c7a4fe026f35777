//! The rules of the sliding puzzle, and the choice of a solver.
//!
//! Up to nine cells, `table` has every distance. Up to 16, `deepening` searches with `patterns`. A larger board gets a
//! bounded search by tile distance, and is then solved `by_hand`.

mod by_hand;
pub(super) mod deal;
mod deepening;
mod estimator;
mod gap;
mod normalized;
mod parity;
mod patterns;
mod read;
mod repeats;
mod table;

use std::ops::RangeInclusive;

use super::{
    Budget, Cells, Dice, Direction, Exhausted, ExplanationPart, Kind, Misread, Move, MoveWord, Puzzle,
    PuzzleError, Rule, Shape, Size, refuse,
};

use normalized::Normalized;
use table::DistanceTable;

const MAX_CELLS: usize = 100;
/// The step limit on large boards.
/// That many steps prove most boards that are up to 30 moves from the goal, in about a tenth of a second.
const LARGE_BOARD_STEPS: u64 = 5_000_000;
/// The steps to search before pattern tables are used. A board that needs fewer is solved sooner than they are built.
const NEAR_GOAL_STEPS: u64 = 20_000;

/// Whether every board of this size has its distance in a table.
pub(super) fn is_tabled(size: Size) -> bool {
    size.cells() <= 9
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slide {
    size: Size,
    /// The tiles row by row, with zeros past the last cell.
    tiles: [u8; MAX_CELLS],
    blank: u8,
    /// The blank's column, kept because a division costs more than a move.
    blank_col: u8,
    goal: [u8; MAX_CELLS],
    goal_blank: u8,
}

impl Slide {
    /// Returns the solved board whose goal is `tiles`, which must hold each tile of this size once.
    pub fn at_goal(size: Size, tiles: &[u8]) -> Self {
        let blank = tiles.iter().position(|&tile| tile == 0).unwrap_or(0) as u8;
        let mut goal = [0; MAX_CELLS];
        goal[..tiles.len()].copy_from_slice(tiles);
        Self { size, tiles: goal, blank, blank_col: blank % size.cols, goal, goal_blank: blank }
    }

    fn usual_goal(size: Size) -> Self {
        Self::at_goal(size, &(1..size.cells() as u8).chain([0]).collect::<Vec<_>>())
    }

    fn tiles(&self) -> &[u8] {
        &self.tiles[..self.size.cells()]
    }

    /// Returns each tile's cell in the goal.
    fn homes(&self) -> [u8; MAX_CELLS] {
        let mut homes = [0; MAX_CELLS];
        for (cell, &tile) in self.goal[..self.size.cells()].iter().enumerate() {
            homes[usize::from(tile)] = cell as u8;
        }
        homes
    }

    /// Returns the tiles, renumbered in the order in which the goal has them.
    fn renumbered(&self) -> [u8; MAX_CELLS] {
        let homes = self.homes();
        let mut tiles = self.tiles;
        for tile in tiles[..self.size.cells()].iter_mut().filter(|tile| **tile != 0) {
            let home = homes[usize::from(*tile)];
            *tile = if home < self.goal_blank { home + 1 } else { home };
        }
        tiles
    }

    pub fn tabled_distance(&self) -> Option<u32> {
        if is_tabled(self.size) && self.is_solvable() {
            Some(DistanceTable::of(self).distance(self).into())
        } else {
            None
        }
    }

    /// Whether pattern databases can prove this board's solutions shortest.
    fn has_patterns(&self) -> bool {
        self.size.cells() <= patterns::MAX_CELLS && Normalized::new(self).preserves_par()
    }
}

/// Counts the moves between two cells of an empty board.
fn manhattan_distance(size: Size, from: usize, to: usize) -> usize {
    let from = size.locate(from);
    let to = size.locate(to);
    from.0.abs_diff(to.0) + from.1.abs_diff(to.1)
}

impl Puzzle for Slide {
    fn solved(shape: Shape, cells: &[u8]) -> Self {
        Self::at_goal(shape.size, cells)
    }

    fn resembles(cells: &Cells) -> bool {
        read::resembles(cells)
    }

    fn read(cells: &Cells, _: Rule, size: Option<(usize, usize)>) -> Result<(Shape, Vec<u8>), Misread> {
        read::read(cells, size)
    }

    fn shape(&self) -> Shape {
        Shape { kind: Kind::Slide, size: self.size, rule: Rule::Full }
    }

    fn goal(&self) -> Self {
        Self {
            tiles: self.goal,
            blank: self.goal_blank,
            blank_col: self.goal_blank % self.size.cols,
            ..*self
        }
    }

    fn with_cells(&self, cells: &[u8]) -> Self {
        Self { goal: self.goal, goal_blank: self.goal_blank, ..Self::at_goal(self.size, cells) }
    }

    fn cell(&self, index: usize) -> u8 {
        self.tiles.get(index).copied().unwrap_or(0)
    }

    #[inline]
    fn is_solved(&self) -> bool {
        self.blank == self.goal_blank && self.tiles == self.goal
    }

    fn is_solvable(&self) -> bool {
        self.has_parity_of_goal()
    }

    fn dead_end(&self) -> Option<String> {
        if self.is_solvable() { None } else { Some(self.parity_in_a_sentence()) }
    }

    fn explain(&self) -> Vec<ExplanationPart> {
        self.parity_worked_through()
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
        let cols = self.size.cols as i8;
        let direction = usize::from(mv.0 & 3);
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
                if !self.is_legal(direction.into()) {
                    return refuse(format!("The blank cannot go {}: it is at the edge.", direction.name()));
                }
                Ok(direction.into())
            }
            MoveWord::Number(tile) => {
                let holds = |cell: usize| i64::from(self.tiles[cell]) == tile;
                let leads_there =
                    |&way: &Direction| self.size.neighbour(self.blank.into(), way).is_some_and(holds);
                match Direction::ALL.into_iter().find(leads_there) {
                    Some(way) => Ok(way.into()),
                    None => refuse("Only a tile next to the blank can move."),
                }
            }
            MoveWord::Square { .. } | MoveWord::Exact(_) | MoveWord::Other(_) => {
                refuse("The keys here are u, d, l and r, for up, down, left and right. They move the blank.")
            }
        }
    }

    fn move_name(&self, mv: Move) -> String {
        Direction::from(mv).name().into()
    }

    fn disorder(&self) -> u32 {
        let homes = self.homes();
        let tiles = self.tiles().iter().enumerate().filter(|&(_, &tile)| tile != 0);
        tiles
            .map(|(cell, &tile)| manhattan_distance(self.size, cell, homes[usize::from(tile)].into()) as u32)
            .sum()
    }

    /// Finds a shortest solution. With the usual goal, it is the first in the order of [`Direction::ALL`].
    fn shortest(&self, budget: &mut Budget) -> Result<Vec<Move>, Exhausted> {
        if is_tabled(self.size) {
            return Ok(DistanceTable::of(self).solve(*self));
        }
        if !self.has_patterns() {
            return deepening::by_manhattan(self, deepening::MAX_DEPTH, LARGE_BOARD_STEPS, budget);
        }
        let normalized = Normalized::new(self);
        let moves =
            match deepening::by_manhattan(&normalized.board, deepening::MAX_DEPTH, NEAR_GOAL_STEPS, budget) {
                Err(Exhausted::Hopeless) if budget.is_glance() => return Err(Exhausted::OutOfTime),
                Err(Exhausted::Hopeless) => deepening::by_patterns(&normalized.board, budget)?,
                settled => settled?,
            };
        Ok(normalized.restore_moves(moves))
    }

    fn any_solution(&self) -> Vec<Move> {
        let normalized = Normalized::new(self);
        let mut moves = by_hand::solve(normalized.board);
        if !is_tabled(self.size)
            && self.size.cells() <= patterns::MAX_CELLS
            && let Ok(nearly_shortest) = deepening::by_weighted_patterns(&normalized.board)
            && nearly_shortest.len() < moves.len()
        {
            moves = nearly_shortest;
        }
        normalized.restore_moves(moves)
    }

    fn shuffled(&self, dice: &mut Dice) -> Self {
        deal::any(self, dice)
    }

    fn deal_within(
        &self,
        pars: RangeInclusive<u32>,
        dice: &mut Dice,
        budget: &mut Budget,
    ) -> Result<(Self, Option<u32>), Exhausted> {
        deal::within(self, pars, dice, budget)
    }

    fn solvable_boards(&self) -> f64 {
        (3..=self.size.cells()).map(|factor| factor as f64).product()
    }
}

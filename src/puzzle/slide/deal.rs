//! Deals sliding boards at a chosen distance from the goal.

use std::ops::RangeInclusive;

use super::{DistanceTable, Slide, deepening, is_tabled};
use crate::puzzle::{Budget, Dice, Direction, Exhausted, Move, Puzzle, Size};

/// The furthest that a board is dealt by walking away from the goal.
const LONGEST_WALK: u32 = 30;
/// The pars of easy, medium and hard boards, for sizes without a table.
pub const LARGE_BANDS: [RangeInclusive<u32>; 3] = [1..=15, 16..=LONGEST_WALK, LONGEST_WALK + 1..=u32::MAX];
/// How many shuffles are tried before a par counts as rare, and its boards are listed from the table instead.
const SHUFFLES: usize = 2000;

pub fn any(goal: &Slide, dice: &mut Dice) -> Slide {
    let mut tiles: Vec<u8> = (0..goal.size.cells() as u8).collect();
    dice.shuffle(&mut tiles);
    goal.with_cells(&tiles)
}

fn solvable(goal: &Slide, dice: &mut Dice) -> Slide {
    loop {
        let board = any(goal, dice);
        if board.is_solvable() {
            return board;
        }
    }
}

/// Returns the highest par that can be dealt. Sizes without a table go only as far as can be proven in a moment.
pub fn highest_par(goal: &Slide) -> u32 {
    match (goal.size.rows, goal.size.cols) {
        _ if is_tabled(goal.size) => DistanceTable::of(goal).highest.into(),
        _ if !goal.has_patterns() => LONGEST_WALK,
        (4, 4) => 60,
        (3, 4) | (4, 3) => 44,
        _ => LONGEST_WALK,
    }
}

/// Deals a board whose par is among `pars`, and returns that par too if dealing proved it.
pub fn within(
    goal: &Slide,
    pars: RangeInclusive<u32>,
    dice: &mut Dice,
    budget: &mut Budget,
) -> Result<(Slide, Option<u32>), Exhausted> {
    match (*pars.start(), *pars.end()) {
        _ if is_tabled(goal.size) => Ok((from_table(goal, &pars, dice, budget)?, None)),
        (_, ..=LONGEST_WALK) => by_walking(goal, pars, dice, budget),
        (least, u32::MAX) => loop {
            let board = solvable(goal, dice);
            match deepening::by_manhattan(&board, least - 1, u64::MAX, budget) {
                Ok(_) => {}
                Err(Exhausted::Hopeless) => return Ok((board, None)),
                Err(exhausted) => return Err(exhausted),
            }
        },
        // Every board on a shortest path has a known par. Such a deal is not uniform, but its par is exact.
        (par, _) => loop {
            let mut board = solvable(goal, dice);
            let solution = board.shortest(budget)?;
            if let Some(surplus) = solution.len().checked_sub(par as usize) {
                for &mv in &solution[..surplus] {
                    board.apply(mv);
                }
                return Ok((board, Some(par)));
            }
        },
    }
}

fn from_table(
    goal: &Slide,
    pars: &RangeInclusive<u32>,
    dice: &mut Dice,
    budget: &mut Budget,
) -> Result<Slide, Exhausted> {
    let table = DistanceTable::of(goal);
    for _ in 0..SHUFFLES {
        budget.spend(10)?;
        let board = any(goal, dice);
        if pars.contains(&table.distance(&board).into()) {
            return Ok(board);
        }
    }
    let ranks = || table.ranks(|distance| pars.contains(&distance));
    let rank = ranks().nth(dice.below(ranks().count())).ok_or(Exhausted::Hopeless)?;
    Ok(DistanceTable::board(goal, rank))
}

/// Deals a board by walking the blank away from the goal.
/// Each board has one first shortest solution, so a uniform walk that is kept only if it is that
/// solution backwards gives a uniform board.
fn by_walking(
    goal: &Slide,
    pars: RangeInclusive<u32>,
    dice: &mut Dice,
    budget: &mut Budget,
) -> Result<(Slide, Option<u32>), Exhausted> {
    budget.spend(goal.size.cells() as u32 * pars.end())?;
    let walks = Walks::count(goal.size, *pars.end() as usize);
    let walks_of_length = |length: u32| walks.choices(length as usize, goal.blank.into(), None).iter().sum();
    let lengths: Vec<u128> = pars.clone().map(walks_of_length).collect();
    loop {
        let length = pars.start() + dice.weighted(&lengths) as u32;
        let mut board = *goal;
        let mut way_back: Vec<Move> = Vec::new();
        for left in (1..=length as usize).rev() {
            let choices = walks.choices(left, board.blank.into(), way_back.first().map(|&mv| mv.into()));
            let direction = Direction::ALL[dice.weighted(&choices)];
            board.apply(direction.into());
            way_back.insert(0, direction.opposite().into());
        }
        if deepening::by_manhattan(&board, length, u64::MAX, budget)? == way_back {
            return Ok((board, Some(length)));
        }
    }
}

/// The counts of the blank's walks that never step straight back.
struct Walks {
    size: Size,
    /// The walks from a cell that do not start in a direction, indexed by `[length][cell][direction]`.
    counts: Vec<Vec<[u128; 4]>>,
}

impl Walks {
    fn count(size: Size, longest: usize) -> Self {
        let mut walks = Self { size, counts: vec![vec![[1; 4]; size.cells()]] };
        for length in 1..longest {
            let from =
                |cell| Direction::ALL.map(|barred| walks.choices(length, cell, Some(barred)).iter().sum());
            let counts = (0..size.cells()).map(from).collect();
            walks.counts.push(counts);
        }
        walks
    }

    /// Counts the walks of `length` that start in each direction.
    fn choices(&self, length: usize, cell: usize, barred: Option<Direction>) -> [u128; 4] {
        Direction::ALL.map(|way| match self.size.neighbour(cell, way) {
            Some(next) if barred != Some(way) => self.counts[length - 1][next][way.opposite() as usize],
            _ => 0,
        })
    }
}

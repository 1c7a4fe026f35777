//! Deals Lights-On boards at a chosen distance from the goal.

use std::ops::RangeInclusive;

use super::{Lights, System, set_bits};
use crate::puzzle::{Budget, Dice, Exhausted, Move, Puzzle, Rule, Shape};

/// How many uniform draws are made before a par counts as too rare to meet by chance.
const DRAWS: usize = 20_000;

/// Grids whose worst board is below the averaging bound of [`highest_par`], as (short side, long side, par).
/// Each is the optimum of an integer program: the most presses that hold at most half of every quiet pattern.
const BELOW_THE_BOUND: &[(u8, u8, u32)] = &[(4, 4, 7), (6, 8, 22), (9, 9, 37)];

pub fn any(goal: &Lights, dice: &mut Dice) -> Lights {
    Lights { wrong: dice.bits(goal.size.cells() as u32), ..*goal }
}

/// Returns the highest par that a board of this shape can have.
/// A light in some quiet pattern is in half of them, so on average over a board's solutions half of
/// those lights are pressed. The best solution is no worse than that average.
pub fn highest_par(shape: Shape) -> u32 {
    let (rows, cols) = (shape.size.rows, shape.size.cols);
    let sides = (rows.min(cols), rows.max(cols));
    let light_names =
        BELOW_THE_BOUND.iter().find(|grid| shape.rule == Rule::Full && (grid.0, grid.1) == sides);
    let covered =
        System::of(shape.size, shape.rule).quiet_patterns().iter().fold(0, |all, quiet| all | quiet);
    light_names.map_or(shape.size.cells() as u32 - covered.count_ones().div_ceil(2), |grid| grid.2)
}

/// Deals a board whose par is among `pars`.
/// Each board has one smallest set of presses, so a uniform set that is kept only if it is that one
/// gives a uniform board.
pub fn within(
    goal: &Lights,
    pars: RangeInclusive<u32>,
    dice: &mut Dice,
    budget: &mut Budget,
) -> Result<Lights, Exhausted> {
    let system = goal.system();
    let cells = goal.size.cells();
    let sets_of_size: Vec<u128> = pars.clone().map(|par| binomial(cells as u128, par.into())).collect();
    let mut order: Vec<usize> = (0..cells).collect();
    let mut presses = 0;
    for _ in 0..DRAWS {
        budget.spend((cells + system.quiet_patterns().len()) as u32 / 2)?;
        let par = *pars.start() as usize + dice.weighted(&sets_of_size);
        dice.shuffle(&mut order);
        presses = order.iter().take(par).fold(0, |set, cell| set | 1 << cell);
        if system.smallest_like(presses) == presses {
            return Ok(pressed(goal, presses));
        }
    }
    search_for_rare_presses(system, presses, cells, dice, budget).map(|presses| pressed(goal, presses))
}

/// Swaps presses until no quiet pattern shortens the set. It finds rare boards, though not uniformly.
fn search_for_rare_presses(
    system: &System,
    mut presses: u128,
    cells: usize,
    dice: &mut Dice,
    budget: &mut Budget,
) -> Result<u128, Exhausted> {
    let size = presses.count_ones();
    let slack = |set: u128| -> u32 {
        system.quiet_patterns().iter().map(|quiet| size.saturating_sub((set ^ quiet).count_ones())).sum()
    };
    let mut current = slack(presses);
    while current > 0 {
        budget.spend(system.quiet_patterns().len() as u32)?;
        let swapped = presses ^ 1 << dice.below(cells) ^ 1 << dice.below(cells);
        if swapped.count_ones() != size {
            continue;
        }
        // A worse set is taken now and then, the more rarely the worse it is, to leave local minima.
        let next = slack(swapped);
        if (0..next.saturating_sub(current)).all(|_| dice.toss()) {
            presses = swapped;
            current = next;
        }
    }
    Ok(presses)
}

fn pressed(goal: &Lights, presses: u128) -> Lights {
    let mut lights = *goal;
    for cell in set_bits(presses) {
        lights.apply(Move(cell));
    }
    lights
}

fn binomial(n: u128, k: u128) -> u128 {
    (0..k.min(n)).fold(1, |ways, i| ways * (n - i) / (i + 1))
}

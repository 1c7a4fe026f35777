//! Lights-On as a problem. A state is the set of lights that are wrong, one bit for each.

use super::{Heuristic, Problem};
use crate::puzzle::{Board, Move};

/// A bit for each board of this many lights takes 128 KB.
const MAX_RANKED_LIGHTS: usize = 20;

pub struct Lights {
    start: Board,
    moves: Vec<Move>,
    /// The lights that each press flips.
    flips: Vec<u128>,
    /// The most lights that one press flips, or `None` for a blind search.
    most_flipped: Option<u32>,
}

fn wrong_lights(board: &Board) -> u128 {
    let goal = board.goal();
    let wrong = (0..board.shape().size.cells()).filter(|&light| board.cell(light) != goal.cell(light));
    wrong.map(|light| 1 << light).sum()
}

impl Lights {
    pub fn new(start: Board, heuristic: Option<Heuristic>) -> Self {
        let moves = start.legal_moves();
        let pressed = moves.iter().filter_map(|&mv| start.goal().after(mv));
        let flips: Vec<u128> = pressed.map(|board| wrong_lights(&board)).collect();
        let most_flipped = heuristic.and(flips.iter().map(|flipped| flipped.count_ones()).max());
        Self { start, moves, flips, most_flipped }
    }
}

impl Problem for Lights {
    type State = u128;

    fn start(&self) -> u128 {
        wrong_lights(&self.start)
    }

    #[inline]
    fn is_goal(&self, wrong: u128) -> bool {
        wrong == 0
    }

    #[inline]
    fn moves(&self, _: u128) -> &[Move] {
        &self.moves
    }

    #[inline]
    fn after(&self, wrong: u128, press: Move) -> u128 {
        wrong ^ self.flips[usize::from(press.0)]
    }

    #[inline]
    fn estimate(&self, wrong: u128) -> u32 {
        self.most_flipped.map_or(0, |most| wrong.count_ones().div_ceil(most))
    }

    fn ranks(&self) -> Option<usize> {
        let lights = self.start.shape().size.cells();
        if lights <= MAX_RANKED_LIGHTS { Some(1 << lights) } else { None }
    }

    #[inline]
    fn rank(&self, wrong: u128) -> usize {
        wrong as usize
    }

    fn board(&self, wrong: u128) -> Board {
        let mut cells = self.start.goal().flat_cells();
        for (light, cell) in cells.iter_mut().enumerate() {
            *cell ^= (wrong >> light & 1) as u8;
        }
        self.start.with_cells(&cells)
    }
}

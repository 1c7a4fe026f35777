//! Solves Lights-On as linear equations over GF(2).
//!
//! Presses commute and cancel in pairs, so a solution is a set of lights. All solutions of a board
//! differ by a quiet pattern: a set of presses that changes nothing. Trying each finds the smallest.

use std::sync::OnceLock;

use super::{Rule, Size};

/// The eliminated equations of one size and rule.
pub(super) struct System {
    /// The lights that each press toggles.
    effects: Vec<u128>,
    /// At index i: lights whose lowest is i, and the presses that toggle exactly those.
    pivots: Vec<Option<(u128, u128)>>,
    /// Every quiet pattern, the empty one first. There are at most 256, and those at 1, 2, 4... make up the rest.
    quiet: Vec<u128>,
}

impl System {
    pub fn of(size: Size, rule: Rule) -> &'static Self {
        static SYSTEMS: [[[OnceLock<Box<System>>; 65]; 11]; 2] =
            [const { [const { [const { OnceLock::new() }; 65] }; 11] }; 2];
        let spreads = rule == Rule::Full;
        SYSTEMS[usize::from(spreads)][usize::from(size.rows)][usize::from(size.cols)]
            .get_or_init(|| Box::new(Self::eliminate(size, spreads)))
    }

    fn eliminate(size: Size, spreads: bool) -> Self {
        let effect = |cell| {
            size.neighbours(cell).filter(|_| spreads).fold(1 << cell, |lights, next| lights | 1 << next)
        };
        let effects = (0..size.cells()).map(effect).collect();
        let mut system = Self { effects, pivots: vec![None; size.cells()], quiet: vec![0] };
        for cell in 0..size.cells() {
            let (lights, presses) = system.reduce(system.effects[cell]);
            let presses = presses ^ 1 << cell;
            if lights == 0 {
                let doubled: Vec<u128> = system.quiet.iter().map(|quiet| quiet ^ presses).collect();
                system.quiet.extend(doubled);
            } else {
                system.pivots[lights.trailing_zeros() as usize] = Some((lights, presses));
            }
        }
        system
    }

    /// Toggles as many of `lights` as the pivots allow. Returns the rest, and the presses used.
    fn reduce(&self, mut lights: u128) -> (u128, u128) {
        let mut presses = 0;
        while let Some(Some(pivot)) = self.pivots.get(lights.trailing_zeros() as usize) {
            lights ^= pivot.0;
            presses ^= pivot.1;
        }
        (lights, presses)
    }

    pub fn effect(&self, cell: u8) -> u128 {
        self.effects.get(usize::from(cell)).copied().unwrap_or(0)
    }

    pub fn nullity(&self) -> usize {
        self.quiet.len().ilog2() as usize
    }

    pub fn quiet_patterns(&self) -> &[u128] {
        &self.quiet
    }

    /// The smallest set of presses that does what `presses` does; of equals, the lowest number.
    pub fn smallest_like(&self, presses: u128) -> u128 {
        self.quiet
            .iter()
            .map(|quiet| presses ^ quiet)
            .min_by_key(|&set| (set.count_ones(), set))
            .unwrap_or(presses)
    }

    pub fn fewest_presses(&self, wrong: u128) -> Option<u128> {
        let (left, presses) = self.reduce(wrong);
        if left == 0 { Some(self.smallest_like(presses)) } else { None }
    }

    /// Lights that prove a dead end. The equations are symmetric, so each press toggles an even number
    /// of any quiet pattern's lights, and an odd number of them wrong can never become none.
    pub fn dead_end_proof(&self, wrong: u128) -> Option<u128> {
        let odd = self.quiet.iter().filter(|&quiet| (quiet & wrong).count_ones() % 2 == 1);
        odd.copied().min_by_key(|quiet| quiet.count_ones())
    }
}

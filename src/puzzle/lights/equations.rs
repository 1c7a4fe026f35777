//! Lights-On worked through as equations, one light at a time.
//!
//! Each light's equation is solved for its last unknown press, which is then put into the equations after it.
//! That is elimination, in the order in which a person chases the lights along a row or down a grid.

use super::{Lights, Rule, set_bits};
use crate::{
    puzzle::{ExplanationPart, Move, Puzzle},
    text,
};

/// A sum of some presses and a constant, modulo 2.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct XorSum {
    presses: u128,
    one: bool,
}

impl XorSum {
    /// Puts in `value` wherever `press` stands.
    fn substitute(&mut self, press: u8, value: Self) {
        if self.presses >> press & 1 == 1 {
            self.presses ^= 1 << press ^ value.presses;
            self.one ^= value.one;
        }
    }
}

impl Lights {
    pub(super) fn equations_worked_through(&self) -> Vec<ExplanationPart> {
        let first = self.unknown(0);
        let luck = if self.rule == Rule::Coin { " Say that every coin falls well." } else { "" };
        let introduction = format!(
            "The order of presses does not matter, and two of one light cancel. So let {first} be 1 if light {} is \
             pressed, or else 0, and so on, and add so that 1 + 1 = 0. The presses that flip a light must add up to 1 \
             if it is wrong, and to 0 if it is right.{luck} Eliminate from the top down:",
            self.move_name(Move(0))
        );
        let (table, is_contradictory) = self.elimination();
        let verdict = if is_contradictory {
            format!(
                "The equations come to 0 = 1, so this board is a dead end. {}",
                self.dead_end().unwrap_or_default()
            )
        } else if self.is_solved() {
            "Every equation holds with no press at all.".into()
        } else {
            let presses = self.system().fewest_presses(self.wrong).unwrap_or(0);
            format!(
                "Put those back in, from the bottom up. The fewest presses that solve it are {}.",
                self.light_names(presses)
            )
        };
        vec![
            ExplanationPart::Text(introduction),
            ExplanationPart::Table(table),
            ExplanationPart::Text(verdict),
            ExplanationPart::Text(self.describe_quiet_patterns()),
        ]
    }

    /// Returns a table with a row for each light's equation, and whether the equations contradict each other.
    fn elimination(&self) -> (Vec<Vec<String>>, bool) {
        let mut table = vec![["light", "its equation", "which gives"].map(String::from).to_vec()];
        let mut known: Vec<(u8, XorSum)> = Vec::new();
        let mut is_contradictory = false;
        for light in 0..self.move_range() {
            // The presses that flip a light are the lights that its own press flips.
            let presses = self.system().effect(light);
            let is_wrong = self.wrong >> light & 1 == 1;
            let mut zero = XorSum { presses, one: is_wrong };
            for &(press, value) in &known {
                zero.substitute(press, value);
            }
            let result = match set_bits(zero.presses).last() {
                Some(press) => {
                    let value = XorSum { presses: zero.presses ^ 1 << press, one: zero.one };
                    known.push((press, value));
                    format!("{} = {}", self.unknown(press), self.format_sum(value))
                }
                None if zero.one => {
                    is_contradictory = true;
                    "0 = 1, which is impossible".into()
                }
                None => "0 = 0, which is nothing new".into(),
            };
            let equation =
                format!("{} = {}", self.format_sum(XorSum { presses, one: false }), u8::from(is_wrong));
            table.push(vec![self.move_name(Move(light)), equation, result]);
        }
        (table, is_contradictory)
    }

    fn describe_quiet_patterns(&self) -> String {
        let system = self.system();
        if system.nullity() == 0 {
            return "Every set of presses changes something, so every board of this size has exactly one solution.".into();
        }
        let patterns = system.quiet_patterns();
        let basis: Vec<String> =
            (0..system.nullity()).map(|index| self.light_names(patterns[1 << index])).collect();
        let sums = if basis.len() > 1 { " So does any sum of those sets." } else { "" };
        format!(
            "These presses together change nothing: {}.{sums} So one board in {} of this size can be solved, and each \
             of those has {}.",
            basis.join("; and these: "),
            patterns.len(),
            text::count(patterns.len() as u64, "solution")
        )
    }

    /// Names the unknown for a press: `p3` in a row, and `b2` in a grid.
    fn unknown(&self, press: u8) -> String {
        let name = self.move_name(Move(press));
        if self.size.rows == 1 { format!("p{name}") } else { name }
    }

    fn format_sum(&self, sum: XorSum) -> String {
        let mut terms: Vec<String> = set_bits(sum.presses).map(|press| self.unknown(press)).collect();
        if sum.one || terms.is_empty() {
            terms.push(u8::from(sum.one).to_string());
        }
        terms.join(" + ")
    }

    pub(super) fn light_names(&self, lights: u128) -> String {
        set_bits(lights).map(|light| self.move_name(Move(light))).collect::<Vec<_>>().join(", ")
    }
}

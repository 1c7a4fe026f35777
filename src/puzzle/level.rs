//! How hard a board is, by its par.

use std::ops::RangeInclusive;

use strum::{EnumIter, EnumString, IntoEnumIterator, IntoStaticStr};

use super::{Board, Kind, Shape, board::Variant, lights, slide};

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Difficulty {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// How far from the goal a dealt board should be.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Level {
    Band(Difficulty),
    Par(u32),
}

impl Board {
    /// Returns the highest par that can be asked for with this board's goal.
    pub(crate) fn highest_par(&self) -> u32 {
        match &self.0 {
            Variant::Lights(_) => lights::deal::highest_par(self.shape()),
            Variant::Slide(slide) => slide::deal::highest_par(slide),
        }
    }
}

impl Shape {
    /// Returns the pars that count as this difficulty: thirds of the range, where the range is known.
    pub fn band(self, difficulty: Difficulty) -> RangeInclusive<u32> {
        let [easiest, middling, hardest] = match self.kind {
            Kind::Slide if !slide::is_tabled(self.size) => slide::deal::LARGE_BANDS,
            Kind::Slide | Kind::Lights => thirds(self.goal().highest_par()),
        };
        match difficulty {
            Difficulty::Easy => easiest,
            Difficulty::Medium => middling,
            Difficulty::Hard => hardest,
        }
    }

    pub fn difficulty_of(self, par: u32) -> Difficulty {
        let fits = |&difficulty: &Difficulty| par <= *self.band(difficulty).end();
        Difficulty::iter().find(fits).unwrap_or(Difficulty::Hard)
    }
}

/// Splits the pars up to `highest` into three bands. No band is empty, however small the range.
fn thirds(highest: u32) -> [RangeInclusive<u32>; 3] {
    [0, 1, 2].map(|third| {
        let end = (highest * (third + 1) / 3).max(1);
        (highest * third / 3 + 1).min(end)..=end
    })
}

//! The words that name a puzzle or an option.

use crate::puzzle::{Kind, Rule};

pub const KEYWORDS: [&str; 14] = [
    "lights",
    "lights-on",
    "slide",
    "8-puzzle",
    "15-puzzle",
    "single",
    "coin",
    "easy",
    "medium",
    "hard",
    "par",
    "seed",
    "any",
    "goal",
];

/// Reads a puzzle's name, with the rule and the side that it implies.
pub fn read_name(word: &str) -> Option<(Kind, Option<Rule>, Option<usize>)> {
    if let Some((kind, rule)) = Kind::with_rule(word) {
        return Some((kind, Some(rule).filter(|&rule| rule != Rule::Full), None));
    }
    if matches!(word, "lights-on" | "lightson") {
        return Some((Kind::Lights, None, None));
    }
    let tiles: u8 = word.strip_suffix("puzzle")?.trim_end_matches('-').parse().ok()?;
    Some((Kind::Slide, None, Some(side_for_tiles(tiles.into())?)))
}

pub fn side_for_tiles(tiles: usize) -> Option<usize> {
    (2..=10).find(|side| side * side == tiles + 1)
}

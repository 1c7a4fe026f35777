//! A search as text: its figures, and a picture of how it has spread.

use crate::{
    game::GameState,
    search::{Algorithm, Ending, Report},
    text,
};

/// From an empty cell to a full one.
pub const ASCII_BARS: &[char] = &[' ', '.', '#'];
/// A search that has only begun must not look as large as one that is done.
const LEAST_SCALE: u64 = 25;

pub fn estimates(search: &Report) -> String {
    let Report { g, h, .. } = *search;
    if search.method.algorithm == Algorithm::BestFirst {
        format!("g {g}, f = h = {h}")
    } else {
        format!("g {g} + h {h} = f {}", search.f())
    }
}

/// What it is doing, in a few words.
pub fn state(search: &Report) -> String {
    match (search.ending, search.limit) {
        (None, None) => "searching".into(),
        (None, Some(limit)) => format!("searching to f {limit}"),
        (Some(Ending::Found(moves)), _) => format!("found {}", text::count(moves as u64, "move")),
        (Some(ending), _) => ending.name().replace('-', " "),
    }
}

pub fn counts(search: &Report) -> [String; 3] {
    [("expanded", search.expanded), ("generated", search.generated), ("frontier", search.frontier as u64)]
        .map(|(name, count)| format!("{name} {}", text::grouped(count)))
}

/// Searches that stand side by side are drawn to one scale, so that they can be told apart at a glance.
pub fn common_scale<'a>(games: impl IntoIterator<Item = &'a GameState>, width: usize) -> u64 {
    let searches = games.into_iter().filter_map(|game| game.search.as_deref());
    searches.flat_map(|search| search.depths.clone().narrowed(width).bands).fold(LEAST_SCALE, u64::max)
}

/// A bar for each depth, and a caption. A bar is as high as the root of the boards expanded there, or else only
/// the last few of breadth-first search could be seen.
pub fn picture(search: &Report, scale: u64, width: usize, height: usize, bars: &[char]) -> Vec<String> {
    let depths = search.depths.clone().narrowed(width);
    let steps = bars.len() - 1;
    let mut rows = Vec::new();
    for row in (0..height).rev() {
        let mut line = String::new();
        for &count in &depths.bands {
            let level = ((count as f64 / scale as f64).sqrt() * (height * steps) as f64).ceil() as usize;
            line.push(bars[level.saturating_sub(row * steps).min(steps)]);
        }
        rows.push(line);
    }
    rows.push(format!("by depth, 0 to {}", text::grouped(depths.deepest.into())));
    rows
}

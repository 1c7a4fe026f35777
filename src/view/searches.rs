//! A search as text: its figures, and a picture of how it has spread.

use crate::{
    game::GameState,
    puzzle::{
        Board, Kind,
        search::{Algorithm, Candidate, Detail, Report, SearchEnd},
    },
    text,
};

/// The characters of a bar, from an empty cell to a full one.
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

/// Says in a few words what a search is doing, or how it ended.
pub fn state(search: &Report) -> String {
    match (search.ending, search.limit) {
        (None, None) => "searching".into(),
        (None, Some(limit)) => format!("searching to f {limit}"),
        (Some(SearchEnd::Found(moves)), _) => format!("found {}", text::count(moves as u64, "move")),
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

/// Draws a bar for each depth, and a caption. A bar's height follows the square root of the boards expanded there,
/// or else only the last few bars of breadth-first search could be seen.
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

/// Writes a board as `123/4_5/786`, with spaces between the tiles if any has two digits.
fn board_on_one_line(board: &Board) -> String {
    let cell = |&cell: &u8| match (board.shape().kind, cell) {
        (Kind::Slide, 0) => "_".into(),
        (Kind::Slide | Kind::Lights, _) => cell.to_string(),
    };
    let cells = board.cells();
    let gap = if cells.iter().flatten().any(|&cell| cell > 9) { " " } else { "" };
    cells.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(gap)).collect::<Vec<_>>().join("/")
}

/// Returns two lists with headings: the successors of the board that is being expanded, and the boards that are next.
pub fn choices(search: &Report, detail: &Detail) -> [Vec<String>; 2] {
    let heading =
        |words: &str| format!("{}  g  h  f", text::pad(words, board_on_one_line(&search.board).len()));
    let line = |&Candidate { board, g, h }: &Candidate| {
        format!(
            "{} {g:>2} {h:>2} {:>2}",
            text::pad(&board_on_one_line(&board), "Successors".len()),
            search.f_of(g, h)
        )
    };
    let mut successors = vec![heading("Successors")];
    for successor in &detail.successors {
        successors.push(match successor.dropped {
            Some(reason) => format!("{} {}", line(&successor.candidate), reason.name()),
            None => line(&successor.candidate),
        });
    }
    let mut next = vec![heading("Next      ")];
    next.extend(detail.next.iter().map(line));
    [successors, next]
}

/// Lists the moves that a search has found, or the first of them if the path is long.
pub fn path(search: &Report, detail: &Detail) -> String {
    let names: Vec<String> = detail.path.iter().map(|&(mv, _)| search.start.move_name(mv)).collect();
    let is_cut = matches!(search.ending, Some(SearchEnd::Found(moves)) if moves > names.len());
    format!("Path: {}{}", names.join(" "), if is_cut { " ..." } else { "" })
}

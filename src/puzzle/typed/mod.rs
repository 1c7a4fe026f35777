//! Reads a board's cells as people and programs write them: `010110`, `413/725/8_6`, `[[4, 1, 3], [7, 2, 5], [8, None, 6]]`.
//!
//! 1. Brackets, quotes and separators are punctuation. A row ends at a closing bracket, a `/` or a line's end.
//! 2. Where rows have no separators, each character is a cell.
//! 3. A whole number may be written as a float.
//! 4. The one cell that is no tile number, even an empty one, is the blank.

mod gap;
mod rows;

use rows::Row;

use super::{Board, Kind, PuzzleError, Rule, Shape};
use crate::text;

/// Why some cells are no board.
#[derive(Debug)]
pub(crate) struct Misread {
    /// The row with the fault, counted from 0.
    pub row: usize,
    pub why: String,
}

impl From<Misread> for PuzzleError {
    fn from(misread: Misread) -> Self {
        Self(misread.why)
    }
}

fn misread<T>(row: usize, why: impl Into<String>) -> Result<T, Misread> {
    Err(Misread { row, why: why.into() })
}

/// A board of only zeros and ones is Lights-On.
pub(crate) fn kind_of(cells: &str) -> Kind {
    if cells.contains(|c| matches!(c, '2'..='9' | '_')) { Kind::Slide } else { Kind::Lights }
}

/// The cells of each row, without the punctuation.
pub(crate) fn cells_in(text: &str) -> Vec<Vec<&str>> {
    rows::split(text).iter().map(Row::texts).collect()
}

pub(crate) fn whole_number(cell: &str) -> Option<i64> {
    let number: f64 = cell.parse().ok()?;
    if number.fract() == 0.0 { Some(number as i64) } else { None }
}

/// `cells` are in lower case, and `size` folds a flat list into rows.
pub(crate) fn read_board(
    kind: Option<Kind>,
    rule: Rule,
    size: Option<(usize, usize)>,
    cells: &str,
) -> Result<Board, Misread> {
    let kind = kind.unwrap_or_else(|| kind_of(cells));
    let mut rows = rows::split(cells);
    if let [row] = &rows[..] {
        match kind {
            Kind::Slide => rows = row.parted_at_spaces().unwrap_or(rows),
            Kind::Lights if row.has_only_groups_of_lights() => {
                return misread(
                    0,
                    "Is that one row or several? Write a row as 010110, and a grid as 010/110.",
                );
            }
            Kind::Lights => {}
        }
    }
    rows::unpack(&mut rows);
    let mut grid: Vec<Vec<&str>> = rows.iter().map(Row::texts).collect();
    if kind == Kind::Slide
        && let Some((row, column)) = gap::find(&rows, size, cells.contains('\n'))
    {
        grid[row].insert(column, "_");
    }
    let (height, width) = measure(kind, size, &grid)?;
    let shape = Shape::new(kind, height, width, rule).or_else(|error| misread(0, error.0))?;
    let numbers = match kind {
        Kind::Lights => read_lights(&grid)?,
        Kind::Slide => read_tiles(&grid)?,
    };
    Ok(shape.goal().with_cells(&numbers))
}

/// The board's rows and columns.
fn measure(kind: Kind, size: Option<(usize, usize)>, grid: &[Vec<&str>]) -> Result<(usize, usize), Misread> {
    let Some(width) = grid.first().map(Vec::len) else {
        return misread(0, "The board is missing. It looks like lights:010110 or slide:4,1,3/7,2,5/8,0,6");
    };
    if let Some(odd) = grid.iter().position(|row| row.len() != width) {
        let cells = text::count(grid[odd].len() as u64, "cell");
        return misread(odd, format!("Row {} has {cells}, but row 1 has {width}.", odd + 1));
    }
    match (size, grid.len(), kind) {
        (Some(size), height, _) if size == (height, width) => Ok(size),
        (Some(size), 1, _) if size.0.checked_mul(size.1) == Some(width) => Ok(size),
        (Some((rows, cols)), 1, _) => misread(
            0,
            format!("That board is not {rows}x{cols}: it has {}.", text::count(width as u64, "cell")),
        ),
        (Some((rows, cols)), height, _) => {
            misread(0, format!("That board is not {rows}x{cols}: it has {height} rows of {width}."))
        }
        (None, 1, Kind::Slide) if is_square(width) => Ok((width.isqrt(), width.isqrt())),
        (None, 1, Kind::Slide) => {
            misread(0, format!("{width} cells make no square. Put / between the rows, as in 1,2,3/4,0,5."))
        }
        (None, height, _) => Ok((height, width)),
    }
}

fn is_square(count: usize) -> bool {
    count.isqrt().pow(2) == count
}

fn read_lights(grid: &[Vec<&str>]) -> Result<Vec<u8>, Misread> {
    let mut lights = Vec::new();
    for (row, cells) in grid.iter().enumerate() {
        for &cell in cells {
            match (cell, whole_number(cell)) {
                ("false", _) | (_, Some(0)) => lights.push(0),
                ("true", _) | (_, Some(1)) => lights.push(1),
                _ => return misread(row, format!("A light is 0 or 1, not {}.", text::quote(cell))),
            }
        }
    }
    Ok(lights)
}

/// The grid has at most a hundred cells.
fn read_tiles(grid: &[Vec<&str>]) -> Result<Vec<u8>, Misread> {
    let last = grid.iter().map(Vec::len).sum::<usize>() as u8 - 1;
    let mut tiles = Vec::new();
    let mut blanks = Vec::new();
    let mut repeated = None;
    for (row, cells) in grid.iter().enumerate() {
        for &cell in cells {
            let tile = match whole_number(cell) {
                Some(number) if (1..=last.into()).contains(&number) => number as u8,
                // More likely a slip, such as 2.5 or 1o, than a way to write the blank.
                None if cell.contains(|c: char| c.is_ascii_digit()) => {
                    return not_a_tile(row, cell, last, "");
                }
                Some(_) | None => 0,
            };
            if tile == 0 {
                blanks.push((row, cell));
            } else if tiles.contains(&tile) {
                repeated.get_or_insert((row, tile));
            }
            tiles.push(tile);
        }
    }
    let missing = match (1..=last).find(|tile| !tiles.contains(tile)) {
        Some(tile) => format!("Tile {tile} is missing."),
        None => "The board has no blank.".into(),
    };
    if let Some((row, tile)) = repeated {
        return misread(row, format!("Tile {tile} is there twice. {missing}"));
    }
    let [_, (second_row, _), ..] = blanks[..] else { return Ok(tiles) };
    match blanks.into_iter().rfind(|(_, cell)| *cell != "_" && whole_number(cell) != Some(0)) {
        Some((row, cell)) => {
            not_a_tile(row, cell, last, &format!(" Only one cell can be the blank. {missing}"))
        }
        None => misread(second_row, format!("The board has two blanks. {missing}")),
    }
}

fn not_a_tile<T>(row: usize, cell: &str, last: u8, more: &str) -> Result<T, Misread> {
    misread(row, format!("{} is not a tile from 1 to {last}.{more}", text::quote(cell)))
}

//! Reads a board's cells as people and programs write them: `010110`, `413/725/8_6`, `[[4, 1, 3], [7, 2, 5], [8, None, 6]]`.
//!
//! 1. Brackets, quotes and separators are punctuation. A row ends at a closing bracket, a `/` or a line's end.
//! 2. Where rows have no separators, each character is a cell.
//! 3. A whole number may be written as a float.
//! 4. The one cell that is no tile number, even an empty one, is the blank.

mod gap;
mod rows;

use rows::Row;
pub(super) use rows::{whole_number, with_quoted_blank_named};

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
pub(crate) fn are_lights(cells: &str) -> bool {
    !cells.contains(|c| matches!(c, '2'..='9' | '_'))
}

pub(super) fn kind_of(cells: &str) -> Kind {
    // No sliding board has so many, so the refusal can name the cell that is no light.
    let all = cells_in(cells).concat();
    let lights = all.iter().filter(|cell| matches!(**cell, "0" | "1")).count();
    let is_mostly_lights = lights > 2 && 2 * lights > all.len();
    if are_lights(cells) || is_mostly_lights { Kind::Lights } else { Kind::Slide }
}

/// The cells of each row, without the punctuation.
pub(crate) fn cells_in(text: &str) -> Vec<Vec<&str>> {
    rows::split(text).iter().map(Row::texts).collect()
}

/// `cells` are in lower case, and `size` folds a flat list into rows.
pub(crate) fn read_board(
    kind: Option<Kind>,
    rule: Rule,
    size: Option<(usize, usize)>,
    cells: &str,
) -> Result<Board, Misread> {
    let kind = kind.unwrap_or_else(|| kind_of(cells));
    let grid = match kind {
        Kind::Lights => grid_of_lights(cells)?,
        Kind::Slide => grid_of_tiles(cells, size),
    };
    let (height, width) = measure(kind, size, &grid)?;
    let shape = Shape::new(kind, height, width, rule).or_else(|error| misread(0, error.0))?;
    let numbers = match kind {
        Kind::Lights => read_lights(&grid)?,
        Kind::Slide => read_tiles(&grid)?,
    };
    Ok(shape.goal().with_cells(&numbers))
}

fn grid_of_lights(cells: &str) -> Result<Vec<Vec<&str>>, Misread> {
    let mut rows = rows::split(cells);
    if let [row] = &rows[..]
        && row.has_only_groups_of_lights()
    {
        return misread(0, "Is that one row or several? Write a row as 010110, and a grid as 010/110.");
    }
    rows::unpack(&mut rows);
    Ok(rows.iter().map(Row::texts).collect())
}

fn grid_of_tiles(cells: &str, size: Option<(usize, usize)>) -> Vec<Vec<&str>> {
    let mut rows = rows::split(cells);
    if let [row] = &rows[..]
        && let Some(parted) = row.parted_at_spaces()
    {
        rows = parted;
    }
    rows::unpack(&mut rows);
    let mut grid: Vec<Vec<&str>> = rows.iter().map(Row::texts).collect();
    if let Some((row, column)) = gap::find(&rows, size, cells.contains('\n')) {
        grid[row].insert(column, "_");
    }
    grid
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
        (None, 1, Kind::Slide) if width.isqrt().pow(2) == width => Ok((width.isqrt(), width.isqrt())),
        (None, 1, Kind::Slide) => {
            misread(0, format!("{width} cells make no square. Put / between the rows, as in 1,2,3/4,0,5."))
        }
        (None, height, Kind::Lights | Kind::Slide) => Ok((height, width)),
    }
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
    let is_oblong = grid.len() > 1 && grid.len().pow(2) != usize::from(last) + 1;
    for (row, cells) in grid.iter().enumerate() {
        for &cell in cells {
            let tile = match whole_number(cell) {
                Some(number) if (1..=last.into()).contains(&number) => number as u8,
                // In `4 1 3` over `7 2 5`, the 7 is more likely a tile of a board that has lost its last row.
                Some(number) if is_oblong && number > i64::from(last) + 1 => {
                    return not_a_tile(row, cell, last, " Is a row missing?");
                }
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

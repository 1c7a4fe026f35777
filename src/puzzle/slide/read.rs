//! Reads cells as tiles. The one cell that is no tile's number, even an empty one, is the blank.

use super::gap;
use crate::{
    puzzle::{
        Kind, Rule, Shape,
        cells::{CellRow, Cells, Grid, Misread, misread, unpacked, whole_number},
    },
    text,
};

pub fn resembles(cells: &Cells) -> bool {
    !cells.are_binary()
}

pub fn read(cells: &Cells, size: Option<(usize, usize)>) -> Result<(Shape, Vec<u8>), Misread> {
    let rows = cells.rows();
    let rows = unpacked(spaced_rows(&rows).unwrap_or(rows));
    let grid = Grid::new(&rows, gap::find(&rows, size, cells.has_lines()))?;
    let size = match (size, grid.size()) {
        (None, (1, count)) => Some(square(count)?),
        (size, _) => size,
    };
    let shape = grid.shape(Kind::Slide, Rule::Full, size)?;
    Ok((shape, tiles(&grid, shape.size.cells() as u8 - 1)?))
}

/// Splits a line such as `413 725 806` into its rows.
fn spaced_rows(rows: &[CellRow]) -> Option<Vec<CellRow>> {
    let [row] = rows else { return None };
    if !row.cells.iter().all(|cell| cell.text.len() == 3 && cell.may_be_packed()) {
        return None;
    }
    Some(row.texts().into_iter().map(CellRow::new).collect())
}

fn square(count: usize) -> Result<(usize, usize), Misread> {
    let side = count.isqrt();
    if side * side != count {
        return misread(
            0,
            format!("{count} cells make no square. Put / between the rows, as in 1,2,3/4,0,5."),
        );
    }
    Ok((side, side))
}

fn tiles(grid: &Grid, last: u8) -> Result<Vec<u8>, Misread> {
    let (height, width) = grid.size();
    let is_oblong = height > 1 && height != width;
    let mut tiles = Vec::new();
    let mut blanks = Vec::new();
    let mut repeated = None;
    for (row, cell) in grid.cells() {
        let tile = match whole_number(cell) {
            Some(number) if (1..=last.into()).contains(&number) => number as u8,
            // In `4 1 3` over `7 2 5`, the 7 is more likely a tile of a board that has lost its last row.
            Some(number) if is_oblong && number > i64::from(last) + 1 => {
                return not_a_tile(row, cell, last, " Is a row missing?");
            }
            // A cell such as 2.5 or 1o is more likely a typo than a way to write the blank.
            None if cell.contains(|c: char| c.is_ascii_digit()) => return not_a_tile(row, cell, last, ""),
            Some(_) | None => 0,
        };
        if tile == 0 {
            blanks.push((row, cell));
        } else if tiles.contains(&tile) {
            repeated.get_or_insert((row, tile));
        }
        tiles.push(tile);
    }
    let missing = match (1..=last).find(|tile| !tiles.contains(tile)) {
        Some(tile) => format!("Tile {tile} is missing."),
        None => "There is no blank.".into(),
    };
    if let Some((row, tile)) = repeated {
        return misread(row, format!("Tile {tile} is there twice. {missing}"));
    }
    let [_, (second_row, _), ..] = blanks[..] else { return Ok(tiles) };
    match blanks.into_iter().rfind(|(_, cell)| *cell != "_" && whole_number(cell) != Some(0)) {
        Some((row, cell)) => {
            not_a_tile(row, cell, last, &format!(" Only one cell can be the blank. {missing}"))
        }
        None => misread(second_row, format!("There are two blanks. {missing}")),
    }
}

fn not_a_tile<T>(row: usize, cell: &str, last: u8, more: &str) -> Result<T, Misread> {
    misread(row, format!("{} is not a tile from 1 to {last}.{more}", text::quote(cell)))
}

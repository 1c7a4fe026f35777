//! Reads cells as lights.

use crate::{
    puzzle::{
        Kind, Rule, Shape,
        cells::{Cell, CellRow, Cells, Grid, Misread, misread, unpacked, whole_number},
    },
    text,
};

pub fn resembles(cells: &Cells) -> bool {
    // No sliding board is mostly 0 and 1, so such cells are taken for lights, and the error can name the odd one.
    let lights = cells.all().filter(|cell| matches!(cell.text.as_str(), "0" | "1")).count();
    cells.are_binary() || (lights > 2 && 2 * lights > cells.all().count())
}

pub fn read(cells: &Cells, rule: Rule, size: Option<(usize, usize)>) -> Result<(Shape, Vec<u8>), Misread> {
    let rows = cells.rows();
    if are_groups(&rows) {
        return misread(0, "Is that one row or several? Write a row as 010110, and a grid as 010/110.");
    }
    let rows = unpacked(rows);
    let grid = Grid::new(&rows, None)?;
    let shape = grid.shape(Kind::Lights, rule, size)?;
    let mut lights = Vec::new();
    for (row, cell) in grid.cells() {
        match (cell, whole_number(cell)) {
            ("false", _) | (_, Some(0)) => lights.push(0),
            ("true", _) | (_, Some(1)) => lights.push(1),
            _ => return misread(row, format!("A light is 0 or 1, not {}.", text::quote(cell))),
        }
    }
    Ok((shape, lights))
}

/// Whether one row holds several groups of digits, as in `010 110`.
fn are_groups(rows: &[CellRow]) -> bool {
    let [row] = rows else { return false };
    let is_group = |cell: &Cell| cell.text.len() > 1 && cell.text.chars().all(|c| c.is_ascii_digit());
    row.cells.len() > 1 && row.cells.iter().all(is_group)
}

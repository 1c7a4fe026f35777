//! Finds the blank of a sliding board that leaves it empty: `8,,6`, `|8| |6|`, or a hole in lined-up columns.

use crate::puzzle::cells::{Cell, CellRow};

/// Returns the row and column of the empty cell, or `None` if there is none or its place is in doubt.
///
/// Spaces are only kept as they were written in a board that `has_lines`.
pub fn find(rows: &[CellRow], size: Option<(usize, usize)>, has_lines: bool) -> Option<(usize, usize)> {
    let is_tile = |cell: &Cell| cell.number().is_some_and(|number| number > 0);
    if !rows.iter().flat_map(|row| &row.cells).all(is_tile) {
        return None;
    }
    if let [list] = rows {
        return Some((0, gap_in_list(list, size)?));
    }
    let full = rows.iter().max_by_key(|row| row.cells.len())?;
    let index = rows.iter().position(|row| row.cells.len() + 1 == full.cells.len())?;
    let short = &rows[index];
    if short.has_separators() {
        let column = skipped_column(short, full, is_same_field)?;
        // A row that merely stops early does not say which cell it lacks.
        let is_written = column < short.cells.len() || short.ends_with_separator();
        return if is_written { Some((index, column)) } else { None };
    }
    if !has_lines {
        return None;
    }
    match (skipped_column(short, full, is_lined_up), skipped_column(short, full, is_same_field)) {
        (Some(one), Some(other)) if one != other => None,
        (one, other) => Some((index, one.or(other)?)),
    }
}

fn is_same_field(a: &Cell, b: &Cell) -> bool {
    a.field == b.field
}

fn is_lined_up(a: &Cell, b: &Cell) -> bool {
    a.columns.start == b.columns.start || a.columns.end == b.columns.end
}

/// Returns the column that the short row skips, if its other cells stand where those of the full row do.
fn skipped_column(short: &CellRow, full: &CellRow, matches: fn(&Cell, &Cell) -> bool) -> Option<usize> {
    let before = short.cells.iter().zip(&full.cells).take_while(|(a, b)| matches(a, b)).count();
    let mut after = short.cells[before..].iter().zip(&full.cells[before + 1..]);
    if after.all(|(a, b)| matches(a, b)) { Some(before) } else { None }
}

fn gap_in_list(list: &CellRow, size: Option<(usize, usize)>) -> Option<usize> {
    let count = list.cells.len() + 1;
    let lacks_one =
        size.map_or(count.isqrt().pow(2) == count, |(rows, cols)| rows.checked_mul(cols) == Some(count));
    if !lacks_one || !list.has_separators() {
        return None;
    }
    let before = list.cells.iter().enumerate().take_while(|(index, cell)| cell.field == *index).count();
    let mut after = list.cells.iter().enumerate().skip(before);
    let is_written = before < list.cells.len() || list.ends_with_separator();
    if is_written && after.all(|(index, cell)| cell.field == index + 1) { Some(before) } else { None }
}

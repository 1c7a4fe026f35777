//! Tells the header of a table from the titles and notes above it.

use std::cmp::Reverse;

use crate::{
    sheets::{
        headings::{self, Role},
        row::{PEOPLE_COLUMNS, Row},
    },
    text,
};

pub const ROWS_SEARCHED: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Header {
    /// The index of the header among the rows.
    pub row: usize,
    /// How many of its cells are headings about students, or were named by the teacher.
    pub known_headings: usize,
}

/// The header is the row with the most headings that are known or `chosen`, or else the first of the fullest rows.
pub fn find(rows: &[Row], chosen: &[String]) -> Header {
    let chosen: Vec<String> = chosen.iter().map(|heading| text::plain(heading)).collect();
    let candidates = rows.iter().take(ROWS_SEARCHED).enumerate().map(|(index, row)| {
        let neighbours = &rows[index.saturating_sub(1)..rows.len().min(index + 2)];
        let mut known_headings = 0;
        for (column, cell) in row.cells().enumerate().take(PEOPLE_COLUMNS).filter(|it| !it.1.is_empty()) {
            // A column of roles may say "Student" in every row.
            let is_alike = |other: &&Row| other.width() == row.width() && other.cell(column) == cell;
            let is_repeated = neighbours.iter().filter(is_alike).count() > 1;
            if chosen.contains(&text::plain(cell)) || (headings::meaning(cell).is_some() && !is_repeated) {
                known_headings += 1;
            }
        }
        Header { row: index, known_headings }
    });
    let likelihood = |header: &Header| {
        let row = &rows[header.row];
        (!starts_with_a_label(row), header.known_headings, row.filled_count(), Reverse(header.row))
    };
    let candidates: Vec<Header> = candidates.collect();
    let best = candidates.iter().copied().max_by_key(likelihood).unwrap_or_default();
    // A title such as `Name,Jo Park,Class,5` has headings too, but no student's row below it has as many.
    match candidates.get(best.row + 1) {
        Some(&below) if below.known_headings >= best.known_headings.max(2) => below,
        Some(_) | None => best,
    }
}

/// In a title such as `Name:,Jo Park,Class:,5`, a known word is the label of the value beside it.
fn starts_with_a_label(row: &Row) -> bool {
    let mut cells = row.cells().filter(|cell| !cell.is_empty());
    let (Some(label), Some(value)) = (cells.next(), cells.next()) else { return false };
    label.ends_with(':') && !value.ends_with(':') && headings::meaning(value).is_none()
}

/// Says whether `lower` is the second row of a header, as `First,Last,` is below `Student,,ID`.
pub fn is_continued(upper: &Row, lower: &Row) -> bool {
    let has = |row: &Row, wanted: &[Role]| {
        let mut meanings = row.cells().take(PEOPLE_COLUMNS).filter_map(headings::meaning);
        meanings.any(|(role, _)| wanted.contains(&role))
    };
    lower.line == upper.line + 1
        && upper.filled_count() > 1
        && has(upper, &[Role::WholeName, Role::Id])
        && !has(upper, &[Role::GivenName, Role::FamilyName])
        && !starts_with_a_label(upper)
        && has(lower, &[Role::GivenName])
        && has(lower, &[Role::FamilyName])
}

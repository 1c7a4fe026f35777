//! Tells the header of a table from the titles and notes above it.

use std::cmp::Reverse;

use crate::{
    sheets::{
        headings,
        row::{PEOPLE_COLUMNS, Row},
    },
    text,
};

pub const ROWS_SEARCHED: usize = 20;

#[derive(Default)]
pub struct Header {
    /// Its index among the rows.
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
        // In a title such as `Section:,A`, a known word is the label of a value beside it.
        let is_a_label = row.cell(0).ends_with(':') && header.known_headings < 2 && row.width() > 1;
        (!is_a_label, header.known_headings, row.filled_count(), Reverse(header.row))
    };
    candidates.max_by_key(likelihood).unwrap_or_default()
}

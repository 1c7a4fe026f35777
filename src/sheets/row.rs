//! The rows of a table, and the limits on how much of them is held.

use std::ops::Range;

use crate::{sheets::SheetError, text};

/// A student's name and id are looked for in this many columns, and of a workbook no more are read.
pub const PEOPLE_COLUMNS: usize = 256;
const MAX_ROWS: usize = 50_000;
pub const MAX_CELLS: usize = 2_000_000;
const MAX_TEXT_BYTES: usize = 16 << 20;
/// Excel's limit of 32,767 characters fits in this.
pub const MAX_CELL_BYTES: usize = 128 << 10;

/// The cells share one string, since a string for each would take several times the size of the file.
#[derive(Debug, Clone, Default)]
pub struct Row {
    /// The line of the file, or the row of the sheet, counted from 1.
    pub line: u64,
    text: String,
    ends: Vec<usize>,
    /// Where each cell stands in the text of a CSV file. A workbook's rows have none.
    pub(super) spans: Vec<Range<usize>>,
    /// The column and the last row of each cell that a workbook has merged with those below it.
    merged: Vec<(usize, u64)>,
}

impl Row {
    pub(super) fn at(line: u64) -> Self {
        Self { line, ..Self::default() }
    }

    /// A cell is [clean](text::clean), and those past the end of the row are empty.
    pub fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        let start = if column == 0 { 0 } else { self.ends[column - 1] };
        &self.text[start..end]
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        (0..self.cell_count()).map(|column| self.cell(column))
    }

    pub fn cell_count(&self) -> usize {
        self.ends.len()
    }

    /// Counts the cells up to the last one that is filled.
    pub fn width(&self) -> usize {
        if self.text.is_empty() { 0 } else { self.ends.partition_point(|&end| end < self.text.len()) + 1 }
    }

    /// Gives the last row that the cell in this column reaches.
    pub fn last_line_of(&self, column: usize) -> u64 {
        self.merged.iter().find(|merged| merged.0 == column).map_or(self.line, |merged| merged.1)
    }

    /// Gives this row with the cells of `other` in place of its empty ones.
    pub(super) fn filled_from(&self, other: &Self) -> Self {
        let mut row = Self { spans: self.spans.clone(), ..Self::at(self.line) };
        for column in 0..self.cell_count().max(other.cell_count()) {
            row.text += if self.cell(column).is_empty() { other.cell(column) } else { self.cell(column) };
            row.ends.push(row.text.len());
        }
        row
    }

    /// A list that was pasted together may have its header again.
    pub fn repeats(&self, header: &Self) -> bool {
        self.text == header.text && self.width() == header.width()
    }

    pub fn filled_count(&self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// Finds a heading however it is capitalized and punctuated. A heading such as `#` is only punctuation.
    pub fn column_called(&self, heading: &str) -> Option<usize> {
        let (folded, plain) = (text::fold(heading), text::plain(heading));
        let exact = self.cells().position(|cell| text::fold(cell) == folded);
        exact.or_else(|| self.cells().position(|cell| !plain.is_empty() && text::plain(cell) == plain))
    }
}

/// Counts what a file has cost so far. Every row and cell passes through it before it is stored.
#[derive(Default)]
pub struct Budget {
    rows: usize,
    cells: usize,
    text_bytes: usize,
}

impl Budget {
    pub fn spend(&mut self, cells: usize, text_bytes: usize) -> Result<(), SheetError> {
        self.cells += cells;
        self.text_bytes += text_bytes;
        if self.cells > MAX_CELLS {
            return Err(too_large(MAX_CELLS, "cells"));
        }
        if self.text_bytes > MAX_TEXT_BYTES {
            return Err(too_large(MAX_TEXT_BYTES >> 20, "MB of text"));
        }
        Ok(())
    }

    pub fn push_cell(&mut self, row: &mut Row, cell: &str) -> Result<(), SheetError> {
        self.spend(1, cell.len())?;
        row.text += &text::clean(cell);
        row.ends.push(row.text.len());
        Ok(())
    }

    pub fn merge_down(&mut self, row: &mut Row, column: usize, last_line: u64) -> Result<(), SheetError> {
        if last_line > row.line && column < PEOPLE_COLUMNS {
            self.spend(1, 0)?;
            row.merged.push((column, last_line));
        }
        Ok(())
    }

    pub fn push_copy(&mut self, rows: &mut Vec<Row>, row: &Row, line: u64) -> Result<(), SheetError> {
        self.spend(row.cell_count() + row.merged.len(), row.text.len())?;
        self.push_row(rows, Row { line, ..row.clone() })
    }

    /// A blank row is dropped and costs nothing, since spreadsheets save thousands of them.
    pub fn push_row(&mut self, rows: &mut Vec<Row>, row: Row) -> Result<(), SheetError> {
        if row.text.is_empty() {
            self.cells -= row.cell_count();
            return Ok(());
        }
        self.rows += 1;
        // A line of text is no measure, since one cell may have many.
        let is_too_far_down = row.spans.is_empty() && row.line > MAX_ROWS as u64;
        if self.rows > MAX_ROWS || is_too_far_down {
            return Err(too_large(MAX_ROWS, "rows"));
        }
        rows.push(row);
        Ok(())
    }
}

pub fn too_large(limit: usize, what: &str) -> SheetError {
    let limit = text::grouped(limit as u64);
    SheetError::new(format!("it has over {limit} {what}. Save only the rows and columns of your class."))
}

//! The one reader of tables: CSV with any separator and encoding, `.xlsx` and `.ods`.

mod delimited;
mod header;
mod ods;
#[cfg(test)]
mod tests;
mod workbook;
mod xlsx;

use delimited::Delimited;
use workbook::Workbook;

use super::{
    SheetError, headings, numbers,
    people::PeopleColumns,
    row::{self, Row},
};
use crate::{
    files::EncodingHint,
    text::{self, Wording},
};

/// A header is looked for in this many sheets of a workbook.
const SHEETS_SEARCHED: usize = 50;
const HEADINGS_SHOWN: usize = 20;

pub struct Table {
    /// There is at least one row, and none is blank.
    rows: Vec<Row>,
    header: usize,
    decimal_mark: char,
    /// A workbook has no text.
    source: Option<Delimited>,
    /// How many visible sheets of the file have anything in them.
    pub sheet_count: usize,
}

impl Table {
    /// Reads a workbook or text. `headings` are those that the teacher has named, which help to find the header.
    pub fn read(bytes: &[u8], hint: &EncodingHint, headings: &[String]) -> Result<Self, SheetError> {
        if !bytes.starts_with(b"PK\x03\x04") {
            return Self::read_text(bytes, hint, headings);
        }
        let mut workbook = Workbook::open(bytes)?;
        let mut sheets =
            if workbook.has(ods::CONTENT) { ods::read(&mut workbook)? } else { xlsx::read(&mut workbook)? };
        sheets.retain(|rows| !rows.is_empty());
        let sheet_count = sheets.len();
        let has_a_header = |rows: &Vec<Row>| header::find(rows, headings).known_headings > 0;
        let first_with_header = sheets.iter().take(SHEETS_SEARCHED).position(has_a_header);
        let rows = sheets.into_iter().nth(first_with_header.unwrap_or(0)).unwrap_or_default();
        Ok(Self { sheet_count, ..Self::new(rows, None, headings)? })
    }

    /// Reads only text, which has its numbers unrounded and can be [changed](Self::with_column).
    pub fn read_text(bytes: &[u8], hint: &EncodingHint, headings: &[String]) -> Result<Self, SheetError> {
        let encoding = hint.encoding_of(bytes);
        let text = encoding.decode(bytes);
        if text.contains('\0') {
            return Err(SheetError::new("this is not text. Save the sheet as CSV."));
        }
        if encoding.encode(&text).is_none_or(|again| again.len() != bytes.len()) {
            let cause = format!("some of it is not {encoding}. Save the sheet as CSV UTF-8.");
            return Err(SheetError::new(text::advised(cause, "Or name its encoding with --encoding.")));
        }
        let source = Delimited::new(text, encoding, headings);
        let separator = source.separator;
        let table = Self::new(source.rows()?, Some(source), headings)?;
        let columns = table.header().cell_count();
        // A new column pads each short row.
        if columns.saturating_mul(table.body().len()) > row::MAX_CELLS {
            return Err(row::too_large(row::MAX_CELLS, "cells"));
        }
        let is_one_cell =
            |row: &&Row| row.width() == 1 && row.cell(0).split(separator).count() >= columns.max(3);
        if let Some(row) = table.body().iter().find(is_one_cell).filter(|_| columns > 1) {
            let remedy = "In Excel, open the first file with Data, From Text/CSV, and save that.";
            return Err(SheetError::at(row.line, format!("a whole row is in one cell. {remedy}")));
        }
        Ok(table)
    }

    fn new(mut rows: Vec<Row>, source: Option<Delimited>, headings: &[String]) -> Result<Self, SheetError> {
        if rows.is_empty() {
            return Err(SheetError::at(1, "there is no student in this file"));
        }
        let (mut points, mut commas) = (0, 0);
        for mark in rows.iter().flat_map(Row::cells).filter_map(numbers::decimal_mark_of) {
            if mark == ',' { commas += 1 } else { points += 1 }
        }
        // A spreadsheet parts cells with semicolons where the comma is the decimal mark.
        let has_semicolons = source.as_ref().is_some_and(|source| source.separator == ';');
        let decimal_mark = if commas > points || (points == 0 && has_semicolons) { ',' } else { '.' };
        let mut header = header::find(&rows, headings).row;
        for lower in header.max(1)..rows.len().min(header + 2) {
            if header::is_continued(&rows[lower - 1], &rows[lower]) {
                rows[lower] = rows[lower].filled_from(&rows[lower - 1]);
                header = lower;
            }
        }
        Ok(Self { rows, header, decimal_mark, source, sheet_count: 1 })
    }

    /// Gives every row, also the header and the titles above it.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn header(&self) -> &Row {
        &self.rows[self.header]
    }

    /// Gives the rows above the header.
    pub fn titles(&self) -> &[Row] {
        &self.rows[..self.header]
    }

    /// Gives the rows below the header.
    pub fn body(&self) -> &[Row] {
        &self.rows[self.header + 1..]
    }

    /// Finds a column by its heading, with or without the maximum that the heading states.
    pub fn column_titled(&self, title: &str) -> Option<usize> {
        let has_the_title = |heading: &str| {
            headings::split_maximum(heading).is_some_and(|(own, _)| text::plain(own) == text::plain(title))
        };
        self.header().column_called(title).or_else(|| self.header().cells().position(has_the_title))
    }

    pub fn is_a_workbook(&self) -> bool {
        self.source.is_none()
    }

    pub fn decimal_mark(&self) -> char {
        self.decimal_mark
    }

    pub fn number(&self, cell: &str) -> Option<f64> {
        numbers::parse(cell, self.decimal_mark)
    }

    /// Gives a row as it stands in the file, or a workbook's row with tabs between its cells.
    pub fn line_of(&self, row: &Row) -> String {
        match (&self.source, row.spans.first(), row.spans.last()) {
            (Some(source), Some(first), Some(last)) => source.text[first.start..last.end].into(),
            _ => row.cells().collect::<Vec<_>>().join("\t"),
        }
    }

    pub fn has_a_line_break(&self, row: &Row, column: usize) -> bool {
        let Some((source, span)) = self.source.as_ref().zip(row.spans.get(column)) else { return false };
        source.text[span.clone()].trim_matches('"').trim().contains(['\r', '\n'])
    }

    /// In text, such a row has a stray separator, which has moved its cells. In a workbook it just has a note.
    pub fn is_longer_than_the_header(&self, row: &Row) -> bool {
        !self.is_a_workbook() && row.width() > self.header().cell_count()
    }

    pub fn missing_column(&self, heading: &str) -> String {
        let shown: Vec<String> = self.header().cells().take(HEADINGS_SHOWN).map(text::quote).collect();
        format!("no column is called {}. It has {}.", text::quote(heading), shown.join(", "))
    }

    /// Says which encoding was taken for a file that is not Unicode, with a name that depends on it.
    pub fn encoding_note(&self) -> Option<Wording> {
        let encoding = Some(self.source.as_ref()?.encoding).filter(|encoding| !encoding.is_unicode())?;
        let name_columns = PeopleColumns::find(self.header()).name;
        let names = self.body().iter().flat_map(|row| name_columns.iter().map(|&column| row.cell(column)));
        let sample = names.chain(self.rows.iter().flat_map(Row::cells)).find(|cell| !cell.is_ascii())?;
        Some(encoding.explain(sample))
    }

    /// Gives the bytes of the file with one column changed or added.
    pub fn with_column(
        &self,
        column: usize,
        is_new: bool,
        values: &[(&Row, String)],
    ) -> Result<Vec<u8>, SheetError> {
        match &self.source {
            Some(source) => source.with_column(column, is_new, values),
            None => Err(SheetError::new("a workbook cannot be filled. Save the sheet as CSV.")),
        }
    }
}

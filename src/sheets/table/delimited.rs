//! Reads CSV and its relatives, and changes one column of such a file while every other byte stays.

use std::{collections::HashMap, ops::Range};

use csv_core::ReadFieldResult;

use super::header::{self, ROWS_SEARCHED};
use crate::{
    files::Encoding,
    sheets::{
        SheetError,
        row::{Budget, MAX_CELL_BYTES, Row},
    },
    text,
};

/// Of those that fit a file equally well, the last is taken.
const SEPARATORS: [u8; 4] = *b"|\t;,";
/// Each separator is tried on this much of the file.
const SAMPLE_BYTES: usize = 512 << 10;
const UNCLOSED: &str = "a quotation mark is not closed";

pub struct Delimited {
    pub text: String,
    pub encoding: Encoding,
    pub separator: char,
}

impl Delimited {
    /// Takes the separator that shows the best header, or else the one that gives the most rows of one length.
    pub fn new(text: String, encoding: Encoding, headings: &[String]) -> Self {
        let mut end = text.len().min(SAMPLE_BYTES);
        while !text.is_char_boundary(end) {
            end -= 1;
        }
        let fit = |&separator: &u8| {
            let mut rows = Vec::new();
            // A wrong separator may find a fault further down, and the rows before that are enough.
            _ = read_rows(&text[..end], separator, ROWS_SEARCHED, &mut rows);
            let mut rows_of_length: HashMap<usize, usize> = HashMap::new();
            for row in rows.iter().filter(|row| row.cell_count() > 1) {
                *rows_of_length.entry(row.cell_count()).or_default() += 1;
            }
            let commonest = rows_of_length.into_iter().map(|(length, rows)| (rows, length)).max();
            let header = header::find(&rows, headings);
            (header.known_headings, header.known_headings > 0 && rows[header.row].width() > 1, commonest)
        };
        let separator = SEPARATORS.into_iter().max_by_key(fit).unwrap_or(b',');
        Self { text, encoding, separator: separator.into() }
    }

    pub fn rows(&self) -> Result<Vec<Row>, SheetError> {
        let mut rows = Vec::new();
        read_rows(&self.text, self.separator as u8, usize::MAX, &mut rows)?;
        Ok(rows)
    }

    /// Gives the file with a new value in `column` of each of these rows, which are in the file's order.
    /// If `is_new`, the cells from that column on move to the right.
    pub fn with_column(
        &self,
        column: usize,
        is_new: bool,
        values: &[(&Row, String)],
    ) -> Result<Vec<u8>, SheetError> {
        let mut changed = String::new();
        let mut copied = 0;
        for (row, value) in values {
            let Some(last) = row.spans.last() else { continue };
            let (old, new) = match row.spans.get(column) {
                Some(old) if is_new => {
                    (old.start..old.start, format!("{}{}", self.written(value, old), self.separator))
                }
                Some(old) => (old.clone(), self.written(value, old)),
                None => {
                    let padding = String::from(self.separator).repeat(column + 1 - row.spans.len());
                    (last.end..last.end, padding + &self.written(value, last))
                }
            };
            changed += &self.text[copied..old.start];
            changed += &new;
            copied = old.end;
        }
        changed += &self.text[copied..];
        self.encoding.encode(&changed).ok_or_else(|| {
            let remedy = "Save the export as CSV UTF-8, or give the column a plainer title.";
            SheetError::new(format!("{} lacks a letter of that title. {remedy}", self.encoding))
        })
    }

    /// Quotes a value if it must be quoted, or if the cell at `like` is.
    fn written(&self, value: &str, like: &Range<usize>) -> String {
        let needs_quotes = value.contains([self.separator, '"']) || self.text[like.clone()].starts_with('"');
        if needs_quotes && !value.is_empty() {
            format!("\"{}\"", value.replace('"', "\"\""))
        } else {
            value.into()
        }
    }
}

fn read_rows(text: &str, separator: u8, most: usize, rows: &mut Vec<Row>) -> Result<(), SheetError> {
    let mut reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
    let mut budget = Budget::default();
    let mut value = vec![0; MAX_CELL_BYTES];
    let mut position = text.len() - text.trim_start_matches('\u{feff}').len();
    let (mut line, mut lines_counted_to) = (1, 0);
    while rows.len() < most {
        // The reader would take empty lines, and the rest of a CRLF, along with the first cell.
        let mut start = text.len() - text[position..].trim_start_matches(['\r', '\n']).len();
        line += line_breaks(&text[lines_counted_to..start]);
        lines_counted_to = start;
        let mut row = Row::at(line);
        let mut length = 0;
        loop {
            let is_at_the_end = position == text.len();
            let (result, read, written) =
                reader.read_field(&text.as_bytes()[position..], &mut value[length..]);
            position += read;
            length += written;
            let is_last_cell = match result {
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::End => return Ok(()),
                ReadFieldResult::OutputFull => {
                    let size = text::grouped(MAX_CELL_BYTES as u64);
                    return Err(SheetError::at(line, format!("a cell has over {size} bytes, or {UNCLOSED}")));
                }
                ReadFieldResult::Field { record_end } => record_end,
            };
            let end = if is_at_the_end { position } else { position - 1 };
            let span = start.min(end)..end;
            let typed = &text[span.clone()];
            if typed.starts_with('"') && typed.matches('"').count() % 2 == 1 {
                return Err(SheetError::at(line, UNCLOSED));
            }
            budget.push_cell(&mut row, &String::from_utf8_lossy(&value[..length]))?;
            row.spans.push(span);
            (start, length) = (position, 0);
            if is_last_cell {
                break;
            }
        }
        budget.push_row(rows, row)?;
    }
    Ok(())
}

fn line_breaks(text: &str) -> u64 {
    (text.matches(['\r', '\n']).count() - text.matches("\r\n").count()) as u64
}

//! Splits a board's text into cells, for each puzzle to read.
//! The text may be `010110`, `413/725/8_6` or `[[4, 1, 3], [7, 2, 5], [8, None, 6]]`.
//!
//! Brackets, quotes and separators are punctuation. A row ends at a closing bracket, a `/` or a line's end.
//! All puzzles also accept rows that end at a bar ([`barred_rows`]) and rows without separators ([`unpacked`]).

mod grid;
mod row;

pub(super) use grid::{Grid, Misread, misread};
pub(super) use row::{Cell, CellRow, whole_number};

const ROW_ENDS: [char; 4] = ['/', ']', ')', '}'];
const BARS: [char; 3] = [';', '|', '│'];

/// The cells of one board, before its puzzle is known.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Cells {
    rows: Vec<CellRow>,
    has_lines: bool,
}

impl Cells {
    /// Splits one line, which must be in lower case, into cells.
    pub fn new(line: &str) -> Self {
        Self { rows: CellRow::all_in(line, &ROW_ENDS), has_lines: false }
    }

    pub fn of_lines(lines: &[&Self]) -> Self {
        Self { rows: lines.iter().flat_map(|line| line.rows.clone()).collect(), has_lines: lines.len() > 1 }
    }

    /// Whether the cells came from several lines. Only then do spaces stand as written, and may show an empty cell.
    pub fn has_lines(&self) -> bool {
        self.has_lines
    }

    pub fn all(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    /// Whether there is no digit above 1, and no `_`.
    pub fn are_binary(&self) -> bool {
        !self.all().any(|cell| cell.text.contains(|c| matches!(c, '2'..='9' | '_')))
    }

    pub(super) fn rows(&self) -> Vec<CellRow> {
        if !self.has_lines
            && let Some(rows) = barred_rows(&self.rows)
        {
            return rows;
        }
        self.rows.clone()
    }
}

/// Splits rows at bars, as in `4 1 3; 7 2 5; 8 0 6` and `413|725|806`.
/// Returns `None` for `4;1;3`, where the bars stand between single cells.
fn barred_rows(rows: &[CellRow]) -> Option<Vec<CellRow>> {
    let barred: Vec<CellRow> = rows.iter().flat_map(|row| row.split(&BARS)).collect();
    if barred.iter().any(|row| row.cells.len() > 1) {
        return Some(barred);
    }
    let words: Vec<&Cell> = barred.iter().flat_map(|row| &row.cells).collect();
    if words.iter().any(|word| word.text.len() == 1 || !word.may_be_packed()) || are_large_tiles(&words) {
        return None;
    }
    Some(barred)
}

/// Whether the words are two-digit tiles, as in `13;14;15;12`.
/// Packed rows, such as `12;30`, have no digit twice unless they are lights.
fn are_large_tiles(words: &[&Cell]) -> bool {
    if words.iter().any(|word| word.text.len() != 2) {
        return false;
    }
    let digits: String = words.iter().map(|word| word.text.as_str()).collect();
    let has_a_repeat = digits.chars().any(|digit| digits.matches(digit).count() > 1);
    has_a_repeat && digits.contains(|digit| matches!(digit, '2'..='9'))
}

/// Makes each character a cell, where rows are written without separators. A space may stand for the blank.
pub(super) fn unpacked(mut rows: Vec<CellRow>) -> Vec<CellRow> {
    let words: Vec<&Cell> = rows.iter().flat_map(|row| &row.cells).collect();
    let has_a_space = rows.len() > 1 && words.len() == rows.len() + 1;
    let are_packed = words.len() == rows.len() || has_a_space;
    if are_packed && words.iter().all(|word| word.text.len() == 1 || word.may_be_packed()) {
        for row in &mut rows {
            row.unpack();
        }
    }
    rows
}

/// Rewrites `' '` as `'_'`, so that quotes can be dropped.
/// NumPy prints `['1' '5' ' ']`, where only they show the blank.
pub(super) fn with_quoted_blank_named(text: &str) -> String {
    let pieces: Vec<&str> = text.split('\'').collect();
    let mut named = Vec::new();
    for (index, &piece) in pieces.iter().enumerate() {
        let is_quoted = index % 2 == 1 && index + 1 < pieces.len();
        named.push(if is_quoted && matches!(piece, "" | " ") { "_" } else { piece });
    }
    named.join("'")
}

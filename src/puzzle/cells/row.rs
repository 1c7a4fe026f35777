//! One row of a board's text, with where each cell stood in it.

use std::ops::Range;

const OPENERS: [char; 3] = ['[', '(', '{'];
const SEPARATORS: [char; 5] = [',', '\t', ';', '|', '│'];
const PADDING: [char; 3] = [' ', '"', '\''];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cell {
    pub text: String,
    /// How many separators come before the cell in its row. Spaces count as separators in a row that has no others.
    pub field: usize,
    pub columns: Range<usize>,
}

impl Cell {
    pub fn number(&self) -> Option<i64> {
        whole_number(&self.text)
    }

    /// Whether the text may be several cells without separators. `4.0` may not, since no row has two blanks.
    pub fn may_be_packed(&self) -> bool {
        !self.text.contains(".0") && self.text.contains(|c: char| c.is_ascii_digit())
    }
}

/// Reads a whole number, which may be written as a float.
pub fn whole_number(cell: &str) -> Option<i64> {
    let number: f64 = cell.parse().ok()?;
    if number.fract() == 0.0 { Some(number as i64) } else { None }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CellRow {
    text: String,
    pub cells: Vec<Cell>,
}

fn is_punctuation(c: char) -> bool {
    SEPARATORS.contains(&c) || PADDING.contains(&c) || OPENERS.contains(&c)
}

impl CellRow {
    pub fn new(text: &str) -> Self {
        let text = match text.rsplit_once(OPENERS) {
            Some((before, inside)) if before.chars().all(is_punctuation) => inside,
            _ => text,
        };
        let text = text.trim().strip_prefix('|').and_then(|row| row.strip_suffix('|')).unwrap_or(text);
        let separators: &[char] = if text.contains(SEPARATORS) { &SEPARATORS } else { &[' '] };
        let mut cells = Vec::new();
        let mut field = 0;
        let mut start = 0;
        for piece in text.split_inclusive(is_punctuation) {
            let word = piece.trim_end_matches(is_punctuation);
            if !word.is_empty() {
                cells.push(Cell { text: word.into(), field, columns: start..start + word.len() });
            }
            field += usize::from(piece.ends_with(separators));
            start += piece.len();
        }
        Self { text: text.into(), cells }
    }

    /// Splits `text` at `ends`, and returns the parts that have cells.
    pub fn all_in(text: &str, ends: &[char]) -> Vec<Self> {
        text.split(ends).map(Self::new).filter(|row| !row.cells.is_empty()).collect()
    }

    pub fn split(&self, ends: &[char]) -> Vec<Self> {
        Self::all_in(&self.text, ends)
    }

    pub fn texts(&self) -> Vec<&str> {
        self.cells.iter().map(|cell| cell.text.as_str()).collect()
    }

    pub fn has_separators(&self) -> bool {
        self.text.contains(SEPARATORS)
    }

    pub fn ends_with_separator(&self) -> bool {
        self.text.trim_end_matches(PADDING).ends_with(SEPARATORS)
    }

    /// Makes each character a cell.
    pub fn unpack(&mut self) {
        let mut cells = Vec::new();
        for word in &self.cells {
            for (offset, c) in word.text.char_indices() {
                let column = word.columns.start + offset;
                cells.push(Cell { text: c.into(), field: column, columns: column..column + 1 });
            }
        }
        self.cells = cells;
    }
}

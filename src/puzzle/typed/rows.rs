//! Splits a board's text into rows and cells, and remembers where each cell stood.

use std::ops::Range;

const OPENERS: [char; 3] = ['[', '(', '{'];
const ROW_ENDS: [char; 5] = ['/', ']', ')', '}', '\n'];
/// These end rows too, unless they stand between single cells.
const BARS: [char; 3] = [';', '|', '│'];
const SEPARATORS: [char; 5] = [',', '\t', ';', '|', '│'];
const PADDING: [char; 3] = [' ', '"', '\''];

#[derive(Debug, Clone)]
pub struct Cell<'a> {
    pub text: &'a str,
    /// How many separators come before it in its row. A row without any is parted by its spaces.
    pub field: usize,
    pub columns: Range<usize>,
}

#[derive(Debug)]
pub struct Row<'a> {
    text: &'a str,
    pub cells: Vec<Cell<'a>>,
}

fn is_punctuation(c: char) -> bool {
    SEPARATORS.contains(&c) || PADDING.contains(&c) || OPENERS.contains(&c)
}

/// NumPy prints `['1' '5' ' ']`, where only the quotes show the blank. This makes it `'_'`, so that they can go.
pub fn with_quoted_blank_named(text: &str) -> String {
    let pieces: Vec<&str> = text.split('\'').collect();
    let mut named = Vec::new();
    for (index, &piece) in pieces.iter().enumerate() {
        let is_quoted = index % 2 == 1 && index + 1 < pieces.len();
        named.push(if is_quoted && matches!(piece, "" | " ") { "_" } else { piece });
    }
    named.join("'")
}

pub fn whole_number(cell: &str) -> Option<i64> {
    let number: f64 = cell.parse().ok()?;
    if number.fract() == 0.0 { Some(number as i64) } else { None }
}

/// No row has two blanks, so `4.0` is no row of three cells.
fn may_be_packed(word: &str) -> bool {
    !word.contains(".0") && word.contains(|c: char| c.is_ascii_digit())
}

impl<'a> Row<'a> {
    fn new(text: &'a str) -> Self {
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
                cells.push(Cell { text: word, field, columns: start..start + word.len() });
            }
            field += usize::from(piece.ends_with(separators));
            start += piece.len();
        }
        Self { text, cells }
    }

    pub fn texts(&self) -> Vec<&'a str> {
        self.cells.iter().map(|cell| cell.text).collect()
    }

    pub fn has_separators(&self) -> bool {
        self.text.contains(SEPARATORS)
    }

    pub fn ends_with_separator(&self) -> bool {
        self.text.trim_end_matches(PADDING).ends_with(SEPARATORS)
    }

    /// `413 725 806` is three rows.
    pub fn parted_at_spaces(&self) -> Option<Vec<Self>> {
        let are_rows = self.cells.iter().all(|cell| cell.text.len() == 3 && may_be_packed(cell.text));
        if !are_rows {
            return None;
        }
        Some(self.texts().into_iter().map(Self::new).collect())
    }

    /// As in `010 110`.
    pub fn has_only_groups_of_lights(&self) -> bool {
        let is_group = |cell: &Cell| cell.text.len() > 1 && cell.text.chars().all(|c| c.is_ascii_digit());
        self.cells.len() > 1 && self.cells.iter().all(is_group)
    }

    fn unpack(&mut self) {
        let mut cells = Vec::new();
        for word in &self.cells {
            for (offset, c) in word.text.char_indices() {
                let column = word.columns.start + offset;
                let text = &word.text[offset..offset + c.len_utf8()];
                cells.push(Cell { text, field: column, columns: column..column + 1 });
            }
        }
        self.cells = cells;
    }
}

/// Rows without cells are left out.
pub fn split(text: &str) -> Vec<Row<'_>> {
    let split_at = |ends: &[char]| -> Vec<Row> {
        text.split(ends).map(Row::new).filter(|row| !row.cells.is_empty()).collect()
    };
    let barred = split_at(&[&ROW_ENDS[..], &BARS].concat());
    let is_single = |row: &Row| row.cells[0].text.len() == 1 || !may_be_packed(row.cells[0].text);
    let bars_part_cells = barred.iter().all(|row| row.cells.len() == 1) && barred.iter().any(is_single);
    if bars_part_cells || text.contains('\n') { split_at(&ROW_ENDS) } else { barred }
}

/// Makes each character a cell, if the rows are written without separators. A space may stand for the blank.
pub fn unpack(rows: &mut [Row]) {
    let words: Vec<&str> = rows.iter().flat_map(Row::texts).collect();
    let has_a_space = rows.len() > 1 && words.len() == rows.len() + 1;
    let are_packed = words.len() == rows.len() || has_a_space;
    if are_packed && words.iter().all(|word| word.len() == 1 || may_be_packed(word)) {
        for row in rows {
            row.unpack();
        }
    }
}

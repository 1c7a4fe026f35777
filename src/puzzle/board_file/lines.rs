//! The lines of a file of boards, without comments and drawn borders. A list over several lines counts as one line.

use std::collections::VecDeque;

use crate::{
    puzzle::{
        Request,
        cells::{self, Cell, Cells},
    },
    text,
};

/// The most bytes in one board, not counting separators. A 10x10 board as NumPy saves it has 2,400.
const MAX_BOARD_BYTES: usize = 4096;
const SEPARATORS: [char; 5] = [',', ';', '|', ' ', '\t'];
const SPREADSHEET_ERRORS: [&str; 7] = ["#n/a", "#ref!", "#value!", "#div/0!", "#name?", "#num!", "#null!"];

pub struct LineError {
    pub line: usize,
    pub why: String,
}

impl LineError {
    pub fn at(line: usize, why: impl Into<String>) -> Self {
        Self { line, why: why.into() }
    }
}

/// What a `#` among cells is taken for.
#[derive(Clone, Copy, PartialEq)]
pub enum HashMeaning {
    Comment,
    Blank,
}

pub struct SourceLine {
    pub number: usize,
    /// The line in lower case, with its spaces as they were.
    pub text: String,
    /// Whether an empty line, or the end of a drawing, comes before this line.
    pub starts_block: bool,
    pub cells: Cells,
    /// The line's cells if it is one row with no name, and else empty.
    /// A row without separators is split into characters.
    pub row: Vec<String>,
}

impl SourceLine {
    fn new(number: usize, text: String, starts_block: bool) -> Self {
        let cells = Cells::new(&text);
        let is_named = text.contains([':', '@', '=']) || Request::is_named_in(&text);
        let row = if is_named { Vec::new() } else { lone_row(&cells) };
        Self { number, text, starts_block, cells, row }
    }

    pub fn is_row(&self) -> bool {
        !self.row.is_empty()
    }

    /// Returns the text without the quotes and separators that a spreadsheet adds.
    pub fn trimmed(&self) -> String {
        self.text.replace('"', "").trim_matches(SEPARATORS).into()
    }
}

/// A reader that looks no further ahead than it is asked to, so that an error early in a huge file is found at once.
pub struct LineReader<'a> {
    source: std::str::Lines<'a>,
    number: usize,
    hash: HashMeaning,
    ahead: VecDeque<SourceLine>,
    /// The first line where a spreadsheet error such as `#N/A` was taken for a comment, and that error.
    pub spreadsheet_error: Option<(usize, &'static str)>,
}

impl<'a> LineReader<'a> {
    pub fn new(source: &'a str, hash: HashMeaning) -> Self {
        Self { source: source.lines(), number: 0, hash, ahead: VecDeque::new(), spreadsheet_error: None }
    }

    /// Returns the next `count` lines, or as many as there are.
    pub fn peek(&mut self, count: usize) -> Result<&[SourceLine], LineError> {
        while self.ahead.len() < count
            && let Some(line) = self.read_line()?
        {
            self.ahead.push_back(line);
        }
        Ok(self.ahead.make_contiguous())
    }

    pub fn skip(&mut self, count: usize) {
        self.ahead.drain(..count);
    }

    fn read_line(&mut self) -> Result<Option<SourceLine>, LineError> {
        let mut starts_block = false;
        let mut follows_a_border = false;
        while let Some(text) = self.read_raw()? {
            let bare = text.replace('"', "");
            let bare = bare.trim_matches(SEPARATORS);
            if bare.is_empty() || bare == "puzzle:" || bare.starts_with("sep=") {
                starts_block = true;
            } else if is_drawn_border(bare) {
                follows_a_border = true;
            } else {
                starts_block |= follows_a_border && !text.trim_start().starts_with(['|', '│']);
                let number = self.number;
                let text = if is_open(&text) { self.read_list(text)? } else { text };
                return Ok(Some(SourceLine::new(number, text, starts_block)));
            }
        }
        Ok(None)
    }

    /// Joins the lines up to the bracket that closes the first.
    fn read_list(&mut self, first: String) -> Result<String, LineError> {
        let start = self.number;
        let mut depth = bracket_depth(&first);
        let mut bytes = bytes_without_separators(&first);
        let mut parts = vec![first];
        while depth > 0
            && let Some(part) = self.read_raw()?
        {
            depth += bracket_depth(&part);
            bytes += bytes_without_separators(&part);
            if bytes > MAX_BOARD_BYTES {
                return Err(LineError::at(start, "The list that starts here is too long to be one board."));
            }
            if !part.trim().is_empty() {
                parts.push(part);
            }
        }
        Ok(parts.join(if are_rows(&parts) { "/" } else { " " }))
    }

    fn read_raw(&mut self) -> Result<Option<String>, LineError> {
        let Some(raw) = self.source.next() else { return Ok(None) };
        self.number += 1;
        let (cells, comment) = raw.split_at(raw.find('#').unwrap_or(raw.len()));
        if bytes_without_separators(cells) > MAX_BOARD_BYTES {
            return Err(LineError::at(self.number, "This line is too long to be one board."));
        }
        let mut text = cells::with_quoted_blank_named(&fold_keeping_spaces(cells));
        let comment =
            if comment.len() > MAX_BOARD_BYTES { String::new() } else { fold_keeping_spaces(comment) };
        let error = SPREADSHEET_ERRORS.into_iter().find(|error| comment.starts_with(error));
        match (self.hash, error) {
            (HashMeaning::Comment, Some(error)) => {
                _ = self.spreadsheet_error.get_or_insert((self.number, error))
            }
            (HashMeaning::Blank, Some(error)) => text += &comment.replace(error, "#"),
            (HashMeaning::Blank, None) if !comment.contains(char::is_alphabetic) => text += &comment,
            (HashMeaning::Comment | HashMeaning::Blank, None) => {}
        }
        Ok(Some(text))
    }
}

/// Folds a line as [`text::fold`] does, but keeps spaces and tabs, since they may show where an empty cell is.
fn fold_keeping_spaces(line: &str) -> String {
    let mut folded = String::new();
    for piece in line.split_inclusive([' ', '\t']) {
        let word = piece.trim_end_matches([' ', '\t']);
        folded += &text::fold(word);
        folded += &piece[word.len()..];
    }
    folded
}

fn bytes_without_separators(text: &str) -> usize {
    text.split(SEPARATORS).map(str::len).sum()
}

fn bracket_depth(text: &str) -> isize {
    text.matches(['[', '(', '{']).count() as isize - text.matches([']', ')', '}']).count() as isize
}

/// Whether a list starts in this text and does not end in it.
pub fn is_open(text: &str) -> bool {
    bracket_depth(text) > 0
}

fn is_drawn_border(line: &str) -> bool {
    let is_drawing = |c| matches!(c, '+' | '-' | '=' | '|' | '\u{2500}'..='\u{257f}');
    line.chars().count() > 2 && line.chars().all(is_drawing)
}

/// Whether line ends alone separate the rows of a list of these lines part the rows of a list, as in `[1 0` and `0 1]`.
fn are_rows(parts: &[String]) -> bool {
    let mut widths = Vec::new();
    for part in parts {
        match &Cells::new(part).rows()[..] {
            [] => {}
            [row] if row.cells.len() > 1 && !part.trim_end().ends_with([',', ';']) => {
                widths.push(row.cells.len())
            }
            _ => return false,
        }
    }
    widths.windows(2).all(|pair| pair[0] == pair[1])
}

fn lone_row(cells: &Cells) -> Vec<String> {
    let is_word = |cell: &&Cell| cell.number().is_none() && !matches!(cell.text.as_str(), "true" | "false");
    let [row] = &cells.rows()[..] else { return Vec::new() };
    match &row.cells[..] {
        cells if cells.iter().filter(is_word).count() > 1 => Vec::new(),
        [packed] => packed.text.chars().map(String::from).collect(),
        cells => cells.iter().map(|cell| cell.text.clone()).collect(),
    }
}

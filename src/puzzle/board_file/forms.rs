//! The forms in which a board stands in a file, and how many lines each takes.

use super::lines::{LineError, SourceLine};
use crate::puzzle::{Board, Cells, Request, Rule, Shape, cells::whole_number};

const MAX_SIDE: usize = 10;
/// The most lines that the reader looks ahead: enough for a size, the rows, and what follows them.
pub const MAX_LINES: usize = MAX_SIDE + 2;

/// How lines that hold only 0 and 1 are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    /// Each line of 0 and 1 is a row of lights.
    Rows,
    /// Each block of lines is one grid.
    Grids,
}

/// A board, and how many lines it took.
type BoardAndLineCount = Result<(Request, usize), LineError>;

/// Reads a code, a typed board, or a puzzle with a seed word. Seed words let a file serve as an answer key.
pub fn read_board(text: &str) -> Result<Request, String> {
    let request = Request::parse(text, Shape::LIGHTS).map_err(|error| error.0)?;
    if request.board.is_none() && request.seed.is_none() {
        return Err(
            "That is no board. A board looks like lights:010110, 413/725/8_6 or slide seed monday.".into()
        );
    }
    Ok(request)
}

/// The lines that have not been read yet.
pub struct UnreadLines<'a> {
    pub first: &'a SourceLine,
    /// The unread lines, starting with `first`.
    pub lines: &'a [SourceLine],
    pub layout: Layout,
}

impl UnreadLines<'_> {
    /// Reads the next board in the first form that fits the lines.
    pub fn board(&self) -> BoardAndLineCount {
        let forms = [
            Self::numbered_rows,
            Self::row_over_indexes,
            Self::grid_of_lights,
            Self::rows_of_tiles,
            Self::size_over_rows,
        ];
        forms.into_iter().find_map(|form| form(self)).unwrap_or_else(|| self.one_line())
    }

    /// Whether rows of lights could be meant as one grid.
    pub fn may_be_a_grid(&self) -> bool {
        let [first, second, ..] = block(self.lines) else { return false };
        first.row.len() <= MAX_SIDE && first.row.len() == second.row.len() && are_lights(&self.lines[..2])
    }

    /// Reads a grid of lights as the hall prints it, with a number before each row, and letters below.
    fn numbered_rows(&self) -> Option<BoardAndLineCount> {
        let mut rows = Vec::new();
        for (number, line) in (1..).zip(self.lines) {
            match line.text.trim().split_once(' ') {
                Some((label, row)) if label.parse() == Ok(number) && row.starts_with('[') => rows.push(row),
                _ => break,
            }
        }
        if rows.len() < 2 {
            return None;
        }
        let has_letters =
            self.lines.get(rows.len()).is_some_and(|line| line.text.split_whitespace().next() == Some("a"));
        let request = read_board(&rows.concat()).map_err(|why| LineError::at(self.first.number, why));
        Some(request.map(|request| (request, rows.len() + usize::from(has_letters))))
    }

    /// Reads a row of lights as the hall prints it, with `0 1 2 ...` below.
    fn row_over_indexes(&self) -> Option<BoardAndLineCount> {
        let [above, below, ..] = self.lines else { return None };
        let count = above.row.len();
        let counts_up = below.row.iter().cloned().eq((0..count).map(|index| index.to_string()));
        // `0 1` could be a row of lights itself.
        let is_unmistakable = count > 2 || (above.text.contains('[') && below.text.starts_with(" 0"));
        if !(above.is_row() && counts_up && is_unmistakable && above.cells.are_binary()) {
            return None;
        }
        Some(read_line(above).map(|request| (request, 2)))
    }

    /// Reads a block of rows of lights as one grid, if grids are asked for.
    fn grid_of_lights(&self) -> Option<BoardAndLineCount> {
        let rows = block(self.lines);
        if self.layout != Layout::Grids || rows.len() < 2 || !are_lights(rows) {
            return None;
        }
        Some(read_rows(rows, None).map(|request| (request, rows.len())))
    }

    /// Reads a sliding board with a line for each row. Lines that make no board may each be a board of their own.
    fn rows_of_tiles(&self) -> Option<BoardAndLineCount> {
        self.possible_rows().find_map(|rows| Some(Ok((read_rows(rows, None).ok()?, rows.len()))))
    }

    fn possible_rows(&self) -> impl Iterator<Item = &[SourceLine]> {
        [block(self.lines), square(self.lines)].into_iter().filter(|rows| rows.len() > 1 && !are_lights(rows))
    }

    /// Reads a size such as `3`, `3 3` or `3x3`, and then the cells below it.
    fn size_over_rows(&self) -> Option<BoardAndLineCount> {
        let size = size_in(self.first)?;
        Some(
            read_board_after_size(size, self.first, &self.lines[1..])
                .map(|(request, used)| (request, 1 + used)),
        )
    }

    /// Reads one line as a typed board. If that fails and the next line continues it, the error is sought in the rows.
    fn one_line(&self) -> BoardAndLineCount {
        let fault = match read_line(self.first) {
            Ok(request) => return Ok((request, 1)),
            Err(fault) => fault,
        };
        let rows = self.possible_rows().last().filter(|_| continues_on_second_line(self.lines));
        Err(rows.and_then(|rows| read_rows(rows, None).err()).unwrap_or(fault))
    }
}

fn are_lights(lines: &[SourceLine]) -> bool {
    lines.iter().all(|line| line.cells.are_binary())
}

/// Returns the rows at the start of `lines`, up to an empty line.
fn block(lines: &[SourceLine]) -> &[SourceLine] {
    let belongs = |(index, line): &(usize, &SourceLine)| line.is_row() && (*index == 0 || !line.starts_block);
    &lines[..lines.iter().enumerate().take_while(belongs).count()]
}

/// Returns as many rows as they are wide, or none. One of the first two rows may lack its blank.
fn square(lines: &[SourceLine]) -> &[SourceLine] {
    let side = lines.iter().take(2).map(|line| line.row.len()).max().unwrap_or(0);
    match lines.get(..side) {
        Some(rows) if rows.iter().all(SourceLine::is_row) => rows,
        Some(_) | None => &[],
    }
}

/// Whether the second line continues the first. Rows of one board share no tiles, and whole boards share nearly all.
fn continues_on_second_line(lines: &[SourceLine]) -> bool {
    let [first, second, ..] = lines else { return false };
    let shared = first.row.iter().filter(|cell| second.row.contains(cell)).count();
    2 * shared < first.row.len()
}

fn side_in(cell: &str) -> Option<usize> {
    usize::try_from(whole_number(cell)?).ok().filter(|side| (2..=MAX_SIDE).contains(side))
}

fn size_in(line: &SourceLine) -> Option<(usize, usize)> {
    // `010` and `[10]` are lights.
    if line.cells.are_binary() && !line.trimmed().starts_with("10") {
        return None;
    }
    let sides = line.cells.all().flat_map(|cell| cell.text.split('x')).filter(|side| !side.is_empty());
    match sides.collect::<Vec<_>>()[..] {
        [both] => Some((side_in(both)?, side_in(both)?)),
        [rows, cols] => Some((side_in(rows)?, side_in(cols)?)),
        _ => None,
    }
}

/// Reads the board that follows a size. If a lone row of lights follows, the size is that row's length.
fn read_board_after_size(
    (rows, cols): (usize, usize),
    size: &SourceLine,
    below: &[SourceLine],
) -> BoardAndLineCount {
    if let [row] = block(below)
        && row.cells.are_binary()
        && row.row.len() == cols
        && rows == cols
    {
        return Ok((read_line(row)?, 1));
    }
    let whole = below.first().filter(|line| !line.is_row() || line.row.len() + 1 >= rows * cols);
    if whole.is_some_and(|line| line.cells.are_binary() || line.row.len() > rows * cols) {
        let why =
            format!("No board of {rows}x{cols} follows this size. If it counts the boards, leave it out.");
        return Err(LineError::at(size.number, why));
    }
    let count = if whole.is_some() { 1 } else { rows };
    let Some(board) = below.get(..count) else {
        if let Some(odd) = below.iter().find(|line| line.row.len() != cols) {
            let why = format!("A row of this board has {cols} cells, not {}.", odd.row.len());
            return Err(LineError::at(odd.number, why));
        }
        let why = format!("This starts a board of {rows} rows, but only {} follow.", below.len());
        return Err(LineError::at(size.number, why));
    };
    Ok((read_rows(board, Some((rows, cols)))?, count))
}

/// Reads lines as the rows of one board. There must be at least one.
fn read_rows(lines: &[SourceLine], size: Option<(usize, usize)>) -> Result<Request, LineError> {
    let cells = Cells::of_lines(&lines.iter().map(|line| &line.cells).collect::<Vec<_>>());
    match Board::read(&cells, None, Rule::Full, size) {
        Ok(board) => Ok(Request::from(board)),
        Err(misread) => Err(LineError::at(lines[misread.row.min(lines.len() - 1)].number, misread.why)),
    }
}

fn read_line(line: &SourceLine) -> Result<Request, LineError> {
    let fault = match read_board(&line.trimmed()) {
        Ok(request) => return Ok(request),
        Err(why) => LineError::at(line.number, why),
    };
    if let Some(words) = side_before_tiles(&line.row) {
        return read_board(&words).map_err(|why| LineError::at(line.number, why));
    }
    // An empty cell at either end, or between tabs, shows only in the line as it was written.
    if line.row.len() > 2 && !line.text.contains(char::is_alphabetic) {
        return read_rows(std::slice::from_ref(line), None).map_err(|_| fault);
    }
    Err(fault)
}

/// Rewrites a side followed by tiles, such as `3 0 1 3 4 2 5 7 8 6`, as the words that a person would type.
fn side_before_tiles(row: &[String]) -> Option<String> {
    let (side, tiles) = row.split_first()?;
    let side = side_in(side).filter(|side| side * side == tiles.len())?;
    let tiles = tiles.join(",");
    if Cells::new(&tiles).are_binary() { None } else { Some(format!("{side}x{side} {tiles}")) }
}

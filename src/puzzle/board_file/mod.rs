//! Reads a file of boards. This decides which lines make one board, and [`typed`] reads its cells.

mod lines;
#[cfg(test)]
mod tests;

pub use lines::is_open;
use lines::{Hash, Line, Lines};

use crate::puzzle::{Board, Budget, Goal, Request, Rule, Shape, typed};

const MAX_SIDE: usize = 10;

/// What lines of bare cells are.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    /// Each line of 0 and 1 is a row of lights.
    Rows,
    /// Each block of lines is one grid.
    Grids,
}

#[derive(Debug, Default)]
pub struct BoardFile {
    pub requests: Vec<Request>,
    /// Where the file may have been meant in another way.
    pub notes: Vec<String>,
}

struct Fault {
    line: usize,
    why: String,
}

impl Fault {
    fn at(line: usize, why: impl Into<String>) -> Self {
        Self { line, why: why.into() }
    }
}

/// A board, and how many lines it took.
type Found = Result<(Request, usize), Fault>;

/// A code, a typed board, or a puzzle with a seed word, which makes this an answer key.
pub fn read_board(text: &str) -> Result<Request, String> {
    let request = Request::parse(text, Shape::LIGHTS).map_err(|error| error.0)?;
    if request.board.is_none() && request.seed.is_none() {
        return Err(
            "That is no board. A board looks like lights:010110, 413/725/8_6 or slide seed monday.".into()
        );
    }
    Ok(request)
}

/// `goal` is for every board of its puzzle that names none.
pub fn deal(requests: Vec<Request>, goal: Option<&Goal>) -> Result<Vec<Board>, String> {
    let suits_some =
        goal.is_some_and(|goal| requests.iter().any(|request| request.shape.kind == goal.kind()));
    let mut boards = Vec::new();
    for mut request in requests {
        if let Some(goal) = goal
            && request.goal.is_none()
            && (request.shape.kind == goal.kind() || !suits_some)
        {
            request.aim_at(goal).map_err(|why| format!("--goal, for {}: {why}", request.shape))?;
        }
        let dealt = Budget::unlimited(|budget| request.deal(Default::default(), budget));
        boards.push(dealt.map_err(|_| format!("{} cannot be dealt", request.shape))?.board);
    }
    Ok(boards)
}

/// `name` is the file's name, for the error and the notes.
pub fn read_boards(name: &str, source: &str, layout: Layout) -> Result<BoardFile, String> {
    let mut file = match read_lines(Lines::new(source, Hash::Comment), layout) {
        Ok(file) => file,
        Err(Fault { line, why }) => read_lines(Lines::new(source, Hash::Blank), layout)
            .map_err(|_| format!("{name}, line {line}: {why}"))?,
    };
    for note in &mut file.notes {
        *note = format!("{name}, {note}");
    }
    if file.requests.is_empty() {
        return Err([format!("{name} has no boards in it")]
            .into_iter()
            .chain(file.notes)
            .collect::<Vec<_>>()
            .join("\n"));
    }
    Ok(file)
}

fn read_lines(mut lines: Lines, layout: Layout) -> Result<BoardFile, Fault> {
    let mut file = BoardFile::default();
    let mut maybe_a_grid = None;
    // Enough for a size, the rows, and what follows them.
    while let ahead @ [first, ..] = lines.peek(MAX_SIDE + 2)? {
        let (request, used) = next_board(first, ahead, layout)?;
        if used == 1 && looks_like_a_grid(block(ahead)) {
            maybe_a_grid.get_or_insert(first.number);
        }
        file.requests.push(request);
        lines.skip(used);
    }
    if let Some(line) = maybe_a_grid {
        file.notes.push(format!(
            "line {line}: each line of 0 and 1 is read as a row of lights. If a block of them is one grid, add --grid."
        ));
    }
    if let Some((line, error)) = lines.cut_short {
        let error = error.to_uppercase();
        file.notes.push(format!(
            "line {line}: # starts a comment, so {error} and the rest of any such line are left out."
        ));
    }
    Ok(file)
}

/// `ahead` starts with `first`.
fn next_board(first: &Line, ahead: &[Line], layout: Layout) -> Found {
    if let Some(rows) = drawn_grid(ahead) {
        return rows;
    }
    let block = block(ahead);
    if ahead.get(1).is_some_and(|next| is_index_line(next, first)) {
        return Ok((read_one_line(first)?, 2));
    }
    if layout == Layout::Grids && block.len() > 1 && are_lights(block) {
        return Ok((read_rows(block, None)?, block.len()));
    }
    let mut fault_in_rows = None;
    for rows in [block, square(ahead)] {
        if rows.len() > 1 && !are_lights(rows) {
            match read_rows(rows, None) {
                Ok(request) => return Ok((request, rows.len())),
                Err(fault) => fault_in_rows = Some(fault),
            }
        }
    }
    if let Some(size) = size_in(first) {
        return after_size(size, ahead);
    }
    match read_one_line(first) {
        Ok(request) => Ok((request, 1)),
        Err(fault) if goes_on(ahead) => Err(fault_in_rows.unwrap_or(fault)),
        Err(fault) => Err(fault),
    }
}

fn are_lights(lines: &[Line]) -> bool {
    typed::are_lights(&joined(lines))
}

/// The rows at the start of `lines`, up to an empty line.
fn block(lines: &[Line]) -> &[Line] {
    let belongs = |(index, line): &(usize, &Line)| line.row.is_some() && (*index == 0 || !line.stands_apart);
    &lines[..lines.iter().enumerate().take_while(belongs).count()]
}

/// As many rows as they are wide, or none. One of the first two may lack its blank.
fn square(lines: &[Line]) -> &[Line] {
    let side = lines.iter().take(2).map(|line| cells_of(line).len()).max().unwrap_or(0);
    match lines.get(..side) {
        Some(rows) if rows.iter().all(|line| line.row.is_some()) => rows,
        Some(_) | None => &[],
    }
}

fn cells_of(line: &Line) -> &[String] {
    line.row.as_deref().unwrap_or_default()
}

fn joined(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join("\n")
}

/// The rows of one board share no tiles, and whole boards on lines of their own share nearly all.
fn goes_on(lines: &[Line]) -> bool {
    let [first, second, ..] = lines else { return false };
    let shared = cells_of(first).iter().filter(|cell| cells_of(second).contains(cell)).count();
    2 * shared < cells_of(first).len()
}

fn looks_like_a_grid(block: &[Line]) -> bool {
    let [first, second, ..] = block else { return false };
    let width = cells_of(first).len();
    width <= MAX_SIDE && width == cells_of(second).len() && are_lights(&block[..2])
}

/// The hall prints `0 1 2 ...` under a row of lights.
fn is_index_line(line: &Line, above: &Line) -> bool {
    let count = cells_of(above).len();
    let counts_up = cells_of(line).iter().cloned().eq((0..count).map(|index| index.to_string()));
    // `0 1` could be a row of lights itself.
    let is_unmistakable = count > 2 || (above.text.contains('[') && line.text.starts_with(" 0"));
    count > 0 && counts_up && is_unmistakable && typed::are_lights(&above.text)
}

/// The hall prints a grid of lights with a number before each row, and letters below.
fn drawn_grid(lines: &[Line]) -> Option<Found> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(lines) {
        match line.text.trim().split_once(' ') {
            Some((label, row)) if label.parse() == Ok(number) && row.starts_with('[') => rows.push(row),
            _ => break,
        }
    }
    if rows.len() < 2 {
        return None;
    }
    let has_letters =
        lines.get(rows.len()).is_some_and(|line| line.text.split_whitespace().next() == Some("a"));
    let request = read_board(&rows.concat()).map_err(|why| Fault::at(lines[0].number, why));
    Some(request.map(|request| (request, rows.len() + usize::from(has_letters))))
}

/// A line that has only `3`, `3 3` or `3x3`.
fn size_in(line: &Line) -> Option<(usize, usize)> {
    let side = |word: &str| match typed::whole_number(word)? {
        side @ 2..=10 => Some(side as usize),
        _ => None,
    };
    // `010` and `[10]` are lights.
    if typed::are_lights(&line.text) && !line.trimmed().starts_with("10") {
        return None;
    }
    match typed::cells_in(&line.text.replace('x', " ")).concat()[..] {
        [both] => Some((side(both)?, side(both)?)),
        [rows, cols] => Some((side(rows)?, side(cols)?)),
        _ => None,
    }
}

/// `lines` starts with the line that gives the size. Above a lone row of lights, that is its length.
fn after_size((rows, cols): (usize, usize), lines: &[Line]) -> Found {
    if let [row] = block(&lines[1..])
        && typed::are_lights(&row.text)
        && cells_of(row).len() == cols
        && rows == cols
    {
        return Ok((read_one_line(row)?, 2));
    }
    let is_on_one_line =
        lines.get(1).is_some_and(|line| line.row.is_none() || cells_of(line).len() + 1 >= rows * cols);
    if is_on_one_line && (are_lights(&lines[1..2]) || cells_of(&lines[1]).len() > rows * cols) {
        let why =
            format!("No board of {rows}x{cols} follows this size. If it counts the boards, leave it out.");
        return Err(Fault::at(lines[0].number, why));
    }
    let count = if is_on_one_line { 1 } else { rows };
    let Some(board) = lines.get(1..=count) else {
        if let Some(odd) = lines[1..].iter().find(|line| cells_of(line).len() != cols) {
            let why = format!("A row of this board has {cols} cells, not {}.", cells_of(odd).len());
            return Err(Fault::at(odd.number, why));
        }
        let why = format!("This starts a board of {rows} rows, but only {} follow.", lines.len() - 1);
        return Err(Fault::at(lines[0].number, why));
    };
    Ok((read_rows(board, Some((rows, cols)))?, 1 + count))
}

/// `lines` is not empty.
fn read_rows(lines: &[Line], size: Option<(usize, usize)>) -> Result<Request, Fault> {
    match typed::read_board(None, Rule::Full, size, &joined(lines)) {
        Ok(board) => Ok(Request::from(board)),
        Err(misread) => Err(Fault::at(lines[misread.row.min(lines.len() - 1)].number, misread.why)),
    }
}

fn read_one_line(line: &Line) -> Result<Request, Fault> {
    let why = match read_board(&line.trimmed()) {
        Ok(request) => return Ok(request),
        Err(why) => why,
    };
    let fault = Fault::at(line.number, why);
    // The side may come before the cells.
    if let [side, cells @ ..] = cells_of(line)
        && let Some(side @ 2..=10) = typed::whole_number(side)
        && cells.len() as i64 == side * side
        && !typed::are_lights(&cells.concat())
    {
        return read_board(&format!("{side}x{side} {}", cells.join(",")))
            .map_err(|why| Fault::at(line.number, why));
    }
    // An empty cell at either end, or between tabs, shows only in the line as it was written.
    if cells_of(line).len() > 2 && !line.text.contains(char::is_alphabetic) {
        return read_rows(std::slice::from_ref(line), None).map_err(|_| fault);
    }
    Err(fault)
}

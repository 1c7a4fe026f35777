//! Reads a file of boards: one a line, or the algorithms course's form of n and then n rows.

use crate::{
    protocol::MAX_LINE_BYTES,
    puzzle::{Board, Budget, Goal, Request, Shape},
    text,
};

struct Line {
    number: usize,
    text: String,
    cells: Vec<String>,
}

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

/// `name` is the file's name, for the error.
pub fn read_boards(name: &str, source: &str) -> Result<Vec<Request>, String> {
    let lines: Vec<Line> =
        joined_lines(source).into_iter().map(tidy).filter(|line| !line.cells.is_empty()).collect();
    let mut boards = Vec::new();
    let mut rest = &lines[..];
    while let [first, after @ ..] = rest {
        let side =
            first.cells[0].parse().ok().filter(|side| (2..=10).contains(side) && first.cells[0].len() <= 2);
        let read = match side {
            Some(side) if first.cells.len() == 1 => {
                course_board(side, first, after).map(|(board, used)| (board, used + 1))
            }
            Some(side) if first.cells.len() == 1 + side * side && !first.text.contains([';', '|']) => {
                square(side, &first.cells[1..]).map(|board| (board, 1)).map_err(|why| (first.number, why))
            }
            _ => bare_rows(rest).map_or_else(
                || read_board(&first.text).map(|board| (board, 1)).map_err(|why| (first.number, why)),
                Ok,
            ),
        };
        let (board, used) = read.map_err(|(line, why)| format!("{name}, line {line}: {why}"))?;
        boards.push(board);
        rest = &rest[used..];
    }
    if boards.is_empty() { Err(format!("{name} has no boards in it")) } else { Ok(boards) }
}

/// Whether a list starts in this text and does not end in it.
pub fn is_open(text: &str) -> bool {
    text.matches('[').count() > text.matches(']').count()
}

/// Numbered lines without their comments. A list over several lines becomes one, and so does a board
/// as the hall draws it.
fn joined_lines(source: &str) -> Vec<(usize, String)> {
    let mut lines: Vec<(usize, String)> = Vec::new();
    let mut drawing = false;
    for (number, raw) in (1..).zip(source.lines()) {
        let line = text::fold(raw.split('#').next().unwrap_or(""));
        let is_rule = line.starts_with("+-") && line.chars().all(|c| matches!(c, '+' | '-'));
        let row = line.strip_prefix('|').and_then(|row| row.strip_suffix('|'));
        match (lines.last_mut(), row) {
            (Some((_, board)), Some(row)) if drawing => {
                let tiles: Vec<&str> =
                    row.split('|').map(|tile| if tile.trim().is_empty() { "0" } else { tile }).collect();
                *board += &format!("[{}]", tiles.join(","));
            }
            _ if line == "puzzle:" => drawing = false,
            _ if is_rule && drawing => {}
            _ if is_rule => {
                drawing = true;
                lines.push((number, "slide:".into()));
            }
            (Some((_, list)), _) if list.len() < MAX_LINE_BYTES && is_open(list) => {
                *list += &format!(" {line}")
            }
            _ => {
                drawing = false;
                lines.push((number, line));
            }
        }
    }
    lines
}

/// Drops what a spreadsheet adds: quotes, empty cells and `.0`.
fn tidy((number, line): (usize, String)) -> Line {
    let line = line.replace('"', "");
    let line = if line.starts_with("sep=") { "" } else { line.trim_matches([',', ';', '|', ' ']) };
    let words = line.split([',', ';', '|', ' ']).filter(|cell| !cell.is_empty());
    let whole = |cell: &str| {
        cell.split_once('.')
            .filter(|(digits, zeros)| !digits.is_empty() && zeros.bytes().all(|byte| byte == b'0'))
            .map(|parts| parts.0.to_owned())
    };
    Line {
        number,
        text: line.into(),
        cells: words.map(|cell| whole(cell).unwrap_or_else(|| cell.into())).collect(),
    }
}

fn square(side: usize, cells: &[String]) -> Result<Request, String> {
    let rows: Vec<String> = cells.chunks(side).map(|row| row.join(",")).collect();
    match cells.iter().find(|cell| *cell != "_" && cell.parse::<u8>().is_err()) {
        Some(cell) => Err(format!("{} is not a tile.", text::quote(cell))),
        None => read_board(&format!("slide:{}", rows.join("/"))),
    }
}

/// The board that follows a line with only its side on it, and how many lines it took.
fn course_board(side: usize, header: &Line, lines: &[Line]) -> Result<(Request, usize), (usize, String)> {
    let on_one_line = lines.first().is_some_and(|line| line.cells.len() == side * side);
    let (count, width) = if on_one_line { (1, side * side) } else { (side, side) };
    let rows = &lines[..count.min(lines.len())];
    let mut cells: Vec<String> = Vec::new();
    for row in rows {
        if row.cells.len() != width {
            return Err((
                row.number,
                format!("A row of this {side}x{side} board has {side} tiles, not {}.", row.cells.len()),
            ));
        }
        for cell in &row.cells {
            let tile = if cell == "_" { Some(0) } else { cell.parse::<usize>().ok() };
            match tile.filter(|&tile| tile < side * side).map(|tile| tile.to_string()) {
                None => {
                    return Err((
                        row.number,
                        format!("{} is not a tile from 0 to {}.", text::quote(cell), side * side - 1),
                    ));
                }
                Some(tile) if cells.contains(&tile) => {
                    return Err((row.number, format!("Tile {tile} is there twice.")));
                }
                Some(tile) => cells.push(tile),
            }
        }
    }
    if rows.len() < count {
        return Err((
            header.number,
            format!("This starts a board of {side} rows, but only {} follow.", rows.len()),
        ));
    }
    square(side, &cells).map(|board| (board, count)).map_err(|why| (header.number, why))
}

/// A square of tiles with no line for its side.
fn bare_rows(lines: &[Line]) -> Option<(Request, usize)> {
    let side = lines.first()?.cells.len();
    let rows = lines
        .get(..side)
        .filter(|rows| (2..=10).contains(&side) && rows.iter().all(|row| row.cells.len() == side))?;
    let cells: Vec<String> = rows.iter().flat_map(|row| row.cells.clone()).collect();
    Some((square(side, &cells).ok()?, side))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_reads_the_same_however_it_was_saved() {
        for source in [
            "3\n 0  1  3\n 4  2  5\n 7  8  6\n",
            "# week 4\n\n3,,\n0,1,3\n,,\n4,2,5\n7,8,6",
            "sep=;\n\"3\";;\n\"0\";\"1\";\"3\"\n4.0;2.0;5.0\n7\t8\t6",
            "3 0 1 3 4 2 5 7 8 6",
            "3\n0 1 3 4 2 5 7 8 6",
            "_ 1 3\n4 2 5\n7 8 6",
            "[\n  [0, 1, 3],  # top\n  [4, 2, 5],\n  [7, 8, 6]\n]",
            "Puzzle:\n\n+-+-+-+\n| |1|3|\n+-+-+-+\n|4|2|5|\n+-+-+-+\n|7|8|6|\n+-+-+-+\n",
            "\"SLIDE:0,1,3/4,2,5/7,8,6\",,",
        ] {
            let codes: Vec<String> =
                deal(read_boards("f", source).unwrap(), None).unwrap().iter().map(Board::to_string).collect();
            assert_eq!(codes, ["slide:0,1,3/4,2,5/7,8,6"], "{source}");
        }
        assert_eq!(
            read_boards("f", "lights:01\n2\n1 2\n0 3\n[0, 1, 1]\nslide seed monday").unwrap().len(),
            4
        );
    }

    #[test]
    fn a_bad_board_is_named_with_its_line() {
        for (source, expected) in [
            ("3\n0 1 3\n4 2\n7 8 6", "f, line 3: A row"),
            ("3\n0 1 3\n4 2 5\n7 8 5", "f, line 4: Tile 5"),
            ("\n3\n0 1 3\n4 2 5", "f, line 2: This starts"),
            ("2\n0 1\n2 x", "f, line 3: \"x\""),
            ("lights:01\nlights:012", "f, line 2: A light"),
            ("# nothing", "f has no boards"),
        ] {
            let error = read_boards("f", source).unwrap_err();
            assert!(error.starts_with(expected), "{error}");
        }
    }
}

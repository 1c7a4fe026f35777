//! Reads a file of boards. [`lines`] cleans it, and [`forms`] decides which lines make one board.

mod forms;
mod lines;
#[cfg(test)]
mod tests;

use forms::UnreadLines;
pub use forms::{Layout, read_board};
pub use lines::is_open;
use lines::{HashMeaning, LineError, LineReader};

use crate::puzzle::{Board, Budget, Goal, Request};

#[derive(Debug, Default)]
pub struct BoardFile {
    pub requests: Vec<Request>,
    /// Warnings about places where the file may have been meant in another way.
    pub notes: Vec<String>,
}

/// Deals the board of each request. `goal` applies to every board of its puzzle that names no goal itself.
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

/// Reads all the boards in `source`. `name` is the file's name, for the error and the notes.
pub fn read_boards(name: &str, source: &str, layout: Layout) -> Result<BoardFile, String> {
    let mut file = match read_lines(LineReader::new(source, HashMeaning::Comment), layout) {
        Ok(file) => file,
        Err(LineError { line, why }) => read_lines(LineReader::new(source, HashMeaning::Blank), layout)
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

fn read_lines(mut lines: LineReader, layout: Layout) -> Result<BoardFile, LineError> {
    let mut file = BoardFile::default();
    let mut maybe_a_grid = None;
    while let ahead @ [first, ..] = lines.peek(forms::MAX_LINES)? {
        let ahead = UnreadLines { first, lines: ahead, layout };
        let (request, used) = ahead.board()?;
        if used == 1 && ahead.may_be_a_grid() {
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
    if let Some((line, error)) = lines.spreadsheet_error {
        let error = error.to_uppercase();
        file.notes.push(format!(
            "line {line}: # starts a comment, so {error} and the rest of any such line are left out."
        ));
    }
    Ok(file)
}

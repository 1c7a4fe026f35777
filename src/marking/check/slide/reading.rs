//! Finds the boards in what an 8-puzzle program prints, however it draws them.

use std::ops::Range;

use crate::puzzle::{Board, Shape};

const WIN_WORDS: [&str; 8] =
    ["congrat", "solved", "you win", "you won", "winner", "well done", "complete", "victory"];
const NOT_YET: [&str; 5] = ["not solved", "not yet", "false", "unsolved", "not complete"];

#[derive(Debug, Clone)]
pub struct PrintedBoard {
    pub board: Board,
    /// The board's drawing fills these bytes of the output, including its top and bottom borders.
    pub span: Range<usize>,
}

/// A whole line, without any prompt at its start.
struct OutputLine<'a> {
    start: usize,
    text: &'a str,
    follows_a_prompt: bool,
    /// Each tile, with its column.
    tiles: Vec<(usize, u8)>,
}

impl OutputLine<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len() + 1
    }

    fn is_rule(&self) -> bool {
        self.text.contains(['-', '=', '─', '═', '*']) && !self.text.contains(char::is_alphanumeric)
    }

    fn after_last_tile(&self) -> usize {
        self.text.chars().count() - self.tiles.last().map_or(0, |tile| tile.0)
    }
}

fn lines(text: &str) -> Vec<OutputLine<'_>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for whole in text.split_inclusive('\n') {
        let Some(line) = whole.strip_suffix('\n') else { break };
        let after_mark = line.rfind([':', '?', '>']).map(|mark| &line[mark + 1..]);
        let rest = after_mark.map_or(line, |rest| rest.strip_prefix(' ').unwrap_or(rest));
        let digits = rest.replace("-1", "__");
        let tiles = digits.chars().enumerate().filter(|(_, c)| ('1'..='8').contains(c));
        let tiles = tiles.map(|(column, c)| (column, c as u8 - b'0')).collect();
        lines.push(OutputLine {
            start: start + line.len() - rest.len(),
            text: rest,
            follows_a_prompt: after_mark.is_some(),
            tiles,
        });
        start += whole.len();
    }
    lines
}

pub fn boards_in(text: &str) -> Vec<PrintedBoard> {
    let lines = lines(text);
    let with_tiles: Vec<usize> = (0..lines.len()).filter(|&index| !lines[index].tiles.is_empty()).collect();
    let mut boards: Vec<PrintedBoard> = Vec::new();
    let mut rest = &with_tiles[..];
    while let [first, others @ ..] = rest {
        let (cells, used) = match others {
            _ if lines[*first].tiles.len() == 8 => (on_one_line(lines[*first].text), 1),
            [second, third, ..] if third - first <= 6 => {
                (in_rows([first, second, third].map(|&index| &lines[index])), 3)
            }
            _ => (None, 1),
        };
        let Some(board) = cells.and_then(board_of) else {
            rest = others;
            continue;
        };
        let top = *first;
        let bottom = rest[used - 1];
        let top = top
            .checked_sub(1)
            .filter(|&above| lines[above].is_rule() && !lines[top].follows_a_prompt)
            .unwrap_or(top);
        let bottom = lines
            .get(bottom + 1)
            .filter(|below| below.is_rule() && !below.follows_a_prompt)
            .unwrap_or(&lines[bottom]);
        let start = lines[top].start.max(boards.last().map_or(0, |last| last.span.end));
        boards.push(PrintedBoard { board, span: start..bottom.end() });
        rest = &rest[used..];
    }
    boards
}

fn board_of(cells: Vec<u8>) -> Option<Board> {
    let mut sorted = cells.clone();
    sorted.sort_unstable();
    if sorted.into_iter().eq(0..9) { Some(Shape::SLIDE.goal().with_cells(&cells)) } else { None }
}

/// Reads a board such as `[[4, 1, 3], [7, 2, 5], [8, None, 6]]`, `4 1 3 / 7 2 5 / 8 _ 6` or `413/725/8_6`.
fn on_one_line(line: &str) -> Option<Vec<u8>> {
    let bare = line.replace(['/', '|', '[', ']'], "").replace("-1", "_");
    let by_commas: Vec<&str> = bare.split(',').collect();
    let by_spaces: Vec<&str> = bare.split_whitespace().collect();
    let by_characters: Vec<&str> = bare.split_inclusive(|_| true).collect();
    let cells = [by_commas, by_spaces, by_characters].into_iter().find(|cells| cells.len() == 9)?;
    let tile =
        |cell: &&str| cell.bytes().find(|byte| (b'1'..=b'8').contains(byte)).map_or(0, |digit| digit - b'0');
    Some(cells.iter().map(tile).collect())
}

/// Reads a board of three lines. The blank may be drawn as anything or as nothing, so its place is told from where the
/// other two of its row stand.
fn in_rows(rows: [&OutputLine; 3]) -> Option<Vec<u8>> {
    let full = rows.iter().rfind(|row| row.tiles.len() == 3)?;
    let pitch = full.tiles[1].0 - full.tiles[0].0;
    let mut cells = Vec::new();
    for row in rows {
        match row.tiles[..] {
            [(_, a), (_, b), (_, c)] => cells.extend([a, b, c]),
            [(left, a), (right, b)] if 2 * (right - left) > 3 * pitch => cells.extend([a, 0, b]),
            [(left, a), (_, b)] => {
                let is_set_in = left > full.tiles[0].0 + pitch / 2;
                let has_room_after = row.after_last_tile() > full.after_last_tile() + pitch / 2;
                cells.extend(if is_set_in && !has_room_after { [0, a, b] } else { [a, b, 0] });
            }
            _ => return None,
        }
    }
    Some(cells)
}

/// Finds the line that says that the game is won, if there is one.
pub fn winning_line(text: &str) -> Option<&str> {
    text.lines().find(|line| {
        let line = line.to_lowercase();
        WIN_WORDS.iter().any(|word| line.contains(word)) && !NOT_YET.iter().any(|words| line.contains(words))
    })
}

/// Removes the array that some starters' constructors print, which is no board of the game.
pub fn without_printed_array(text: &str) -> String {
    let is_an_array = |shown: &PrintedBoard| text[shown.span.clone()].trim_start().starts_with("[[");
    match &boards_in(text)[..] {
        [first, second, ..] if is_an_array(first) && !is_an_array(second) => {
            [&text[..first.span.start], &text[first.span.end..]].concat()
        }
        _ => text.into(),
    }
}

/// Finds the number of steps that the program claims for a win.
pub fn steps_claimed(text: &str) -> Option<i64> {
    let counted = text.lines().filter(|line| line.contains("step") || line.contains("move"));
    let mut lines = winning_line(text).into_iter().chain(counted);
    lines.find_map(|line| line.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_board_is_found_however_it_is_drawn() {
        for blank in 0..9 {
            let mut cells: Vec<u8> = vec![4, 1, 3, 7, 2, 5, 8, 6];
            cells.insert(blank, 0);
            for (empty, start, between, end, rule) in [
                (" ", "|", "|", "|\n", "+-+-+-+\n"),
                (" ", "| ", " | ", " |\n", "-------------\n"),
                ("_", "", " ", "\n", ""),
                (" ", "", " ", "\n", ""),
                (" ", "", "", "\n", ""),
                ("0", "[", ", ", "]\n", ""),
                ("None", "[", ", ", "]\n", "\n"),
                ("-1", "", "\t", "\n", ""),
                ("9", "│", "│", "│\n", "├─┼─┼─┤\n"),
                ("_", "", "", "/", ""),
                ("' '", "[", ", ", "], ", ""),
            ] {
                let cell = |&tile: &u8| if tile == 0 { empty.to_owned() } else { tile.to_string() };
                let row = |row: &[u8]| {
                    format!("{start}{}{end}{rule}", row.iter().map(cell).collect::<Vec<_>>().join(between))
                };
                let drawing = format!(
                    "{rule}{}\n",
                    cells.chunks(3).map(row).collect::<String>().trim_end_matches(", ")
                );
                for prompt in ["", "Step 12\n", "Move 3 [up, down]: "] {
                    let found: Vec<_> = boards_in(&format!("{prompt}{drawing}"))
                        .iter()
                        .map(|it| it.board.flat_cells())
                        .collect();
                    assert_eq!(found, [cells.clone()], "{prompt}{drawing}");
                }
            }
        }
    }
}

//! Reads a board's cells as people type them: `010110`, `413/725/8_6`, `[[4,1,3],[7,2,5],[8,0,6]]`.

use super::{Board, Kind, PuzzleError, Rule, Shape, request::refuse, slide};
use crate::text;

/// A board of only zeros and ones is Lights-On.
pub(super) fn kind_of(cells: &str) -> Kind {
    if cells.contains(|c| matches!(c, '2'..='9' | '_')) { Kind::Slide } else { Kind::Lights }
}

/// `size` folds a flat list into rows.
pub(super) fn read_board(
    kind: Option<Kind>,
    rule: Rule,
    size: Option<(usize, usize)>,
    cells: &str,
) -> Result<Board, PuzzleError> {
    let kind = kind.unwrap_or_else(|| kind_of(cells));
    let rows = split_rows(kind, cells)?;
    let width = rows.first().map_or(0, Vec::len);
    if width == 0 {
        return refuse("The board is missing. It looks like lights:010110 or slide:4,1,3/7,2,5/8,0,6");
    }
    if let Some(odd) = rows.iter().position(|row| row.len() != width) {
        return refuse(format!(
            "Row {} has {}, but row 1 has {width}.",
            odd + 1,
            text::count(rows[odd].len() as u64, "cell")
        ));
    }
    let flat: Vec<u8> = rows.iter().flatten().map(|cell| read_cell(kind, cell)).collect::<Result<_, _>>()?;
    let (height, width) = match (size, rows.len(), kind) {
        (Some(size), height, _) if size == (height, width) => size,
        (Some(size), 1, _) if size.0.checked_mul(size.1) == Some(width) => size,
        (Some((rows, cols)), ..) => return refuse(format!("That board is not {rows}x{cols}.")),
        (None, 1, Kind::Slide) if width.isqrt().pow(2) == width => (width.isqrt(), width.isqrt()),
        (None, 1, Kind::Slide) => {
            return refuse(format!(
                "{width} cells make no square. Put / between the rows, as in 1,2,3/4,0,5."
            ));
        }
        (None, height, _) => (height, width),
    };
    let shape = Shape::new(kind, height, width, rule)?;
    if kind == Kind::Slide {
        slide::check_tiles(&flat)?;
    }
    Ok(shape.goal().with_cells(&flat))
}

fn split_rows(kind: Kind, cells: &str) -> Result<Vec<Vec<&str>>, PuzzleError> {
    let mut rows: Vec<Vec<&str>> = cells
        .split(['/', ';', '|', ']', ')', '}'])
        .map(|row| row.split([',', ' ', '[', '(', '{']).filter(|word| !word.is_empty()).collect())
        .filter(|words: &Vec<&str>| !words.is_empty())
        .collect();
    // In `0;1;0` the semicolons part cells, as a spreadsheet writes them.
    let lone = |row: &Vec<&str>| row.len() == 1 && row[0].len() == 1;
    if cells.contains([';', '|']) && rows.iter().all(|row| row.len() == 1) && rows.iter().any(lone) {
        rows = vec![rows.concat()];
    }
    if let [words] = &rows[..]
        && words.len() > 1
    {
        match kind {
            Kind::Slide if words.iter().all(|word| word.len() == 3) => {
                rows = words.iter().map(|&word| vec![word]).collect();
            }
            Kind::Lights if words.iter().all(|word| word.len() > 1) => {
                return refuse("Is that one row or several? Write a row as 010110, and a grid as 010/110.");
            }
            _ => {}
        }
    }
    // Rows written without separators have one character a cell.
    if rows.iter().all(|row| row.len() == 1) {
        for row in &mut rows {
            *row = row[0].split_inclusive(|_| true).collect();
        }
    }
    Ok(rows)
}

fn read_cell(kind: Kind, cell: &str) -> Result<u8, PuzzleError> {
    match (kind, cell, cell.parse()) {
        (Kind::Lights, _, Ok(light @ 0..=1)) => Ok(light),
        (Kind::Lights, ..) => {
            refuse(format!("A light is 0 or 1, not {}. A row has 1 to 64 lights.", text::quote(cell)))
        }
        (Kind::Slide, "_" | ".", _) => Ok(0),
        (Kind::Slide, _, Ok(tile)) => Ok(tile),
        (Kind::Slide, ..) => {
            refuse(format!("{} is not a tile. Use numbers, and 0 or _ for the blank.", text::quote(cell)))
        }
    }
}

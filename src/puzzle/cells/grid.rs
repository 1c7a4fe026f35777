//! Cells in rows of one width.

use super::CellRow;
use crate::{
    puzzle::{Kind, PuzzleError, Rule, Shape},
    text,
};

/// Why some cells are no board.
#[derive(Debug)]
pub(crate) struct Misread {
    /// The row with the fault, counted from 0.
    pub row: usize,
    pub why: String,
}

impl From<Misread> for PuzzleError {
    fn from(misread: Misread) -> Self {
        Self(misread.why)
    }
}

pub fn misread<T>(row: usize, why: impl Into<String>) -> Result<T, Misread> {
    Err(Misread { row, why: why.into() })
}

/// The texts of a board's cells, in one or more rows of equal width.
pub struct Grid<'a> {
    rows: Vec<Vec<&'a str>>,
}

impl<'a> Grid<'a> {
    /// Checks that the rows are equally wide. `gap` is the row and column of a cell that was left empty.
    pub fn new(rows: &'a [CellRow], gap: Option<(usize, usize)>) -> Result<Self, Misread> {
        let mut rows: Vec<Vec<&str>> = rows.iter().map(CellRow::texts).collect();
        if let Some((row, column)) = gap {
            rows[row].insert(column, "_");
        }
        let Some(width) = rows.first().map(Vec::len) else {
            return misread(
                0,
                "The board is missing. It looks like lights:010110 or slide:4,1,3/7,2,5/8,0,6",
            );
        };
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            let cells = text::count(rows[odd].len() as u64, "cell");
            return misread(odd, format!("Row {} has {cells}, but row 1 has {width}.", odd + 1));
        }
        Ok(Self { rows })
    }

    /// Returns the number of rows and columns, as the board was written.
    pub fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    /// Returns each cell with the index of its row.
    pub fn cells(&self) -> impl Iterator<Item = (usize, &'a str)> {
        self.rows.iter().enumerate().flat_map(|(row, cells)| cells.iter().map(move |&cell| (row, cell)))
    }

    /// Returns the board's shape. A flat list is folded into rows of the size that is `wanted`.
    pub fn shape(&self, kind: Kind, rule: Rule, wanted: Option<(usize, usize)>) -> Result<Shape, Misread> {
        let (height, width) = self.size();
        let (rows, cols) = wanted.unwrap_or((height, width));
        if height == 1 && rows.checked_mul(cols) != Some(width) {
            let cells = text::count(width as u64, "cell");
            return misread(0, format!("That is not {rows}x{cols}: it has {cells}."));
        }
        if height > 1 && (rows, cols) != (height, width) {
            return misread(0, format!("That is not {rows}x{cols}: it has {height} rows of {width}."));
        }
        Shape::new(kind, rows, cols, rule).or_else(|error| misread(0, error.0))
    }
}

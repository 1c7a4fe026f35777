//! A board's code, such as `slide:4,1,3/7,2,5/8,0,6`, exactly as it is printed and stored.

use std::fmt::{self, Write};

use super::{Board, Kind, Rule, Shape};

impl Board {
    /// Writes the cells as a code has them.
    pub(crate) fn cells_text(&self) -> String {
        let Shape { kind, size, .. } = self.shape();
        let mut text = String::with_capacity(3 * size.cells());
        for index in 0..size.cells() {
            match kind {
                _ if index == 0 => {}
                _ if index.is_multiple_of(size.cols.into()) => text.push('/'),
                Kind::Slide => text.push(','),
                Kind::Lights => {}
            }
            _ = write!(text, "{}", self.cell(index));
        }
        text
    }

    /// Reads an exact code and nothing else. It skips all guessing, since a term's records hold hundreds of thousands.
    pub(super) fn from_code(code: &str) -> Option<Self> {
        let (name, cells) = code.split_once(':')?;
        let (kind, rule) = Kind::with_rule(name)?;
        let Some((cells, goal)) = cells.split_once('@') else {
            let (shape, cells) = read_cells(kind, rule, cells)?;
            return Some(shape.goal().with_cells(&cells));
        };
        let (shape, cells) = read_cells(kind, rule, cells)?;
        let (goals_shape, goal) = read_cells(kind, rule, goal)?;
        if goals_shape != shape {
            return None;
        }
        Some(Self::solved(shape, &goal).with_cells(&cells))
    }
}

fn read_cells(kind: Kind, rule: Rule, text: &str) -> Option<(Shape, Vec<u8>)> {
    let mut cells: Vec<u8> = Vec::with_capacity(text.len());
    let mut rows = 0;
    let mut width = None;
    for row in text.split('/') {
        match kind {
            Kind::Lights => cells.extend(row.bytes().map(|digit| digit.wrapping_sub(b'0'))),
            Kind::Slide => {
                for tile in row.split(',') {
                    cells.push(tile.parse().ok().filter(|_| tile == "0" || !tile.starts_with(['0', '+']))?);
                }
            }
        }
        rows += 1;
        if cells.len() != rows * *width.get_or_insert(cells.len()) {
            return None;
        }
    }
    let shape = Shape::new(kind, rows, width?, rule).ok()?;
    let is_whole = match kind {
        Kind::Lights => cells.iter().all(|&light| light <= 1),
        Kind::Slide => (0..cells.len() as u8).all(|tile| cells.contains(&tile)),
    };
    if is_whole { Some((shape, cells)) } else { None }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shape = self.shape();
        write!(f, "{}{}:{}", shape.kind.name(), shape.rule.suffix(), self.cells_text())?;
        if !self.has_usual_goal() {
            write!(f, "@{}", self.goal().cells_text())?;
        }
        Ok(())
    }
}

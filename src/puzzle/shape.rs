//! Everything about a board but what is on it: its puzzle, its size and its rule.

use std::fmt;

use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::{Direction, PuzzleError, refuse};

/// The puzzles. Cells that name no puzzle are offered to each in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    Lights,
    Slide,
}

impl Kind {
    /// Reads the name in a code, such as `lights-coin`.
    pub fn with_rule(name: &str) -> Option<(Self, Rule)> {
        let (kind, suffix) = Self::iter().find_map(|kind| Some((kind, name.strip_prefix(kind.name())?)))?;
        let rule = Rule::iter().find(|rule| rule.suffix() == suffix)?;
        if rule == Rule::Full || kind.has_rules() { Some((kind, rule)) } else { None }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether a move is up, down, left or right. Otherwise it names a cell.
    pub fn moves_by_direction(self) -> bool {
        match self {
            Self::Lights => false,
            Self::Slide => true,
        }
    }

    /// Whether the puzzle can be played by a [`Rule`] other than the full one.
    pub fn has_rules(self) -> bool {
        match self {
            Self::Lights => true,
            Self::Slide => false,
        }
    }
}

/// What a press does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, EnumIter)]
pub(crate) enum Rule {
    /// A press toggles the light and its neighbours.
    Full,
    /// A press toggles only the light.
    Single,
    /// A press sets the light at random, which is to toggle it half the time.
    Coin,
}

impl Rule {
    /// Returns what follows `lights` in a code.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Full => "",
            Self::Single => "-single",
            Self::Coin => "-coin",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Size {
    pub rows: u8,
    pub cols: u8,
}

impl Size {
    pub fn cells(self) -> usize {
        usize::from(self.rows) * usize::from(self.cols)
    }

    /// Returns the row and column of a cell.
    pub fn locate(self, cell: usize) -> (usize, usize) {
        (cell / usize::from(self.cols), cell % usize::from(self.cols))
    }

    /// Returns the cell next to `cell`, unless that is off the board.
    pub fn neighbour(self, cell: usize, direction: Direction) -> Option<usize> {
        let cols = usize::from(self.cols);
        match direction {
            Direction::Up => cell.checked_sub(cols),
            Direction::Down => Some(cell + cols).filter(|&below| below < self.cells()),
            Direction::Left if cell.is_multiple_of(cols) => None,
            Direction::Left => Some(cell - 1),
            Direction::Right if (cell + 1).is_multiple_of(cols) => None,
            Direction::Right => Some(cell + 1),
        }
    }

    pub fn neighbours(self, cell: usize) -> impl Iterator<Item = usize> {
        Direction::ALL.into_iter().filter_map(move |direction| self.neighbour(cell, direction))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    pub kind: Kind,
    pub size: Size,
    pub rule: Rule,
}

impl Shape {
    pub const LIGHTS: Self = Self::row(9);
    pub const SLIDE: Self = Self { kind: Kind::Slide, size: Size { rows: 3, cols: 3 }, rule: Rule::Full };
    /// A puzzle so small that random play ends within a minute.
    pub const DEMO: Self = Self::row(6);

    const fn row(cols: u8) -> Self {
        Self { kind: Kind::Lights, size: Size { rows: 1, cols }, rule: Rule::Full }
    }

    pub fn new(kind: Kind, rows: usize, cols: usize, rule: Rule) -> Result<Self, PuzzleError> {
        match (kind, rows, cols) {
            (Kind::Lights, 1, 1..=64) | (Kind::Lights, 2..=10, 1..=10) | (Kind::Slide, 2..=10, 2..=10) => {
                Ok(Self { kind, size: Size { rows: rows as u8, cols: cols as u8 }, rule })
            }
            (Kind::Lights, ..) => {
                refuse("Lights-On takes a row of 1 to 64 lights, or a grid of up to 10x10.")
            }
            (Kind::Slide, ..) => refuse("A sliding puzzle is from 2x2 to 10x10."),
        }
    }

    /// Describes the shape for use in a sentence, as in `a row of 9 lights`.
    pub(crate) fn in_words(self) -> String {
        match (self.kind, self.size) {
            (Kind::Lights, Size { rows: 1, cols }) => {
                format!("a row of {}", crate::text::count(cols as u64, "light"))
            }
            (Kind::Lights, Size { rows, cols }) => format!("{rows}x{cols} lights"),
            (Kind::Slide, _) => format!("the {}", self.title()),
        }
    }

    /// Returns the name that people know the puzzle by.
    pub fn title(self) -> String {
        match (self.kind, self.size) {
            (Kind::Lights, _) => "Lights-On".into(),
            (Kind::Slide, size) => format!("{}-puzzle", size.cells() - 1),
        }
    }
}

/// Writes the words that ask for this shape. Stored results are grouped by them.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} ", self.kind.name(), self.rule.suffix())?;
        match self.size {
            Size { rows: 1, cols } => write!(f, "{cols}"),
            Size { rows, cols } => write!(f, "{rows}x{cols}"),
        }
    }
}

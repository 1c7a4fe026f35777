//! Moves, and the words people type for them.

use std::fmt;

use strum::IntoStaticStr;

use crate::text;

/// One move. What it means depends on the board that it came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(pub(crate) u8);

/// Moves that lead from a board to the goal.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The moves, in order.
    pub moves: Vec<Move>,
    /// Whether it is proven that no solution is shorter.
    pub optimal: bool,
}

/// A direction in which the blank or a cursor moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Direction {
    Up,
    Down,
    Left,
    Right,
}

impl Direction {
    /// Stored move logs and seeded deals depend on this order.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
            Self::Left => Self::Right,
            Self::Right => Self::Left,
        }
    }

    /// Returns the private-use character that stands for this arrow key inside a line. Cleaning removes it from text.
    pub fn mark(self) -> char {
        match self {
            Self::Up => '\u{e000}',
            Self::Down => '\u{e001}',
            Self::Left => '\u{e002}',
            Self::Right => '\u{e003}',
        }
    }

    pub fn from_mark(mark: char) -> Option<Self> {
        Self::ALL.into_iter().find(|direction| direction.mark() == mark)
    }
}

impl From<Direction> for Move {
    fn from(direction: Direction) -> Self {
        Self(direction as u8)
    }
}

impl From<Move> for Direction {
    #[inline]
    fn from(mv: Move) -> Self {
        Self::ALL[usize::from(mv.0 & 3)]
    }
}

/// A word that may be a move, read without knowing the board.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum MoveWord {
    Direction(Direction),
    /// An arrow key: a move in the sliding puzzle, and a slip of the finger elsewhere.
    Arrow(Direction),
    Number(i64),
    /// A square such as `b3`, with the column from 0 and the row from 1.
    Square {
        col: u8,
        row: u32,
    },
    /// A move that a house bot chose, which needs no parsing.
    Exact(Move),
    Other(Box<str>),
}

impl MoveWord {
    /// Reads one folded word.
    pub fn read(word: &str) -> Self {
        match word {
            "u" | "up" => Self::Direction(Direction::Up),
            "d" | "down" => Self::Direction(Direction::Down),
            "l" | "left" => Self::Direction(Direction::Left),
            "r" | "right" => Self::Direction(Direction::Right),
            _ => Self::number(word)
                .or_else(|| Self::square(word))
                .unwrap_or_else(|| Self::Other(text::shorten(word).into())),
        }
    }

    /// Reads the words of a line of moves, which has been folded.
    pub fn read_all(line: &str) -> impl Iterator<Item = Self> {
        line.split([' ', ',', ';']).filter(|word| !word.is_empty()).map(Self::read)
    }

    fn number(word: &str) -> Option<Self> {
        let digits = word.strip_prefix(['-', '+']).unwrap_or(word);
        let numeric = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        if !numeric {
            return None;
        }
        Some(Self::Number(word.parse().unwrap_or(i64::MAX)))
    }

    fn square(word: &str) -> Option<Self> {
        let letter = word.bytes().next().filter(u8::is_ascii_lowercase)?;
        Some(Self::Square { col: letter - b'a', row: word.get(1..)?.parse().ok()? })
    }

    /// Whether the word is `w`, `a` or `s`, which are keys that other games move with.
    pub fn is_gamer_key(&self) -> bool {
        matches!(self, Self::Other(word) if matches!(&**word, "w" | "a" | "s"))
    }

    /// Returns the word, if nobody could have meant it as a move.
    pub fn unknown(&self) -> Option<&str> {
        match self {
            Self::Other(word) if !self.is_gamer_key() && word.parse::<f64>().is_err() => Some(word),
            _ => None,
        }
    }
}

impl fmt::Display for MoveWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Direction(direction) | Self::Arrow(direction) => f.write_str(direction.name()),
            Self::Number(number) => number.fmt(f),
            Self::Square { col, row } => write!(f, "{}{row}", char::from(b'a' + col)),
            Self::Exact(mv) => mv.0.fmt(f),
            Self::Other(word) => f.write_str(word),
        }
    }
}

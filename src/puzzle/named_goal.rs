//! The goals that textbooks use.

use strum::{EnumIter, EnumString, IntoStaticStr};

use super::{Direction, Kind, Size};

/// A goal that has a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum NamedGoal {
    BlankLast,
    BlankFirst,
    /// The tiles run clockwise from the top left corner, with the blank at the end.
    Spiral,
    On,
    Off,
}

impl NamedGoal {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn usual(kind: Kind) -> Self {
        match kind {
            Kind::Lights => Self::On,
            Kind::Slide => Self::BlankLast,
        }
    }

    pub fn kind(self) -> Kind {
        match self {
            Self::BlankLast | Self::BlankFirst | Self::Spiral => Kind::Slide,
            Self::On | Self::Off => Kind::Lights,
        }
    }

    pub fn cells(self, size: Size) -> Vec<u8> {
        let count = size.cells();
        match self {
            Self::BlankLast => (1..count as u8).chain([0]).collect(),
            Self::BlankFirst => (0..count as u8).collect(),
            Self::Spiral => spiral(size),
            Self::On => vec![1; count],
            Self::Off => vec![0; count],
        }
    }
}

fn spiral(size: Size) -> Vec<u8> {
    let clockwise = [Direction::Right, Direction::Down, Direction::Left, Direction::Up];
    let mut cells = vec![0; size.cells()];
    let mut cell = 0;
    let mut turns = 0;
    for tile in 1..size.cells() as u8 {
        cells[cell] = tile;
        let ahead =
            |turns: usize| size.neighbour(cell, clockwise[turns % 4]).filter(|&next| cells[next] == 0);
        if ahead(turns).is_none() {
            turns += 1;
        }
        cell = ahead(turns).unwrap_or(cell);
    }
    cells
}

//! An automaton that forbids runs of moves which only repeat what an earlier run does.
//!
//! Runs are tried shortest first, and then in the order of [`Direction::ALL`]. A run is forbidden if an earlier one
//! leaves every tile in the same place, and keeps within the same rows and columns. The earlier one is then legal
//! wherever the later one is, so the first shortest solution of a board has no forbidden run in it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::puzzle::{Direction, Size};

/// Longer runs cost more to find than they save.
const LONGEST_RUN: u32 = 10;
/// The cells of a field in which the blank can go as far as any board of up to 16 cells allows, in every direction.
const FIELD: usize = 49;

/// The transitions: `[state][direction]` holds the next state, or [`Self::FORBIDDEN`].
pub(super) struct Automaton(Vec<[u16; 4]>);

/// A sequence of moves, stored as a leading one and then two bits for each move.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Run(u32);

impl Run {
    const EMPTY: Self = Self(1);

    fn len(self) -> u32 {
        self.0.ilog2() / 2
    }

    fn then(self, direction: Direction) -> Self {
        Self(self.0 << 2 | direction as u32)
    }

    fn first(self, count: u32) -> Self {
        Self(self.0 >> (2 * (self.len() - count)))
    }

    fn last(self, count: u32) -> Self {
        let mark = 1 << (2 * count);
        Self(mark | self.0 & (mark - 1))
    }
}

/// The rows and the columns that the blank has been in, as sets of bits.
#[derive(Clone, Copy)]
struct VisitedLines {
    rows: u16,
    cols: u16,
}

/// A run, played from the middle of a field that has no edges in its way.
#[derive(Clone, Copy)]
struct Walk {
    run: Run,
    field: [u8; FIELD],
    blank: usize,
    reach: VisitedLines,
}

impl Automaton {
    pub const START: u16 = 0;
    pub const FORBIDDEN: u16 = u16::MAX;

    /// Forbids only the move straight back.
    pub fn never_back() -> Self {
        Self::forbidding(&Direction::ALL.map(|way| Run::EMPTY.then(way).then(way.opposite())))
    }

    pub fn for_size(size: Size) -> Self {
        Self::forbidding(&repeating_runs(size))
    }

    #[inline]
    pub fn exits(&self, state: u16) -> [u16; 4] {
        self.0[usize::from(state)]
    }

    /// Builds the automaton. A state is the longest suffix of the moves so far that starts a forbidden run.
    fn forbidding(runs: &[Run]) -> Self {
        let mut starts = Vec::new();
        let mut states = FxHashMap::default();
        for run in runs {
            for count in 0..run.len() {
                states.entry(run.first(count)).or_insert_with(|| {
                    starts.push(run.first(count));
                    starts.len() as u16 - 1
                });
            }
        }
        states.extend(runs.iter().map(|&run| (run, Self::FORBIDDEN)));
        let state_after = |run: Run| {
            let mut ends = (1..=run.len()).rev().map(|count| run.last(count));
            ends.find_map(|end| states.get(&end).copied()).unwrap_or(Self::START)
        };
        Self(starts.iter().map(|start| Direction::ALL.map(|way| state_after(start.then(way)))).collect())
    }
}

/// Finds the runs to forbid. No run in the result has another inside it.
fn repeating_runs(size: Size) -> Vec<Run> {
    let field = Size { rows: 2 * size.rows - 1, cols: 2 * size.cols - 1 };
    let start = Walk {
        run: Run::EMPTY,
        field: std::array::from_fn(|cell| cell as u8),
        blank: field.cells() / 2,
        reach: VisitedLines { rows: 1 << (size.rows - 1), cols: 1 << (size.cols - 1) },
    };
    let mut reaches: FxHashMap<[u8; FIELD], Vec<VisitedLines>> = FxHashMap::default();
    reaches.insert(start.field, vec![start.reach]);
    let mut layer = vec![start];
    let mut repeating = Vec::new();
    for length in 0..LONGEST_RUN {
        let allowed: FxHashSet<Run> = layer.iter().map(|walk| walk.run).collect();
        for walk in std::mem::take(&mut layer) {
            for direction in Direction::ALL {
                let Some(next) = walk.step(direction, field) else { continue };
                let VisitedLines { rows, cols } = next.reach;
                let fits = rows.count_ones() <= size.rows.into() && cols.count_ones() <= size.cols.into();
                if !fits || !allowed.contains(&next.run.last(length)) {
                    continue;
                }
                let earlier = reaches.entry(next.field).or_default();
                if earlier.iter().any(|reach| reach.rows & !rows == 0 && reach.cols & !cols == 0) {
                    repeating.push(next.run);
                } else {
                    earlier.push(next.reach);
                    layer.push(next);
                }
            }
        }
    }
    repeating
}

impl Walk {
    fn step(mut self, direction: Direction, field: Size) -> Option<Self> {
        let next = field.neighbour(self.blank, direction)?;
        let (row, col) = field.locate(next);
        self.run = self.run.then(direction);
        self.field.swap(self.blank, next);
        self.blank = next;
        self.reach.rows |= 1 << row;
        self.reach.cols |= 1 << col;
        Some(self)
    }
}

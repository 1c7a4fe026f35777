//! What a search counts as it goes, and the report of it that watchers see.

use std::sync::Arc;

use super::{Algorithm, Detail, Method};
use crate::{puzzle::Board, text};

const MAX_BANDS: usize = 32;

/// The boards expanded at each depth. A deep search has several depths in each band.
#[derive(Debug, Clone, Default)]
pub struct Depths {
    pub bands: Vec<u64>,
    pub deepest: u32,
    halvings: u32,
}

impl Depths {
    pub fn per_band(&self) -> u32 {
        1 << self.halvings
    }

    #[inline]
    pub fn band_of(&self, depth: u32) -> usize {
        (depth >> self.halvings) as usize
    }

    /// Merges the bands in pairs until there are no more than `most`.
    pub fn narrowed(mut self, most: usize) -> Self {
        while self.bands.len() > most.max(1) {
            self.halve();
        }
        self
    }

    fn halve(&mut self) {
        self.bands = self.bands.chunks(2).map(|pair| pair.iter().sum()).collect();
        self.halvings += 1;
    }

    #[inline(always)]
    fn count(&mut self, depth: u32) {
        while self.band_of(depth) >= self.bands.len() {
            if self.bands.len() == MAX_BANDS {
                self.halve();
            } else {
                self.bands.push(0);
            }
        }
        self.deepest = self.deepest.max(depth);
        let band = self.band_of(depth);
        self.bands[band] += 1;
    }
}

pub struct Tally<State> {
    pub(super) expanded: u64,
    pub(super) generated: u64,
    pub(super) largest_frontier: usize,
    pub(super) depths: Depths,
    /// The board that was expanded last, and its g.
    pub(super) state: State,
    pub(super) g: u32,
}

impl<State> Tally<State> {
    pub fn new(start: State) -> Self {
        Self { expanded: 0, generated: 0, largest_frontier: 1, depths: Depths::default(), state: start, g: 0 }
    }

    /// Counts a board as expanded, when the search begins on its successors.
    #[inline(always)]
    pub fn expand(&mut self, state: State, g: u32) {
        self.expanded += 1;
        self.depths.count(g);
        self.state = state;
        self.g = g;
    }

    /// Counts a successor as generated, whether or not it has been seen before.
    #[inline]
    pub fn generate(&mut self) {
        self.generated += 1;
    }

    #[inline]
    pub fn note_frontier(&mut self, frontier: usize) {
        self.largest_frontier = self.largest_frontier.max(frontier);
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SearchEnd {
    /// The search found a solution of this many moves.
    Found(usize),
    Exhausted,
    /// The search was not begun, because iterative deepening never ends on a dead end.
    Endless,
    /// The search needed to hold more boards than this limit.
    OutOfMemory(usize),
    /// Other searches in the hall had a better claim to its memory.
    CrowdedOut,
    OutOfTime,
}

impl SearchEnd {
    pub fn name(self) -> &'static str {
        match self {
            Self::Found(_) => "found",
            Self::Exhausted | Self::Endless => "dead-end",
            Self::OutOfMemory(_) | Self::CrowdedOut => "out-of-memory",
            Self::OutOfTime => "out-of-time",
        }
    }
}

/// A search at one moment.
#[derive(Debug, Clone)]
pub struct Report {
    pub method: Method,
    pub expanded: u64,
    pub generated: u64,
    pub frontier: usize,
    pub largest_frontier: usize,
    /// An estimate of the memory that the search holds.
    pub bytes: usize,
    pub start: Board,
    /// The board that was expanded last.
    pub board: Board,
    pub g: u32,
    pub h: u32,
    /// The limit on f in this round of iterative deepening.
    pub limit: Option<u32>,
    pub depths: Depths,
    pub ending: Option<SearchEnd>,
    /// The boards around the current step, which are filled in only for watchers who can follow them.
    pub detail: Option<Arc<Detail>>,
}

impl Report {
    /// Returns the value by which the search ranks the board that it expanded last.
    pub fn f(&self) -> u32 {
        self.f_of(self.g, self.h)
    }

    pub fn f_of(&self, g: u32, h: u32) -> u32 {
        if self.method.algorithm == Algorithm::BestFirst { h } else { g + h }
    }

    pub fn is_done(&self) -> bool {
        self.ending.is_some()
    }

    pub fn has_failed(&self) -> bool {
        !matches!(self.ending, None | Some(SearchEnd::Found(_)))
    }

    pub fn end(&mut self, ending: SearchEnd) {
        self.ending = Some(ending);
        self.bytes = 0;
        self.detail = None;
    }

    /// Says how the search ended, in words that follow the searcher's name.
    pub fn verdict(&self) -> Option<String> {
        let expanded = text::count(self.expanded, "board");
        Some(match self.ending? {
            SearchEnd::Found(moves) => {
                format!("found a way of {} after expanding {expanded}.", text::count(moves as u64, "move"))
            }
            SearchEnd::Exhausted => {
                format!("expanded all {expanded} that can be reached, so this is a dead end.")
            }
            SearchEnd::Endless => {
                "would never end here: this is a dead end, and it remembers no boards to find that out by."
                    .into()
            }
            SearchEnd::OutOfMemory(most) if self.limit.is_some() => {
                format!(
                    "ran out of memory: its path is longer than the {} that it may hold.",
                    text::count(most as u64, "board")
                )
            }
            SearchEnd::OutOfMemory(most) => format!(
                "ran out of memory at depth {}: it keeps every board that it meets, and has room for {}.",
                text::grouped(self.depths.deepest.into()),
                text::grouped(most as u64)
            ),
            SearchEnd::CrowdedOut => format!(
                "ran out of memory after expanding {expanded}: all the searches in the hall share theirs, and the \
                 largest give way."
            ),
            SearchEnd::OutOfTime => format!("ran out of time after expanding {expanded}."),
        })
    }
}

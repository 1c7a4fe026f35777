//! The last things said anywhere in a room, for its desk. They are never saved.

use std::{collections::VecDeque, sync::Arc};

use crate::hall::Speech;

const KEPT: usize = 200;

#[derive(Debug, Default)]
pub struct ChatLog {
    lines: VecDeque<Arc<Speech>>,
    /// The number of lines ever added, including those that are no longer kept.
    total: usize,
}

impl ChatLog {
    pub fn add(&mut self, speech: Arc<Speech>) {
        if self.lines.len() == KEPT {
            self.lines.pop_front();
        }
        self.lines.push_back(speech);
        self.total += 1;
    }

    pub fn total(&self) -> usize {
        self.total
    }

    /// Returns the lines added since the log's total was `total`.
    pub fn since(&self, total: usize) -> impl Iterator<Item = &Arc<Speech>> {
        let new = self.total.saturating_sub(total);
        self.lines.iter().skip(self.lines.len().saturating_sub(new))
    }
}

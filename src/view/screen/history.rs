//! The lines that were typed on the live screen, so that they can be called back.

use std::collections::VecDeque;

const LINES_KEPT: usize = 20;
const LONGEST_KEPT: usize = 300;

#[derive(Default)]
pub struct History {
    newest_first: VecDeque<String>,
    /// This is the index of the line that has been called back, if one has.
    recalled: Option<usize>,
}

impl History {
    pub fn add(&mut self, line: &str) {
        self.recalled = None;
        if line.is_empty()
            || line.len() > LONGEST_KEPT
            || self.newest_first.front().is_some_and(|last| last == line)
        {
            return;
        }
        self.newest_first.push_front(line.into());
        self.newest_first.truncate(LINES_KEPT);
    }

    /// Gives the line before the one that is being typed, or the last line if that is not from the history.
    pub fn older(&mut self, typed: &str) -> Option<String> {
        let index = self.index_of(typed).map_or(0, |index| index + 1);
        let line = self.newest_first.get(index)?.clone();
        self.recalled = Some(index);
        Some(line)
    }

    /// Gives the line after the one that has been called back, which after the last is an empty one.
    pub fn newer(&mut self, typed: &str) -> Option<String> {
        self.recalled = self.index_of(typed)?.checked_sub(1);
        Some(self.recalled.and_then(|index| self.newest_first.get(index)).cloned().unwrap_or_default())
    }

    fn index_of(&self, typed: &str) -> Option<usize> {
        self.recalled.filter(|&index| self.newest_first.get(index).is_some_and(|line| line == typed))
    }
}

//! Warns teachers when the store stops saving or starts deleting.

use std::sync::Arc;

use crate::{hall::Notice, store::Store};

#[derive(Default)]
pub struct Warnings {
    /// The reason why results are not reaching the disk.
    fault: Option<Arc<str>>,
    is_pruning: bool,
}

impl Warnings {
    pub fn of(store: &Store) -> Self {
        Self { fault: store.fault(), is_pruning: store.is_pruning() }
    }

    pub fn news_since(&self, earlier: &Self) -> Vec<Notice> {
        let mut news = Vec::new();
        match (&earlier.fault, &self.fault) {
            (None, Some(fault)) => news.push(Notice::NotSaving(fault.clone())),
            (Some(_), None) => news.push(Notice::SavingAgain),
            (None, None) | (Some(_), Some(_)) => {}
        }
        if self.is_pruning && !earlier.is_pruning {
            news.push(Notice::Pruning);
        }
        news
    }
}

//! How the hall wakes a task without knowing what a task is.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll},
};

use futures::task::AtomicWaker;

/// Why a connection ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Farewell {
    Quit,
    Kicked,
    /// Another connection took the seat with its token.
    Resumed,
    Full,
    /// Its computer has stopped answering.
    Silent,
    Shutdown,
}

/// One for each connection and each crew of bots. Rings that come before the task looks count as one.
#[derive(Debug, Default)]
pub struct Bell {
    rung: AtomicBool,
    waker: AtomicWaker,
    farewell: OnceLock<Farewell>,
}

impl Bell {
    pub fn ring(&self) {
        self.rung.store(true, Ordering::Release);
        self.waker.wake();
    }

    pub fn poll_rung(&self, context: &mut Context<'_>) -> Poll<()> {
        self.waker.register(context.waker());
        if self.rung.swap(false, Ordering::AcqRel) { Poll::Ready(()) } else { Poll::Pending }
    }

    /// Set once the connection has been dismissed.
    pub fn farewell(&self) -> Option<Farewell> {
        self.farewell.get().copied()
    }

    pub(super) fn dismiss(&self, farewell: Farewell) {
        self.farewell.get_or_init(|| farewell);
    }
}

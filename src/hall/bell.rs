//! How the hall wakes a task without knowing what a task is.

use std::{
    sync::{
        OnceLock,
        atomic::{AtomicU8, Ordering},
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

/// What a bell is rung for. The greater covers the lesser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Call {
    /// Only that a game in view has changed.
    Move = 1,
    Anything = 2,
}

/// One for each connection and each crew of bots. Rings that come before the task looks count as one.
#[derive(Debug, Default)]
pub struct Bell {
    rung: AtomicU8,
    waker: AtomicWaker,
    farewell: OnceLock<Farewell>,
}

impl Bell {
    pub fn ring(&self, call: Call) {
        self.rung.fetch_max(call as u8, Ordering::Release);
        self.waker.wake();
    }

    pub fn poll_rung(&self, context: &mut Context<'_>) -> Poll<Call> {
        self.waker.register(context.waker());
        match self.rung.swap(0, Ordering::AcqRel) {
            0 => Poll::Pending,
            call if call == Call::Move as u8 => Poll::Ready(Call::Move),
            _ => Poll::Ready(Call::Anything),
        }
    }

    /// Set once the connection has been dismissed.
    pub fn farewell(&self) -> Option<Farewell> {
        self.farewell.get().copied()
    }

    pub(super) fn dismiss(&self, farewell: Farewell) {
        self.farewell.get_or_init(|| farewell);
    }
}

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
    /// A wall that is neither a teacher's nor on the server's computer has met a closed door.
    DoorClosed,
    /// The client's computer has stopped answering.
    Silent,
    Shutdown,
    /// The server stops while a challenge to or by the member is open.
    ShutdownInChallenge,
}

/// The reason for waking a task. A greater reason includes the lesser.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum WakeReason {
    /// A game in view has changed, and nothing else has.
    Move = 1,
    Anything = 2,
}

/// The signal that wakes a connection's or a bot group's task. Wakes that come before the task looks count as one.
#[derive(Debug, Default)]
pub struct Wakeup {
    woken: AtomicU8,
    waker: AtomicWaker,
    farewell: OnceLock<Farewell>,
}

impl Wakeup {
    pub fn wake(&self, reason: WakeReason) {
        self.woken.fetch_max(reason as u8, Ordering::Release);
        self.waker.wake();
    }

    /// Waits for the next wake. Dropping the future loses none.
    pub fn woken(&self) -> impl Future<Output = WakeReason> {
        std::future::poll_fn(|context| self.poll_woken(context))
    }

    pub fn poll_woken(&self, context: &mut Context<'_>) -> Poll<WakeReason> {
        self.waker.register(context.waker());
        match self.woken.swap(0, Ordering::AcqRel) {
            0 => Poll::Pending,
            reason if reason == WakeReason::Move as u8 => Poll::Ready(WakeReason::Move),
            _ => Poll::Ready(WakeReason::Anything),
        }
    }

    /// Returns why the connection was dismissed, or `None` while it is open.
    pub fn farewell(&self) -> Option<Farewell> {
        self.farewell.get().copied()
    }

    pub(super) fn dismiss(&self, farewell: Farewell) {
        self.farewell.get_or_init(|| farewell);
    }
}

//! Reads and writes one transport at the same time.
//!
//! This is the only part of a connection that is polled by hand. Two branches of a `select!` would need the transport
//! split in halves behind a lock, and would write once for each line of a batch.

use std::{
    pin::Pin,
    task::{Context, Poll},
};

use bytes::Buf;

use crate::{
    server::{Input, Received, Transport},
    view::Output,
};

/// With this much unsent, the connection is not read: replies are never dropped, so its sender must wait.
const HIGH_WATER: usize = 16 * 1024;
/// How much work, in moves, a connection does before the others get a turn.
const TURN: usize = 256;

/// Why an [`Exchange`] has stopped.
pub enum Traffic {
    Input(Input),
    /// All output has left, so the news that is due can follow.
    Flushed,
    /// The connection has used up its turn, and must let other tasks run.
    TurnOver,
    EndOfInput,
    Lost,
}

/// A future that moves bytes until the loop has something to do. Dropping it loses nothing.
pub struct Exchange<'a, T> {
    pub transport: &'a mut T,
    pub output: &'a mut Output,
    /// The work done since the connection last waited.
    pub spent: &'a mut usize,
    pub takes_input: bool,
    pub has_news: bool,
}

impl<T: Transport> Future for Exchange<'_, T> {
    type Output = Traffic;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Traffic> {
        let Self { transport, output, spent, takes_input, has_news } = self.get_mut();
        loop {
            // Input goes first, so that the replies to lines that came together leave in one write.
            let was_backed_up = output.remaining() >= HIGH_WATER;
            let mut may_have_more = false;
            if *takes_input && !was_backed_up && **spent < TURN {
                match transport.poll_input(context) {
                    Poll::Ready(Received::Input(input)) => return Poll::Ready(Traffic::Input(input)),
                    Poll::Ready(Received::Lull) => may_have_more = true,
                    Poll::Ready(Received::End) => return Poll::Ready(Traffic::EndOfInput),
                    Poll::Ready(Received::Lost) => return Poll::Ready(Traffic::Lost),
                    Poll::Pending => {}
                }
            }
            match transport.poll_send(context, output) {
                Poll::Ready(Err(_)) => return Poll::Ready(Traffic::Lost),
                // A watcher who is not reading never gets here, and so holds one frame at most.
                Poll::Ready(Ok(())) if *has_news => return Poll::Ready(Traffic::Flushed),
                Poll::Ready(Ok(())) | Poll::Pending => {}
            }
            if std::mem::take(*spent) >= TURN {
                return Poll::Ready(Traffic::TurnOver);
            }
            let has_drained = was_backed_up && output.remaining() < HIGH_WATER;
            if !may_have_more && !has_drained {
                return Poll::Pending;
            }
        }
    }
}

//! What a connection's loop needs from the socket under it. A new way in implements this, and a [`RemoteTerminal`].

use std::{
    io,
    task::{Context, Poll},
};

use super::{RemoteTerminal, input::Input};
use crate::view::Output;

pub enum Received {
    Input(Input),
    /// No more input is likely to be waiting, so the replies should be sent before the next read.
    Lull,
    /// The other side has sent all that it will, and may still be listening.
    End,
    Lost,
}

pub trait Transport: Send {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Received>;

    /// Sends `output`, and is ready when that is empty. What is not sent stays in it, so giving up loses nothing.
    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>>;

    /// Gives the terminal at the other end. A transport without one speaks only JSON.
    fn terminal(&mut self) -> Option<&mut dyn RemoteTerminal> {
        None
    }

    /// Ends the connection so that what was sent arrives. The caller sets the deadline.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

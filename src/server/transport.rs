//! What a connection's loop needs from the socket under it. A new way in implements these two traits.

use std::{
    io,
    task::{Context, Poll},
};

use crate::{server::telnet::Input, view::Output};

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

/// The controls of a student's terminal that the live screen needs.
pub trait RemoteTerminal {
    /// Returns the bytes that ask for each key at once, or `None` if this client can only send whole lines.
    fn request_key_mode(&mut self) -> Option<Vec<u8>>;

    /// Returns the bytes that put the client back in line mode, if it left it.
    fn request_line_mode(&mut self) -> Vec<u8>;

    /// Returns the columns and rows that the client last reported.
    fn window(&self) -> Option<(u16, u16)>;

    /// Returns the line that is being typed.
    fn typed(&self) -> String;
}

//! What the driver needs from a connection, be it a socket or a WebSocket.

use std::{
    io,
    task::{Context, Poll},
};

use crate::{
    view::Output,
    wire::{Input, TelnetCodec},
};

pub trait Transport: Send {
    /// `None` once the other side has nothing more to say.
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Option<io::Result<Input>>>;

    /// Ready when `output` is empty. Whatever is not sent stays in it, so nothing is lost by giving up.
    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>>;

    /// `None` where there is no terminal, and so only JSON.
    fn terminal(&mut self) -> Option<&mut TelnetCodec>;

    /// Ends the connection so that what was sent arrives. The caller sets the deadline.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

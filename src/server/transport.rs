//! What the driver needs from a connection, be it a socket or a WebSocket.

use std::{
    io,
    task::{Context, Poll},
};

use crate::{
    server::telnet::{Input, TelnetCodec},
    view::Output,
};

pub enum Received {
    Input(Input),
    /// What there is to send should go before more is read.
    Lull,
    /// The other side has sent all that it will, and may still be listening.
    End,
    Lost,
}

pub trait Transport: Send {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Received>;

    /// Ready when `output` is empty. Whatever is not sent stays in it, so nothing is lost by giving up.
    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>>;

    /// `None` where there is no terminal, and so only JSON.
    fn terminal(&mut self) -> Option<&mut TelnetCodec>;

    /// Ends the connection so that what was sent arrives. The caller sets the deadline.
    fn close(&mut self) -> impl Future<Output = ()> + Send;
}

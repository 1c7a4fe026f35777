//! An SSH channel as a connection's transport.

use std::{
    io,
    pin::{Pin, pin},
    task::{Context, Poll, ready},
};

use bytes::{Buf, Bytes, BytesMut};
use russh::{ChannelMsg, ChannelReadHalf, ChannelWriteHalf, server::Msg};
use tokio::io::AsyncWrite;

use super::{requests::SessionRequest, terminal::SshTerminal};
use crate::{
    server::{Received, RemoteTerminal, Transport},
    view::Output,
};

/// Russh queues this many of a client's messages, and stops the whole session while the queue is full.
pub const QUEUED_MESSAGES: usize = 64;
/// With this much unread, no more is taken from that queue. The client's window then stays shut, so it must wait.
const MAX_UNREAD: usize = 32 * 1024;
/// Output is sent in pieces of at most this size, each of which becomes one packet.
const PIECE: usize = 16 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Open,
    /// The client has sent all that it will, and is still listening.
    Ended,
    Closed,
}

pub struct SshChannel {
    incoming: ChannelReadHalf,
    outgoing: ChannelWriteHalf<Msg>,
    /// Unlike the session's handle, this writer waits for the client's window.
    writer: Pin<Box<dyn AsyncWrite + Send>>,
    /// The writer must be offered the same bytes again until it has taken them.
    sending: Bytes,
    unread: BytesMut,
    terminal: SshTerminal,
    state: State,
}

impl SshChannel {
    pub fn new(request: SessionRequest) -> Self {
        let (incoming, outgoing) = request.channel.split();
        Self {
            incoming,
            writer: Box::pin(outgoing.make_writer()),
            outgoing,
            sending: Bytes::new(),
            unread: BytesMut::from(&request.first_line[..]),
            terminal: SshTerminal::new(request.terminal),
            state: State::Open,
        }
    }

    /// Empties russh's queue. This is done while sending too, since a queue full of window adjustments would stop the
    /// session of somebody who types during a slow command or a long reply.
    fn receive(&mut self, context: &mut Context<'_>) {
        while self.state != State::Closed
            && self.unread.len() < MAX_UNREAD
            && let Poll::Ready(message) = pin!(self.incoming.wait()).poll(context)
        {
            match message {
                Some(ChannelMsg::Data { data }) => self.unread.extend_from_slice(&data),
                Some(ChannelMsg::WindowChange { col_width, row_height, .. }) => {
                    self.terminal.resize(col_width, row_height);
                }
                Some(ChannelMsg::Eof) => self.state = State::Ended,
                Some(ChannelMsg::Close) | None => self.state = State::Closed,
                Some(_) => {}
            }
        }
    }
}

impl Transport for SshChannel {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Received> {
        self.receive(context);
        if let Some(input) = self.terminal.decode(&mut self.unread) {
            return Poll::Ready(Received::Input(input));
        }
        // The buffer holds no memory while it is empty.
        self.unread = BytesMut::new();
        self.receive(context);
        match self.state {
            _ if !self.unread.is_empty() || self.terminal.has_queued() => Poll::Ready(Received::Lull),
            State::Open => Poll::Pending,
            State::Ended => Poll::Ready(self.terminal.finish().map_or(Received::End, Received::Input)),
            State::Closed => Poll::Ready(Received::Lost),
        }
    }

    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>> {
        let had = (self.unread.len(), self.state, self.terminal.has_queued());
        self.receive(context);
        // What has come just now has woken nobody.
        if had != (self.unread.len(), self.state, self.terminal.has_queued()) {
            context.waker().wake_by_ref();
        }
        while self.sending.has_remaining() || output.has_remaining() {
            if self.state == State::Closed {
                return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
            }
            if self.sending.is_empty() {
                self.sending = if output.chunk().len() == output.remaining() {
                    output.pop().unwrap_or_default()
                } else {
                    output.copy_to_bytes(output.remaining().min(PIECE))
                };
            }
            let piece = &self.sending[..self.sending.len().min(PIECE)];
            let written = ready!(self.writer.as_mut().poll_write(context, piece))?;
            self.sending.advance(written);
        }
        self.sending = Bytes::new();
        Poll::Ready(Ok(()))
    }

    fn terminal(&mut self) -> Option<&mut dyn RemoteTerminal> {
        Some(&mut self.terminal)
    }

    /// Without an exit status, a client would report the end of the session as a failure.
    async fn close(&mut self) {
        if self.outgoing.exit_status(0).await.is_ok() && self.outgoing.eof().await.is_ok() {
            _ = self.outgoing.close().await;
        }
        while self.incoming.wait().await.is_some() {}
    }
}

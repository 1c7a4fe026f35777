//! Answers what an SSH client asks for. It gets one session, which is the hall.
//!
//! Forwarding of ports, sockets and agents has no handler here, and russh refuses whatever has none.

use futures::FutureExt;
use russh::{
    Channel, ChannelId, Error, Pty, Sig,
    server::{Auth, ChannelOpenHandle, Handler, Msg, Session},
};
use tokio::sync::oneshot;

use super::terminal::TerminalRequest;
use crate::{protocol::MAX_LINE_BYTES, text};

/// A session that a client has asked for.
pub struct SessionRequest {
    pub channel: Channel<Msg>,
    pub user: String,
    pub terminal: Option<TerminalRequest>,
    /// The command after the host is the first line. It is never run as a program.
    pub first_line: Vec<u8>,
}

pub struct Requests {
    user: String,
    terminal: Option<TerminalRequest>,
    /// The channel waits here until the client asks for a shell or a command.
    channel: Option<Channel<Msg>>,
    start: Option<oneshot::Sender<SessionRequest>>,
}

impl Requests {
    pub fn new(start: oneshot::Sender<SessionRequest>) -> Self {
        Self { user: String::new(), terminal: None, channel: None, start: Some(start) }
    }

    /// Throws away the copy of a request that russh queues on the channel. Once the session runs, nothing could empty
    /// that queue in time, so a request that only makes sense before it ends the connection.
    fn discard_queued_copy(&mut self) -> Result<(), Error> {
        let channel = self.channel.as_mut().ok_or(Error::RequestDenied)?;
        while let Some(Some(_)) = channel.wait().now_or_never() {}
        Ok(())
    }

    fn refuse(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        self.discard_queued_copy()?;
        session.channel_failure(id)
    }

    fn start(&mut self, id: ChannelId, command: &[u8], session: &mut Session) -> Result<(), Error> {
        self.discard_queued_copy()?;
        let (Some(channel), Some(start)) = (self.channel.take(), self.start.take()) else {
            return Err(Error::RequestDenied);
        };
        // One byte past the limit is enough for the line to be refused as too long.
        let mut first_line = command[..command.len().min(MAX_LINE_BYTES + 1)].to_vec();
        if !first_line.is_empty() {
            first_line.push(b'\n');
        }
        let user = std::mem::take(&mut self.user);
        _ = start.send(SessionRequest { channel, user, terminal: self.terminal.take(), first_line });
        session.channel_success(id)
    }
}

impl Handler for Requests {
    type Error = Error;

    async fn auth_none(&mut self, user: &str) -> Result<Auth, Error> {
        self.user = text::shorten(user);
        Ok(Auth::Accept)
    }

    async fn channel_open_session(
        &mut self,
        channel: Channel<Msg>,
        reply: ChannelOpenHandle,
        _: &mut Session,
    ) -> Result<(), Error> {
        // A reply that is dropped is a refusal.
        if self.start.is_some() {
            self.channel = Some(channel);
            reply.accept().await;
        }
        Ok(())
    }

    async fn pty_request(
        &mut self,
        id: ChannelId,
        terminal_type: &str,
        cols: u32,
        rows: u32,
        _: u32,
        _: u32,
        _: &[(Pty, u32)],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.discard_queued_copy()?;
        self.terminal = Some(TerminalRequest::new(terminal_type, cols, rows));
        session.channel_success(id)
    }

    async fn shell_request(&mut self, id: ChannelId, session: &mut Session) -> Result<(), Error> {
        self.start(id, &[], session)
    }

    async fn exec_request(
        &mut self,
        id: ChannelId,
        command: &[u8],
        session: &mut Session,
    ) -> Result<(), Error> {
        self.start(id, command, session)
    }

    async fn subsystem_request(
        &mut self,
        id: ChannelId,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.refuse(id, session)
    }

    async fn env_request(
        &mut self,
        id: ChannelId,
        _: &str,
        _: &str,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.refuse(id, session)
    }

    async fn x11_request(
        &mut self,
        id: ChannelId,
        _: bool,
        _: &str,
        _: &str,
        _: u32,
        session: &mut Session,
    ) -> Result<(), Error> {
        self.refuse(id, session)
    }

    async fn signal(&mut self, id: ChannelId, signal: Sig, session: &mut Session) -> Result<(), Error> {
        // Only a signal's own name could be long enough to matter in the channel's queue.
        if matches!(signal, Sig::Custom(_)) { self.refuse(id, session) } else { session.channel_failure(id) }
    }
}

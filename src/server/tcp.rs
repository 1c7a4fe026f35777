//! Telnet and netcat connections.

use std::{
    io,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use bytes::Buf;
use futures::StreamExt;
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::{TcpListener, TcpStream},
};
use tokio_util::codec::FramedRead;

use super::{Shared, Transport, drive, listener};
use crate::{
    view::Output,
    wire::{Input, TelnetCodec},
};

/// Most connections send a few bytes now and then, and there may be ten thousand of them.
const READ_BUFFER: usize = 256;

struct Tcp(FramedRead<PastUrgent, TelnetCodec>);

/// Reads until the kernel says that there is no more. Tokio takes a short read to mean that, but a read also stops
/// short at the urgent byte of telnet's Synch, and what came after it would wait for the next key.
struct PastUrgent(TcpStream);

impl AsyncRead for PastUrgent {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        loop {
            ready!(self.0.poll_read_ready(context))?;
            match self.0.try_read_buf(buffer) {
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                read => return Poll::Ready(read.map(drop)),
            }
        }
    }
}

pub async fn accept_terminals(shared: Arc<Shared>, socket: TcpListener) {
    while let Some((stream, peer)) = listener::accept(&shared, &socket).await {
        let transport =
            Tcp(FramedRead::with_capacity(PastUrgent(stream), TelnetCodec::default(), READ_BUFFER));
        shared.tasks.spawn(drive(shared.clone(), transport, peer, false));
    }
}

impl Transport for Tcp {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Option<io::Result<Input>>> {
        self.0.poll_next_unpin(context)
    }

    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>> {
        while output.has_remaining() {
            let stream = Pin::new(&mut self.0.get_mut().0);
            let written = if output.chunk().len() == output.remaining() {
                ready!(stream.poll_write(context, output.chunk())).inspect(|&written| output.advance(written))
            } else {
                ready!(tokio_util::io::poll_write_buf(stream, context, output))
            };
            if written? == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
        }
        Poll::Ready(Ok(()))
    }

    fn terminal(&mut self) -> Option<&mut TelnetCodec> {
        Some(self.0.decoder_mut())
    }

    /// Closing with input unread makes the kernel reset the connection, and the goodbye is lost.
    async fn close(&mut self) {
        if self.0.get_mut().0.shutdown().await.is_ok() {
            _ = tokio::io::copy(self.0.get_mut(), &mut tokio::io::sink()).await;
        }
    }
}

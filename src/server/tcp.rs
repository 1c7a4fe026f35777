//! Telnet and netcat connections.

use std::{
    io,
    mem::MaybeUninit,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll, ready},
};

use bytes::{Buf, BytesMut};
use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf},
    net::{TcpListener, TcpStream},
};
use tokio_util::codec::Decoder;

use super::{JoinOptions, Received, RemoteTerminal, Shared, Transport, listener, serve_connection};
use crate::{server::telnet::TelnetCodec, view::Output};

const READ_BYTES: usize = 2048;

struct Tcp {
    stream: TcpStream,
    codec: TelnetCodec,
    /// The buffer holds no memory while empty, since there may be ten thousand connections that say nothing.
    unread: BytesMut,
    /// A read is forgotten once its bytes are decoded, so that polling an idle connection leaves the codec alone.
    last_read: Option<LastRead>,
}

#[derive(Clone, Copy)]
enum LastRead {
    Full,
    /// Most likely there is no more, so the reply goes before the next read.
    Short,
    End,
}

pub async fn accept_terminals(shared: Arc<Shared>, socket: TcpListener) {
    while let Some((stream, peer)) = listener::accept(&shared, &socket).await {
        listener::limit_send_buffer(&SockRef::from(&stream));
        let options = JoinOptions {
            is_trusted: listener::is_from_this_computer(&stream, peer),
            ..JoinOptions::default()
        };
        let transport =
            Tcp { stream, codec: TelnetCodec::default(), unread: BytesMut::new(), last_read: None };
        shared.tasks.spawn(serve_connection(shared.clone(), transport, peer, &options));
    }
}

impl Tcp {
    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.stream.poll_read_ready(context))?;
        let mut space = [MaybeUninit::uninit(); READ_BYTES];
        let mut bytes = ReadBuf::uninit(&mut space);
        if self.codec.may_be_telnet() {
            // The usual read takes a short one for the last, but the urgent byte of telnet's Synch cuts one short too.
            self.stream.try_read_buf(&mut bytes)?;
        } else {
            ready!(Pin::new(&mut self.stream).poll_read(context, &mut bytes))?;
        }
        self.unread.extend_from_slice(bytes.filled());
        self.last_read = match bytes.filled().len() {
            0 => Some(LastRead::End),
            READ_BYTES => Some(LastRead::Full),
            _ => Some(LastRead::Short),
        };
        Poll::Ready(Ok(()))
    }
}

impl Transport for Tcp {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Received> {
        loop {
            if let Some(last_read) = self.last_read {
                if let Ok(Some(input)) = self.codec.decode(&mut self.unread) {
                    return Poll::Ready(Received::Input(input));
                }
                self.unread = BytesMut::new();
                match last_read {
                    LastRead::Full => self.last_read = None,
                    LastRead::Short => {
                        self.last_read = None;
                        return Poll::Ready(Received::Lull);
                    }
                    LastRead::End => {
                        let last_line = self.codec.decode_eof(&mut self.unread).ok().flatten();
                        return Poll::Ready(last_line.map_or(Received::End, Received::Input));
                    }
                }
            }
            match ready!(self.poll_read(context)) {
                Err(error) if error.kind() != io::ErrorKind::WouldBlock => {
                    return Poll::Ready(Received::Lost);
                }
                Ok(()) | Err(_) => {}
            }
        }
    }

    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>> {
        while output.has_remaining() {
            let stream = Pin::new(&mut self.stream);
            let written = if output.chunk().len() == output.remaining() {
                let written = ready!(stream.poll_write(context, output.chunk()))?;
                output.advance(written);
                written
            } else {
                ready!(tokio_util::io::poll_write_buf(stream, context, output))?
            };
            if written == 0 {
                return Poll::Ready(Err(io::ErrorKind::WriteZero.into()));
            }
        }
        Poll::Ready(Ok(()))
    }

    fn terminal(&mut self) -> Option<&mut dyn RemoteTerminal> {
        Some(&mut self.codec)
    }

    /// Closing with input unread makes the kernel reset the connection, and the goodbye is lost.
    async fn close(&mut self) {
        if self.stream.shutdown().await.is_ok() {
            _ = tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await;
        }
    }
}

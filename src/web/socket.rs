//! The WebSocket, as one more transport for the same connection loop.

use std::{
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    task::{Context, Poll, Wake, Waker, ready},
};

use axum::{
    Extension,
    extract::{
        Query, State,
        ws::{CloseFrame, Message, Utf8Bytes, WebSocket, WebSocketUpgrade, close_code},
    },
    http::HeaderMap,
    response::Response,
};
use bytes::Buf;
use futures::{SinkExt, StreamExt};
use tungstenite::{Error, error::ProtocolError};

use super::{Parameters, Site, desk, guard};
use crate::{
    protocol::MAX_LINE_BYTES,
    server::{Input, JoinOptions, Received, Transport, listener, serve_connection},
    view::Output,
};

/// A message up to this size is refused as a line that is too long. A larger one ends the connection.
const MAX_MESSAGE: usize = 64 * 1024;
/// Room for the longest reply: 200 games of 10x10.
const MAX_UNSENT: usize = 1024 * 1024;

struct Socket {
    socket: WebSocket,
    readiness: Option<Readiness>,
    has_unflushed: bool,
    /// A message has just been read. Its reply goes first, since nothing can be sent once a Close has been read.
    owes_reply: bool,
    has_heard_close: bool,
    /// Why a message could not be read.
    fault: Option<CloseFrame>,
}

/// The library's read is costly even when it finds nothing, and most wakes of a watcher's task come
/// from the hall. So the socket is read only after it has woken the task itself.
struct Readiness {
    signal: Arc<ReadSignal>,
    waker: Waker,
}

struct ReadSignal {
    may_have_input: AtomicBool,
    task: Waker,
}

impl Wake for ReadSignal {
    fn wake(self: Arc<Self>) {
        self.may_have_input.store(true, Ordering::Release);
        self.task.wake_by_ref();
    }
}

impl Readiness {
    fn new(task: &Waker) -> Self {
        let signal = Arc::new(ReadSignal { may_have_input: AtomicBool::new(true), task: task.clone() });
        Self { waker: signal.clone().into(), signal }
    }

    /// Polls for a message. The task that made this `Readiness` must be the caller, since no other is woken.
    fn poll_next(&self, socket: &mut WebSocket) -> Poll<Option<Result<Message, axum::Error>>> {
        if !self.signal.may_have_input.swap(false, Ordering::Acquire) {
            return Poll::Pending;
        }
        let message = ready!(socket.poll_next_unpin(&mut Context::from_waker(&self.waker)));
        self.signal.may_have_input.store(true, Ordering::Release);
        Poll::Ready(message)
    }
}

pub async fn upgrade(
    State(site): State<Site>,
    Extension(peer): Extension<SocketAddr>,
    Extension(handle): Extension<Arc<socket2::Socket>>,
    Query(query): Query<Parameters>,
    headers: HeaderMap,
    request: WebSocketUpgrade,
) -> Response {
    listener::limit_send_buffer(&handle);
    let options = JoinOptions {
        is_wall: query.get("wall").is_some(),
        is_trusted: guard::is_from_this_computer(&site.addresses, peer, &headers)
            || desk::is_signed_in(&site, &headers),
        room: query.room().into(),
        ..JoinOptions::default()
    };
    let peer = guard::client_address(&site.addresses, peer, &headers);
    request
        .protocols([desk::PROTOCOL])
        .read_buffer_size(1024)
        .write_buffer_size(4096)
        .max_write_buffer_size(MAX_UNSENT)
        .max_frame_size(MAX_MESSAGE)
        .max_message_size(MAX_MESSAGE)
        .on_upgrade(move |socket| {
            let socket = Socket {
                socket,
                readiness: None,
                has_unflushed: false,
                owes_reply: false,
                has_heard_close: false,
                fault: None,
            };
            site.shared.tasks.track_future(serve_connection(site.shared.clone(), socket, peer, &options))
        })
}

/// Returns the frame that explains a read error, or `None` for a failure of the network, which leaves nobody to tell.
fn close_frame(error: axum::Error) -> Option<CloseFrame> {
    let (code, reason) = match *error.into_inner().downcast().ok()? {
        Error::Capacity(_) => (close_code::SIZE, "A message has at most 64 KB."),
        Error::Utf8(_) => (close_code::INVALID, "A text message must be UTF-8."),
        Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => return None,
        Error::Protocol(_) => (close_code::PROTOCOL, "That frame breaks the WebSocket protocol."),
        _ => return None,
    };
    Some(CloseFrame { code, reason: reason.into() })
}

impl Transport for Socket {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Received> {
        let line = |bytes: &[u8]| match bytes.trim_ascii_end() {
            bytes if bytes.len() > MAX_LINE_BYTES => Input::TooLong,
            bytes => Input::Line(String::from_utf8_lossy(bytes).into_owned()),
        };
        if std::mem::take(&mut self.owes_reply) {
            return Poll::Ready(Received::Lull);
        }
        let readiness = self.readiness.get_or_insert_with(|| Readiness::new(context.waker()));
        let message = ready!(readiness.poll_next(&mut self.socket));
        self.owes_reply = true;
        // The library may have queued an answer to a ping or a Close.
        self.has_unflushed = true;
        Poll::Ready(match message {
            Some(Ok(Message::Text(text))) => Received::Input(line(text.as_bytes())),
            Some(Ok(Message::Binary(bytes))) => Received::Input(line(&bytes)),
            // An empty line does nothing, but it counts towards the connection's turn.
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => Received::Input(line(b"")),
            Some(Ok(Message::Close(_))) | None => {
                self.has_heard_close = true;
                Received::End
            }
            Some(Err(error)) => {
                self.fault = close_frame(error);
                if self.fault.is_some() { Received::End } else { Received::Lost }
            }
        })
    }

    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>> {
        if self.has_heard_close {
            *output = Output::default();
        }
        while output.has_remaining() {
            ready!(self.socket.poll_ready_unpin(context)).map_err(io::Error::other)?;
            let line = output.pop().unwrap_or_default();
            let text =
                Utf8Bytes::try_from(line.slice_ref(line.trim_ascii_end())).map_err(io::Error::other)?;
            self.socket.start_send_unpin(Message::Text(text)).map_err(io::Error::other)?;
            self.has_unflushed = true;
        }
        if self.has_unflushed {
            ready!(self.socket.poll_flush_unpin(context)).map_err(io::Error::other)?;
            self.has_unflushed = false;
        }
        Poll::Ready(Ok(()))
    }

    async fn close(&mut self) {
        let Some(fault) = self.fault.take() else {
            if self.socket.close().await.is_ok() {
                while let Some(Ok(_)) = self.socket.next().await {}
            }
            return;
        };
        if self.socket.send(Message::Close(Some(fault))).await.is_ok() {
            // The rest of the bad message stays unread, so hanging up at once would reset the connection.
            std::future::pending().await
        }
    }
}

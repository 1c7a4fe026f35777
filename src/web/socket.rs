//! The WebSocket, as one more transport for the same driver.

use std::{
    io,
    net::SocketAddr,
    task::{Context, Poll, ready},
};

use axum::{
    Extension,
    extract::{
        RawQuery, State,
        ws::{Message, Utf8Bytes, WebSocket, WebSocketUpgrade},
    },
    response::Response,
};
use bytes::Buf;
use futures::{SinkExt, StreamExt};

use super::Site;
use crate::{
    protocol::MAX_LINE_BYTES,
    server::{Transport, drive},
    view::Output,
    wire::{Input, TelnetCodec},
};

/// A message up to this size is refused as a line that is too long. A larger one ends the connection.
const MAX_MESSAGE: usize = 64 * 1024;
/// Room for the longest reply: 200 games of 10x10.
const MAX_UNSENT: usize = 1024 * 1024;

struct Socket(WebSocket);

pub async fn upgrade(
    State(site): State<Site>,
    Extension(peer): Extension<SocketAddr>,
    RawQuery(query): RawQuery,
    request: WebSocketUpgrade,
) -> Response {
    let wall = query.as_deref() == Some("wall");
    request
        .read_buffer_size(1024)
        .write_buffer_size(4096)
        .max_write_buffer_size(MAX_UNSENT)
        .max_frame_size(MAX_MESSAGE)
        .max_message_size(MAX_MESSAGE)
        .on_upgrade(move |socket| {
            site.shared.tasks.track_future(drive(site.shared.clone(), Socket(socket), peer, wall))
        })
}

impl Transport for Socket {
    fn poll_input(&mut self, context: &mut Context<'_>) -> Poll<Option<io::Result<Input>>> {
        let line = |bytes: &[u8]| match bytes.trim_ascii_end() {
            bytes if bytes.len() > MAX_LINE_BYTES => Input::TooLong,
            bytes => Input::Line(String::from_utf8_lossy(bytes).into_owned()),
        };
        Poll::Ready(match ready!(self.0.poll_next_unpin(context)) {
            Some(Ok(Message::Text(text))) => Some(Ok(line(text.as_bytes()))),
            Some(Ok(Message::Binary(bytes))) => Some(Ok(line(&bytes))),
            // An empty line does nothing, but it counts towards the connection's turn.
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => Some(Ok(line(b""))),
            Some(Ok(Message::Close(_))) | None => None,
            Some(Err(error)) => Some(Err(io::Error::other(error))),
        })
    }

    fn poll_send(&mut self, context: &mut Context<'_>, output: &mut Output) -> Poll<io::Result<()>> {
        while output.has_remaining() {
            ready!(self.0.poll_ready_unpin(context)).map_err(io::Error::other)?;
            let line = output.pop().unwrap_or_default();
            let text =
                Utf8Bytes::try_from(line.slice_ref(line.trim_ascii_end())).map_err(io::Error::other)?;
            self.0.start_send_unpin(Message::Text(text)).map_err(io::Error::other)?;
        }
        self.0.poll_flush_unpin(context).map_err(io::Error::other)
    }

    fn terminal(&mut self) -> Option<&mut TelnetCodec> {
        None
    }

    async fn close(&mut self) {
        if self.0.close().await.is_ok() {
            while let Some(Ok(_)) = self.0.next().await {}
        }
    }
}

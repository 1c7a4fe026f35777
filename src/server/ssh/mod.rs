//! SSH as a way into the hall. Nobody needs a key or a password, and nothing but the hall is on offer.
//!
//! It is a third transport under the same loop, with telnet's line editor. russh runs in the connection's own task.

mod channel;
mod handshakes;
pub mod host_key;
mod requests;
mod terminal;

use std::{net::SocketAddr, pin::pin, sync::Arc, time::Duration};

use russh::{MethodKind, MethodSet, SshId, keys::PrivateKey, server::Config};
use socket2::SockRef;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::oneshot,
    time::timeout,
};

use super::{JoinOptions, Shared, listener, serve_connection};
use channel::SshChannel;
use handshakes::{Handshake, Handshakes};
use requests::Requests;

/// A client has this long to ask for its session. On a first visit, a person reads the host key's question meanwhile.
const HANDSHAKE_TIME: Duration = Duration::from_secs(120);
/// After its channel has closed, a client gets this long to hang up by itself, which it then reports as no error.
const HANG_UP_TIME: Duration = Duration::from_millis(500);
/// A client may send this many bytes that the hall has not read.
const WINDOW: u32 = 8 * 1024;

/// What the class is told of the SSH port.
#[derive(Debug, Clone)]
pub struct SshPort {
    pub address: SocketAddr,
    pub fingerprint: String,
}

impl SshPort {
    pub fn command(&self, host: &str) -> String {
        format!("ssh -p {} {host}", self.address.port())
    }
}

fn config(host_key: PrivateKey) -> Config {
    let mut config = Config::default();
    config.server_id = SshId::Standard("SSH-2.0-Puzzlehall".into());
    config.methods = MethodSet::from(&[MethodKind::None][..]);
    config.keys = vec![host_key];
    config.max_channels = 1;
    config.window_size = WINDOW;
    config.maximum_packet_size = WINDOW;
    config.channel_buffer_size = channel::QUEUED_MESSAGES;
    // With one message in this queue, a client that has stopped reading holds one frame, as over TCP.
    config.event_buffer_size = 1;
    // A spectator may be silent for a whole lesson. TCP's keepalive finds a laptop that has gone.
    config.inactivity_timeout = None;
    config
}

pub async fn accept(shared: Arc<Shared>, socket: TcpListener, host_key: PrivateKey) {
    let config = Arc::new(config(host_key));
    let mut handshakes = Handshakes::default();
    while let Some((stream, peer)) = listener::accept(&shared, &socket).await {
        listener::limit_send_buffer(&SockRef::from(&stream));
        if let Some(handshake) = handshakes.begin(&shared, peer) {
            shared.tasks.spawn(serve(shared.clone(), config.clone(), stream, peer, handshake));
        }
    }
}

/// Runs russh's session and the hall's loop in one task. Whichever ends first ends the other.
async fn serve(
    shared: Arc<Shared>,
    config: Arc<Config>,
    stream: TcpStream,
    peer: SocketAddr,
    handshake: Handshake,
) {
    let is_trusted = listener::is_from_this_computer(&stream, peer);
    let (sender, requested) = oneshot::channel();
    let mut session = pin!(async {
        if let Ok((_, session)) = russh::server::start_stream(config, stream, Requests::new(sender)).await {
            _ = session.await;
        }
    });
    let request = tokio::select! {
        () = handshake.take_turns(session.as_mut()) => return,
        () = handshake.dismissed() => return,
        requested = timeout(HANDSHAKE_TIME, requested) => match requested {
            Ok(Ok(request)) => request,
            Ok(Err(_)) | Err(_) => return,
        },
    };
    drop(handshake);
    let options = JoinOptions {
        is_trusted,
        name: request.user.clone(),
        opens_screen: request.terminal.is_some(),
        ..JoinOptions::default()
    };
    let connection = serve_connection(shared, SshChannel::new(request), peer, &options);
    tokio::select! {
        biased;
        () = connection => {
            _ = timeout(HANG_UP_TIME, session).await;
        }
        () = &mut session => {}
    }
}

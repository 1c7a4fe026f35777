//! Listening sockets, and the options that each connection gets.

use std::{
    collections::BTreeSet,
    io,
    net::SocketAddr,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use socket2::{SockRef, Socket, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::Shared;

/// The queue of connections to accept is long, because a whole class connects when the teacher says "now".
const BACKLOG: u32 = 4096;
const SEND_BUFFER: usize = 16 * 1024;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// A computer that connects to one of its own addresses does so from that same address.
pub fn is_from_this_computer(stream: &TcpStream, peer: SocketAddr) -> bool {
    stream.local_addr().is_ok_and(|own| own.ip() == peer.ip())
}

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let a second server take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    // Telnet's Synch marks one byte as urgent. Set here, it holds from a connection's very first byte.
    try_option("urgent data inline", SockRef::from(&socket).set_out_of_band_inline(true));
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// Returns the next connection, or `None` once the server stops.
pub async fn accept(shared: &Arc<Shared>, listener: &TcpListener) -> Option<(TcpStream, SocketAddr)> {
    let mut warned = false;
    loop {
        match shared.stopping.run_until_cancelled(listener.accept()).await? {
            Ok((stream, peer)) => {
                tune(&stream);
                return Some((stream, peer));
            }
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::ConnectionAborted | io::ErrorKind::ConnectionReset
                ) => {}
            // The cause is most likely the limit on open files, so trying again at once would spin.
            Err(error) => {
                if !std::mem::replace(&mut warned, true) {
                    shared
                        .with_hall(|hall| hall.log(|| format!("cannot accept connections for now: {error}")));
                }
                tokio::time::sleep(ACCEPT_RETRY).await;
            }
        }
    }
}

/// Caps the send buffer of a connection that is sent boards. The kernel would otherwise queue megabytes for a suspended
/// client, which would then replay stale boards. A download must not be capped, since it would crawl.
pub fn limit_send_buffer(socket: &Socket) {
    try_option("send buffer", socket.set_send_buffer_size(SEND_BUFFER));
}

fn tune(stream: &TcpStream) {
    let socket = SockRef::from(stream);
    try_option("no delay", stream.set_nodelay(true));
    // Keepalive stops routers from dropping a quiet watcher, and finds idle laptops that have gone.
    let keepalive =
        TcpKeepalive::new().with_time(Duration::from_secs(30)).with_interval(Duration::from_secs(10));
    try_option("keepalive", socket.set_tcp_keepalive(&keepalive));
    // The count is set separately, because older Windows refuses it and would then lose the other settings too.
    try_option("keepalive count", socket.set_tcp_keepalive(&keepalive.with_retries(7)));
}

/// Logs the first refusal of each option, and returns whether it logged. A connection works without any of them.
fn try_option(name: &'static str, outcome: io::Result<()>) -> bool {
    static REFUSED: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let Err(error) = outcome else { return false };
    let is_new = REFUSED.lock().unwrap_or_else(PoisonError::into_inner).insert(name);
    if is_new {
        tracing::warn!("this system refuses the socket option \"{name}\", so the hall goes without: {error}");
    }
    is_new
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_refused_option_is_logged_once() {
        let logged = ["a", "a", "b"].map(|name| try_option(name, Err(io::ErrorKind::Unsupported.into())));
        assert_eq!(logged, [true, false, true]);
    }
}

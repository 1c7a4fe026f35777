//! Listening sockets, and the options that each connection gets.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream};

use super::Shared;

/// A whole class connects when the teacher says "now".
const BACKLOG: u32 = 4096;
/// Left alone, the kernel queues megabytes for a suspended client, which would then replay stale boards.
const SEND_BUFFER: usize = 16 * 1024;
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

pub fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let a second server take the port.
    socket.set_reuseaddr(cfg!(unix))?;
    // Telnet's Synch marks one byte as urgent. Set here, it holds from a connection's very first byte.
    SockRef::from(&socket).set_out_of_band_inline(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// The next connection, or `None` once the server stops.
pub async fn accept(shared: &Arc<Shared>, listener: &TcpListener) -> Option<(TcpStream, SocketAddr)> {
    let mut warned = false;
    loop {
        match shared.stopping.run_until_cancelled(listener.accept()).await? {
            Ok((stream, peer)) if tune(&stream).is_ok() => return Some((stream, peer)),
            Ok(_) => {}
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::ConnectionAborted | io::ErrorKind::ConnectionReset
                ) => {}
            // Most likely the file limit. Trying again at once would spin.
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

fn tune(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let socket = SockRef::from(stream);
    socket.set_send_buffer_size(SEND_BUFFER)?;
    // Keeps routers from dropping a quiet watcher, and finds idle laptops that have gone.
    socket.set_tcp_keepalive(
        &TcpKeepalive::new()
            .with_time(Duration::from_secs(30))
            .with_interval(Duration::from_secs(10))
            .with_retries(7),
    )
}

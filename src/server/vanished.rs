//! Finds connections whose other end has gone without a word, as a closed laptop does.
//!
//! Keepalive finds a connection that is sent nothing. If data is waiting, Linux resends it for a quarter of an hour.
//! `TCP_USER_TIMEOUT` would cut that short, but Linux also applies it to a peer that answers every probe with a full
//! window. A suspended `nc` would then be dropped as soon as the timeout had passed, even with keepalive on. So this
//! module reads the kernel's table of connections, which tells the two apart. Other systems have no such file, and
//! give up by their own rules.

use std::{
    collections::{HashMap, HashSet},
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use super::Shared;
use crate::{
    game::ConnectionId,
    hall::{Farewell, departures},
};

const TABLES: [&str; 2] = ["/proc/net/tcp", "/proc/net/tcp6"];
const SWEEP: Duration = Duration::from_secs(10);
/// A peer is dropped after this many silent sweeps in a row, which leaves time for Wi-Fi to come back.
const SILENT_SWEEPS: u8 = 9;
/// A peer counts as silent after this many resends in a row. A bad link needs two or three now and then.
const RESENDS: u32 = 5;
const ESTABLISHED: &str = "01";

struct Peer {
    connection: ConnectionId,
    silent_sweeps: u8,
}

/// The connections from other computers. One that has closed is forgotten at the next sweep.
#[derive(Default)]
pub struct Peers(Mutex<HashMap<SocketAddr, Peer>>);

impl Peers {
    pub fn add(&self, address: SocketAddr, connection: ConnectionId) {
        let ip = address.ip().to_canonical();
        if !ip.is_loopback() {
            self.lock().insert(SocketAddr::new(ip, address.port()), Peer { connection, silent_sweeps: 0 });
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<SocketAddr, Peer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts one sweep, and returns the connections that have now been silent for too long.
    fn count_sweep(&self, silent: &HashSet<SocketAddr>) -> Vec<ConnectionId> {
        let mut gone = Vec::new();
        for (address, peer) in self.lock().iter_mut() {
            peer.silent_sweeps =
                if silent.contains(address) { peer.silent_sweeps.saturating_add(1) } else { 0 };
            if peer.silent_sweeps >= SILENT_SWEEPS {
                gone.push(peer.connection);
            }
        }
        gone
    }
}

pub async fn drop_vanished(shared: Arc<Shared>) {
    while shared.stopping.run_until_cancelled(tokio::time::sleep(SWEEP)).await.is_some() {
        if shared.peers.lock().is_empty() {
            continue;
        }
        let read =
            || silent_in(&TABLES.map(|path| std::fs::read_to_string(path).unwrap_or_default()).concat());
        let gone = shared.peers.count_sweep(&tokio::task::spawn_blocking(read).await.unwrap_or_default());
        shared.with_hall(|hall| {
            for connection in gone {
                departures::drop_connection(hall, connection, Farewell::Silent);
            }
            shared.peers.lock().retain(|_, peer| hall.people().connections.get(peer.connection).is_some());
        });
    }
}

/// Returns the peers that have not answered data, or a probe of their full window.
fn silent_in(table: &str) -> HashSet<SocketAddr> {
    let mut silent = HashSet::new();
    for line in table.lines() {
        let fields: Vec<&str> = line.split_whitespace().collect();
        if let [_, _, peer, ESTABLISHED, _, _, resends, _, probes, ..] = fields[..]
            && (u32::from_str_radix(resends, 16).is_ok_and(|count| count >= RESENDS) || probes != "0")
        {
            silent.extend(read_address(peer));
        }
    }
    silent
}

/// The kernel prints an address as 32-bit words in this computer's byte order.
fn read_address(field: &str) -> Option<SocketAddr> {
    let (words, port) = field.split_once(':')?;
    let mut bytes = Vec::new();
    for start in (0..words.len()).step_by(8) {
        bytes.extend(u32::from_str_radix(words.get(start..start + 8)?, 16).ok()?.to_ne_bytes());
    }
    let ip = match <[u8; 4]>::try_from(&bytes[..]) {
        Ok(four) => IpAddr::from(four),
        Err(_) => IpAddr::from(<[u8; 16]>::try_from(&bytes[..]).ok()?),
    };
    Some(SocketAddr::new(ip.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}

#[cfg(all(test, target_endian = "little"))]
mod tests {
    use super::*;

    /// A table whose peers are a closed laptop, a suspended nc, a bad link, and a suspended nc on a closed laptop.
    const TABLE: &str = "\
  sl  local_address rem_address   st tx_queue rx_queue tr tm->when retrnsmt   uid  timeout inode
   0: 0100000A:0913 0200000A:0001 01 00000A10:00000000 01:000004F0 00000007     0        0 101 2
   1: 0100000A:0913 0200000A:0002 01 00007F00:00000000 04:00000A2C 00000000     0        0 102 2
   2: 0100000A:0913 0200000A:0003 01 00000120:00000000 01:00000020 00000002     0        0 103 2
   0: 0000000000000000FFFF00000100000A:0913 0000000000000000FFFF00000200000A:0004 01 00007F00:00000000 04:00000A2C 00000000 0 3 104 2";

    #[test]
    fn only_a_peer_that_stays_silent_is_given_up() {
        let peers = Peers::default();
        for port in 1..=4 {
            peers.add(([10, 0, 0, 2], port).into(), ConnectionId(port.into()));
        }
        let silent = silent_in(TABLE);
        for answers_again in [true, false] {
            for _ in 1..SILENT_SWEEPS {
                assert_eq!(peers.count_sweep(&silent), []);
            }
            if answers_again {
                assert_eq!(peers.count_sweep(&HashSet::new()), []);
            }
        }
        let mut gone = peers.count_sweep(&silent);
        gone.sort_unstable();
        assert_eq!(gone, [ConnectionId(1), ConnectionId(4)]);
    }
}

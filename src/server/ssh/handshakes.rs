//! Connections that have yet to ask for a session. They count against the hall's limits from their first byte.

use std::{
    collections::VecDeque,
    net::{IpAddr, SocketAddr},
    pin::Pin,
    sync::Arc,
};

use futures::{pending, poll};
use rustc_hash::FxHashMap;
use tokio::{sync::Mutex, task::yield_now};

use crate::{
    hall::{Farewell, Link, arrivals, departures},
    server::{Admission, Shared},
};

/// Each handshake can make russh set aside a quarter of a megabyte, so they have a lower limit than connections.
const MAX_HANDSHAKES: usize = 1024;

/// A handshake's place in the hall, which is given up when this is dropped.
pub struct Handshake {
    shared: Arc<Shared>,
    link: Link,
    turn: Arc<Mutex<()>>,
    _admission: Admission,
}

impl Handshake {
    /// Drives a session while no other handshake is at work. A key exchange takes half a millisecond, so a class that
    /// logs in at once would otherwise fill every thread's queue, ahead of the moves of those who are playing.
    pub async fn take_turns(&self, mut session: Pin<&mut impl Future<Output = ()>>) {
        loop {
            let turn = self.turn.lock().await;
            yield_now().await;
            if poll!(session.as_mut()).is_ready() {
                return;
            }
            drop(turn);
            pending!();
        }
    }

    /// Waits until the handshake must give way, or the server stops.
    pub async fn dismissed(&self) {
        while self.link.wakeup.farewell().is_none() {
            self.link.wakeup.woken().await;
        }
    }
}

impl Drop for Handshake {
    fn drop(&mut self) {
        self.shared.with_hall(|hall| departures::close_connection(hall, self.link.id, Farewell::Quit));
    }
}

#[derive(Default)]
pub struct Handshakes {
    /// Each address has its oldest handshake first.
    by_address: FxHashMap<IpAddr, VecDeque<Link>>,
    turn: Arc<Mutex<()>>,
}

impl Handshakes {
    /// Returns `None` if the hall has no place for this connection.
    pub fn begin(&mut self, shared: &Arc<Shared>, peer: SocketAddr) -> Option<Handshake> {
        let admission = shared.admit(peer.ip())?;
        let oldest = self.take_oldest_if_full();
        let link = shared.with_hall(|hall| {
            if let Some(oldest) = oldest {
                departures::close_connection(hall, oldest.id, Farewell::Full);
            }
            arrivals::begin_handshake(hall, &peer.ip().to_canonical().to_string()).ok()
        })?;
        self.by_address.entry(peer.ip()).or_default().push_back(link.clone());
        Some(Handshake { shared: shared.clone(), link, turn: self.turn.clone(), _admission: admission })
    }

    /// Takes the oldest handshake of the address that has most, if the limit is reached.
    fn take_oldest_if_full(&mut self) -> Option<Link> {
        self.by_address.retain(|_, links| {
            links.retain(|link| link.wakeup.farewell().is_none());
            !links.is_empty()
        });
        if self.by_address.values().map(VecDeque::len).sum::<usize>() < MAX_HANDSHAKES {
            return None;
        }
        self.by_address.values_mut().max_by_key(|links| links.len())?.pop_front()
    }
}

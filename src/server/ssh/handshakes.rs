//! Connections that have yet to ask for a session. They count against the hall's limits from their first byte.

use std::{
    collections::VecDeque,
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use rustc_hash::FxHashMap;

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
    _admission: Admission,
}

impl Handshake {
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

/// The handshakes from each address, oldest first.
#[derive(Default)]
pub struct Handshakes(FxHashMap<IpAddr, VecDeque<Link>>);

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
        self.0.entry(peer.ip()).or_default().push_back(link.clone());
        Some(Handshake { shared: shared.clone(), link, _admission: admission })
    }

    /// Takes the oldest handshake of the address that has most, if the limit is reached.
    fn take_oldest_if_full(&mut self) -> Option<Link> {
        self.0.retain(|_, links| {
            links.retain(|link| link.wakeup.farewell().is_none());
            !links.is_empty()
        });
        if self.0.values().map(VecDeque::len).sum::<usize>() < MAX_HANDSHAKES {
            return None;
        }
        self.0.values_mut().max_by_key(|links| links.len())?.pop_front()
    }
}

//! A connection's place in the hall, which is given up however its task ends.

use std::{net::SocketAddr, sync::Arc};

use crate::{
    hall::{
        Farewell, Link,
        arrivals::{self, Arrival},
        departures,
    },
    server::{Admission, Shared},
};

/// What a new connection asks to be.
#[derive(Default)]
pub struct JoinOptions {
    /// A wall only watches.
    pub is_wall: bool,
    /// See [`Arrival::is_trusted`].
    pub is_trusted: bool,
    /// An empty name stands for `main`.
    pub room: String,
    /// The member takes this name if `name` would allow it.
    pub name: String,
    pub opens_screen: bool,
}

pub struct Presence {
    pub shared: Arc<Shared>,
    pub link: Link,
    pub peer: SocketAddr,
    _admission: Admission,
}

impl Presence {
    pub fn take(shared: Arc<Shared>, peer: SocketAddr, options: &JoinOptions) -> Result<Self, Farewell> {
        let admission = shared.admit(peer.ip()).ok_or(Farewell::Full)?;
        let address = peer.ip().to_canonical().to_string();
        let arrival = Arrival {
            address: &address,
            room: &options.room,
            is_wall: options.is_wall,
            is_trusted: options.is_trusted,
        };
        let link = shared.with_hall_for(Some(peer), |hall| arrivals::arrive(hall, arrival))?;
        shared.peers.add(peer, link.id);
        Ok(Self { shared, link, peer, _admission: admission })
    }

    /// Takes the connection out of the hall, and keeps its member for `resume`.
    pub fn detach(&self) {
        self.shared.with_hall_for(Some(self.peer), |hall| {
            departures::drop_connection(hall, self.link.id, Farewell::Quit)
        });
    }
}

impl Drop for Presence {
    fn drop(&mut self) {
        self.detach();
    }
}

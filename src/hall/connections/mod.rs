//! Who is on the line: how to wake them, what waits for them, what they may spend, and a teacher's rights.
//!
//! Nothing here is saved. A wall display is only a connection, with no member behind it.

mod allowances;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use allowances::Allowance;
pub use allowances::Cost;
use rustc_hash::FxHashMap;

use super::{Bell, Event, Farewell, RaceView, Refusal};
use crate::game::{ConnectionId, GameId, PlayerId, Time};

/// Chat and notices that wait for a connection that is not reading.
const INBOX: usize = 64;
/// A younger connection may be the same person, back for a fresh allowance.
const SETTLED_AFTER: Duration = Duration::from_secs(10);

/// A task's hold on its connection. It is void once its bell has a farewell.
#[derive(Debug)]
pub struct Link {
    pub id: ConnectionId,
    pub bell: Arc<Bell>,
}

/// What waits for a connection. Only the inbox may lose things.
#[derive(Debug, Default)]
pub struct Mail {
    pub inbox: VecDeque<Event>,
    /// A game that the member has been given without asking.
    pub dealt: Option<GameId>,
    pub race_result: Option<Box<RaceView>>,
}

#[derive(Debug)]
pub struct Connection {
    bell: Arc<Bell>,
    /// `None` for a wall.
    member: Option<PlayerId>,
    teacher: bool,
    arrived: Time,
    mail: Mail,
    /// Boxed, so that what every frame reads spans fewer cache lines.
    allowance: Box<Allowance>,
}

impl Connection {
    pub fn member(&self) -> Option<PlayerId> {
        self.member
    }

    pub fn is_teacher(&self) -> bool {
        self.teacher
    }

    pub fn bell(&self) -> &Arc<Bell> {
        &self.bell
    }

    pub fn is_settled(&self, now: Time) -> bool {
        now >= self.arrived + SETTLED_AFTER
    }
}

#[derive(Debug, Default)]
pub struct Connections {
    connections: FxHashMap<ConnectionId, Box<Connection>>,
    /// Those that have sent no command, oldest first.
    silent: BTreeSet<ConnectionId>,
    last_number: u64,
    /// The allowance of the hall as a whole.
    shared: Allowance,
    to_ring: Vec<Arc<Bell>>,
}

impl Connections {
    pub fn len(&self) -> usize {
        self.connections.len()
    }

    pub fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.connections.get(&id).map(Box::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ConnectionId, &Connection)> {
        self.connections.iter().map(|(&id, connection)| (id, connection.as_ref()))
    }

    pub fn member_of(&self, id: ConnectionId) -> Option<PlayerId> {
        self.get(id)?.member
    }

    pub fn is_teacher(&self, id: ConnectionId) -> bool {
        self.get(id).is_some_and(Connection::is_teacher)
    }

    pub fn oldest_silent(&self) -> Option<ConnectionId> {
        self.silent.first().copied()
    }

    pub fn open(&mut self, member: Option<PlayerId>, now: Time) -> Link {
        self.last_number += 1;
        let link = Link { id: ConnectionId(self.last_number), bell: Arc::default() };
        let connection = Connection {
            bell: link.bell.clone(),
            member,
            teacher: false,
            arrived: now,
            mail: Mail::default(),
            allowance: Box::default(),
        };
        self.connections.insert(link.id, Box::new(connection));
        self.silent.insert(link.id);
        link
    }

    pub fn close(&mut self, id: ConnectionId, farewell: Farewell) {
        self.silent.remove(&id);
        if let Some(connection) = self.connections.remove(&id) {
            connection.bell.dismiss(farewell);
            self.to_ring.push(connection.bell);
        }
    }

    pub fn note_spoken(&mut self, id: ConnectionId) {
        self.silent.remove(&id);
    }

    /// The connection is now another member's. Neither the old one's mail nor a teacher's rights carry over.
    pub fn hand_to(&mut self, id: ConnectionId, member: PlayerId) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.member = Some(member);
            connection.teacher = false;
            connection.mail = Mail::default();
        }
    }

    pub fn make_teacher(&mut self, id: ConnectionId) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.teacher = true;
        }
    }

    pub fn ring(&mut self, id: ConnectionId) {
        self.post(id);
    }

    /// The mail of a connection that is woken to read it.
    fn post(&mut self, id: ConnectionId) -> Option<&mut Mail> {
        let connection = self.connections.get_mut(&id)?;
        self.to_ring.push(connection.bell.clone());
        Some(&mut connection.mail)
    }

    /// A full inbox loses its oldest chat, or else its oldest notice.
    pub fn tell(&mut self, id: ConnectionId, event: Event) {
        let Some(Mail { inbox, .. }) = self.post(id) else { return };
        if inbox.len() >= INBOX {
            let oldest_chat = inbox.iter().position(|event| matches!(event, Event::Say(_)));
            inbox.remove(oldest_chat.unwrap_or(0));
        }
        inbox.push_back(event);
    }

    pub fn set_dealt(&mut self, id: ConnectionId, game: Option<GameId>) {
        if let Some(mail) = self.post(id) {
            mail.dealt = game;
        }
    }

    pub fn tell_result(&mut self, id: ConnectionId, result: Box<RaceView>) {
        if let Some(mail) = self.post(id) {
            mail.race_result = Some(result);
        }
    }

    pub fn take_mail(&mut self, id: ConnectionId) -> Option<Mail> {
        self.connections.get_mut(&id).map(|connection| std::mem::take(&mut connection.mail))
    }

    /// The bells to ring once the hall is unlocked.
    pub fn take_bells(&mut self) -> Vec<Arc<Bell>> {
        std::mem::take(&mut self.to_ring)
    }

    /// A teacher is never refused.
    pub fn charge(&mut self, id: ConnectionId, cost: Cost, now: Time) -> Result<(), Refusal> {
        match self.connections.get_mut(&id) {
            Some(connection) if !connection.teacher => {
                let newcomer = !connection.is_settled(now);
                connection.allowance.spend(&mut self.shared, cost, newcomer, now)
            }
            Some(_) | None => Ok(()),
        }
    }

    /// For what no one connection pays for.
    pub fn hall_allows(&mut self, cost: Cost, now: Time) -> bool {
        self.shared.allows(cost, now)
    }

    pub fn key_delay(&self, id: ConnectionId, now: Time) -> Result<Duration, Refusal> {
        self.get(id)
            .map_or(Ok(Duration::ZERO), |connection| connection.allowance.key_delay(&self.shared, now))
    }

    pub fn note_wrong_key(&mut self, id: ConnectionId, now: Time) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.allowance.note_wrong_key(&mut self.shared, now);
        }
    }
}

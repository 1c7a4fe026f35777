//! The open connections: how to wake each, its pending messages, its rate limits, and whether it is a teacher's.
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

use rustc_hash::FxHashMap;

use crate::{
    course::AssignmentId,
    game::{AddressHash, ConnectionId, GameId, Player, PlayerId, QuotaOwner, RoomId, Time, shares::Shares},
    hall::{Event, Farewell, RaceView, Wakeup},
    protocol::Refusal,
};

pub use allowances::Cost;
use allowances::{Allowance, SharedAllowance};

/// The most chat lines and notices that are queued for a connection that is not reading.
const INBOX: usize = 64;
/// A connection younger than this counts as a newcomer, since it may be somebody back for a fresh allowance.
const SETTLED_AFTER: Duration = Duration::from_secs(10);

/// How long a teacher has to confirm an irreversible action.
const CONFIRM_WITHIN: Duration = Duration::from_secs(60);

/// What a connection would lose by giving way to another from its address.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EvictionRank {
    /// The connection is still setting up its encryption.
    Handshake,
    /// The connection is waiting at a closed door.
    Outside,
    /// The connection has sent no command.
    Silent,
    Active,
}

/// An action that a teacher must confirm by asking for it twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Irreversible {
    ClearOut(AddressHash),
    Delete(AssignmentId),
}

/// A task's handle to its connection. The handle is void once its wakeup has a farewell.
#[derive(Debug, Clone)]
pub struct Link {
    pub id: ConnectionId,
    pub wakeup: Arc<Wakeup>,
}

/// The messages that wait for a connection. The inbox may drop some, but a dealt game or a result is kept.
#[derive(Debug, Default)]
pub struct Mail {
    pub inbox: VecDeque<Event>,
    /// A game that the member has been given without asking.
    pub dealt: Option<GameId>,
    pub race_result: Option<Box<RaceView>>,
}

#[derive(Debug)]
pub struct Connection {
    wakeup: Arc<Wakeup>,
    /// The member on this connection, or `None` for a wall display.
    member: Option<PlayerId>,
    room: RoomId,
    address: AddressHash,
    quota_owner: QuotaOwner,
    eviction_rank: EvictionRank,
    arrived: Time,
    mail: Mail,
    allowance: Allowance,
    /// The connection is a teacher's or is on the server's own computer, so as a wall it may pass a closed door.
    is_trusted: bool,
    /// The command that is being carried out ended in `anyway`.
    accepts_help: bool,
}

impl Connection {
    pub fn member(&self) -> Option<PlayerId> {
        self.member
    }

    pub fn room(&self) -> RoomId {
        self.room
    }

    pub fn is_teacher(&self) -> bool {
        self.quota_owner == QuotaOwner::Teacher
    }

    pub fn address(&self) -> AddressHash {
        self.address
    }

    pub fn quota_owner(&self) -> QuotaOwner {
        self.quota_owner
    }

    pub fn wakeup(&self) -> &Arc<Wakeup> {
        &self.wakeup
    }

    pub fn is_settled(&self, now: Time) -> bool {
        now >= self.arrived + SETTLED_AFTER
    }
}

/// The connections in one room. Walls are kept apart, because they are in no count of people.
#[derive(Debug, Default)]
struct Occupants {
    members: BTreeSet<ConnectionId>,
    walls: BTreeSet<ConnectionId>,
}

#[derive(Debug, Default)]
pub struct Connections {
    connections: FxHashMap<ConnectionId, Box<Connection>>,
    /// The connections in each room. A room without any has no entry.
    by_room: FxHashMap<RoomId, Occupants>,
    shares: Shares<(EvictionRank, ConnectionId)>,
    /// What each teacher has asked for once, and until when that can be confirmed.
    asked: FxHashMap<ConnectionId, (Irreversible, Time)>,
    last_number: u64,
    shared: SharedAllowance,
    to_wake: Vec<Arc<Wakeup>>,
}

impl Connections {
    pub fn len(&self) -> usize {
        self.connections.len()
    }

    /// Counts every connection since the start, also those that have closed.
    pub fn opened_count(&self) -> u64 {
        self.last_number
    }

    pub fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.connections.get(&id).map(Box::as_ref)
    }

    pub fn iter(&self) -> impl Iterator<Item = (ConnectionId, &Connection)> {
        self.connections.iter().map(|(&id, connection)| (id, connection.as_ref()))
    }

    /// Lists the room's connections, with the walls last.
    pub fn in_room(&self, room: RoomId) -> impl Iterator<Item = ConnectionId> {
        self.by_room
            .get(&room)
            .into_iter()
            .flat_map(|inside| inside.members.iter().chain(&inside.walls))
            .copied()
    }

    pub fn count_members_in(&self, room: RoomId) -> usize {
        self.by_room.get(&room).map_or(0, |inside| inside.members.len())
    }

    fn put_into(&mut self, room: RoomId, id: ConnectionId) {
        let is_wall = self.member_of(id).is_none();
        let inside = self.by_room.entry(room).or_default();
        if is_wall {
            inside.walls.insert(id);
        } else {
            inside.members.insert(id);
        }
    }

    fn take_out_of(&mut self, room: RoomId, id: ConnectionId) {
        let Some(inside) = self.by_room.get_mut(&room) else { return };
        inside.members.remove(&id);
        inside.walls.remove(&id);
        if inside.members.is_empty() && inside.walls.is_empty() {
            self.by_room.remove(&room);
        }
    }

    pub fn member_of(&self, id: ConnectionId) -> Option<PlayerId> {
        self.get(id)?.member
    }

    pub fn is_teacher(&self, id: ConnectionId) -> bool {
        self.get(id).is_some_and(Connection::is_teacher)
    }

    /// Chooses the connection that a full hall must close to admit a newcomer. A hall without guests admits one without
    /// closing any, since that guest may be the teacher.
    pub fn choose_connection_to_evict(
        &mut self,
        address: AddressHash,
        eviction_rank: EvictionRank,
    ) -> Result<Option<ConnectionId>, Farewell> {
        if !self.shares.has_guests() {
            return Ok(None);
        }
        let newcomer = (eviction_rank, ConnectionId(self.last_number + 1));
        let (_, weakest) =
            self.shares.displaced_by(QuotaOwner::Guest(address), newcomer).ok_or(Farewell::Full)?;
        Ok(Some(weakest))
    }

    pub fn open(
        &mut self,
        member: Option<PlayerId>,
        room: RoomId,
        address: AddressHash,
        eviction_rank: EvictionRank,
        now: Time,
    ) -> Link {
        self.last_number += 1;
        let link = Link { id: ConnectionId(self.last_number), wakeup: Arc::default() };
        let connection = Connection {
            wakeup: link.wakeup.clone(),
            member,
            room,
            address,
            quota_owner: QuotaOwner::Guest(address),
            eviction_rank,
            arrived: now,
            mail: Mail::default(),
            allowance: Allowance::default(),
            is_trusted: false,
            accepts_help: false,
        };
        self.shares.insert(connection.quota_owner, (eviction_rank, link.id));
        self.connections.insert(link.id, Box::new(connection));
        self.put_into(room, link.id);
        link
    }

    /// Opens a connection that only holds a place in the hall's count. It is in no room, and so is told nothing.
    pub fn open_handshake(&mut self, address: AddressHash, now: Time) -> Link {
        let link = self.open(None, RoomId::MAIN, address, EvictionRank::Handshake, now);
        self.take_out_of(RoomId::MAIN, link.id);
        link
    }

    pub fn close(&mut self, id: ConnectionId, farewell: Farewell) {
        if let Some(connection) = self.connections.remove(&id) {
            self.shares.remove(connection.quota_owner, (connection.eviction_rank, id));
            self.asked.remove(&id);
            self.take_out_of(connection.room, id);
            connection.wakeup.dismiss(farewell);
            self.to_wake.push(connection.wakeup);
        }
    }

    /// Changes a connection's eviction rank, and also its quota owner if one is given.
    fn move_share(&mut self, id: ConnectionId, quota_owner: Option<QuotaOwner>, eviction_rank: EvictionRank) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        let quota_owner = quota_owner.unwrap_or(connection.quota_owner);
        if (quota_owner, eviction_rank) != (connection.quota_owner, connection.eviction_rank) {
            self.shares.remove(connection.quota_owner, (connection.eviction_rank, id));
            self.shares.insert(quota_owner, (eviction_rank, id));
            connection.quota_owner = quota_owner;
            connection.eviction_rank = eviction_rank;
        }
    }

    pub fn set_eviction_rank(&mut self, id: ConnectionId, eviction_rank: EvictionRank) {
        self.move_share(id, None, eviction_rank);
    }

    /// Assigns the connection to this player, dropping its pending mail and any teacher's rights.
    pub fn assign_player(&mut self, id: ConnectionId, player: &Player) {
        if let Some(connection) = self.connections.get_mut(&id) {
            let quota_owner =
                player.student().map_or(QuotaOwner::Guest(connection.address), QuotaOwner::Student);
            connection.member = Some(player.id);
            connection.mail = Mail::default();
            self.move_share(id, Some(quota_owner), EvictionRank::Active);
        }
    }

    /// Takes a connection's member from it, with its pending mail and any teacher's rights.
    pub fn make_wall(&mut self, id: ConnectionId) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        connection.member = None;
        connection.is_trusted |= connection.is_teacher();
        connection.mail = Mail::default();
        let (room, address) = (connection.room, connection.address);
        self.move_share(id, Some(QuotaOwner::Guest(address)), EvictionRank::Active);
        self.set_room(id, room);
    }

    pub fn trust(&mut self, id: ConnectionId) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.is_trusted = true;
        }
    }

    pub fn is_trusted(&self, id: ConnectionId) -> bool {
        self.get(id).is_some_and(|connection| connection.is_trusted || connection.is_teacher())
    }

    pub fn set_accepts_help(&mut self, id: ConnectionId, accepts_help: bool) {
        if let Some(connection) = self.connections.get_mut(&id) {
            connection.accepts_help = accepts_help;
        }
    }

    pub fn accepts_help(&self, id: ConnectionId) -> bool {
        self.get(id).is_some_and(|connection| connection.accepts_help)
    }

    pub fn make_teacher(&mut self, id: ConnectionId) {
        self.move_share(id, Some(QuotaOwner::Teacher), EvictionRank::Active);
    }

    /// Returns true if the connection has just asked for the same action, and otherwise remembers this request.
    pub fn confirms(&mut self, id: ConnectionId, what: Irreversible, now: Time) -> bool {
        let is_second = self.asked.remove(&id).is_some_and(|(asked, until)| asked == what && now < until);
        if !is_second {
            self.asked.insert(id, (what, now + CONFIRM_WITHIN));
        }
        is_second
    }

    pub fn set_room(&mut self, id: ConnectionId, room: RoomId) {
        let Some(connection) = self.connections.get_mut(&id) else { return };
        let before = std::mem::replace(&mut connection.room, room);
        self.take_out_of(before, id);
        self.put_into(room, id);
    }

    pub fn wake(&mut self, id: ConnectionId) {
        self.wake_and_get_mail(id);
    }

    /// Schedules a connection to be woken, and returns its mail for the caller to add to.
    fn wake_and_get_mail(&mut self, id: ConnectionId) -> Option<&mut Mail> {
        let connection = self.connections.get_mut(&id)?;
        self.to_wake.push(connection.wakeup.clone());
        Some(&mut connection.mail)
    }

    /// Queues an event for a connection. A full inbox loses its oldest chat, or else its oldest notice.
    pub fn tell(&mut self, id: ConnectionId, event: Event) {
        let Some(Mail { inbox, .. }) = self.wake_and_get_mail(id) else { return };
        if inbox.len() >= INBOX {
            let oldest_chat = inbox.iter().position(|event| matches!(event, Event::Say(_)));
            inbox.remove(oldest_chat.unwrap_or(0));
        }
        inbox.push_back(event);
    }

    pub fn set_dealt(&mut self, id: ConnectionId, game: Option<GameId>) {
        if let Some(mail) = self.wake_and_get_mail(id) {
            mail.dealt = game;
        }
    }

    pub fn tell_result(&mut self, id: ConnectionId, result: Box<RaceView>) {
        if let Some(mail) = self.wake_and_get_mail(id) {
            mail.race_result = Some(result);
        }
    }

    pub fn take_mail(&mut self, id: ConnectionId) -> Option<Mail> {
        self.connections.get_mut(&id).map(|connection| std::mem::take(&mut connection.mail))
    }

    /// Takes the tasks that must be woken once the hall is unlocked.
    pub fn take_wakeups(&mut self) -> Vec<Arc<Wakeup>> {
        std::mem::take(&mut self.to_wake)
    }

    /// Charges one use to the connection's rate limit and the hall's. A teacher is never refused.
    pub fn charge(&mut self, id: ConnectionId, cost: Cost, now: Time) -> Result<(), Refusal> {
        match self.connections.get_mut(&id) {
            Some(connection) if !connection.is_teacher() => {
                let settled = connection.is_settled(now);
                self.shared.spend(&mut connection.allowance, connection.quota_owner, settled, cost, now)
            }
            Some(_) | None => Ok(()),
        }
    }

    /// Charges the hall for a use that belongs to no single connection, and returns whether it is allowed.
    pub fn try_charge_hall(&mut self, cost: Cost, now: Time) -> bool {
        self.shared.allows(cost, now)
    }

    /// Returns the delay for a guess that arrives without a hall connection, such as a sign-in at the desk.
    pub fn shared_guess_delay(&self, wrong: Cost, now: Time) -> Duration {
        self.shared.guess_delay(&Allowance::default(), wrong, now).unwrap_or_default()
    }

    pub fn guess_delay(&self, id: ConnectionId, wrong: Cost, now: Time) -> Result<Duration, Refusal> {
        match self.get(id) {
            Some(connection) => self.shared.guess_delay(&connection.allowance, wrong, now),
            None => Ok(Duration::ZERO),
        }
    }

    pub fn note_wrong_guess(&mut self, id: ConnectionId, wrong: Cost, now: Time) {
        if let Some(connection) = self.connections.get_mut(&id) {
            self.shared.note_wrong_guess(&mut connection.allowance, wrong, now);
        }
    }
}

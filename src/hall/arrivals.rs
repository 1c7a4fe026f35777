//! Opens connections, and attaches them to members who come back.

use super::{
    ANNOUNCEMENT_LASTS, Farewell, Hall, Link, Member, Named, Notice,
    actions::{feeds, sessions},
    departures, moderation, moving, naming,
    people::connections::EvictionRank,
};
use crate::{
    course::Token,
    game::{AddressHash, ConnectionId, Origin, Player, RoomId},
    protocol::{ErrorCode, Refusal},
    puzzle::Dice,
    session::{Activity, Switch},
};

/// Who is at the door.
#[derive(Debug, Clone, Copy, Default)]
pub struct Arrival<'a> {
    pub address: &'a str,
    /// The connection starts in the room of this name if there is one, and otherwise in `main`.
    pub room: &'a str,
    /// A wall gets no member.
    pub is_wall: bool,
    /// The connection comes from the server's own computer, or from a browser that is signed in at the desk.
    pub is_trusted: bool,
}

/// Opens a connection, if need be in place of one that gives way.
pub fn arrive(hall: &mut Hall, arrival: Arrival) -> Result<Link, Farewell> {
    let Arrival { address, room, is_wall, is_trusted } = arrival;
    let room = hall.rooms.names.named(room).unwrap_or(RoomId::MAIN);
    let is_let_in = (is_wall && is_trusted) || hall.rooms.get(room).switches().is_on(Switch::Door);
    if is_wall && !is_let_in {
        return Err(Farewell::DoorClosed);
    }
    let (activity, eviction_rank) = if is_let_in {
        (Activity::Lobby, EvictionRank::Silent)
    } else {
        (Activity::Outside, EvictionRank::Outside)
    };
    let address = make_room(hall, address, eviction_rank)?;
    let now = hall.common.real;
    let player = if is_wall { None } else { Some(hall.people.new_guest(address, &mut hall.common.dice)) };
    let link =
        hall.people.connections.open(player.as_ref().map(|it| it.id), room, address, eviction_rank, now);
    if is_trusted {
        hall.people.connections.trust(link.id);
    }
    if let Some(player) = player {
        hall.log(|| format!("seat {} arrived", player.id));
        hall.people.members.add(player, Token::new(&mut hall.common.dice), link.id, room, activity);
    }
    Ok(link)
}

/// Counts a connection that has yet to finish its handshake. It gets in as any newcomer does, and is the first to give
/// way to the next, so half-open handshakes keep nobody out.
pub fn begin_handshake(hall: &mut Hall, address: &str) -> Result<Link, Farewell> {
    let address = make_room(hall, address, EvictionRank::Silent)?;
    Ok(hall.people.connections.open_handshake(address, hall.common.real))
}

/// Closes whichever connection must give way to a newcomer of this rank. Returns what stands for the address.
fn make_room(hall: &mut Hall, address: &str, eviction_rank: EvictionRank) -> Result<AddressHash, Farewell> {
    if hall.closed {
        return Err(Farewell::Shutdown);
    }
    let address = AddressHash(Dice::from_word(&format!("{} {address}", hall.salt)).bits(63) as u64);
    if hall.people.connections.len() >= hall.settings.max_connections
        && let Some(weakest) = hall.people.connections.choose_connection_to_evict(address, eviction_rank)?
    {
        departures::drop_connection(hall, weakest, Farewell::Full);
    }
    Ok(address)
}

/// Notes a command. Its connection is then the last to be evicted, unless it waits outside the door.
pub fn note_spoken(hall: &mut Hall, id: ConnectionId, activity: Activity, accepts_help: bool) {
    hall.people.connections.set_accepts_help(id, accepts_help);
    if activity != Activity::Outside {
        hall.people.connections.set_eviction_rank(id, EvictionRank::Active);
    }
}

/// Attaches a connection to the member who has this token. The member that it had is given up.
pub fn resume(hall: &mut Hall, id: ConnectionId, token: Token) -> Result<(), Refusal> {
    let unknown =
        || ErrorCode::NotFound.because("Nobody has that token. It may be mistyped, or have expired.");
    let wanted = hall.people.members.with_token(token).ok_or_else(unknown)?;
    if wanted.connection() == Some(id) {
        return Ok(());
    }
    if wanted.activity() == Activity::Outside {
        return Err(unknown());
    }
    switch_member(hall, id, &wanted.player().clone());
    Ok(())
}

/// Gives up the member that a connection has, and takes this one from wherever they are.
pub fn switch_member(hall: &mut Hall, id: ConnectionId, player: &Player) {
    let Some(address) = hall.people.connections.get(id).map(|connection| connection.address()) else {
        return;
    };
    if let Some(other) = hall.people.members.connection_of(player.id) {
        departures::close_connection(hall, other, Farewell::Resumed);
    }
    feeds::stop_watching(&mut hall.room_of(id), id);
    if let Some(given_up) = hall.people.member_on(id) {
        let (given_up, muted) = (given_up.id(), given_up.has_own_mute());
        departures::forget_member(hall, given_up);
        if muted {
            moderation::set_muted_silently(hall, &Named::Player(player.clone()), true);
        }
    }
    hall.people.connections.assign_player(id, player);
    if let Some(member) = hall.people.members.get(player.id) {
        let room = member.room();
        let missed = missed_notices(hall, member);
        moving::move_connection(hall, id, room);
        for notice in missed {
            hall.notify(id, notice);
        }
    }
    note_visit(hall, player);
    if let Some(result) = hall.people.members.attach(player.id, id) {
        hall.people.connections.tell_result(id, result);
    }
    player.set_origin(Origin { address, teacher: false, ..player.origin() });
    naming::reclaim_name(hall, player);
    sessions::resume_activity(&mut hall.room_of(id), id, player.id);
}

/// Lists what a member has missed while they were away, or through a restart.
pub fn missed_notices(hall: &Hall, member: &Member) -> Vec<Notice> {
    let mut missed = Vec::from_iter(hall.people.members.kept_notice(member.id()).cloned());
    if member.is_from_earlier_run() {
        let announcement =
            hall.rooms.get(member.room()).announcement_within(ANNOUNCEMENT_LASTS, hall.common.real);
        missed.extend(member.cut_off_race().map(Notice::RaceCutOff));
        missed.extend(announcement.cloned().map(Notice::Announcement));
    }
    missed
}

pub fn note_visit(hall: &mut Hall, player: &Player) {
    if let Some(student) = player.student() {
        hall.course.roster.note_visit(student, hall.common.unix_time);
    }
}

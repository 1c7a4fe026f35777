//! Mutes and removes one person or one address, in every room.

use super::{
    Farewell, Hall, Irreversible, Named, Notice,
    actions::{house_bots, teaching},
    departures,
};
use crate::game::{AddressHash, ConnectionId, QuotaOwner};

pub fn set_muted_silently(hall: &mut Hall, named: &Named, muted: bool) {
    if let Some(student) = named.student() {
        hall.course.roster.set_muted(student, muted);
    }
    if let Named::Player(player) = named {
        hall.people.members.set_muted(player.id, muted);
    }
}

pub fn set_muted(hall: &mut Hall, named: &Named, muted: bool) {
    set_muted_silently(hall, named, muted);
    if let Named::Player(player) = named {
        hall.people.notify(player.id, Notice::Muted(muted));
    }
}

pub fn kick(hall: &mut Hall, named: &Named) {
    if let Some(student) = named.student() {
        hall.course.roster.bar(student);
    }
    if let Named::Player(player) = named {
        let bots = hall.rooms.iter().find_map(|room| Some((room.id(), room.bots.group_of(player.id)?)));
        if let Some((room, group)) = bots {
            return house_bots::dismiss_bots(&mut hall.room(room), group);
        }
        departures::remove_member(hall, player.id, Farewell::Kicked);
        hall.course.assignments.remove_kicked(|guest| guest == player);
    }
    for room in hall.rooms.ids() {
        teaching::remove_from_standings(&mut hall.room(room), |player| named.is(player));
    }
}

/// Removes an address's guests with all that they hold, also what those who have already gone left behind.
pub fn kick_address(hall: &mut Hall, address: AddressHash) {
    let quota_owner = QuotaOwner::Guest(address);
    for guest in hall.people.guests_at(address) {
        departures::remove_member(hall, guest, Farewell::Kicked);
    }
    for room in hall.rooms.ids() {
        teaching::remove_everything_of(&mut hall.room(room), quota_owner);
    }
    hall.course.assignments.remove_kicked(|guest| guest.quota_owner() == quota_owner);
    hall.unranked.insert(address, hall.common.last_game);
}

/// Says whether this connection has just been warned of what it asks for. If not, it is about to be.
pub fn confirms(hall: &mut Hall, id: ConnectionId, what: Irreversible) -> bool {
    hall.people.connections.confirms(id, what, hall.common.real)
}

//! A room's desk is one teacher in the hall, however many pages show it.
//!
//! So its race and its bots outlast a reload, and two teachers can both run them.

use std::time::Duration;

use super::{Farewell, Hall, Link, Name, actions::sessions, departures, people::connections::EvictionRank};
use crate::{
    course::Token,
    game::{AddressHash, Nature, Origin, RoomId, Time},
    session::{Activity, SessionEvent, Target},
};

const NAME: &str = "Teacher";
/// How long a desk stays when no page shows it.
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct Desk {
    link: Link,
    last_used: Time,
}

/// Gives the room's desk, which is opened if need be. There is none once the hall has closed.
pub fn use_desk(hall: &mut Hall, room: RoomId) -> Option<Link> {
    if hall.closed {
        return None;
    }
    let link = match hall.desks.get(&room) {
        Some(desk) if desk.link.wakeup.farewell().is_none() => desk.link.clone(),
        Some(_) | None => open_desk(hall, room),
    };
    hall.desks.insert(room, Desk { link: link.clone(), last_used: hall.common.real });
    Some(link)
}

fn open_desk(hall: &mut Hall, room: RoomId) -> Link {
    let mut name = Name::new(NAME);
    if !hall.people.names.is_free(&name) {
        name = hall.people.names.numbered(NAME, 2, &mut hall.common.dice);
    }
    let origin = Origin { teacher: true, ..Origin::default() };
    let player = hall.people.names.create_player(&name, Nature::Person, origin);
    let id = player.id;
    let connections = &mut hall.people.connections;
    let link =
        connections.open(Some(id), room, AddressHash::default(), EvictionRank::Active, hall.common.real);
    connections.make_teacher(link.id);
    hall.people.members.add(player, Token::new(&mut hall.common.dice), link.id, room, Activity::Lobby);
    hall.people.members.never_save(id);
    // There it becomes the host, if the race has lost its own.
    if let Some(race) = hall.rooms.get(room).races.class_race().map(|race| race.id()) {
        sessions::send(&mut hall.room(room), id, SessionEvent::Watch(Target::Race(race)));
    }
    link
}

pub fn close_desk(hall: &mut Hall, room: RoomId) {
    if let Some(desk) = hall.desks.remove(&room) {
        departures::dismiss_connection(hall, desk.link.id, Farewell::Quit);
    }
}

pub fn close_desk_if_unused(hall: &mut Hall, room: RoomId) {
    if hall.desks.get(&room).is_some_and(|desk| hall.common.real > desk.last_used + KEPT_FOR) {
        close_desk(hall, room);
    }
}

//! A room's desk is one teacher in the hall, however many pages show it.
//!
//! So its race and its bots outlast a reload, and two teachers can both run them.

use std::time::Duration;

use super::{Activity, Farewell, Hall, Link, Name, Target, people::connections::EvictionRank};
use crate::{
    course::Token,
    game::{AddressHash, Nature, Origin, RoomId, Time},
};

const NAME: &str = "Teacher";
/// How long a desk stays when no page shows it.
const KEPT_FOR: Duration = Duration::from_secs(60);

#[derive(Debug)]
pub struct Desk {
    link: Link,
    last_used: Time,
}

impl Hall {
    /// The room's desk, which is opened if need be. `None` once the hall has closed.
    pub fn use_desk(&mut self, room: RoomId) -> Option<Link> {
        if self.closed {
            return None;
        }
        let link = match self.desks.get(&room) {
            Some(desk) if desk.link.wakeup.farewell().is_none() => desk.link.clone(),
            Some(_) | None => self.open_desk(room),
        };
        self.desks.insert(room, Desk { link: link.clone(), last_used: self.common.real });
        Some(link)
    }

    fn open_desk(&mut self, room: RoomId) -> Link {
        let mut name = Name::new(NAME);
        if !self.people.names.is_free(&name) {
            name = self.people.names.numbered(NAME, 2, &mut self.common.dice);
        }
        let origin = Origin { teacher: true, ..Origin::default() };
        let player = self.people.names.enrol(&name, Nature::Person, origin);
        let id = player.id;
        let connections = &mut self.people.connections;
        let link =
            connections.open(Some(id), room, AddressHash::default(), EvictionRank::Active, self.common.real);
        connections.make_teacher(link.id);
        self.people.members.add(player, Token::new(&mut self.common.dice), link.id, room, Activity::Lobby);
        self.people.members.never_save(id);
        // There it becomes the host, if the race has lost its own.
        if let Some(race) = self.rooms.get(room).races.class_race().map(|race| race.id()) {
            self.room(room).enter(id, Activity::Watching(Target::Race(race)));
        }
        link
    }

    pub(super) fn close_desk(&mut self, room: RoomId) {
        if let Some(desk) = self.desks.remove(&room) {
            self.dismiss_connection(desk.link.id, Farewell::Quit);
        }
    }

    pub(super) fn close_desk_if_unused(&mut self, room: RoomId) {
        if self.desks.get(&room).is_some_and(|desk| self.common.real > desk.last_used + KEPT_FOR) {
            self.close_desk(room);
        }
    }
}

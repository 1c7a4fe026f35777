//! One room, with what it borrows from the hall.

use super::{
    Class, Cost, People, RoomState, RoomView, Settings, StartRequest, common::Common, rooms::RoomNames,
    spectators::Watchers,
};
use crate::{
    course::{Course, Occasion},
    game::{ConnectionId, Now, PlayerId, RoomId},
    protocol::Refusal,
    puzzle::Seed,
    session::Activity,
};

/// Code outside the hall can read a room, and changes it through the functions of [`actions`](super::actions).
pub struct Room<'a> {
    pub(super) state: &'a mut RoomState,
    pub(super) course: &'a mut Course,
    pub(super) people: &'a mut People,
    pub(super) common: &'a mut Common,
    pub(super) names: &'a RoomNames,
    pub(super) settings: &'a Settings,
}

impl Room<'_> {
    pub fn id(&self) -> RoomId {
        self.state.id()
    }

    pub fn state(&self) -> &RoomState {
        self.state
    }

    pub fn course(&self) -> &Course {
        self.course
    }

    pub fn people(&self) -> &People {
        self.people
    }

    pub fn names(&self) -> &RoomNames {
        self.names
    }

    pub fn settings(&self) -> &Settings {
        self.settings
    }

    pub fn now(&self) -> Now {
        self.state.now(self.common.real)
    }

    pub fn view(&self) -> RoomView<'_> {
        self.state.view(self.people, self.common.real)
    }

    pub fn class(&self) -> Class<'_> {
        Class {
            room: self.state,
            names: self.names,
            course: self.course,
            people: self.people,
            common: self.common,
        }
    }

    /// Draws on a connection's allowance, or refuses if that is used up.
    pub fn charge(&mut self, id: ConnectionId, cost: Cost) -> Result<(), Refusal> {
        self.people.connections.charge(id, cost, self.common.real)
    }

    /// Gives a seed for dice that will be rolled outside the lock.
    pub fn seed(&mut self) -> Seed {
        self.common.dice.seed()
    }

    /// Remembers what the command `again` will start for this member.
    pub fn set_again(&mut self, member: PlayerId, again: StartRequest) {
        self.people.members.set_again(member, again);
    }

    pub(super) fn watchers_and_view(&mut self) -> (&mut Watchers, RoomView<'_>) {
        self.state.watchers_and_view(self.people, self.common.real)
    }

    pub(super) fn activity_on(&self, id: ConnectionId) -> Activity {
        self.state.activity_on(self.people, id)
    }

    pub(super) fn occasion(&self) -> Occasion {
        Occasion {
            room: self.state.key().clone(),
            assigned: self.state.assigned(),
            lesson_time: self.now().lesson,
            unix_time: self.common.unix_time,
        }
    }

    pub(super) fn log(&mut self, line: impl FnOnce() -> String) {
        self.common.log(&mut self.people.connections, line);
    }
}

//! The names of the rooms that are open, which is all that one room may know of another.

use std::{collections::HashMap, sync::Arc};

use super::state::{self, RoomState};
use crate::{
    course::{Roster, sections_in},
    game::{Player, RoomId},
};

#[derive(Debug, Default)]
pub struct RoomNames(HashMap<Arc<str>, (RoomId, Arc<str>)>);

impl RoomNames {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn named(&self, name: &str) -> Option<RoomId> {
        self.with_key(&state::key_of(name))
    }

    pub fn with_key(&self, key: &str) -> Option<RoomId> {
        self.0.get(key).map(|(id, _)| *id)
    }

    pub fn name_of(&self, room: RoomId) -> Option<Arc<str>> {
        self.0.values().find(|(id, _)| *id == room).map(|(_, name)| name.clone())
    }

    /// Gives the room that is named as one of a student's sections, or else `main`.
    pub fn home_of(&self, section: &str) -> RoomId {
        sections_in(section).into_iter().find_map(|section| self.named(section)).unwrap_or(RoomId::MAIN)
    }

    /// Gives the room of a student's section, or else `main`.
    pub fn home_of_player(&self, player: &Player, roster: &Roster) -> RoomId {
        let student = player.student().and_then(|student| roster.get(student));
        student.map_or(RoomId::MAIN, |student| self.home_of(&student.section))
    }

    pub(super) fn insert(&mut self, room: &RoomState) {
        self.0.insert(room.key().clone(), (room.id(), room.name().clone()));
    }

    pub(super) fn remove(&mut self, room: &RoomState) {
        self.0.remove(room.key());
    }
}

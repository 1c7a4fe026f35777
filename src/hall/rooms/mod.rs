//! The rooms, and what is live in each. No room reads or changes another.

mod chat;
mod names;
mod state;
mod stuck;

use std::collections::BTreeMap;

use super::bots::limits::AllGroups;
use crate::game::RoomId;

pub use names::RoomNames;
pub use state::{Announcement, MAIN_ROOM, RoomState, SavedRoom};

/// The most rooms that may be open, counting `main`.
pub const MAX_ROOMS: usize = 200;

#[derive(Debug, Default)]
pub struct Rooms {
    main: RoomState,
    others: BTreeMap<RoomId, RoomState>,
    pub names: RoomNames,
    last_number: u64,
    /// Whether a room has been opened or closed since the last save.
    is_unsaved: bool,
}

impl Rooms {
    /// Returns a room. The id of a closed room gives `main`, where its people were moved.
    pub fn get(&self, id: RoomId) -> &RoomState {
        self.others.get(&id).unwrap_or(&self.main)
    }

    /// Gives one room to change, with the names of all.
    pub fn get_mut(&mut self, id: RoomId) -> (&mut RoomState, &RoomNames) {
        (self.others.get_mut(&id).unwrap_or(&mut self.main), &self.names)
    }

    /// Iterates over the rooms in the order in which they were opened.
    pub fn iter(&self) -> impl Iterator<Item = &RoomState> + Clone {
        [&self.main].into_iter().chain(self.others.values())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut RoomState> {
        [&mut self.main].into_iter().chain(self.others.values_mut())
    }

    pub fn ids(&self) -> Vec<RoomId> {
        self.iter().map(RoomState::id).collect()
    }

    pub fn len(&self) -> usize {
        1 + self.others.len()
    }

    /// Returns the number for a room that is about to open.
    pub fn next_number(&mut self) -> RoomId {
        self.is_unsaved = true;
        RoomId(self.last_number + 1)
    }

    /// Removes a room, which must be empty. `main` takes over its totals and unsaved endings.
    pub fn remove(&mut self, id: RoomId) {
        let Some(closed) = self.others.remove(&id) else { return };
        self.is_unsaved = true;
        self.names.remove(&closed);
        self.main.watchers.absorb(&closed.watchers);
        self.main.games.absorb(closed.games);
        self.main.races.absorb(closed.races);
    }

    pub fn bot_groups(&self) -> impl AllGroups<'_> {
        self.iter().flat_map(|room| room.bots.iter())
    }

    pub fn search_bytes(&self) -> usize {
        self.iter().map(|room| room.bots.search_bytes()).sum()
    }

    pub fn insert(&mut self, room: RoomState) {
        self.last_number = self.last_number.max(room.id().0);
        self.names.insert(&room);
        if room.id() == RoomId::MAIN {
            self.main = room;
        } else {
            self.others.insert(room.id(), room);
        }
    }

    /// Returns every room to save, if any has changed since the last call.
    pub fn take_unsaved(&mut self) -> Option<Vec<SavedRoom>> {
        let mut has_changed = std::mem::take(&mut self.is_unsaved);
        for room in self.iter_mut() {
            has_changed |= room.take_is_unsaved();
        }
        if has_changed { Some(self.iter().map(|room| room.saved().clone()).collect()) } else { None }
    }
}

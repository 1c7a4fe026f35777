//! The rooms, and what is live in each. No room reads or changes another.

pub mod bots;
pub mod games;
pub mod races;
mod state;
mod switches;
mod tally;
mod verbs;
mod view;
pub mod watchers;

use std::collections::BTreeMap;

pub use state::{RoomState, SavedRoom};
pub use switches::{Switch, Switches};
pub use tally::Tally;
pub use verbs::{Room, Subject};
pub use view::RoomView;

use self::bots::limits::AllGroups;
use crate::game::RoomId;

#[derive(Debug, Default)]
pub struct Rooms {
    main: RoomState,
    others: BTreeMap<RoomId, RoomState>,
}

impl Rooms {
    /// A room that has closed leads to `main`, as its people did.
    pub fn get(&self, id: RoomId) -> &RoomState {
        self.others.get(&id).unwrap_or(&self.main)
    }

    pub fn get_mut(&mut self, id: RoomId) -> &mut RoomState {
        self.others.get_mut(&id).unwrap_or(&mut self.main)
    }

    /// In the order in which they were opened.
    pub fn iter(&self) -> impl Iterator<Item = &RoomState> + Clone {
        [&self.main].into_iter().chain(self.others.values())
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut RoomState> {
        [&mut self.main].into_iter().chain(self.others.values_mut())
    }

    pub fn ids(&self) -> Vec<RoomId> {
        self.iter().map(RoomState::id).collect()
    }

    pub fn bot_groups(&self) -> impl AllGroups<'_> {
        self.iter().flat_map(|room| room.bots.iter())
    }

    pub fn search_bytes(&self) -> usize {
        self.iter().map(|room| room.bots.search_bytes()).sum()
    }

    pub fn insert(&mut self, room: RoomState) {
        if room.id() == RoomId::MAIN {
            self.main = room;
        } else {
            self.others.insert(room.id(), room);
        }
    }

    /// All of them, if any has changed since the last call.
    pub fn take_unsaved(&mut self) -> Option<Vec<SavedRoom>> {
        let mut has_changed = false;
        for room in self.iter_mut() {
            has_changed |= room.take_is_unsaved();
        }
        if has_changed { Some(self.iter().map(|room| room.saved().clone()).collect()) } else { None }
    }
}

//! Names, and what a teacher does to one person or one address. These hold in every room.

use super::{Farewell, Hall, Irreversible, Member, Name, Named, Naming, Notice};
use crate::game::{AddressHash, ConnectionId, Player, QuotaOwner};

impl Hall {
    /// After a restart a guest's name may have gone to somebody else. Then they get it with a number.
    pub(super) fn reclaim_name(&mut self, player: &Player) {
        let name = Name::new(&player.name());
        if self.people.check_name_is_free(&Named::Player(player.clone()), &name).is_ok() {
            self.people.free_name(&name);
            self.people.names.reclaim(player);
        } else if let Some(naming) = self.people.members.get(player.id).map(Member::naming) {
            let numbered = self.people.names.numbered(&name.text, 2, &mut self.common.dice);
            self.rename(player, &numbered, naming);
        }
    }

    /// The caller has checked that the name is free. A guest who has left does not take it from others.
    pub fn rename(&mut self, player: &Player, name: &Name, naming: Naming) {
        let is_bot = self.rooms.iter().any(|room| room.bots.group_of(player.id).is_some());
        if is_bot || self.people.members.get(player.id).is_some() {
            self.people.free_name(name);
            self.people.names.rename(player, name);
            self.people.members.set_naming(player.id, naming);
        } else {
            player.set_name(name.text.clone());
        }
        self.show_anew(player);
    }

    pub fn mark_as_program(&mut self, player: &Player) {
        self.people.members.mark_as_program(player.id);
        self.show_anew(player);
    }

    /// What has been rendered, sent or stored of a player has their old name in it.
    pub(super) fn show_anew(&mut self, player: &Player) {
        self.renamed.insert(player.id, player.clone());
        for room in self.rooms.ids() {
            self.room(room).show_anew(player.id);
        }
    }

    pub fn keep_muted(&mut self, named: &Named, muted: bool) {
        if let Some(student) = named.student() {
            self.course.roster.set_muted(student, muted);
        }
        if let Named::Player(player) = named {
            self.people.members.set_muted(player.id, muted);
        }
    }

    pub fn set_muted(&mut self, named: &Named, muted: bool) {
        self.keep_muted(named, muted);
        if let Named::Player(player) = named {
            self.people.notify(player.id, Notice::Muted(muted));
        }
    }

    /// The name stays, for a student all term. The caller has checked that it is free.
    pub fn impose_name(&mut self, named: &Named, name: &Name) {
        self.people.free_name(name);
        if let Some(student) = named.student() {
            self.people.names.reserve(student, name);
            self.course.roster.rename(student, name.text.clone());
            let has_left = |player: &&Player| self.people.members.get(player.id).is_none();
            let earlier = self.on_show().filter(|player| player.student() == Some(student)).filter(has_left);
            for player in earlier.cloned().collect::<Vec<_>>() {
                self.rename(&player, name, Naming::Fixed);
            }
        }
        if let Named::Player(player) = named {
            self.rename(player, name, Naming::Fixed);
            self.people.notify(player.id, Notice::Renamed(name.text.clone()));
        }
    }

    /// Everyone whose name is on a wall or in standings. Some may have left the hall.
    pub fn on_show(&self) -> impl Iterator<Item = &Player> {
        self.rooms.iter().flat_map(|room| room.races.ranked().chain(room.watchers.on_show()))
    }

    pub fn kick(&mut self, named: &Named) {
        if let Some(student) = named.student() {
            self.course.roster.bar(student);
        }
        if let Named::Player(player) = named {
            let bots = self.rooms.iter().find_map(|room| Some((room.id(), room.bots.group_of(player.id)?)));
            if let Some((room, group)) = bots {
                return self.room(room).dismiss(group);
            }
            self.remove(player.id, Farewell::Kicked);
            self.course.assignments.strike_off(|guest| guest == player);
        }
        for room in self.rooms.ids() {
            self.room(room).strike_off(|player| named.is(player));
        }
    }

    /// Whether this connection has just been warned of what it asks for. If not, it is about to be.
    pub fn confirms(&mut self, id: ConnectionId, what: Irreversible) -> bool {
        self.people.connections.confirms(id, what, self.common.real)
    }

    /// Removes an address's guests with all that they hold, also what those who have already gone left behind.
    pub fn clear_out(&mut self, address: AddressHash) {
        let quota_owner = QuotaOwner::Guest(address);
        for guest in self.people.guests_at(address) {
            self.remove(guest, Farewell::Kicked);
        }
        for room in self.rooms.ids() {
            self.room(room).clear_out(quota_owner);
        }
        self.course.assignments.strike_off(|guest| guest.quota_owner() == quota_owner);
        self.unranked.insert(address, self.common.last_game);
    }
}

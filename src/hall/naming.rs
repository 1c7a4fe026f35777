//! Changes names. Every change of a name passes through here, so that all that shows it is redrawn.

use std::sync::Arc;

use super::{Hall, Member, Name, Named, Naming, Notice, actions::broadcast};
use crate::game::Player;

/// Gives a returning guest their name back, with a number if somebody took it after a restart.
pub fn reclaim_name(hall: &mut Hall, player: &Player) {
    let name = Name::new(&player.name());
    if hall.people.check_name_is_free(&Named::Player(player.clone()), &name).is_ok() {
        hall.people.free_name(&name);
        hall.people.names.reclaim(player);
    } else if let Some(naming) = hall.people.members.get(player.id).map(Member::naming) {
        let numbered = hall.people.names.numbered(&name.text, 2, &mut hall.common.dice);
        rename(hall, player, &numbered, naming);
    }
}

/// Renames a player, once the caller has checked that the name is free. One who has left takes it from nobody.
pub fn rename(hall: &mut Hall, player: &Player, name: &Name, naming: Naming) {
    let is_bot = hall.rooms.iter().any(|room| room.bots.group_of(player.id).is_some());
    if is_bot || hall.people.members.get(player.id).is_some() {
        hall.people.free_name(name);
        hall.people.names.rename(player, name);
        hall.people.members.set_naming(player.id, naming);
    } else {
        hall.people.names.relabel(player, name.text.clone());
    }
    redraw_everywhere(hall, player);
}

pub fn mark_as_program(hall: &mut Hall, player: &Player) {
    hall.people.members.mark_as_program(player.id);
    redraw_everywhere(hall, player);
}

/// Renders and stores again whatever has the player's old name in it.
pub fn redraw_everywhere(hall: &mut Hall, player: &Player) {
    hall.renamed.insert(player.id, player.clone());
    for room in hall.rooms.ids() {
        broadcast::redraw_player(&mut hall.room(room), player.id);
    }
}

/// Gives a name that its bearer cannot change, and that a student keeps all term. It must be free.
pub fn impose_name(hall: &mut Hall, named: &Named, name: &Name) {
    hall.people.free_name(name);
    if let Some(student) = named.student() {
        hall.people.names.reserve(student, name);
        hall.course.roster.rename(student, name.text.clone());
        let has_left = |player: &&Player| hall.people.members.get(player.id).is_none();
        let earlier =
            players_on_show(hall).filter(|player| player.student() == Some(student)).filter(has_left);
        for player in earlier.cloned().collect::<Vec<_>>() {
            rename(hall, &player, name, Naming::Fixed);
        }
    }
    if let Named::Player(player) = named {
        rename(hall, player, name, Naming::Fixed);
        hall.people.notify(player.id, Notice::Renamed(name.text.clone()));
    }
}

/// Lists everyone whose name is on a wall or in standings, also those who have left the hall.
pub fn players_on_show(hall: &Hall) -> impl Iterator<Item = &Player> {
    hall.rooms.iter().flat_map(|room| room.races.ranked().chain(room.watchers.on_show()))
}

/// Gives a guest who logs in the name that the roster has reserved for the student.
pub(super) fn give_students_name(hall: &mut Hall, player: &Player, name: Arc<str>) {
    hall.people.names.release(player);
    hall.people.names.relabel(player, name);
    redraw_everywhere(hall, player);
}

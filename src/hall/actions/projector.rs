//! Chooses what a room's wall shows.

use crate::{
    game::Player,
    hall::{Projection, Room},
};

pub fn project(room: &mut Room, projection: Projection) {
    room.state.change().projection = projection.clone();
    room.state.watchers.project(projection);
    take_down_podium(room);
}

pub fn take_down_podium(room: &mut Room) {
    room.state.races.set_podium(None);
    room.state.watchers.take_down_podium();
}

/// Puts the class's race on the wall. A wall that follows the host shows it already.
pub fn project_race(room: &mut Room, host: &Player) {
    let follows_host = Projection::Teacher(host.clone());
    let stays = *room.state.watchers.projection() == follows_host
        && room.state.races.class_race().is_none_or(|race| {
            room.view().member(host.id).is_some_and(|host| host.activity().race() == Some(race.id()))
        });
    project(room, if stays { follows_host } else { Projection::All });
}

/// Brings the room's wall displays up to date.
pub fn refresh_projector(room: &mut Room) {
    if !room.state.watchers.keeps_projector_up() {
        return;
    }
    let counts = room.state.assignment(room.course).and_then(|assignment| room.class().counts(assignment));
    let (watchers, view) = room.watchers_and_view();
    for connection in watchers.refresh_projector(view, counts) {
        room.people.connections.wake(connection);
    }
    if *room.state.watchers.projection() != room.state.saved().projection {
        room.state.change().projection = room.state.watchers.projection().clone();
    }
}

//! Chooses what a room's wall shows.

use crate::{
    game::Player,
    hall::{Projection, Room, races::Podium},
};

/// Turns the wall to something. The podium waits while one person or the class's progress is shown.
pub fn project(room: &mut Room, projection: Projection) {
    let is_an_aside =
        |projection: &Projection| matches!(projection, Projection::Player(_) | Projection::Progress);
    let is_back_from_an_aside =
        projection == Projection::All && is_an_aside(room.state.watchers.projection());
    if !is_an_aside(&projection) && !is_back_from_an_aside {
        take_down_podium(room);
    }
    room.state.change().projection = projection.clone();
    room.state.watchers.project(projection);
}

pub fn take_down_podium(room: &mut Room) {
    room.state.races.forget_last_race();
    room.state.watchers.take_down_podium();
}

/// Puts up the podium of the class's race. A wall that shows one of its racers turns to it.
pub fn put_up_podium(room: &mut Room, podium: Podium) {
    // A race that the server's stop ends has no podium, and the wall must come back as it was.
    if room.state.races.is_cut_off_recently(room.common.real) {
        return;
    }
    if let Projection::Player(shown) = room.state.watchers.projection()
        && podium.head.shows(shown.id)
    {
        project(room, Projection::All);
    }
    room.state.races.set_podium(podium);
}

/// Puts the class's race on the wall. A wall that follows the host shows it already.
pub fn project_race(room: &mut Room, host: &Player) {
    let follows_host = Projection::Teacher(host.clone());
    let stays = *room.state.watchers.projection() == follows_host
        && room.state.races.class_race().is_none_or(|race| {
            room.view().member(host.id).is_some_and(|host| host.activity().race() == Some(race.id()))
        });
    take_down_podium(room);
    project(room, if stays { follows_host } else { Projection::All });
}

/// Brings the room's wall displays up to date.
pub fn refresh_projector(room: &mut Room) {
    if !room.state.watchers.keeps_projector_up() {
        return;
    }
    let mut cache = std::mem::take(&mut room.state.class_counts);
    let counts =
        cache.get(room.class().version(), || room.class().counts(room.state.assignment(room.course)?));
    room.state.class_counts = cache;
    let (watchers, view) = room.watchers_and_view();
    for connection in watchers.refresh_projector(view, counts) {
        room.people.connections.wake(connection);
    }
    if *room.state.watchers.projection() != room.state.saved().projection {
        room.state.change().projection = room.state.watchers.projection().clone();
    }
}

//! What a room does four times a second, and when it closes.

use super::{broadcast, challenge_endings, house_bots, projector, racing};
use crate::hall::Room;

/// Runs the deadlines, and publishes what is gathered rather than sent at once.
pub fn tick(room: &mut Room) {
    racing::tick_races(room);
    challenge_endings::end_lapsed(room);
    house_bots::dismiss_unwatched_bots(room);
    broadcast::count_watchers(room);
    broadcast::tell_players_of_watchers(room);
    let (watchers, view) = room.watchers_and_view();
    for connection in watchers.tick(view) {
        room.people.connections.wake(connection);
    }
    projector::refresh_projector(room);
}

pub fn end_races_and_bots(room: &mut Room) {
    for race in room.state.races.ids() {
        racing::end_race(room, race);
    }
    for group in room.state.bots.iter().map(|(id, _)| id).collect::<Vec<_>>() {
        house_bots::dismiss_bots(room, group);
    }
}

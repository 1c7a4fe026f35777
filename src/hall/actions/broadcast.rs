//! Sends what happens in a room to those who should hear of it.

use std::{sync::Arc, time::Duration};

use crate::{
    game::{ConnectionId, GameId, Player, PlayerId, Snapshot},
    hall::{Effect, Event, Member, Notice, Room},
    session::{Switch, Target},
};

/// Wakes the spectators of a game that has changed, and updates its race. Each then collects the board itself.
pub fn broadcast_move(room: &mut Room, game: &Arc<Snapshot>) {
    let wakeups = room.state.watchers.wake_audience(game.id);
    if !wakeups.is_empty() {
        room.common.effects.push(Effect::ShowMove(wakeups));
    }
    if let Some(scoreboard) = game.race.and_then(|race| room.state.scoreboard_mut(race)) {
        scoreboard.note(game);
    }
}

/// Wakes those who watch a player, because that player has turned to something new.
pub fn wake_followers(room: &mut Room, player: PlayerId) {
    for follower in room.state.watchers.following(Target::Player(player)) {
        room.people.connections.wake(follower);
    }
}

pub fn notify_audience(room: &mut Room, game: GameId, notice: &Notice) {
    for viewer in room.state.watchers.audience(game) {
        room.people.connections.tell(viewer, Event::Notice(notice.clone()));
    }
}

/// Tells each `wanted` connection in the room, and returns how many were told.
pub fn tell_all(room: &mut Room, event: &Event, wanted: impl Fn(&Room, ConnectionId) -> bool) -> usize {
    let hearers: Vec<ConnectionId> =
        room.people.connections.in_room(room.id()).filter(|&id| wanted(room, id)).collect();
    for &hearer in &hearers {
        room.people.connections.tell(hearer, event.clone());
    }
    hearers.len()
}

pub fn notify_students(room: &mut Room, notice: Notice) {
    tell_all(room, &Event::Notice(notice), |room, id| {
        room.people.member_on(id).is_some_and(Member::is_inside) && !room.people.connections.is_teacher(id)
    });
}

/// Brings the games' watcher counts up to date. Doing so at each arrival would defeat the shared snapshot.
pub fn count_watchers(room: &mut Room) {
    for (game, watchers) in room.state.watchers.changed_counts() {
        room.state.games.set_watchers(game, watchers);
    }
}

pub fn tell_players_of_watchers(room: &mut Room) {
    let (watchers, view) = room.watchers_and_view();
    for news in watchers.take_audience_news(view) {
        let members = news.newcomers.iter().filter_map(|&viewer| room.people.member_on(viewer));
        let newcomers = members.map(|member| member.player().clone()).collect();
        room.people.notify(news.player, Notice::Watchers { count: news.count, newcomers });
    }
}

/// Renders again whatever shows this player, whose name or nature has changed.
pub fn redraw_player(room: &mut Room, player: PlayerId) {
    if let Some(game) = room.state.games.redraw_for(player) {
        room.common.effects.push(Effect::ShowMove(room.state.watchers.wake_audience(game)));
    }
    room.state.races.redraw_player(player);
    for connection in room.state.watchers.redraw_player(player) {
        room.people.connections.wake(connection);
    }
}

/// Tells a connection the last announcement, if that is younger than `age`.
pub fn repeat_announcement(room: &mut Room, id: ConnectionId, age: Duration) {
    if let Some(text) = room.state.announcement_within(age, room.common.real) {
        room.people.connections.tell(id, Event::Notice(Notice::Announcement(text.clone())));
    }
}

/// Tells a member who has been moved here of the assignment and of any pause.
pub fn tell_room_rules(room: &mut Room, player: &Player) {
    if let Some(task) = room.state.assignment(room.course).and_then(|it| it.task_for(Some(player.person()))) {
        room.people.notify(player.id, Notice::Assigned(task));
    }
    if room.now().paused {
        room.people.notify(player.id, Notice::Switched { switch: Switch::Play, on: false });
    }
}

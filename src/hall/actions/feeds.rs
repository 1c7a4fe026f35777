//! Hands a connection the news that is waiting for it, when it asks.

use super::help_records;
use crate::{
    game::ConnectionId,
    hall::{Event, News, Pace, Room},
    session::Activity,
};

/// Takes everything that is due to a connection.
pub fn collect(room: &mut Room, id: ConnectionId, pace: &Pace) -> News {
    let Some(mail) = room.people.connections.take_mail(id) else { return News::default() };
    let mut news = News { events: mail.inbox.into(), wake_at: None };
    if mail.race_result.is_some() {
        room.state.watchers.make_frame_due(id);
    }
    if pace.live_lobby && room.activity_on(id) == Activity::Lobby {
        room.state.watchers.redraw_lobby_soon(id);
    }
    let dealt = mail.dealt.filter(|&game| room.activity_on(id).game() == Some(game));
    let dealt = dealt.and_then(|game| room.state.games.snapshot(game)).map(Event::Dealt);
    let (watchers, view) = room.watchers_and_view();
    watchers.collect(id, dealt, pace, view, &mut news);
    news.events.extend(mail.race_result.map(Event::Race));
    help_records::note_help_seen(room, id);
    news
}

/// Takes just the next board of the game in view, which nearly every frame is. Gives `None` if more is due.
pub fn collect_move(room: &mut Room, id: ConnectionId, pace: &Pace) -> Option<Event> {
    let (watchers, view) = room.watchers_and_view();
    watchers.collect_move(id, pace, view)
}

/// Marks all that is in view as sent, because a reply is about to show it.
pub fn catch_up(room: &mut Room, id: ConnectionId) {
    let (watchers, view) = room.watchers_and_view();
    for ending in watchers.catch_up(id, view) {
        room.people.connections.tell(id, Event::Board(ending));
    }
    help_records::note_help_seen(room, id);
}

/// Sends nothing more of what the connection was watching.
pub fn stop_watching(room: &mut Room, id: ConnectionId) {
    room.state.watchers.forget(id);
}

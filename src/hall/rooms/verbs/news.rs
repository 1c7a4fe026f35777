//! What connections are told: chat, notices, and the boards that they watch.

use std::{sync::Arc, time::Duration};

use super::Room;
use crate::{
    game::{ConnectionId, Player},
    hall::{Activity, ClassCounts, Event, Member, News, Notice, Pace, Speech, Switch, rooms::view::Channel},
};

impl Room<'_> {
    /// Returns how many were told.
    pub(super) fn tell_all(&mut self, event: &Event, wanted: impl Fn(&Self, ConnectionId) -> bool) -> usize {
        let hearers: Vec<ConnectionId> =
            self.people.connections.in_room(self.id()).filter(|&id| wanted(self, id)).collect();
        for &hearer in &hearers {
            self.people.connections.tell(hearer, event.clone());
        }
        hearers.len()
    }

    pub fn notify_students(&mut self, notice: Notice) {
        self.tell_all(&Event::Notice(notice), |room, id| {
            room.people.member_on(id).is_some_and(Member::is_inside)
                && !room.people.connections.is_teacher(id)
        });
    }

    /// Speaks to the others in the same place. Returns how many heard.
    pub fn say(&mut self, speaker: ConnectionId, speech: Arc<Speech>) -> usize {
        let Some(channel) = self.channel_of(speaker) else { return 0 };
        self.state.chat.add(speech.clone());
        self.tell_all(&Event::Say(speech), |room, id| id != speaker && room.channel_of(id) == Some(channel))
    }

    fn channel_of(&self, id: ConnectionId) -> Option<Channel> {
        self.view().channel(self.people.member_on(id)?.activity(), self.state.watchers.toured())
    }

    /// Brings the games' watcher counts up to date. Doing so at each arrival would defeat the shared snapshot.
    pub fn count_watchers(&mut self) {
        for (game, watchers) in self.state.watchers.changed_counts() {
            self.state.games.set_watchers(game, watchers);
        }
    }

    /// Takes everything that is due to a connection.
    pub fn collect(&mut self, id: ConnectionId, pace: &Pace) -> News {
        let Some(mail) = self.people.connections.take_mail(id) else { return News::default() };
        let mut news = News { events: mail.inbox.into(), wake_at: None };
        if mail.race_result.is_some() {
            self.state.watchers.hurry(id);
        }
        if pace.live_lobby && self.activity_on(id) == Activity::Lobby {
            self.state.watchers.redraw_lobby_soon(id);
        }
        let dealt = mail.dealt.filter(|&game| self.activity_on(id).game() == Some(game));
        let dealt = dealt.and_then(|game| self.state.games.snapshot(game)).map(Event::Dealt);
        let (watchers, view) = self.watchers_and_view();
        watchers.collect(id, dealt, pace, view, &mut news);
        news.events.extend(mail.race_result.map(Event::Race));
        self.note_help_seen(id);
        news
    }

    /// The short way to answer a [`WakeReason::Move`](crate::hall::WakeReason::Move), which nearly every frame is. `None` if it takes [`Self::collect`].
    pub fn collect_move(&mut self, id: ConnectionId, pace: &Pace) -> Option<Event> {
        let (watchers, view) = self.watchers_and_view();
        watchers.collect_move(id, pace, view)
    }

    /// For a reply that shows all that is in view. The boards in it are not pushed again.
    pub fn catch_up(&mut self, id: ConnectionId) {
        let (watchers, view) = self.watchers_and_view();
        for ending in watchers.catch_up(id, view) {
            self.people.connections.tell(id, Event::Board(ending));
        }
        self.note_help_seen(id);
    }

    /// A student who has been sent a classmate's solver on an assigned board has had help with it.
    fn note_help_seen(&mut self, id: ConnectionId) {
        let shown = self.state.watchers.shown_to(id).iter().filter(|game| game.gives_away && !game.is_over());
        for game in shown.cloned().collect::<Vec<_>>() {
            if let Some(viewer) = self.people.member_on(id).map(|member| member.player().clone())
                && self.people.is_student(viewer.id)
                && self.note_help(&viewer, &game.start)
            {
                self.people.notify(viewer.id, Notice::CountsAsHelp(game.mover.clone()));
            }
        }
    }

    /// Tells a connection the last announcement, if that is younger than `age`.
    pub fn repeat_announcement(&mut self, id: ConnectionId, age: Duration) {
        if let Some(text) = self.state.announcement_within(age, self.common.real) {
            self.people.connections.tell(id, Event::Notice(Notice::Announcement(text.clone())));
        }
    }

    /// Tells a member who has been moved here what the lobby would have told them.
    pub fn brief(&mut self, player: &Player) {
        if let Some(task) =
            self.state.assignment(self.course).and_then(|it| it.task_for(Some(player.person())))
        {
            self.people.notify(player.id, Notice::Assigned(task));
        }
        if self.now().paused {
            self.people.notify(player.id, Notice::Switched { switch: Switch::Play, on: false });
        }
    }

    pub fn refresh_projector(&mut self, class: Option<ClassCounts>) {
        let (watchers, view) = self.watchers_and_view();
        for connection in watchers.refresh_projector(view, class) {
            self.people.connections.wake(connection);
        }
        if *self.state.watchers.projection() != self.state.saved().projection {
            self.state.change().projection = self.state.watchers.projection().clone();
        }
    }
}

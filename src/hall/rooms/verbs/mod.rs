//! What can happen in one room, by topic.

mod bot_play;
mod game_play;
mod news;
mod presence;
mod racing;
mod teaching;

use super::{RoomState, RoomView};
use crate::{
    course::{Course, Occasion},
    game::{ConnectionId, Now, RoomId},
    hall::{Activity, Notice, common::Common, people::People, spectators::Watchers},
};

/// One room, with the course and the people that it borrows.
pub struct Room<'a> {
    state: &'a mut RoomState,
    course: &'a mut Course,
    people: &'a mut People,
    common: &'a mut Common,
}

impl<'a> Room<'a> {
    pub(in crate::hall) fn new(
        state: &'a mut RoomState,
        course: &'a mut Course,
        people: &'a mut People,
        common: &'a mut Common,
    ) -> Self {
        Self { state, course, people, common }
    }

    fn id(&self) -> RoomId {
        self.state.id()
    }

    fn now(&self) -> Now {
        self.state.now(self.common.real)
    }

    fn view(&self) -> RoomView<'_> {
        self.state.view(self.people, self.common.real)
    }

    fn watchers_and_view(&mut self) -> (&mut Watchers, RoomView<'_>) {
        self.state.watchers_and_view(self.people, self.common.real)
    }

    fn activity_on(&self, id: ConnectionId) -> Activity {
        self.state.activity_on(self.people, id)
    }

    fn occasion(&self) -> Occasion {
        Occasion {
            room: self.state.key().clone(),
            assigned: self.state.assigned(),
            lesson_time: self.now().lesson,
            unix_time: self.common.unix_time,
        }
    }

    fn log(&mut self, line: impl FnOnce() -> String) {
        self.common.log(&mut self.people.connections, line);
    }

    /// Runs the deadlines, and publishes what is gathered rather than sent at once.
    pub fn tick(&mut self) {
        self.tick_races();
        self.dismiss_unwatched_bots();
        self.count_watchers();
        for (player, watchers) in self.state.watchers.take_count_news(&self.state.games, self.common.real) {
            self.people.notify(player, Notice::Watchers(watchers));
        }
        let (watchers, view) = self.watchers_and_view();
        for connection in watchers.tick(view) {
            self.people.connections.wake(connection);
        }
    }

    /// Ends the races, and sends the bots away.
    pub fn end_races_and_bots(&mut self) {
        for race in self.state.races.ids() {
            self.end_race(race);
        }
        for group in self.state.bots.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            self.dismiss(group);
        }
    }
}

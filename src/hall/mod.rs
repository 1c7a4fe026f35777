//! What all connections share: a course that lasts all term, the people who are there, and the rooms that they are in.
//!
//! The folders hold the data. What happens within one room is in [`actions`], whose functions take a [`Room`]. What
//! crosses rooms is in the public modules beside this file, whose functions take the whole [`Hall`].
//!
//! Nothing here waits or does I/O. What must happen outside is queued as an [`Effect`].

mod bots;
mod challenges;
mod games;
mod news;
mod people;
mod races;
mod rooms;
mod spectators;

pub mod actions;
pub mod arrivals;
pub mod assigning;
pub mod departures;
pub mod desks;
pub mod limits;
pub mod logins;
pub mod moderation;
pub mod moving;
pub mod naming;
pub mod saving;
pub mod walls;

mod class_cache;
mod common;
#[cfg(test)]
pub mod invariants;
mod overview;
mod progress;
mod race_rules;
mod room;
mod room_view;
mod saved;
mod scene;
mod start_request;
mod wakeup;
mod whereabouts;

use std::{sync::Arc, time::Duration};

use rustc_hash::FxHashMap;

use crate::{
    course::{Assignments, Course},
    game::{AddressHash, ConnectionId, GameState, IllegalMoves, Now, Player, PlayerId, RoomId, Time},
    puzzle::{Dice, Seed},
    session::{Activity, Switches},
};

pub use bots::{BotControl, BotTask, BotTurn, MAX_STEPS};
pub use class_cache::{ClassCache, ClassVersion};
use common::Common;
pub use common::{Effect, Finished, Numbers, Subject};
pub use news::{
    Addressee, Challenge, ChallengeEnd, ClassCounts, DuelRequest, Event, Frame, Introduction, News, Notice,
    Projection, RaceKind, RaceRecord, RaceView, Ranking, Speech, Stage, Standing, WallView,
};
pub use overview::{Opponent, Overview};
pub use people::{
    Named, People,
    connections::{Cost, Irreversible, Link},
    members::{Member, Mute, Naming, SavedMember},
    names::{MAX_NAME_CHARS, Name, Names},
};
pub use progress::{Class, Progress};
pub use race_rules::RaceRules;
pub use races::{HelpRequest, MAX_RACERS, Race, no_race};
pub use room::Room;
pub use room_view::RoomView;
pub use rooms::{Announcement, MAIN_ROOM, RoomState, Rooms, SavedRoom};
pub use saved::{Changes, Lesson, Saved};
pub use scene::{Account, Directions, Scene};
pub use spectators::Pace;
pub use start_request::StartRequest;
pub use wakeup::{Farewell, WakeReason, Wakeup};
pub use whereabouts::Whereabouts;

/// How often [`Hall::tick`] should run.
pub const TICK: Duration = Duration::from_millis(250);

/// How long an announcement is news to somebody who comes back, and how long it stays on a wall.
pub const ANNOUNCEMENT_LASTS: Duration = Duration::from_secs(600);
pub const ANNOUNCEMENT_ON_WALL: Duration = Duration::from_secs(60);

#[derive(Debug, Clone)]
pub struct Settings {
    pub max_connections: usize,
    /// How long a member is kept after their connection has dropped.
    pub hold: Duration,
    pub teacher_key: Option<String>,
    /// The switches start like this in every room.
    pub switches: Switches,
    /// A hall that grades a bot deals only the assigned board, and has no undo.
    pub is_grading: bool,
    pub directions: Arc<Directions>,
}

#[derive(Debug)]
pub struct Hall {
    settings: Settings,
    course: Course,
    people: People,
    rooms: Rooms,
    desks: FxHashMap<RoomId, desks::Desk>,
    common: Common,
    /// See [`Lesson::salt`].
    salt: u64,
    /// This field and the next wait for [`saving::take_changes`].
    renamed: FxHashMap<PlayerId, Player>,
    unranked: FxHashMap<AddressHash, u64>,
    closed: bool,
}

impl Hall {
    pub fn new(settings: Settings, saved: Saved, mut dice: Dice) -> Self {
        let numbers = saved.numbers;
        let mut hall = Self {
            salt: dice.bits(63) as u64,
            course: Course {
                assignments: Assignments::new(saved.assignments, numbers.assignment),
                ..Course::default()
            },
            people: People { names: Names::new(numbers.player), ..People::default() },
            rooms: Rooms::default(),
            desks: FxHashMap::default(),
            common: Common::new(dice, numbers),
            renamed: FxHashMap::default(),
            unranked: FxHashMap::default(),
            closed: false,
            settings,
        };
        hall.rooms.insert(RoomState::new(SavedRoom::default(), hall.settings.switches, Time::ZERO));
        logins::update_roster(&mut hall, saved.roster);
        if let Some(lesson) = saved.lesson {
            saving::restore(&mut hall, lesson);
            logins::remove_dropped(&mut hall);
            assigning::enforce_switches(&mut hall);
        }
        hall
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn course(&self) -> &Course {
        &self.course
    }

    pub fn people(&self) -> &People {
        &self.people
    }

    pub fn rooms(&self) -> &Rooms {
        &self.rooms
    }

    pub fn room(&mut self, id: RoomId) -> Room<'_> {
        let Self { rooms, course, people, common, settings, .. } = self;
        let (state, names) = rooms.get_mut(id);
        Room { state, course, people, common, names, settings }
    }

    pub fn room_of(&mut self, connection: ConnectionId) -> Room<'_> {
        self.room(self.people.room_of(connection))
    }

    pub fn view(&self, room: RoomId) -> RoomView<'_> {
        self.rooms.get(room).view(&self.people, self.common.real)
    }

    pub fn class(&self, room: RoomId) -> Class<'_> {
        let Self { rooms, course, people, common, .. } = self;
        Class { room: rooms.get(room), names: &rooms.names, course, people, common }
    }

    /// Gives what a connection's member is doing, or what a wall is watching.
    pub fn activity_on(&self, id: ConnectionId) -> Activity {
        self.rooms.get(self.people.room_of(id)).activity_on(&self.people, id)
    }

    pub fn real_time(&self) -> Time {
        self.common.real
    }

    pub fn now_in(&self, room: RoomId) -> Now {
        self.rooms.get(room).now(self.common.real)
    }

    pub fn advance_to(&mut self, real: Time) {
        self.common.real = self.common.real.max(real);
    }

    pub fn set_unix_time(&mut self, unix_time: i64) {
        self.common.unix_time = unix_time;
    }

    /// Gives a seed for dice that will be rolled outside the lock.
    pub fn seed(&mut self) -> Seed {
        self.common.dice.seed()
    }

    pub fn log(&mut self, line: impl FnOnce() -> String) {
        self.common.log(&mut self.people.connections, line);
    }

    /// Finishes what the last actions have left, and returns the work for the server.
    pub fn settle(&mut self) -> Vec<Effect> {
        while let Some((room, race)) = self.common.deserted_races.pop() {
            actions::racing::end_race(&mut self.room(room), race);
        }
        self.common.effects.extend(self.people.connections.take_wakeups().into_iter().map(Effect::Wake));
        std::mem::take(&mut self.common.effects)
    }

    /// Runs a room's deadlines, unless it has closed.
    pub fn tick(&mut self, room: RoomId) {
        if self.rooms.get(room).id() != room {
            return;
        }
        let now = self.now_in(room).lesson;
        for member in self.people.members.away_longer_than(room, self.settings.hold, now) {
            departures::remove_member(self, member, Farewell::Quit);
        }
        desks::close_desk_if_unused(self, room);
        actions::ticking::tick(&mut self.room(room));
    }

    /// Lists the attempts at an assigned board, first those that have ended. Only a hall that grades a bot keeps those.
    pub fn attempts(&self) -> Vec<(&GameState, &IllegalMoves)> {
        let mut attempts = Vec::new();
        for (last, illegal_moves) in &self.common.ended_attempts {
            attempts.push((&***last, illegal_moves));
        }
        for game in self.rooms.iter().flat_map(|room| room.games.newest_first()) {
            if self.course.assignments.is_attempt(game.state().id) {
                attempts.push((game.state(), &game.illegal_moves));
            }
        }
        attempts
    }

    pub fn notify(&mut self, id: ConnectionId, notice: Notice) {
        self.people.connections.tell(id, Event::Notice(notice));
    }

    pub fn notify_teachers(&mut self, notice: &Notice) {
        let teachers = self.people.connections.iter().filter(|(_, connection)| connection.is_teacher());
        for id in teachers.map(|(id, _)| id).collect::<Vec<_>>() {
            self.notify(id, notice.clone());
        }
    }
}

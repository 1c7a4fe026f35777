//! The hall: a course that lasts all term, the people who are there, and the rooms that they are in.
//!
//! Most verbs are a [`Room`]'s. [`Hall`] has those that cross rooms, in a file for each topic. Others may
//! read a part, and change it only through a verb.
//!
//! Nothing here waits or does I/O. What must happen outside is queued as an [`Effect`].

mod bots;
mod common;
mod games;
mod people;
mod races;
mod rooms;
mod spectators;

mod arrivals;
mod assigning;
mod desks;
mod limits;
mod logins;
mod moderation;
mod moving;
mod progress;
mod questions;
mod saving;

mod activity;
#[cfg(test)]
pub mod invariants;
mod news;
mod policy;
mod race_rules;
mod saved;
mod scene;
mod switches;
mod wakeup;

use std::time::Duration;

use rustc_hash::FxHashMap;

use self::common::Common;
use crate::{
    course::{Assignments, Course},
    game::{AddressHash, ConnectionId, Now, Player, PlayerId, RoomId, Time},
    puzzle::{Dice, Seed},
};

pub use activity::{Activity, Place, StartRequest, Target, Whereabouts};
pub use bots::{BotControl, BotTask, BotTurn, Controls, MAX_STEPS};
pub use common::{Effect, Finished, Numbers, Subject};
pub use news::{
    ClassCounts, Event, Frame, Introduction, News, Notice, Phase, Projection, RaceHead, RaceKind, RaceRecord,
    RaceView, Speech, Stage, Standing, WallView,
};
pub use people::{
    Named, People,
    connections::{Cost, Irreversible, Link},
    members::{Member, Naming, SavedMember},
    names::{MAX_NAME_CHARS, Name, Names},
};
pub use policy::{Act, Rank, Situation};
pub use progress::Progress;
pub use race_rules::RaceRules;
pub use races::{Help, MAX_RACERS, Race, no_race};
pub use rooms::{Announcement, RaceFacts, Room, RoomState, RoomView, Rooms, SavedRoom};
pub use saved::{Changes, Lesson, Saved};
pub use scene::{Account, Overview, Scene};
pub use spectators::Pace;
pub use switches::{Switch, Switches};
pub use wakeup::{Farewell, WakeReason, Wakeup};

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
    /// As they stand until a teacher sets them.
    pub switches: Switches,
    /// The assigned board is the only one to be had, as when grading.
    pub only_assigned: bool,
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
    /// These two wait for [`Self::take_changes`].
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
        hall.update_roster(saved.roster);
        if let Some(lesson) = saved.lesson {
            hall.restore(lesson);
            hall.remove_dropped();
            hall.enforce_switches();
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
        Room::new(self.rooms.get_mut(id), &mut self.course, &mut self.people, &mut self.common)
    }

    pub fn room_of(&mut self, connection: ConnectionId) -> Room<'_> {
        self.room(self.people.room_of(connection))
    }

    pub fn view(&self, room: RoomId) -> RoomView<'_> {
        self.rooms.get(room).view(&self.people, self.common.real)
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

    /// For dice that will be rolled outside the lock.
    pub fn seed(&mut self) -> Seed {
        self.common.dice.seed()
    }

    pub fn log(&mut self, line: impl FnOnce() -> String) {
        self.common.log(&mut self.people.connections, line);
    }

    /// Finishes what the last verbs have left, and returns the work for the server.
    pub fn settle(&mut self) -> Vec<Effect> {
        while let Some((room, race)) = self.common.deserted_races.pop() {
            self.room(room).end_race(race);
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
            self.remove(member, Farewell::Quit);
        }
        self.close_desk_if_unused(room);
        self.room(room).tick();
        self.refresh_projector(room);
    }

    pub fn set_again(&mut self, member: PlayerId, again: StartRequest) {
        self.people.members.set_again(member, again);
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

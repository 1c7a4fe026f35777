//! All that is live in one room.

use std::{collections::BTreeMap, sync::Arc};

use super::chat::ChatLog;
use crate::{
    course::{Assignment, AssignmentId, Course},
    game::{ConnectionId, LessonClock, Now, Person, RaceId, RoomId, Time},
    hall::{
        ClassCache, ClassCounts, Projection, RoomView,
        bots::Bots,
        challenges::Challenges,
        games::Games,
        people::People,
        races::{Races, Scoreboard},
        spectators::Watchers,
    },
    puzzle::Board,
    session::{Activity, Switch, Switches},
    text,
};

pub const MAIN_ROOM: &str = "main";

#[derive(Debug, Clone)]
pub struct Announcement {
    pub text: Arc<str>,
    /// The time is on the real clock.
    pub at: Time,
}

/// What a restart keeps of a room, and a new lesson does not.
#[derive(Debug, Clone)]
pub struct SavedRoom {
    pub id: RoomId,
    pub name: Arc<str>,
    pub clock: LessonClock,
    /// A switch, such as `chat`, is here once a teacher has set it. Until then the config decides it.
    pub switches: BTreeMap<Switch, bool>,
    pub assigned: Option<AssignmentId>,
    pub projection: Projection,
    /// The teacher's latest announcement is kept, so that those who arrive later see it.
    pub announcement: Option<Announcement>,
}

impl Default for SavedRoom {
    fn default() -> Self {
        Self {
            id: RoomId::MAIN,
            name: MAIN_ROOM.into(),
            clock: LessonClock::default(),
            switches: BTreeMap::new(),
            assigned: None,
            projection: Projection::All,
            announcement: None,
        }
    }
}

#[derive(Debug, Default)]
pub struct RoomState {
    saved: SavedRoom,
    /// The name as [`key_of`] gives it.
    key: Arc<str>,
    is_unsaved: bool,
    switches: Switches,
    pub games: Games,
    pub races: Races,
    pub bots: Bots,
    pub challenges: Challenges,
    pub watchers: Watchers,
    pub chat: ChatLog,
    pub class_counts: ClassCache<Option<ClassCounts>>,
}

/// Gives the form in which the names of rooms and sections are compared.
pub fn key_of(name: &str) -> String {
    text::fold(text::unquoted(name))
}

impl RoomState {
    pub fn new(mut saved: SavedRoom, configured: Switches, real: Time) -> Self {
        let mut switches = configured;
        for (&switch, &on) in &saved.switches {
            switches.set(switch, on);
        }
        let stored_clock = saved.clock;
        saved.clock.set_paused(!switches.is_on(Switch::Play), real);
        let mut room = Self {
            key: key_of(&saved.name).into(),
            is_unsaved: saved.clock != stored_clock,
            saved,
            switches,
            ..Self::default()
        };
        room.watchers.project(room.saved.projection.clone());
        room
    }

    pub fn id(&self) -> RoomId {
        self.saved.id
    }

    pub fn name(&self) -> &Arc<str> {
        &self.saved.name
    }

    pub fn key(&self) -> &Arc<str> {
        &self.key
    }

    /// Gives the last announcement, if it is younger than `age`.
    pub fn announcement_within(&self, age: Time, real: Time) -> Option<&Arc<str>> {
        let announcement = self.saved.announcement.as_ref()?;
        if real < announcement.at + age { Some(&announcement.text) } else { None }
    }

    pub fn now(&self, real: Time) -> Now {
        self.saved.clock.at(real)
    }

    pub fn switches(&self) -> Switches {
        self.switches
    }

    /// Sets a switch, and returns whether that changed it.
    pub(in crate::hall) fn set_switch(&mut self, switch: Switch, on: bool, real: Time) -> bool {
        let is_change = self.switches.is_on(switch) != on;
        self.switches.set(switch, on);
        let is_paused = !self.switches.is_on(Switch::Play);
        let saved = self.change();
        saved.switches.insert(switch, on);
        saved.clock.set_paused(is_paused, real);
        is_change
    }

    /// The assignment that `play` deals from.
    pub fn assigned(&self) -> Option<AssignmentId> {
        self.saved.assigned
    }

    pub fn assignment<'a>(&self, course: &'a Course) -> Option<&'a Assignment> {
        course.assignments.get(self.saved.assigned?)
    }

    pub fn is_assigned(&self, course: &Course, board: &Board, person: Person) -> bool {
        self.assignment(course).is_some_and(|assignment| assignment.has_board(board, person))
    }

    /// Gives the scoreboard of a race or of a comparison.
    pub fn scoreboard_mut(&mut self, id: RaceId) -> Option<&mut Scoreboard> {
        match self.races.get_mut(id) {
            Some(race) => Some(race.scoreboard_mut()),
            None => self.bots.comparison_mut(id),
        }
    }

    pub fn saved(&self) -> &SavedRoom {
        &self.saved
    }

    /// Gives the saved part of the room for changing, and marks it to be saved.
    pub(in crate::hall) fn change(&mut self) -> &mut SavedRoom {
        self.is_unsaved = true;
        &mut self.saved
    }

    pub(super) fn take_is_unsaved(&mut self) -> bool {
        std::mem::take(&mut self.is_unsaved)
    }

    pub fn view<'a>(&'a self, people: &'a People, real: Time) -> RoomView<'a> {
        let Self { games, races, bots, .. } = self;
        RoomView { id: self.id(), members: &people.members, games, races, bots, now: self.now(real) }
    }

    /// Gives the watchers for changing, with a view of all that they read.
    pub fn watchers_and_view<'a>(
        &'a mut self,
        people: &'a People,
        real: Time,
    ) -> (&'a mut Watchers, RoomView<'a>) {
        let now = self.now(real);
        let Self { saved, games, races, bots, watchers, .. } = self;
        (watchers, RoomView { id: saved.id, members: &people.members, games, races, bots, now })
    }

    /// Gives what a connection's member is doing, or what a wall is watching.
    pub fn activity_on(&self, people: &People, id: ConnectionId) -> Activity {
        match people.member_on(id) {
            Some(member) => member.activity(),
            None => self.watchers.target_of(id).map_or(Activity::Lobby, Activity::Watching),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_restart_keeps_the_switches_that_a_teacher_set_and_takes_the_rest_from_the_config() {
        let mut before = RoomState::default();
        before.set_switch(Switch::Play, false, Time::ZERO);
        let mut configured = Switches::default();
        configured.set(Switch::Chat, false);
        let after = RoomState::new(before.saved().clone(), configured, Time::ZERO);
        let off: Vec<_> = Switch::ALL.into_iter().filter(|&switch| !after.switches().is_on(switch)).collect();
        assert!(off == [Switch::Play, Switch::Chat] && after.now(Time::ZERO).paused);
    }
}

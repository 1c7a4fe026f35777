//! The teacher's hold on a room: its switches, its assignment and its wall.

use std::{cmp::Reverse, sync::Arc};

use super::Room;
use crate::{
    course::AssignmentId,
    game::{ConnectionId, Game, Player, QuotaOwner, RaceId, shares},
    hall::{Activity, Announcement, Event, MAX_RACERS, Member, Naming, Notice, Projection, Speech, Switch},
};

impl Room<'_> {
    pub(in crate::hall) fn set_switch(&mut self, switch: Switch, on: bool) {
        if !self.state.set_switch(switch, on, self.common.real) {
            return;
        }
        let notice = Notice::Switched { switch, on };
        match switch {
            Switch::Door => {
                let outside = self
                    .people
                    .members
                    .in_room(self.id())
                    .filter(|member| member.activity() == Activity::Outside);
                for member in outside.map(Member::id).collect::<Vec<_>>() {
                    self.set_activity(member, Activity::Lobby);
                    self.people.notify(member, notice.clone());
                }
                return;
            }
            Switch::Play => self.show_clocks_anew(),
            Switch::Hints | Switch::Bots | Switch::Chat | Switch::Names | Switch::Races => {}
        }
        self.notify_students(notice);
    }

    fn show_clocks_anew(&mut self) {
        self.state.games.redraw_all();
        for race in self.state.races.ids().into_iter().chain(self.state.bots.comparison_ids()) {
            if let Some(scoreboard) = self.scoreboard_mut(race) {
                scoreboard.touch();
            }
        }
    }

    /// Stops what students are being shown that they could not start now. A race is not taken from under them.
    pub(in crate::hall) fn enforce_switches(&mut self) {
        let has_hints = self.state.switches().is_on(Switch::Hints);
        self.state.games.give_reasons(|game| has_hints && !self.course.assignments.forbids_help(&game.start));
        self.dismiss_groups(|room, _, group, _| {
            let is_on_a_guarded_board = group
                .games(&room.state.games)
                .iter()
                .any(|game| room.course.assignments.forbids_help(&game.start));
            let is_forbidden = room.state.switches().against_bots(&group.strategies()).is_some();
            !group.is_teachers() && (is_forbidden || (group.shows_the_way() && is_on_a_guarded_board))
        });
    }

    /// Students who are already at one of its boards, or are being shown one, start with that on their record.
    pub(in crate::hall) fn assign(&mut self, id: Option<AssignmentId>) {
        if id != self.state.assigned() {
            for student in self.people.students_in(self.id()).map(Member::player).cloned().collect::<Vec<_>>()
            {
                self.call_away(&student);
            }
        }
        self.state.change().assigned = id;
        self.take_down_podium();
        let occasion = self.occasion();
        for game in self.state.games.newest_first().map(Game::state) {
            let is_its = self.state.is_assigned(self.course, &game.start, game.owner.person());
            if is_its && game.replay_of.is_none() && self.people.is_student(game.owner.id) {
                self.course.assignments.note_start(game, id, &occasion);
            }
        }
        for game in self.state.games.newest_first().map(|game| game.state().id).collect::<Vec<_>>() {
            self.note_if_giving_away(game);
        }
        let mut shown = Vec::new();
        for (id, group) in self.state.bots.iter() {
            shown.extend(group.games(&self.state.games).first().map(|game| (id, game.start)));
        }
        for (group, board) in shown {
            self.note_shown(group, &board);
        }
        let Some(assignment) = self.state.assignment(self.course) else { return };
        let tasks = self
            .people
            .students_in(self.id())
            .filter_map(|member| Some((member.id(), assignment.task_for(Some(member.player().person()))?)));
        for (student, task) in tasks.collect::<Vec<_>>() {
            self.people.tell(student, Event::Notice(Notice::Assigned(task)));
        }
    }

    pub fn project(&mut self, projection: Projection) {
        self.state.change().projection = projection.clone();
        self.state.watchers.project(projection);
        self.take_down_podium();
    }

    fn take_down_podium(&mut self) {
        self.state.races.set_podium(None);
        self.state.watchers.take_down_podium();
    }

    /// Brings students into a race, and returns how many came.
    pub fn gather(&mut self, race: RaceId, is_wanted: impl Fn(&Player) -> bool) -> u64 {
        let mut students: Vec<&Member> =
            self.people.students_in(self.id()).filter(|member| is_wanted(member.player())).collect();
        shares::fit(&mut students, MAX_RACERS, |member| {
            let has_done_something = member.naming() != Naming::Generated || member.again().is_some();
            (member.player().quota_owner(), (has_done_something, Reverse(member.id())))
        });
        let students: Vec<Player> = students.into_iter().map(Member::player).cloned().collect();
        let mut gathered = 0;
        for student in students {
            if self.join_race(race, &student).is_ok() {
                self.people.notify(student.id, Notice::Gathered(race));
                gathered += 1;
            }
        }
        self.publish(race);
        gathered
    }

    /// Returns how many were told.
    pub fn announce(&mut self, teacher: ConnectionId, text: &str) -> usize {
        self.state.change().announcement = Some(Announcement { text: text.into(), at: self.common.real });
        if let Some(member) = self.people.member_on(teacher) {
            let speech = Speech { from: member.player().clone(), teacher: true, text: text.into() };
            self.state.chat.add(Arc::new(speech));
        }
        let announcement = Event::Notice(Notice::Announcement(text.into()));
        self.tell_all(&announcement, |room, id| id != teacher && room.activity_on(id) != Activity::Outside)
    }

    /// Ends the races and bots that count against a quota owner, and takes their places out of the others.
    pub fn clear_out(&mut self, quota_owner: QuotaOwner) {
        for race in self.state.races.held_by(quota_owner) {
            self.end_race(race);
        }
        for group in self.state.bots.held_by(quota_owner) {
            self.dismiss(group);
        }
        self.strike_off(|player| player.quota_owner() == quota_owner);
    }

    /// Takes those who were kicked out of the standings and off the walls.
    pub fn strike_off(&mut self, is_kicked: impl Fn(&Player) -> bool) {
        self.state.races.strike_off(&is_kicked);
        if self.state.watchers.projection().player().is_some_and(&is_kicked) {
            self.project(Projection::All);
        }
        for connection in self.state.watchers.strike_off(&is_kicked) {
            self.people.connections.wake(connection);
        }
    }
}

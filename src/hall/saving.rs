//! Handing changes to the store, carrying on with a stored lesson, and stopping.

use super::{Changes, Farewell, Finished, Hall, Lesson, Numbers, RoomState, SavedMember};

impl Hall {
    /// All that must be saved since the last call. It costs in proportion to what has changed.
    pub fn take_changes(&mut self) -> Changes {
        let mut changes = Changes {
            real: self.common.real,
            numbers: Numbers {
                game: self.common.last_game,
                race: self.common.last_race,
                player: self.people.names.last_number(),
                assignment: self.course.assignments.last_number(),
            },
            salt: self.salt,
            roster: self.course.roster.revision(),
            is_timing: self.people.members.away_count() > 0,
            rooms: self.rooms.take_unsaved(),
            plans: self.course.assignments.take_unsaved_plans(),
            students: self.course.roster.take_unsaved(),
            unranked: std::mem::take(&mut self.unranked),
            records: self.course.assignments.take_unsaved_records(),
            members: self.people.members.take_unsaved(),
            renamed: std::mem::take(&mut self.renamed),
            outcomes: std::mem::take(&mut self.common.outcomes),
            visits: self.course.roster.take_visits(),
            ..Changes::default()
        };
        for room in self.rooms.iter_mut() {
            changes.is_timing |= room.games.len() > 0;
            changes.games.extend(room.games.take_unsaved());
            changes.races.extend(room.races.take_unsaved());
        }
        changes
    }

    /// Carries on with a lesson, in a hall that is still empty. Everyone in it is away until they resume.
    pub(super) fn restore(&mut self, lesson: Lesson) {
        self.salt = lesson.salt;
        self.common.real = lesson.real;
        for room in lesson.rooms {
            self.rooms.insert(RoomState::new(room, self.settings.switches, lesson.real));
        }
        // Of two who go by one name, the newer most likely took it from the other after an earlier restart.
        for member in lesson.members.into_iter().rev() {
            let room = self.rooms.get(member.room).id();
            self.people.names.reclaim(&member.player);
            self.people.members.restore(SavedMember { room, ..member }, self.now_in(room).lesson);
        }
        for record in lesson.games {
            self.room(record.game.room).restore_game(record);
        }
    }

    /// Ends the races, sends the bots away and says goodbye to everyone. Members and their games stay
    /// as they are for a restart, and until they are resumed the games count as abandoned.
    pub fn close(&mut self) {
        if std::mem::replace(&mut self.closed, true) {
            return;
        }
        self.people.members.note_races_cut_off();
        for room in self.rooms.ids() {
            self.room(room).end_races_and_bots();
            let cut_off = self.rooms.get(room).games.as_if_abandoned(self.now_in(room));
            self.common.outcomes.extend(cut_off.map(|game| Finished::Game(Box::new(game))));
        }
        for connection in self.people.connections.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            self.hang_up(connection, Farewell::Shutdown);
        }
    }
}

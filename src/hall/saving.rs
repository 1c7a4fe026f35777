//! Hands changes to the store, carries on with a stored lesson, and stops the hall.

use super::{
    Changes, Farewell, Finished, Hall, Lesson, Numbers, RoomState, SavedMember,
    actions::{playing, ticking},
    departures,
};

/// Takes all that must be saved since the last call, at a cost in proportion to what has changed.
pub fn take_changes(hall: &mut Hall) -> Changes {
    let mut changes = Changes {
        real: hall.common.real,
        numbers: Numbers {
            game: hall.common.last_game,
            race: hall.common.last_race,
            player: hall.people.names.last_number(),
            assignment: hall.course.assignments.last_number(),
        },
        salt: hall.salt,
        roster: hall.course.roster.revision(),
        is_timing: hall.people.members.away_count() > 0,
        rooms: hall.rooms.take_unsaved(),
        plans: hall.course.assignments.take_unsaved_plans(),
        students: hall.course.roster.take_unsaved(),
        unranked: std::mem::take(&mut hall.unranked),
        records: hall.course.assignments.take_unsaved_records(),
        members: hall.people.members.take_unsaved(),
        renamed: std::mem::take(&mut hall.renamed),
        outcomes: std::mem::take(&mut hall.common.outcomes),
        visits: hall.course.roster.take_visits(),
        ..Changes::default()
    };
    for room in hall.rooms.iter_mut() {
        changes.is_timing |= room.games.len() > 0;
        changes.games.extend(room.games.take_unsaved());
        changes.races.extend(room.races.take_unsaved());
    }
    hall.common.saved_changes += u64::from(!changes.is_empty());
    changes
}

/// Carries on with a lesson, in a hall that is still empty. Everyone in it is away until they resume.
pub fn restore(hall: &mut Hall, lesson: Lesson) {
    hall.salt = lesson.salt;
    hall.common.real = lesson.real;
    for room in lesson.rooms {
        hall.rooms.insert(RoomState::new(room, hall.settings.switches, lesson.real));
    }
    // Of two who go by one name, the newer most likely took it from the other after an earlier restart.
    for member in lesson.members.into_iter().rev() {
        let room = hall.rooms.get(member.room).id();
        if member.race.is_some() {
            hall.room(room).state.races.note_cut_off(lesson.real);
        }
        hall.people.names.reclaim(&member.player);
        hall.people.members.restore(SavedMember { room, ..member }, hall.now_in(room).lesson);
    }
    for record in lesson.games {
        playing::restore_game(&mut hall.room(record.game.room), record);
    }
}

/// Ends the races, sends the bots away and says goodbye to everyone. Members and their games stay
/// as they are for a restart, and until they are resumed the games count as abandoned.
pub fn close(hall: &mut Hall) {
    if std::mem::replace(&mut hall.closed, true) {
        return;
    }
    hall.people.members.note_races_cut_off();
    for room in hall.rooms.ids() {
        let now = hall.common.real;
        hall.room(room).state.races.note_cut_off(now);
        ticking::end_races_and_bots(&mut hall.room(room));
        let cut_off = hall.rooms.get(room).games.as_if_abandoned(hall.now_in(room));
        hall.common.outcomes.extend(cut_off.map(|game| Finished::Game(Box::new(game))));
    }
    for connection in hall.people.connections.iter().map(|(id, _)| id).collect::<Vec<_>>() {
        let challenges = &hall.rooms.get(hall.people.room_of(connection)).challenges;
        let farewell = match hall.people.connections.member_of(connection) {
            Some(member) if !challenges.involving(member).is_empty() => Farewell::ShutdownInChallenge,
            Some(_) | None => Farewell::Shutdown,
        };
        departures::close_connection(hall, connection, farewell);
    }
}

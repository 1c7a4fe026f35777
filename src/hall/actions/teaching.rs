//! Applies a teacher's switches and assignment to a room, and removes people from it.

use super::{broadcast, challenge_endings, help_records, house_bots, playing, projector, racing, sessions};
use crate::{
    course::AssignmentId,
    game::{Game, Player, QuotaOwner},
    hall::{ChallengeEnd, Event, Member, Notice, Projection, Room},
    session::{Activity, SessionEvent, Switch},
};

pub fn set_switch(room: &mut Room, switch: Switch, on: bool) {
    if !room.state.set_switch(switch, on, room.common.real) {
        return;
    }
    let notice = Notice::Switched { switch, on };
    match switch {
        Switch::Door => {
            let outside = room
                .people
                .members
                .in_room(room.id())
                .filter(|member| member.activity() == Activity::Outside);
            for member in outside.map(Member::id).collect::<Vec<_>>() {
                sessions::send(room, member, SessionEvent::Admit);
                room.people.notify(member, notice.clone());
            }
            return;
        }
        Switch::Play => redraw_clocks(room),
        Switch::Races if !on => challenge_endings::end_all(room, &ChallengeEnd::RacesOff),
        Switch::Hints | Switch::Bots | Switch::Chat | Switch::Names | Switch::Races => {}
    }
    broadcast::notify_students(room, notice);
}

fn redraw_clocks(room: &mut Room) {
    room.state.games.redraw_all();
    for race in room.state.races.ids().into_iter().chain(room.state.bots.comparison_ids()) {
        if let Some(scoreboard) = room.state.scoreboard_mut(race) {
            scoreboard.invalidate_ranking();
        }
    }
}

/// Stops what students are being shown that they could not start now. A race is not taken from under them.
pub fn enforce_switches(room: &mut Room) {
    let has_hints = room.state.switches().is_on(Switch::Hints);
    room.state
        .games
        .set_dead_end_reasons_shown(|game| has_hints && !room.course.assignments.forbids_help(&game.start));
    house_bots::dismiss_owned_bots(room, |room, _, group, _| {
        let is_on_a_guarded_board = group
            .games(&room.state.games)
            .iter()
            .any(|game| room.course.assignments.forbids_help(&game.start));
        let is_forbidden = room.state.switches().against_bots(&group.strategies()).is_some();
        !group.is_teachers() && (is_forbidden || (group.shows_the_way() && is_on_a_guarded_board))
    });
}

/// Sets the room's assignment. Students who are at one of its boards already start with that on their record.
pub fn assign(room: &mut Room, id: Option<AssignmentId>) {
    if id != room.state.assigned() {
        for student in room.people.students_in(room.id()).map(Member::player).cloned().collect::<Vec<_>>() {
            help_records::note_called_away(room, &student);
        }
    }
    room.state.change().assigned = id;
    projector::take_down_podium(room);
    for game in room.state.games.newest_first().map(Game::snapshot).collect::<Vec<_>>() {
        if game.replay_of.is_none() && room.state.is_assigned(room.course, &game.start, game.owner.person()) {
            playing::note_attempt(room, &game, id);
        }
        help_records::note_if_revealing(room, game.id);
    }
    let mut shown = Vec::new();
    for (id, group) in room.state.bots.iter() {
        shown.extend(group.games(&room.state.games).first().map(|game| (id, game.start)));
    }
    for (group, board) in shown {
        help_records::note_help_from_bots(room, group, &board);
    }
    let Some(assignment) = room.state.assignment(room.course) else { return };
    let tasks = room
        .people
        .students_in(room.id())
        .filter_map(|member| Some((member.id(), assignment.task_for(Some(member.player().person()))?)));
    for (student, task) in tasks.collect::<Vec<_>>() {
        room.people.tell(student, Event::Notice(Notice::Assigned(task)));
    }
}

/// Ends all that a member has live in this room, because they are about to go to another.
pub fn remove_from_room(room: &mut Room, player: &Player) {
    help_records::note_called_away(room, player);
    sessions::send(room, player.id, SessionEvent::LeaveRoom);
    house_bots::dismiss_owned_bots(room, |_, _, _, owner| owner == player);
    sessions::forget_player(room, player);
}

/// Ends the races and bots that count against a quota owner, and takes their places out of other races.
pub fn remove_everything_of(room: &mut Room, quota_owner: QuotaOwner) {
    for race in room.state.races.held_by(quota_owner) {
        racing::end_race(room, race);
    }
    for group in room.state.bots.held_by(quota_owner) {
        house_bots::dismiss_bots(room, group);
    }
    remove_from_standings(room, |player| player.quota_owner() == quota_owner);
}

/// Takes those who were kicked out of the standings and off the walls.
pub fn remove_from_standings(room: &mut Room, is_kicked: impl Fn(&Player) -> bool) {
    room.state.races.remove_kicked(&is_kicked);
    if room.state.watchers.projection().player().is_some_and(&is_kicked) {
        projector::project(room, Projection::All);
    }
    for connection in room.state.watchers.remove_kicked(&is_kicked) {
        room.people.connections.wake(connection);
    }
}

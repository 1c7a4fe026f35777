//! Notes on a student's record that they had help with an assigned board.

use crate::{
    game::{BotGroupId, ConnectionId, GameId, Player, PlayerId},
    hall::{Notice, Room, Stage},
    puzzle::Board,
    session::Switch,
};

/// Notes help with a board. Returns whether it is the student's first with an assigned board that is not solved yet.
pub fn note_help(room: &mut Room, player: &Player, board: &Board) -> bool {
    room.course.assignments.note_help(player, board, &room.occasion())
}

pub fn allows_help_with(room: &Room, board: &Board) -> bool {
    room.state.switches().is_on(Switch::Hints) && !room.course.assignments.forbids_help(board)
}

/// Says whether watching this game would show a student the way on an assigned board.
pub fn would_reveal_solution(room: &Room, mover: PlayerId, start: &Board) -> bool {
    room.state.bots.is_students_solver(mover)
        && room.course.assignments.is_set_for_anyone(start, room.state.assigned())
}

/// Counts bots that show the way as help for the student who started them.
pub fn note_help_from_bots(room: &mut Room, group: BotGroupId, board: &Board) {
    if let Some(group) =
        room.state.bots.get(group).filter(|group| group.shows_the_way() && !group.is_teachers())
        && let Some(starter) = group.starter()
    {
        note_help(room, &starter.clone(), board);
    }
}

pub fn note_if_revealing(room: &mut Room, id: GameId) {
    if room.state.games.state(id).is_some_and(|game| would_reveal_solution(room, game.mover.id, &game.start))
    {
        room.state.games.mark_as_giving_away(id);
    }
}

/// Counts it as help if a student has been sent a classmate's solver on an assigned board.
pub fn note_help_seen(room: &mut Room, id: ConnectionId) {
    let shown =
        room.state.watchers.shown_to(id).iter().filter(|game| game.reveals_solution && !game.is_over());
    for game in shown.cloned().collect::<Vec<_>>() {
        if let Some(viewer) = room.people.member_on(id).map(|member| member.player().clone())
            && room.people.is_student(viewer.id)
            && note_help(room, &viewer, &game.start)
        {
            room.people.notify(viewer.id, Notice::CountsAsHelp(game.mover.clone()));
        }
    }
}

/// Keeps a student who is taken off the assignment from counting as stuck.
pub fn note_called_away(room: &mut Room, player: &Player) {
    if let Some(assignment) = room.state.assignment(room.course)
        && let Some(record) = assignment.record(player.person())
        && Stage::of(assignment, record, true, room.view()) == Stage::Playing
    {
        room.course.assignments.note_called_away(assignment.id(), player.person());
    }
}

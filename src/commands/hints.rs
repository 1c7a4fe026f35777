//! Hints and explanations, and the rules for when a board may be helped with.

use super::{Asker, Body, Handled, Job, Outcome, playing, warnings};
use crate::{
    course::Course,
    game::{GameState, Plan, Snapshot},
    hall::{Hall, HelpRequest, RoomState, limits},
    protocol::{ErrorCode, Refusal},
    puzzle::{Board, Solution},
    session::Act,
};

pub fn hint(hall: &mut Hall, asker: &Asker, whole: bool) -> Handled {
    let GameState { id, start, .. } = *game_to_solve(hall, asker)?;
    warnings::warn_a_person_of_help(&hall.room(asker.room), asker, &start)?;
    let (planned, game) = playing::change_game(&mut hall.room(asker.room), id, |game, _| {
        let board = game.state().board;
        game.plan.as_mut()?.rest_from(&board)
    })?;
    if let Some(reason) = game.board.dead_end() {
        let elsewhere = game.board.other_goals_in_words().unwrap_or_default();
        return ErrorCode::NotNow
            .refuse(format!("No move helps: this board is a dead end. {reason} {elsewhere}").trim_end());
    }
    match planned {
        Some(solution) => give_hint(hall, asker, &game, solution, whole),
        None => Ok(Outcome::Job(Box::new(Job::Search { game, whole }))),
    }
}

pub fn give_hint(
    hall: &mut Hall,
    asker: &Asker,
    asked: &Snapshot,
    solution: Solution,
    whole: bool,
) -> Handled {
    let game = game_to_solve(hall, asker)?;
    if game.id != asked.id || game.board != asked.board {
        return ErrorCode::NotNow.refuse("The board has changed since you asked.");
    }
    let ((), game) = playing::change_game(&mut hall.room(asker.room), asked.id, |game, _| {
        game.state_mut().assisted = true;
        game.plan = Some(Box::new(Plan::new(asked.board, solution.clone())));
    })?;
    Ok(Body::Hint { game, solution, whole }.into())
}

pub fn explain(hall: &mut Hall, asker: &Asker) -> Handled {
    let GameState { id, start, .. } = *game_to_solve(hall, asker)?;
    warnings::warn_a_person_of_help(&hall.room(asker.room), asker, &start)?;
    let ((), game) = playing::change_game(&mut hall.room(asker.room), id, |game, _| {
        let game = game.state_mut();
        game.assisted = true;
        game.explained_at = Some(game.moves);
    })?;
    Ok(Body::Explanation(game).into())
}

/// Gives the member's game, if they may have help with it.
pub fn game_to_solve<'a>(hall: &'a Hall, asker: &Asker) -> Result<&'a GameState, Refusal> {
    let game = playing::own_game(hall.rooms().get(asker.room), asker, Act::Hint)?;
    let start = &game.state().start;
    check_help_allowed(hall, asker, start, start, game.state().fresh)?;
    check_help_allowed(hall, asker, start, &game.state().board, true)?;
    Ok(game.state())
}

/// Refuses help with `board`, in a game that began at `start`, where an assignment or a race forbids it.
pub fn check_help_allowed(
    hall: &Hall,
    asker: &Asker,
    start: &Board,
    board: &Board,
    by_chance: bool,
) -> Result<(), Refusal> {
    check_not_guarded(hall.course(), asker, board)?;
    if limits::races_forbidding_help(
        hall,
        help_request(hall.rooms().get(asker.room), hall.course(), asker, start, board, by_chance)?,
    )
    .next()
    .is_some()
    {
        return ErrorCode::NotNow
            .refuse("A race is being run on that board, so there is no help with it until it ends.");
    }
    Ok(())
}

pub fn check_not_guarded(course: &Course, asker: &Asker, board: &Board) -> Result<(), Refusal> {
    if course.assignments.forbids_help(board) && !asker.situation.is_teacher() {
        return ErrorCode::Forbidden
            .refuse("That board is assigned, and the teacher has turned off hints and solver bots for it.");
    }
    Ok(())
}

/// Describes a request for help with `board`, in a game that began at `start`.
pub fn help_request<'a>(
    state: &RoomState,
    course: &Course,
    asker: &Asker,
    start: &Board,
    board: &'a Board,
    by_chance: bool,
) -> Result<HelpRequest<'a>, Refusal> {
    let teachers = asker.situation.is_teacher() || state.is_assigned(course, start, asker.player()?.person());
    Ok(HelpRequest { board, by_chance, teachers })
}

//! Changes and ends games, and finds their par.

use std::sync::Arc;

use super::{broadcast, help_records, transitions};
use crate::{
    game::{Cutoff, Game, GameId, PlayerId, Snapshot},
    hall::{Cost, Effect, Event, Finished, Room, Subject},
    puzzle::{Board, Dice},
    session::{SessionEvent, Target},
};

/// This is the one way that a game changes. The change is noted and broadcast, and a win ends the game.
pub fn change_game<T>(
    room: &mut Room,
    id: GameId,
    change: impl FnOnce(&mut Game, &mut Dice) -> T,
) -> Option<(T, Arc<Snapshot>)> {
    let was_assisted = room.state.games.state(id)?.assisted;
    let (outcome, is_news) = room.state.games.change(id, |game| change(game, &mut room.common.dice))?;
    let game = room.state.games.get(id)?;
    if game.state().board.is_solved() {
        return Some((outcome, end_game(room, id)?));
    }
    let game = game.snapshot();
    if room.course.assignments.is_attempt(id) {
        room.course.assignments.note_change(&game, &room.occasion());
    }
    if game.assisted && !was_assisted && room.people.is_student(game.owner.id) {
        help_records::note_help(room, &game.owner, &game.start);
    }
    if is_news {
        broadcast::broadcast_move(room, &game);
    }
    Some((outcome, game))
}

pub fn end_game(room: &mut Room, id: GameId) -> Option<Arc<Snapshot>> {
    let ending = room.state.games.end(id, room.now())?;
    let last = ending.last;
    broadcast::broadcast_move(room, &last);
    room.state.watchers.forget_game(id);
    transitions::release_watchers(room, Target::Game(id));
    transitions::change_activity(room, last.mover.id, SessionEvent::GameEnded(id));
    if room.settings.is_grading && room.course.assignments.is_attempt(id) {
        room.common.ended_attempts.push((last.clone(), ending.illegal_moves));
    }
    room.course.assignments.note_ending(&last, &room.occasion());
    if last.is_worth_storing() {
        room.people.members.note_stored_game(last.owner.id);
        room.common.outcomes.push(Finished::Game(Box::new(ending.record)));
    }
    Some(last)
}

/// Ends a game that its player has not given up.
pub fn cut_off_game(room: &mut Room, id: GameId, cutoff: Cutoff) {
    room.state.games.set_cutoff(id, cutoff);
    end_game(room, id);
}

/// Asks the server to search for a par. Someone who starts boards faster than they can be solved gets none.
pub fn seek_par(room: &mut Room, asker: PlayerId, subject: Subject) {
    if let Some(board) = room.view().lacks_par(subject)
        && let Some(connection) = room.people.members.connection_of(asker)
        && room.people.connections.charge(connection, Cost::Search, room.common.real).is_ok()
        && let Some(connection) = room.people.connections.get(connection)
    {
        room.common.effects.push(Effect::FindPar(
            room.id(),
            subject,
            Box::new(board),
            connection.quota_owner(),
        ));
    }
}

pub fn set_par(room: &mut Room, subject: Subject, board: Board, par: u32) {
    // A contest may have gone on to another board meanwhile.
    if matches!(subject, Subject::Race(_)) && room.view().lacks_par(subject) != Some(board) {
        return;
    }
    let games = match subject {
        Subject::Game(game) => vec![game],
        Subject::Race(race) => {
            let Some(scoreboard) = room.state.scoreboard_mut(race) else { return };
            scoreboard.set_par(par);
            scoreboard.games()
        }
    };
    for game in games {
        if let Some(((), game)) =
            change_game(room, game, |game, _| game.state_mut_and_notify().par = Some(par))
        {
            room.people.tell(game.mover.id, Event::Par(game));
        }
    }
}

//! Starts games, for members and house bots.

use std::sync::Arc;

use super::{broadcast, games, help_records, sessions};
use crate::{
    course::{AssignmentId, Slot},
    game::{Clock, Game, GameRecord, GameState, Pace, Player, PlayerId, RaceId, Snapshot},
    hall::{Room, StartRequest, Subject},
    puzzle::Deal,
    session::SessionEvent,
};

/// Chooses the clock of what a member starts. A teacher's goes on during a pause.
pub fn clock_for(room: &Room, member: PlayerId) -> Clock {
    if room.people.is_teacher(member) { Clock::Real } else { Clock::Lesson }
}

/// Starts a member's game, perhaps of an assignment that they `named`. A board that is already solved ends at once.
pub fn start_game(
    room: &mut Room,
    player: &Player,
    deal: Deal,
    named: Option<AssignmentId>,
) -> Arc<Snapshot> {
    let game = open_game_for(room, player, deal, clock_for(room, player.id), None, named);
    games::seek_par(room, player.id, Subject::Game(game.id));
    game
}

/// Starts a game for a member or a house bot, perhaps in a race.
pub fn open_game(
    room: &mut Room,
    player: &Player,
    deal: Deal,
    clock: Clock,
    race: Option<RaceId>,
) -> Arc<Snapshot> {
    open_game_for(room, player, deal, clock, race, None)
}

fn open_game_for(
    room: &mut Room,
    player: &Player,
    deal: Deal,
    clock: Clock,
    race: Option<RaceId>,
    named: Option<AssignmentId>,
) -> Arc<Snapshot> {
    let id = room.common.next_game();
    let search = room.state.bots.first_report(player.id, deal.board).map(Arc::new);
    let pace = race.and_then(|race| room.state.races.get(race)?.rules().pace).map(Pace::per_second);
    let state = GameState {
        room: room.id(),
        gives_reason: help_records::allows_help_with(room, &deal.board),
        reveals_solution: help_records::would_reveal_solution(room, player.id, &deal.board),
        race,
        search,
        pace,
        ..GameState::new(id, player.clone(), deal, clock, room.now())
    };
    let first = room.state.games.start(state);
    sessions::send(
        room,
        player.id,
        race.map_or(SessionEvent::StartGame(id), |race| SessionEvent::GetRaceBoard(race, id)),
    );
    room.state.watchers.note_new_game(player.id);
    broadcast::wake_followers(room, player.id);
    note_attempt(room, &first, named);
    if let Some(scoreboard) = race.and_then(|race| room.state.scoreboard_mut(race)) {
        scoreboard.note(&first);
    }
    games::change_game(room, id, |_, _| ()).map_or(first, |((), game)| game)
}

/// Has a student's game count for the assignment that they `named`, or for another that has its board.
pub fn note_attempt(room: &mut Room, game: &GameState, named: Option<AssignmentId>) {
    if room.people.is_student(game.owner.id) {
        room.course.assignments.note_start(game, named, &room.occasion());
    }
    if room.course.assignments.is_attempt(game.id) {
        room.state.games.mark_as_assigned(game.id);
    }
}

pub fn give_own_board(room: &mut Room, slot: Slot, player: &Player, deal: Deal) {
    room.course.assignments.give_own_board(slot, player, deal, &room.occasion());
}

/// Carries on with a game from before a restart.
pub fn restore_game(room: &mut Room, mut record: GameRecord) {
    record.game.room = room.id();
    let game = record.game.id;
    let owner = record.game.owner.id;
    let start = record.game.start;
    let assignment = room.course.assignments.restore_attempt(&record.game);
    room.state.games.insert(Game::from_record(record));
    if room.view().member(owner).is_none() {
        games::end_game(room, game);
        room.state.games.forget_player(owner);
        return;
    }
    sessions::send(room, owner, SessionEvent::StartGame(game));
    let again = match assignment {
        Some(_) if assignment == room.state.assigned() => StartRequest::Assigned(None),
        Some(_) => StartRequest::Assigned(assignment),
        None => StartRequest::Play(start.shape().into()),
    };
    room.people.members.set_again(owner, again);
}

//! Playing a game: its start, moves, undo and restart.

use std::{sync::Arc, time::Duration};

use super::{
    Asker, Body, Handled, Job, Moved, Outcome, duels, general, help, job::MovesLeft, reply::Mistake, table,
    warnings, watching,
};
use crate::{
    bot::strategy::Strategy,
    course::AssignmentId,
    game::{Game, GameId, GameState, Snapshot, Step},
    hall::{
        Room, RoomState, RoomView, StartRequest,
        actions::{self, games},
    },
    protocol::{ErrorCode, Refusal},
    puzzle::{Deal, Dice, Direction, MoveWord, PuzzleError, Request},
    session::Act,
    text::{self, Wording, advised},
};

/// A line that waits for its pace looks this often whether its round has ended.
const RECHECK: Duration = Duration::from_millis(250);

/// Gives the member's game, if they may do this in it.
pub fn own_game<'a>(state: &'a RoomState, asker: &Asker, act: Act) -> Result<&'a Game, Refusal> {
    asker.may(act)?;
    asker.situation.activity.game().and_then(|game| state.games.get(game)).ok_or_else(game_over)
}

pub fn change_game<T>(
    room: &mut Room,
    id: GameId,
    change: impl FnOnce(&mut Game, &mut Dice) -> T,
) -> Result<(T, Arc<Snapshot>), Refusal> {
    games::change_game(room, id, change).ok_or_else(game_over)
}

pub fn play_line(room: &mut Room, asker: &Asker, mut words: Vec<MoveWord>) -> Handled {
    let game = own_game(room.state(), asker, Act::Move)?.snapshot();
    if !game.board.shape().kind.moves_by_direction() && !words.iter().all(is_arrow) {
        words.retain(|word| !is_arrow(word));
    }
    make_moves(room, asker, MovesLeft { game, words, made: 0 })
}

/// Makes as many moves as the game's pace allows now, and waits to make the rest.
pub fn make_moves(room: &mut Room, asker: &Asker, mut line: MovesLeft) -> Handled {
    let id = line.game.id;
    let now = room.view().now;
    let Some(game) = room.state().games.state(id).filter(|_| asker.situation.activity.game() == Some(id))
    else {
        return Ok(moved_reply(
            room.view(),
            asker,
            line.made > 0,
            room.state().games.newest(&line.game),
            None,
        ));
    };
    // A pause refuses a line as a whole. One that has begun waits it out.
    let allowed = match asker.may(Act::Move) {
        Ok(()) => game.moves_allowed(now),
        Err(refusal) if line.made == 0 => return Err(refusal),
        Err(_) => 0,
    };
    let rest = &line.words[line.made..];
    let words = &rest[..allowed.min(rest.len())];
    let (played, game) = change_game(room, id, |game, dice| game.play(words, dice, now))?;
    let mistake = played.err().map(|(place, error)| {
        mistake(&words[place], line.made + place, &game, error, asker.situation.is_teacher())
    });
    line.made += words.len();
    if mistake.is_some() || game.is_over() || line.made == line.words.len() {
        return Ok(moved_reply(room.view(), asker, game.moves != line.game.moves, game, mistake));
    }
    let wait = game.pace.filter(|_| !now.is_stopped(game.clock)).map(|pace| pace.wait(game.elapsed(now)));
    Ok(Outcome::Job(Box::new(Job::Pace(wait.unwrap_or(RECHECK).min(RECHECK), line))))
}

fn moved_reply(
    view: RoomView,
    asker: &Asker,
    changed: bool,
    game: Arc<Snapshot>,
    mistake: Option<Mistake>,
) -> Outcome {
    let race = game.race.filter(|_| asker.dialect.is_text());
    let race = race.and_then(|race| view.published_race_view(race, Some(game.mover.id)));
    Body::Moved(Box::new(Moved { game, changed, mistake, race })).into()
}

pub fn undo(room: &mut Room, asker: &Asker) -> Handled {
    let game = own_game(room.state(), asker, Act::Undo)?.state();
    if game.moves > 0 {
        warnings::warn_a_person_of_help(room, asker, &game.start)?;
    }
    let id = game.id;
    let now = room.view().now;
    let (undone, game) = change_game(room, id, |game, _| game.undo(now))?;
    undone.map_err(|reason| ErrorCode::NotNow.because(reason))?;
    Ok(moved_reply(room.view(), asker, true, game, None))
}

pub fn restart(room: &mut Room, asker: &Asker) -> Handled {
    let id = own_game(room.state(), asker, Act::Restart)?.state().id;
    let now = room.view().now;
    let (_, game) = change_game(room, id, |game, _| game.take(Step::Restart, now))?;
    Ok(moved_reply(room.view(), asker, true, game, None))
}

pub fn begin_game(room: &mut Room, asker: &Asker, deal: Deal, named: Option<AssignmentId>) -> Handled {
    let knows_the_rules = matches!(asker.member(room.people())?.again(), Some(StartRequest::Play(last)) if last.goal() == deal.board.goal());
    let me = asker.player()?;
    // Somebody who leaves an untouched board for another has lost nothing worth a word.
    let has_moved = room.state().games.current_of(me.id).is_some_and(|game| game.moves > 0);
    let given_up = if has_moved { watching::giving_up_notice(room.state(), asker) } else { None };
    let game = actions::playing::start_game(room, &me, deal, named);
    let mut scene = general::newest_scene(room, asker);
    scene.own = Some(game);
    let rules = if knows_the_rules { None } else { Some(help::rules(&deal.board)) };
    let warning = duels::warning_for_new_game(room.state(), &me);
    Ok(Outcome::from(Body::Scene(scene)).after(rules).after(warning).after(given_up))
}

pub fn is_arrow(word: &MoveWord) -> bool {
    matches!(word, MoveWord::Arrow(_))
}

pub fn game_over() -> Refusal {
    ErrorCode::NotNow.because("That game is over.")
}

/// Gives the refusal of an unknown word, and the suggestion in it.
pub fn unknown_command(word: &str, also: &[&'static str], teacher: bool) -> (Refusal, Option<String>) {
    let unknown = format!("There is no command {}.", text::quote(word));
    let near = text::suggestion(word, also.iter().copied().chain(table::names_for(teacher)));
    let suggestion = match Strategy::named(word) {
        Some(strategy) => Wording::advice(format!("To watch that bot, type: bot {strategy}")),
        None if near.is_empty() => {
            return (ErrorCode::UnknownCommand.because(advised(unknown, "Type help for a list.")), None);
        }
        None => near.trim().into(),
    };
    let in_words = suggestion.to_string();
    (ErrorCode::UnknownCommand.because(Wording::from(unknown).and(suggestion)), Some(in_words))
}

fn mistake(
    word: &MoveWord,
    place: usize,
    game: &GameState,
    PuzzleError(reason): PuzzleError,
    teacher: bool,
) -> Mistake {
    let sliding = game.board.shape().kind.moves_by_direction();
    let illegal = ErrorCode::IllegalMove.because(format!("That move is invalid. {reason}"));
    let (refusal, advice) = match word.unknown() {
        Some(word) if Request::is_named_in(word) => {
            (unknown_command(word, &[], teacher).0, Some("For a new game, put play before it.".into()))
        }
        Some(word) => {
            let directions = Direction::ALL.map(Direction::name);
            let (refusal, advice) = unknown_command(word, if sliding { &directions } else { &[] }, teacher);
            (if place == 0 { refusal } else { illegal }, advice)
        }
        None if is_arrow(word) && !sliding => (illegal, Some("For arrow keys, type screen.".into())),
        None if sliding && word.is_gamer_key() => (illegal, Some(reason.clone())),
        None => (illegal, None),
    };
    Mistake { refusal, advice, reason }
}

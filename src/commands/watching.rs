//! Choosing what to watch.

use super::{Asker, Body, Browse, Handled, Outcome, Reply, arguments, finding, general, warnings};
use crate::{
    game::{Game, GameId, GameState, RaceId},
    hall::{
        ANNOUNCEMENT_ON_WALL, Hall, Room, RoomState,
        actions::{broadcast, projector, sessions},
        no_race, walls,
    },
    protocol::{ErrorCode, Refusal},
    puzzle::MoveWord,
    session::{Act, Activity, Place, Rank, Target},
    text::{self, Wording, advised},
};

pub fn watch(room: &mut Room, asker: &Asker, whom: &str) -> Handled {
    asker.may(Act::Watch)?;
    let folded = text::fold(whom);
    let mut nothing_yet = None;
    let target = match (folded.split(' ').next().unwrap_or(""), arguments::number(&folded)) {
        ("", _) => {
            nothing_yet = Some(advised(
                "Nobody is playing yet.",
                "You will see the next game, or type bot to start one.",
            ));
            Target::Tour
        }
        ("all", _) if asker.situation.rank == Rank::Wall => Target::Projector,
        ("all", _) => Target::Wall,
        ("race", None) => Target::Race(finding::likeliest_race(room.view())?),
        ("race", Some(number)) => {
            let id = RaceId(number);
            Target::Race(room.view().scoreboard(id).ok_or_else(|| no_race(id))?.id())
        }
        (_, Some(number)) if !is_students_id(room, asker, whom, GameId(number))? => {
            game_to_watch(room, asker, GameId(number))?
        }
        _ => {
            let player = finding::find_in_room(room, asker, whom)?;
            if asker.player().is_ok_and(|me| me == player) {
                return ErrorCode::BadArgument.refuse(advised("That is you.", "Type who to see the others."));
            }
            if let Some(game) = room.state().games.current_of(player.id) {
                check_may_see(room, asker, game)?;
            }
            nothing_yet = Some(format!("You will see {}'s next game when it starts.", player.name()).into());
            Target::Player(player.id)
        }
    };
    turn_to(room, asker, target, nothing_yet)
}

fn turn_to(room: &mut Room, asker: &Asker, target: Target, nothing_yet: Option<Wording>) -> Handled {
    warn_of_a_solver(room, asker, target)?;
    let given_up = giving_up_notice(room.state(), asker);
    sessions::watch(room, asker.connection, target);
    if target == Target::Projector {
        projector::refresh_projector(room);
        broadcast::repeat_announcement(room, asker.connection, ANNOUNCEMENT_ON_WALL);
    }
    Ok(show_watched(room, asker, nothing_yet).after(given_up))
}

fn warn_of_a_solver(room: &Room, asker: &Asker, target: Target) -> Result<(), Refusal> {
    let view = room.view();
    let shown = match target {
        Target::Player(_) | Target::Game(_) => Vec::from_iter(view.game_behind(target, None)),
        Target::Race(race) => {
            let race = view.scoreboard(race).filter(|race| race.kind().is_side_by_side());
            race.iter().flat_map(|race| race.games()).filter_map(|game| view.games.state(game)).collect()
        }
        Target::Tour | Target::Wall | Target::Projector | Target::Bots(_) => Vec::new(),
    };
    match shown.into_iter().find(|game| game.reveals_solution) {
        Some(game) => warnings::warn_of_help(
            room,
            asker,
            &game.start,
            &format!("To go ahead, type: watch {} anyway", game.id),
        ),
        None => Ok(()),
    }
}

/// Reads a spectator's line as a game's number. A program's number is a move that came too late.
pub fn game_chosen_by(asker: &Asker, words: &[MoveWord]) -> Option<GameId> {
    let is_a_person = asker.player().is_ok_and(|me| !me.is_bot());
    match words {
        [MoveWord::Number(number)] if is_a_person && asker.situation.is_a_spectator() => {
            u64::try_from(*number).ok().map(GameId)
        }
        _ => None,
    }
}

pub fn watch_game(room: &mut Room, asker: &Asker, id: GameId) -> Handled {
    if room.state().games.get(id).is_none() {
        let only_watching = format!("You are only watching, and no game {id} is being played.");
        return ErrorCode::NotNow
            .refuse(advised(only_watching, "Type games for a list, or play for your own."));
    }
    asker.may(Act::Watch)?;
    turn_to(room, asker, game_to_watch(room, asker, id)?, None)
}

/// Follows the player of the next or the previous game in the order of `games`, round from the last to the first.
pub fn browse(room: &mut Room, asker: &Asker, way: Browse) -> Handled {
    asker.may(Act::Browse)?;
    let me = asker.player()?;
    let is_on_the_wall = asker.situation.activity.place() == Place::Wall;
    let shown = if is_on_the_wall { &[] } else { room.state().watchers.shown_to(asker.connection) };
    let mut others: Vec<&GameState> = room.view().visible_games(Some(me.id)).map(Game::state).collect();
    // Nobody comes upon a solver of an assigned board by chance, since that would count as help.
    others
        .retain(|game| !game.reveals_solution && game.owner != me && shown.iter().all(|it| it.id != game.id));
    let current = shown.first().map(|game| game.id);
    let chosen = match way {
        Browse::Next => others.iter().find(|game| Some(game.id) < current).or(others.first()),
        Browse::Previous => others.iter().rfind(|game| Some(game.id) > current).or(others.last()),
    };
    match chosen {
        Some(game) => turn_to(room, asker, Target::Player(game.mover.id), None),
        None => ErrorCode::NotFound.refuse("No other game is being played."),
    }
}

/// Makes the connection its room's wall. Nothing of the member is kept, so they must have nothing to lose.
pub fn become_wall(hall: &mut Hall, asker: &Asker) -> Handled {
    if asker.situation.owns_a_game || matches!(asker.situation.activity, Activity::Racing(..)) {
        let busy = "A wall is nobody, so that would end what you are playing.";
        return ErrorCode::NotNow.refuse(advised(busy, "Type leave first."));
    }
    walls::become_wall(hall, asker.connection)?;
    let asker = &Asker::new(hall, asker.connection, asker.dialect);
    let room = &mut hall.room(asker.room);
    turn_to(room, asker, Target::Projector, None)?;
    Ok(Body::Wall(general::newest_scene(room, asker)).into())
}

/// A number is a game's if there is such a game, and `007` is none.
fn is_students_id(room: &Room, asker: &Asker, typed: &str, game: GameId) -> Result<bool, Refusal> {
    let is_a_game = room.state().games.get(game).is_some() && !typed.starts_with('0');
    Ok(!is_a_game && finding::find_student(room.course(), room.people(), asker, typed)?.is_some())
}

/// Words the notice for someone who is about to leave their game for something else.
pub fn giving_up_notice(state: &RoomState, asker: &Asker) -> Option<Wording> {
    let game = state.games.state(asker.situation.activity.game()?)?;
    let ended = format!("That ended your game {}, after {}.", game.id, text::count(game.moves, "move"));
    Some(advised(ended, format!("To start it over, type: play {}", game.start)))
}

fn game_to_watch(room: &Room, asker: &Asker, id: GameId) -> Result<Target, Refusal> {
    let Some(game) = room.state().games.state(id).filter(|game| game.replay_of.is_none()) else {
        return ErrorCode::NotFound
            .refuse(advised(format!("No game {id} is being played."), "Type games for a list."));
    };
    if asker.situation.activity.game() == Some(id) {
        return ErrorCode::NotNow.refuse("That is your own game.");
    }
    check_may_see(room, asker, game)?;
    Ok(room.view().duel_of(game).map_or(Target::Game(id), Target::Race))
}

fn check_may_see(room: &Room, asker: &Asker, game: &GameState) -> Result<(), Refusal> {
    if room.view().may_see(room.people().connections.member_of(asker.connection), game) {
        return Ok(());
    }
    if room.view().duel_of(game).is_some() {
        return ErrorCode::Forbidden.refuse("Your opponent's board is hidden until the duel ends.");
    }
    ErrorCode::Forbidden.refuse(advised(
        "That race is blind, so its boards are hidden.",
        "For the standings, type: watch race",
    ))
}

/// Answers with the scene, and a line on how the bot in it plays or on why there is no board.
pub fn show_watched(room: &mut Room, asker: &Asker, nothing_yet: Option<Wording>) -> Outcome {
    let scene = general::newest_scene(room, asker);
    let note = match scene.boards.first() {
        Some(game) if scene.race.is_none() && scene.wall.is_none() => {
            room.state().bots.introduce(game).map(|introduction| introduction.wording())
        }
        Some(_) => None,
        None => nothing_yet.filter(|_| scene.race.is_none()),
    };
    Reply { note, body: Body::Scene(scene) }.into()
}

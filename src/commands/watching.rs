//! Choosing what to watch.

use super::{Asker, Body, Handled, Outcome, Reply, arguments, finding, general, racing};
use crate::{
    game::{GameId, GameState, RaceId},
    hall::{
        ANNOUNCEMENT_ON_WALL, Room, RoomState,
        actions::{broadcast, projector, sessions},
        no_race,
    },
    protocol::{ErrorCode, Refusal},
    session::{Act, Rank, Target},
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
        ("race", None) => Target::Race(racing::likeliest_race(room.state())?),
        ("race", Some(number)) => {
            let id = RaceId(number);
            Target::Race(room.view().scoreboard(id).ok_or_else(|| no_race(id))?.id())
        }
        (_, Some(number)) if !is_students_id(room, asker, whom, GameId(number))? => {
            Target::Game(game_to_watch(room, asker, GameId(number))?)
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
    let given_up = giving_up_notice(room.state(), asker);
    sessions::watch(room, asker.connection, target);
    if target == Target::Projector {
        projector::refresh_projector(room);
        broadcast::repeat_announcement(room, asker.connection, ANNOUNCEMENT_ON_WALL);
    }
    Ok(show_watched(room, asker, nothing_yet).after(given_up))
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

fn game_to_watch(room: &Room, asker: &Asker, id: GameId) -> Result<GameId, Refusal> {
    let Some(game) = room.state().games.state(id).filter(|game| game.replay_of.is_none()) else {
        return ErrorCode::NotFound
            .refuse(advised(format!("No game {id} is being played."), "Type games for a list."));
    };
    if asker.situation.activity.game() == Some(id) {
        return ErrorCode::NotNow.refuse("That is your own game.");
    }
    check_may_see(room, asker, game)?;
    Ok(id)
}

fn check_may_see(room: &Room, asker: &Asker, game: &GameState) -> Result<(), Refusal> {
    if room.view().may_see(room.people().connections.member_of(asker.connection), game) {
        return Ok(());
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
        None => nothing_yet,
    };
    Reply { note, body: Body::Scene(scene) }.into()
}

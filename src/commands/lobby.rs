//! The lobby: the menu of puzzles, who is here, what is being played, and the way back.

use std::cmp::Reverse;

use super::{
    Asker, Body, Handled, Listed, Listing, Reply,
    command::Bare,
    general, parse_unreserved_name, playing,
    reply::{MAX_CLASS_LISTED, MAX_LISTED},
    secrets, starting,
};
use crate::{
    game::{Player, shares},
    hall::{
        Cost, Hall, Member, Name, Named, Naming, Room, StartRequest, Whereabouts,
        actions::{broadcast, sessions},
        naming,
    },
    protocol::ErrorCode,
    puzzle::MoveWord,
    session::{Act, Activity, Place, SessionEvent, Target},
    text::{self, Wording, advised},
};

pub fn change_name(hall: &mut Hall, asker: &Asker, name: Option<Name>) -> Handled {
    let me = asker.player()?;
    let Some(name) = name else {
        let note = advised(format!("You are {}.", me.name()), "To change that, type name and a new one.");
        return Ok(Reply::note(note).into());
    };
    secrets::check_no_secret(&hall.room(asker.room), asker, &name.text)?;
    if me.student().is_some() {
        return ErrorCode::Forbidden
            .refuse("Your name comes from the class list. Only the teacher can change it.");
    }
    asker.may(Act::Name)?;
    if name.contains("teacher") && !asker.situation.is_teacher() {
        return ErrorCode::NameTaken.refuse("Only the teacher can have teacher in their name.");
    }
    hall.people().check_name_is_free(&Named::Player(me.clone()), &name)?;
    hall.room(asker.room).charge(asker.connection, Cost::Name)?;
    naming::rename(hall, &me, &name, Naming::Chosen);
    Ok(Reply::note(format!("You are now {}.", name.text)).into())
}

/// Names a newcomer after their user name, by the rules of `name`. Returns why not, if they keep a made-up one.
pub fn take_user_name(hall: &mut Hall, asker: &Asker, user: &str) -> Option<Wording> {
    if asker.situation.admits("name", false).is_err() {
        return None;
    }
    let named =
        parse_unreserved_name(&text::clean(user)).and_then(|name| change_name(hall, asker, Some(name)));
    let refusal = named.err()?;
    Some(Wording::from("Your user name could not become your name.").and(refusal.message))
}

pub fn who(room: &Room, asker: &Asker, all: bool) -> Handled {
    asker.situation.admits("who all", all)?;
    let teacher = asker.situation.is_teacher();
    let mut listed = Vec::new();
    // After a restart, a guest who is back without their token has taken their name from the seat that waits.
    let has_their_name = |member: &Member| {
        room.people().names.find(&member.player().name()).is_some_and(|it| it.id == member.id())
    };
    let is_listed = |member: &&Member| member.is_inside() || (all && has_their_name(member));
    for member in room.people().members.in_room(asker.room).filter(is_listed) {
        listed.push(Listed {
            player: member.player().clone(),
            teacher: room.people().is_teacher(member.id()),
            place: member.activity().place(),
            watching: followed_by(room, member),
            is_a_waiting_bot: room.state().challenges.is_a_waiting_bot(member.id()),
            details: if teacher { Some((member.whereabouts(), member.is_muted())) } else { None },
        });
    }
    for (_, group) in room.state().bots.iter() {
        for bot in group.bots() {
            let place = group.place_of(bot, &room.state().games);
            let details = if teacher { Some((Whereabouts::Here, false)) } else { None };
            listed.push(Listed {
                player: bot.player.clone(),
                teacher: false,
                place,
                watching: None,
                is_a_waiting_bot: false,
                details,
            });
        }
    }
    let total = listed.len();
    let limit = if all { MAX_CLASS_LISTED } else { MAX_LISTED };
    shares::fit(&mut listed, limit, |entry| (entry.player.quota_owner(), Reverse(entry.player.id)));
    listed.sort_unstable_by_key(|entry| entry.player.id);
    Ok(Body::Players(listed, total).into())
}

fn followed_by(room: &Room, member: &Member) -> Option<Player> {
    let Activity::Watching(target) = member.activity() else { return None };
    if let Target::Player(player) = target
        && let Some(followed) = room.view().member(player)
    {
        return Some(followed.player().clone());
    }
    let game = room.view().game_behind(target, room.state().watchers.toured())?;
    if game.replay_of.is_none() { Some(game.mover.clone()) } else { None }
}

pub fn games(room: &mut Room, asker: &Asker) -> Handled {
    broadcast::count_watchers(room);
    let mut games: Vec<_> =
        room.view().visible_games(Some(asker.player()?.id)).map(|game| game.state()).collect();
    let total = games.len();
    shares::fit(&mut games, MAX_LISTED, |game| (game.owner.quota_owner(), game.id));
    Ok(Body::Games(Listing::Live, games.into_iter().cloned().collect(), total).into())
}

pub fn leave(room: &mut Room, asker: &Asker, if_in_lobby: &str) -> Handled {
    let activity = asker.situation.activity;
    if activity.place() == Place::Lobby {
        return Ok(Reply::note(if_in_lobby).into());
    }
    let game = activity.game().and_then(|game| room.state().games.snapshot(game));
    let me = asker.player()?.id;
    sessions::send(room, me, SessionEvent::Leave);
    let mut scene = general::newest_scene(room, asker);
    scene.own = game.and_then(|game| game.ending());
    Ok(Body::Scene(scene).into())
}

pub fn choose_from_menu(hall: &mut Hall, asker: &Asker, words: &[MoveWord], bare: Option<Bare>) -> Handled {
    let is_menu = asker.situation.activity.place() == Place::Lobby && asker.dialect.is_text();
    match (bare, words.iter().find(|word| !playing::is_arrow(word)).and_then(MoveWord::unknown)) {
        (Some(bare), _) if is_menu => starting::start(hall, asker, StartRequest::Play(bare.request?)),
        (Some(bare), _) if !bare.from_menu => {
            ErrorCode::UnknownCommand.refuse("To start that puzzle, put play before it.")
        }
        (_, Some(word)) => {
            Err(playing::unknown_command(word, &["lights", "slide"], asker.situation.is_teacher()).0)
        }
        _ if is_menu => ErrorCode::NotNow
            .refuse(advised("You are in the lobby.", "Type 1 for Lights-On or 2 for the 8-puzzle.")),
        _ => Err(asker.may(Act::Move).err().unwrap_or_else(playing::game_over)),
    }
}

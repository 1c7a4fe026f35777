//! Opening, joining and hosting races.

use super::{
    Asker, Body, Handled, Reply, arguments, dealing, finding, general, help, hints, warnings, watching,
};
use crate::{
    bot::strategy::{Speed, Strategy},
    game::RaceId,
    hall::{
        Cost, Hall, Race, RaceRules, Room, RoomState, RoomView,
        actions::{self, scenes, sessions},
        limits, no_race,
    },
    protocol::{ErrorCode, Refusal},
    puzzle::Deal,
    session::{Act, Activity, SessionEvent, Situation},
    text::{Wording, advised},
};

pub fn find_race(state: &RoomState, id: RaceId) -> Result<&Race, Refusal> {
    state.races.get(id).ok_or_else(|| no_race(id))
}

/// Asks the policy about a race that need not be the one in view.
fn check_allowed_in(view: RoomView, asker: &Asker, id: RaceId, act: Act) -> Result<(), Refusal> {
    let facts = view.race_facts(id, Some(asker.player()?.id)).ok_or_else(|| no_race(id))?;
    Situation { race: Some(facts), ..asker.situation }.allows(act)
}

pub fn join(room: &mut Room, asker: &Asker, race: Option<RaceId>) -> Handled {
    if let Activity::Racing(own, None) = asker.situation.activity
        && race.is_none_or(|race| race == own)
    {
        return Ok(general::look(room, asker).with("You are in this race already."));
    }
    Situation { race: None, ..asker.situation }.allows(Act::Join)?;
    let id = match race {
        Some(id) => id,
        None => finding::likeliest_race(room.view())?,
    };
    let scoreboard = room.view().scoreboard(id).ok_or_else(|| no_race(id))?;
    if find_race(room.state(), id).map_or(true, |race| race.rules().private) {
        let kind = scoreboard.kind().name();
        return ErrorCode::Forbidden.refuse(advised(
            format!("That is a private {kind}."),
            format!("To see it, type: watch race {id}"),
        ));
    }
    let board = scoreboard.deal().board;
    check_allowed_in(room.view(), asker, id, Act::Join)?;
    room.charge(asker.connection, Cost::Game)?;
    let me = asker.player()?;
    let given_up = watching::giving_up_notice(room.state(), asker);
    actions::racing::enter_race(room, id, &me)?;
    Ok(general::look(room, asker).with(help::rules(&board)).after(given_up))
}

/// Finds the race that a host's command is about, if they may do this in it.
pub fn hosted_race(room: &Room, asker: &Asker, named: Option<RaceId>, act: Act) -> Result<RaceId, Refusal> {
    let me = asker.player()?.id;
    let hosted = || room.state().races.iter().rfind(|race| race.scoreboard().host().id == me).map(Race::id);
    // A teacher ends a student's race only by naming or watching it.
    let any = || match act {
        _ if !asker.situation.is_teacher() => None,
        Act::End | Act::Next => room.state().races.class_race().map(Race::id),
        _ => finding::likeliest_race(room.view()).ok(),
    };
    let none = || {
        ErrorCode::NotNow
            .because(advised("You are not hosting a race.", "To open one, type race and a puzzle."))
    };
    let id = named.or(asker.situation.activity.race()).or_else(hosted).or_else(any).ok_or_else(none)?;
    check_allowed_in(room.view(), asker, id, act)?;
    Ok(id)
}

/// Answers with the race as it stands, also to a teacher who is elsewhere.
pub fn race_reply(room: &mut Room, asker: &Asker, id: RaceId, note: impl Into<Wording>) -> Handled {
    let mut scene = scenes::scene(room, asker.connection);
    scene.race = room.view().race_view(id, Some(asker.player()?.id));
    Ok(Body::Adjusted(Box::new(scene)).with(note))
}

pub fn add_bot(
    hall: &mut Hall,
    asker: &Asker,
    race: Option<RaceId>,
    strategy: Strategy,
    speed: Speed,
) -> Handled {
    let id = hosted_race(&hall.room(asker.room), asker, race, Act::Add)?;
    asker.situation.allows_bots(&[strategy])?;
    let race = find_race(hall.rooms().get(asker.room), id)?;
    race.check_room_for_bot()?;
    let board = race.scoreboard().deal().board;
    let strategy = arguments::adapt_strategy(strategy, board.shape())?;
    if strategy.shows_the_way() {
        hints::check_not_guarded(hall.course(), asker, &board)?;
        warnings::warn_a_person_of_help(&hall.room(asker.room), asker, &board)?;
    }
    let help = hints::help_request(hall.rooms().get(asker.room), hall.course(), asker, &board, &board, true)?;
    if strategy.shows_the_way() && limits::races_forbidding_help(hall, help).any(|other| other.id() != id) {
        hints::check_help_allowed(hall, asker, &board, &board, true)?;
    }
    hall.room(asker.room).charge(asker.connection, Cost::Bot)?;
    limits::make_room_for_bots(hall, &asker.player()?, 1)?;
    let me = asker.player()?;
    actions::racing::add_race_bot(&mut hall.room(asker.room), id, &me, strategy, speed);
    race_reply(
        &mut hall.room(asker.room),
        asker,
        id,
        Wording::from(format!("Added: {strategy}")).and(strategy.describe(&board, None, speed)),
    )
}

/// Enters an attached bot that waits for an opponent.
pub fn add_waiting_bot(room: &mut Room, asker: &Asker, name: &str) -> Handled {
    let id = hosted_race(room, asker, None, Act::Add)?;
    let bot = finding::find_in_room(room, asker, name)?;
    if !room.state().challenges.is_a_waiting_bot(bot.id) {
        let not_waiting = format!("{bot} is no waiting bot. People join by themselves.");
        return ErrorCode::BadArgument
            .refuse(advised(not_waiting, "A bot waits with: puzzlehall bot --wait"));
    }
    match finding::find_connected(room, &bot)?.activity() {
        Activity::Racing(its, _) if its == id => {
            return ErrorCode::NotNow.refuse(format!("{bot} is in this race already."));
        }
        Activity::Racing(..) if !asker.situation.is_teacher() => {
            return ErrorCode::NotNow
                .refuse(format!("{bot} is in another race. Try again when that has ended."));
        }
        Activity::Racing(..)
        | Activity::Outside
        | Activity::Lobby
        | Activity::Playing(_)
        | Activity::Watching(_) => {}
    }
    if !find_race(room.state(), id)?.would_admit(&bot) {
        return ErrorCode::NotNow
            .refuse(format!("{bot} has had its turn in this race, or the race is full."));
    }
    room.charge(asker.connection, Cost::Bot)?;
    actions::racing::add_waiting_bot(room, id, &bot)?;
    race_reply(room, asker, id, format!("Added: {bot}"))
}

pub fn start_race(room: &mut Room, asker: &Asker, race: Option<RaceId>) -> Handled {
    let id = hosted_race(room, asker, race, Act::Start)?;
    let scoreboard = find_race(room.state(), id)?.scoreboard();
    if scoreboard.len() == 0 {
        return ErrorCode::NotNow.refuse(advised("Nobody has joined yet.", "Wait, or type add for a bot."));
    }
    if room.view().now.is_stopped(find_race(room.state(), id)?.rightful_clock()) {
        return ErrorCode::NotNow.refuse(advised("Play is paused.", "First type: set play on"));
    }
    actions::racing::start_countdown(room, id);
    race_reply(room, asker, id, format!("Starting race {id}."))
}

pub fn skip_round(room: &mut Room, asker: &Asker) -> Handled {
    asker.may(Act::Skip)?;
    if asker.situation.activity.race().is_some() {
        let me = asker.player()?.id;
        sessions::send(room, me, SessionEvent::SitOutRound);
    }
    Ok(general::look(room, asker).with("You have given up this round. You are still in for the next."))
}

pub fn note_crash(room: &mut Room, asker: &Asker) -> Handled {
    let me = asker.player()?;
    let (Activity::Racing(race, Some(_)), true) = (asker.situation.activity, me.is_bot()) else {
        return ErrorCode::NotNow.refuse("That is for a program that has a board in a race.");
    };
    actions::racing::note_crash(room, me.id, race);
    Ok(Reply::note("The standings now say that you crashed.").into())
}

/// Says whether `next` is about a contest. A teacher who is going from game to game must not end a colleague's round.
pub fn next_means_next_round(room: &Room, asker: &Asker) -> bool {
    let Ok(me) = asker.player() else { return false };
    let mut contests = room.state().races.iter().map(Race::scoreboard).filter(|race| race.rounds() > 1);
    let situation = asker.situation;
    if situation.is_a_spectator() {
        let runs_the_one_in_view =
            situation.is_teacher() && situation.race.is_some_and(|race| race.is_contest);
        return runs_the_one_in_view || contests.any(|contest| *contest.host() == me);
    }
    situation.race.is_some() || contests.any(|contest| situation.is_teacher() || *contest.host() == me)
}

pub fn next_round(room: &mut Room, asker: &Asker, race: Option<RaceId>) -> Handled {
    let id = hosted_race(room, asker, race, Act::Next)?;
    actions::racing::end_round(room, id);
    race_reply(room, asker, id, "You ended the round.")
}

pub fn end_race(room: &mut Room, asker: &Asker, race: Option<RaceId>) -> Handled {
    let id = hosted_race(room, asker, race, Act::End)?;
    actions::racing::end_race(room, id);
    Ok(Reply::note(format!("You ended race {id}.")).into())
}

pub fn open_race(
    hall: &mut Hall,
    asker: &Asker,
    rules: &RaceRules,
    deal: Deal,
    later: &[Deal],
    rematch_of: Option<RaceId>,
) -> Handled {
    dealing::check_winnable(hall.course(), asker, &deal)?;
    // Someone else may have asked for the same rematch while this board was being dealt.
    if let Some(rematch) =
        rematch_of.and_then(|last| rematch_to_join(hall.rooms().get(asker.room), rules, last))
    {
        return join(&mut hall.room(asker.room), asker, Some(rematch));
    }
    if rules.strategies().into_iter().any(Strategy::shows_the_way) {
        // A whole class may each play the solver on one handout's board.
        hints::check_help_allowed(hall, asker, &deal.board, &deal.board, deal.fresh || rules.private)?;
        warnings::warn_a_person_of_help(&hall.room(asker.room), asker, &deal.board)?;
    }
    let me = asker.player()?;
    limits::make_room_for_race(hall, &me, rules.bots.len())?;

    let given_up = watching::giving_up_notice(hall.rooms().get(asker.room), asker);
    actions::racing::open_race(&mut hall.room(asker.room), &me, rules, deal, later, rematch_of);
    let note = if rules.private {
        let bots = rules
            .bots
            .iter()
            .map(|&(strategy, speed)| dealing::describe_bot(strategy, speed, &deal.board, None));
        Wording::lines(bots.chain([help::rules(&deal.board)]))
    } else if asker.situation.is_teacher() {
        Wording::advice("Type gather to bring everyone in, add for a bot, and start when ready.")
    } else {
        Wording::advice("Others type join. You type add for a bot, and start when ready.")
    };
    Ok(Body::Scene(general::newest_scene(&mut hall.room(asker.room), asker)).with(note).after(given_up))
}

/// A host who sat the race out opens a rematch of their own. Everyone else joins one, the teacher's first.
pub fn rematch_to_join(state: &RoomState, rules: &RaceRules, last: RaceId) -> Option<RaceId> {
    if rules.private || rules.host_only {
        return None;
    }
    let rematches = state.races.iter().filter(|race| race.rematch_of() == Some(last));
    rematches.max_by_key(|race| race.is_teachers()).map(Race::id)
}

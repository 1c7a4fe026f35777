//! The desk's races.

use std::{sync::Arc, time::Duration};

use crate::{
    commands::{Asker, Handled, Reply, arguments, racing, starting, teaching::demonstrations},
    game::{Person, Player, PlayerId, RaceId, StudentId},
    hall::{Hall, Race, RaceRules, Room, StartRequest, actions},
    protocol::{
        ErrorCode,
        desk::{RaceChoice, Who},
    },
    text,
};

pub fn open_class_race(hall: &mut Hall, asker: &Asker, choice: &RaceChoice) -> Handled {
    let RaceChoice { fewest, blind, seconds, rounds, pace, .. } = *choice;
    if !(1..=RaceRules::MAX_SECONDS).contains(&seconds) {
        return ErrorCode::BadArgument
            .refuse(format!("A round lasts 1 to {} seconds.", RaceRules::MAX_SECONDS));
    }
    if !(1..=RaceRules::MAX_ROUNDS).contains(&rounds) {
        return ErrorCode::BadArgument.refuse(format!("A race has 1 to {} rounds.", RaceRules::MAX_ROUNDS));
    }
    if pace.is_some_and(|pace| pace < RaceRules::SLOWEST_PACE) {
        let slowest = RaceRules::SLOWEST_PACE;
        return ErrorCode::BadArgument.refuse(format!("The slowest pace is {slowest} moves a second."));
    }
    let usual = RaceRules::open_to_all(arguments::board_request(&choice.board)?);
    host_class_race(
        hall,
        asker,
        RaceRules { fewest, blind, rounds, pace, time_limit: Duration::from_secs(seconds), ..usual },
        None,
    )
}

pub fn open_rematch(hall: &mut Hall, asker: &Asker) -> Handled {
    let Some(podium) = hall.rooms().get(asker.room).races.podium() else {
        return ErrorCode::NotNow.refuse("The last race is no longer on the wall. Set up a new one.");
    };
    host_class_race(hall, asker, podium.rules.clone(), Some(podium.head.id))
}

fn host_class_race(hall: &mut Hall, asker: &Asker, rules: RaceRules, rematch_of: Option<RaceId>) -> Handled {
    if hall.rooms().get(asker.room).races.class_race().is_some() {
        return ErrorCode::NotNow.refuse("This room has a race already. End that one first.");
    }
    starting::start(
        hall,
        asker,
        StartRequest::Race(Arc::new(RaceRules { host_only: true, ..rules }), rematch_of),
    )
}

pub fn gather_only(room: &mut Room, only: Option<&[Who]>) -> Handled {
    let race = room.state().races.class_race().map(Race::id);
    let race = race.ok_or(ErrorCode::NotNow.because("The race has ended."))?;
    let person = |who: &Who| match *who {
        Who::Student(number) => Person::Student(StudentId(number)),
        Who::Guest(number) => Person::Guest(PlayerId(number)),
    };
    let only: Option<rustc_hash::FxHashSet<Person>> = only.map(|only| only.iter().map(person).collect());
    let is_wanted = |player: &Player| only.as_ref().is_none_or(|only| only.contains(&player.person()));
    let gathered = actions::racing::gather(room, race, is_wanted);
    Ok(Reply::note(format!("Gathered {}.", text::count(gathered, "student"))).into())
}

pub fn add_named_bot(hall: &mut Hall, asker: &Asker, race: RaceId, name: &str) -> Handled {
    let strategy = demonstrations::strategy(name)?;
    racing::add_bot(hall, asker, Some(race), strategy, strategy.race_speed())
}

/// Two teachers who both press the button end one round, and not two.
pub fn end_numbered_round(room: &mut Room, asker: &Asker, race: RaceId, round: usize) -> Handled {
    if racing::find_race(room.state(), race)?.scoreboard().round() != round {
        return ErrorCode::NotNow.refuse("That round has ended already.");
    }
    racing::next_round(room, asker, Some(race))
}

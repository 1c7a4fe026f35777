//! Stored games: the top list, histories and replays.

use super::{
    Asker, Body, Found, Handled, Job, Listing, Outcome, Query, Viewer, finding, general, hints, warnings,
    watching,
};
use crate::{
    hall::{Cost, Hall, Name, Naming, Room, actions::house_bots, limits},
    protocol::ErrorCode,
    session::Act,
    text::{self, advised},
};

pub fn history(room: &mut Room, asker: &Asker, typed: &str) -> Handled {
    let member = asker.member(room.people())?;
    let query = if typed.is_empty() {
        // A generated name comes up again on other days, so only a chosen one finds earlier games.
        let name = if member.naming() == Naming::Generated { None } else { Some(member.player().name()) };
        Query::History { name, player: Some(member.id()), student: member.player().student() }
    } else {
        let student = finding::find_student(room.course(), room.people(), asker, typed)?;
        let name = Name::parse(student.map_or(typed, |student| &student.player))?;
        // A game that has just ended may be stored under the name that its player had before.
        let player = room.people().names.holders(&name).next().map(|holder| holder.id);
        Query::History { name: Some(name.text), player, student: student.map(|student| student.number) }
    };
    query_store(room, asker, query)
}

pub fn query_store(room: &mut Room, asker: &Asker, query: Query) -> Handled {
    if let Query::Replay(_) = query {
        asker.may(Act::Replay)?;
    }
    room.charge(asker.connection, Cost::Query)?;
    let me = asker.player()?;
    let viewer = Viewer { is_teacher: asker.situation.is_teacher(), player: me.id, student: me.student() };
    Ok(Outcome::Job(Box::new(Job::Query(query, viewer))))
}

pub fn show_found(hall: &mut Hall, asker: &Asker, found: Found) -> Handled {
    let (listing, mut games, total) = match found {
        Found::Top(games, total) => (Listing::Top, games, total),
        Found::History(games, total) => (Listing::History, games, total),
        Found::Incomplete(found) => {
            if let Found::Replay(id, None) = *found {
                return ErrorCode::NotFound
                    .refuse(format!("No ended game {id} is stored. The newest games are not saved yet."));
            }
            let warning = "The newest games are not saved yet, so they are missing here.";
            return Ok(show_found(hall, asker, *found)?.after(Some(warning.into())));
        }
        Found::Private(id) => {
            return ErrorCode::Forbidden.refuse(format!(
                "Game {id} counts for an assignment, so only its player and teachers can replay it."
            ));
        }
        Found::Replay(id, None) => {
            return ErrorCode::NotFound
                .refuse(advised(format!("No ended game {id} is stored."), "Type history for a list."));
        }
        Found::Replay(id, Some(record)) => {
            asker.may(Act::Replay)?;
            hints::check_help_allowed(hall, asker, &record.game.start, &record.game.start, false)?;
            let advice = format!("To go ahead, type: replay {id} anyway");
            warnings::warn_of_help(&hall.room(asker.room), asker, &record.game.start, &advice)?;
            hall.room(asker.room).charge(asker.connection, Cost::Bot)?;
            limits::make_room_for_bots(hall, &asker.player()?, 1)?;
            let replaying = format!("Replaying game {id}: {}.", text::count(record.game.moves, "move"));
            let note = advised(replaying, "You can type speed, pause, step, go and stop.");
            let given_up = watching::giving_up_notice(hall.rooms().get(asker.room), asker);
            let me = asker.player()?;
            house_bots::start_replay(&mut hall.room(asker.room), &me, *record);
            return Ok(general::look(&mut hall.room(asker.room), asker).with(note).after(given_up));
        }
    };
    let listed = games.len();
    let me = asker.player()?.id;
    games.retain(|game| limits::may_see(hall, me, game));
    let total = total.saturating_sub(listed - games.len());
    Ok(Body::Games(listing, games, total).into())
}

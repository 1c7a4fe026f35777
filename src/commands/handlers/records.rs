//! Stored games: the top list, histories and replays.

use super::{Handled, Turn};
use crate::{
    commands::{Body, Found, Job, Listing, Outcome, Query},
    hall::{Act, Cost, Name, Naming},
    protocol::ErrorCode,
    text::{self, advised},
};

impl Turn<'_> {
    pub fn history(&mut self, typed: &str) -> Handled {
        let member = self.member()?;
        let query = if typed.is_empty() {
            // A generated name comes up again on other days, so only a chosen one finds earlier games.
            let name = if member.naming() == Naming::Generated { None } else { Some(member.player().name()) };
            Query::History { name, player: Some(member.id()), student: member.player().student() }
        } else {
            let student = self.find_student(typed)?;
            let name = Name::parse(student.map_or(typed, |student| &student.player))?;
            // A game that has just ended may be stored under the name that its player had before.
            let player = self.people().names.holders(&name).next().map(|holder| holder.id);
            Query::History { name: Some(name.text), player, student: student.map(|student| student.number) }
        };
        self.query(query)
    }

    pub fn query(&mut self, query: Query) -> Handled {
        if let Query::Replay(_) = query {
            self.may(Act::Replay)?;
        }
        self.charge(Cost::Query)?;
        Ok(Outcome::Job(Box::new(Job::Query(query))))
    }

    pub fn show_found(&mut self, found: Found) -> Handled {
        let (listing, mut games, total) = match found {
            Found::Top(games, total) => (Listing::Top, games, total),
            Found::History(games, total) => (Listing::History, games, total),
            Found::Incomplete(found) => {
                if let Found::Replay(id, None) = *found {
                    return ErrorCode::NotFound.refuse(format!(
                        "No ended game {id} is stored. The newest games are not saved yet."
                    ));
                }
                let warning = "The newest games are not saved yet, so they are missing here.";
                return Ok(self.show_found(*found)?.after(Some(warning.into())));
            }
            Found::Replay(id, None) => {
                return ErrorCode::NotFound
                    .refuse(advised(format!("No ended game {id} is stored."), "Type history for a list."));
            }
            Found::Replay(id, Some(record)) => {
                self.may(Act::Replay)?;
                self.check_help_allowed(&record.game.start, &record.game.start, false)?;
                self.charge(Cost::Bot)?;
                self.make_room_for_bots(1)?;
                let replaying = format!("Replaying game {id}: {}.", text::count(record.game.moves, "move"));
                let note = advised(replaying, "You can type speed, pause, step, go and stop.");
                let given_up = self.game_given_up();
                let me = self.me()?;
                self.room().start_replay(&me, *record);
                return Ok(self.look().with(note).after(given_up));
            }
        };
        let listed = games.len();
        let me = self.member()?.id();
        games.retain(|game| self.hall.may_see(me, game));
        let total = total.saturating_sub(listed - games.len());
        Ok(Body::Games(listing, games, total).into())
    }
}

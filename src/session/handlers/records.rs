//! Stored games: the top list, histories and replays.

use super::{Handled, Turn};
use crate::{
    hall::{Act, Cost, Name, Naming, Showing},
    protocol::ErrorCode,
    session::{Body, Found, Job, Listing, Outcome, Query},
    text,
    text::advised,
};

impl Turn<'_> {
    pub fn query(&mut self, mut query: Query) -> Handled {
        let member = self.member()?;
        match &mut query {
            // A generated name comes up again on other days, so only a chosen one finds earlier games.
            Query::History { name: name @ None, player, student } => {
                if member.naming() != Naming::Generated {
                    *name = Some(member.player().name());
                }
                *player = Some(member.id());
                *student = member.player().student();
            }
            // A game that has just ended may be stored under the name that its player had before.
            Query::History { name: Some(name), player, student } => {
                *player = self.people().names.holders(&Name::parse(name)?).next().map(|holder| holder.id);
                *student = self.people().names.find_student(name);
            }
            Query::Replay(_) => self.may(Act::Replay)?,
            Query::Top { .. } => {}
        }
        self.charge(Cost::Query)?;
        Ok(Outcome::Job(Box::new(Job::Query(query))))
    }

    pub fn show_found(&mut self, found: Found) -> Handled {
        let (listing, mut games, total) = match found {
            Found::Top(games, total) => (Listing::Top, games, total),
            Found::History(games, total) => (Listing::History, games, total),
            Found::Replay(id, None) => {
                return ErrorCode::NotFound
                    .refuse(advised(format!("No ended game {id} is stored."), "Type history for a list."));
            }
            Found::Replay(id, Some(record)) => {
                self.may(Act::Replay)?;
                self.check_not_raced(&record.game.start, &record.game.start, false)?;
                let of_assigned_board =
                    self.here().is_assigned(self.course(), &record.game.start, self.me()?.person());
                self.situation.allows_showing(Showing::Replay { of_assigned_board })?;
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

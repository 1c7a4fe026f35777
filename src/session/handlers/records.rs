//! Stored games: the top list, histories and replays.

use super::{Handled, Turn};
use crate::{
    hall::{Cost, Name, Refusal, Switch},
    protocol::ErrorCode,
    session::{Body, Found, Job, Listing, Outcome, Query},
    text,
};

impl Turn<'_> {
    pub fn query(&mut self, mut query: Query) -> Handled {
        let seat = self.seat()?;
        match &mut query {
            // A generated name comes up again on other days, so only a chosen one finds earlier games.
            Query::History { name: name @ None, seat: own } => {
                (*name, *own) = (seat.chose_name.then(|| seat.name.text.clone()), Some(seat.id));
            }
            // Whoever has the name now may have played under another.
            Query::History { name: Some(name), seat: holder } => {
                *holder = self.hall.holder(&Name::parse(name)?)
            }
            Query::Replay(_) => self.check_may_replay()?,
            Query::Top { .. } => {}
        }
        self.charge(Cost::Query)?;
        Ok(Outcome::Job(Box::new(Job::Query(query))))
    }

    fn check_may_replay(&self) -> Result<(), Refusal> {
        self.require(Switch::Play)?;
        self.check_not_racing()
    }

    pub fn show_found(&mut self, found: Found) -> Handled {
        let (listing, mut games, total) = match found {
            Found::Top(games, total) => (Listing::Top, games, total),
            Found::History(games, total) => (Listing::History, games, total),
            Found::Replay(id, None) => {
                return ErrorCode::NotFound
                    .refuse(format!("No ended game {id} is stored. Type history for a list."));
            }
            Found::Replay(id, Some(record)) => {
                self.check_may_replay()?;
                self.check_not_raced(&record.game.start, false)?;
                if self
                    .hall
                    .assignment
                    .as_ref()
                    .is_some_and(|assignment| assignment.deal.board == record.game.start)
                {
                    self.require(Switch::Hints)?;
                }
                self.hall.check_room_for_bots(self.me(), 1, false)?;
                self.charge(Cost::Bot)?;
                let note = format!(
                    "Replaying game {id}: {}. You can type speed, pause, step, go and stop.",
                    text::count(record.game.moves, "move")
                );
                self.hall.start_replay(self.me(), *record);
                return Ok(self.look().with(note));
            }
        };
        let listed = games.len();
        games.retain(|game| self.hall.may_see(Some(self.me()), game));
        let total = total.saturating_sub(listed - games.len());
        Ok(Body::Games(listing, games, total).into())
    }
}

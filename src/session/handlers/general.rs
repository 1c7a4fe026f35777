//! Commands that work anywhere.

use std::sync::Arc;

use super::{Handled, Turn};
use crate::{
    game::SeatId,
    hall::{Cost, Name, Refusal, Speech, State, Switch, Token},
    protocol::ErrorCode,
    session::{Body, Dialect, Listing, Reply, ViewChange, help, reply::MAX_LISTED},
};

impl Turn<'_> {
    pub fn help(&self, topic: &str) -> Handled {
        let here = || self.seat().map(|seat| help::here(&self.hall.scene(seat.id), seat.teacher));
        Ok(Body::Help(if matches!(topic, "" | "me") { here()? } else { help::about(topic)? }).into())
    }

    pub fn name(&mut self, name: Option<Name>) -> Handled {
        let seat = self.seat()?;
        let Some(name) = name else {
            return Ok(Reply::note(format!(
                "You are {}. To change that, type name and a new one.",
                seat.name.text
            ))
            .into());
        };
        self.require(Switch::Names)?;
        if (seat.name_fixed || seat.muted) && !seat.teacher {
            return ErrorCode::Forbidden.refuse("The teacher has fixed your name.");
        }
        if name.contains("teacher") && !seat.teacher {
            return ErrorCode::NameTaken.refuse("Only the teacher can have teacher in their name.");
        }
        self.check_name_is_free(self.me(), &name)?;
        self.charge(Cost::Name)?;
        let note = format!("You are now {}.", name.text);
        self.hall.rename(self.me(), name)?;
        Ok(Reply::note(note).into())
    }

    pub(super) fn check_name_is_free(&self, seat: SeatId, name: &Name) -> Result<(), Refusal> {
        if self.hall.is_free_for(seat, name) {
            return Ok(());
        }
        let held = self
            .hall
            .holder(name)
            .is_some_and(|holder| self.hall.seat(holder).is_ok_and(|seat| seat.is_held()));
        ErrorCode::NameTaken.refuse(match held {
            true => "That name is kept for someone who lost their connection. If that was you, type resume and your token.",
            false => "That name, or one that looks like it, is taken.",
        })
    }

    pub fn who(&self) -> Handled {
        let listed = || self.hall.seats.values().filter(|seat| seat.is_listed());
        let players =
            listed().take(MAX_LISTED).map(|seat| (seat.player(), seat.teacher, seat.place())).collect();
        Ok(Body::Players(players, listed().count()).into())
    }

    pub fn games(&mut self) -> Handled {
        self.hall.count_watchers();
        let visible = || self.hall.visible_games(Some(self.me()));
        let games = visible().take(MAX_LISTED).map(|game| game.state().clone()).collect();
        Ok(Body::Games(Listing::Live, games, visible().count()).into())
    }

    pub fn say(&mut self, text: String) -> Handled {
        self.require(Switch::Chat)?;
        let seat = self.seat()?;
        if seat.muted && !seat.teacher {
            return ErrorCode::Forbidden.refuse("The teacher has muted you.");
        }
        let speech = Arc::new(Speech { from: seat.player(), teacher: seat.teacher, text });
        self.charge(Cost::Chat)?;
        let hearers = self.hall.say(speech.clone());
        Ok(Body::Said(speech, hearers).into())
    }

    pub fn leave(&mut self, if_in_lobby: &str) -> Handled {
        let state = self.seat()?.state;
        if state == State::Lobby {
            return Ok(Reply::note(if_in_lobby).into());
        }
        let game = state.game().and_then(|game| self.hall.snapshot(game));
        self.hall.enter(self.me(), State::Lobby);
        let mut scene = self.scene();
        scene.own = game.and_then(|game| game.ending());
        Ok(Body::Scene(scene).into())
    }

    pub fn quit(&mut self) -> Handled {
        self.hall.quit(self.link);
        Ok(Body::Nothing.into())
    }

    pub fn change_view(&mut self, change: ViewChange) -> Handled {
        if self.dialect == Dialect::WebSocket && !matches!(change, ViewChange::Json { .. }) {
            return ErrorCode::NotNow.refuse("A WebSocket speaks only JSON.");
        }
        if change == (ViewChange::Json { bot: true }) && !self.seat()?.bot {
            self.hall.seat_mut(self.me())?.bot = true;
            self.hall.refresh_player(self.me())?;
        }
        Ok(Body::View(change, self.seat()?.token).into())
    }

    pub fn token(&self) -> Handled {
        Ok(Body::Token(self.seat()?.token).into())
    }

    pub fn resume(&mut self, token: Token) -> Handled {
        self.hall.resume(self.link, token)?;
        let note = format!("Welcome back, {}.", self.seat()?.name.text);
        Ok(Body::Resumed(self.scene(), token).with(note))
    }
}

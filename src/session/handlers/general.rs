//! Commands that work anywhere.

use std::sync::Arc;

use super::{Handled, Turn};
use crate::{
    game::PlayerId,
    hall::{Act, Activity, Cost, Farewell, Name, Naming, Place, Refusal, Speech, Token},
    protocol::ErrorCode,
    session::{Body, Dialect, Listing, Reply, ViewChange, help, reply::MAX_LISTED},
};

impl Turn<'_> {
    pub fn help(&self, topic: &str) -> Handled {
        let help = match topic {
            "" | "me" => help::here(&self.hall.scene(self.connection), self.situation.is_teacher()),
            _ => help::about(topic)?,
        };
        Ok(Body::Help(help, self.situation.offers()).into())
    }

    pub fn name(&mut self, name: Option<Name>) -> Handled {
        let me = self.me()?;
        let Some(name) = name else {
            return Ok(Reply::note(format!(
                "You are {}. To change that, type name and a new one.",
                me.name()
            ))
            .into());
        };
        self.may(Act::Name)?;
        if name.contains("teacher") && !self.situation.is_teacher() {
            return ErrorCode::NameTaken.refuse("Only the teacher can have teacher in their name.");
        }
        self.check_name_is_free(me.id, &name)?;
        self.charge(Cost::Name)?;
        self.hall.rename(&me, &name, Naming::Chosen);
        Ok(Reply::note(format!("You are now {}.", name.text)).into())
    }

    pub(super) fn check_name_is_free(&self, player: PlayerId, name: &Name) -> Result<(), Refusal> {
        let Some(rival) = self.hall.rival_for(player, name) else { return Ok(()) };
        ErrorCode::NameTaken.refuse(if self.hall.members().is_away(rival.id) {
            "That name is kept for someone who lost their connection. If that was you, type resume and your token."
        } else {
            "That name, or one that looks like it, is taken."
        })
    }

    pub fn who(&self) -> Handled {
        let hall = &*self.hall;
        let members = hall.members().iter().filter(|member| member.is_inside());
        let mut here: Vec<_> = members.map(|member| (member.player(), member.activity().place())).collect();
        for (_, crew) in hall.bots().iter() {
            here.extend(crew.bots().iter().map(|bot| (&bot.player, crew.place_of(bot, hall.games()))));
        }
        here.sort_by_key(|(player, _)| player.id);
        let listed = here
            .iter()
            .take(MAX_LISTED)
            .map(|&(player, place)| (player.clone(), hall.is_teacher(player.id), place));
        Ok(Body::Players(listed.collect(), here.len()).into())
    }

    pub fn games(&mut self) -> Handled {
        self.hall.count_watchers();
        let me = self.member()?.id();
        let visible = || self.hall.floor().visible_games(Some(me));
        let games = visible().take(MAX_LISTED).map(|game| game.state().clone()).collect();
        Ok(Body::Games(Listing::Live, games, visible().count()).into())
    }

    pub fn say(&mut self, text: String) -> Handled {
        self.may(Act::Say)?;
        let speech = Arc::new(Speech { from: self.me()?, teacher: self.situation.is_teacher(), text });
        self.charge(Cost::Chat)?;
        let hearers = self.hall.say(self.connection, speech.clone());
        Ok(Body::Said(speech, hearers).into())
    }

    pub fn leave(&mut self, if_in_lobby: &str) -> Handled {
        let activity = self.situation.activity;
        if activity.place() == Place::Lobby {
            return Ok(Reply::note(if_in_lobby).into());
        }
        let game = activity.game().and_then(|game| self.hall.games().snapshot(game));
        self.hall.enter(self.member()?.id(), Activity::Lobby);
        let mut scene = self.scene();
        scene.own = game.and_then(|game| game.ending());
        Ok(Body::Scene(scene).into())
    }

    pub fn quit(&mut self) -> Handled {
        self.hall.dismiss_connection(self.connection, Farewell::Quit);
        Ok(Body::Nothing.into())
    }

    pub fn change_view(&mut self, change: ViewChange) -> Handled {
        if self.dialect == Dialect::WebSocket && !matches!(change, ViewChange::Json { .. }) {
            return ErrorCode::NotNow.refuse("A WebSocket speaks only JSON.");
        }
        if change == (ViewChange::Json { bot: true }) {
            self.hall.mark_as_program(&self.me()?);
        }
        Ok(Body::View(change, self.member()?.token()).into())
    }

    pub fn token(&self) -> Handled {
        Ok(Body::Token(self.member()?.token()).into())
    }

    pub fn resume(&mut self, token: Token) -> Handled {
        self.hall.resume(self.connection, token)?;
        let note = format!("Welcome back, {}.", self.me()?.name());
        Ok(Body::Resumed(self.scene(), token).with(note))
    }
}

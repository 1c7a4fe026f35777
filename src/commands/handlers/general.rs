//! Commands that work anywhere.

use std::{cmp::Reverse, sync::Arc};

use super::{Handled, Turn};
use crate::{
    commands::{
        Body, Dialect, Listed, Listing, Reply, ViewChange, help,
        reply::{MAX_CLASS_LISTED, MAX_LISTED},
    },
    game::shares,
    hall::{Act, Activity, Cost, Farewell, Member, Name, Named, Naming, Place, Speech, Whereabouts},
    protocol::ErrorCode,
    text::advised,
};

impl Turn<'_> {
    pub fn help(&self, topic: &str) -> Handled {
        let may_log_in = !self.course().roster.is_empty() && self.me()?.student().is_none();
        let help = match topic {
            "" | "me" => {
                help::here(&self.hall.scene(self.connection), self.situation.is_teacher(), may_log_in)
            }
            _ => help::about(topic, self.situation.is_teacher() || self.hall.rooms().len() > 1)?,
        };
        Ok(Body::Help(help, self.situation.offers()).into())
    }

    pub fn name(&mut self, name: Option<Name>) -> Handled {
        let me = self.me()?;
        let Some(name) = name else {
            let note = advised(format!("You are {}.", me.name()), "To change that, type name and a new one.");
            return Ok(Reply::note(note).into());
        };
        self.check_no_secret(&name.text)?;
        if me.student().is_some() {
            return ErrorCode::Forbidden
                .refuse("Your name comes from the class list. Only the teacher can change it.");
        }
        self.may(Act::Name)?;
        if name.contains("teacher") && !self.situation.is_teacher() {
            return ErrorCode::NameTaken.refuse("Only the teacher can have teacher in their name.");
        }
        self.people().check_name_is_free(&Named::Player(me.clone()), &name)?;
        self.charge(Cost::Name)?;
        self.hall.rename(&me, &name, Naming::Chosen);
        Ok(Reply::note(format!("You are now {}.", name.text)).into())
    }

    pub fn who(&self, all: bool) -> Handled {
        self.admits("who all", all)?;
        let teacher = self.situation.is_teacher();
        let mut listed = Vec::new();
        // After a restart, a guest who is back without their token has taken their name from the seat that waits.
        let has_their_name = |member: &Member| {
            self.people().names.find(&member.player().name()).is_some_and(|it| it.id == member.id())
        };
        let is_listed = |member: &&Member| member.is_inside() || (all && has_their_name(member));
        for member in self.people().members.in_room(self.room).filter(is_listed) {
            listed.push(Listed {
                player: member.player().clone(),
                teacher: self.people().is_teacher(member.id()),
                place: member.activity().place(),
                details: if teacher { Some((member.whereabouts(), member.is_muted())) } else { None },
            });
        }
        for (_, group) in self.here().bots.iter() {
            for bot in group.bots() {
                let place = group.place_of(bot, &self.here().games);
                let details = if teacher { Some((Whereabouts::Here, false)) } else { None };
                listed.push(Listed { player: bot.player.clone(), teacher: false, place, details });
            }
        }
        let total = listed.len();
        let room = if all { MAX_CLASS_LISTED } else { MAX_LISTED };
        shares::fit(&mut listed, room, |entry| (entry.player.quota_owner(), Reverse(entry.player.id)));
        listed.sort_by_key(|entry| entry.player.id);
        Ok(Body::Players(listed, total).into())
    }

    pub fn games(&mut self) -> Handled {
        self.room().count_watchers();
        let mut games: Vec<_> =
            self.view().visible_games(Some(self.member()?.id())).map(|game| game.state()).collect();
        let total = games.len();
        shares::fit(&mut games, MAX_LISTED, |game| (game.owner.quota_owner(), game.id));
        Ok(Body::Games(Listing::Live, games.into_iter().cloned().collect(), total).into())
    }

    pub fn say(&mut self, text: String) -> Handled {
        self.may(Act::Say)?;
        self.check_no_secret(&text)?;
        let speech = Arc::new(Speech { from: self.me()?, teacher: self.situation.is_teacher(), text });
        self.charge(Cost::Chat)?;
        let connection = self.connection;
        let hearers = self.room().say(connection, speech.clone());
        Ok(Body::Said(speech, hearers).into())
    }

    pub fn leave(&mut self, if_in_lobby: &str) -> Handled {
        let activity = self.situation.activity;
        if activity.place() == Place::Lobby {
            return Ok(Reply::note(if_in_lobby).into());
        }
        let game = activity.game().and_then(|game| self.here().games.snapshot(game));
        let me = self.member()?.id();
        self.room().enter(me, Activity::Lobby);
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
}

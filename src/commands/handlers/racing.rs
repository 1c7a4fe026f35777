//! Joining and hosting races.

use super::{Handled, Turn};
use crate::{
    bot::strategy::{Speed, Strategy},
    commands::{Body, Reply, arguments, help},
    game::RaceId,
    hall::{Act, Activity, Cost, Race, Situation, no_race},
    protocol::{ErrorCode, Refusal},
    text::{Wording, advised},
};

impl Turn<'_> {
    pub(super) fn likeliest_race(&self) -> Result<RaceId, Refusal> {
        let none = || {
            ErrorCode::NotFound.because(advised("No race is open.", "To open one, type race and a puzzle."))
        };
        self.here().races.joinable().first().map(|race| race.id()).ok_or_else(none)
    }

    pub(super) fn race(&self, id: RaceId) -> Result<&Race, Refusal> {
        self.here().races.get(id).ok_or_else(|| no_race(id))
    }

    /// Asks the policy about a race that need not be the one in view.
    fn may_in(&self, id: RaceId, act: Act) -> Result<(), Refusal> {
        let facts = self.view().race_facts(id, Some(self.member()?.id())).ok_or_else(|| no_race(id))?;
        Situation { race: Some(facts), ..self.situation }.allows(act)
    }

    pub fn join(&mut self, race: Option<RaceId>) -> Handled {
        if let Activity::Racing(own, None) = self.situation.activity
            && race.is_none_or(|race| race == own)
        {
            return Ok(self.look().with("You are in this race already."));
        }
        Situation { race: None, ..self.situation }.allows(Act::Join)?;
        let id = match race {
            Some(id) => id,
            None => self.likeliest_race()?,
        };
        let scoreboard = self.view().scoreboard(id).ok_or_else(|| no_race(id))?;
        if self.race(id).map_or(true, |race| race.rules().private) {
            let kind = scoreboard.kind().name();
            return ErrorCode::Forbidden.refuse(advised(
                format!("That is a private {kind}."),
                format!("To see it, type: watch race {id}"),
            ));
        }
        let board = scoreboard.deal().board;
        self.may_in(id, Act::Join)?;
        self.charge(Cost::Game)?;
        let me = self.me()?;
        self.room().join_race(id, &me)?;
        Ok(self.look().with(help::rules(&board)))
    }

    /// The race that a host's command is about, if they may do this in it.
    pub(super) fn hosted_race(&self, named: Option<RaceId>, act: Act) -> Result<RaceId, Refusal> {
        let me = self.member()?.id();
        let hosted =
            || self.here().races.iter().rfind(|race| race.scoreboard().host().id == me).map(Race::id);
        // A teacher ends a student's race only by naming or watching it.
        let any = || match act {
            _ if !self.situation.is_teacher() => None,
            Act::End | Act::Next => self.here().races.class_race().map(Race::id),
            _ => self.likeliest_race().ok(),
        };
        let none = || {
            ErrorCode::NotNow
                .because(advised("You are not hosting a race.", "To open one, type race and a puzzle."))
        };
        let id = named.or(self.situation.activity.race()).or_else(hosted).or_else(any).ok_or_else(none)?;
        self.may_in(id, act)?;
        Ok(id)
    }

    /// The race as it stands, also for a teacher who is elsewhere.
    pub(super) fn race_reply(&mut self, id: RaceId, note: impl Into<Wording>) -> Handled {
        let mut scene = self.hall.scene(self.connection);
        scene.race = self.view().race_view(id, Some(self.member()?.id()));
        Ok(Body::Adjusted(Box::new(scene)).with(note))
    }

    pub fn add_bot(&mut self, race: Option<RaceId>, strategy: Strategy, speed: Speed) -> Handled {
        let id = self.hosted_race(race, Act::Add)?;
        self.situation.allows_bots(&[strategy])?;
        let race = self.race(id)?;
        race.check_room_for_bot()?;
        let board = race.scoreboard().deal().board;
        let strategy = arguments::suited(strategy, board.shape())?;
        if strategy.shows_the_way() {
            self.check_not_guarded(&board)?;
        }
        let help = self.help_with(&board, &board, true)?;
        if strategy.shows_the_way() && self.hall.races_guarding(help).any(|other| other.id() != id) {
            self.check_help_allowed(&board, &board, true)?;
        }
        self.charge(Cost::Bot)?;
        self.make_room_for_bots(1)?;
        let me = self.me()?;
        self.room().add_race_bot(id, &me, strategy, speed);
        self.race_reply(
            id,
            Wording::from(format!("Added: {strategy}")).and(strategy.describe(&board, None, speed)),
        )
    }

    pub fn start_race(&mut self, race: Option<RaceId>) -> Handled {
        let id = self.hosted_race(race, Act::Start)?;
        let scoreboard = self.race(id)?.scoreboard();
        if scoreboard.len() == 0 {
            return ErrorCode::NotNow
                .refuse(advised("Nobody has joined yet.", "Wait, or type add for a bot."));
        }
        if self.view().now.is_stopped(self.race(id)?.rightful_clock()) {
            return ErrorCode::NotNow.refuse(advised("Play is paused.", "First type: set play on"));
        }
        self.room().start_countdown(id);
        self.race_reply(id, format!("Starting race {id}."))
    }

    pub fn skip_round(&mut self) -> Handled {
        self.may(Act::Skip)?;
        if let Some(race) = self.situation.activity.race() {
            let me = self.member()?.id();
            self.room().sit_out_round(me, race);
        }
        Ok(self.look().with("You have given up this round. You are still in for the next."))
    }

    pub fn note_crash(&mut self) -> Handled {
        let me = self.me()?;
        let (Activity::Racing(race, Some(_)), true) = (self.situation.activity, me.is_bot()) else {
            return ErrorCode::NotNow.refuse("That is for a program that has a board in a race.");
        };
        self.room().note_crash(me.id, race);
        Ok(Reply::note("The standings now say that you crashed.").into())
    }

    pub fn next_round(&mut self, race: Option<RaceId>) -> Handled {
        let id = self.hosted_race(race, Act::Next)?;
        self.room().end_round(id);
        self.race_reply(id, "You ended the round.")
    }

    pub fn end_race(&mut self, race: Option<RaceId>) -> Handled {
        let id = self.hosted_race(race, Act::End)?;
        self.room().end_race(id);
        Ok(Reply::note(format!("You ended race {id}.")).into())
    }
}

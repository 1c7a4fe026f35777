//! Watching others, and steering your own bots.

use super::{Handled, Turn};
use crate::{
    game::{CrewId, GameId, RaceId},
    hall::{RaceKind, Refusal, Role, State, Switch, Target},
    protocol::ErrorCode,
    session::{Body, Outcome, Reply, arguments, command::Order},
    text,
};

/// Steps asked for and not yet made.
const MAX_STEPS: usize = 1000;

impl Turn<'_> {
    pub fn watch(&mut self, whom: &str) -> Handled {
        self.check_not_racing()?;
        self.check_game_is_not_paused()?;
        let target = self.target(whom)?;
        if target == Target::Wall {
            self.hall.prepare_wall();
        }
        let nothing_yet = match target {
            Target::Player(player) => Some(format!(
                "You will see {}'s next game when it starts.",
                self.hall.seat(player)?.name.text
            )),
            Target::Any => {
                Some("Nobody is playing yet. You will see the next game, or type bot to start one.".into())
            }
            _ => None,
        };
        self.hall.watch(self.me(), target);
        Ok(self.show_watched(nothing_yet))
    }

    fn target(&self, whom: &str) -> Result<Target, Refusal> {
        let folded = text::fold(whom);
        let blind = || {
            ErrorCode::Forbidden
                .refuse("That race is blind, so its boards are hidden. For the standings, type: watch race")
        };
        match (folded.split(' ').next().unwrap_or(""), arguments::number(&folded)) {
            ("", _) => Ok(Target::Any),
            ("all", _) => Ok(Target::Wall),
            ("race", number) => {
                let race = self
                    .hall
                    .race(number.map_or_else(|| self.likeliest_race(), |number| Ok(RaceId(number)))?)?;
                Ok(Target::Race(race.id))
            }
            (_, Some(number)) => match self.hall.game(GameId(number)).filter(|game| game.replay_of.is_none())
            {
                Some(game) if game.player.seat == self.me() => {
                    ErrorCode::NotNow.refuse("That is your own game.")
                }
                Some(game) if !self.hall.may_see(Some(self.me()), game) => blind(),
                Some(game) => Ok(Target::Game(game.id)),
                None => ErrorCode::NotFound
                    .refuse(format!("No game {number} is being played. Type games for a list.")),
            },
            _ => match self.hall.seat(self.hall.find(whom)?)? {
                seat if seat.id == self.me() => {
                    ErrorCode::BadArgument.refuse("That is you. Type who to see the others.")
                }
                seat => match seat.state.game().and_then(|game| self.hall.game(game)) {
                    Some(game) if !self.hall.may_see(Some(self.me()), game) => blind(),
                    _ => Ok(Target::Player(seat.id)),
                },
            },
        }
    }

    /// The scene, with a line on how the bot in it plays or on why there is no board.
    pub(super) fn show_watched(&mut self, nothing_yet: Option<String>) -> Outcome {
        let scene = self.scene();
        let note = match scene.boards.first() {
            Some(game) if scene.race.is_none() && scene.wall.is_none() => self.hall.introduce(game.id),
            Some(_) => None,
            None => nothing_yet,
        };
        Reply { note, body: Body::Scene(scene) }.into()
    }

    pub fn control(&mut self, order: Order) -> Handled {
        let Some(crew) = self.hall.controlled_crew(self.me()) else {
            let scene = self.hall.scene(self.me());
            let anothers = scene.boards.iter().any(|game| game.player.bot)
                && scene.race.is_none_or(|race| race.head.kind == RaceKind::Compare);
            return match anothers {
                true => ErrorCode::Forbidden.refuse("Only the one who started that bot can control it."),
                false => ErrorCode::NotNow
                    .refuse("That works while you watch your own bot or a replay. Type bot to start one."),
            };
        };
        if !matches!(order, Order::Stop | Order::Pause) {
            self.require(Switch::Play)?;
        }
        let note = match order {
            Order::Speed(speed) => format!("Speed is now {speed}."),
            Order::Pause => "Paused. Type step for one move, or go.".into(),
            Order::Step => "One move. Type step again, or go.".into(),
            Order::Go => "Going on.".into(),
            Order::Stop => return self.stop(crew),
        };
        self.hall.control(crew, |controls| match order {
            Order::Speed(speed) => controls.speed = speed,
            Order::Step => (controls.paused, controls.steps) = (true, MAX_STEPS.min(controls.steps + 1)),
            _ => (controls.paused, controls.steps) = (order == Order::Pause, 0),
        });
        Ok(Body::Adjusted(Box::new(self.hall.scene(self.me()))).with(note))
    }

    fn stop(&mut self, crew: CrewId) -> Handled {
        match self.hall.crews.get(&crew).map(|crew| crew.role) {
            Some(Role::Racer(race)) => self.hall.end_race(race),
            _ => self.hall.dismiss(crew),
        }
        if self.seat()?.state.game().is_some() {
            self.hall.seat_mut(self.me())?.board_due = false;
            return Ok(self.look().with("The board is yours again."));
        }
        self.hall.shift(self.me(), State::Lobby);
        self.hall.ring(self.me());
        Ok(Reply::note("Stopped.").into())
    }
}

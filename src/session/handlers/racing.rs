//! Joining and hosting races.

use super::{Handled, Turn};
use crate::{
    game::RaceId,
    hall::{Cost, RaceKind, RaceStatus, RaceView, Refusal, State, Switch},
    protocol::ErrorCode,
    session::{Body, Reply, help},
    strategy::{Speed, Strategy},
};

const MAX_BOTS_IN_A_RACE: usize = 50;

impl Turn<'_> {
    pub(super) fn likeliest_race(&self) -> Result<RaceId, Refusal> {
        let none = || ErrorCode::NotFound.because("No race is open. To open one, type race and a puzzle.");
        self.hall.joinable_races().first().map(|race| race.head.id).ok_or_else(none)
    }

    pub fn join(&mut self, race: Option<RaceId>) -> Handled {
        if let State::Racing(own, None) = self.seat()?.state
            && race.is_none_or(|race| race == own)
        {
            return Ok(self.look().with("You are in this race already."));
        }
        self.check_not_racing()?;
        self.check_game_is_not_paused()?;
        let race = self.hall.race(race.map_or_else(|| self.likeliest_race(), Ok)?)?;
        if race.rules.kind != RaceKind::Race {
            return ErrorCode::Forbidden.refuse(format!(
                "That is a private {}. To see it, type: watch race {}",
                race.rules.kind.name(),
                race.id
            ));
        }
        if race.status != RaceStatus::Open {
            self.require(Switch::Play)?;
        }
        if !race.by_teacher {
            self.require(Switch::Races)?;
        }
        let (id, shape) = (race.id, race.head.shape);
        self.charge(Cost::Game)?;
        self.hall.join_race(id, self.me())?;
        Ok(self.look().with(help::rules(shape)))
    }

    /// The race that this seat may run. A teacher may run any.
    pub(super) fn hosted_race(&self, named: Option<RaceId>) -> Result<RaceId, Refusal> {
        let seat = self.seat()?;
        let hosted = || self.hall.races.values().rfind(|race| race.host.seat == seat.id).map(|race| race.id);
        let any = || self.likeliest_race().ok().filter(|_| seat.teacher);
        let none =
            || ErrorCode::NotNow.because("You are not hosting a race. To open one, type race and a puzzle.");
        let race =
            self.hall.race(named.or(seat.state.race()).or_else(hosted).or_else(any).ok_or_else(none)?)?;
        if race.host.seat != seat.id && !seat.teacher {
            return ErrorCode::Forbidden.refuse(format!("Only the host, {}, can do that.", race.host));
        }
        Ok(race.id)
    }

    /// The race as it stands, also for a teacher who is elsewhere.
    pub(super) fn race_reply(&mut self, id: RaceId, note: String) -> Handled {
        let race = self.hall.race(id)?;
        let mut scene = self.hall.scene(self.me());
        scene.race = Some(RaceView { head: race.fresh_head(), ..self.hall.race_view(race, self.me()) });
        Ok(Body::Adjusted(Box::new(scene)).with(note))
    }

    pub fn add_bot(&mut self, strategy: Strategy, speed: Speed) -> Handled {
        let id = self.hosted_race(None)?;
        self.check_bots([strategy].into_iter())?;
        let race = self.hall.race(id)?;
        if race.rules.kind != RaceKind::Race {
            return ErrorCode::NotNow.refuse("Bots can be added only to a race that was opened with race.");
        }
        if race.rules.bots.len() >= MAX_BOTS_IN_A_RACE {
            return ErrorCode::Busy.refuse(format!("A race holds at most {MAX_BOTS_IN_A_RACE} house bots."));
        }
        let board = race.deal.board;
        if strategy == Strategy::Solver && self.hall.race_on(&board, true).is_some_and(|other| other.id != id)
        {
            self.check_not_raced(&board, true)?;
        }
        self.hall.check_room_for_bots(self.me(), 1, true)?;
        self.charge(Cost::Bot)?;
        self.hall.add_race_bots(id, &[(strategy, speed)])?;
        self.race_reply(id, format!("Added: {} {}", strategy.name(), strategy.describe(&board, None, speed)))
    }

    pub fn start_race(&mut self, race: Option<RaceId>) -> Handled {
        let race = self.hall.race(self.hosted_race(race)?)?;
        self.require(Switch::Play)?;
        if !race.by_teacher {
            self.require(Switch::Races)?;
        }
        if race.status != RaceStatus::Open {
            return ErrorCode::NotNow.refuse("The race has started already.");
        }
        if race.racers.is_empty() {
            return ErrorCode::NotNow.refuse("Nobody has joined yet. Wait, or type add for a bot.");
        }
        if self.hall.is_frozen(race) {
            return ErrorCode::NotNow.refuse("Play is paused. First type: set play on");
        }
        let id = race.id;
        self.hall.start_countdown(id)?;
        self.race_reply(id, format!("Starting race {id}."))
    }

    pub fn end_race(&mut self, race: Option<RaceId>) -> Handled {
        let id = self.hosted_race(race)?;
        self.hall.end_race(id);
        Ok(Reply::note(format!("You ended race {id}.")).into())
    }
}

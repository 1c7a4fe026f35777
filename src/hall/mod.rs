//! Everyone and everything in the hall: seats, games, watchers, races and their deadlines.
//!
//! Nothing here waits or does I/O. What must happen outside is queued as an [`Effect`].

mod bell;
mod class;
mod crew;
mod event;
mod feed;
#[cfg(test)]
mod invariants;
mod limits;
mod names;
mod orders;
mod race;
mod race_clock;
mod racing;
mod refusal;
mod scene;
mod seat;
mod seating;
mod switches;
mod tables;
mod token;
mod wall;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

pub use bell::{Bell, Farewell};
pub use class::{Assignment, Attempt, Stage};
pub use crew::{Controls, Role};
pub use event::{Event, Speech};
pub use feed::Pace;
pub use limits::Cost;
pub use names::Name;
pub use orders::{Hand, Orders};
pub use race::{RaceKind, RaceRecord, RaceRules, RaceStatus, RaceView, Standing};
pub use refusal::Refusal;
pub use scene::{Overview, Place, Scene};
pub use seat::{Again, Seat, State, Target};
pub use seating::Link;
pub use switches::{Switch, Switches};
pub use tables::Subject;
pub use token::Token;
pub use wall::WallView;

use crate::{
    game::{CrewId, GameId, GameRecord, RaceId, SeatId, Time},
    puzzle::{Board, Dice},
};

/// How often [`Hall::tick`] should run.
pub const TICK: Duration = Duration::from_millis(250);

#[derive(Debug, Clone)]
pub struct Settings {
    pub max_connections: usize,
    /// How long a dropped connection's seat is kept.
    pub hold: Duration,
    pub teacher_key: Option<String>,
    pub switches: Switches,
    /// The assigned board is the only one to be had, as when grading.
    pub only_assigned: bool,
}

/// The last numbers given out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Numbers {
    pub game: u64,
    pub race: u64,
    pub seat: u64,
}

/// Work for the server, to be done once the hall is unlocked.
#[derive(Debug)]
pub enum Effect {
    Ring(Arc<Bell>),
    StoreGame(Box<GameRecord>),
    StoreRace(Box<RaceRecord>),
    /// Start the task that moves these bots.
    RunCrew(CrewId, Arc<Bell>),
    FindPar(Subject, Box<Board>),
    Log(String),
}

/// Figures for operators.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counters {
    pub connections: usize,
    pub games_started: u64,
    pub games_solved: u64,
    pub moves: u64,
    pub frames_skipped: u64,
}

#[derive(Debug)]
pub struct Hall {
    pub settings: Settings,
    pub now: Time,
    pub dice: Dice,
    pub effects: Vec<Effect>,
    pub numbers: Numbers,
    pub counters: Counters,
    pub seats: BTreeMap<SeatId, Box<Seat>>,
    pub tables: BTreeMap<GameId, Box<tables::Table>>,
    pub races: BTreeMap<RaceId, race::Race>,
    pub crews: BTreeMap<CrewId, crew::Crew>,
    pub assignment: Option<Assignment>,
    /// The disk is failing, which a teacher should hear of.
    pub results_lost: bool,
    pub passes: token::Passes,
    names: HashMap<Box<str>, SeatId>,
    tokens: HashMap<Token, SeatId>,
    /// Connections that have sent no command, oldest first.
    silent: BTreeSet<SeatId>,
    /// Seats without a connection, by when it dropped: bare ones, those with a name, game or race to
    /// lose, and those that had also been here a while.
    held: [BTreeSet<(Time, SeatId)>; 3],
    /// Games whose number of watchers has changed.
    recount: BTreeSet<GameId>,
    /// Seats that wait for anything at all to happen.
    onlookers: BTreeSet<SeatId>,
    wall: wall::Wall,
    ceilings: limits::Ceilings,
    last_crew: u64,
    last_tick: Time,
    /// When the teacher switched play off.
    frozen_since: Option<Time>,
    closed: bool,
}

impl Hall {
    pub fn new(settings: Settings, numbers: Numbers, dice: Dice) -> Self {
        Self {
            frozen_since: (!settings.switches.is_on(Switch::Play)).then_some(Time::ZERO),
            settings,
            now: Time::ZERO,
            dice,
            effects: Vec::new(),
            numbers,
            counters: Counters::default(),
            seats: BTreeMap::new(),
            tables: BTreeMap::new(),
            races: BTreeMap::new(),
            crews: BTreeMap::new(),
            assignment: None,
            results_lost: false,
            passes: token::Passes::default(),
            names: HashMap::new(),
            tokens: HashMap::new(),
            silent: BTreeSet::new(),
            held: Default::default(),
            recount: BTreeSet::new(),
            onlookers: BTreeSet::new(),
            wall: wall::Wall::default(),
            ceilings: limits::Ceilings::default(),
            last_crew: 0,
            last_tick: Time::ZERO,
            closed: false,
        }
    }

    /// Runs the deadlines, and publishes what is gathered rather than sent at once.
    pub fn tick(&mut self) {
        self.release_expired_seats();
        self.tick_races();
        self.dismiss_unwatched_crews();
        self.announce_watchers();
        self.tick_wall();
        if self.now.as_secs() != self.last_tick.as_secs() {
            std::mem::take(&mut self.onlookers).into_iter().for_each(|seat| self.ring(seat));
        }
        self.last_tick = self.now;
    }

    /// Ends every race and game, so that they are stored, and says goodbye to everyone.
    pub fn close(&mut self) {
        self.closed = true;
        self.races.keys().copied().collect::<Vec<_>>().into_iter().for_each(|race| self.end_race(race));
        self.crews.keys().copied().collect::<Vec<_>>().into_iter().for_each(|crew| self.dismiss(crew));
        while let Some(&seat) = self.seats.keys().next() {
            self.remove(seat, Farewell::Shutdown);
        }
    }

    /// Logs a line, unless lines come faster than anyone could read them.
    pub fn log(&mut self, line: impl FnOnce() -> String) {
        if self.ceilings.allows(Cost::LogLine, self.now) {
            self.effects.push(Effect::Log(line()));
        }
    }
}

//! One place in the hall, and the states that it can be in.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use super::{Bell, Event, Name, RaceRules, RaceView, Token, feed::Feed, limits::Ceilings};
use crate::{
    game::{CrewId, GameId, Player, RaceId, SeatId, Snapshot, Time},
    puzzle::Request,
    strategy::{Speed, Strategy},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Came while the door was closed.
    Outside,
    Lobby,
    Playing(GameId),
    /// The game is there once the race runs.
    Racing(RaceId, Option<GameId>),
    Watching(Target),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Player(SeatId),
    Game(GameId),
    /// One good game after another.
    Any,
    Wall,
    Crew(CrewId),
    Race(RaceId),
}

impl State {
    pub fn game(self) -> Option<GameId> {
        match self {
            Self::Playing(game) | Self::Racing(_, Some(game)) => Some(game),
            _ => None,
        }
    }

    pub fn race(self) -> Option<RaceId> {
        match self {
            Self::Racing(race, _) | Self::Watching(Target::Race(race)) => Some(race),
            _ => None,
        }
    }
}

/// Something that was started, and that `again` starts once more.
#[derive(Debug, Clone)]
pub enum Again {
    Play(Request),
    /// Whatever the teacher has assigned at the time.
    Assigned,
    Bot(Strategy, Speed, Request),
    /// With the race that this would be a rematch of.
    Race(Arc<RaceRules>, Option<RaceId>),
}

#[derive(Debug)]
pub struct Seat {
    pub id: SeatId,
    pub name: Name,
    pub token: Token,
    pub state: State,
    pub bot: bool,
    pub teacher: bool,
    pub muted: bool,
    pub chose_name: bool,
    /// A teacher renamed it, and it stays that way.
    pub name_fixed: bool,
    /// A wall display: it only watches, and is in no list.
    pub projector: bool,
    /// The crew that moves this house bot.
    pub crew: Option<CrewId>,
    pub again: Option<Box<Again>>,
    /// `None` for a house bot, and while the seat is held.
    pub(super) bell: Option<Arc<Bell>>,
    pub(super) held_since: Option<Time>,
    pub(super) arrived: Time,
    /// Boxed, so that what every frame reads of a seat spans fewer cache lines.
    pub(super) spent: Box<Ceilings>,
    pub(super) inbox: VecDeque<Event>,
    pub(super) feed: Feed,
    /// Kept apart from the inbox, which may drop things.
    pub(super) race_result: Option<Box<RaceView>>,
    pub board_due: bool,
    /// Any snapshot of the last game started here, for followers to find.
    pub(super) latest: Option<Arc<Snapshot>>,
    pub(super) followers: BTreeSet<SeatId>,
    /// The number of watchers that was last announced, and when.
    pub(super) told_watchers: (usize, Time),
}

impl Seat {
    pub(super) fn new(id: SeatId, name: Name, token: Token, now: Time) -> Self {
        Self {
            id,
            name,
            token,
            state: State::Lobby,
            bot: false,
            teacher: false,
            muted: false,
            chose_name: false,
            name_fixed: false,
            projector: false,
            crew: None,
            again: None,
            bell: None,
            held_since: None,
            arrived: now,
            spent: Box::default(),
            inbox: VecDeque::new(),
            feed: Feed::default(),
            race_result: None,
            board_due: false,
            latest: None,
            followers: BTreeSet::new(),
            told_watchers: (0, Time::ZERO),
        }
    }

    pub fn player(&self) -> Player {
        Player { seat: self.id, name: self.name.text.clone(), bot: self.bot }
    }

    /// A younger seat may be the same person, reconnected for a fresh allowance.
    pub(super) fn is_settled(&self, now: Time) -> bool {
        now >= self.arrived + Time::from_secs(10)
    }

    pub fn is_held(&self) -> bool {
        self.held_since.is_some()
    }

    /// Whether `who` shows it.
    pub fn is_listed(&self) -> bool {
        !self.is_held() && !self.projector && self.state != State::Outside
    }

    pub fn is_student(&self) -> bool {
        !self.teacher && !self.projector && self.crew.is_none() && self.state != State::Outside
    }

    pub fn is_watching(&self, game: GameId) -> bool {
        self.feed.shown.iter().any(|shown| shown.id == game)
    }
}

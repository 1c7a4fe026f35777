//! One race: its rules, its racers and how they rank.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use super::Again;
use crate::{
    game::{CrewId, GameId, GameState, Player, RaceId, SeatId, Snapshot, Status, Time},
    puzzle::{Board, Deal, Request, Shape},
    strategy::{Speed, Strategy},
};

const TOP: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RaceKind {
    /// Anyone may join.
    Race,
    Versus,
    Compare,
}

impl RaceKind {
    pub fn name(self) -> &'static str {
        ["race", "versus", "compare"][self as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RaceStatus {
    Open,
    Countdown,
    Running,
    Finished,
}

impl RaceStatus {
    pub fn name(self) -> &'static str {
        ["open", "countdown", "running", "finished"][self as usize]
    }
}

#[derive(Debug, Clone)]
pub struct RaceRules {
    pub kind: RaceKind,
    pub request: Request,
    pub fewest: bool,
    pub blind: bool,
    pub host_only: bool,
    pub time_limit: Duration,
    /// The house bots in it.
    pub bots: Vec<(Strategy, Speed)>,
}

impl RaceRules {
    pub fn new(kind: RaceKind, request: Request) -> Self {
        let time_limit = Duration::from_secs(if kind == RaceKind::Race { 600 } else { 3600 });
        let compare = kind == RaceKind::Compare;
        Self {
            kind,
            request,
            fewest: compare,
            blind: false,
            host_only: compare,
            time_limit,
            bots: Vec::new(),
        }
    }
}

#[derive(Debug, Clone)]
pub struct Standing {
    pub place: usize,
    pub player: Player,
    pub game: Option<GameId>,
    /// `None` before the start.
    pub status: Option<Status>,
    pub moves: u64,
    /// From 0 to 100.
    pub progress: u8,
    /// From the start to the win.
    pub time: Option<Duration>,
}

#[derive(Debug)]
pub struct Racer {
    pub standing: Standing,
    pub house: Option<Strategy>,
    /// Any snapshot of the racer's game.
    pub board: Option<Arc<Snapshot>>,
    remoteness: u32,
    version: Option<u64>,
}

impl Racer {
    pub fn is_done(&self) -> bool {
        self.standing.status.is_some_and(|status| status != Status::Playing)
    }
}

/// What everyone is shown of a race. It is made once a tick, and shared.
#[derive(Debug)]
pub struct RaceHead {
    pub id: RaceId,
    pub kind: RaceKind,
    pub status: RaceStatus,
    pub host: Player,
    pub shape: Shape,
    pub fewest: bool,
    pub blind: bool,
    pub par: Option<u32>,
    /// When the countdown ends, or the time is up.
    pub deadline: Time,
    pub racers: usize,
    pub solved: usize,
    pub top: Vec<Standing>,
}

impl RaceHead {
    pub fn seconds_left(&self, now: Time) -> Option<u64> {
        let counting = matches!(self.status, RaceStatus::Countdown | RaceStatus::Running);
        counting.then(|| self.deadline.saturating_sub(now).as_secs_f64().ceil() as u64)
    }
}

/// A race as one seat sees it.
#[derive(Debug, Clone)]
pub struct RaceView {
    pub head: Arc<RaceHead>,
    pub own: Option<Standing>,
    /// Every racer's board, in `versus` and `compare`.
    pub boards: Vec<Arc<Snapshot>>,
}

impl From<Arc<RaceHead>> for RaceView {
    fn from(head: Arc<RaceHead>) -> Self {
        Self { head, own: None, boards: Vec::new() }
    }
}

impl RaceView {
    /// The first `most` places, and the viewer's own if it is further down.
    pub fn standings(&self, most: usize) -> impl Iterator<Item = &Standing> {
        let top = &self.head.top[..most.min(self.head.top.len())];
        top.iter().chain(self.own.iter().filter(move |own| own.place > top.len()))
    }
}

/// A finished race, as it is stored.
#[derive(Debug)]
pub struct RaceRecord {
    pub head: Arc<RaceHead>,
    pub start: Board,
    pub standings: Vec<Standing>,
}

#[derive(Debug)]
pub struct Race {
    pub id: RaceId,
    pub rules: Arc<RaceRules>,
    pub deal: Deal,
    pub host: Player,
    pub opener: SeatId,
    pub by_teacher: bool,
    pub rematch_of: Option<RaceId>,
    pub status: RaceStatus,
    pub head: Arc<RaceHead>,
    /// In the order of the last standings.
    pub racers: Vec<Racer>,
    pub crews: Vec<CrewId>,
    /// The seats that are racing in it or watching it.
    pub(super) present: BTreeSet<SeatId>,
    pub(super) deadline: Time,
    pub(super) started: Time,
    /// Since when nobody who is connected has had a reason to keep it going.
    pub(super) idle_since: Option<Time>,
    /// Something changed that those present have not been told.
    pub(super) dirty: bool,
    places: HashMap<SeatId, usize>,
}

impl Race {
    pub(super) fn new(id: RaceId, rules: Arc<RaceRules>, deal: Deal, host: Player, deadline: Time) -> Self {
        let head = RaceHead {
            id,
            kind: rules.kind,
            status: RaceStatus::Open,
            host: host.clone(),
            shape: deal.board.shape(),
            fewest: rules.fewest,
            blind: rules.blind,
            par: None,
            deadline,
            racers: 0,
            solved: 0,
            top: Vec::new(),
        };
        Self {
            id,
            rules,
            deal,
            opener: host.seat,
            host,
            by_teacher: false,
            rematch_of: None,
            status: RaceStatus::Open,
            head: Arc::new(head),
            racers: Vec::new(),
            crews: Vec::new(),
            present: BTreeSet::new(),
            deadline,
            started: Time::ZERO,
            idle_since: None,
            dirty: false,
            places: HashMap::new(),
        }
    }

    /// Only the one who opened the race sits out its rematch.
    pub(super) fn rematch_for(&self, seat: SeatId) -> Again {
        let rules = match self.rules.host_only && self.rules.kind == RaceKind::Race && seat != self.opener {
            true => Arc::new(RaceRules { host_only: false, ..RaceRules::clone(&self.rules) }),
            false => self.rules.clone(),
        };
        Again::Race(rules, Some(self.id))
    }

    pub fn racer(&self, seat: SeatId) -> Option<&Racer> {
        self.racers.get(*self.places.get(&seat)?)
    }

    pub(super) fn racer_mut(&mut self, seat: SeatId) -> Option<&mut Racer> {
        self.racers.get_mut(*self.places.get(&seat)?)
    }

    pub(super) fn add(&mut self, player: Player, house: Option<Strategy>) {
        self.places.insert(player.seat, self.racers.len());
        let place = self.racers.len() + 1;
        let standing =
            Standing { place, player, game: None, status: None, moves: 0, progress: 0, time: None };
        self.racers.push(Racer { standing, house, board: None, remoteness: u32::MAX, version: None });
        self.dirty = true;
    }

    /// Only before the start. Afterwards a leaver is ranked as unfinished.
    pub(super) fn withdraw(&mut self, seat: SeatId) {
        let Some(index) = self.places.remove(&seat) else { return };
        self.racers.swap_remove(index);
        if let Some(moved) = self.racers.get_mut(index) {
            moved.standing.place = index + 1;
            self.places.insert(moved.standing.player.seat, index);
        }
        self.dirty = true;
    }

    pub(super) fn hides_boards_from(&self, viewer: Option<SeatId>) -> bool {
        let still_racing = || viewer.and_then(|seat| self.racer(seat)).is_some_and(|racer| !racer.is_done());
        self.rules.blind || (self.rules.kind == RaceKind::Race && still_racing())
    }

    pub(super) fn refresh_player(&mut self, player: &Player) {
        if self.host.seat == player.seat {
            (self.host, self.dirty) = (player.clone(), true);
        }
        if let Some(racer) = self.racer_mut(player.seat) {
            racer.standing.player = player.clone();
            self.dirty = true;
        }
    }

    /// Returns the games that should learn it too.
    pub(super) fn set_par(&mut self, par: u32) -> Vec<GameId> {
        (self.deal.par, self.dirty) = (Some(par), true);
        self.racers.iter().filter_map(|racer| racer.standing.game).collect()
    }

    pub(super) fn note_ending(&mut self, last: &Arc<Snapshot>) {
        self.note_game(last);
        self.racer_mut(last.player.seat).map(|racer| racer.board.insert(last.clone()));
    }

    pub(super) fn note_game(&mut self, game: &GameState) {
        let started = self.started;
        let Some(racer) =
            self.racer_mut(game.player.seat).filter(|racer| racer.version != Some(game.version))
        else {
            return;
        };
        (racer.version, racer.remoteness) = (Some(game.version), game.board.remoteness());
        let whole_way = game.start.remoteness().max(1);
        let standing = &mut racer.standing;
        (standing.game, standing.status, standing.moves) = (Some(game.id), Some(game.status), game.moves);
        standing.progress = (whole_way.saturating_sub(racer.remoteness) * 100 / whole_way) as u8;
        standing.time = (game.status == Status::Solved).then(|| game.changed.saturating_sub(started));
        self.dirty = true;
    }

    /// Finishers by time or by moves, then the rest by how close they are. Ties keep their order.
    pub(super) fn rank(&mut self) {
        let fewest = self.rules.fewest;
        self.racers.sort_by_key(|racer| {
            let Standing { time, moves, .. } = racer.standing;
            (racer.remoteness, if fewest || time.is_none() { moves } else { 0 }, time)
        });
        for (index, racer) in self.racers.iter_mut().enumerate() {
            racer.standing.place = index + 1;
            self.places.insert(racer.standing.player.seat, index);
        }
    }

    pub fn fresh_head(&self) -> Arc<RaceHead> {
        let revealed = matches!(self.status, RaceStatus::Running | RaceStatus::Finished);
        Arc::new(RaceHead {
            status: self.status,
            host: self.host.clone(),
            par: self.deal.par.filter(|_| revealed),
            deadline: self.deadline,
            racers: self.racers.len(),
            solved: self.racers.iter().take_while(|racer| racer.standing.time.is_some()).count(),
            top: self.racers.iter().take(TOP).map(|racer| racer.standing.clone()).collect(),
            ..*self.head
        })
    }
}

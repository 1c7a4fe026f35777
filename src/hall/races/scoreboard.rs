//! Several players on one board, and how they rank. A race has one of these, and so has a comparison.

use std::{
    cmp::Reverse,
    collections::BTreeMap,
    sync::{Arc, OnceLock},
    time::Duration,
};

use rustc_hash::FxHashMap;

use super::{RaceKind, RaceRecord, RaceView, Ranking, Standing};
use crate::{
    game::{Clock, GameId, GameState, Now, Player, PlayerId, RaceId, Snapshot, Status, Time},
    hall::games::Games,
    puzzle::{Board, Deal},
    session::Phase,
};

/// The settings that are fixed when a scoreboard is opened.
#[derive(Debug, Clone, Copy)]
pub struct Terms {
    pub id: RaceId,
    pub kind: RaceKind,
    pub by_teacher: bool,
    pub fewest: bool,
    pub blind: bool,
    pub rounds: usize,
    pub pace: Option<f64>,
}

/// A racer's totals over the boards that they have solved.
#[derive(Debug, Clone, Copy, Default)]
struct Wins {
    count: usize,
    moves: u64,
    time: Option<Duration>,
}

#[derive(Debug)]
struct Racer {
    standing: Standing,
    /// The wins of earlier rounds. `wins` includes the current round too.
    earlier: Wins,
    wins: Wins,
    /// A snapshot, possibly stale, of the racer's game in this round.
    game: Option<Arc<Snapshot>>,
    remoteness: u32,
    /// When the racer's move count last changed. This breaks ties in favour of whoever got there first.
    last_change: u64,
}

/// The search effort by which a comparison ranks its bots, ordered best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    Expanded(u64),
    NotCounted,
    Wasted,
}

#[derive(Debug)]
pub struct Scoreboard {
    terms: Terms,
    host: Player,
    deal: Deal,
    round: usize,
    phase: Phase,
    clock: Clock,
    phase_began: Time,
    deadline: Time,
    racers: BTreeMap<PlayerId, Racer>,
    changes: u64,
    /// The cached ranking, which is computed on demand and dropped at the next change.
    current: OnceLock<Arc<Ranking>>,
    /// The ranking that watchers are sent until the next tick.
    published: Option<Arc<Ranking>>,
}

impl Scoreboard {
    pub fn new(terms: Terms, host: Player, deal: Deal, now: Now, open_for: Duration) -> Self {
        Self {
            terms,
            host,
            deal,
            round: 1,
            phase: Phase::Open,
            clock: Clock::Lesson,
            phase_began: now.lesson,
            deadline: now.lesson + open_for,
            racers: BTreeMap::new(),
            changes: 0,
            current: OnceLock::new(),
            published: None,
        }
    }

    pub fn id(&self) -> RaceId {
        self.terms.id
    }

    pub fn kind(&self) -> RaceKind {
        self.terms.kind
    }

    pub fn host(&self) -> &Player {
        &self.host
    }

    pub fn deal(&self) -> Deal {
        self.deal
    }

    pub fn round(&self) -> usize {
        self.round
    }

    pub fn rounds(&self) -> usize {
        self.terms.rounds
    }

    /// Returns whether the player is a racer who has not been dealt this round's board.
    pub fn awaits(&self, player: PlayerId) -> bool {
        self.racers.get(&player).is_some_and(|racer| racer.game.is_none())
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn is_due(&self, now: Now) -> bool {
        now.on(self.clock) >= self.deadline
    }

    pub fn len(&self) -> usize {
        self.racers.len()
    }

    pub fn has(&self, player: PlayerId) -> bool {
        self.racers.contains_key(&player)
    }

    /// Iterates over the racers unranked and without places. [`Self::current`] has the ranking.
    pub fn racers(&self) -> impl Iterator<Item = &Standing> {
        self.racers.values().map(|racer| &racer.standing)
    }

    pub fn games(&self) -> Vec<GameId> {
        self.racers().filter_map(|racer| racer.game).collect()
    }

    /// Returns the newest snapshot of each game that the viewer may see, in an order that does not change.
    pub fn boards_for(&self, viewer: Option<PlayerId>, games: &Games) -> Vec<Arc<Snapshot>> {
        let dealt = self.racers.values().filter_map(|racer| racer.game.as_ref());
        dealt.filter(|game| self.shows_board(viewer, &game.mover)).map(|game| games.newest(game)).collect()
    }

    pub fn has_racer_at(&self, board: &Board, games: &Games) -> bool {
        self.racers().filter_map(|racer| games.state(racer.game?)).any(|game| game.board == *board)
    }

    /// Says whether the viewer may see this racer's board. A racer could copy a person's moves, but may see a bot's.
    pub fn shows_board(&self, viewer: Option<PlayerId>, racer: &Player) -> bool {
        if viewer == Some(racer.id) {
            return true;
        }
        if !self.terms.kind.is_side_by_side() {
            return self.shows_leader_to(viewer);
        }
        racer.is_bot() || self.phase == Phase::Finished || !viewer.is_some_and(|viewer| self.has(viewer))
    }

    /// Says whether the boards of an open race are shown to the viewer, which for a racer is once they are done.
    pub fn shows_leader_to(&self, viewer: Option<PlayerId>) -> bool {
        let own = viewer.and_then(|viewer| self.racers.get(&viewer));
        !self.terms.blind && own.is_none_or(|own| own.standing.is_done())
    }

    /// Drops the cached ranking, because something that it shows has changed.
    pub fn invalidate_ranking(&mut self) {
        self.changes += 1;
        self.current.take();
    }

    pub fn begin_phase(&mut self, phase: Phase, clock: Clock, now: Now, length: Duration) {
        self.phase = phase;
        self.clock = clock;
        self.phase_began = now.on(clock);
        self.deadline = self.phase_began + length;
        self.invalidate_ranking();
    }

    pub fn retime(&mut self, clock: Clock, now: Now) {
        self.phase_began = now.translate(self.phase_began, self.clock, clock);
        self.deadline = now.translate(self.deadline, self.clock, clock);
        self.clock = clock;
        self.invalidate_ranking();
    }

    pub fn next_round(&mut self, deal: Deal) {
        self.deal = deal;
        self.round += 1;
        for racer in self.racers.values_mut() {
            racer.earlier = racer.wins;
            racer.game = None;
            racer.remoteness = u32::MAX;
            racer.standing = Standing {
                game: None,
                status: None,
                moves: racer.wins.moves,
                progress: 0,
                search: None,
                ..racer.standing.clone()
            };
        }
    }

    /// Marks every racer as having given up until they are dealt a board, so that no round waits for a leaver.
    pub fn count_all_as_absent(&mut self) {
        for racer in self.racers.values_mut() {
            racer.standing.status = Some(Status::Abandoned);
        }
    }

    pub fn finish(&mut self) {
        self.phase = Phase::Finished;
        self.invalidate_ranking();
    }

    pub fn set_host(&mut self, host: Player) {
        self.host = host;
        self.invalidate_ranking();
    }

    pub fn set_par(&mut self, par: u32) {
        self.deal.par = Some(par);
        self.invalidate_ranking();
    }

    pub fn add(&mut self, player: Player) {
        self.invalidate_ranking();
        let id = player.id;
        let standing = Standing {
            place: 0,
            player,
            game: None,
            status: None,
            solved: 0,
            moves: 0,
            progress: 0,
            time: None,
            search: None,
            has_crashed: false,
            has_resigned: false,
            duels_won: 0,
        };
        self.racers.insert(
            id,
            Racer {
                standing,
                earlier: Wins::default(),
                wins: Wins::default(),
                game: None,
                remoteness: u32::MAX,
                last_change: self.changes,
            },
        );
    }

    pub fn withdraw(&mut self, player: PlayerId) {
        if self.racers.remove(&player).is_some() {
            self.invalidate_ranking();
        }
    }

    pub fn note_crash(&mut self, player: PlayerId) {
        if let Some(racer) = self.racers.get_mut(&player) {
            racer.standing.has_crashed = true;
            self.invalidate_ranking();
        }
    }

    pub fn set_duels_won(&mut self, player: PlayerId, count: u32) {
        if let Some(racer) = self.racers.get_mut(&player) {
            racer.standing.duels_won = count;
            self.invalidate_ranking();
        }
    }

    /// Updates a racer's standing after their game has started, changed or ended.
    pub fn note(&mut self, game: &Arc<Snapshot>) {
        self.invalidate_ranking();
        let Some(racer) = self.racers.get_mut(&game.owner.id) else { return };
        racer.game.get_or_insert_with(|| game.clone());
        racer.remoteness = game.board.estimated_distance();
        let moves = racer.earlier.moves + game.moves;
        if moves != racer.standing.moves {
            racer.last_change = self.changes;
        }
        let standing = &mut racer.standing;
        standing.game = Some(game.id);
        standing.status = Some(game.status);
        standing.moves = moves;
        standing.has_resigned = self.terms.kind == RaceKind::Duel && game.is_given_up();
        standing.search = game.search.clone();
        standing.progress = progress(game, racer.remoteness);
        if game.status == Status::Solved {
            let time = racer.earlier.time.unwrap_or_default() + game.changed.saturating_sub(self.phase_began);
            racer.wins = Wins { count: racer.earlier.count + 1, moves, time: Some(time) };
            standing.solved = racer.wins.count;
            standing.time = racer.wins.time;
        }
    }

    /// Returns the up-to-date ranking.
    pub fn current(&self) -> Arc<Ranking> {
        self.current.get_or_init(|| Arc::new(self.rank())).clone()
    }

    /// Returns the ranking as of the last tick.
    pub fn published(&self) -> Arc<Ranking> {
        self.published.clone().unwrap_or_else(|| self.current())
    }

    /// Makes the current ranking the one that watchers are sent, and returns whether it has changed.
    pub fn publish(&mut self) -> bool {
        let current = self.current();
        let is_news = self.published.as_ref().is_none_or(|published| !Arc::ptr_eq(published, &current));
        self.published = Some(current);
        is_news
    }

    pub fn view(&self, head: Arc<Ranking>, viewer: Option<PlayerId>, games: &Games) -> RaceView {
        RaceView {
            own: viewer.and_then(|viewer| head.standing_of(viewer)).cloned(),
            boards: if head.kind.is_side_by_side() { self.boards_for(viewer, games) } else { Vec::new() },
            ..head.into()
        }
    }

    /// Returns the record to store, or `None` if no board was ever dealt.
    pub fn record(&self) -> Option<RaceRecord> {
        if !self.has_dealt() && self.round == 1 {
            return None;
        }
        Some(RaceRecord { head: self.current(), start: self.deal.board })
    }

    fn has_dealt(&self) -> bool {
        self.racers().any(|racer| racer.game.is_some())
    }

    /// Ranks the racers by boards solved, then by moves or time, then by how close they are to the goal. A comparison
    /// of searchers ranks by boards expanded before all else.
    fn rank(&self) -> Ranking {
        let Terms { id, kind, by_teacher, fewest, blind, rounds, pace } = self.terms;
        let mut ranked: Vec<&Racer> = self.racers.values().collect();
        let by_expanded = kind == RaceKind::Compare && self.racers().any(|racer| racer.search.is_some());
        ranked.sort_unstable_by_key(|racer| {
            let effort = match racer.standing.search.as_deref().filter(|_| by_expanded) {
                Some(search) if search.has_failed() => Effort::Wasted,
                Some(search) => Effort::Expanded(search.expanded),
                None => Effort::NotCounted,
            };
            let Wins { count, moves, time } = racer.wins;
            let wins = (Reverse(count), if fewest { moves } else { 0 }, time);
            let way_left = (racer.standing.has_resigned, racer.remoteness);
            (effort, wins, way_left, racer.standing.moves - moves, racer.last_change)
        });
        let standings = match kind {
            RaceKind::Duel => with_duel_places(&ranked, self.phase == Phase::Finished),
            RaceKind::Race | RaceKind::Versus | RaceKind::Compare => {
                with_places(ranked, self.phase == Phase::Finished)
            }
        };
        Ranking {
            id,
            kind,
            phase: self.phase,
            host: self.host.clone(),
            by_teacher,
            shape: self.deal.board.shape(),
            goal: self.deal.board.goal(),
            fewest,
            by_expanded,
            blind,
            par: self.deal.par.filter(|_| self.has_dealt()),
            clock: self.clock,
            deadline: self.deadline,
            round: self.round,
            rounds,
            pace,
            solved: 0,
            indexes: FxHashMap::default(),
            standings: Vec::new(),
        }
        .with_standings(standings)
    }
}

/// Numbers the places, giving racers whose shown results are equal the same one. Until the race is over, a place is
/// shared only by racers who have solved a board.
fn with_places(ranked: Vec<&Racer>, is_over: bool) -> Vec<Standing> {
    let mut groups: Vec<Vec<&Standing>> = Vec::new();
    let mut group_of_result = FxHashMap::default();
    for racer in ranked {
        let mut group = groups.len();
        if is_over || racer.wins.count > 0 {
            group = *group_of_result.entry(racer.standing.shown_result()).or_insert(group);
        }
        match groups.get_mut(group) {
            Some(equals) => equals.push(&racer.standing),
            None => groups.push(vec![&racer.standing]),
        }
    }
    let mut standings = Vec::new();
    for equals in groups {
        let place = standings.len() + 1;
        standings.extend(equals.into_iter().map(|standing| Standing { place, ..standing.clone() }));
    }
    standings
}

/// Numbers the places of a duel. The first to solve wins however narrowly, and without a win or a resignation it is a draw.
fn with_duel_places(ranked: &[&Racer], is_over: bool) -> Vec<Standing> {
    let is_a_draw =
        is_over && ranked.iter().all(|racer| racer.wins.count == 0 && !racer.standing.has_resigned);
    let mut standings = Vec::new();
    for (place, racer) in (1..).zip(ranked) {
        standings.push(Standing { place: if is_a_draw { 1 } else { place }, ..racer.standing.clone() });
    }
    standings
}

fn progress(game: &GameState, remoteness: u32) -> u8 {
    let whole_way = game.start.estimated_distance().max(1);
    (whole_way.saturating_sub(remoteness) * 100 / whole_way) as u8
}

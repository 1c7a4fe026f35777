//! What one connection has been sent, and what it should be sent next.
//!
//! Nothing is queued for a watcher. It asks when it can take more, and gets the newest boards then.

use std::{sync::Arc, time::Duration};

use smallvec::SmallVec;

use super::{Audiences, Tour, WallView};
use crate::{
    game::{ConnectionId, GameId, PlayerId, Snapshot, Status, Time},
    hall::{Event, News, Notice, RaceView, Ranking, RoomView, Wakeup, races::Scoreboard},
    session::{Phase, Target},
};

/// With a frame every tick, the wall sends 100 boards a second at most.
const WALL_BOARDS_PER_FRAME: usize = 25;
/// The least time that a race's watcher stays with one board, however the lead changes.
const STAY: Duration = Duration::from_secs(3);
/// The most games kept for a late ending. This covers ten minutes in which the lead changes as often as it may.
const MAX_PASSED_OVER: usize = 200;

/// The least time between two pushes of a kind. Each view has its own.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    pub board: Duration,
    pub wall: Duration,
    /// The gap between standings while the viewer is playing; `standings` is the gap otherwise. A race's change of
    /// phase is never held back.
    pub racing: Duration,
    pub standings: Duration,
    /// Whether the lobby is redrawn as it changes.
    pub live_lobby: bool,
    /// Whether a game's ending is sent even after the view has moved on. To a person that is noise.
    pub late_endings: bool,
}

/// Everything that a feed chooses from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub view: RoomView<'a>,
    /// The wall that this connection would see, which is the projector's for a wall display.
    pub wall: &'a Arc<WallView>,
    pub tour: &'a Tour,
}

impl Sources<'_> {
    fn toured(&self) -> Option<GameId> {
        self.tour.game().map(|game| game.id)
    }
}

#[derive(Debug)]
struct SentRace {
    head: Arc<Ranking>,
    at: Time,
}

#[derive(Debug)]
pub struct Feed {
    connection: ConnectionId,
    viewer: Option<PlayerId>,
    wakeup: Arc<Wakeup>,
    /// What the connection watches, or `None` while only the last boards of an earlier target are left to send.
    target: Option<Target>,
    /// The last snapshot sent of each game in view. Most often there is one, which is then kept in place.
    shown: SmallVec<[Arc<Snapshot>; 1]>,
    side_by_side: bool,
    wall: Option<Arc<WallView>>,
    race: Option<SentRace>,
    /// Games that left the view before they ended.
    passed_over: Vec<Arc<Snapshot>>,
    /// The newest game seen so far. A followed player's games up to this one are not brought into view again.
    newest_seen: GameId,
    changed_game: Time,
    next_frame: Time,
    /// Whether the target has gone, which the viewer is told after its last boards.
    is_target_gone: bool,
}

impl Feed {
    pub fn new(connection: ConnectionId, viewer: Option<PlayerId>, wakeup: Arc<Wakeup>) -> Self {
        Self {
            connection,
            viewer,
            wakeup,
            target: None,
            shown: SmallVec::new(),
            side_by_side: false,
            wall: None,
            race: None,
            passed_over: Vec::new(),
            newest_seen: GameId::default(),
            changed_game: Time::ZERO,
            next_frame: Time::ZERO,
            is_target_gone: false,
        }
    }

    pub fn target(&self) -> Option<Target> {
        self.target
    }

    pub fn shown(&self) -> &[Arc<Snapshot>] {
        &self.shown
    }

    /// Changes what the feed watches. A game that a followed player has already ended is not shown.
    pub fn set_target(&mut self, target: Option<Target>, view: RoomView) {
        self.target = target;
        if let Some(Target::Player(player)) = target
            && let Some(ended) = view.games.latest_of(player).filter(|game| game.is_over())
        {
            self.newest_seen = ended.id;
        }
    }

    /// Makes the next frame due at once, so that pending boards are sent ahead of later events.
    pub fn make_frame_due(&mut self) {
        self.next_frame = Time::ZERO;
    }

    pub fn mark_target_gone(&mut self) {
        self.is_target_gone = true;
        self.make_frame_due();
    }

    fn is_on_a_wall(&self) -> bool {
        matches!(self.target, Some(Target::Wall | Target::Projector))
    }

    fn sent(&self, game: GameId) -> Option<&Arc<Snapshot>> {
        self.shown.iter().find(|shown| shown.id == game)
    }

    pub fn collect_late_endings(&mut self, pace: &Pace, news: &mut News) {
        for game in self.passed_over.extract_if(.., |game| game.ending().is_some()) {
            if pace.late_endings {
                news.events.extend(game.ending().map(Event::Board));
            }
        }
    }

    /// Returns the race that this connection is in, is watching, or sees on the wall.
    fn race_in_view(&self, sources: Sources) -> Option<RaceView> {
        match self.target? {
            Target::Wall | Target::Projector => sources.wall.race_view(),
            target @ (Target::Race(_)
            | Target::Player(_)
            | Target::Game(_)
            | Target::Tour
            | Target::Bots(_)) => {
                let race = sources.view.race_behind(target, sources.toured())?;
                sources.view.published_race_view(race.id(), self.viewer)
            }
        }
    }

    pub fn collect_race(&mut self, sources: Sources, pace: &Pace, news: &mut News) {
        let Some(view) = self.race_in_view(sources) else { return };
        let now = sources.view.now.real;
        if let Some(sent) = &self.race {
            if Arc::ptr_eq(&view.head, &sent.head) {
                return;
            }
            let is_playing = view.own.as_ref().is_some_and(|own| own.status == Some(Status::Playing));
            let due = sent.at + if is_playing { pace.racing } else { pace.standings };
            let milestone = |head: &Ranking| (head.id, head.round, head.phase, head.host.id, head.solved > 0);
            if milestone(&sent.head) == milestone(&view.head)
                && view.head.phase != Phase::Countdown
                && now < due
            {
                return news.hold_until(due);
            }
        }
        self.race = Some(SentRace { head: view.head.clone(), at: now });
        news.events.push(Event::Race(Box::new(view)));
    }

    /// Adds the boards that are due to `news`. Returns how many were skipped because a newer one was ready.
    pub fn collect_boards(
        &mut self,
        sources: Sources,
        audiences: &mut Audiences,
        pace: &Pace,
        news: &mut News,
    ) -> u64 {
        let now = sources.view.now.real;
        let mut wanted = self.choose_boards(sources);
        let endings = self.endings(&wanted);
        let is_news =
            |board: &&Arc<Snapshot>| self.sent(board.id).is_none_or(|sent| sent.version != board.version);
        let mut changed: Vec<Arc<Snapshot>> = wanted.iter().filter(is_news).cloned().collect();
        let on_wall = self.is_on_a_wall();
        let rearranged =
            on_wall && self.wall.as_ref().is_none_or(|sent| !sent.is_arranged_like(sources.wall));
        let mut skipped = 0;

        if !changed.is_empty() || !endings.is_empty() || rearranged {
            if now < self.next_frame {
                news.hold_until(self.next_frame);
                return 0;
            }
            self.next_frame = now + if on_wall { pace.wall } else { pace.board };
            if changed.len() > WALL_BOARDS_PER_FRAME {
                self.put_off_surplus(&mut changed, &mut wanted);
                news.hold_until(self.next_frame);
            }
            changed.splice(..0, endings);
            for board in &changed {
                skipped += self.sent(board.id).map_or(0, |sent| board.moves.saturating_sub(sent.moves + 1));
            }
            if on_wall {
                self.wall = Some(sources.wall.clone());
                news.events.push(Event::Wall { wall: sources.wall.clone(), changed, rearranged });
            } else if self.wants_side_by_side(sources)
                || (self.side_by_side && changed.iter().all(|board| board.is_over()))
            {
                news.events.push(Event::SideBySide { boards: wanted.clone(), changed });
            } else {
                let first_sight = changed.last().filter(|board| self.sent(board.id).is_none());
                let introduction = first_sight.and_then(|game| sources.view.bots.introduce(game));
                news.events.extend(changed.into_iter().map(Event::Board));
                news.events
                    .extend(introduction.map(|bot| Event::Notice(Notice::BotIntroduced(Arc::new(bot)))));
            }
        }
        self.show(wanted, sources, audiences);
        if matches!(self.target, Some(Target::Race(_)))
            && !self.side_by_side
            && now < self.changed_game + STAY
        {
            news.hold_until(self.changed_game + STAY);
        }
        if std::mem::take(&mut self.is_target_gone) {
            news.events.push(Event::Notice(Notice::NothingToWatch));
        }
        skipped
    }

    /// Takes the fast path for a move in the one game in view, returning its newest board and how many were skipped.
    /// Returns `None` if no frame is due or the boards must be chosen afresh.
    pub fn next_move(
        &mut self,
        view: RoomView,
        audiences: &mut Audiences,
        pace: &Pace,
    ) -> Option<(Arc<Snapshot>, u64)> {
        let [sent] = &mut self.shown[..] else { return None };
        let game = view.games.get(sent.id)?;
        let is_still_wanted = match self.target? {
            Target::Game(id) => id == sent.id,
            Target::Player(player) => {
                game.state().mover.id == player
                    && game.state().race.is_none()
                    && game.state().replay_of.is_none()
            }
            Target::Tour | Target::Wall | Target::Projector | Target::Bots(_) | Target::Race(_) => false,
        };
        if !is_still_wanted
            || game.state().reveals_solution
            || self.side_by_side
            || !self.passed_over.is_empty()
            || game.state().version == sent.version
            || view.now.real < self.next_frame
        {
            return None;
        }
        let skipped = game.state().moves.saturating_sub(sent.moves + 1);
        *sent = game.snapshot();
        self.next_frame = view.now.real + pace.board;
        audiences.wait(sent.id, self.connection, &self.wakeup);
        Some((sent.clone(), skipped))
    }

    /// Limits a frame to its stalest boards. The others stay as they were last sent until the next frame.
    fn put_off_surplus(&self, changed: &mut Vec<Arc<Snapshot>>, wanted: &mut Vec<Arc<Snapshot>>) {
        changed.sort_by_key(|board| self.sent(board.id).map(|sent| sent.changed));
        for late in changed.split_off(WALL_BOARDS_PER_FRAME) {
            let Some(index) = wanted.iter().position(|board| board.id == late.id) else { continue };
            match self.sent(late.id) {
                Some(sent) => wanted[index] = sent.clone(),
                None => _ = wanted.remove(index),
            }
        }
    }

    /// Brings the feed up to date for a reply that shows it all. Returns the endings that must still be pushed.
    pub fn catch_up(&mut self, sources: Sources, audiences: &mut Audiences) -> Vec<Arc<Snapshot>> {
        let wanted = self.choose_boards(sources);
        let endings = self.endings(&wanted);
        self.show(wanted, sources, audiences);
        self.wall = if self.is_on_a_wall() { Some(sources.wall.clone()) } else { None };
        self.race =
            self.race_in_view(sources).map(|view| SentRace { head: view.head, at: sources.view.now.real });
        endings
    }

    pub fn leave_audiences(&self, audiences: &mut Audiences) {
        for game in &self.shown {
            audiences.leave(game.id, self.connection);
        }
    }

    fn wants_side_by_side(&self, sources: Sources) -> bool {
        let race = self.target.and_then(|target| sources.view.race_behind(target, sources.toured()));
        race.is_some_and(|scoreboard| scoreboard.kind().is_side_by_side())
    }

    /// Returns the boards that should be in view now.
    fn choose_boards(&self, sources: Sources) -> Vec<Arc<Snapshot>> {
        let Sources { view, wall, tour } = sources;
        let last_ending = || self.shown.first()?.ending();
        let board = match self.target {
            None => None,
            Some(Target::Wall | Target::Projector) => return wall.boards.clone(),
            Some(Target::Race(race)) => {
                return view.scoreboard(race).map(|race| self.wanted_of_race(race, view)).unwrap_or_default();
            }
            Some(Target::Player(player)) => return self.wanted_of_player(player, view),
            Some(Target::Tour) if self.wants_side_by_side(sources) => {
                return view.boards_standing_for(Target::Tour, sources.toured(), self.viewer);
            }
            Some(Target::Tour) => tour
                .game()
                .map(|game| view.games.newest(game))
                .filter(|game| !game.reveals_solution)
                .or_else(last_ending),
            Some(target @ (Target::Game(_) | Target::Bots(_))) => view
                .game_behind(target, None)
                .and_then(|game| view.games.snapshot(game.id))
                .or_else(last_ending),
        };
        board.into_iter().collect()
    }

    /// Returns a player's game, their duel or their bots. Each stays in view after its end, until the next begins.
    fn wanted_of_player(&self, player: PlayerId, view: RoomView) -> Vec<Arc<Snapshot>> {
        let boards = view.boards_standing_for(Target::Player(player), None, self.viewer);
        if !boards.is_empty() {
            return boards;
        }
        let own = view.games.latest_of(player).filter(|game| {
            let is_news = game.id > self.newest_seen || self.sent(game.id).is_some();
            is_news && view.may_see(self.viewer, game)
        });
        let has_moved_on = own.as_ref().is_some_and(|own| !own.is_over() || self.sent(own.id).is_none());
        if !has_moved_on && self.shown.iter().any(|shown| shown.owner.id != player) {
            return self.shown.iter().filter_map(Snapshot::ending).collect();
        }
        Vec::from_iter(own)
    }

    /// Returns the boards of a race to show: everyone else's if they stand side by side, and otherwise the leader's.
    fn wanted_of_race(&self, scoreboard: &Scoreboard, view: RoomView) -> Vec<Arc<Snapshot>> {
        if scoreboard.kind().is_side_by_side() {
            let mut boards = scoreboard.boards_for(self.viewer, view.games);
            boards.retain(|board| Some(board.mover.id) != self.viewer);
            return boards;
        }
        if !scoreboard.shows_leader_to(self.viewer) {
            return Vec::new();
        }
        let head = scoreboard.published();
        let mut playing =
            head.standings.iter().filter_map(|racer| Some((racer, view.games.get(racer.game?)?)));
        let leader = playing.next();
        // A game stays in view until its ending has been sent.
        if let Some(shown) = self.shown.first().filter(|shown| !shown.is_over()) {
            let game = view.games.newest(shown);
            let progress = head.standing_of(game.mover.id).map(|racer| racer.progress);
            let leads = progress >= leader.map(|(leader, _)| leader.progress);
            if game.is_over() || leads || view.now.real < self.changed_game + STAY {
                return vec![game];
            }
        }
        leader.map(|(_, game)| game.snapshot()).into_iter().collect()
    }

    /// Returns the final boards, not yet sent, of games that are leaving the view.
    fn endings(&self, staying: &[Arc<Snapshot>]) -> Vec<Arc<Snapshot>> {
        let leaving = self.shown.iter().filter(|shown| !shown.is_over() && !has(staying, shown.id));
        leaving.filter_map(Snapshot::ending).collect()
    }

    /// Records what was sent, and asks to be woken when any of it changes.
    fn show(&mut self, boards: Vec<Arc<Snapshot>>, sources: Sources, audiences: &mut Audiences) {
        // The wall is published on the tick, and its viewers are nobody's audience.
        if !self.is_on_a_wall() {
            for old in self.shown.iter().filter(|old| !has(&boards, old.id)) {
                if audiences.leave(old.id, self.connection) && self.passed_over.len() < MAX_PASSED_OVER {
                    self.passed_over.push(old.clone());
                }
            }
            for board in &boards {
                self.newest_seen = self.newest_seen.max(board.id);
                if !board.is_over() && self.sent(board.id).is_none() {
                    self.changed_game = sources.view.now.real;
                    self.passed_over.retain(|game| game.id != board.id);
                }
                if !board.is_over() {
                    audiences.join(board.id, self.connection);
                    audiences.wait(board.id, self.connection, &self.wakeup);
                }
            }
        }
        self.shown = boards.into_iter().collect();
        self.side_by_side = self.wants_side_by_side(sources);
    }
}

fn has(boards: &[Arc<Snapshot>], game: GameId) -> bool {
    boards.iter().any(|board| board.id == game)
}

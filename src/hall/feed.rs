//! What each watcher has been sent, and what it should be sent next.
//!
//! Nothing is queued for a watcher. It asks when it can take more, and gets the newest boards then.

use std::{sync::Arc, time::Duration};

use super::{Event, Hall, RaceKind, RaceStatus, RaceView, State, Target, WallView, race::RaceHead};
use crate::game::{GameId, GameState, SeatId, Snapshot, Time};

/// With a frame every tick, the wall sends 100 boards a second at most.
const WALL_BOARDS_PER_FRAME: usize = 25;
/// How long `watch` alone stays on an ending before it moves on.
const LINGER: Duration = Duration::from_millis(1500);
/// How long a race's watcher stays with one board, however the lead changes.
const STAY: Duration = Duration::from_secs(3);
const GAMES_CONSIDERED: usize = 200;
/// Enough for a lead that changes as often as it may, for ten minutes.
const MAX_PASSED_OVER: usize = 200;

/// The least time between two pushes of a kind. Each view has its own.
#[derive(Debug, Clone, Copy)]
pub struct Pace {
    pub board: Duration,
    pub wall: Duration,
    /// For standings, while playing and otherwise. A race's change of status is never held back.
    pub racing: Duration,
    pub standings: Duration,
    /// Whether the lobby is redrawn as it changes.
    pub live_lobby: bool,
    /// Whether a game's ending is sent even after the view has moved on. To a person that is noise.
    pub late_endings: bool,
}

#[derive(Debug, Default)]
pub struct Feed {
    /// The last snapshot sent of each game in view.
    pub shown: Vec<Arc<Snapshot>>,
    pub wall: Option<Arc<WallView>>,
    /// Games that left the view before they ended.
    passed_over: Vec<Arc<Snapshot>>,
    /// A followed player's games up to this one are not news.
    newest_seen: GameId,
    side_by_side: bool,
    changed_game: Time,
    next_frame: Time,
    race: Option<(Arc<RaceHead>, Time)>,
}

#[derive(Debug, Default)]
pub struct News {
    pub events: Vec<Event>,
    /// When something that was held back will be due.
    pub wake_at: Option<Time>,
}

impl News {
    fn hold_until(&mut self, time: Time) {
        self.wake_at = Some(self.wake_at.map_or(time, |earlier| earlier.min(time)));
    }
}

/// What a seat should have in view now.
#[derive(Default)]
struct Wanted {
    boards: Vec<Arc<Snapshot>>,
    side_by_side: bool,
    /// Once these boards are sent, there is nothing more to watch.
    over: bool,
}

impl Hall {
    /// Takes everything that is due to a seat.
    pub fn collect(&mut self, id: SeatId, pace: &Pace) -> News {
        let mut news = News::default();
        let Some(seat) = self.seats.get_mut(&id) else { return news };
        let state = seat.state;
        if !seat.inbox.is_empty() {
            news.events = std::mem::take(&mut seat.inbox).into();
        }
        let ended = seat.feed.passed_over.extract_if(.., |game| game.ending().is_some());
        news.events
            .extend(ended.filter_map(|game| game.ending()).filter(|_| pace.late_endings).map(Event::Board));
        let result = seat.race_result.take();
        let dealt = seat.state.game().filter(|_| std::mem::take(&mut seat.board_due));
        if result.is_some() {
            seat.feed.next_frame = Time::ZERO;
        }
        if seat.state == State::Lobby && pace.live_lobby {
            self.onlookers.insert(id);
        }
        if state.race().is_some() || state == State::Watching(Target::Wall) {
            self.collect_race(id, pace, &mut news);
        }
        news.events.extend(dealt.and_then(|game| self.snapshot(game)).map(Event::Dealt));
        self.collect_boards(id, pace, &mut news);
        if let State::Watching(Target::Race(_)) = state {
            let may_switch_at = self.seats.get(&id).map(|seat| seat.feed.changed_game + STAY);
            may_switch_at.filter(|&due| self.now < due).inspect(|&due| news.hold_until(due));
        }
        news.events.extend(result.map(Event::Race));
        news
    }

    /// Brings the feed up to date for a reply that shows it all. Endings of earlier games are still pushed.
    pub fn catch_up(&mut self, id: SeatId) {
        let wanted = self.wanted(id);
        self.endings(id, &wanted.boards).into_iter().for_each(|last| self.tell(id, Event::Board(last)));
        let wall = self.wall_for(id);
        let race = self.race_in_view(id).map(|view| (view.head, self.now));
        if wanted.over {
            self.ring(id);
        }
        self.show(id, wanted);
        if let Some(seat) = self.seats.get_mut(&id) {
            (seat.feed.race, seat.feed.wall) = (race, wall);
        }
    }

    /// Starts watching. A game that ended before now is no news.
    pub fn watch(&mut self, id: SeatId, target: Target) {
        self.enter(id, State::Watching(target));
        let Target::Player(player) = target else { return };
        let ended = self.seats.get(&player).and_then(|seat| seat.latest.as_ref()?.ending());
        if let (Some(ended), Some(seat)) = (ended, self.seats.get_mut(&id)) {
            seat.feed.newest_seen = ended.id;
        }
    }

    pub(super) fn clear_feed(&mut self, id: SeatId) {
        self.show(id, Wanted::default());
        self.onlookers.remove(&id);
        self.wall.viewers.remove(&id);
        if let Some(seat) = self.seats.get_mut(&id) {
            seat.feed = Feed::default();
        }
    }

    fn collect_boards(&mut self, id: SeatId, pace: &Pace, news: &mut News) {
        let mut wanted = self.wanted(id);
        let endings = self.endings(id, &wanted.boards);
        let wall = self.wall_for(id);
        let Some(seat) = self.seats.get_mut(&id) else { return };
        let feed = &mut seat.feed;
        let sent = |board: &Snapshot| feed.shown.iter().find(|shown| shown.id == board.id);
        let is_news = |board: &&Arc<Snapshot>| sent(board).is_none_or(|sent| sent.version != board.version);
        let mut changed: Vec<Arc<Snapshot>> = wanted.boards.iter().filter(is_news).cloned().collect();
        let rearranged = wall
            .as_ref()
            .is_some_and(|wall| feed.wall.as_ref().is_none_or(|old| !old.is_arranged_like(wall)));

        if !changed.is_empty() || !endings.is_empty() || rearranged {
            if self.now < feed.next_frame {
                return news.hold_until(feed.next_frame);
            }
            let mut gap = if wall.is_some() { pace.wall } else { pace.board };
            if seat.state == State::Watching(Target::Any) && changed.iter().any(|board| board.is_over()) {
                gap = LINGER;
                news.hold_until(self.now + gap);
            }
            if changed.len() > WALL_BOARDS_PER_FRAME {
                // The stalest go first, and the rest keep what they were last sent until the next frame.
                changed.sort_by_key(|board| sent(board).map(|sent| sent.changed));
                let late = changed.split_off(WALL_BOARDS_PER_FRAME);
                let as_sent = |board: Arc<Snapshot>| match late.iter().any(|late| late.id == board.id) {
                    true => sent(&board).cloned(),
                    false => Some(board),
                };
                wanted.boards = wanted.boards.into_iter().filter_map(as_sent).collect();
                news.hold_until(self.now + gap);
            }
            let skipped = |board: &Arc<Snapshot>| Some(board.moves.saturating_sub(sent(board)?.moves + 1));
            self.counters.frames_skipped += changed.iter().chain(&endings).filter_map(skipped).sum::<u64>();
            let first_sight = changed.first().filter(|board| sent(board).is_none()).map(|board| board.id);
            feed.next_frame = self.now + gap;
            feed.wall.clone_from(&wall);
            let changed: Vec<Arc<Snapshot>> = endings.into_iter().chain(changed).collect();
            if let Some(wall) = wall {
                news.events.push(Event::Wall { wall, changed, rearranged });
            } else if wanted.side_by_side || feed.side_by_side {
                news.events.push(Event::SideBySide { boards: wanted.boards.clone(), changed });
            } else {
                news.events.extend(changed.into_iter().map(Event::Board));
                news.events.extend(
                    first_sight.and_then(|game| self.introduce(game)).map(|line| Event::Notice(line.into())),
                );
            }
        }
        if wanted.over {
            self.enter(id, State::Lobby);
            news.events
                .push(Event::Notice("There is no more to watch, so you are back in the lobby.".into()));
        } else {
            self.show(id, wanted);
        }
    }

    fn wanted(&self, id: SeatId) -> Wanted {
        let Some(seat) = self.seats.get(&id) else { return Wanted::default() };
        let current = seat.feed.shown.first();
        // A game stays in view until its ending has been sent.
        let unfinished = || current.filter(|shown| !shown.is_over()).map(|shown| self.newest(shown));
        let one = |board: Option<Arc<Snapshot>>, over| Wanted {
            boards: board.into_iter().collect(),
            side_by_side: false,
            over,
        };
        match seat.state {
            State::Outside | State::Lobby | State::Playing(_) => Wanted::default(),
            State::Watching(Target::Wall) => {
                Wanted { boards: self.wall.view.boards.clone(), ..Wanted::default() }
            }
            State::Watching(Target::Player(player)) => {
                let followed = self.seats.get(&player);
                let latest = followed.and_then(|seat| seat.latest.as_ref()).map(|latest| self.newest(latest));
                let is_news =
                    |game: &Arc<Snapshot>| game.id > seat.feed.newest_seen || seat.is_watching(game.id);
                one(latest.filter(|game| is_news(game) && self.may_see(Some(id), game)), followed.is_none())
            }
            State::Watching(Target::Game(game)) => {
                let board = self.snapshot(game);
                one(board.clone().or_else(|| current?.ending()), board.is_none())
            }
            State::Watching(Target::Crew(crew)) => {
                let board =
                    self.crews.get(&crew).and_then(|crew| self.snapshot(*self.games_of(crew).first()?));
                one(board.clone().or_else(|| current?.ending()), board.is_none())
            }
            State::Watching(Target::Any) => {
                let is_there = |game: &Arc<Snapshot>| {
                    game.is_over() || self.seat(game.player.seat).is_ok_and(|seat| !seat.is_held())
                };
                one(
                    unfinished()
                        .filter(is_there)
                        .or_else(|| self.good_game(id))
                        .or_else(|| current?.ending()),
                    false,
                )
            }
            State::Racing(race, _) | State::Watching(Target::Race(race)) => match self.races.get(&race) {
                Some(race) if race.rules.kind != RaceKind::Race => {
                    let others = self.race_boards(race).into_iter().filter(|board| board.player.seat != id);
                    Wanted { boards: others.collect(), side_by_side: true, over: false }
                }
                Some(race) if !race.hides_boards_from(Some(id)) => {
                    let leader =
                        race.racers.iter().find(|racer| !racer.is_done()).map(|racer| &racer.standing);
                    let progress = |game: &Arc<Snapshot>| {
                        race.racer(game.player.seat).map(|racer| racer.standing.progress)
                    };
                    let still_worth_it = |game: &Arc<Snapshot>| {
                        game.is_over()
                            || self.now < seat.feed.changed_game + STAY
                            || progress(game) >= leader.map(|leader| leader.progress)
                    };
                    one(unfinished().filter(still_worth_it).or_else(|| self.snapshot(leader?.game?)), false)
                }
                _ => Wanted::default(),
            },
        }
    }

    /// Boards that are moving before idle ones, then people before bots, then the most recently moved.
    fn good_game(&self, viewer: SeatId) -> Option<Arc<Snapshot>> {
        let appeal = |game: &GameState| {
            (self.now < game.changed + Duration::from_secs(30), !game.player.bot, game.changed)
        };
        let best =
            self.visible_games(Some(viewer)).take(GAMES_CONSIDERED).max_by_key(|game| appeal(game.state()));
        best.map(|game| game.snapshot())
    }

    /// The last boards, not yet sent, of games that are leaving the view.
    fn endings(&self, id: SeatId, staying: &[Arc<Snapshot>]) -> Vec<Arc<Snapshot>> {
        let shown = self.seats.get(&id).map_or(&[][..], |seat| &seat.feed.shown);
        let leaving = shown
            .iter()
            .filter(|shown| !shown.is_over() && !staying.iter().any(|board| board.id == shown.id));
        leaving.filter_map(Snapshot::ending).collect()
    }

    /// Records what was sent, and asks to be woken when any of it changes.
    fn show(&mut self, id: SeatId, wanted: Wanted) {
        let Some(seat) = self.seats.get_mut(&id) else { return };
        for old in seat.feed.shown.iter().filter(|old| !wanted.boards.iter().any(|board| board.id == old.id))
        {
            if let Some(table) = self.tables.get_mut(&old.id)
                && table.audience.remove(&id)
            {
                table.waiting.remove(&id);
                self.recount.insert(old.id);
                if seat.feed.passed_over.len() < MAX_PASSED_OVER {
                    seat.feed.passed_over.push(old.clone());
                }
            }
        }
        // The wall is published on the tick, and its viewers are nobody's audience.
        for board in wanted.boards.iter().filter(|_| seat.state != State::Watching(Target::Wall)) {
            seat.feed.newest_seen = seat.feed.newest_seen.max(board.id);
            let Some(table) = self.tables.get_mut(&board.id) else { continue };
            table.waiting.extend(seat.bell.clone().map(|bell| (id, bell)));
            if !seat.is_watching(board.id) && table.audience.insert(id) {
                self.recount.insert(board.id);
                seat.feed.changed_game = self.now;
                seat.feed.passed_over.retain(|game| game.id != board.id);
            }
        }
        if seat.state == State::Watching(Target::Any) && wanted.boards.iter().all(|board| board.is_over()) {
            self.onlookers.insert(id);
        }
        (seat.feed.shown, seat.feed.side_by_side) = (wanted.boards, wanted.side_by_side);
    }

    /// The race that a seat is in, is watching, or sees on the wall.
    pub(super) fn race_in_view(&self, id: SeatId) -> Option<RaceView> {
        match self.seats.get(&id)?.state {
            State::Watching(Target::Wall) => self.wall.view.race.clone().map(RaceView::from),
            state => self.races.get(&state.race()?).map(|race| self.race_view(race, id)),
        }
    }

    fn collect_race(&mut self, id: SeatId, pace: &Pace, news: &mut News) {
        let (Some(view), Some(seat)) = (self.race_in_view(id), self.seats.get_mut(&id)) else { return };
        if let Some((sent, at)) = &seat.feed.race {
            if Arc::ptr_eq(sent, &view.head) {
                return;
            }
            let due = *at + if seat.state.game().is_some() { pace.racing } else { pace.standings };
            let milestone = |head: &RaceHead| (head.id, head.status, head.host.seat, head.solved.min(1));
            if milestone(sent) == milestone(&view.head)
                && view.head.status != RaceStatus::Countdown
                && self.now < due
            {
                return news.hold_until(due);
            }
        }
        seat.feed.race = Some((view.head.clone(), self.now));
        news.events.push(Event::Race(Box::new(view)));
    }
}

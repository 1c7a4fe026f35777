//! The boards that `watch all` shows, chosen once a tick for all who watch.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc, time::Duration};

use super::{Hall, RaceKind, RaceStatus, State, Target, race::RaceHead};
use crate::game::{GameState, SeatId, Snapshot, Time};

const PLACES: usize = 60;
/// How long an ended game stays up.
const GAME_LINGER: Duration = Duration::from_secs(10);
const PODIUM_LINGER: Duration = Duration::from_secs(45);
/// On a full wall, a game this still gives way to one that moves.
const IDLE_AFTER: Duration = Duration::from_secs(60);

#[derive(Debug, Default)]
pub struct WallView {
    pub boards: Vec<Arc<Snapshot>>,
    /// The games in play, on the wall or not.
    pub total: usize,
    pub race: Option<Arc<RaceHead>>,
}

impl WallView {
    /// Whether both show the same games and race, however those stand.
    pub fn is_arranged_like(&self, other: &Self) -> bool {
        let outline = |wall: &Self| (wall.total, wall.race.as_ref().map(|race| race.id));
        outline(self) == outline(other)
            && self.boards.iter().map(|board| board.id).eq(other.boards.iter().map(|board| board.id))
    }
}

#[derive(Debug, Default)]
pub struct Wall {
    pub view: Arc<WallView>,
    pub viewers: BTreeSet<SeatId>,
    /// The last race shown, once it has finished, and when that was.
    pub podium: Option<(Arc<RaceHead>, Time)>,
}

impl Hall {
    /// The wall, if this seat is watching it.
    pub(super) fn wall_for(&mut self, id: SeatId) -> Option<Arc<WallView>> {
        (self.seats.get(&id)?.state == State::Watching(Target::Wall)).then(|| {
            self.wall.viewers.insert(id);
            self.wall.view.clone()
        })
    }

    /// A wall that nobody watches is not kept up, so its first viewer needs it made.
    pub fn prepare_wall(&mut self) {
        if self.wall.viewers.is_empty() {
            self.wall.view = Arc::new(self.choose_wall());
        }
    }

    pub(super) fn tick_wall(&mut self) {
        self.wall.podium.take_if(|(_, since)| self.now >= *since + PODIUM_LINGER);
        if self.wall.viewers.is_empty() {
            self.wall.view = Arc::default();
            return;
        }
        let (old, new) = (&self.wall.view, self.choose_wall());
        let same_boards = old.is_arranged_like(&new)
            && old.boards.iter().zip(&new.boards).all(|(a, b)| a.version == b.version);
        if !same_boards || old.race.as_ref().map(Arc::as_ptr) != new.race.as_ref().map(Arc::as_ptr) {
            self.wall.view = Arc::new(new);
            self.wall.viewers.clone().into_iter().for_each(|viewer| self.ring(viewer));
        }
    }

    /// The teacher's race, or else the biggest. A podium gives way only to the teacher or to a race under way.
    fn featured_race(&self) -> Option<Arc<RaceHead>> {
        let races = self.races.values().filter(|race| race.rules.kind == RaceKind::Race);
        let podium = self.wall.podium.as_ref().map(|podium| podium.0.clone());
        match races.max_by_key(|race| (race.by_teacher, race.status != RaceStatus::Open, race.racers.len())) {
            Some(race) if podium.is_none() || race.by_teacher || race.status != RaceStatus::Open => {
                Some(race.head.clone())
            }
            _ => podium,
        }
    }

    fn choose_wall(&self) -> WallView {
        let race = self.featured_race();
        let featured =
            |game: &GameState| game.race.is_some() && game.race == race.as_ref().map(|race| race.id);
        let up: BTreeSet<SeatId> = self.wall.view.boards.iter().map(|board| board.player.seat).collect();
        let rank = |game: &GameState| {
            Reverse((
                featured(game),
                self.now < game.changed + IDLE_AFTER,
                up.contains(&game.player.seat),
                Reverse(game.id),
            ))
        };
        let mut live: Vec<_> = self.visible_games(None).collect();
        let total = live.len();
        if total > PLACES {
            live.select_nth_unstable_by_key(PLACES, |game| rank(game.state()));
            live.truncate(PLACES);
        }
        let mut boards: Vec<Arc<Snapshot>> = live.into_iter().map(|game| game.snapshot()).collect();
        for ended in self.wall.view.boards.iter().filter_map(Snapshot::ending) {
            let replaced = boards.iter().any(|board| board.player.seat == ended.player.seat);
            if !replaced && (featured(&ended) || self.now < ended.changed + GAME_LINGER) {
                boards.push(ended);
            }
        }
        boards.sort_by_key(|board| (!featured(board), total > PLACES && board.is_over(), rank(board)));
        boards.truncate(PLACES);
        boards.sort_by_key(|board| board.player.seat);
        WallView { boards, total, race }
    }
}

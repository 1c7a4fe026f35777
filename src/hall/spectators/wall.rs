//! The boards that `watch all` shows, chosen once a tick for all who watch.

use std::{cmp::Reverse, sync::Arc, time::Duration};

use rustc_hash::FxHashSet;

use crate::{
    game::{Game, GameState, Player, PlayerId, Snapshot, Time, shares},
    hall::{Ranking, RoomView, WallView},
    session::Phase,
};

pub const PLACES: usize = 60;
/// How long an ended game stays up.
const GAME_LINGER: Duration = Duration::from_secs(10);
const PODIUM_LINGER: Duration = Duration::from_secs(45);
/// On a full wall, a game that has been idle this long gives way to one that moves.
const IDLE_AFTER: Duration = Duration::from_secs(60);

/// The last race shown, which stays up for a while after it has finished.
#[derive(Debug)]
struct Finished {
    race: Arc<Ranking>,
    until: Time,
}

#[derive(Debug, Default)]
pub struct Wall {
    view: Arc<WallView>,
    podium: Option<Finished>,
}

impl Wall {
    pub fn view(&self) -> &Arc<WallView> {
        &self.view
    }

    /// Empties the wall, which is not kept up to date while nobody watches it.
    pub fn clear(&mut self) {
        self.view = Arc::default();
    }

    pub fn podium(&self) -> Option<Arc<Ranking>> {
        self.podium.as_ref().map(|podium| podium.race.clone())
    }

    pub fn take_down_podium(&mut self) {
        self.podium = None;
    }

    /// Redraws a renamed player's ended games and podium, which a refresh would leave as they are. Returns whether any
    /// board changed.
    pub fn redraw_player(&mut self, player: PlayerId) -> bool {
        if let Some(podium) = self.podium.as_mut().filter(|podium| podium.race.shows(player)) {
            podium.race = Arc::new(Ranking::clone(&podium.race));
        }
        let is_theirs = |board: &Arc<Snapshot>| board.mover.id == player && board.is_over();
        if !self.view.boards.iter().any(is_theirs) {
            return false;
        }
        let mut view = WallView::clone(&self.view);
        for board in view.boards.iter_mut().filter(|board| is_theirs(board)) {
            *board = board.revised();
        }
        self.view = Arc::new(view);
        true
    }

    pub fn remove_kicked(&mut self, is_kicked: impl Fn(&Player) -> bool) {
        if let Some(podium) = &mut self.podium {
            podium.race = Arc::new(podium.race.without(&is_kicked));
        }
        let mut view = WallView::clone(&self.view);
        view.boards.retain(|board| !is_kicked(&board.mover));
        self.view = Arc::new(view);
    }

    /// Chooses the boards afresh among all the games, and returns whether the wall looks any different.
    pub fn refresh(&mut self, view: RoomView) -> bool {
        let chosen = self.choose(view.games_to_feature().collect(), self.featured_race(view), view);
        self.show(chosen, view.now.real)
    }

    pub fn show(&mut self, chosen: WallView, now: Time) -> bool {
        self.podium.take_if(|podium| now >= podium.until);
        if chosen.looks_like(&self.view) {
            return false;
        }
        self.view = Arc::new(chosen);
        true
    }

    pub fn note_finished(&mut self, race: &Arc<Ranking>, now: Time) {
        if self.view.race.as_ref().is_some_and(|shown| shown.id == race.id) {
            self.podium = Some(Finished { race: race.clone(), until: now + PODIUM_LINGER });
        }
    }

    /// Returns the teacher's race, or else the biggest. A podium gives way only to a teacher's race or one under way.
    pub fn featured_race(&self, view: RoomView) -> Option<Arc<Ranking>> {
        let races = view.races.iter().filter(|race| !race.rules().private);
        let best = races
            .max_by_key(|race| (race.is_teachers(), race.phase() != Phase::Open, race.scoreboard().len()));
        match best {
            Some(race) if self.podium.is_none() || race.is_teachers() || race.phase() != Phase::Open => {
                Some(race.scoreboard().published())
            }
            Some(_) | None => self.podium(),
        }
    }

    pub fn choose(&self, games: Vec<&Game>, race: Option<Arc<Ranking>>, view: RoomView) -> WallView {
        let featured =
            |game: &GameState| game.race.is_some() && game.race == race.as_ref().map(|race| race.id);
        let up: FxHashSet<PlayerId> = self.view.boards.iter().map(|board| board.mover.id).collect();
        let share = |game: &GameState| {
            (game.owner.quota_owner(), (is_moving(game, view), up.contains(&game.mover.id), Reverse(game.id)))
        };
        let (mut racing, mut others): (Vec<_>, Vec<_>) =
            games.into_iter().partition(|game| featured(game.state()));
        let total = racing.len() + others.len();
        shares::fit(&mut racing, PLACES, |game| share(game.state()));
        let mut boards: Vec<Arc<Snapshot>> = racing.iter().map(|game| game.snapshot()).collect();
        let (ended_racing, ended_others): (Vec<_>, Vec<_>) =
            self.view.boards.iter().filter_map(Snapshot::ending).partition(|ended| featured(ended));
        // The wall may have shown something else while racers finished. Only one who has left is known by it alone.
        let racers = race.iter().flat_map(|race| &race.standings).take(PLACES);
        let finished = racers.filter_map(|racer| view.games.latest_of(racer.player.id));
        let finished = finished.filter(|game| game.is_over() && featured(game) && view.may_see(None, game));
        let ended_racing =
            ended_racing.into_iter().filter(|ended| view.games.current_of(ended.mover.id).is_none());
        add_endings(&mut boards, ended_racing.chain(finished));
        shares::fit(&mut others, PLACES - boards.len(), |game| share(game.state()));
        boards.extend(others.iter().map(|game| game.snapshot()));
        add_endings(&mut boards, ended_others.into_iter().filter(|ended| ended.idle(view.now) < GAME_LINGER));
        boards.sort_by_key(|board| board.mover.id);
        WallView { boards, total, race, frame: None }
    }
}

/// Adds ended games to the wall while there is room, except those whose player already has a board on it.
fn add_endings(boards: &mut Vec<Arc<Snapshot>>, endings: impl Iterator<Item = Arc<Snapshot>>) {
    for ended in endings {
        if boards.len() < PLACES && !boards.iter().any(|board| board.mover == ended.mover) {
            boards.push(ended);
        }
    }
}

fn is_moving(game: &GameState, view: RoomView) -> bool {
    game.last.is_some() && game.idle(view.now) < IDLE_AFTER
}

/// Returns one page of boards: the games with the strongest claims among those on no earlier page.
pub fn page(mut games: Vec<&Game>, number: usize, view: RoomView) -> Vec<Arc<Snapshot>> {
    let share = |game: &&Game| {
        (game.state().owner.quota_owner(), (is_moving(game.state(), view), Reverse(game.state().mover.id)))
    };
    shares::fit(&mut games, (number + 1) * PLACES, share);
    let mut earlier = games.clone();
    shares::fit(&mut earlier, number * PLACES, share);
    let earlier: FxHashSet<_> = earlier.iter().map(|game| game.state().id).collect();
    games.retain(|game| !earlier.contains(&game.state().id));
    games.sort_by_key(|game| game.state().mover.id);
    games.into_iter().map(Game::snapshot).collect()
}

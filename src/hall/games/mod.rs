//! The games in play. Each has an owner, who never changes, and a mover: the owner or a bot.

#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    game::{
        Clock, Cutoff, Game, GameId, GameRecord, GameState, IllegalMoves, Now, Player, PlayerId, Snapshot,
        Status,
    },
    puzzle::search::Report,
};

/// Totals since the server started.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    pub started: u64,
    pub solved: u64,
    pub moves: u64,
}

/// A game that has just ended.
pub struct EndedGame {
    pub last: Arc<Snapshot>,
    pub record: GameRecord,
    pub illegal_moves: IllegalMoves,
}

#[derive(Debug, Default)]
pub struct Games {
    games: BTreeMap<GameId, Box<Game>>,
    /// A snapshot, possibly stale, of each player's latest game, by which their followers find it.
    latest: FxHashMap<PlayerId, Arc<Snapshot>>,
    totals: Totals,
    unsaved: FxHashSet<GameId>,
}

/// Returns whether a game must survive a restart. Replays and house bots' games do not.
fn is_saved(game: &GameState) -> bool {
    game.replay_of.is_none() && !game.owner.is_house_bot()
}

impl Games {
    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub fn len(&self) -> usize {
        self.games.len()
    }

    pub fn get(&self, id: GameId) -> Option<&Game> {
        self.games.get(&id).map(Box::as_ref)
    }

    pub fn state(&self, id: GameId) -> Option<&GameState> {
        self.get(id).map(Game::state)
    }

    pub fn snapshot(&self, id: GameId) -> Option<Arc<Snapshot>> {
        self.get(id).map(Game::snapshot)
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Game> {
        self.games.values().rev().map(Box::as_ref)
    }

    /// Returns the newest snapshot of the same game, even after it has ended.
    pub fn newest(&self, earlier: &Arc<Snapshot>) -> Arc<Snapshot> {
        earlier.ending().or_else(|| self.snapshot(earlier.id)).unwrap_or_else(|| earlier.clone())
    }

    /// Returns the player's last game, whether or not it has ended.
    pub fn latest_of(&self, player: PlayerId) -> Option<Arc<Snapshot>> {
        self.latest.get(&player).map(|latest| self.newest(latest))
    }

    /// Returns the player's last game, if it is still in play.
    pub fn current_of(&self, player: PlayerId) -> Option<&GameState> {
        self.state(self.latest.get(&player)?.id)
    }

    pub fn start(&mut self, state: GameState) -> Arc<Snapshot> {
        self.totals.started += 1;
        self.insert(Game::new(state))
    }

    /// Takes in a new game or a restored one. It counts as saved until [`Self::mark_unsaved`].
    pub fn insert(&mut self, game: Game) -> Arc<Snapshot> {
        let first = game.snapshot();
        if first.replay_of.is_none() {
            self.latest.insert(first.mover.id, first.clone());
        }
        self.games.insert(first.id, Box::new(game));
        first
    }

    pub fn mark_unsaved(&mut self, id: GameId) {
        if self.state(id).is_some_and(is_saved) {
            self.unsaved.insert(id);
        }
    }

    /// Applies `change` to a game. Returns its result, and whether watchers must be sent the game again.
    pub fn change<T>(&mut self, id: GameId, change: impl FnOnce(&mut Game) -> T) -> Option<(T, bool)> {
        let game = self.games.get_mut(&id)?;
        let GameState { version, moves, .. } = *game.state();
        let outcome = change(game);
        self.totals.moves += game.state().moves.saturating_sub(moves);
        if is_saved(game.state()) {
            self.unsaved.insert(id);
        }
        Some((outcome, game.state().version != version))
    }

    pub fn set_mover(&mut self, id: GameId, mover: &Player, search: Option<Report>) {
        if let Some(game) = self.games.get_mut(&id) {
            game.state_mut().search = search.map(Arc::new);
            game.state_mut().mover = mover.clone();
            game.state_mut().reveals_solution = false;
            self.latest.insert(mover.id, game.snapshot());
        }
    }

    pub fn retime(&mut self, id: GameId, clock: Clock, now: Now) {
        self.change(id, |game| game.state_mut().retime(clock, now));
    }

    pub fn set_watchers(&mut self, id: GameId, watchers: usize) {
        if let Some(game) = self.games.get_mut(&id)
            && game.state().watchers != watchers
        {
            game.state_mut().watchers = watchers;
        }
    }

    /// Has a renamed player's last game rendered and sent again. Returns the game's id if it is still in play.
    pub fn redraw_for(&mut self, player: PlayerId) -> Option<GameId> {
        let latest = self.latest.get_mut(&player)?;
        if let Some(ending) = latest.ending() {
            *latest = ending.revised();
        }
        self.games.get_mut(&latest.id).map(|game| game.state_mut_and_notify().id)
    }

    /// Drops what has been rendered of every game, when the clocks stop or start.
    pub fn redraw_all(&mut self) {
        for game in self.games.values_mut() {
            game.state_mut();
        }
    }

    /// Sets, for every game, whether the reason for a dead end is shown.
    pub fn set_dead_end_reasons_shown(&mut self, is_allowed: impl Fn(&GameState) -> bool) {
        for game in self.games.values_mut() {
            game.state_mut().gives_reason = is_allowed(game.state());
        }
    }

    /// Records why a game is about to end, so that nobody is told that its player gave it up.
    pub fn set_cutoff(&mut self, id: GameId, cutoff: Cutoff) {
        if let Some(game) = self.games.get_mut(&id) {
            game.state_mut().cutoff = Some(cutoff);
        }
    }

    pub fn mark_as_assigned(&mut self, id: GameId) {
        self.change(id, |game| game.state_mut().is_assigned = true);
    }

    pub fn mark_as_giving_away(&mut self, id: GameId) {
        if let Some(game) = self.games.get_mut(&id) {
            game.state_mut().reveals_solution = true;
        }
    }

    /// Takes over the totals of a room that has closed, and the endings that it has yet to save.
    pub fn absorb(&mut self, closed: Self) {
        self.totals.started += closed.totals.started;
        self.totals.solved += closed.totals.solved;
        self.totals.moves += closed.totals.moves;
        self.unsaved.extend(closed.unsaved);
    }

    pub fn end(&mut self, id: GameId, now: Now) -> Option<EndedGame> {
        self.mark_unsaved(id);
        let game = self.games.remove(&id)?;
        let illegal_moves = game.illegal_moves.clone();
        let (last, record) = game.end(now);
        if last.status == Status::Solved && last.replay_of.is_none() {
            self.totals.solved += 1;
        }
        Some(EndedGame { last, record, illegal_moves })
    }

    pub fn forget_player(&mut self, player: PlayerId) {
        self.latest.remove(&player);
    }

    /// Takes the games that have changed since the last call. `None` stands for one that has ended.
    pub fn take_unsaved(&mut self) -> FxHashMap<GameId, Option<GameRecord>> {
        let unsaved = std::mem::take(&mut self.unsaved);
        unsaved.into_iter().map(|id| (id, self.get(id).map(Game::record))).collect()
    }

    /// Returns the record that each game worth storing would have if it were given up now.
    pub fn as_if_abandoned(&self, now: Now) -> impl Iterator<Item = GameRecord> {
        let touched = self.games.values().filter(|game| game.state().is_worth_storing());
        touched.map(move |game| Game::from_record(game.record()).end(now).1)
    }
}

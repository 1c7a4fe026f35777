//! Who has each game in view, and which of them a move must wake.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    sync::Arc,
    time::Duration,
};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    game::{ConnectionId, GameId, PlayerId, Time},
    hall::{RoomView, Wakeup},
};

/// A player hears of the number of watchers no more often than this.
const NEWS_GAP: Duration = Duration::from_secs(1);
/// A player hears the names of their watchers while there are no more than this.
const FEW: usize = 4;

#[derive(Debug, Default)]
struct Audience {
    /// The viewers in order of arrival, which tends to be their order in memory too.
    /// A viewer leaves its wakeup here once it has the newest board, and a move takes it, so a burst costs one wake each.
    viewers: BTreeMap<ConnectionId, Option<Arc<Wakeup>>>,
    has_waiting: bool,
}

/// What a player is due to be told of their watchers.
pub struct AudienceNews {
    pub player: PlayerId,
    pub count: usize,
    /// The connections that have just started to watch are listed only while the watchers are few.
    pub newcomers: Vec<ConnectionId>,
}

/// The watchers that a player was last told of, and when they may be told again.
#[derive(Debug, Default)]
struct Told {
    watchers: usize,
    named: Vec<ConnectionId>,
    next_news: Time,
}

#[derive(Debug, Default)]
pub struct Audiences {
    by_game: FxHashMap<GameId, Audience>,
    /// Games whose number of watchers has changed.
    changed: FxHashSet<GameId>,
    told: FxHashMap<PlayerId, Told>,
}

impl Audiences {
    pub fn viewers(&self, game: GameId) -> impl Iterator<Item = ConnectionId> {
        self.by_game.get(&game).into_iter().flat_map(|audience| audience.viewers.keys().copied())
    }

    fn size(&self, game: GameId) -> usize {
        self.by_game.get(&game).map_or(0, |audience| audience.viewers.len())
    }

    /// Adds a viewer to a game's audience, unless they are in it already.
    pub fn join(&mut self, game: GameId, viewer: ConnectionId) {
        if let Entry::Vacant(place) = self.by_game.entry(game).or_default().viewers.entry(viewer) {
            place.insert(None);
            self.changed.insert(game);
        }
    }

    /// Records that the viewer has the newest board, and must be woken for the next.
    pub fn wait(&mut self, game: GameId, viewer: ConnectionId, wakeup: &Arc<Wakeup>) {
        if let Some(audience) = self.by_game.get_mut(&game)
            && let Some(waiting) = audience.viewers.get_mut(&viewer)
        {
            *waiting = Some(wakeup.clone());
            audience.has_waiting = true;
        }
    }

    /// Removes a viewer from a game's audience. Returns false if the game has ended or was not in their view.
    pub fn leave(&mut self, game: GameId, viewer: ConnectionId) -> bool {
        let Some(audience) = self.by_game.get_mut(&game) else { return false };
        self.changed.insert(game);
        audience.viewers.remove(&viewer).is_some()
    }

    /// Returns the tasks to wake for a game that has changed.
    pub fn wake(&mut self, game: GameId) -> Vec<Arc<Wakeup>> {
        let mut wakeups = Vec::new();
        if let Some(audience) = self.by_game.get_mut(&game)
            && std::mem::take(&mut audience.has_waiting)
        {
            for waiting in audience.viewers.values_mut() {
                if let Some(wakeup) = waiting.take() {
                    wakeups.push(wakeup);
                }
            }
        }
        wakeups
    }

    pub fn forget_game(&mut self, game: GameId) {
        self.by_game.remove(&game);
    }

    pub fn forget_player(&mut self, player: PlayerId) {
        self.told.remove(&player);
    }

    /// Lowers the count that a player was told to their followers, so that losing the last game's other watchers is not
    /// announced.
    pub fn note_new_game(&mut self, player: PlayerId, followers: usize) {
        if let Some(told) = self.told.get_mut(&player) {
            told.watchers = told.watchers.min(followers);
        }
    }

    pub fn changed_counts(&self) -> impl Iterator<Item = (GameId, usize)> {
        self.changed.iter().map(|&game| (game, self.size(game)))
    }

    pub fn take_news(&mut self, view: RoomView) -> Vec<AudienceNews> {
        let mut news = Vec::new();
        for id in std::mem::take(&mut self.changed) {
            let Some(game) = view.games.state(id) else { continue };
            // A race's watchers go from leader to leader, which would only distract the racers.
            let is_in_a_race = game.race.is_some() && view.duel_of(game).is_none();
            if game.replay_of.is_some() || is_in_a_race || game.mover.is_house_bot() {
                continue;
            }
            let count = self.size(id);
            let named: Vec<ConnectionId> = if count <= FEW { self.viewers(id).collect() } else { Vec::new() };
            let told = self.told.entry(game.mover.id).or_default();
            let mut newcomers = named.clone();
            newcomers.retain(|viewer| told.watchers <= FEW && !told.named.contains(viewer));
            if told.watchers == count && newcomers.is_empty() {
                continue;
            }
            if view.now.real < told.next_news {
                self.changed.insert(id);
                continue;
            }
            *told = Told { watchers: count, named, next_news: view.now.real + NEWS_GAP };
            news.push(AudienceNews { player: game.mover.id, count, newcomers });
        }
        news
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.by_game.is_empty() && self.changed.is_empty() && self.told.is_empty()
    }
}

//! The races that have not ended. A `versus` and a duel are races with other rules.

mod hosting;
mod race;
mod scoreboard;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc, time::Duration};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{RaceKind, RaceRecord, RaceRules, RaceView, Ranking, Standing, games::Games};
use crate::{
    game::{Player, PlayerId, QuotaOwner, RaceId, Time, shares::Shares},
    protocol::{ErrorCode, Refusal},
    puzzle::Board,
    session::Phase,
};

pub use hosting::Attendance;
pub use race::{MAX_RACERS, Opener, Race};
pub use scoreboard::{Scoreboard, Terms};

const MAX_RACES: usize = 1000;
const CUT_OFF_SHOWN_FOR: Duration = Duration::from_secs(180);

/// A request for help with a board, which a race on that board may forbid.
#[derive(Clone, Copy)]
pub struct HelpRequest<'a> {
    pub board: &'a Board,
    /// Whether the board was dealt or reached in play, rather than asked for.
    pub by_chance: bool,
    /// Whether the help is for a teacher or on an assigned board. A student's race cannot forbid such help.
    pub teachers: bool,
}

/// How the class's last race ended. It stays up until a teacher goes on to something else.
#[derive(Debug)]
pub struct Podium {
    pub head: Arc<Ranking>,
    pub rules: RaceRules,
}

#[derive(Debug, Default)]
pub struct Races {
    races: BTreeMap<RaceId, Race>,
    podium: Option<Podium>,
    /// When a stop of the server ended this room's races.
    cut_off_at: Option<Time>,
    unsaved: FxHashSet<RaceId>,
}

pub fn no_race(id: RaceId) -> Refusal {
    ErrorCode::NotFound.because(format!("There is no race {id}. The lobby shows the open ones."))
}

/// Returns the race, if any, that must end so that `opener` can open one. The limit is for all rooms together.
pub fn race_to_give_way<'a>(
    all: impl Iterator<Item = &'a Race>,
    opener: QuotaOwner,
) -> Result<Option<RaceId>, Refusal> {
    let held: Vec<_> = all.map(|race| (race.quota_owner(), Reverse(race.id()))).collect();
    if held.len() < MAX_RACES {
        return Ok(None);
    }
    match Shares::from_iter(held).displaced_by(opener, Reverse(RaceId(u64::MAX))) {
        Some(Reverse(weakest)) => Ok(Some(weakest)),
        None => ErrorCode::Busy.refuse("The hall has too many races. Join one, or try again later."),
    }
}

impl Races {
    pub fn len(&self) -> usize {
        self.races.len()
    }

    pub fn get(&self, id: RaceId) -> Option<&Race> {
        self.races.get(&id)
    }

    pub fn get_mut(&mut self, id: RaceId) -> Option<&mut Race> {
        self.races.get_mut(&id)
    }

    /// Iterates over the races, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Race> {
        self.races.values()
    }

    pub fn ids(&self) -> Vec<RaceId> {
        self.races.keys().copied().collect()
    }

    pub fn held_by(&self, quota_owner: QuotaOwner) -> Vec<RaceId> {
        self.iter().filter(|race| race.quota_owner() == quota_owner).map(Race::id).collect()
    }

    /// Returns the newest race that a teacher has opened for the room.
    pub fn class_race(&self) -> Option<&Race> {
        self.iter().rfind(|race| race.is_for_the_class())
    }

    pub fn podium(&self) -> Option<&Podium> {
        self.podium.as_ref()
    }

    pub fn set_podium(&mut self, podium: Podium) {
        self.podium = Some(podium);
    }

    pub fn note_cut_off(&mut self, now: Time) {
        self.cut_off_at = Some(now);
    }

    /// Says whether the class is still to be told that a restart has ended its race.
    pub fn is_cut_off_recently(&self, now: Time) -> bool {
        self.cut_off_at.is_some_and(|time| now < time + CUT_OFF_SHOWN_FOR)
    }

    pub fn forget_last_race(&mut self) {
        self.podium = None;
        self.cut_off_at = None;
    }

    /// Returns the standings of the class's race as of the last tick, or else its podium.
    pub fn class_standings(&self) -> Option<Arc<Ranking>> {
        match self.class_race() {
            Some(race) => Some(race.scoreboard().published()),
            None => self.podium().map(|podium| podium.head.clone()),
        }
    }

    /// Returns everyone who has a place in a race or on the podium, whether or not they are still in the hall.
    pub fn ranked(&self) -> impl Iterator<Item = &Player> {
        let racing = self.iter().flat_map(|race| race.scoreboard().racers());
        racing.chain(self.podium.iter().flat_map(|podium| &podium.head.standings)).map(|racer| &racer.player)
    }

    /// Has every ranking that shows this player's name sent again.
    pub fn redraw_player(&mut self, player: PlayerId) {
        for scoreboard in self.races.values_mut().map(Race::scoreboard_mut) {
            if scoreboard.has(player) || scoreboard.host().id == player {
                scoreboard.invalidate_ranking();
            }
        }
        if let Some(podium) = self.podium.as_mut().filter(|podium| podium.head.shows(player)) {
            podium.head = Arc::new(Ranking::clone(&podium.head));
        }
    }

    /// Removes kicked players from every ranking.
    pub fn remove_kicked(&mut self, is_kicked: impl Fn(&Player) -> bool) {
        for race in self.races.values_mut() {
            let players = race.scoreboard().racers().map(|racer| &racer.player);
            let struck: Vec<PlayerId> =
                players.filter(|player| is_kicked(player)).map(|player| player.id).collect();
            for player in struck {
                race.scoreboard_mut().withdraw(player);
            }
        }
        if let Some(podium) = &mut self.podium {
            podium.head = Arc::new(podium.head.without(is_kicked));
        }
    }

    pub fn insert(&mut self, race: Race) {
        self.races.insert(race.id(), race);
    }

    pub fn remove(&mut self, id: RaceId) -> Option<Race> {
        let race = self.races.remove(&id)?;
        self.unsaved.insert(id);
        Some(race)
    }

    /// Returns the public races: the teacher's first, then those that have not started, then the newest.
    pub fn joinable(&self) -> Vec<&Race> {
        let mut races: Vec<&Race> = self.iter().filter(|race| !race.rules().private).collect();
        races.sort_unstable_by_key(|race| {
            Reverse((race.is_teachers(), race.phase() == Phase::Open, race.id()))
        });
        races
    }

    /// Returns the races under way in which help with this board would give a racer an advantage.
    ///
    /// A private race guards only its first board, and only against someone who asked for that board. Otherwise a class
    /// playing `versus` on short rows would block help with most boards of that size.
    pub fn forbidding_help(&self, help: HelpRequest, games: &Games) -> impl Iterator<Item = &Race> {
        let HelpRequest { board, by_chance, teachers } = help;
        self.iter().filter(move |race| {
            if teachers && !race.is_teachers() {
                return false;
            }
            let start = race.scoreboard().deal().board;
            if race.phase() == Phase::Open || start.shape() != board.shape() {
                return false;
            }
            if race.rules().private {
                return start == *board && !by_chance;
            }
            start == *board || race.scoreboard().has_racer_at(board, games)
        })
    }

    pub fn mark_unsaved(&mut self, id: RaceId) {
        if self.races.contains_key(&id) {
            self.unsaved.insert(id);
        }
    }

    /// Takes over the endings that a room which has closed has yet to save.
    pub fn absorb(&mut self, closed: Self) {
        self.unsaved.extend(closed.unsaved);
    }

    /// Takes the running races that have changed since the last call. `None` stands for one that has ended.
    pub fn take_unsaved(&mut self) -> FxHashMap<RaceId, Option<RaceRecord>> {
        let unsaved = std::mem::take(&mut self.unsaved);
        unsaved.into_iter().map(|id| (id, self.get(id).and_then(|race| race.scoreboard().record()))).collect()
    }
}

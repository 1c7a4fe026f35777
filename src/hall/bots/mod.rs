//! House bots, comparisons and replays. They have names and games, but are no members.
//!
//! The hall keeps a crew's time and says when to move. The crew's task chooses the moves, outside the lock.

mod crew;
mod pacing;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

pub use crew::{Crew, Hand, HouseBot, Next, Orders, Owner, Role};
pub use pacing::{Controls, Steer};
use pacing::{Due, Pacing};
use rustc_hash::FxHashMap;

use super::{
    Bell, Introduction, Refusal,
    games::Games,
    races::{Races, Scoreboard},
};
use crate::{
    game::{CrewId, GameState, Now, PlayerId, RaceId, Time},
    protocol::ErrorCode,
};

const MAX_CREWS: usize = 600;
/// Crews at full speed take turns of this length, so together they use the same small share of a core.
const TURN: Duration = Duration::from_millis(1);

#[derive(Debug, Default)]
pub struct Bots {
    crews: BTreeMap<CrewId, Crew>,
    crew_of_bot: FxHashMap<PlayerId, CrewId>,
    comparisons: BTreeMap<RaceId, CrewId>,
    last_number: u64,
}

impl Bots {
    pub fn len(&self) -> usize {
        self.crews.len()
    }

    pub fn get(&self, id: CrewId) -> Option<&Crew> {
        self.crews.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (CrewId, &Crew)> {
        self.crews.iter().map(|(&id, crew)| (id, crew))
    }

    pub fn crew_of(&self, bot: PlayerId) -> Option<CrewId> {
        self.crew_of_bot.get(&bot).copied()
    }

    pub fn racing_in(&self, race: RaceId) -> Vec<CrewId> {
        let racers = self.iter().filter(|(_, crew)| matches!(crew.role, Role::Racer(its) if its == race));
        racers.map(|(id, _)| id).collect()
    }

    pub fn comparing_in(&self, id: RaceId) -> Option<CrewId> {
        self.comparisons.get(&id).copied()
    }

    pub fn comparison_ids(&self) -> Vec<RaceId> {
        self.comparisons.keys().copied().collect()
    }

    pub fn comparison(&self, id: RaceId) -> Option<&Scoreboard> {
        let crew = self.crews.get(self.comparisons.get(&id)?)?;
        if let Role::Comparison(scoreboard) = &crew.role { Some(scoreboard) } else { None }
    }

    pub fn comparison_mut(&mut self, id: RaceId) -> Option<&mut Scoreboard> {
        let crew = self.crews.get_mut(self.comparisons.get(&id)?)?;
        if let Role::Comparison(scoreboard) = &mut crew.role { Some(scoreboard) } else { None }
    }

    /// Open races can keep many bots for long, so they get only half the room.
    pub fn check_room(&self, count: usize, for_open_race: bool) -> Result<(), Refusal> {
        let room = if for_open_race { MAX_CREWS / 2 } else { MAX_CREWS };
        let hired = self.crews.values().filter(|crew| !matches!(crew.role, Role::Resident));
        if count > 0 && hired.count() + count > room {
            return ErrorCode::Busy.refuse("The hall has all the bots that it can hold. Try again later.");
        }
        Ok(())
    }

    pub fn insert(&mut self, crew: Crew) -> CrewId {
        self.last_number += 1;
        let id = CrewId(self.last_number);
        for bot in crew.bots() {
            self.crew_of_bot.insert(bot.player.id, id);
        }
        if let Role::Comparison(scoreboard) = &crew.role {
            self.comparisons.insert(scoreboard.id(), id);
        }
        self.crews.insert(id, crew);
        id
    }

    pub fn remove(&mut self, id: CrewId) -> Option<Crew> {
        let crew = self.crews.remove(&id)?;
        for bot in crew.bots() {
            self.crew_of_bot.remove(&bot.player.id);
        }
        if let Role::Comparison(scoreboard) = &crew.role {
            self.comparisons.remove(&scoreboard.id());
        }
        Some(crew)
    }

    /// Times the next move from now, after any change of the controls. Returns the bell to ring.
    pub fn wake(&mut self, id: CrewId, steer: Option<Steer>, now: Time) -> Option<Arc<Bell>> {
        let crew = self.crews.get_mut(&id)?;
        if let Some(steer) = steer {
            crew.pacing.steer(steer);
        }
        crew.pacing.restart(now);
        Some(crew.bell())
    }

    pub fn next(&mut self, id: CrewId, games: &Games, races: &Races, now: Now) -> Next {
        let mut turn = Duration::ZERO;
        if self.get(id).is_some_and(|crew| crew.pacing.is_flat_out()) {
            let flat_out = self.crews.values().filter(|crew| crew.pacing.is_flat_out());
            turn = TURN * flat_out.map(|crew| crew.bots().len() as u32).sum::<u32>().max(1);
        }
        match self.crews.get_mut(&id) {
            Some(crew) => crew.next(turn, games, races, now),
            None => Next::Orders(Orders::Dismissed),
        }
    }

    /// Whether moves that were ordered may still be made.
    pub fn take_moves(&mut self, id: CrewId, count: usize) -> bool {
        self.crews.get_mut(&id).is_some_and(|crew| crew.pacing.take_moves(count))
    }

    /// The house bot that plays this game, if one does and can win.
    pub fn introduce(&self, game: &GameState) -> Option<Introduction> {
        if !game.solvable || game.replay_of.is_some() || game.is_over() {
            return None;
        }
        let crew = self.get(self.crew_of(game.mover.id)?)?;
        let bot = crew.bots().iter().find(|bot| bot.player == game.mover)?;
        Some(Introduction {
            bot: bot.player.clone(),
            strategy: bot.strategy,
            speed: crew.controls().speed,
            board: game.board,
            par: game.par.filter(|_| game.board == game.start),
        })
    }
}

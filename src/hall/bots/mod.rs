//! House bots, comparisons and replays. They have names and games, but are no members.
//!
//! The hall keeps a crew's time and says when to move. The crew's task chooses the moves, outside the lock.

mod crew;
mod memory;
mod pacing;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc, time::Duration};

pub use crew::{Crew, Hand, HouseBot, Next, Orders, Role};
pub use pacing::{Controls, Steer};
use pacing::{Due, Pacing};
use rustc_hash::FxHashMap;

use super::{
    Bell, Introduction, Refusal,
    class::Class,
    games::Games,
    races::{Races, Scoreboard},
    shares::Shares,
};
use crate::{
    game::{CrewId, GameState, Holder, Player, PlayerId, RaceId, Time},
    protocol::ErrorCode,
    puzzle::Board,
    search::Report,
    strategy::hall_search,
};

const MAX_CREWS: usize = 1000;
/// Crews at full speed take turns of this length, so together they use the same small share of a core.
const TURN: Duration = Duration::from_millis(1);

#[derive(Debug, Default)]
pub struct Bots {
    crews: BTreeMap<CrewId, Crew>,
    crew_of_bot: FxHashMap<PlayerId, CrewId>,
    comparisons: BTreeMap<RaceId, CrewId>,
    last_number: u64,
    search_bytes: usize,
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

    /// The crews that must go so that `starter` can have `count` more. Behind one address, whoever has most goes first.
    pub fn make_room(&self, starter: &Player, count: usize) -> Result<Vec<CrewId>, Refusal> {
        let hired = || self.iter().filter_map(|(id, crew)| Some((id, crew.holder()?, crew.starter()?.id)));
        let surplus = (hired().count() + count).saturating_sub(MAX_CREWS).min(count);
        if surplus == 0 {
            return Ok(Vec::new());
        }
        let asked_for =
            (1..=count as u64).map(|more| (CrewId(self.last_number + more), starter.holder(), starter.id));
        let mut started: FxHashMap<PlayerId, usize> = FxHashMap::default();
        let mut shares = Shares::default();
        let mut holders = FxHashMap::default();
        for (id, holder, member) in hired().chain(asked_for) {
            let nth = started.entry(member).or_default();
            *nth += 1;
            shares.insert(holder, Reverse((*nth, id)));
            holders.insert(id, holder);
        }
        let mut displaced = Vec::new();
        for _ in 0..surplus {
            let Some(key @ Reverse((_, id))) =
                shares.weakest().filter(|Reverse((_, id))| self.crews.contains_key(id))
            else {
                return ErrorCode::Busy
                    .refuse("The hall has all the bots that it can hold. Try again later.");
            };
            shares.remove(holders[&id], key);
            displaced.push(id);
        }
        Ok(displaced)
    }

    pub fn held_by(&self, holder: Holder) -> Vec<CrewId> {
        self.iter().filter(|(_, crew)| crew.holder() == Some(holder)).map(|(id, _)| id).collect()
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
        self.search_bytes -= crew.search_bytes();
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

    pub fn next(&mut self, id: CrewId, games: &Games, races: &Races, class: &Class) -> Next {
        let mut turn = Duration::ZERO;
        if let Some(crew) = self.get(id).filter(|crew| crew.pacing.is_flat_out()) {
            let waiting = memory::Waiting::among(&self.crews, self.search_bytes);
            if waiting.includes(crew) {
                return Next::Orders(Orders::Wait(Some(class.now().real + memory::WAIT)));
            }
            let flat_out =
                self.crews.values().filter(|crew| crew.pacing.is_flat_out() && !waiting.includes(crew));
            turn = TURN * flat_out.map(|crew| crew.bots().len() as u32).sum::<u32>().max(1);
        }
        match self.crews.get_mut(&id) {
            Some(crew) => crew.next(turn, games, races, class),
            None => Next::Orders(Orders::Dismissed),
        }
    }

    /// Whether moves that were ordered may still be made.
    pub fn take_moves(&mut self, id: CrewId, count: usize) -> bool {
        self.crews.get_mut(&id).is_some_and(|crew| crew.pacing.take_moves(count))
    }

    fn bot(&self, id: PlayerId) -> Option<(&Crew, &HouseBot)> {
        let crew = self.get(self.crew_of(id)?)?;
        Some((crew, crew.bots().iter().find(|bot| bot.player.id == id)?))
    }

    /// What watchers see before its first step, if this player is a searcher.
    pub fn first_report(&self, player: PlayerId, board: Board) -> Option<Report> {
        Some(hall_search(self.bot(player)?.1.strategy.method()?, board).report().clone())
    }

    pub fn note_search_bytes(&mut self, id: CrewId, bot: PlayerId, bytes: usize) {
        if let Some(bot) =
            self.crews.get_mut(&id).and_then(|crew| crew.bots.iter_mut().find(|it| it.player.id == bot))
        {
            self.search_bytes = self.search_bytes - bot.bytes + bytes;
            bot.bytes = bytes;
        }
    }

    /// The crew that must go because the searches hold too much.
    pub fn crowded_out(&self) -> Option<CrewId> {
        memory::crowded_out(&self.crews, self.search_bytes)
    }

    /// The house bot that plays this game, if one does and can win.
    pub fn introduce(&self, game: &GameState) -> Option<Introduction> {
        if !game.solvable || game.replay_of.is_some() || game.is_over() {
            return None;
        }
        let (crew, bot) = self.bot(game.mover.id)?;
        Some(Introduction {
            bot: bot.player.clone(),
            strategy: bot.strategy,
            speed: crew.controls().speed,
            board: game.board,
            par: game.par.filter(|_| game.board == game.start),
        })
    }
}

//! House bots, comparisons and replays. They have names and games, but are no members.
//!
//! The hall keeps a group's time and says when to move. The group's task chooses the moves, outside the lock.

mod group;
mod memory;
mod pacing;
#[cfg(test)]
mod tests;

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc, time::Duration};

pub use group::{BotGroup, BotTask, BotTurn, HouseBot, Next, Role};
pub use pacing::{BotControl, Controls};
use pacing::{Due, Pacing};
use rustc_hash::FxHashMap;

use super::{
    Introduction, Refusal, Wakeup,
    class::Class,
    games::Games,
    races::{Races, Scoreboard},
    shares::Shares,
};
use crate::{
    game::{BotGroupId, GameState, Player, PlayerId, QuotaOwner, RaceId, Time},
    protocol::ErrorCode,
    puzzle::Board,
    search::Report,
    strategy::hall_search,
};

const MAX_GROUPS: usize = 1000;
/// Groups at full speed take turns of this length, so together they use the same small share of a core.
const TURN: Duration = Duration::from_millis(1);

#[derive(Debug, Default)]
pub struct Bots {
    groups: BTreeMap<BotGroupId, BotGroup>,
    group_of_bot: FxHashMap<PlayerId, BotGroupId>,
    comparisons: BTreeMap<RaceId, BotGroupId>,
    last_number: u64,
    search_bytes: usize,
}

impl Bots {
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    pub fn get(&self, id: BotGroupId) -> Option<&BotGroup> {
        self.groups.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (BotGroupId, &BotGroup)> {
        self.groups.iter().map(|(&id, group)| (id, group))
    }

    pub fn group_of(&self, bot: PlayerId) -> Option<BotGroupId> {
        self.group_of_bot.get(&bot).copied()
    }

    pub fn racing_in(&self, race: RaceId) -> Vec<BotGroupId> {
        let racers = self.iter().filter(|(_, group)| matches!(group.role, Role::Racer(its) if its == race));
        racers.map(|(id, _)| id).collect()
    }

    pub fn comparing_in(&self, id: RaceId) -> Option<BotGroupId> {
        self.comparisons.get(&id).copied()
    }

    pub fn comparison_ids(&self) -> Vec<RaceId> {
        self.comparisons.keys().copied().collect()
    }

    pub fn comparison(&self, id: RaceId) -> Option<&Scoreboard> {
        let group = self.groups.get(self.comparisons.get(&id)?)?;
        if let Role::Comparison(scoreboard) = &group.role { Some(scoreboard) } else { None }
    }

    pub fn comparison_mut(&mut self, id: RaceId) -> Option<&mut Scoreboard> {
        let group = self.groups.get_mut(self.comparisons.get(&id)?)?;
        if let Role::Comparison(scoreboard) = &mut group.role { Some(scoreboard) } else { None }
    }

    /// The groups that must go so that `starter` can have `count` more. Behind one address, whoever has most goes first.
    pub fn make_room(&self, starter: &Player, count: usize) -> Result<Vec<BotGroupId>, Refusal> {
        let running =
            || self.iter().filter_map(|(id, group)| Some((id, group.quota_owner()?, group.starter()?.id)));
        let surplus = (running().count() + count).saturating_sub(MAX_GROUPS).min(count);
        if surplus == 0 {
            return Ok(Vec::new());
        }
        let asked_for = (1..=count as u64)
            .map(|more| (BotGroupId(self.last_number + more), starter.quota_owner(), starter.id));
        let mut started: FxHashMap<PlayerId, usize> = FxHashMap::default();
        let mut shares = Shares::default();
        let mut holders = FxHashMap::default();
        for (id, quota_owner, member) in running().chain(asked_for) {
            let nth = started.entry(member).or_default();
            *nth += 1;
            shares.insert(quota_owner, Reverse((*nth, id)));
            holders.insert(id, quota_owner);
        }
        let mut displaced = Vec::new();
        for _ in 0..surplus {
            let Some(key @ Reverse((_, id))) =
                shares.weakest().filter(|Reverse((_, id))| self.groups.contains_key(id))
            else {
                return ErrorCode::Busy
                    .refuse("The hall has all the bots that it can hold. Try again later.");
            };
            shares.remove(holders[&id], key);
            displaced.push(id);
        }
        Ok(displaced)
    }

    pub fn held_by(&self, quota_owner: QuotaOwner) -> Vec<BotGroupId> {
        self.iter().filter(|(_, group)| group.quota_owner() == Some(quota_owner)).map(|(id, _)| id).collect()
    }

    pub fn insert(&mut self, group: BotGroup) -> BotGroupId {
        self.last_number += 1;
        let id = BotGroupId(self.last_number);
        for bot in group.bots() {
            self.group_of_bot.insert(bot.player.id, id);
        }
        if let Role::Comparison(scoreboard) = &group.role {
            self.comparisons.insert(scoreboard.id(), id);
        }
        self.groups.insert(id, group);
        id
    }

    pub fn remove(&mut self, id: BotGroupId) -> Option<BotGroup> {
        let group = self.groups.remove(&id)?;
        self.search_bytes -= group.search_bytes();
        for bot in group.bots() {
            self.group_of_bot.remove(&bot.player.id);
        }
        if let Role::Comparison(scoreboard) = &group.role {
            self.comparisons.remove(&scoreboard.id());
        }
        Some(group)
    }

    /// Times the next move from now, after any change of the controls. Returns the task to wake.
    pub fn wake(&mut self, id: BotGroupId, control: Option<BotControl>, now: Time) -> Option<Arc<Wakeup>> {
        let group = self.groups.get_mut(&id)?;
        if let Some(control) = control {
            group.pacing.control(control);
        }
        group.pacing.restart(now);
        Some(group.wakeup())
    }

    pub fn next(&mut self, id: BotGroupId, games: &Games, races: &Races, class: &Class) -> Next {
        let mut turn = Duration::ZERO;
        if let Some(group) = self.get(id).filter(|group| group.pacing.is_flat_out()) {
            let waiting = memory::Waiting::among(&self.groups, self.search_bytes);
            if waiting.includes(group) {
                return Next::BotTask(BotTask::Wait(Some(class.now().real + memory::WAIT)));
            }
            let flat_out =
                self.groups.values().filter(|group| group.pacing.is_flat_out() && !waiting.includes(group));
            turn = TURN * flat_out.map(|group| group.bots().len() as u32).sum::<u32>().max(1);
        }
        match self.groups.get_mut(&id) {
            Some(group) => group.next(turn, games, races, class),
            None => Next::BotTask(BotTask::Dismissed),
        }
    }

    /// Whether moves that were ordered may still be made.
    pub fn take_moves(&mut self, id: BotGroupId, count: usize) -> bool {
        self.groups.get_mut(&id).is_some_and(|group| group.pacing.take_moves(count))
    }

    fn bot(&self, id: PlayerId) -> Option<(&BotGroup, &HouseBot)> {
        let group = self.get(self.group_of(id)?)?;
        Some((group, group.bots().iter().find(|bot| bot.player.id == id)?))
    }

    /// What watchers see before its first step, if this player is a searcher.
    pub fn first_report(&self, player: PlayerId, board: Board) -> Option<Report> {
        Some(hall_search(self.bot(player)?.1.strategy.method()?, board).report().clone())
    }

    pub fn note_search_bytes(&mut self, id: BotGroupId, bot: PlayerId, bytes: usize) {
        if let Some(bot) =
            self.groups.get_mut(&id).and_then(|group| group.bots.iter_mut().find(|it| it.player.id == bot))
        {
            self.search_bytes = self.search_bytes - bot.bytes + bytes;
            bot.bytes = bytes;
        }
    }

    /// The group that must go because the searches hold too much.
    pub fn crowded_out(&self) -> Option<BotGroupId> {
        memory::crowded_out(&self.groups, self.search_bytes)
    }

    /// The house bot that plays this game, if one does and can win.
    pub fn introduce(&self, game: &GameState) -> Option<Introduction> {
        if !game.solvable || game.replay_of.is_some() || game.is_over() {
            return None;
        }
        let (group, bot) = self.bot(game.mover.id)?;
        Some(Introduction {
            bot: bot.player.clone(),
            strategy: bot.strategy,
            speed: group.controls().speed,
            board: game.board,
            par: game.par.filter(|_| game.board == game.start),
        })
    }
}

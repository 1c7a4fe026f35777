//! House bots, comparisons and replays. They have names and games, but are not members.
//!
//! The hall keeps a group's time and says when to move. The group's task chooses the moves, outside the lock.

mod group;
pub mod limits;
mod pacing;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use rustc_hash::FxHashMap;

use super::{Introduction, Wakeup, games::Games, races::Scoreboard};
use crate::{
    bot::strategy::hall_search,
    game::{BotGroupId, GameState, Now, PlayerId, QuotaOwner, RaceId, Time},
    puzzle::{Board, search::Report},
};

pub use group::{BotGroup, BotTask, BotTurn, GroupStep, HouseBot, Role};
pub use pacing::{BotControl, MAX_STEPS};
use pacing::{Due, Pacing};

#[derive(Debug, Default)]
pub struct Bots {
    groups: BTreeMap<BotGroupId, BotGroup>,
    group_of_bot: FxHashMap<PlayerId, BotGroupId>,
    comparisons: BTreeMap<RaceId, BotGroupId>,
    search_bytes: usize,
}

impl Bots {
    pub fn len(&self) -> usize {
        self.groups.len()
    }

    pub fn get(&self, id: BotGroupId) -> Option<&BotGroup> {
        self.groups.get(&id)
    }

    pub fn iter(&self) -> impl Iterator<Item = (BotGroupId, &BotGroup)> + Clone {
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

    pub fn held_by(&self, quota_owner: QuotaOwner) -> Vec<BotGroupId> {
        self.iter().filter(|(_, group)| group.quota_owner() == Some(quota_owner)).map(|(id, _)| id).collect()
    }

    pub fn insert(&mut self, id: BotGroupId, group: BotGroup) {
        for bot in group.bots() {
            self.group_of_bot.insert(bot.player.id, id);
        }
        if let Role::Comparison(scoreboard) = &group.role {
            self.comparisons.insert(scoreboard.id(), id);
        }
        self.groups.insert(id, group);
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

    /// Returns a group's next step. `is_raced` means that the group would give away a race's board, and so must wait.
    pub fn next(
        &mut self,
        id: BotGroupId,
        turn: Duration,
        is_raced: bool,
        games: &Games,
        now: Now,
    ) -> GroupStep {
        match self.groups.get_mut(&id) {
            Some(group) => group.next(turn, is_raced, games, now),
            None => GroupStep::Task(BotTask::Dismissed),
        }
    }

    pub fn search_bytes(&self) -> usize {
        self.search_bytes
    }

    /// Uses up `count` moves that the group was told to make, and returns whether they may still be made.
    pub fn take_moves(&mut self, id: BotGroupId, count: usize) -> bool {
        self.groups.get_mut(&id).is_some_and(|group| group.pacing.take_moves(count))
    }

    fn bot(&self, id: PlayerId) -> Option<(&BotGroup, &HouseBot)> {
        let group = self.get(self.group_of(id)?)?;
        Some((group, group.bots().iter().find(|bot| bot.player.id == id)?))
    }

    /// Returns whether the player is a house bot that reveals a solution and that a student started.
    pub fn is_students_solver(&self, id: PlayerId) -> bool {
        self.bot(id).is_some_and(|(group, bot)| {
            bot.strategy.shows_the_way() && group.starter().is_some() && !group.is_teachers()
        })
    }

    /// Returns the report that watchers see before a search's first step, if this player is a searcher.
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

    /// Describes the house bot that plays this game, if there is one and the game can still be won.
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

//! The limits and bans that hold across rooms.

use super::{
    BotTask, BotTurn, Cost, Hall, Help, Race, Room, RoomState,
    bots::{BotGroup, Role, limits},
    races::race_to_give_way,
};
use crate::{
    bot::strategy::Play,
    game::{BotGroupId, ConnectionId, GameState, Player, PlayerId, RoomId},
    protocol::Refusal,
};

impl Hall {
    pub fn charge(&mut self, id: ConnectionId, cost: Cost) -> Result<(), Refusal> {
        self.people.connections.charge(id, cost, self.common.real)
    }

    /// Sends away whatever must give way, so that `starter` can have `count` more groups of bots.
    pub fn make_room_for_bots(&mut self, starter: &Player, count: usize) -> Result<(), Refusal> {
        for group in limits::groups_to_give_way(self.rooms.bot_groups(), starter, count)? {
            self.room_with_bots(group).dismiss(group);
        }
        Ok(())
    }

    /// The same for a race, with its bots.
    pub fn make_room_for_race(&mut self, opener: &Player, bots: usize) -> Result<(), Refusal> {
        let all = self.rooms.iter().flat_map(|room| room.races.iter());
        let displaced = race_to_give_way(all, opener.quota_owner())?;
        self.make_room_for_bots(opener, bots)?;
        if let Some(race) = displaced {
            for room in self.rooms.ids() {
                self.room(room).end_race(race);
            }
        }
        Ok(())
    }

    fn room_with_bots(&mut self, group: BotGroupId) -> Room<'_> {
        let room = self.rooms.iter().find(|room| room.bots.get(group).is_some());
        self.room(room.map_or(RoomId::MAIN, RoomState::id))
    }

    /// The races under way, in any room, in which help with this board would be help.
    pub fn races_guarding(&self, help: Help) -> impl Iterator<Item = &Race> {
        self.rooms.iter().flat_map(move |room| room.races.guarding(help, &room.games))
    }

    /// Whether the board of a stored game may be shown. Its race may still be running, in any room.
    pub fn may_see(&self, viewer: PlayerId, game: &GameState) -> bool {
        self.rooms.iter().all(|room| self.view(room.id()).may_see(Some(viewer), game))
    }

    /// What the task of a group of bots should do now.
    pub fn bot_task(&mut self, room: RoomId, id: BotGroupId) -> BotTask {
        let state = self.rooms.get(room);
        let Some(group) = state.bots.get(id) else { return BotTask::Dismissed };
        let Some(turn) = limits::turn_of(group, self.rooms.bot_groups(), self.rooms.search_bytes()) else {
            return BotTask::Wait(Some(self.common.real + limits::WAIT_FOR_MEMORY));
        };
        let is_raced = self.would_help_a_racer(state, group);
        self.room(room).bot_task(id, turn, is_raced)
    }

    fn would_help_a_racer(&self, room: &RoomState, group: &BotGroup) -> bool {
        if !group.shows_the_way() || matches!(group.role(), Role::Racer(_)) {
            return false;
        }
        let Some(&game) = group.games(&room.games).first() else { return false };
        let is_assigned = group
            .starter()
            .is_some_and(|starter| room.is_assigned(&self.course, &game.start, starter.person()));
        let help = Help { board: &game.start, by_chance: true, teachers: group.is_teachers() || is_assigned };
        self.races_guarding(help).next().is_some()
    }

    pub fn make_moves(&mut self, room: RoomId, id: BotGroupId, count: usize, plays: Vec<(BotTurn, Play)>) {
        self.room(room).make_moves(id, count, plays);
        while let Some(group) = limits::crowded_out(self.rooms.bot_groups(), self.rooms.search_bytes()) {
            self.room_with_bots(group).crowd_out(group);
        }
    }
}

//! Enforces the limits and bans that hold across rooms.

use super::{
    BotTask, BotTurn, Hall, HelpRequest, Race, Room, RoomState,
    actions::{house_bots, racing},
    bots::{BotGroup, Role, limits},
    races::race_to_give_way,
};
use crate::{
    bot::strategy::Play,
    game::{BotGroupId, GameState, Player, PlayerId, RoomId},
    protocol::Refusal,
};

/// Sends away whatever must give way, so that `starter` can have `count` more groups of bots.
pub fn make_room_for_bots(hall: &mut Hall, starter: &Player, count: usize) -> Result<(), Refusal> {
    for group in limits::groups_to_give_way(hall.rooms.bot_groups(), starter, count)? {
        house_bots::dismiss_bots(&mut room_with_bots(hall, group), group);
    }
    Ok(())
}

/// Ends whatever must give way, so that `opener` can have one more race with this many `bots`.
pub fn make_room_for_race(hall: &mut Hall, opener: &Player, bots: usize) -> Result<(), Refusal> {
    let all = hall.rooms.iter().flat_map(|room| room.races.iter());
    let displaced = race_to_give_way(all, opener.quota_owner())?;
    make_room_for_bots(hall, opener, bots)?;
    if let Some(race) = displaced {
        for room in hall.rooms.ids() {
            racing::end_race(&mut hall.room(room), race);
        }
    }
    Ok(())
}

fn room_with_bots(hall: &mut Hall, group: BotGroupId) -> Room<'_> {
    let room = hall.rooms.iter().find(|room| room.bots.get(group).is_some());
    hall.room(room.map_or(RoomId::MAIN, RoomState::id))
}

/// Lists the races under way, in any room, that help with this board would spoil.
pub fn races_forbidding_help<'a>(hall: &'a Hall, help: HelpRequest<'a>) -> impl Iterator<Item = &'a Race> {
    hall.rooms.iter().flat_map(move |room| room.races.forbidding_help(help, &room.games))
}

/// Says whether the board of a stored game may be shown. Its race may still be running, in any room.
pub fn may_see(hall: &Hall, viewer: PlayerId, game: &GameState) -> bool {
    hall.rooms.iter().all(|room| hall.view(room.id()).may_see(Some(viewer), game))
}

/// Says what the task of a group of bots should do now.
pub fn next_bot_task(hall: &mut Hall, room: RoomId, id: BotGroupId) -> BotTask {
    let state = hall.rooms.get(room);
    let Some(group) = state.bots.get(id) else { return BotTask::Dismissed };
    let Some(turn) = limits::min_move_interval(group, hall.rooms.bot_groups(), hall.rooms.search_bytes())
    else {
        return BotTask::Wait(Some(hall.common.real + limits::WAIT_FOR_MEMORY));
    };
    let is_raced = would_help_a_racer(hall, state, group);
    house_bots::next_task(&mut hall.room(room), id, turn, is_raced)
}

fn would_help_a_racer(hall: &Hall, room: &RoomState, group: &BotGroup) -> bool {
    if !group.shows_the_way() || matches!(group.role(), Role::Racer(_)) {
        return false;
    }
    let Some(&game) = group.games(&room.games).first() else { return false };
    let is_assigned =
        group.starter().is_some_and(|starter| room.is_assigned(&hall.course, &game.start, starter.person()));
    let help =
        HelpRequest { board: &game.start, by_chance: true, teachers: group.is_teachers() || is_assigned };
    races_forbidding_help(hall, help).next().is_some()
}

pub fn apply_bot_turns(
    hall: &mut Hall,
    room: RoomId,
    id: BotGroupId,
    count: usize,
    plays: Vec<(BotTurn, Play)>,
) {
    house_bots::apply_turns(&mut hall.room(room), id, count, plays);
    while let Some(group) = limits::choose_group_to_evict(hall.rooms.bot_groups(), hall.rooms.search_bytes())
    {
        house_bots::end_search_for_memory(&mut room_with_bots(hall, group), group);
    }
}

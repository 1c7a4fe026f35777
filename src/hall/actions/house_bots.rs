//! Starts house bots and replays, makes their moves, and sends them away.

use std::time::Duration;

use super::{broadcast, games, help_records, playing, sessions, standings, transitions};
use crate::{
    bot::strategy::{Play, Speed, Strategy},
    game::{BotGroupId, Clock, Cutoff, GameId, GameRecord, GameState, Nature, Player, PlayerId},
    hall::{
        BotControl, BotTask, BotTurn, Effect, Member, Notice, Room, Subject,
        bots::{BotGroup, GroupStep, HouseBot, Role},
    },
    puzzle::{
        Deal,
        search::{Report, SearchEnd},
    },
    session::{Activity, SessionEvent, Target},
};

/// How long a bot waits for an owner who has dropped, so that reloading the page does not end it.
const RELOAD_GRACE: Duration = Duration::from_secs(5);

pub fn add_bots(
    room: &mut Room,
    role: Role,
    starter: Option<&Player>,
    strategies: &[Strategy],
    speed: Speed,
) -> (BotGroupId, Vec<Player>) {
    let origin = starter.map(Player::origin).unwrap_or_default();
    let mut bots = Vec::new();
    for &strategy in strategies {
        let name = room.people.names.numbered(&strategy.to_string(), 1, &mut room.common.dice);
        bots.push(HouseBot {
            player: room.people.names.create_player(&name, Nature::HouseBot, origin),
            strategy,
            bytes: 0,
        });
    }
    let players = bots.iter().map(|bot| bot.player.clone()).collect();
    let group = BotGroup::new(role, starter.cloned(), bots, speed, room.now().real);
    let wakeup = group.wakeup();
    let id = room.common.next_bot_group();
    room.state.bots.insert(id, group);
    room.common.effects.push(Effect::RunBots(room.id(), id, wakeup));
    (id, players)
}

pub fn add_resident(room: &mut Room, strategy: Strategy) {
    add_bots(room, Role::Resident, None, &[strategy], Speed::DEFAULT);
}

pub fn deal_to_resident(room: &mut Room, group: BotGroupId, deal: Deal) {
    if let Some(bot) = room.state.bots.get(group).and_then(|group| group.bots().first()) {
        playing::open_game(room, &bot.player.clone(), deal, Clock::Real, None);
    }
}

/// Starts a bot on a board, and has its owner watch it.
pub fn start_bot(room: &mut Room, owner: &Player, strategy: Strategy, speed: Speed, deal: Deal) {
    let (group, bots) = add_bots(room, Role::Demo, Some(owner), &[strategy], speed);
    for bot in bots {
        let game = playing::open_game(room, &bot, deal, playing::clock_for(room, owner.id), None);
        games::seek_par(room, owner.id, Subject::Game(game.id));
    }
    help_records::note_help_from_bots(room, group, &deal.board);
    sessions::send(room, owner.id, SessionEvent::Watch(Target::Bots(group)));
}

/// Hands a member's game, as it stands, to a new bot that the member then watches.
pub fn hand_over(room: &mut Room, owner: &Player, game: GameId, strategy: Strategy, speed: Speed) {
    games::change_game(room, game, |game, _| game.state_mut().assisted = true);
    let (group, bots) = add_bots(room, Role::Takeover, Some(owner), &[strategy], speed);
    for bot in bots {
        let search =
            room.state.games.state(game).and_then(|game| room.state.bots.first_report(bot.id, game.board));
        room.state.games.set_mover(game, &bot, search);
        help_records::note_if_revealing(room, game);
        send_watchers_away(room, game);
    }
    sessions::send(room, owner.id, SessionEvent::HandOver(group));
}

/// Sends away those who watch a game that a solver has just taken over, before they see a move that would count as help.
fn send_watchers_away(room: &mut Room, id: GameId) {
    let Some(game) = room.state.games.snapshot(id).filter(|game| game.reveals_solution) else { return };
    let audience = room.state.watchers.audience(id).filter_map(|viewer| room.people.member_on(viewer));
    let at_stake = |viewer: &&Member| {
        viewer.activity() != Activity::Watching(Target::Wall)
            && room.people.is_student(viewer.id())
            && room
                .course
                .assignments
                .at_stake_in_help(viewer.player(), &game.start, room.state.assigned())
                .is_some()
    };
    for viewer in audience.filter(at_stake).map(Member::id).collect::<Vec<_>>() {
        sessions::send(room, viewer, SessionEvent::Leave);
        room.people.notify(viewer, Notice::WouldCountAsHelp(game.mover.clone(), id));
    }
}

pub fn start_replay(room: &mut Room, owner: &Player, record: GameRecord) {
    let stored = record.game;
    let game = room.common.next_game();
    let deal = Deal { board: stored.start, par: stored.par, fresh: false };
    let state = GameState {
        room: room.id(),
        gives_reason: help_records::allows_help_with(room, &deal.board),
        replay_of: Some(stored.id),
        assisted: stored.assisted,
        ..GameState::new(game, stored.owner, deal, playing::clock_for(room, owner.id), room.now())
    };
    room.state.games.start(state);
    let (group, _) =
        add_bots(room, Role::Replay { game, log: record.log, next: 0 }, Some(owner), &[], Speed::DEFAULT);
    help_records::note_help_from_bots(room, group, &deal.board);
    sessions::send(room, owner.id, SessionEvent::Watch(Target::Bots(group)));
}

/// Times a group's next move from now, after any change of its controls.
pub fn wake_bots(room: &mut Room, id: BotGroupId, control: Option<BotControl>) {
    room.common.effects.extend(room.state.bots.wake(id, control, room.common.real).map(Effect::Wake));
}

/// Says what the task of a group of bots should do now.
pub fn next_task(room: &mut Room, id: BotGroupId, turn: Duration, is_raced: bool) -> BotTask {
    let now = room.now();
    let parting = match room.state.bots.next(id, turn, is_raced, &room.state.games, now) {
        GroupStep::Task(bot_task) => return bot_task,
        GroupStep::PlayBack(game, steps) => {
            let played =
                games::change_game(room, game, |game, _| steps.into_iter().all(|step| game.take(step, now)));
            match played {
                // Its ending goes out with its last move.
                Some((true, _)) if room.state.bots.get(id).is_some_and(BotGroup::has_played_back) => {
                    return next_task(room, id, turn, is_raced);
                }
                Some((true, _)) => return BotTask::Wait(Some(now.real)),
                Some((false, _)) | None => None,
            }
        }
        GroupStep::Retire(parting) => parting,
    };
    if let Some(notice) = parting
        && let Some(game) = room.view().game_behind(Target::Bots(id), None)
    {
        broadcast::notify_audience(room, game.id, &notice);
    }
    dismiss_bots(room, id);
    BotTask::Dismissed
}

/// Takes in what a group's bots have thought, and makes their moves on boards that have not changed since.
pub fn apply_turns(room: &mut Room, id: BotGroupId, count: usize, plays: Vec<(BotTurn, Play)>) {
    let may_move = room.state.bots.take_moves(id, count);
    let now = room.now();
    for (bot_turn, play) in plays {
        let game = room.state.games.state(bot_turn.game.id);
        if !game.is_some_and(|game| game.board == bot_turn.game.board && game.mover.id == bot_turn.bot) {
            continue;
        }
        match play {
            Play::Thought(report) => note_search(room, id, &bot_turn.game, *report),
            Play::Moves(moves) if may_move => {
                games::change_game(room, bot_turn.game.id, |game, dice| game.play(&moves, dice, now));
            }
            Play::Moves(_) => {}
        }
    }
}

/// Notes how far a search has got. One that fails ends its game, unless the board is someone else's.
fn note_search(room: &mut Room, group: BotGroupId, game: &GameState, report: Report) {
    let now = room.now();
    room.state.bots.note_search_bytes(group, game.mover.id, report.bytes);
    let noted = games::change_game(room, game.id, |game, _| game.note_search(report, now));
    let Some(failed) = noted.and_then(|((), game)| game.search.clone()).filter(|search| search.has_failed())
    else {
        return;
    };
    if game.owner == game.mover {
        games::end_game(room, game.id);
    } else {
        broadcast::notify_audience(room, game.id, &Notice::SearchFailed(game.mover.clone(), failed));
        dismiss_bots(room, group);
    }
}

/// Ends a search whose memory is needed.
pub fn end_search_for_memory(room: &mut Room, id: BotGroupId) {
    let games = room.state.bots.get(id).map(|group| group.games(&room.state.games)).unwrap_or_default();
    for game in games.into_iter().cloned().collect::<Vec<_>>() {
        if let Some(mut report) = game.thinking().cloned() {
            report.end(SearchEnd::CrowdedOut);
            note_search(room, id, &game, report);
        }
    }
    dismiss_bots(room, id);
}

/// Sends a group away. A board that it took over goes back to an owner who is still watching it.
pub fn dismiss_bots(room: &mut Room, id: BotGroupId) {
    let Some(group) = room.state.bots.get(id) else { return };
    let games: Vec<GameId> = group.games(&room.state.games).iter().map(|game| game.id).collect();
    let lender = group.owner().and_then(|owner| room.people.members.get(owner.id)).filter(|owner| {
        matches!(group.role(), Role::Takeover)
            && room.view().controlled_bots(owner, room.state.watchers.toured()) == Some(id)
    });
    let lender = lender.map(Member::player).cloned();
    for game in games {
        match &lender {
            Some(owner) => give_game_back(room, game, owner),
            None => games::cut_off_game(room, game, Cutoff::Stopped),
        }
    }
    let Some(group) = room.state.bots.remove(id) else { return };
    room.common.effects.push(Effect::Wake(group.wakeup()));
    for bot in group.bots() {
        room.people.names.release(&bot.player);
        sessions::forget_player(room, &bot.player);
        if let Role::Racer(race) = *group.role()
            && let Some(race) = room.state.races.get_mut(race)
        {
            race.note_left(bot.player.id);
        }
    }
    transitions::release_watchers(room, Target::Bots(id));
    if let Some(mut comparison) = group.into_comparison() {
        comparison.finish();
        standings::publish_result(room, &comparison, Vec::new());
    }
}

fn give_game_back(room: &mut Room, game: GameId, owner: &Player) {
    room.state.games.set_mover(game, owner, None);
    sessions::send(room, owner.id, SessionEvent::StartGame(game));
    if let Some(connection) = room.people.members.connection_of(owner.id) {
        room.people.connections.set_dealt(connection, Some(game));
    }
}

/// Stops a member's own bots. The reply says what came of it, so no notice is sent.
pub fn stop_bots(room: &mut Room, owner: PlayerId, id: BotGroupId) {
    let is_takeover = room.state.bots.get(id).is_some_and(|group| matches!(group.role(), Role::Takeover));
    let is_comparison =
        room.state.bots.get(id).is_some_and(|group| matches!(group.role(), Role::Comparison(_)));
    if !is_takeover && !is_comparison {
        sessions::send(room, owner, SessionEvent::StopBots);
    }
    dismiss_bots(room, id);
    if let Some(connection) = room.people.members.connection_of(owner) {
        room.people.connections.set_dealt(connection, None);
    }
}

/// Dismisses each `unwanted` group among those that have an owner.
pub fn dismiss_owned_bots(room: &mut Room, unwanted: impl Fn(&Room, BotGroupId, &BotGroup, &Player) -> bool) {
    let owned = room.state.bots.iter().filter_map(|(id, group)| Some((id, group, group.owner()?)));
    let ids: Vec<BotGroupId> =
        owned.filter(|&(id, group, owner)| unwanted(room, id, group, owner)).map(|(id, ..)| id).collect();
    for id in ids {
        dismiss_bots(room, id);
    }
}

pub fn dismiss_unwatched_bots(room: &mut Room) {
    dismiss_owned_bots(room, |room, id, group, owner| {
        if let Some(owner) = room.people.members.get(owner.id)
            && owner.away_since().is_some_and(|since| room.now().lesson < since + RELOAD_GRACE)
            && room.view().controlled_bots(owner, None) == Some(id)
        {
            return false;
        }
        let toured = room.state.watchers.toured().map(Target::Game);
        let is_watched = |target: Target| room.state.watchers.is_followed(target) || toured == Some(target);
        !is_watched(Target::Bots(id)) && !group.targets(&room.state.games).into_iter().any(is_watched)
    });
}

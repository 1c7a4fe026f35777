//! House bots and replays: starting them, making their moves, and sending them away.

use std::time::Duration;

use super::Room;
use crate::{
    bot::strategy::{Play, Speed, Strategy},
    game::{BotGroupId, Clock, GameId, GameRecord, GameState, Nature, Player, PlayerId},
    hall::{
        Activity, BotControl, BotTask, BotTurn, Effect, Member, Notice, Subject, Target,
        bots::{BotGroup, HouseBot, Next, Role},
    },
    puzzle::{
        Board, Deal,
        search::{Report, SearchEnd},
    },
};

/// How long a bot waits for an owner who has dropped, so that reloading the page does not end it.
const RELOAD_GRACE: Duration = Duration::from_secs(5);

impl Room<'_> {
    pub fn add_bots(
        &mut self,
        role: Role,
        starter: Option<&Player>,
        strategies: &[Strategy],
        speed: Speed,
    ) -> (BotGroupId, Vec<Player>) {
        let origin = starter.map(Player::origin).unwrap_or_default();
        let mut bots = Vec::new();
        for &strategy in strategies {
            let name = self.people.names.numbered(&strategy.to_string(), 1, &mut self.common.dice);
            bots.push(HouseBot {
                player: self.people.names.enrol(&name, Nature::HouseBot, origin),
                strategy,
                bytes: 0,
            });
        }
        let players = bots.iter().map(|bot| bot.player.clone()).collect();
        let group = BotGroup::new(role, starter.cloned(), bots, speed, self.now().real);
        let wakeup = group.wakeup();
        let id = self.common.next_bot_group();
        self.state.bots.insert(id, group);
        self.common.effects.push(Effect::RunBots(self.id(), id, wakeup));
        (id, players)
    }

    /// Whatever a student starts that shows the way on the assigned board goes on their record.
    pub fn note_shown(&mut self, group: BotGroupId, board: &Board) {
        if let Some(group) =
            self.state.bots.get(group).filter(|group| group.shows_the_way() && !group.is_teachers())
            && let Some(starter) = group.starter()
        {
            self.note_help(&starter.clone(), board);
        }
    }

    pub(super) fn note_if_giving_away(&mut self, id: GameId) {
        if self.state.games.state(id).is_some_and(|game| self.would_give_away(game.mover.id, &game.start)) {
            self.state.games.mark_as_giving_away(id);
        }
    }

    pub fn add_resident(&mut self, strategy: Strategy) {
        self.add_bots(Role::Resident, None, &[strategy], Speed::DEFAULT);
    }

    pub fn deal_to_resident(&mut self, group: BotGroupId, deal: Deal) {
        if let Some(bot) = self.state.bots.get(group).and_then(|group| group.bots().first()) {
            self.open_game(&bot.player.clone(), deal, Clock::Real, None);
        }
    }

    /// Starts a bot on a board, and has its owner watch it.
    pub fn start_bot(&mut self, owner: &Player, strategy: Strategy, speed: Speed, deal: Deal) {
        let (group, bots) = self.add_bots(Role::Demo, Some(owner), &[strategy], speed);
        for bot in bots {
            let game = self.open_game(&bot, deal, self.clock_for(owner.id), None);
            self.seek_par(owner.id, Subject::Game(game.id));
        }
        self.note_shown(group, &deal.board);
        self.enter(owner.id, Activity::Watching(Target::Bots(group)));
    }

    /// Hands a member's game, as it stands, to a new bot that the member then watches.
    pub fn hand_over(&mut self, owner: &Player, game: GameId, strategy: Strategy, speed: Speed) {
        self.change_game(game, |game, _| game.amend().assisted = true);
        let (group, bots) = self.add_bots(Role::Takeover, Some(owner), &[strategy], speed);
        for bot in bots {
            let search = self
                .state
                .games
                .state(game)
                .and_then(|game| self.state.bots.first_report(bot.id, game.board));
            self.state.games.set_mover(game, &bot, search);
            self.note_if_giving_away(game);
        }
        self.enter(owner.id, Activity::Watching(Target::Bots(group)));
    }

    pub fn start_replay(&mut self, owner: &Player, record: GameRecord) {
        let stored = record.game;
        let game = self.common.next_game();
        let deal = Deal { board: stored.start, par: stored.par, fresh: false };
        let state = GameState {
            room: self.id(),
            gives_reason: self.allows_help_with(&deal.board),
            replay_of: Some(stored.id),
            assisted: stored.assisted,
            ..GameState::new(game, stored.owner, deal, self.clock_for(owner.id), self.now())
        };
        self.state.games.start(state);
        let (group, _) =
            self.add_bots(Role::Replay { game, log: record.log, next: 0 }, Some(owner), &[], Speed::DEFAULT);
        self.note_shown(group, &deal.board);
        self.enter(owner.id, Activity::Watching(Target::Bots(group)));
    }

    /// Times a group's next move from now, after any change of its controls.
    pub fn wake_bots(&mut self, id: BotGroupId, control: Option<BotControl>) {
        self.common.effects.extend(self.state.bots.wake(id, control, self.common.real).map(Effect::Wake));
    }

    /// What a group's task should do now.
    pub fn bot_task(&mut self, id: BotGroupId, turn: Duration, is_raced: bool) -> BotTask {
        let now = self.now();
        let parting = match self.state.bots.next(id, turn, is_raced, &self.state.games, now) {
            Next::Task(bot_task) => return bot_task,
            Next::PlayBack(game, steps) => {
                let played =
                    self.change_game(game, |game, _| steps.into_iter().all(|step| game.take(step, now)));
                match played {
                    // Its ending goes out with its last move.
                    Some((true, _)) if self.state.bots.get(id).is_some_and(BotGroup::has_played_back) => {
                        return self.bot_task(id, turn, is_raced);
                    }
                    Some((true, _)) => return BotTask::Wait(Some(now.real)),
                    Some((false, _)) | None => None,
                }
            }
            Next::Retire(parting) => parting,
        };
        if let Some(notice) = parting
            && let Some(game) = self.view().game_behind(Target::Bots(id), None)
        {
            self.notify_audience(game.id, &notice);
        }
        self.dismiss(id);
        BotTask::Dismissed
    }

    /// Takes in what a group's bots have thought, and makes their moves on boards that have not changed since.
    pub fn make_moves(&mut self, id: BotGroupId, count: usize, plays: Vec<(BotTurn, Play)>) {
        let may_move = self.state.bots.take_moves(id, count);
        let now = self.now();
        for (bot_turn, play) in plays {
            let game = self.state.games.state(bot_turn.game.id);
            if !game.is_some_and(|game| game.board == bot_turn.game.board && game.mover.id == bot_turn.bot) {
                continue;
            }
            match play {
                Play::Thought(report) => self.note_search(id, &bot_turn.game, *report),
                Play::Moves(moves) if may_move => {
                    self.change_game(bot_turn.game.id, |game, dice| game.play(&moves, dice, now));
                }
                Play::Moves(_) => {}
            }
        }
    }

    /// A search that fails ends its game, unless the board is someone else's.
    fn note_search(&mut self, group: BotGroupId, game: &GameState, report: Report) {
        let now = self.now();
        self.state.bots.note_search_bytes(group, game.mover.id, report.bytes);
        let noted = self.change_game(game.id, |game, _| game.note_search(report, now));
        let Some(failed) =
            noted.and_then(|((), game)| game.search.clone()).filter(|search| search.has_failed())
        else {
            return;
        };
        if game.owner == game.mover {
            self.end_game(game.id);
        } else {
            self.notify_audience(game.id, &Notice::SearchFailed(game.mover.clone(), failed));
            self.dismiss(group);
        }
    }

    /// Ends a search whose memory is needed.
    pub fn crowd_out(&mut self, id: BotGroupId) {
        let games = self.state.bots.get(id).map(|group| group.games(&self.state.games)).unwrap_or_default();
        for game in games.into_iter().cloned().collect::<Vec<_>>() {
            if let Some(mut report) = game.thinking().cloned() {
                report.end(SearchEnd::CrowdedOut);
                self.note_search(id, &game, report);
            }
        }
        self.dismiss(id);
    }

    /// Sends a group away. A board that it took over goes back to an owner who is still watching it.
    pub fn dismiss(&mut self, id: BotGroupId) {
        let Some(group) = self.state.bots.get(id) else { return };
        let games: Vec<GameId> = group.games(&self.state.games).iter().map(|game| game.id).collect();
        let lender = group.owner().and_then(|owner| self.people.members.get(owner.id)).filter(|owner| {
            matches!(group.role(), Role::Takeover)
                && self.view().controlled_bots(owner, self.state.watchers.toured()) == Some(id)
        });
        let lender = lender.map(Member::player).cloned();
        for game in games {
            match &lender {
                Some(owner) => self.give_back(game, owner),
                None => _ = self.end_game(game),
            }
        }
        let Some(group) = self.state.bots.remove(id) else { return };
        self.common.effects.push(Effect::Wake(group.wakeup()));
        for bot in group.bots() {
            self.people.names.release(&bot.player);
            self.forget_player(&bot.player);
            if let Role::Racer(race) = *group.role()
                && let Some(race) = self.state.races.get_mut(race)
            {
                race.note_left(bot.player.id);
            }
        }
        self.release_watchers(Target::Bots(id));
        if let Some(mut comparison) = group.into_comparison() {
            self.conclude(&mut comparison, Vec::new());
        }
    }

    fn give_back(&mut self, game: GameId, owner: &Player) {
        self.state.games.set_mover(game, owner, None);
        self.enter(owner.id, Activity::Playing(game));
        if let Some(connection) = self.people.members.connection_of(owner.id) {
            self.people.connections.set_dealt(connection, Some(game));
        }
    }

    /// A member stops their own group. The reply says what came of it, so nothing else needs to.
    pub fn stop_bots(&mut self, owner: PlayerId, id: BotGroupId) {
        let is_takeover = self.state.bots.get(id).is_some_and(|group| matches!(group.role(), Role::Takeover));
        let is_comparison =
            self.state.bots.get(id).is_some_and(|group| matches!(group.role(), Role::Comparison(_)));
        if !is_takeover && !is_comparison {
            self.set_activity(owner, Activity::Lobby);
        }
        self.dismiss(id);
        if let Some(connection) = self.people.members.connection_of(owner) {
            self.people.connections.set_dealt(connection, None);
        }
    }

    /// Of those that take orders.
    pub(super) fn dismiss_groups(
        &mut self,
        unwanted: impl Fn(&Self, BotGroupId, &BotGroup, &Player) -> bool,
    ) {
        let owned = self.state.bots.iter().filter_map(|(id, group)| Some((id, group, group.owner()?)));
        let ids: Vec<BotGroupId> =
            owned.filter(|&(id, group, owner)| unwanted(self, id, group, owner)).map(|(id, ..)| id).collect();
        for id in ids {
            self.dismiss(id);
        }
    }

    pub fn dismiss_unwatched_bots(&mut self) {
        self.dismiss_groups(|room, id, group, owner| {
            if let Some(owner) = room.people.members.get(owner.id)
                && owner.away_since().is_some_and(|since| room.now().lesson < since + RELOAD_GRACE)
                && room.view().controlled_bots(owner, None) == Some(id)
            {
                return false;
            }
            let toured = room.state.watchers.toured().map(Target::Game);
            let is_watched =
                |target: Target| room.state.watchers.is_followed(target) || toured == Some(target);
            !is_watched(Target::Bots(id)) && !group.targets(&room.state.games).into_iter().any(is_watched)
        });
    }
}

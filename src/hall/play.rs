//! The verbs for play: games, the bots that move in them, and the teacher's switches.

use std::{sync::Arc, time::Duration};

use super::{
    Activity, BotControl, BotTask, BotTurn, Cost, Effect, Event, Hall, Member, Notice, Outcome, Refusal,
    Showing, Switch, Target,
    bots::{BotGroup, HouseBot, Next, Role},
};
use crate::{
    game::{
        BotGroupId, Clock, Game, GameId, GameRecord, GameState, Nature, Pace, Player, PlayerId, RaceId,
        Snapshot,
    },
    puzzle::{Board, Deal, Dice},
    search::{Ending, Report},
    strategy::{Play, Speed, Strategy},
};

/// How long a bot waits for an owner who has dropped, so that reloading the page does not end it.
const RELOAD_GRACE: Duration = Duration::from_secs(5);

/// Whose par is being searched for.
#[derive(Debug, Clone, Copy)]
pub enum Subject {
    Game(GameId),
    Race(RaceId),
}

impl Hall {
    /// What a teacher starts goes on in a pause.
    pub(super) fn clock_for(&self, member: PlayerId) -> Clock {
        if self.is_teacher(member) { Clock::Real } else { Clock::Lesson }
    }

    /// Starts a member's game. A board that is already solved ends at once.
    pub fn start_game(&mut self, player: &Player, deal: Deal) -> Arc<Snapshot> {
        let game = self.open_game(player, deal, self.clock_for(player.id), None);
        self.seek_par(player.id, Subject::Game(game.id));
        game
    }

    /// Sits a member or a house bot down to a new game.
    pub(super) fn open_game(
        &mut self,
        player: &Player,
        deal: Deal,
        clock: Clock,
        race: Option<RaceId>,
    ) -> Arc<Snapshot> {
        let id = self.games.next_number();
        let search = self.bots.first_report(player.id, deal.board).map(Arc::new);
        let pace = race.and_then(|race| self.races.get(race)?.rules().pace).map(Pace::per_second);
        let state =
            GameState { race, search, pace, ..GameState::new(id, player.clone(), deal, clock, self.now()) };
        let first = self.games.insert(Game::new(state));
        self.enter(player.id, race.map_or(Activity::Playing(id), |race| Activity::Racing(race, Some(id))));
        self.wake_followers(player.id);
        if self.is_student(player.id) {
            self.class.note_start(&first);
        }
        if let Some(scoreboard) = race.and_then(|race| self.scoreboard_mut(race)) {
            scoreboard.note(&first);
        }
        self.change_game(id, |_, _| ()).map_or(first, |((), game)| game)
    }

    pub fn is_student(&self, player: PlayerId) -> bool {
        self.members.get(player).is_some() && !self.is_teacher(player)
    }

    fn wake_followers(&mut self, player: PlayerId) {
        self.watchers.note_new_game(player);
        for follower in self.watchers.following(Target::Player(player)) {
            self.connections.wake(follower);
        }
    }

    /// The one way that a game changes: it is noted for the class and its race, watchers are woken, and a win ends it.
    pub fn change_game<T>(
        &mut self,
        id: GameId,
        change: impl FnOnce(&mut Game, &mut Dice) -> T,
    ) -> Option<(T, Arc<Snapshot>)> {
        let was_assisted = self.games.state(id)?.assisted;
        let (outcome, is_news) = self.games.change(id, |game| change(game, &mut self.dice))?;
        let game = self.games.get(id)?;
        if game.state().board.is_solved() {
            return Some((outcome, self.end_game(id)?));
        }
        let game = game.snapshot();
        self.class.note_change(&game);
        if game.assisted && !was_assisted && self.is_student(game.owner.id) {
            self.class.note_help(&game.owner, &game.start);
        }
        if is_news {
            self.spread(&game);
        }
        Some((outcome, game))
    }

    fn spread(&mut self, game: &Arc<Snapshot>) {
        let wakeups = self.watchers.wake_audience(game.id);
        if !wakeups.is_empty() {
            self.effects.push(Effect::ShowMove(wakeups));
        }
        if let Some(scoreboard) = game.race.and_then(|race| self.scoreboard_mut(race)) {
            scoreboard.note(game);
        }
    }

    pub(super) fn end_game(&mut self, id: GameId) -> Option<Arc<Snapshot>> {
        let ending = self.games.end(id, self.now())?;
        let last = ending.last;
        self.spread(&last);
        self.watchers.forget_game(id);
        self.release_watchers(Target::Game(id));
        if self.members.get(last.mover.id).is_some_and(|member| member.activity().game() == Some(id)) {
            let next = last.race.map_or(Activity::Lobby, |race| Activity::Watching(Target::Race(race)));
            self.set_activity(last.mover.id, next);
        }
        self.class.note_ending(&last, &ending.illegal_moves);
        if last.is_worth_storing() {
            self.outcomes.push(Outcome::Game(Box::new(ending.record)));
        }
        Some(last)
    }

    pub(super) fn notify_audience(&mut self, game: GameId, notice: &Notice) {
        for viewer in self.watchers.audience(game) {
            self.connections.tell(viewer, Event::Notice(notice.clone()));
        }
    }

    /// The first board of a game or race whose par is worth searching for now.
    pub fn lacks_par(&self, subject: Subject) -> Option<Board> {
        match subject {
            Subject::Game(game) => {
                let game = self.games.state(game)?;
                let is_wanted = game.solvable && game.par.is_none() && !self.members.is_away(game.mover.id);
                if is_wanted { Some(game.start) } else { None }
            }
            Subject::Race(race) => {
                let deal = self.view().scoreboard(race)?.deal();
                if deal.par.is_none() { Some(deal.board) } else { None }
            }
        }
    }

    /// Someone who starts boards faster than they can be solved plays them without par.
    pub(super) fn seek_par(&mut self, asker: PlayerId, subject: Subject) {
        if let Some(board) = self.lacks_par(subject)
            && let Some(connection) = self.members.connection_of(asker)
            && self.charge(connection, Cost::Search).is_ok()
            && let Some(connection) = self.connections.get(connection)
        {
            self.effects.push(Effect::FindPar(subject, Box::new(board), connection.quota_owner()));
        }
    }

    pub fn set_par(&mut self, subject: Subject, board: Board, par: u32) {
        // A contest may have gone on to another board meanwhile.
        if matches!(subject, Subject::Race(_)) && self.lacks_par(subject) != Some(board) {
            return;
        }
        let games = match subject {
            Subject::Game(game) => vec![game],
            Subject::Race(race) => {
                let Some(scoreboard) = self.scoreboard_mut(race) else { return };
                scoreboard.set_par(par);
                scoreboard.games()
            }
        };
        for game in games {
            if let Some(((), game)) = self.change_game(game, |game, _| game.revise().par = Some(par)) {
                self.tell(game.mover.id, Event::Par(game));
            }
        }
    }

    /// Sends away whatever must give way, so that `starter` can have `count` more groups.
    pub fn make_room_for_bots(&mut self, starter: &Player, count: usize) -> Result<(), Refusal> {
        for group in self.bots.make_room(starter, count)? {
            self.dismiss(group);
        }
        Ok(())
    }

    pub(super) fn add_bots(
        &mut self,
        role: Role,
        starter: Option<&Player>,
        strategies: &[Strategy],
        speed: Speed,
    ) -> (BotGroupId, Vec<Player>) {
        let origin = starter.map(Player::origin).unwrap_or_default();
        let mut bots = Vec::new();
        for &strategy in strategies {
            let name = self.names.numbered(&strategy.to_string(), 1, &mut self.dice);
            bots.push(HouseBot {
                player: self.names.enrol(&name, Nature::HouseBot, origin),
                strategy,
                bytes: 0,
            });
        }
        let players = bots.iter().map(|bot| bot.player.clone()).collect();
        let group = BotGroup::new(role, starter.cloned(), bots, speed, self.now().real);
        let wakeup = group.wakeup();
        let id = self.bots.insert(group);
        self.effects.push(Effect::RunBots(id, wakeup));
        (id, players)
    }

    /// Whatever a student starts that shows the way on the assigned board goes on their record.
    pub(super) fn note_shown(&mut self, group: BotGroupId, board: &Board) {
        if let Some(group) =
            self.bots.get(group).filter(|group| group.shows_the_way() && !group.is_teachers())
            && let Some(starter) = group.starter()
        {
            self.class.note_help(starter, board);
        }
    }

    pub fn add_resident(&mut self, strategy: Strategy) {
        self.add_bots(Role::Resident, None, &[strategy], Speed::DEFAULT);
    }

    pub fn deal_to_resident(&mut self, group: BotGroupId, deal: Deal) {
        if let Some(bot) = self.bots.get(group).and_then(|group| group.bots().first()) {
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
            let search = self.games.state(game).and_then(|game| self.bots.first_report(bot.id, game.board));
            self.games.set_mover(game, &bot, search);
        }
        self.enter(owner.id, Activity::Watching(Target::Bots(group)));
    }

    pub fn start_replay(&mut self, owner: &Player, record: GameRecord) {
        let stored = record.game;
        let game = self.games.next_number();
        let deal = Deal { board: stored.start, par: stored.par, fresh: false };
        let state = GameState {
            replay_of: Some(stored.id),
            assisted: stored.assisted,
            ..GameState::new(game, stored.owner, deal, self.clock_for(owner.id), self.now())
        };
        self.games.insert(Game::new(state));
        let (group, _) =
            self.add_bots(Role::Replay { game, log: record.log, next: 0 }, Some(owner), &[], Speed::DEFAULT);
        self.note_shown(group, &deal.board);
        self.enter(owner.id, Activity::Watching(Target::Bots(group)));
    }

    /// Times a group's next move from now, after any change of its controls.
    pub fn wake_bots(&mut self, id: BotGroupId, control: Option<BotControl>) {
        self.effects.extend(self.bots.wake(id, control, self.class.now().real).map(Effect::Wake));
    }

    /// What a group's task should do now.
    pub fn bot_task(&mut self, id: BotGroupId) -> BotTask {
        let now = self.now();
        let parting = match self.bots.next(id, &self.games, &self.races, &self.class) {
            Next::BotTask(bot_task) => return bot_task,
            Next::PlayBack(game, steps) => {
                let played =
                    self.change_game(game, |game, _| steps.into_iter().all(|step| game.take(step, now)));
                match played {
                    // Its ending goes out with its last move.
                    Some((true, _)) if self.bots.get(id).is_some_and(BotGroup::has_played_back) => {
                        return self.bot_task(id);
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
        let may_move = self.bots.take_moves(id, count);
        let now = self.now();
        for (bot_turn, play) in plays {
            let game = self.games.state(bot_turn.game.id);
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
        while let Some(group) = self.bots.crowded_out() {
            self.crowd_out(group);
        }
    }

    /// A search that fails ends its game, unless the board is someone else's.
    fn note_search(&mut self, group: BotGroupId, game: &GameState, report: Report) {
        let now = self.now();
        self.bots.note_search_bytes(group, game.mover.id, report.bytes);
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

    fn crowd_out(&mut self, id: BotGroupId) {
        let games = self.bots.get(id).map(|group| group.games(&self.games)).unwrap_or_default();
        for game in games.into_iter().cloned().collect::<Vec<_>>() {
            if let Some(mut report) = game.thinking().cloned() {
                report.end(Ending::CrowdedOut);
                self.note_search(id, &game, report);
            }
        }
        self.dismiss(id);
    }

    /// Sends a group away. A board that it took over goes back to an owner who is still watching it.
    pub fn dismiss(&mut self, id: BotGroupId) {
        let Some(group) = self.bots.get(id) else { return };
        let games: Vec<GameId> = group.games(&self.games).iter().map(|game| game.id).collect();
        let lender = group.owner().and_then(|owner| self.members.get(owner.id)).filter(|owner| {
            matches!(group.role(), Role::Takeover)
                && self.view().controlled_bots(owner, self.watchers.toured()) == Some(id)
        });
        let lender = lender.map(Member::player).cloned();
        for game in games {
            match &lender {
                Some(owner) => self.give_back(game, owner),
                None => _ = self.end_game(game),
            }
        }
        let Some(group) = self.bots.remove(id) else { return };
        self.effects.push(Effect::Wake(group.wakeup()));
        for bot in group.bots() {
            self.forget_player(&bot.player);
            if let Role::Racer(race) = *group.role()
                && let Some(race) = self.races.get_mut(race)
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
        self.games.set_mover(game, owner, None);
        self.enter(owner.id, Activity::Playing(game));
        if let Some(connection) = self.members.connection_of(owner.id) {
            self.connections.set_dealt(connection, Some(game));
        }
    }

    /// A member stops their own group. The reply says what came of it, so nothing else needs to.
    pub fn stop_bots(&mut self, owner: PlayerId, id: BotGroupId) {
        let is_takeover = self.bots.get(id).is_some_and(|group| matches!(group.role(), Role::Takeover));
        let is_comparison =
            self.bots.get(id).is_some_and(|group| matches!(group.role(), Role::Comparison(_)));
        if !is_takeover && !is_comparison {
            self.set_activity(owner, Activity::Lobby);
        }
        self.dismiss(id);
        if let Some(connection) = self.members.connection_of(owner) {
            self.connections.set_dealt(connection, None);
        }
    }

    /// Of those that take orders.
    fn dismiss_groups(&mut self, unwanted: impl Fn(&Self, BotGroupId, &BotGroup, &Player) -> bool) {
        let owned = self.bots.iter().filter_map(|(id, group)| Some((id, group, group.owner()?)));
        let ids: Vec<BotGroupId> =
            owned.filter(|&(id, group, owner)| unwanted(self, id, group, owner)).map(|(id, ..)| id).collect();
        for id in ids {
            self.dismiss(id);
        }
    }

    pub(super) fn dismiss_unwatched_bots(&mut self) {
        self.dismiss_groups(|hall, id, group, owner| {
            if let Some(owner) = hall.members.get(owner.id)
                && owner.away_since().is_some_and(|since| hall.now().lesson < since + RELOAD_GRACE)
                && hall.view().controlled_bots(owner, None) == Some(id)
            {
                return false;
            }
            let toured = hall.watchers.toured().map(Target::Game);
            let is_watched = |target: Target| hall.watchers.is_followed(target) || toured == Some(target);
            !is_watched(Target::Bots(id)) && !group.targets(&hall.games).into_iter().any(is_watched)
        });
    }

    /// Stops what students are being shown that they could not start now. A race is not taken from under them.
    pub(super) fn enforce_switches(&mut self) {
        self.dismiss_groups(|hall, _, group, owner| {
            let strategies = group.strategies();
            let showing = if group.is_replay() {
                let of_assigned_board = group
                    .games(&hall.games)
                    .iter()
                    .any(|game| hall.class.is_assigned(&game.start, owner.person()));
                Showing::Replay { of_assigned_board }
            } else {
                Showing::Bots(&strategies)
            };
            !group.is_teachers() && showing.forbidden_by(hall.class.switches()).is_some()
        });
    }

    pub fn set_switch(&mut self, switch: Switch, on: bool) {
        if !self.class.set_switch(switch, on) {
            return;
        }
        let notice = Notice::Switched { switch, on };
        match switch {
            Switch::Door => {
                let outside = self.members.iter().filter(|member| member.activity() == Activity::Outside);
                for member in outside.map(Member::id).collect::<Vec<_>>() {
                    self.set_activity(member, Activity::Lobby);
                    self.notify(member, notice.clone());
                }
                return;
            }
            Switch::Play => self.show_clocks_anew(),
            Switch::Hints => {
                self.games.give_reasons(on);
                self.enforce_switches();
            }
            Switch::Bots => self.enforce_switches(),
            Switch::Chat | Switch::Names | Switch::Races => {}
        }
        self.notify_students(notice);
    }

    fn show_clocks_anew(&mut self) {
        self.games.redraw_all();
        for race in self.races.ids().into_iter().chain(self.bots.comparison_ids()) {
            if let Some(scoreboard) = self.scoreboard_mut(race) {
                scoreboard.touch();
            }
        }
    }
}

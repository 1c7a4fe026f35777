//! The verbs for play: games, the bots that move in them, and the teacher's switches.

use std::{sync::Arc, time::Duration};

use super::{
    Activity, Cost, Effect, Event, Hall, Hand, Member, Notice, Orders, Outcome, Refusal, Showing, Steer,
    Switch, Target,
    bots::{Crew, HouseBot, Next, Role},
};
use crate::{
    game::{
        Clock, CrewId, Game, GameId, GameRecord, GameState, Nature, Pace, Player, PlayerId, RaceId, Snapshot,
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
            self.connections.ring(follower);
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
        let bells = self.watchers.wake_audience(game.id);
        if !bells.is_empty() {
            self.effects.push(Effect::ShowMove(bells));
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
                let deal = self.floor().scoreboard(race)?.deal();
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
            self.effects.push(Effect::FindPar(subject, Box::new(board), connection.holder()));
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

    /// Sends away whatever must give way, so that `starter` can have `count` more crews.
    pub fn make_room_for_bots(&mut self, starter: &Player, count: usize) -> Result<(), Refusal> {
        for crew in self.bots.make_room(starter, count)? {
            self.dismiss(crew);
        }
        Ok(())
    }

    pub(super) fn hire(
        &mut self,
        role: Role,
        starter: Option<&Player>,
        strategies: &[Strategy],
        speed: Speed,
    ) -> (CrewId, Vec<Player>) {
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
        let crew = Crew::new(role, starter.cloned(), bots, speed, self.now().real);
        let bell = crew.bell();
        let id = self.bots.insert(crew);
        self.effects.push(Effect::RunCrew(id, bell));
        (id, players)
    }

    /// Whatever a student starts that shows the way on the assigned board goes on their record.
    pub(super) fn note_shown(&mut self, crew: CrewId, board: &Board) {
        if let Some(crew) = self.bots.get(crew).filter(|crew| crew.shows_the_way() && !crew.is_teachers())
            && let Some(starter) = crew.starter()
        {
            self.class.note_help(starter, board);
        }
    }

    pub fn hire_resident(&mut self, strategy: Strategy) {
        self.hire(Role::Resident, None, &[strategy], Speed::DEFAULT);
    }

    pub fn deal_to_resident(&mut self, crew: CrewId, deal: Deal) {
        if let Some(bot) = self.bots.get(crew).and_then(|crew| crew.bots().first()) {
            self.open_game(&bot.player.clone(), deal, Clock::Real, None);
        }
    }

    /// Starts a bot on a board, and has its owner watch it.
    pub fn start_bot(&mut self, owner: &Player, strategy: Strategy, speed: Speed, deal: Deal) {
        let (crew, bots) = self.hire(Role::Demo, Some(owner), &[strategy], speed);
        for bot in bots {
            let game = self.open_game(&bot, deal, self.clock_for(owner.id), None);
            self.seek_par(owner.id, Subject::Game(game.id));
        }
        self.note_shown(crew, &deal.board);
        self.enter(owner.id, Activity::Watching(Target::Crew(crew)));
    }

    /// Hands a member's game, as it stands, to a new bot that the member then watches.
    pub fn hand_over(&mut self, owner: &Player, game: GameId, strategy: Strategy, speed: Speed) {
        self.change_game(game, |game, _| game.amend().assisted = true);
        let (crew, bots) = self.hire(Role::Takeover, Some(owner), &[strategy], speed);
        for bot in bots {
            let search = self.games.state(game).and_then(|game| self.bots.first_report(bot.id, game.board));
            self.games.set_mover(game, &bot, search);
        }
        self.enter(owner.id, Activity::Watching(Target::Crew(crew)));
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
        let (crew, _) =
            self.hire(Role::Replay { game, log: record.log, next: 0 }, Some(owner), &[], Speed::DEFAULT);
        self.note_shown(crew, &deal.board);
        self.enter(owner.id, Activity::Watching(Target::Crew(crew)));
    }

    /// Times a crew's next move from now, after any change of its controls.
    pub fn wake_crew(&mut self, id: CrewId, steer: Option<Steer>) {
        self.effects.extend(self.bots.wake(id, steer, self.class.now().real).map(Effect::Ring));
    }

    /// What a crew's task should do now.
    pub fn orders(&mut self, id: CrewId) -> Orders {
        let now = self.now();
        let parting = match self.bots.next(id, &self.games, &self.races, &self.class) {
            Next::Orders(orders) => return orders,
            Next::PlayBack(game, steps) => {
                let played =
                    self.change_game(game, |game, _| steps.into_iter().all(|step| game.take(step, now)));
                match played {
                    // Its ending goes out with its last move.
                    Some((true, _)) if self.bots.get(id).is_some_and(Crew::has_played_back) => {
                        return self.orders(id);
                    }
                    Some((true, _)) => return Orders::Wait(Some(now.real)),
                    Some((false, _)) | None => None,
                }
            }
            Next::Retire(parting) => parting,
        };
        if let Some(notice) = parting
            && let Some(game) = self.floor().game_behind(Target::Crew(id), None)
        {
            self.notify_audience(game.id, &notice);
        }
        self.dismiss(id);
        Orders::Dismissed
    }

    /// Takes in what a crew's bots have thought, and makes their moves on boards that have not changed since.
    pub fn make_moves(&mut self, id: CrewId, count: usize, plays: Vec<(Hand, Play)>) {
        let may_move = self.bots.take_moves(id, count);
        let now = self.now();
        for (hand, play) in plays {
            let game = self.games.state(hand.game.id);
            if !game.is_some_and(|game| game.board == hand.game.board && game.mover.id == hand.bot) {
                continue;
            }
            match play {
                Play::Thought(report) => self.note_search(id, &hand.game, *report),
                Play::Moves(moves) if may_move => {
                    self.change_game(hand.game.id, |game, dice| game.play(&moves, dice, now));
                }
                Play::Moves(_) => {}
            }
        }
        while let Some(crew) = self.bots.crowded_out() {
            self.crowd_out(crew);
        }
    }

    /// A search that fails ends its game, unless the board is someone else's.
    fn note_search(&mut self, crew: CrewId, game: &GameState, report: Report) {
        let now = self.now();
        self.bots.note_search_bytes(crew, game.mover.id, report.bytes);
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
            self.dismiss(crew);
        }
    }

    fn crowd_out(&mut self, id: CrewId) {
        let games = self.bots.get(id).map(|crew| crew.games(&self.games)).unwrap_or_default();
        for game in games.into_iter().cloned().collect::<Vec<_>>() {
            if let Some(mut report) = game.thinking().cloned() {
                report.end(Ending::CrowdedOut);
                self.note_search(id, &game, report);
            }
        }
        self.dismiss(id);
    }

    /// Sends a crew away. A board that it took over goes back to an owner who is still watching it.
    pub fn dismiss(&mut self, id: CrewId) {
        let Some(crew) = self.bots.get(id) else { return };
        let games: Vec<GameId> = crew.games(&self.games).iter().map(|game| game.id).collect();
        let lender = crew.owner().and_then(|owner| self.members.get(owner.id)).filter(|owner| {
            matches!(crew.role(), Role::Takeover)
                && self.floor().steered_crew(owner, self.watchers.toured()) == Some(id)
        });
        let lender = lender.map(Member::player).cloned();
        for game in games {
            match &lender {
                Some(owner) => self.give_back(game, owner),
                None => _ = self.end_game(game),
            }
        }
        let Some(crew) = self.bots.remove(id) else { return };
        self.effects.push(Effect::Ring(crew.bell()));
        for bot in crew.bots() {
            self.forget_player(&bot.player);
            if let Role::Racer(race) = *crew.role()
                && let Some(race) = self.races.get_mut(race)
            {
                race.note_left(bot.player.id);
            }
        }
        self.release_watchers(Target::Crew(id));
        if let Some(mut comparison) = crew.into_comparison() {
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

    /// A member stops their own crew. The reply says what came of it, so nothing else needs to.
    pub fn stop_crew(&mut self, owner: PlayerId, id: CrewId) {
        let is_takeover = self.bots.get(id).is_some_and(|crew| matches!(crew.role(), Role::Takeover));
        let is_comparison = self.bots.get(id).is_some_and(|crew| matches!(crew.role(), Role::Comparison(_)));
        if !is_takeover && !is_comparison {
            self.set_activity(owner, Activity::Lobby);
        }
        self.dismiss(id);
        if let Some(connection) = self.members.connection_of(owner) {
            self.connections.set_dealt(connection, None);
        }
    }

    /// Of those that take orders.
    fn dismiss_crews(&mut self, unwanted: impl Fn(&Self, CrewId, &Crew, &Player) -> bool) {
        let owned = self.bots.iter().filter_map(|(id, crew)| Some((id, crew, crew.owner()?)));
        let ids: Vec<CrewId> =
            owned.filter(|&(id, crew, owner)| unwanted(self, id, crew, owner)).map(|(id, ..)| id).collect();
        for id in ids {
            self.dismiss(id);
        }
    }

    pub(super) fn dismiss_unwatched_crews(&mut self) {
        self.dismiss_crews(|hall, id, crew, owner| {
            if let Some(owner) = hall.members.get(owner.id)
                && owner.away_since().is_some_and(|since| hall.now().lesson < since + RELOAD_GRACE)
                && hall.floor().steered_crew(owner, None) == Some(id)
            {
                return false;
            }
            let toured = hall.watchers.toured().map(Target::Game);
            let is_watched = |target: Target| hall.watchers.is_followed(target) || toured == Some(target);
            !is_watched(Target::Crew(id)) && !crew.targets(&hall.games).into_iter().any(is_watched)
        });
    }

    /// Stops what students are being shown that they could not start now. A race is not taken from under them.
    pub(super) fn enforce_switches(&mut self) {
        self.dismiss_crews(|hall, _, crew, owner| {
            let strategies = crew.strategies();
            let showing = if crew.is_replay() {
                let of_assigned_board = crew
                    .games(&hall.games)
                    .iter()
                    .any(|game| hall.class.is_assigned(&game.start, owner.person()));
                Showing::Replay { of_assigned_board }
            } else {
                Showing::Bots(&strategies)
            };
            !crew.is_teachers() && showing.forbidden_by(hall.class.switches()).is_some()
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

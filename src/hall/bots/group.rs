//! A bot group is what one set of controls drives: one bot, several bots in step, or a replay.

use std::{sync::Arc, time::Duration};

use super::{Due, Pacing};
use crate::{
    bot::strategy::{Shows, Speed, Strategy},
    game::{GameId, GameState, MoveLog, Now, Player, PlayerId, QuotaOwner, RaceId, Snapshot, Step, Time},
    hall::{Notice, Wakeup, games::Games, races::Scoreboard},
    puzzle::search::SearchEnd,
    session::{Controls, Place, Target},
};

const BETWEEN_GAMES: Duration = Duration::from_secs(3);
/// How often a group that is held up checks whether it may go on.
const RECHECK: Duration = Duration::from_millis(500);
/// The most expansions a second at which watchers are shown every step of a search.
const SLOW: f64 = 10.0;
const REPLAY_BATCH: usize = 2000;

#[derive(Debug)]
pub enum Role {
    /// The bot plays one game, for as long as someone watches.
    Demo,
    /// The bot plays its owner's board, which goes back to the owner if the bot stops.
    Takeover,
    /// Several bots play one board, in step.
    Comparison(Box<Scoreboard>),
    /// The group plays a stored game's log back.
    Replay {
        game: GameId,
        log: MoveLog,
        next: usize,
    },
    Racer(RaceId),
    /// The server's own bot plays game after game.
    Resident,
}

#[derive(Debug)]
pub struct HouseBot {
    pub player: Player,
    pub strategy: Strategy,
    /// The bytes of memory that the bot's search holds.
    pub bytes: usize,
}

/// A request to choose one bot's next moves.
#[derive(Debug)]
pub struct BotTurn {
    pub bot: PlayerId,
    pub strategy: Strategy,
    pub game: Arc<Snapshot>,
    /// How many moves to make, or boards to expand.
    pub count: usize,
    pub shows: Shows,
}

/// What a group's task is to do now.
#[derive(Debug)]
pub enum BotTask {
    Dismissed,
    /// The task waits until this time, if there is one, or until it is woken.
    Wait(Option<Time>),
    /// The task plays each turn. The group takes this many steps, though a searcher that is done may make fewer moves.
    Move(usize, Vec<BotTurn>),
    /// The task works out a fair speed for a searcher in a race.
    Rehearse(BotTurn),
    /// A resident needs a new board.
    Deal(Strategy),
}

/// A group's next step, which either its task or the hall carries out.
#[derive(Debug)]
pub enum GroupStep {
    Task(BotTask),
    PlayBack(GameId, Vec<Step>),
    /// The group is finished. The notice, if there is one, tells its watchers why.
    Retire(Option<Notice>),
}

#[derive(Debug)]
pub struct BotGroup {
    pub(super) role: Role,
    /// The player who started the group, or `None` for a resident bot.
    starter: Option<Player>,
    /// A teacher's group heeds neither the pause nor the switches.
    by_teacher: bool,
    pub(super) bots: Vec<HouseBot>,
    pub(super) pacing: Pacing,
    wakeup: Arc<Wakeup>,
}

impl BotGroup {
    pub fn new(role: Role, starter: Option<Player>, bots: Vec<HouseBot>, speed: Speed, now: Time) -> Self {
        let by_teacher = starter.as_ref().is_some_and(|starter| starter.quota_owner() == QuotaOwner::Teacher);
        Self { role, starter, by_teacher, bots, pacing: Pacing::new(speed, now), wakeup: Arc::default() }
    }

    pub fn role(&self) -> &Role {
        &self.role
    }

    pub fn into_comparison(self) -> Option<Box<Scoreboard>> {
        if let Role::Comparison(scoreboard) = self.role { Some(scoreboard) } else { None }
    }

    pub fn starter(&self) -> Option<&Player> {
        self.starter.as_ref()
    }

    /// Returns the player who may control the group. Nobody controls a bot in a race.
    pub fn owner(&self) -> Option<&Player> {
        if matches!(self.role, Role::Racer(_)) { None } else { self.starter() }
    }

    pub fn is_teachers(&self) -> bool {
        self.by_teacher
    }

    /// Returns whose quota of bots the group counts against, or `None` for the server's own resident bots.
    pub fn quota_owner(&self) -> Option<QuotaOwner> {
        if self.by_teacher { Some(QuotaOwner::Teacher) } else { self.starter().map(Player::quota_owner) }
    }

    pub fn bots(&self) -> &[HouseBot] {
        &self.bots
    }

    pub fn strategies(&self) -> Vec<Strategy> {
        self.bots.iter().map(|bot| bot.strategy).collect()
    }

    pub fn controls(&self) -> Controls {
        self.pacing.controls()
    }

    pub fn wakeup(&self) -> Arc<Wakeup> {
        self.wakeup.clone()
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.role, Role::Replay { .. })
    }

    pub fn has_played_back(&self) -> bool {
        matches!(&self.role, Role::Replay { log, next, .. } if *next >= log.bytes.len())
    }

    pub fn shows_the_way(&self) -> bool {
        self.is_replay() || self.bots.iter().any(|bot| bot.strategy.shows_the_way())
    }

    /// Returns the group's games that are still in play.
    pub fn games<'a>(&self, games: &'a Games) -> Vec<&'a GameState> {
        match self.role {
            Role::Replay { game, .. } => games.state(game).into_iter().collect(),
            Role::Demo | Role::Takeover | Role::Comparison(_) | Role::Racer(_) | Role::Resident => {
                self.bots.iter().filter_map(|bot| games.current_of(bot.player.id)).collect()
            }
        }
    }

    /// Returns the place under which `who` lists one of the group's bots.
    pub fn place_of(&self, bot: &HouseBot, games: &Games) -> Place {
        match games.latest_of(bot.player.id) {
            Some(game) if !game.is_over() => Place::Playing,
            Some(game) if game.race.is_some() => Place::Watching,
            None if matches!(self.role, Role::Racer(_)) => Place::Waiting,
            Some(_) | None => Place::Lobby,
        }
    }

    /// Returns the targets by which this group can be watched, other than its own number.
    pub fn targets(&self, games: &Games) -> Vec<Target> {
        let mut targets: Vec<Target> = self.bots.iter().map(|bot| Target::Player(bot.player.id)).collect();
        targets.extend(self.games(games).iter().map(|game| Target::Game(game.id)));
        if let Role::Comparison(scoreboard) = &self.role {
            targets.push(Target::Race(scoreboard.id()));
        }
        targets
    }

    pub(super) fn next(&mut self, turn: Duration, is_raced: bool, games: &Games, now: Now) -> GroupStep {
        let Some(&first) = self.games(games).first() else { return self.without_a_game(games, now.real) };
        if !first.solvable && !self.is_replay() && first.thinking().is_none() {
            return GroupStep::Retire(Some(Notice::BotAtDeadEnd(first.mover.clone())));
        }
        if let Role::Replay { log, .. } = &self.role
            && self.has_played_back()
        {
            return GroupStep::Retire(if log.truncated { Some(Notice::ReplayCut) } else { None });
        }
        if is_raced || self.waits_out_pause(first, now) {
            self.pacing.restart(now.real);
            return GroupStep::Task(BotTask::Wait(Some(now.real + RECHECK)));
        }
        if self.controls().speed == Speed::Fair
            && let Some(bot_turn) = self.bot_turns(0, games, now).pop()
        {
            return GroupStep::Task(BotTask::Rehearse(bot_turn));
        }
        let lacks_detail = |game: &&GameState| game.thinking().is_some_and(|search| search.detail.is_none());
        if self.shows() == Shows::EveryStep && self.games(games).iter().any(lacks_detail) {
            return GroupStep::Task(BotTask::Move(0, self.bot_turns(0, games, now)));
        }
        let batch =
            self.bots.iter().map(|bot| bot.strategy.batch(&first.board)).min().unwrap_or(REPLAY_BATCH);
        match self.pacing.due(batch, turn, now.real) {
            Due::Never => GroupStep::Task(BotTask::Wait(None)),
            Due::At(time) => GroupStep::Task(BotTask::Wait(Some(time))),
            Due::Moves(count) => self.moves(count, games, now),
        }
    }

    fn shows(&self) -> Shows {
        match self.controls() {
            _ if matches!(self.role, Role::Racer(_)) => Shows::Nothing,
            Controls { paused: true, .. } | Controls { speed: Speed::PerSecond(..=SLOW), .. } => {
                Shows::EveryStep
            }
            Controls { .. } => Shows::Path,
        }
    }

    fn without_a_game(&self, games: &Games, now: Time) -> GroupStep {
        match (&self.role, self.bots.first()) {
            (Role::Racer(_), _) => GroupStep::Task(BotTask::Wait(None)),
            (Role::Resident, Some(bot)) => {
                let rested = self.pacing.last_move() + BETWEEN_GAMES;
                if now >= rested || games.latest_of(bot.player.id).is_none() {
                    return GroupStep::Task(BotTask::Deal(bot.strategy));
                }
                GroupStep::Task(BotTask::Wait(Some(rested)))
            }
            (Role::Resident, None)
            | (Role::Demo | Role::Takeover | Role::Comparison(_) | Role::Replay { .. }, _) => {
                GroupStep::Retire(None)
            }
        }
    }

    fn waits_out_pause(&self, game: &GameState, now: Now) -> bool {
        now.is_stopped(game.clock) && (!self.by_teacher || matches!(self.role, Role::Racer(_)))
    }

    fn moves(&mut self, count: usize, games: &Games, now: Now) -> GroupStep {
        if let Role::Replay { game, log, next } = &mut self.role {
            self.pacing.take_moves(count);
            let steps = (*next..*next + count).map_while(|index| log.get(index)).collect();
            *next += count;
            return GroupStep::PlayBack(*game, steps);
        }
        GroupStep::Task(BotTask::Move(count, self.bot_turns(count, games, now)))
    }

    fn bot_turns(&self, count: usize, games: &Games, now: Now) -> Vec<BotTurn> {
        let mut bot_turns = Vec::new();
        for HouseBot { player, strategy, .. } in &self.bots {
            if let Some(game) = games.current_of(player.id).and_then(|game| games.snapshot(game.id)) {
                let most = self.most_moves(&game, now).min(game.moves_allowed(now));
                let count = if game.thinking().is_some() { count } else { count.min(most) };
                bot_turns.push(BotTurn {
                    bot: player.id,
                    strategy: *strategy,
                    game,
                    count,
                    shows: self.shows(),
                });
            }
        }
        bot_turns
    }

    /// Caps a searcher's moves once it has found a solution, so that it plays slowly enough to be watched.
    fn most_moves(&self, game: &GameState, now: Now) -> usize {
        let Some(SearchEnd::Found(moves)) = game.search.as_ref().and_then(|search| search.ending) else {
            return usize::MAX;
        };
        let Controls { speed, paused } = self.controls();
        match speed.for_playing(moves) {
            slower @ Speed::PerSecond(rate) if slower != speed && !paused => {
                (game.idle(now).as_secs_f64() * rate).min((rate / 10.0).ceil()) as usize
            }
            Speed::PerSecond(_) | Speed::Max | Speed::Fair => usize::MAX,
        }
    }

    pub(super) fn search_bytes(&self) -> usize {
        self.bots.iter().map(|bot| bot.bytes).sum()
    }
}

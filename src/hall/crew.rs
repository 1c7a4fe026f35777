//! House bots and replays. A crew is what one set of controls drives: one bot, three in step, or a stored game.
//!
//! The hall keeps the time and says when to move. The crew's task chooses the moves, outside the lock.

use std::{sync::Arc, time::Duration};

use super::{Bell, Effect, Farewell, Hall, RaceKind, Refusal, State, Target};
use crate::{
    game::{CrewId, GameId, GameRecord, MoveLog, RaceId, SeatId, Snapshot, Time},
    protocol::ErrorCode,
    puzzle::{Board, Deal, MoveWord},
    strategy::{Speed, Strategy},
    text,
};

const MAX_CREWS: usize = 600;
/// The most moves that one bot makes under one lock.
const BATCH: usize = 2000;
/// Crews at full speed take turns of this length, so together they use the same small share of a core.
const TURN: Duration = Duration::from_millis(1);
/// Faster bots make several moves at once, since no view shows more frames than this allows.
const SHORTEST_WAIT: Duration = Duration::from_millis(20);
const BETWEEN_GAMES: Duration = Duration::from_secs(3);
const RECHECK: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Plays one game, for as long as someone watches.
    Demo,
    /// The same, on its owner's board, which goes back to the owner if the bot stops.
    Takeover,
    Racer(RaceId),
    /// Plays game after game.
    Resident,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Controls {
    pub speed: Speed,
    pub paused: bool,
    /// Single moves asked for while paused.
    pub steps: usize,
}

#[derive(Debug)]
pub struct Crew {
    pub role: Role,
    pub owner: Option<SeatId>,
    pub bots: Vec<(SeatId, Strategy)>,
    pub controls: Controls,
    /// The game that plays a log back, and how far it has got.
    replay: Option<(GameId, MoveLog, usize)>,
    last_move: Time,
    /// Moving too fast to be given every move it is due.
    flat_out: bool,
    bell: Arc<Bell>,
}

/// One bot's board, to choose moves for.
#[derive(Debug)]
pub struct Hand {
    pub seat: SeatId,
    pub strategy: Strategy,
    pub game: Arc<Snapshot>,
}

#[derive(Debug)]
pub enum Orders {
    Dismissed,
    /// Until then, or until the bell rings.
    Wait(Option<Time>),
    /// Choose this many moves for each.
    Move(usize, Vec<Hand>),
    /// A resident needs a new board.
    Deal(SeatId, Strategy),
}

impl Hall {
    /// Open races can keep many bots for long, so they get only half the room.
    pub fn check_room_for_bots(
        &self,
        owner: SeatId,
        count: usize,
        for_open_race: bool,
    ) -> Result<(), Refusal> {
        let hired = || self.crews.values().filter(|crew| crew.role != Role::Resident).count();
        if count > 0
            && !self.seat(owner)?.teacher
            && hired() + count > MAX_CREWS / (1 + usize::from(for_open_race))
        {
            return ErrorCode::Busy.refuse("The hall has all the bots that it can hold. Try again later.");
        }
        Ok(())
    }

    pub fn hire(
        &mut self,
        role: Role,
        owner: Option<SeatId>,
        strategies: &[Strategy],
        speed: Speed,
    ) -> (CrewId, Vec<SeatId>) {
        self.last_crew += 1;
        let id = CrewId(self.last_crew);
        let crowd = self.crews.len();
        let mut seat_for = |strategy: Strategy| {
            // Low numbers are friendlier, but trying each in turn is slow in a crowd.
            let number = |attempt: u64, dice: &mut crate::puzzle::Dice| {
                if attempt < 9 { attempt + 1 } else { 10 + dice.below(4 * crowd + attempt as usize) as u64 }
            };
            let name =
                self.free_name(|attempt, dice| format!("{}-{}", strategy.name(), number(attempt, dice)));
            self.add_seat(name, |seat| (seat.bot, seat.crew) = (true, Some(id)))
        };
        let seats: Vec<SeatId> = strategies.iter().map(|&strategy| seat_for(strategy)).collect();
        let bots = seats.iter().copied().zip(strategies.iter().copied()).collect();
        let bell = Arc::new(Bell::default());
        self.effects.push(Effect::RunCrew(id, bell.clone()));
        let controls = Controls { speed, paused: false, steps: 0 };
        self.crews.insert(
            id,
            Crew { role, owner, bots, controls, replay: None, last_move: self.now, flat_out: false, bell },
        );
        (id, seats)
    }

    /// Hands a seat's game, as it stands, to a new bot that the seat then watches.
    pub fn hand_over(
        &mut self,
        owner: SeatId,
        game: GameId,
        strategy: Strategy,
        speed: Speed,
    ) -> Result<(), Refusal> {
        self.change_game(game, |game, _| game.amend().assisted = true)?;
        let (crew, bots) = self.hire(Role::Takeover, Some(owner), &[strategy], speed);
        self.seat_mut(owner)?.state = State::Watching(Target::Crew(crew));
        bots.into_iter().try_for_each(|bot| {
            self.seat_mut(bot)?.state = State::Playing(game);
            self.sit_at(bot, game).map(drop)
        })
    }

    pub fn start_replay(&mut self, owner: SeatId, record: GameRecord) {
        let stored = record.game;
        let deal = Deal { board: stored.start, par: stored.par, fresh: false };
        let game = self.open_table(stored.player, deal, |state| {
            (state.replay_of, state.assisted) = (Some(stored.id), stored.assisted)
        });
        let (id, _) = self.hire(Role::Demo, Some(owner), &[], Speed::DEFAULT);
        self.crews.entry(id).and_modify(|crew| crew.replay = Some((game, record.log, 0)));
        self.watch(owner, Target::Crew(id));
    }

    pub fn games_of(&self, crew: &Crew) -> Vec<GameId> {
        let played = crew.bots.iter().filter_map(|(bot, _)| self.seats.get(bot)?.state.game());
        played.chain(crew.replay.as_ref().map(|replay| replay.0)).collect()
    }

    /// The crew that this seat owns and is watching. Bots that race people take no orders.
    pub fn controlled_crew(&self, id: SeatId) -> Option<CrewId> {
        let seat = self.seats.get(&id)?;
        let crew = match seat.state {
            State::Watching(Target::Crew(crew)) => crew,
            State::Watching(Target::Race(race)) => *self.races.get(&race)?.crews.first()?,
            State::Watching(Target::Player(_) | Target::Game(_) | Target::Any) => {
                self.seats.get(&seat.feed.shown.first()?.player.seat)?.crew?
            }
            _ => return None,
        };
        let found = self.crews.get(&crew).filter(|crew| crew.owner == Some(id))?;
        match found.role {
            Role::Racer(race) if self.races.get(&race)?.rules.kind != RaceKind::Compare => None,
            _ => Some(crew),
        }
    }

    /// Changes the controls. The next move is timed from now.
    pub fn control(&mut self, id: CrewId, change: impl FnOnce(&mut Controls)) {
        if let Some(crew) = self.crews.get_mut(&id) {
            change(&mut crew.controls);
            (crew.last_move, crew.flat_out) = (self.now, false);
            self.effects.push(Effect::Ring(crew.bell.clone()));
        }
    }

    /// How the house bot that plays this game chooses, and what to expect of it.
    pub fn introduce(&self, game: GameId) -> Option<String> {
        let game = self.game(game).filter(|game| game.solvable && game.replay_of.is_none())?;
        let crew = self.crews.get(&self.seats.get(&game.player.seat)?.crew?)?;
        let (_, strategy) = crew.bots.iter().find(|bot| bot.0 == game.player.seat)?;
        let par = game.par.filter(|_| game.board == game.start);
        Some(format!("{} {}", game.player.name, strategy.describe(&game.board, par, crew.controls.speed)))
    }

    pub fn dismiss(&mut self, id: CrewId) {
        let Some(crew) = self.crews.remove(&id) else { return };
        let waiting_owner = crew.owner.filter(|owner| {
            self.seats.get(owner).is_some_and(|seat| seat.state == State::Watching(Target::Crew(id)))
        });
        if let (Role::Takeover, Some(owner), Some(&game)) =
            (crew.role, waiting_owner, self.games_of(&crew).first())
        {
            crew.bots
                .iter()
                .for_each(|&(bot, _)| _ = self.seat_mut(bot).map(|seat| seat.state = State::Lobby));
            self.enter(owner, State::Playing(game));
            _ = self.sit_at(owner, game);
            _ = self.seat_mut(owner).map(|seat| seat.board_due = true);
            self.ring(owner);
        }
        crew.bots.iter().for_each(|&(bot, _)| self.remove(bot, Farewell::Quit));
        crew.replay.map(|replay| self.end_game(replay.0));
        self.effects.push(Effect::Ring(crew.bell));
    }

    pub(super) fn dismiss_unwatched_crews(&mut self) {
        let watched = |crew: &Crew| {
            self.games_of(crew)
                .iter()
                .any(|game| self.tables.get(game).is_some_and(|table| !table.audience.is_empty()))
        };
        let unwanted = self
            .crews
            .iter()
            .filter(|(_, crew)| matches!(crew.role, Role::Demo | Role::Takeover) && !watched(crew));
        unwanted.map(|(&id, _)| id).collect::<Vec<_>>().into_iter().for_each(|crew| self.dismiss(crew));
    }

    /// What a crew should do now.
    pub fn orders(&mut self, id: CrewId) -> Orders {
        let Some(crew) = self.crews.get(&id) else { return Orders::Dismissed };
        let games = self.games_of(crew);
        let Some(first) = games.first().and_then(|&game| self.game(game)) else {
            return match (crew.role, crew.bots.first()) {
                (Role::Racer(_), _) => Orders::Wait(None),
                (Role::Resident, Some(&(seat, strategy)))
                    if self.now >= crew.last_move + BETWEEN_GAMES
                        || self.seat(seat).is_ok_and(|seat| seat.latest.is_none()) =>
                {
                    Orders::Deal(seat, strategy)
                }
                (Role::Resident, _) => Orders::Wait(Some(crew.last_move + BETWEEN_GAMES)),
                _ => self.retire(id, None),
            };
        };
        if !first.solvable && crew.replay.is_none() {
            let parting = format!("{} stops: this board is a dead end, so no moves can win.", first.player);
            return self.retire(id, Some((first.id, parting)));
        }
        if self.must_wait(crew, &first.start) {
            self.crews.entry(id).and_modify(|crew| crew.last_move = self.now);
            return Orders::Wait(Some(self.now + RECHECK));
        }
        let count = match self.moves_due(id) {
            Ok(count) => count,
            Err(until) => return Orders::Wait(until),
        };
        let Some(crew) = self.crews.get(&id).filter(|crew| crew.replay.is_none()) else {
            return self.play_back(id, count);
        };
        let hand = |&(seat, strategy): &(SeatId, Strategy)| {
            Some(Hand { seat, strategy, game: self.snapshot(self.seats.get(&seat)?.state.game()?)? })
        };
        Orders::Move(count, crew.bots.iter().filter_map(hand).collect())
    }

    fn retire(&mut self, id: CrewId, parting: Option<(GameId, String)>) -> Orders {
        parting.inspect(|(game, text)| self.notify_audience(*game, text));
        self.dismiss(id);
        Orders::Dismissed
    }

    /// Racers wait out the teacher's pause. Whatever would show the way waits out a race on its board.
    fn must_wait(&self, crew: &Crew, start: &Board) -> bool {
        let own_race = if let Role::Racer(race) = crew.role { self.races.get(&race) } else { None };
        if let Some(race) = own_race.filter(|race| race.rules.kind != RaceKind::Compare) {
            return self.is_frozen(race);
        }
        let shows_the_way = crew.replay.is_some() || crew.bots.iter().any(|bot| bot.1 == Strategy::Solver);
        shows_the_way && self.race_on(start, true).is_some()
    }

    /// How many moves to make now, or else when to ask again.
    fn moves_due(&mut self, id: CrewId) -> Result<usize, Option<Time>> {
        let sharing = || {
            self.crews
                .values()
                .filter(|crew| crew.flat_out)
                .map(|crew| crew.bots.len() as u32)
                .sum::<u32>()
                .max(1)
        };
        let turn = if self.crews.get(&id).ok_or(None)?.flat_out { TURN * sharing() } else { Duration::ZERO };
        let crew = self.crews.get_mut(&id).ok_or(None)?;
        if crew.controls.paused {
            return Some(crew.controls.steps).filter(|&steps| steps > 0).ok_or(None);
        }
        let (wait, rate) = match crew.controls.speed {
            Speed::Max => (turn, f64::INFINITY),
            Speed::PerSecond(rate) => {
                (Duration::from_secs_f64(1.0 / rate).max(SHORTEST_WAIT).max(turn), rate)
            }
        };
        let elapsed = self.now.saturating_sub(crew.last_move);
        if elapsed < wait {
            return Err(Some(crew.last_move + wait));
        }
        // Greedy weighs every legal move, so it gets fewer in a turn.
        let batch = if crew.bots.iter().any(|bot| bot.1 == Strategy::Greedy) { BATCH / 10 } else { BATCH };
        let due = (elapsed.as_secs_f64().max(1e-9) * rate).max(1.0);
        crew.flat_out = due >= batch as f64;
        // The part of a move that is left over counts towards the next one.
        let spare = if crew.flat_out { 0.0 } else { due.fract() / rate };
        crew.last_move = self.now.saturating_sub(Duration::from_secs_f64(spare));
        Ok((due as usize).min(batch))
    }

    /// Whether moves that were ordered may still be made. A pause since then holds them back.
    fn may_move(&mut self, id: CrewId, count: usize) -> bool {
        let Some(Crew { controls, .. }) = self.crews.get_mut(&id) else { return false };
        let allowed = !controls.paused || count <= controls.steps;
        if allowed {
            controls.steps = controls.steps.saturating_sub(count);
        }
        allowed
    }

    /// Makes the moves that were chosen, for the hands whose boards have not changed since.
    pub fn make_moves(&mut self, id: CrewId, count: usize, choices: &[(Hand, Vec<MoveWord>)]) {
        if !self.may_move(id, count) {
            return;
        }
        let now = self.now;
        for (hand, moves) in choices {
            if self
                .game(hand.game.id)
                .is_some_and(|game| game.board == hand.game.board && game.player.seat == hand.seat)
            {
                _ = self.change_game(hand.game.id, |game, dice| game.play(moves, dice, now));
            }
        }
    }

    fn play_back(&mut self, id: CrewId, count: usize) -> Orders {
        self.may_move(id, count);
        let now = self.now;
        let Some((game, log, next)) = self.crews.get_mut(&id).and_then(|crew| crew.replay.as_mut()) else {
            return Orders::Dismissed;
        };
        let steps: Vec<_> = (*next..*next + count).map_while(|index| log.get(index)).collect();
        *next += count;
        let (game, finished, truncated) = (*game, *next >= log.bytes.len(), log.truncated);
        let intact = self.change_game(game, |game, _| steps.into_iter().all(|step| game.take(step, now)));
        if finished || !intact.is_ok_and(|(intact, _)| intact) {
            let kept = text::grouped(MoveLog::CAPACITY as u64);
            return self.retire(
                id,
                truncated.then(|| (game, format!("Only the first {kept} moves of this game were kept."))),
            );
        }
        Orders::Wait(Some(now))
    }
}

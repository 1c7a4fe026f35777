//! House bots and replays. A crew is what one set of controls drives: one bot, three in step, or a stored game.

use std::sync::Arc;

use super::{Bell, Effect, Farewell, Hall, RaceKind, Refusal, State, Target};
use crate::{
    game::{CrewId, GameId, GameRecord, MoveLog, RaceId, SeatId, Time},
    protocol::ErrorCode,
    puzzle::{Deal, Dice},
    strategy::{Speed, Strategy},
};

const MAX_CREWS: usize = 600;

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
    pub(super) replay: Option<(GameId, MoveLog, usize)>,
    pub(super) last_move: Time,
    /// Moving too fast to be given every move it is due.
    pub(super) flat_out: bool,
    bell: Arc<Bell>,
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
            let number = |attempt: u64, dice: &mut Dice| {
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
}

//! What all rooms draw on: the time, the dice and the numbers, and where their work for the server goes.

use std::sync::Arc;

use super::{Cost, RaceRecord, Wakeup, people::connections::Connections};
use crate::{
    game::{
        BotGroupId, ConnectionId, GameId, GameRecord, IllegalMoves, QuotaOwner, RaceId, RoomId, Snapshot,
        Time,
    },
    puzzle::{Board, Dice},
};

/// The last numbers given out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Numbers {
    pub game: u64,
    pub race: u64,
    pub player: u64,
    pub assignment: u64,
}

/// Something that has ended.
#[derive(Debug, Clone)]
pub enum Finished {
    Game(Box<GameRecord>),
    Race(Box<RaceRecord>),
}

/// The game or the race whose par is being searched for.
#[derive(Debug, Clone, Copy)]
pub enum Subject {
    Game(GameId),
    Race(RaceId),
}

/// Work for the server, to be done once the hall is unlocked.
#[derive(Debug)]
pub enum Effect {
    Wake(Arc<Wakeup>),
    /// Wake a crowd whose news can wait a moment, such as a race's standings.
    WakeInTurn(Vec<Arc<Wakeup>>),
    /// Wake the watchers of a game that has changed.
    ShowMove(Vec<Arc<Wakeup>>),
    /// Start the task that moves these bots.
    RunBots(RoomId, BotGroupId, Arc<Wakeup>),
    FindPar(RoomId, Subject, Box<Board>, QuotaOwner),
    /// Repeat the warnings that a new teacher may have missed.
    TeacherArrived(ConnectionId),
    Log(String),
}

#[derive(Debug)]
pub struct Common {
    pub real: Time,
    /// Dates that are stored are taken from this.
    pub unix_time: i64,
    /// Counts the times that changes have been handed to the store.
    pub saved_changes: u64,
    pub dice: Dice,
    pub last_game: u64,
    pub last_race: u64,
    last_bot_group: u64,
    pub effects: Vec<Effect>,
    /// The games and races that have ended are kept here until the next save.
    pub outcomes: Vec<Finished>,
    /// A hall that grades a student's bot keeps each ended game here, with its illegal moves, for the grader to read.
    pub ended_attempts: Vec<(Arc<Snapshot>, IllegalMoves)>,
    /// A private race, such as a duel, is listed here when a player whom it needs has left. `Hall::settle` ends it,
    /// since ending it at once would start one change of state inside another.
    pub deserted_races: Vec<(RoomId, RaceId)>,
}

impl Common {
    pub fn new(dice: Dice, numbers: Numbers) -> Self {
        Self {
            real: Time::ZERO,
            unix_time: 0,
            saved_changes: 0,
            dice,
            last_game: numbers.game,
            last_race: numbers.race,
            last_bot_group: 0,
            effects: Vec::new(),
            outcomes: Vec::new(),
            ended_attempts: Vec::new(),
            deserted_races: Vec::new(),
        }
    }

    pub fn next_game(&mut self) -> GameId {
        self.last_game += 1;
        GameId(self.last_game)
    }

    /// Comparisons take their numbers from here too.
    pub fn next_race(&mut self) -> RaceId {
        self.last_race += 1;
        RaceId(self.last_race)
    }

    pub fn next_bot_group(&mut self) -> BotGroupId {
        self.last_bot_group += 1;
        BotGroupId(self.last_bot_group)
    }

    /// Logs a line, unless lines come faster than anyone could read them.
    pub fn log(&mut self, connections: &mut Connections, line: impl FnOnce() -> String) {
        if connections.try_charge_hall(Cost::LogLine, self.real) {
            self.effects.push(Effect::Log(line()));
        }
    }
}

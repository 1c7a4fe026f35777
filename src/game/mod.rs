//! One board in play: its moves, its clock and its marks.

mod log;
mod snapshot;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

pub use log::{MoveLog, Step};
pub use snapshot::Snapshot;

use crate::{
    puzzle::{Board, Deal, Dice, Move, MoveWord, PuzzleError},
    strategy::Plan,
};

/// The time since the hall opened.
pub type Time = Duration;

macro_rules! number {
    ($($name:ident),*) => {$(
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
        pub struct $name(pub u64);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}
number!(GameId, SeatId, RaceId, CrewId);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Playing,
    Solved,
    Abandoned,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["playing", "solved", "abandoned"][self as usize]
    }
}

/// Whoever makes a game's moves.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Player {
    pub seat: SeatId,
    pub name: Arc<str>,
    pub bot: bool,
}

/// The name, with the mark that a bot carries wherever it appears.
impl std::fmt::Display for Player {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.name, if self.bot { " (bot)" } else { "" })
    }
}

/// What last changed the board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Move(Move),
    Undo,
    Restart,
}

/// All that can be shown of a game.
#[derive(Debug, Clone)]
pub struct GameState {
    pub id: GameId,
    pub player: Player,
    pub start: Board,
    pub board: Board,
    pub solvable: bool,
    pub par: Option<u32>,
    pub moves: u64,
    pub assisted: bool,
    pub status: Status,
    pub last: Option<Action>,
    pub race: Option<RaceId>,
    /// The stored game that this one plays back.
    pub replay_of: Option<GameId>,
    pub started: Time,
    /// When the board last changed, or the game ended.
    pub changed: Time,
    pub watchers: usize,
    /// Rises with every change that watchers must be sent.
    pub version: u64,
}

impl GameState {
    pub fn new(id: GameId, player: Player, deal: Deal, now: Time) -> Self {
        Self {
            id,
            player,
            start: deal.board,
            board: deal.board,
            solvable: deal.par.is_some() || deal.board.is_solvable(),
            par: deal.par,
            moves: 0,
            assisted: false,
            status: Status::Playing,
            last: None,
            race: None,
            replay_of: None,
            started: now,
            changed: now,
            watchers: 0,
            version: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.status != Status::Playing
    }

    pub fn elapsed(&self, now: Time) -> Duration {
        (if self.is_over() { self.changed } else { now }).saturating_sub(self.started)
    }

    /// The number that people know the game by.
    pub fn number(&self) -> GameId {
        self.replay_of.unwrap_or(self.id)
    }
}

/// An ended game, as it is stored.
#[derive(Debug, Clone)]
pub struct GameRecord {
    pub game: GameState,
    pub log: MoveLog,
    /// A first attempt at a dealt, unseeded board.
    pub fresh: bool,
}

#[derive(Debug)]
pub struct Game {
    state: GameState,
    log: MoveLog,
    /// See [`GameRecord::fresh`].
    pub fresh: bool,
    /// Made when someone asks, and dropped at the next change.
    snapshot: OnceLock<Arc<Snapshot>>,
    ending: Arc<OnceLock<Arc<Snapshot>>>,
    pub illegal_moves: u64,
    /// The last solution given out.
    pub plan: Option<Box<Plan>>,
}

impl Game {
    pub fn new(state: GameState, fresh: bool) -> Self {
        let (log, snapshot, ending) = Default::default();
        Self { state, log, fresh, snapshot, ending, illegal_moves: 0, plan: None }
    }

    pub fn state(&self) -> &GameState {
        &self.state
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshot.get_or_init(|| Snapshot::new(self.state.clone(), self.ending.clone())).clone()
    }

    /// For a change that need not be sent until the next move.
    pub fn amend(&mut self) -> &mut GameState {
        self.snapshot.take();
        &mut self.state
    }

    /// For a change that watchers must be sent.
    pub fn revise(&mut self) -> &mut GameState {
        self.state.version += 1;
        self.amend()
    }

    /// Makes moves until the win or the first illegal one, whose place in `words` is the error.
    pub fn play(
        &mut self,
        words: &[MoveWord],
        dice: &mut Dice,
        now: Time,
    ) -> Result<(), (usize, PuzzleError)> {
        let chancy = self.state.board.is_chancy();
        for (place, word) in words.iter().enumerate() {
            if self.state.board.is_solved() {
                break;
            }
            let mv = self.state.board.read_move(word).map_err(|error| (place, error))?;
            self.take(if chancy && dice.toss() { Step::Missed(mv) } else { Step::Moved(mv) }, now);
        }
        Ok(())
    }

    /// Takes a step whose outcome is already known. False if it is illegal, as in a damaged log.
    pub fn take(&mut self, step: Step, now: Time) -> bool {
        if matches!(step, Step::Moved(mv) | Step::Missed(mv) if !self.state.board.is_legal(mv)) {
            return false;
        }
        self.log.push(step);
        let state = self.revise();
        state.changed = now;
        match step {
            Step::Restart => (state.board, state.last) = (state.start, Some(Action::Restart)),
            Step::Moved(mv) | Step::Missed(mv) => {
                if step == Step::Moved(mv) {
                    state.board.apply(mv);
                }
                (state.moves, state.last) = (state.moves + 1, Some(Action::Move(mv)));
            }
        }
        true
    }

    pub fn undo(&mut self, now: Time) -> Result<(), String> {
        let step = self.log.pop_move()?;
        let state = self.revise();
        if let Step::Moved(mv) = step {
            state.board.apply(state.board.inverse(mv));
        }
        (state.moves, state.last, state.changed) = (state.moves - 1, Some(Action::Undo), now);
        state.assisted = true;
        Ok(())
    }

    /// Ends the game as solved or abandoned, by the board. Holders of any snapshot can then find the last one.
    pub fn end(mut self, now: Time) -> (Arc<Snapshot>, GameRecord) {
        let state = self.revise();
        state.status = if state.board.is_solved() { Status::Solved } else { Status::Abandoned };
        state.changed = now;
        let last = self.ending.get_or_init(|| Snapshot::new(self.state.clone(), Arc::default())).clone();
        (last, GameRecord { game: self.state, log: self.log, fresh: self.fresh })
    }
}

//! One board in play: its moves, its clock and its player.

mod clock;
mod log;
mod pace;
mod plan;
mod player;
pub mod shares;
mod snapshot;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use strum::IntoStaticStr;

use crate::{
    puzzle::{Board, Deal, Dice, Move, MoveWord, PuzzleError, search::Report},
    text,
};

pub use clock::{Clock, LessonClock, Now, Time};
pub use log::{MoveLog, Step};
pub use pace::Pace;
pub use plan::Plan;
pub use player::{AddressHash, NameWriter, Nature, Origin, Person, Player, QuotaOwner};
pub use snapshot::Snapshot;

macro_rules! id_types {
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
id_types!(GameId, PlayerId, RaceId, BotGroupId, ConnectionId, StudentId, RoomId);

impl RoomId {
    /// The room in which everyone starts. It is always open.
    pub const MAIN: Self = Self(0);
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    Playing,
    Solved,
    Abandoned,
}

impl Status {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The reason why a game ended unsolved although its player did not give it up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Cutoff {
    RaceEnded,
    /// The teacher took the player elsewhere, or the bot was sent away.
    Stopped,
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
    pub room: RoomId,
    /// The player on whose record the game goes. The owner never changes.
    pub owner: Player,
    /// Who makes the moves: the owner, or a bot that has taken over.
    pub mover: Player,
    pub start: Board,
    pub board: Board,
    pub solvable: bool,
    pub par: Option<u32>,
    pub moves: u64,
    pub assisted: bool,
    /// Whether this is a first attempt at a dealt, unseeded board. Only those count for the top list.
    pub fresh: bool,
    /// Whether the game counts for an assignment. Once it is stored, it is kept, and is private.
    pub is_assigned: bool,
    pub status: Status,
    pub cutoff: Option<Cutoff>,
    pub last: Option<Action>,
    pub race: Option<RaceId>,
    pub pace: Option<Pace>,
    /// The stored game that this one plays back.
    pub replay_of: Option<GameId>,
    /// The progress of the search, if the mover is a bot that searches.
    pub search: Option<Arc<Report>>,
    /// Whether the reason for a dead end may be shown. It may not while hints are off.
    pub gives_reason: bool,
    /// Whether a student's bot is showing the way on an assigned board, so that watching the game counts as help.
    pub reveals_solution: bool,
    /// The value of `moves` when the board was last explained.
    pub explained_at: Option<u64>,
    pub clock: Clock,
    pub started: Time,
    /// When the board last changed, or the game ended.
    pub changed: Time,
    pub watchers: usize,
    /// A counter that rises with every change that watchers must be sent.
    pub version: u64,
}

impl GameState {
    pub fn new(id: GameId, owner: Player, deal: Deal, clock: Clock, now: Now) -> Self {
        Self {
            id,
            room: RoomId::MAIN,
            mover: owner.clone(),
            owner,
            start: deal.board,
            board: deal.board,
            solvable: deal.par.is_some() || deal.board.is_solvable(),
            par: deal.par,
            moves: 0,
            assisted: false,
            fresh: deal.fresh,
            is_assigned: false,
            status: Status::Playing,
            cutoff: None,
            last: None,
            race: None,
            pace: None,
            replay_of: None,
            search: None,
            gives_reason: false,
            reveals_solution: false,
            explained_at: None,
            clock,
            started: now.on(clock),
            changed: now.on(clock),
            watchers: 0,
            version: 0,
        }
    }

    pub fn is_over(&self) -> bool {
        self.status != Status::Playing
    }

    pub fn is_given_up(&self) -> bool {
        self.status == Status::Abandoned && self.cutoff.is_none()
    }

    /// Returns the bot's search, while it is still going on.
    pub fn thinking(&self) -> Option<&Report> {
        self.search.as_deref().filter(|search| !search.is_done())
    }

    /// Returns the board to draw: the one that a search is looking at, and otherwise the game's own.
    pub fn board_in_view(&self) -> &Board {
        self.thinking().filter(|_| !self.is_over()).map_or(&self.board, |search| &search.board)
    }

    pub fn reason_for_dead_end(&self) -> Option<String> {
        if self.gives_reason && !self.solvable { self.board.dead_end() } else { None }
    }

    pub fn elapsed(&self, now: Now) -> Duration {
        if self.is_over() { self.duration() } else { now.on(self.clock).saturating_sub(self.started) }
    }

    /// Returns how many moves the game's pace allows at this moment.
    pub fn moves_allowed(&self, now: Now) -> usize {
        self.pace.map_or(usize::MAX, |pace| pace.moves_allowed(self.elapsed(now)))
    }

    /// Returns the time from the start to the last change, which for an ended game is its end.
    pub fn duration(&self) -> Duration {
        self.changed.saturating_sub(self.started)
    }

    pub fn idle(&self, now: Now) -> Duration {
        now.on(self.clock).saturating_sub(self.changed)
    }

    /// Moves the game to another clock, and keeps the time that it has taken so far.
    pub fn retime(&mut self, clock: Clock, now: Now) {
        self.started = now.translate(self.started, self.clock, clock);
        self.changed = now.translate(self.changed, self.clock, clock);
        self.clock = clock;
    }

    /// Whether the game belongs in the records. A replay does not, nor does a game that was left untouched.
    pub fn is_worth_storing(&self) -> bool {
        self.replay_of.is_none() && (self.status == Status::Solved || self.last.is_some())
    }

    /// Returns the number that people know the game by. A replay has the number of the game that it plays back.
    pub fn number(&self) -> GameId {
        self.replay_of.unwrap_or(self.id)
    }
}

/// A game as it is stored.
#[derive(Debug, Clone)]
pub struct GameRecord {
    pub game: GameState,
    pub log: MoveLog,
}

/// A tally of the illegal moves in a game, which the grader reports.
#[derive(Debug, Clone, Default)]
pub struct IllegalMoves {
    pub count: u64,
    /// The first illegal move, with the board and the reason.
    pub sample: Option<Box<str>>,
}

impl IllegalMoves {
    pub fn note(&mut self, word: &MoveWord, board: &Board, reason: &PuzzleError) {
        self.count += 1;
        self.sample
            .get_or_insert_with(|| format!("{} on {board}: {reason}", text::quote(&word.to_string())).into());
    }

    pub fn add(&mut self, later: &Self) {
        self.count += later.count;
        self.sample = self.sample.take().or_else(|| later.sample.clone());
    }
}

#[derive(Debug)]
pub struct Game {
    state: GameState,
    log: MoveLog,
    /// The cached snapshot, which is made on request and dropped at the next change.
    snapshot: OnceLock<Arc<Snapshot>>,
    ending: Arc<OnceLock<Arc<Snapshot>>>,
    pub illegal_moves: IllegalMoves,
    /// The last solution given out.
    pub plan: Option<Box<Plan>>,
}

impl Game {
    pub fn new(state: GameState) -> Self {
        Self::from_record(GameRecord { game: state, log: MoveLog::default() })
    }

    pub fn from_record(record: GameRecord) -> Self {
        Self {
            state: record.game,
            log: record.log,
            snapshot: OnceLock::new(),
            ending: Arc::default(),
            illegal_moves: IllegalMoves::default(),
            plan: None,
        }
    }

    pub fn record(&self) -> GameRecord {
        GameRecord { game: self.state.clone(), log: self.log.clone() }
    }

    pub fn state(&self) -> &GameState {
        &self.state
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.snapshot.get_or_init(|| Snapshot::new(self.state.clone(), self.ending.clone())).clone()
    }

    /// Returns the state for a change that watchers need not be sent until the next move.
    pub fn state_mut(&mut self) -> &mut GameState {
        self.snapshot.take();
        &mut self.state
    }

    /// Returns the state for a change that watchers must be sent.
    pub fn state_mut_and_notify(&mut self) -> &mut GameState {
        self.state.version += 1;
        self.state_mut()
    }

    /// Makes moves until the game is won or a move is illegal. The error has that move's index in `words`.
    pub fn play(
        &mut self,
        words: &[MoveWord],
        dice: &mut Dice,
        now: Now,
    ) -> Result<(), (usize, PuzzleError)> {
        let chancy = self.state.board.uses_coin();
        for (place, word) in words.iter().enumerate() {
            if self.state.board.is_solved() {
                break;
            }
            let mv = self.state.board.read_move(word).map_err(|error| {
                self.illegal_moves.note(word, &self.state.board, &error);
                (place, error)
            })?;
            self.take(if chancy && dice.toss() { Step::Missed(mv) } else { Step::Moved(mv) }, now);
        }
        Ok(())
    }

    /// Takes a step whose outcome is already known. Returns false if it is illegal, as in a damaged log.
    pub fn take(&mut self, step: Step, now: Now) -> bool {
        if matches!(step, Step::Moved(mv) | Step::Missed(mv) if !self.state.board.is_legal(mv)) {
            return false;
        }
        self.log.push(step);
        let state = self.state_mut_and_notify();
        state.changed = now.on(state.clock);
        match step {
            Step::Restart => {
                state.board = state.start;
                state.last = Some(Action::Restart);
            }
            Step::Moved(mv) | Step::Missed(mv) => {
                if step == Step::Moved(mv) {
                    state.board.apply(mv);
                }
                state.moves += 1;
                if let Some(pace) = &mut state.pace {
                    pace.note_move(state.changed.saturating_sub(state.started));
                }
                state.last = Some(Action::Move(mv));
            }
        }
        true
    }

    pub fn note_search(&mut self, report: Report, now: Now) {
        let state = self.state_mut_and_notify();
        state.search = Some(Arc::new(report));
        state.changed = now.on(state.clock);
    }

    pub fn undo(&mut self, now: Now) -> Result<(), String> {
        let step = self.log.pop_move()?;
        let state = self.state_mut_and_notify();
        if let Step::Moved(mv) = step {
            state.board.apply(state.board.inverse(mv));
        }
        state.moves = state.moves.saturating_sub(1);
        state.last = Some(Action::Undo);
        state.changed = now.on(state.clock);
        state.assisted = true;
        Ok(())
    }

    /// Ends the game as solved or abandoned, by the board. Holders of any snapshot can then find the last one.
    pub fn end(mut self, now: Now) -> (Arc<Snapshot>, GameRecord) {
        let state = self.state_mut_and_notify();
        state.status = if state.board.is_solved() { Status::Solved } else { Status::Abandoned };
        state.changed = now.on(state.clock);
        let last = self.ending.get_or_init(|| Snapshot::new(self.state.clone(), Arc::default())).clone();
        (last, GameRecord { game: self.state, log: self.log })
    }
}

//! News from the hall. The views put it into words.

use std::sync::Arc;

use crate::{
    bot::strategy::{Speed, Strategy},
    course::Task,
    game::{Player, RaceId},
    puzzle::{Board, Shape, search::Report},
    session::Switch,
    text::Wording,
};

#[derive(Debug, Clone)]
pub enum Notice {
    Announcement(Arc<str>),
    Switched {
        switch: Switch,
        on: bool,
    },
    Assigned(Task),
    Muted(bool),
    Renamed(Arc<str>),
    RaceOpened {
        race: RaceId,
        host: Player,
        shape: Shape,
        rematch: bool,
    },
    Gathered(RaceId),
    Hosting(RaceId),
    /// How many are watching the reader's game.
    Watchers(usize),
    /// The player whom the reader watches has lost the connection.
    Dropped(Player),
    BotIntroduced(Arc<Introduction>),
    BotAtDeadEnd(Player),
    /// A searcher has failed on a board that goes back to its owner.
    SearchFailed(Player, Arc<Report>),
    /// The replay stops short, because the game was longer than its log.
    ReplayCut,
    NothingToWatch,
    /// Teachers are told that saving has failed, and why.
    NotSaving(Arc<str>),
    SavingAgain,
    /// Teachers are told that the store is full, and that people's results are being deleted.
    Pruning,
    /// The reader has lost a place in a full race.
    Displaced(RaceId),
    /// The room of the reader's section has opened, and they were brought there.
    BroughtTo(Arc<str>),
    /// The room of the reader's section has opened, but they were busy and so were not moved.
    RoomOpened(Arc<str>),
    /// The reader's room has closed, and they have been moved to `main`.
    RoomClosed(Arc<str>),
    /// A restart has ended the reader's race.
    RaceCutOff(RaceId),
    /// The reader has seen this bot at work on an assigned board.
    CountsAsHelp(Player),
}

/// The description of a house bot and its board that a new watcher is given.
#[derive(Debug)]
pub struct Introduction {
    pub bot: Player,
    pub strategy: Strategy,
    pub speed: Speed,
    pub board: Board,
    /// The board's par, which is given only while the board is at its start.
    pub par: Option<u32>,
}

impl Introduction {
    pub fn wording(&self) -> Wording {
        Wording::from(&*self.bot.name()).and(self.strategy.describe(&self.board, self.par, self.speed))
    }
}

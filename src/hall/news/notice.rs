//! News from the hall. The views put it into words.

use std::sync::Arc;

use super::{Challenge, ChallengeEnd};
use crate::{
    bot::strategy::{Speed, Strategy},
    course::Task,
    game::{GameId, Player, RaceId},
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
    /// The teacher has brought the reader into a race, which may have ended their game.
    Gathered {
        race: RaceId,
        ended_game: Option<GameId>,
    },
    /// A race's host has entered the reader, who is a waiting bot.
    Added(RaceId),
    /// A race's host is told which players have just joined it.
    Joined(RaceId, Vec<Player>),
    Challenged {
        challenge: Arc<Challenge>,
        /// The reader would give this game up by accepting.
        game_at_stake: Option<GameId>,
    },
    ChallengeAccepted {
        by: Player,
        goal: Board,
        ended_game: Option<GameId>,
    },
    ChallengeEnded {
        challenge: Arc<Challenge>,
        reason: ChallengeEnd,
        /// The reader is the challenger.
        is_own: bool,
    },
    Hosting(RaceId),
    /// The watchers of the reader's game have changed. Those who have come are named while there are few.
    Watchers {
        count: usize,
        newcomers: Vec<Player>,
    },
    /// The player whom the reader watches or duels has lost the connection.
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
    /// Teachers are told that the store is full, and that guests' games are being deleted.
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
    /// The reader is back in the lobby, because this bot has taken over the game that they watched.
    WouldCountAsHelp(Player, GameId),
}

impl Notice {
    pub fn challenger(&self) -> Option<&Player> {
        match self {
            Self::Challenged { challenge, .. } | Self::ChallengeEnded { challenge, .. } => {
                Some(&challenge.from)
            }
            _ => None,
        }
    }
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

//! What a line can ask for.

use super::{
    Download,
    assigning::{Assign, AssignmentChange},
    job::{Query, Secret},
};
use crate::{
    bot::strategy::{Speed, Strategy},
    course::Token,
    game::RaceId,
    hall::{BotControl, Name, StartRequest},
    protocol::Refusal,
    puzzle::{MoveWord, PuzzleError, Request},
    session::Switch,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ScreenOptions {
    /// `None` leaves it to the terminal's type.
    pub ascii: Option<bool>,
    /// A client that cannot report its columns and rows gives them here.
    pub window: Option<(u16, u16)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ViewChange {
    Plain,
    Screen(ScreenOptions),
    Json { bot: bool },
}

/// A puzzle asked for without `play`, as the lobby allows.
pub struct Bare {
    pub request: Result<Request, PuzzleError>,
    /// The line was `1` or `2`, which outside the lobby is a move.
    pub from_menu: bool,
}

pub enum Command {
    /// A line that starts with no command's name. Which of its readings applies depends on the sender.
    Moves(Vec<MoveWord>, Option<Box<Bare>>),
    Help(String),
    Name(Option<Name>),
    Who {
        all: bool,
    },
    Games,
    Look,
    Say(String),
    Leave,
    /// The user pressed Ctrl-C.
    Interrupt,
    Quit,
    Ping,
    View(ViewChange),
    Start(StartRequest),
    /// These words name no puzzle. The refusal says why, in case they are no assignment's title either.
    PlayTitled(String, Refusal),
    Again,
    Room(String),
    Rooms,
    CloseRoom,
    Assignments,
    ChangeAssignment(String, AssignmentChange),
    Logout,
    History(String),
    Watch(String),
    Join(Option<RaceId>),
    Undo,
    Restart,
    Hint {
        whole: bool,
    },
    Explain,
    Takeover(Strategy, Speed),
    BotControl(BotControl),
    Stop,
    Add(Strategy, Speed),
    StartRace(Option<RaceId>),
    EndRace(Option<RaceId>),
    SkipRound,
    NextRound,
    Crashed,
    Query(Query),
    Token,
    NewToken(String),
    Resume(Token),
    Login(Token),
    Teacher(Secret),
    Announce(String),
    Assign(Assign),
    Progress(Option<String>),
    Gather,
    Project(String),
    Kick {
        name: String,
        all: bool,
    },
    Mute(String, bool),
    Rename(String, Name),
    Set(Option<(Switch, bool)>),
    Download(Download),
}

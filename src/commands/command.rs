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

/// A secret that can be typed on a line of its own, after the command that takes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SecretKind {
    TeacherKey,
    Code,
    Token,
}

impl SecretKind {
    pub fn command(self) -> &'static str {
        match self {
            Self::TeacherKey => "teacher",
            Self::Code => "login",
            Self::Token => "resume",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::TeacherKey => "Put the key after teacher. The server says where to find it when it starts.",
            Self::Code => "After login comes your code: the 12 letters and digits on your slip.",
            Self::Token => "A token has 12 letters and digits. It was shown when you first arrived.",
        }
    }

    pub fn prompt(self) -> &'static str {
        match self {
            Self::TeacherKey => "Teacher key: ",
            Self::Code => "Your code: ",
            Self::Token => "Your token: ",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Browse {
    Next,
    Previous,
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
    Tell {
        name: String,
        text: String,
    },
    Reply(String),
    Challenge {
        name: String,
        puzzle: Option<Request>,
    },
    /// `versus Bob` may mean a person. The command runs if somebody has that name, and otherwise the refusal is given.
    IfSomeoneIsCalled(String, Box<Result<Command, Refusal>>, Refusal),
    Accept(String),
    Decline(String),
    Cancel,
    WaitAsOpponent,
    Wall,
    Browse(Browse),
    /// This goes to the next game, unless the asker hosts a contest.
    Next,
    AskSecret(SecretKind),
    Leave,
    /// The user pressed Ctrl-C.
    Interrupt,
    Quit,
    Ping,
    View(ViewChange),
    Start(StartRequest),
    /// `play Lab 1` names no puzzle, so it is tried as an assignment's title. The refusal is given if that fails too.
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
    AddWaitingBot(String),
    StartRace(Option<RaceId>),
    EndRace(Option<RaceId>),
    SkipRound,
    Crashed,
    Query(Query),
    Token,
    NewToken(String),
    Resume(Token),
    Login(Token),
    CheckLogin(Token),
    Teacher(Secret),
    Announce(String),
    Assign(Assign),
    Progress(Option<String>),
    Gather,
    Bring,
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

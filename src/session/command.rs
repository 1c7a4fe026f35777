//! What a line asks for. Reading it needs no lock and no knowledge of who sent it.

use super::{
    Query,
    assigning::Assign,
    table::{self, Spec},
};
use crate::{
    game::RaceId,
    hall::{Again, Download, Name, Refusal, Steer, Switch, Token},
    protocol::{ErrorCode, MAX_LINE_BYTES},
    puzzle::{Direction, MoveWord, PuzzleError, Request, Shape},
    strategy::{Speed, Strategy},
    text,
};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ScreenOptions {
    /// `None` leaves it to the terminal's type.
    pub ascii: Option<bool>,
    /// Columns and rows, for a client that cannot report them.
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
    /// `1` or `2`, which elsewhere is a move.
    pub from_menu: bool,
}

/// A teacher key. It has no `Debug` form that could reach a log.
pub struct Secret(pub String);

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
    /// Ctrl-C.
    Interrupt,
    Quit,
    Ping,
    View(ViewChange),
    Start(Again),
    Again,
    Watch(String),
    Join(Option<RaceId>),
    Undo,
    Restart,
    Hint {
        whole: bool,
    },
    Explain,
    Takeover(Strategy, Speed),
    Steer(Steer),
    Stop,
    Add(Strategy, Speed),
    StartRace(Option<RaceId>),
    EndRace(Option<RaceId>),
    SkipRound,
    NextRound,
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

/// A line that has been read.
pub struct Line {
    pub(super) spec: Option<&'static Spec>,
    pub(super) command: Result<Command, Refusal>,
}

impl Line {
    /// `None` if there is nothing on the line.
    pub fn parse(raw: &str) -> Option<Self> {
        let cleaned = text::clean(raw);
        let (word, rest) = cleaned.split_once(' ').unwrap_or((&cleaned, ""));
        let folded = text::fold(word);
        if matches!(folded.as_str(), "go" | "move" | "press") && !rest.is_empty() {
            return Some(Command::Moves(read_moves(rest), None).into());
        }
        let (folded, rest) = if folded == "give" && text::fold(rest) == "up" {
            ("leave", "")
        } else {
            (folded.as_str(), rest)
        };
        if let Some(spec) = table::find(folded) {
            return Some(Self { spec: Some(spec), command: spec.read(rest) });
        }
        let words = read_moves(raw);
        if words.is_empty() {
            return (!cleaned.is_empty()).then(|| Command::Moves(vec![MoveWord::read(word)], None).into());
        }
        let from_menu =
            cleaned.chars().count() == 1 && words.iter().any(|word| matches!(word, MoveWord::Number(1 | 2)));
        let bare = (from_menu || Request::is_named_in(&text::shorten(&cleaned)))
            .then(|| Bare { request: Request::parse(&cleaned, Shape::LIGHTS), from_menu });
        Some(Command::Moves(words, bare.map(Box::new)).into())
    }

    pub fn too_long() -> Self {
        let message =
            format!("That line is over {} bytes, so it was ignored.", text::grouped(MAX_LINE_BYTES as u64));
        Self { spec: None, command: ErrorCode::TooLong.refuse(message) }
    }

    pub fn interrupt() -> Self {
        Command::Interrupt.into()
    }

    pub fn look() -> Self {
        Self { spec: table::find("look"), command: Ok(Command::Look) }
    }

    /// A key that makes a move.
    pub fn key(word: MoveWord) -> Self {
        Command::Moves(vec![word], None).into()
    }

    /// Roughly what the line costs to carry out and answer, in moves.
    pub fn weight(&self) -> usize {
        match &self.command {
            Ok(Command::Moves(words, _)) => 8 + words.len(),
            Ok(Command::Ping) => 8,
            _ => 128,
        }
    }
}

impl From<Command> for Line {
    fn from(command: Command) -> Self {
        Self { spec: None, command: Ok(command) }
    }
}

fn read_moves(raw: &str) -> Vec<MoveWord> {
    let mut words = Vec::new();
    for piece in raw.split_inclusive(|c| !char::is_ascii(&c) && Direction::from_mark(c).is_some()) {
        words.extend(MoveWord::read_all(&text::fold(piece)));
        words.extend(piece.chars().next_back().and_then(Direction::from_mark).map(MoveWord::Arrow));
    }
    words
}

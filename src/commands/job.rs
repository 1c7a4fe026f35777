//! Work that a command needs done outside the hall's lock, and what comes of it.

use std::{sync::Arc, time::Duration};

use super::assigning::Draft;
use crate::{
    course::{Slot, Token},
    game::{GameId, GameRecord, GameState, PlayerId, Snapshot, StudentId},
    hall::StartRequest,
    puzzle::{Deal, Difficulty, MoveWord, Request, Seed, Shape, Solution},
};

pub enum Job {
    Deal {
        request: Request,
        seed: Seed,
        purpose: Purpose,
    },
    /// This job solves the game's board for a hint, or for the whole solution.
    Search {
        game: Arc<Snapshot>,
        whole: bool,
    },
    Query(Query, Viewer),
    /// This job issues a link.
    Download(Download),
    /// This job waits until a race's pace allows the next move.
    Pace(Duration, MovesLeft),
    /// This job waits before a guess at a secret is checked, which slows guessing down.
    DelayGuess(Duration, Guess),
}

/// What a board is dealt for.
pub enum Purpose {
    Start(StartRequest),
    /// A board for a contest, after those of the rounds before it. The number says how often it has been dealt already.
    Round(StartRequest, Vec<Deal>, u32),
    Demonstration(Demonstration),
    /// The next board of an assignment that a teacher is setting.
    Assign(Box<Draft>),
    /// A board of the asker's own. The number says how often it has been dealt already.
    Own(StartRequest, Slot, u32),
}

/// What the desk is about to show on the wall.
pub struct Demonstration {
    pub what: StartRequest,
    pub is_held: bool,
    pub pauses_class: bool,
}

/// A line of moves that is being made at a race's pace.
pub struct MovesLeft {
    /// This is the game as it was when the line came.
    pub game: Arc<Snapshot>,
    pub words: Vec<MoveWord>,
    pub made: usize,
}

/// A teacher key. It has no `Debug` form that could reach a log.
pub struct Secret(pub String);

pub enum Guess {
    Key(Secret),
    Code(Token),
    CodeToCheck(Token),
}

#[expect(clippy::large_enum_variant, reason = "it travels in a box, and dealing is its common use")]
pub enum Done {
    Dealt(Purpose, Deal),
    Searched { game: Arc<Snapshot>, solution: Solution, whole: bool },
    Found(Found),
    Issued(DownloadLink),
    Paced(MovesLeft),
    Waited(Guess),
}

/// A question about stored results.
#[derive(Debug, Clone)]
pub enum Query {
    Top {
        shape: Option<Shape>,
        difficulty: Option<Difficulty>,
    },
    /// This query finds the games of that name, and those of that player or student.
    History {
        name: Option<Arc<str>>,
        player: Option<PlayerId>,
        student: Option<StudentId>,
    },
    Replay(GameId),
}

/// Who asks about stored results. A game that counts for an assignment is only for its player and for teachers.
#[derive(Debug, Clone, Copy, Default)]
pub struct Viewer {
    pub is_teacher: bool,
    pub player: PlayerId,
    pub student: Option<StudentId>,
}

#[derive(Debug)]
pub enum Found {
    /// Each list comes with how many games there are in all.
    Top(Vec<GameState>, usize),
    History(Vec<GameState>, usize),
    Replay(GameId, Option<Box<GameRecord>>),
    /// This game is somebody else's work on an assignment.
    Private(GameId),
    /// An answer that may lack the newest games, because they wait for the disk.
    Incomplete(Box<Found>),
}

/// What a download link is for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Download {
    Results,
    /// `download all` adds the games in play, and the racers who never moved, to the results.
    AllResults,
    /// The report covers the assignment with this title, or all of them.
    Report(Option<String>),
    /// A page of every student's code, to print.
    Slips,
}

pub struct DownloadLink {
    /// The web port serves this path.
    pub path: String,
    /// There is no URL if there is no web port.
    pub url: Option<String>,
}

//! What the desk's page and the server send each other. The two ship together, so this is no public protocol.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Race;

/// A student by their number on the roster, or a guest by theirs in the hall.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Who {
    Student(u64),
    Guest(u64),
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum SignInProof {
    Key(String),
    /// From the link that `serve` prints or opens.
    Link(String),
}

/// What a request that changes something answers, and what any that fails does.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Receipt {
    pub message: String,
    /// A sign-in, or somebody's new code.
    pub secret: Option<String>,
}

/// A board is written as after `play`.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Action {
    SetSwitch {
        name: String,
        on: bool,
    },
    Announce {
        text: String,
    },
    ShowEveryone,
    ShowProgress,
    ShowDemonstration,
    ShowPerson {
        who: Who,
    },
    Assign {
        title: String,
        boards: Vec<String>,
        each: bool,
    },
    AssignAgain {
        assignment: u64,
    },
    Unassign,
    OpenAssignment {
        assignment: u64,
        open: bool,
    },
    TitleAssignment {
        assignment: u64,
        title: String,
    },
    DeleteAssignment {
        assignment: u64,
    },
    OpenRace {
        rules: RaceChoice,
    },
    OpenRematch,
    /// Into the class's race.
    Gather {
        only: Option<Vec<Who>>,
    },
    AddBot {
        race: u64,
        bot: String,
    },
    StartRace {
        race: u64,
    },
    EndRound {
        race: u64,
        round: usize,
    },
    EndRace {
        race: u64,
    },
    /// Bots that are `held` wait for the first step.
    Demonstrate {
        bots: Vec<String>,
        board: String,
        held: bool,
    },
    PutUpBoard {
        board: String,
    },
    Explain,
    SetSpeed {
        speed: String,
    },
    PauseBots {
        paused: bool,
    },
    StepBots,
    StopBots,
    Mute {
        who: Who,
        muted: bool,
    },
    Rename {
        who: Who,
        name: String,
    },
    Kick {
        who: Who,
    },
    KickAddress {
        who: Who,
    },
    NewCode {
        who: Who,
    },
    OpenRoom {
        name: String,
    },
    CloseRoom,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RaceChoice {
    pub board: String,
    pub fewest: bool,
    pub blind: bool,
    pub seconds: u64,
    pub rounds: usize,
    pub pace: Option<f64>,
}

/// The boards that a lesson names come before it, as the JSON protocol's `board` messages.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum DeskPush {
    Lesson {
        lesson: Box<Lesson>,
    },
    Standings {
        race: Option<Box<Race>>,
    },
    Chat {
        lines: Vec<ChatLine>,
    },
    /// The room has closed, or was never open.
    NoRoom,
    SignedOut,
    /// Nothing has changed, and the line is alive.
    Beat,
}

/// All that is live in a room, but for its boards, its race and its chat.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lesson {
    pub room: String,
    pub rooms: Vec<String>,
    pub switches: BTreeMap<String, bool>,
    pub assigned: Option<u64>,
    pub assignments: Vec<AssignmentEntry>,
    /// Those who need help are first.
    pub people: Vec<Attendee>,
    /// Rises with every change to the class list.
    pub roster: u64,
    pub wall: WallState,
    pub demonstration: Option<Demonstration>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct AssignmentEntry {
    pub id: u64,
    pub name: String,
    pub boards: usize,
    pub each: bool,
    pub open: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attendee {
    pub who: Who,
    pub name: String,
    pub bot: bool,
    /// As in `progress`.
    pub whereabouts: String,
    pub stage: String,
    pub solved: usize,
    pub assisted: bool,
    pub muted: bool,
    /// Their last game, whether or not it has ended.
    pub game: Option<u64>,
    /// Whether they have a place in the class's race, or on its podium.
    pub is_racer: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WallState {
    /// `all`, `progress`, `player` or `me`.
    pub showing: String,
    pub player: Option<String>,
    /// How many walls are open.
    pub displays: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Demonstration {
    pub games: Vec<u64>,
    /// `None` if no bot is playing.
    pub speed: Option<String>,
    pub paused: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatLine {
    pub from: String,
    pub who: Who,
    pub teacher: bool,
    pub text: String,
}

/// A board as it would be dealt.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardPreview {
    pub code: String,
    #[cfg_attr(test, ts(type = "\"lights\" | \"slide\""))]
    pub puzzle: String,
    pub cells: Vec<Vec<u8>>,
    pub goal: Vec<Vec<u8>>,
    pub par: Option<u32>,
    pub solvable: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StudentEntry {
    pub number: u64,
    pub id: String,
    pub name: String,
    pub section: String,
    /// `section` and each section that it names.
    pub sections: Vec<String>,
    pub player: String,
    pub kicked: bool,
    pub dropped: bool,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Enrolment {
    pub student: u64,
    pub dropped: bool,
}

/// How to decode an upload that is not Unicode.
#[derive(Debug, Clone, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TextOptions {
    /// `None` leaves the encoding to be guessed.
    pub encoding: Option<String>,
    /// The browser's locale, whose country guides the guess.
    pub locale: Option<String>,
}

/// How to take in a class list.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListOptions {
    /// False only shows what would change.
    pub apply: bool,
    /// `None` leaves them to be recognized.
    pub columns: Option<ListColumns>,
    pub section: String,
    pub drop_missing: bool,
    pub rename: bool,
    #[serde(default)]
    pub text: TextOptions,
}

/// Headings. An empty one is ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListColumns {
    pub name: Vec<String>,
    pub id: String,
    pub section: String,
    /// The headings are no headings, but the first student.
    pub no_header: bool,
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListChanges {
    /// The columns to choose from, and those that were used.
    pub headings: Vec<String>,
    pub columns: Option<ListColumns>,
    /// Why the list cannot be read like this. The rest is then empty.
    pub problem: Option<String>,
    pub reading: String,
    /// Which encoding was taken, if the file is not Unicode.
    pub encoding_note: Option<String>,
    pub students: usize,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub returned: Vec<String>,
    pub missing: Vec<String>,
    /// Known ids whose new name has no word in common with the old.
    pub strangers: Vec<String>,
    /// New students who have the name of one from before.
    pub namesakes: usize,
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Results {
    pub columns: Vec<ResultColumn>,
    pub rows: Vec<ResultRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResultColumn {
    pub assignment: u64,
    pub name: String,
    /// Its boards, without the dead ends.
    pub out_of: usize,
    pub records: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResultRow {
    /// These three are empty for a guest.
    pub id: String,
    pub name: String,
    pub section: String,
    /// `section` and each section that it names.
    pub sections: Vec<String>,
    pub player: String,
    pub days: usize,
    /// For each column. `None` if they have not touched it.
    pub solved: Vec<Option<usize>>,
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "file", rename_all = "kebab-case")]
pub enum FileChoice {
    Report { assignment: Option<u64>, section: Option<String> },
    Games,
    Backup,
    Slips { section: Option<String>, student: Option<u64> },
}

#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GradebookOptions {
    pub section: Option<String>,
    pub assignment: u64,
    /// `None` for the one that has the assignment's title, or else a new one.
    pub column: Option<String>,
    /// The points for all boards. `None` gives one for each.
    pub out_of: Option<f64>,
    /// A student who has another id in the export is matched by name.
    #[serde(default)]
    pub by_name: bool,
    #[serde(default)]
    pub text: TextOptions,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GradebookPreview {
    pub columns: Vec<GradebookColumn>,
    /// The column that was filled, unless it is a new one.
    pub column: Option<String>,
    /// Which encoding was taken, if the file is not Unicode.
    pub encoding_note: Option<String>,
    /// Why nothing can be filled like this. The rest is then empty.
    pub problem: Option<String>,
    pub summary: String,
    pub notes: Vec<GradebookNote>,
    /// Whether `by_name` makes a difference.
    pub has_namesakes: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GradebookNote {
    /// What is said of these students, in words that follow their number.
    pub what: String,
    pub students: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GradebookColumn {
    pub heading: String,
    pub out_of: Option<f64>,
}

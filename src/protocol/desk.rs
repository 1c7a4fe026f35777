//! What the desk's page and the server send each other. The two ship together, so this is no public protocol.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::Race;

/// A student by their number on the roster, or a guest by theirs in the hall.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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
    /// The secret from the link that `serve` prints or opens.
    Link(String),
    /// The secret from the QR code that a desk shows for a phone.
    Phone(String),
}

/// A link that signs a phone in, once.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PhoneLink {
    pub url: String,
    /// This is the link's QR code, as SVG.
    pub picture: String,
    pub works_only_here: bool,
}

/// The answer to a request that changes something, and to any request that fails.
#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Receipt {
    pub message: String,
    /// The token of a sign-in, or somebody's new code.
    pub secret: Option<String>,
}

/// Something that the teacher does at the desk. Boards are written as they are after `play`.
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
    TakeDownPodium,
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
    /// Assigns what another teacher has made under this title.
    AssignTitled {
        title: String,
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
    /// Gathers people into the class's race.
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
    /// Starts bots and shows them on the wall. Bots that are `held` wait for the first step.
    Demonstrate {
        bots: Vec<String>,
        board: String,
        held: bool,
        pauses_class: bool,
    },
    /// Shows a board on the wall with its explanation.
    Explain {
        board: String,
        pauses_class: bool,
    },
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
    BringSection,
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

/// A message that the server pushes to the desk.
/// The boards that a lesson names are sent before it, as the JSON protocol's `board` messages.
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
    /// A heartbeat: nothing has changed, and the connection is alive.
    Beat,
}

/// The live state of a room, except for its boards, its race and its chat.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Lesson {
    pub room: String,
    pub rooms: Vec<String>,
    pub switches: BTreeMap<String, bool>,
    pub assigned: Option<u64>,
    pub assignments: Vec<AssignmentEntry>,
    /// The people in the room, with those who need help first.
    pub people: Arc<Vec<Attendee>>,
    /// A counter that rises with every change to the class list.
    pub roster: u64,
    /// A counter that rises with every change to anybody's marks, in any room.
    pub marks: u64,
    /// Whether a restart has just ended a race.
    pub is_race_cut_off: bool,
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
    /// Another room in which it is assigned now.
    pub other_room: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Attendee {
    pub who: Who,
    pub name: String,
    pub bot: bool,
    /// Where the person is, in the word that `progress` uses.
    pub whereabouts: String,
    /// The room in which a student is who is elsewhere.
    pub room: Option<String>,
    pub stage: String,
    pub solved: usize,
    /// The moves made on the assignment's boards.
    pub moves: u64,
    pub assisted: bool,
    pub muted: bool,
    /// The person's last game, whether or not it has ended.
    pub game: Option<u64>,
    /// Whether that game is on a board of the room's assignment.
    pub is_game_assigned: bool,
    /// Whether the person has a place in the class's race, or on its podium.
    pub is_racer: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct WallState {
    /// What the wall shows: `all`, `progress`, `player` or `me`.
    pub showing: String,
    pub player: Option<String>,
    /// How many walls are open.
    pub displays: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Demonstration {
    pub games: Vec<u64>,
    /// The speed of the bots, or `None` if no bot is playing.
    pub speed: Option<String>,
    pub paused: bool,
    pub forecast: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ChatLine {
    pub from: String,
    pub who: Who,
    pub teacher: bool,
    pub text: String,
    /// A `tell` was for the person of this name, or for `teacher`.
    pub to: Option<String>,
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
    /// The whole text of `section`, and each section that it names.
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
    /// The name of the encoding, or `None` to have it guessed.
    pub encoding: Option<String>,
    /// The browser's locale, whose country guides the guess.
    pub locale: Option<String>,
}

/// How to take in a class list.
#[derive(Debug, Clone, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListOptions {
    /// Whether to change the roster. Otherwise the answer only shows what would change.
    pub apply: bool,
    /// The columns to read, or `None` to have them recognized.
    pub columns: Option<ListColumns>,
    pub section: String,
    pub drop_missing: bool,
    pub rename: bool,
    #[serde(default)]
    pub text: TextOptions,
}

/// The headings of the columns to read from a class list. An empty heading is ignored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListColumns {
    pub name: Vec<String>,
    pub id: String,
    pub section: String,
    /// Whether the first row is a student and not a row of headings.
    pub no_header: bool,
}

#[derive(Debug, Clone, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ListChanges {
    /// The headings to choose from. `columns` has those that were used.
    pub headings: Vec<String>,
    pub columns: Option<ListColumns>,
    /// Why the list cannot be read with these options. The fields below are then empty.
    pub problem: Option<String>,
    pub reading: String,
    /// Which encoding was taken, if the file is not Unicode.
    pub encoding_note: Option<String>,
    pub students: usize,
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub returned: Vec<String>,
    pub missing: Vec<String>,
    /// The students whose id is known, but whose new name has no word in common with the old.
    pub strangers: Vec<String>,
    /// How many new students have the name of a student who was already listed.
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
    /// How many boards the assignment has, without the dead ends.
    pub out_of: usize,
    pub records: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ResultRow {
    /// The student's id. A guest has an empty `id`, `name` and `section`.
    pub id: String,
    pub name: String,
    pub section: String,
    /// The whole text of `section`, and each section that it names.
    pub sections: Vec<String>,
    pub player: String,
    pub days: usize,
    /// The boards solved in each column's assignment, or `None` if the person has not touched it.
    pub solved: Vec<Option<usize>>,
    /// The boards in each column's assignment that the person had help with.
    pub helped: Vec<usize>,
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
    /// The column to fill. `None` means the one that has the assignment's title, or else a new one.
    pub column: Option<String>,
    /// The points for solving all boards. `None` gives one point for each board.
    pub out_of: Option<f64>,
    /// Whether a student who has another id in the export is matched by name.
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
    /// Why nothing can be filled with these options. The fields below are then empty.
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

//! The JSON lines that the server sends. Clients send plain commands.
//!
//! Fields and message types may be added in any release, so readers ignore those they do not know.

pub(crate) mod client;
pub(crate) mod desk;
mod race;
mod refusal;
mod search;
#[cfg(test)]
mod tests;

pub use race::{Race, Standing};
pub(crate) use refusal::Refusal;
pub use search::{Search, SearchNode};
use serde::{Deserialize, Serialize};

/// The version that `hello` states.
pub const VERSION: u32 = 1;
/// The longest line that the server reads, in bytes, without its line end.
pub const MAX_LINE_BYTES: usize = 4096;

/// One line from the server.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Message {
    /// Answers `json`.
    #[non_exhaustive]
    Hello {
        /// See [`VERSION`].
        protocol: u32,
        /// The name that others know this connection by.
        name: String,
        /// Brings the seat back with `resume`.
        token: String,
        /// The room that this connection is in.
        #[serde(default)]
        room: String,
    },
    /// A command worked.
    Ok(Box<Answer>),
    /// A command was refused.
    Error(Box<Failure>),
    /// A watched game changed, or a race dealt you a board.
    #[non_exhaustive]
    Board {
        /// The whole game as it stands.
        game: Box<Game>,
    },
    /// A race changed.
    #[non_exhaustive]
    Race {
        /// The race as it stands.
        race: Box<Race>,
    },
    /// Games or a race joined or left the wall that `watch all` shows.
    #[non_exhaustive]
    Wall {
        /// The numbers of the games now on it.
        games: Vec<u64>,
        /// The games in play, on the wall or not.
        total: usize,
        /// The race that the wall follows.
        race: Option<u64>,
        /// Only on `/ws?wall`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        projector: Option<Box<Projector>>,
    },
    /// Somebody in the same place spoke.
    #[non_exhaustive]
    Say {
        /// The speaker's name.
        from: String,
        /// What was said.
        text: String,
        /// Whether the speaker is a bot.
        bot: bool,
        /// Whether the speaker has entered the teacher key.
        teacher: bool,
    },
    /// The server or the teacher has news.
    #[non_exhaustive]
    Notice {
        /// The news, in a sentence or two.
        text: String,
        /// Whether this is the teacher's announcement.
        teacher: bool,
        /// Where you are now: see [`Answer::place`].
        place: String,
        /// Your name now, which a teacher may have changed.
        name: String,
        /// What kind of news it is, such as `announcement`, `switch` or `race-opened`.
        #[serde(default)]
        kind: String,
        /// The same as `text`, less any advice on what to type.
        #[serde(default)]
        news: String,
        /// The room that you are in now.
        #[serde(default)]
        room: String,
    },
    /// The connection is about to close.
    #[non_exhaustive]
    Bye {
        /// One of `quit`, `kicked`, `resumed`, `full` and `shutdown`.
        reason: String,
        /// The reason in a sentence.
        text: String,
    },
    /// A type from a later release.
    #[serde(other)]
    Unknown,
}

/// Declares a struct whose fields are all optional and are left out when absent.
macro_rules! sparse {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Default, Serialize, Deserialize)]
        #[cfg_attr(test, derive(ts_rs::TS))]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* #[cfg_attr(test, ts(optional))] #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$kind>,)*
        }
    };
}

sparse! {
    /// What a command that worked has to show.
    Answer {
        /// The answer in words.
        message: String,
        /// Where you are now: `outside`, `lobby`, `playing`, `waiting`, `watching` or `wall`.
        place: String,
        /// Your game, or the one that you watch.
        game: Game,
        /// A list of games, or all the boards in view.
        games: Vec<Game>,
        /// The race that you are in or watch.
        race: Race,
        /// The races that can be joined.
        races: Vec<Race>,
        /// A list of people and bots.
        players: Vec<Player>,
        /// How long the list would be without its cap.
        total: usize,
        /// A move on the way to the goal.
        hint: String,
        /// How many moves are left, the hinted one included.
        remaining: usize,
        /// The moves to the goal.
        solution: Vec<String>,
        /// Whether the hint or solution is proven shortest.
        optimal: bool,
        /// Your name.
        name: String,
        /// Your token for `resume`.
        token: String,
        /// The puzzle that the teacher has assigned.
        assigned: String,
        /// The speed of the bots that you control: moves a second, or `max`.
        speed: String,
        /// Whether those bots are paused.
        paused: bool,
        /// How many students are at each stage of the assigned puzzle.
        counts: std::collections::BTreeMap<String, usize>,
        /// The teacher's switches.
        switches: std::collections::BTreeMap<String, bool>,
        /// A path on the web port that gives the results once.
        download: String,
        /// The commands that are allowed and of use where you are, with `move` for moves.
        offers: Vec<String>,
        /// The token or code that a teacher has just given somebody else.
        new_token: String,
        /// The assignment's title.
        title: String,
        /// How many boards the assignment has.
        boards: usize,
        /// How many of them you have solved.
        solved: usize,
        /// The message without its advice on what to type, if it has any.
        news: String,
        /// Present while the teacher has paused play.
        play_paused: bool,
        /// What to expect of the bots that you control, at their speed now.
        outlook: String,
        /// What a wall display shows around its boards.
        projector: Projector,
        /// The room that you are in.
        room: String,
        /// The rooms that are open.
        rooms: Vec<Room>,
        /// The room of your section, if that is open and you are in another.
        own_room: String,
        /// How many of the assignment's boards you have solved, or have been dealt if they are dead ends.
        done: usize,
        /// A list of assignments. In the lobby, the open ones that you have not finished.
        assignments: Vec<Assignment>,
        /// The room's last announcement, for ten minutes.
        announcement: String,
        /// The message of `explain`, in parts.
        explanation: Vec<ExplanationPart>,
        /// Present if your game counts for an assignment.
        assigned_board: AssignedBoard,
        /// `student`, `guest` in a hall that has a class list, or else `open`.
        account: String,
        /// Present for a guest whose game or work a login would put on the student's record.
        has_work: bool,
    }
}

/// Why a command was refused.
#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// For programs.
    pub code: ErrorCode,
    /// For people.
    pub message: String,
    /// The message without its advice on what to type, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub news: Option<String>,
    /// Your game, after any legal moves that came before an illegal one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub game: Option<Game>,
}

/// The kinds of refusal.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The first word is neither a command nor a move.
    UnknownCommand,
    /// The rest of the line does not suit the command.
    BadArgument,
    /// The move cannot be made on this board.
    IllegalMove,
    /// The command does not apply where you are.
    NotNow,
    /// There is no such player, game, race or token.
    NotFound,
    /// The name, or one that looks like it, is in use or reserved.
    NameTaken,
    /// Only a teacher or host may, or the teacher has switched it off.
    Forbidden,
    /// The line or the chat message is too long.
    TooLong,
    /// This connection must wait a moment.
    TooFast,
    /// The hall is at a limit.
    Busy,
    /// A code from a later release.
    #[serde(other)]
    Unknown,
}

/// One board in play, or one that was.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Game {
    /// Unique, also across restarts.
    pub id: u64,
    /// Who makes the moves.
    pub player: String,
    /// Whether that is a bot.
    pub bot: bool,
    /// `lights` or `slide`.
    pub puzzle: String,
    /// The code of the first board.
    pub start: String,
    /// The code of the board now.
    pub current: String,
    /// The board now, row by row.
    pub cells: Vec<Vec<u8>>,
    /// The moves that can be made now.
    pub legal: Vec<String>,
    /// How many moves have been made.
    pub moves: u64,
    /// The proven fewest moves from the first board.
    pub par: Option<u32>,
    /// False for a dead end.
    pub solvable: bool,
    /// Whether undo, a hint, a solution or a takeover was used.
    pub assisted: bool,
    /// `playing`, `solved` or `abandoned`.
    pub status: String,
    /// The last move, or `undo` or `restart`.
    pub last: Option<String>,
    /// The time on the game's clock.
    pub seconds: f64,
    /// How many are watching.
    pub watchers: usize,
    /// The race that the game belongs to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub race: Option<u64>,
    /// In the reply to `games`: seconds since the last move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub idle: Option<u64>,
    /// In the reply to `top`: the size and difficulty that the game is ranked in.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub group: Option<String>,
    /// Whether this is a stored game being played back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub replay: bool,
    /// Whether it is a first attempt at a dealt, unseeded board, which the top list asks for. Lists of past games leave it out.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub fresh: bool,
    /// Why the board cannot be solved, unless hints are off.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub dead_end: Option<String>,
    /// Whether the teacher's pause has stopped its clock.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub frozen: bool,
    /// The board that wins, row by row.
    pub goal: Vec<Vec<u8>>,
    /// Present while a bot that searches is moving in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub search: Option<Box<Search>>,
}

/// A paragraph or a table.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct ExplanationPart {
    /// The paragraph.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub text: Option<String>,
    /// The table's rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub table: Option<Vec<Vec<String>>>,
}

/// Where a game stands in an assignment.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct AssignedBoard {
    /// The assignment's id.
    pub assignment: u64,
    /// Its title, or what stands for one.
    pub name: String,
    /// Which of its boards this is, from 1.
    pub board: usize,
    /// How many it has.
    pub boards: usize,
    /// How many of the others you have yet to do.
    pub left: usize,
}

/// Somebody in the hall.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Player {
    /// Unique in the hall.
    pub name: String,
    /// Whether this is a bot.
    pub bot: bool,
    /// Whether the teacher key was entered.
    pub teacher: bool,
    /// For `who`, the place. For `progress`: `solved`, `playing`, `stuck` or `not-started`.
    pub status: String,
    /// For `progress`: moves made on the assigned board.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub moves: Option<u64>,
    /// For `progress`: whether help was used.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub assisted: Option<bool>,
    /// For `progress`: how many of the boards are solved.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub solved: Option<usize>,
    /// For a teacher: whether they are connected and past the door.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub here: Option<bool>,
    /// For a teacher: `here`, `outside`, `away`, `left`, `kicked` or `absent`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub whereabouts: Option<String>,
    /// For a teacher: whether they are muted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub muted: Option<bool>,
    /// Whether this is a student on the roster.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<bool>", optional))]
    pub student: bool,
}

/// What the teacher has put on the wall displays.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Projector {
    /// `all`, `progress`, `player` or `me`.
    pub showing: String,
    /// The player who is shown.
    pub player: Option<String>,
    /// Whether the teacher has paused play.
    pub paused: bool,
    /// The puzzle of the assignment's first board.
    pub assigned: Option<String>,
    /// The assignment's title.
    pub title: Option<String>,
    /// How many of those who have come are at each stage of it.
    pub counts: Option<std::collections::BTreeMap<String, usize>>,
    /// Which page of the boards is up, from 1.
    pub page: usize,
    /// How many pages there are.
    pub pages: usize,
    /// How many people are in the room, without its teachers.
    pub here: usize,
    /// Up to 100 of them who have yet to play, newest last.
    pub arrivals: Vec<String>,
    /// Whether the teacher has paused the bots that are shown.
    pub bots_paused: bool,
    /// What the teacher has had explained of the board that is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub explanation: Option<Vec<ExplanationPart>>,
}

/// A place with its own teacher, lesson and wall.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Room {
    /// What follows `room`.
    pub name: String,
    /// How many people are in it.
    pub here: usize,
}

/// Boards that a teacher has set.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Assignment {
    /// Never used again for another.
    pub id: u64,
    /// What follows `play`. Without one, `assignment` and the id do.
    pub title: Option<String>,
    /// How many boards it has.
    pub boards: usize,
    /// Whether it can be played at any time, and in any room.
    pub open: bool,
    /// How many of the boards you have solved.
    pub solved: usize,
    /// The same, with the dead ends that you have been dealt.
    pub done: usize,
}

//! The JSON lines that the server sends. Clients send plain commands.
//!
//! Fields and message types may be added in any release, so readers ignore those they do not know.

pub(crate) mod client;
pub(crate) mod desk;
mod duel;
mod game;
mod race;
mod refusal;
mod room;
mod search;
#[cfg(test)]
mod tests;

pub use duel::{Challenge, Opponent};
pub use game::{AssignedBoard, ExplanationPart, Game};
pub use race::{Race, Standing};
pub(crate) use refusal::Refusal;
pub use room::{Assignment, Player, Projector, Room};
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
    /// The answer to `json`.
    #[non_exhaustive]
    Hello {
        /// The version of the protocol: see [`VERSION`].
        protocol: u32,
        /// The name that others know this connection by.
        name: String,
        /// The token that brings the seat back with `resume`.
        token: String,
        /// The room that this connection is in.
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
        /// The numbers of the games now on the wall.
        games: Vec<u64>,
        /// How many games are in play, on the wall or not.
        total: usize,
        /// The race that the wall follows.
        race: Option<u64>,
        /// What a wall display shows around its boards. It is sent only on `/ws?wall`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        projector: Option<Box<Projector>>,
    },
    /// Somebody in the same place spoke, or somebody used `tell`.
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
        /// The name that a `tell` was for, or `teacher`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        to: Option<String>,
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
        kind: String,
        /// The news in `text`, without any advice on what to type.
        news: String,
        /// The room that you are in now.
        room: String,
        /// The challenger's name, in the kinds `challenged` and `challenge-ended`.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[cfg_attr(test, ts(optional))]
        from: Option<String>,
    },
    /// The connection is about to close.
    #[non_exhaustive]
    Bye {
        /// Why the connection closes: `quit`, `kicked`, `resumed`, `full` or `shutdown`.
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
        /// Whether the bots that you control are paused.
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
        /// How many of the assignment's boards you have solved.
        solved: usize,
        /// The message without its advice on what to type, if it has any.
        news: String,
        /// Whether the teacher has paused play. The field is absent unless it is true.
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
        /// In the lobby, the open assignments that you have finished.
        finished: Vec<Assignment>,
        /// The room's last announcement, for ten minutes.
        announcement: String,
        /// The message of `explain`, in parts.
        explanation: Vec<ExplanationPart>,
        /// Your game's place in an assignment, if it counts for one.
        assigned_board: AssignedBoard,
        /// Your kind of account: `student`, `guest` in a hall that has a class list, or else `open`.
        account: String,
        /// Whether you are a guest whose games or work a login would put on the student's record.
        has_work: bool,
        /// Whether that login would end your game, in the reply to `login check`.
        ends_game: bool,
        /// The open challenges to you, oldest first, and then your own.
        challenges: Vec<Challenge>,
        /// The people and bots who wait in the lobby for a duel.
        opponents: Vec<Opponent>,
    }
}

/// Why a command was refused.
#[derive(Debug, Clone, Serialize, Deserialize, thiserror::Error)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// The kind of refusal, for programs to act on.
    pub code: ErrorCode,
    /// The reason in words, for people to read.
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
    /// The command is for a teacher or a host, or the teacher has switched it off.
    Forbidden,
    /// The line or the chat message is too long.
    TooLong,
    /// This connection must wait a moment.
    TooFast,
    /// The hall is at a limit.
    Busy,
    /// The command would count as help with an assignment. Send it again with `anyway` after it.
    CountsAsHelp,
    /// A code from a later release.
    #[serde(other)]
    Unknown,
}

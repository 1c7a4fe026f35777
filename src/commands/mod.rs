//! What a line does: a command goes in, and a reply or a job comes out.
//!
//! A handler is a function in the file of its topic. It checks first, and changes things last. Its arguments show what
//! it may touch: a part to read, the asker's [`Room`](crate::hall::Room), or the whole [`Hall`] if it crosses rooms.
//!
//! To add a command:
//!
//! 1. Add a variant to `Command` in `command.rs`, and a row to `table.rs`. The row has its help, which must fit 80
//!    columns.
//! 2. The compiler asks for an arm in `dispatch.rs`. Write the handler in the file of its topic. `Reply::note` answers
//!    with a sentence.
//! 3. If it is allowed only at times, give it an `Act` in `session/policy.rs`, and list that in `Act::ALL`.
//!    `Situation::admits` there lists the few commands that a wall, or someone at a closed door, may use.
//! 4. Add it to `LINES` in `tests/random_commands.rs` and to `fuzz/words.dict`. Put any rule that its help does not say
//!    into `docs/commands.md`.

// These modules turn a line into a command.
mod arguments;
mod assigning;
mod command;
pub mod hall_name;
mod line;
mod reserved;
mod table;

// These modules hold the handlers.
mod assigned;
mod bots;
mod duels;
mod general;
mod hints;
mod lobby;
mod logins;
mod playing;
mod racing;
mod records;
mod rooms;
mod starting;
mod talking;
mod teaching;
mod watching;

// These modules serve the handlers.
mod asker;
mod completion;
mod dealing;
mod dispatch;
mod finding;
mod help;
mod job;
mod reply;
mod secrets;
mod warnings;

#[cfg(test)]
mod tests;

pub use arguments::board_request;
use asker::Asker;
pub use asker::Dialect;
pub use command::{Browse, ScreenOptions, SecretKind, ViewChange};
pub use completion::{Completion, complete};
pub use help::{Help, rules};
pub use job::{Done, Download, DownloadLink, Found, Job, Query, Viewer};
pub use line::Line;
pub use reply::{
    Body, ClassProgress, Context, Listed, ListedAssignment, ListedRoom, Listing, MAX_CLASS_LISTED,
    MAX_LISTED, Mistake, Moved, Outcome, Reply,
};
pub use reserved::parse_unreserved_name;
use table::Group;
pub use table::is_secret_command;

use crate::{
    hall::{Hall, Link, Member, actions::scenes, arrivals},
    protocol::{Refusal, desk::Action},
};

type Handled = Result<Outcome, Refusal>;

/// Carries out one line.
pub fn handle(hall: &mut Hall, link: &Link, dialect: Dialect, line: Line) -> Outcome {
    if link.wakeup.farewell().is_some() {
        return Outcome::Close;
    }
    let asker = Asker::new(hall, link.id, dialect);
    arrivals::note_spoken(hall, link.id, asker.situation.activity, line.accepts_help);
    let (name, teachers_only) = match line.spec {
        Some(spec) => (spec.name, spec.group == Group::Teacher),
        None => ("", false),
    };
    if let Err(refusal) = asker.situation.admits(name, teachers_only) {
        return Outcome::Refused(refusal);
    }
    match line.command {
        Ok(command) => dispatch::run(hall, &asker, command).unwrap_or_else(Outcome::Refused),
        Err(refusal) => Outcome::Refused(refusal),
    }
}

/// Carries out what a room's desk asks for.
pub fn act_at_desk(hall: &mut Hall, desk: &Link, action: Action) -> Outcome {
    let asker = Asker::new(hall, desk.id, Dialect::WebSocket);
    teaching::desk::act_at_desk(hall, &asker, action).unwrap_or_else(Outcome::Refused)
}

/// Goes on with a command whose job is done. The hall may have changed meanwhile, so all is checked again.
pub fn finish(hall: &mut Hall, link: &Link, dialect: Dialect, done: Result<Done, Refusal>) -> Outcome {
    if link.wakeup.farewell().is_some() {
        return Outcome::Close;
    }
    let asker = Asker::new(hall, link.id, dialect);
    match done {
        Ok(done) => dispatch::continue_after(hall, &asker, done).unwrap_or_else(Outcome::Refused),
        Err(refusal) => Outcome::Refused(refusal),
    }
}

/// Gives the first thing that a terminal is shown, after taking the `wanted_name` if one came with the connection.
pub fn welcome(hall: &mut Hall, link: &Link, dialect: Dialect, wanted_name: &str) -> Reply {
    let note = if wanted_name.is_empty() {
        None
    } else {
        let asker = Asker::new(hall, link.id, dialect);
        lobby::take_user_name(hall, &asker, wanted_name)
    };
    let token = hall.people().member_on(link.id).map(Member::token);
    Reply { note, body: Body::Welcome(Box::new(scenes::scene(&hall.room_of(link.id), link.id)), token) }
}

//! Three renderings of the same replies and events: plain text, a live screen, and JSON.

pub mod desk;
mod duel_words;
mod echo;
pub mod json;
pub mod notices;
mod output;
pub mod plain;
mod race_words;
mod screen;
pub mod searches;
mod wall_words;

use std::time::Duration;

use crate::{
    commands::{Context, Reply},
    hall::{Event, Farewell, Pace, TICK},
    protocol::Refusal,
};

pub use echo::echo_of;
pub use output::Output;
pub use screen::{Key, KeyResponse, Screen};

pub enum View {
    Plain(plain::Plain),
    Screen(Box<Screen>),
    Json,
}

impl View {
    pub fn pace(&self) -> Pace {
        let live = Pace {
            board: Duration::from_millis(50),
            wall: TICK,
            racing: Duration::ZERO,
            standings: Duration::ZERO,
            live_lobby: false,
            late_endings: false,
        };
        match self {
            Self::Json => Pace { late_endings: true, ..live },
            Self::Screen(_) => Pace { live_lobby: true, ..live },
            Self::Plain(_) => Pace {
                board: Duration::from_millis(200),
                wall: Duration::from_secs(5),
                racing: Duration::from_secs(10),
                standings: Duration::from_secs(2),
                ..live
            },
        }
    }

    pub fn reply(&mut self, reply: Result<Reply, Refusal>, context: &Context, out: &mut Output) {
        match self {
            Self::Plain(plain) => plain.reply(reply, context, out),
            Self::Screen(screen) => screen.reply(reply, context),
            Self::Json => json::reply(reply, context, out),
        }
    }

    pub fn events(&mut self, events: impl IntoIterator<Item = Event>, context: &Context, out: &mut Output) {
        match self {
            Self::Plain(plain) => plain.events(Vec::from_iter(events), context, out),
            Self::Screen(screen) => screen.events(Vec::from_iter(events), context),
            Self::Json => {
                for event in events {
                    json::event(event, context, out);
                }
            }
        }
    }

    /// Asks for the next line, where the view has a prompt that scrolls.
    pub fn prompt(&mut self, context: &Context, out: &mut Output) {
        if let Self::Plain(plain) = self {
            plain.prompt(context, out);
        }
    }

    /// Says why the connection ends. The caller must have closed the live screen first.
    pub fn farewell(&mut self, farewell: Farewell, out: &mut Output) {
        let (reason, text) = match farewell {
            Farewell::Quit => ("quit", "Goodbye."),
            Farewell::Kicked => ("kicked", "The teacher has removed you from the hall. Goodbye."),
            Farewell::Resumed => ("resumed", "You have carried on from another connection. Goodbye."),
            Farewell::Full => ("full", "The hall is full. Try again in a moment."),
            Farewell::DoorClosed => (
                "door-closed",
                "The door is closed, so a new wall needs the teacher. Sign in at the desk in this browser, \
                 or open the wall on the server's own computer.",
            ),
            Farewell::Silent => {
                ("silent", "Your computer stopped answering. Connect again, and use resume or login.")
            }
            Farewell::Shutdown => ("shutdown", "The server is shutting down. Goodbye."),
            Farewell::ShutdownInChallenge => {
                ("shutdown", "The server is shutting down, which ends the open challenge. Goodbye.")
            }
        };
        match self {
            Self::Json => json::bye(reason, text, out),
            Self::Plain(_) | Self::Screen(_) => {
                out.push(format!("{}{text}\r\n", if farewell == Farewell::Quit { "" } else { "\r\n" }))
            }
        }
    }
}

//! Puzzlehall is a classroom game server: Lights-On and the 8-puzzle, made multiplayer.
//!
//! The library starts a [`Server`] from a [`Config`], talks to one through a [`Client`], and has the
//! [`puzzle`]s and their solver.
//!
//! ```
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use puzzlehall::{Client, Config, Server};
//!
//! let mut config = Config::default();
//! for (key, value) in [("listen", "127.0.0.1:0"), ("web", "off"), ("ssh", "off"), ("data", "off")] {
//!     config.set(key, value)?;
//! }
//! let server = Server::start(config).await?;
//! let mut client = Client::connect(server.address()).await?;
//! client.command("play slide:1,2,3/4,5,6/7,0,8").await?;
//! let game = client.command("right").await?.game.ok_or("no game")?;
//! assert_eq!(game.status, "solved");
//! server.shutdown().await;
//! # Ok(())
//! # }
//! ```
//!
//! # A tour of the source
//!
//! The *hall* is all that connections share, and it is divided into rooms. A *member* is a person or a program in it,
//! and outlives a dropped connection. A *house bot* is one that the server runs itself. A *wall* is a projector's view.
//!
//! | To find | open |
//! |---|---|
//! | the lobby | `commands/lobby.rs`, beside `playing.rs`, `watching.rs`, `racing.rs` and `bots.rs` |
//! | the state machine | `session/machine.rs`, and `session/policy.rs` for what each state allows |
//! | the broadcast | `hall/actions/broadcast.rs`, and `hall/spectators` for who watches what |
//! | the random bot | `bot/strategy/chooser.rs` for its choice, and `server/bots.rs` for the task that moves it |
//! | the rules of the games | `puzzle/lights` and `puzzle/slide` |
//! | how to add a command | `commands/mod.rs` |
//!
//! Suppose that Ada types `up` while Ben is watching her.
//!
//! 1. `server/connection/mod.rs` is the loop of Ada's connection. `input.rs` beside it takes her next line.
//! 2. `server/connection/replies.rs` takes the hall's one lock, and hands the parsed line to `commands::handle`.
//! 3. `commands/dispatch.rs` sees that she is playing, and calls the handler for moves.
//! 4. `commands/playing.rs` asks whether she may move now, and makes the move in her `Game`.
//! 5. `hall/actions/games.rs` takes a snapshot of the changed game. If the move has won it, the event `GameEnded` takes
//!    her back to the lobby: `hall/actions/transitions.rs` applies what the state machine says.
//! 6. `hall/actions/broadcast.rs` queues a wakeup for each spectator who had the newest board. Nothing is sent to
//!    them yet, so a slow spectator never holds up a player.
//! 7. `server/mod.rs` releases the lock and wakes Ben's task, while Ada's loop writes her reply.
//! 8. `server/connection/news.rs` runs in Ben's loop once his earlier output has left. It fetches the snapshot, and
//!    `view` draws it as text, as the live screen or as JSON. Spectators with the same view share a drawing.
//!
//! `docs/architecture.md` has the job of every folder, and the rules that hold between them.

mod bot;
mod cli;
mod commands;
mod course;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod game;
mod hall;
mod marking;
pub mod protocol;
pub mod puzzle;
mod server;
mod service;
mod session;
mod sheets;
mod store;
#[cfg(test)]
mod testing;
mod text;
mod view;
mod web;

pub use cli::run_command_line;
pub use protocol::client::{Client, ClientError};
pub use puzzle::timed::{search, solve};
pub use server::config::{Config, ConfigError};
pub use service::{Server, StartError};

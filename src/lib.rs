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
//! for (key, value) in [("listen", "127.0.0.1:0"), ("web", "off"), ("data", "off")] {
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

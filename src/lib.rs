//! Puzzlehall is a classroom game server.

mod game;
mod hall;
pub mod protocol;
pub mod puzzle;
mod session;
mod strategy;
#[cfg(test)]
mod testing;
mod text;

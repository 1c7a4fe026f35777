//! Puzzlehall is a classroom game server: Lights-On and the 8-puzzle, made multiplayer.

mod game;
pub mod puzzle;
mod strategy;
#[cfg(test)]
mod testing;
mod text;

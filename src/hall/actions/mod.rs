//! What can happen within one room, with a file for each topic.
//!
//! Each function takes a [`Room`](super::Room), and so cannot reach any other room.

pub mod broadcast;
pub mod challenge_endings;
pub mod duels;
pub mod feeds;
pub mod games;
pub mod help_records;
pub mod house_bots;
pub mod playing;
pub mod projector;
pub mod racing;
pub mod scenes;
pub mod sessions;
pub mod standings;
pub mod talking;
pub mod teaching;
pub mod ticking;
mod transitions;

//! Runs students' programs: finds the program, compiles it, confines it, talks to it and stops it.

pub mod bot;
mod build;
mod command;
pub mod confine;
pub mod crash;
mod find;
mod group;
mod java;
mod keyboard;
mod program;
pub mod python;
mod running;
mod scratch;
mod tools;
mod watchdog;

pub use build::{Purpose, Runnable, build};
pub use command::ClassCommand;
pub use find::{MAX_CANDIDATES, Source, Unpacked, programs_in};
pub use keyboard::Keyboard;
pub use program::{Program, SEED};
pub use running::{MAX_OUTPUT, Progress, Running};
pub use scratch::Scratch;
pub use tools::Tools;

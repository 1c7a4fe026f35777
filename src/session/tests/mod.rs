//! The hall without sockets, on a clock that the test turns.

mod classroom;
mod monkey;
mod playing;
mod racing;
mod room;
mod watching;

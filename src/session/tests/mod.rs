//! The hall without sockets, on a clock that the test turns.

mod classroom;
mod figures;
mod monkey;
mod playing;
mod racing;
mod restarts;
mod room;
mod watching;

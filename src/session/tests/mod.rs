//! The hall without sockets, on a clock that the test turns.

mod assignments;
mod classroom;
mod contests;
mod fairness;
mod figures;
mod monkey;
mod playing;
mod projector;
mod racing;
mod restarts;
mod room;
mod searching;
mod students;
mod watching;

//! Tests of the hall without sockets, on a clock that the test advances.

mod assignments;
mod classroom;
mod contests;
mod course;
mod desk;
mod duels;
mod fairness;
mod figures;
mod harness;
mod playing;
mod projector;
mod racing;
mod random_commands;
mod records;
mod restarts;
mod rooms;
mod searching;
mod spectating;
mod students;
mod talking;
mod watching;

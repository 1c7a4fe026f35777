//! The lab bench, which needs no running hall: board files, experiments, and marking students' programs.

pub mod board_file;
pub mod check;
pub mod expectation;
pub mod experiment;
pub mod grade;
pub mod parallel;
pub mod plot;

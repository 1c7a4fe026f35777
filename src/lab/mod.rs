//! The lab bench, which needs no running hall: board files, experiments and grading.

pub mod board_file;
pub mod expectation;
pub mod experiment;
pub mod grade;
pub mod parallel;
pub mod plot;

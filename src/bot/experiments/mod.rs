//! Experiments that measure bots without a running hall, and their plots.

pub mod expectation;
pub mod experiment;
pub mod parallel;
pub mod plot;

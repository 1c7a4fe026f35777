//! The lab bench, which needs no running hall: experiments and their plots.

pub mod expectation;
pub mod experiment;
pub mod parallel;
pub mod plot;

//! The state machine of one person's session, and what is allowed in each of its states.
//!
//! `machine.rs` has the states, the events and the one transition. Nothing here touches the hall, which sends the
//! events and carries out what a transition says.

mod machine;
mod policy;
mod switches;
#[cfg(test)]
mod tests;

pub use machine::{Activity, Place, SessionEvent, Target, Transition, transition};
pub use policy::{Act, Controls, Phase, RaceFacts, Rank, Situation};
pub use switches::{Switch, Switches};

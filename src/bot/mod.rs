//! Bots: how each kind chooses its moves, the client that plays in a hall, and experiments that need no hall.
//!
//! The random bot is `Strategy::Random` in `strategy/chooser.rs`. The bots that live inside a hall are in `hall/bots`.

pub mod client;
pub mod experiments;
pub mod strategy;

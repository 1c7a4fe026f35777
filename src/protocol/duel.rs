//! Challenges, and those who wait for one.

use serde::{Deserialize, Serialize};

/// An offer of a duel that has yet to be answered.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Challenge {
    /// The challenger's name.
    pub from: String,
    /// The name of the one who is challenged, or `None` for anyone.
    pub to: Option<String>,
    /// The puzzle in words, such as `an easy 8-puzzle`.
    pub puzzle: String,
    /// Whether this is the offer of a rematch.
    pub rematch: bool,
}

/// A person or a bot who waits in the lobby for a duel.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct Opponent {
    /// The opponent's name.
    pub name: String,
    /// Whether this is a bot.
    pub bot: bool,
    /// The puzzle of their challenge to anyone, which `accept NAME` takes up. Without one, send `challenge NAME`.
    pub puzzle: Option<String>,
}

//! How fast a bot goes: moves a second, or boards expanded a second while it searches.

use std::{fmt, str::FromStr};

use crate::text;

/// A searcher that races people thinks for this long for each move of par. The solver takes five seconds a move.
const FAIR_SECONDS_PER_MOVE: f64 = 4.5;
/// A searcher plays its solution is played at this many moves a second, or faster if it would take too long.
const WATCHABLE_RATE: f64 = 2.0;
const LONGEST_SHOW_SECONDS: f64 = 20.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Speed {
    PerSecond(f64),
    Max,
    /// A speed that should suit the board, and that [`Self::fair`] or [`Self::for_watching`] has yet to work out.
    Fair,
}

impl Speed {
    pub const DEFAULT: Self = Self::PerSecond(2.0);

    /// Returns the speed at which a search of this size takes about as long as the solver takes to play.
    pub fn fair(expanded: u64, par: Option<u32>) -> Self {
        Self::PerSecond(
            expanded.max(1) as f64 / (FAIR_SECONDS_PER_MOVE * f64::from(par.unwrap_or(50).max(1))),
        )
    }

    /// Returns the speed at which a searcher plays a solution of this length.
    pub fn for_playing(self, moves: usize) -> Self {
        let watchable = WATCHABLE_RATE.max(moves as f64 / LONGEST_SHOW_SECONDS);
        match self {
            Self::PerSecond(rate) => Self::PerSecond(rate.min(watchable)),
            Self::Fair => Self::PerSecond(watchable),
            Self::Max => Self::Max,
        }
    }
}

impl FromStr for Speed {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let word = text::fold(word).replace(",000", "000").replace(',', ".");
        let (moves, seconds) = word.split_once('/').unwrap_or((&word, "1"));
        match (moves.parse::<f64>(), seconds.parse::<f64>()) {
            _ if word == "max" => Ok(Self::Max),
            (Ok(moves), Ok(seconds)) if (0.001..=1e6).contains(&(moves / seconds)) => {
                Ok(Self::PerSecond(moves / seconds))
            }
            _ => Err("Speed is max, or moves a second from 0.001 to 1000000, such as 5 or 0.5.".into()),
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(rate) => write!(f, "{}", (rate * 1000.0).round() / 1000.0),
            Self::Max => f.write_str("max"),
            Self::Fair => f.write_str("fair"),
        }
    }
}

//! What somebody asks for when they open a race.

use std::time::Duration;

use crate::{
    bot::strategy::{Speed, Strategy},
    game::Player,
    puzzle::Request,
};

#[derive(Debug, Clone)]
pub struct RaceRules {
    /// Whether nobody else may join. A private race starts at once, and ends when a person in it gives up.
    pub private: bool,
    /// A private race with an opponent is a duel.
    pub opponent: Option<Player>,
    pub request: Request,
    pub fewest: bool,
    pub blind: bool,
    pub host_only: bool,
    /// The time limit of each round.
    pub time_limit: Duration,
    /// The number of rounds. A race of more than one is a contest.
    pub rounds: usize,
    /// The most moves a second that a racer may make.
    pub pace: Option<f64>,
    /// The house bots that take part.
    pub bots: Vec<(Strategy, Speed)>,
}

impl RaceRules {
    pub const MAX_ROUNDS: usize = 50;
    pub const MAX_SECONDS: u64 = 7200;
    pub const SLOWEST_PACE: f64 = 0.1;

    pub fn open_to_all(request: Request) -> Self {
        Self {
            private: false,
            opponent: None,
            request,
            fewest: false,
            blind: false,
            host_only: false,
            time_limit: Duration::from_secs(600),
            rounds: 1,
            pace: None,
            bots: Vec::new(),
        }
    }

    pub fn versus(request: Request, strategy: Strategy, speed: Speed) -> Self {
        Self {
            private: true,
            time_limit: Duration::from_secs(3600),
            bots: vec![(strategy, speed)],
            ..Self::open_to_all(request)
        }
    }

    pub fn duel(request: Request, opponent: Player) -> Self {
        Self { private: true, opponent: Some(opponent), ..Self::open_to_all(request) }
    }

    pub fn strategies(&self) -> Vec<Strategy> {
        self.bots.iter().map(|&(strategy, _)| strategy).collect()
    }
}

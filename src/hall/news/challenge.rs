//! An offer of a duel, and the ways in which it can end without one.

use crate::{
    game::{Player, Time},
    puzzle::{Deal, Request, Shape},
};

/// What somebody asks for when they challenge.
#[derive(Debug, Clone)]
pub struct DuelRequest {
    /// Without an opponent, the challenge is to anyone.
    pub opponent: Option<Player>,
    pub puzzle: Option<Request>,
    pub is_rematch: bool,
}

impl DuelRequest {
    pub fn puzzle_or_default(&self) -> Request {
        self.puzzle.clone().unwrap_or_else(|| Shape::LIGHTS.into())
    }

    /// Says whether one duel could serve both requests. Somebody who named no puzzle takes any.
    pub fn agrees_with(&self, other: &Self) -> bool {
        self.puzzle.is_none() || other.puzzle.is_none() || self.puzzle == other.puzzle
    }
}

#[derive(Debug)]
pub struct Challenge {
    pub from: Player,
    pub request: DuelRequest,
    /// The board is dealt beforehand, so that accepting cannot fail or wait. Nobody is shown it until the start.
    pub deal: Deal,
    /// This time is on the lesson clock, so a challenge outlasts a pause.
    pub lapses_at: Time,
}

impl Challenge {
    pub fn to(&self) -> Option<&Player> {
        self.request.opponent.as_ref()
    }

    pub fn puzzle_in_words(&self) -> String {
        self.request.puzzle_or_default().in_words()
    }
}

#[derive(Debug, Clone)]
pub enum ChallengeEnd {
    Declined,
    Withdrawn,
    Lapsed,
    /// This one of the two has left the room or the hall.
    Left(Player),
    RacesOff,
}

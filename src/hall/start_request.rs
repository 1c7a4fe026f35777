//! What a member can ask to start.

use std::sync::Arc;

use super::{DuelRequest, RaceRules};
use crate::{
    bot::strategy::{Speed, Strategy},
    course::AssignmentId,
    game::RaceId,
    puzzle::Request,
};

/// A member's last request is kept, so that `again` can start it once more.
#[derive(Debug, Clone)]
pub enum StartRequest {
    Play(Request),
    /// This asks for the next board of that assignment, or else of the room's at the time.
    Assigned(Option<AssignmentId>),
    Bot(Strategy, Speed, Request),
    Compare(Vec<Strategy>, Speed, Request),
    /// The id is that of the race that this would be a rematch of.
    Race(Arc<RaceRules>, Option<RaceId>),
    Duel(DuelRequest),
}

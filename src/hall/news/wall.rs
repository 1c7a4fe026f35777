//! The boards and the race on a wall, at one moment.

use std::sync::Arc;

use super::{Frame, RaceView, Ranking};
use crate::game::Snapshot;

#[derive(Debug, Clone, Default)]
pub struct WallView {
    pub boards: Vec<Arc<Snapshot>>,
    /// The number of games in play, on the wall or not.
    pub total: usize,
    pub race: Option<Arc<Ranking>>,
    /// What is shown around the boards. Only a wall display has a frame.
    pub frame: Option<Frame>,
}

impl WallView {
    /// Returns the race on the wall: every place for a wall display, and the top places for anyone else.
    pub fn race_view(&self) -> Option<RaceView> {
        let head = self.race.clone()?;
        Some(if self.frame.is_some() { RaceView::whole(head) } else { head.into() })
    }

    /// Returns whether both walls show the same games and race, regardless of the moves made in them.
    pub fn is_arranged_like(&self, other: &Self) -> bool {
        let outline = |wall: &Self| (wall.total, wall.race.as_ref().map(|race| race.id));
        outline(self) == outline(other)
            && self.frame == other.frame
            && self.boards.iter().map(|board| board.id).eq(other.boards.iter().map(|board| board.id))
    }

    pub fn looks_like(&self, other: &Self) -> bool {
        self.is_arranged_like(other)
            && self.boards.iter().zip(&other.boards).all(|(ours, theirs)| ours.version == theirs.version)
            && self.race.as_ref().map(Arc::as_ptr) == other.race.as_ref().map(Arc::as_ptr)
    }
}

//! The boards and the race on a wall, at one moment.

use std::sync::Arc;

use super::{Frame, RaceHead, RaceView};
use crate::game::Snapshot;

#[derive(Debug, Clone, Default)]
pub struct WallView {
    pub boards: Vec<Arc<Snapshot>>,
    /// The games in play, on the wall or not.
    pub total: usize,
    pub race: Option<Arc<RaceHead>>,
    /// Only for a wall display.
    pub frame: Option<Frame>,
}

impl WallView {
    /// A wall display has every place.
    pub fn race_view(&self) -> Option<RaceView> {
        let head = self.race.clone()?;
        Some(if self.frame.is_some() { RaceView::whole(head) } else { head.into() })
    }

    /// Whether both show the same games and race, however those stand.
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

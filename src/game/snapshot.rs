//! An unchanging picture of a game, shared by all who watch it.

use std::{
    ops::Deref,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use bytes::Bytes;

use super::GameState;

const MAX_DRAWINGS: usize = 16;

/// The rows of a board on the live screen.
pub type Drawing = Arc<[String]>;

#[derive(Debug)]
pub struct Snapshot {
    state: GameState,
    ending: Arc<OnceLock<Arc<Snapshot>>>,
    /// The views fill `json` and `plain` on first use, so that a move is rendered once however many watch.
    pub json: OnceLock<Bytes>,
    pub plain: OnceLock<Bytes>,
    drawings: Mutex<Vec<(u32, Drawing)>>,
}

impl Snapshot {
    pub(super) fn new(state: GameState, ending: Arc<OnceLock<Arc<Self>>>) -> Arc<Self> {
        let (json, plain, drawings) = Default::default();
        Arc::new(Self { state, ending, json, plain, drawings })
    }

    /// Returns the game's last snapshot, once it has ended.
    pub fn ending(self: &Arc<Self>) -> Option<Arc<Self>> {
        if self.is_over() { Some(self.clone()) } else { self.ending.get().cloned() }
    }

    /// Returns a copy with the next version number and no cached renderings.
    pub fn revised(&self) -> Arc<Self> {
        Self::new(GameState { version: self.version + 1, ..self.state.clone() }, self.ending.clone())
    }

    /// Returns the board as drawn in `style`, and calls `draw` only if that drawing is not cached.
    pub fn drawing(&self, style: u32, draw: impl FnOnce() -> Vec<String>) -> Drawing {
        let mut drawings = self.drawings.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, drawing)) = drawings.iter().find(|drawn| drawn.0 == style) {
            return drawing.clone();
        }
        let drawing = Drawing::from(draw());
        if drawings.len() < MAX_DRAWINGS {
            drawings.push((style, drawing.clone()));
        }
        drawing
    }
}

impl Deref for Snapshot {
    type Target = GameState;

    fn deref(&self) -> &GameState {
        &self.state
    }
}

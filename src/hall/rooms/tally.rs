//! What a graded program has played.

use crate::game::{GameState, IllegalMoves, Status};

/// Everything that anyone played on an assigned board up to the first win, for grading.
#[derive(Debug, Clone, Default)]
pub struct GradedPlay {
    pub solved: bool,
    pub moves: u64,
    pub illegal_moves: IllegalMoves,
}

impl GradedPlay {
    pub fn add(&mut self, game: &GameState, illegal_moves: &IllegalMoves) {
        if !self.solved {
            self.solved = game.status == Status::Solved;
            self.moves += game.moves;
            self.illegal_moves.add(illegal_moves);
        }
    }
}

//! What has been seen of an 8-puzzle, by calling its methods or by playing it.

use std::collections::HashMap;

use super::{
    look::Look,
    script::{Knowledge, TypedWord, blank_cell},
};
use crate::{
    marking::check::finding::Evidence,
    puzzle::{Board, board_lines},
};

/// A typed word, and what became of the board.
pub struct ObservedWord {
    pub turn: TypedWord,
    /// The right board after the word, or after the next move too if only that move could show the word's fault.
    pub expected: Board,
    /// The board that resulted, or `None` if the program failed or its tiles no longer make a board.
    pub after: Option<Board>,
    pub evidence: Evidence,
}

impl ObservedWord {
    pub fn is_right(&self) -> bool {
        self.after == Some(self.expected)
    }

    pub fn is_shown_by_the_next_move(&self) -> bool {
        self.expected != self.turn.expected()
    }
}

/// The program's opinion of whether a board is the goal.
pub struct WinClaim {
    pub board: Board,
    /// Whether the program took the board for the goal, or `None` if it failed.
    pub is_won: Option<bool>,
    /// Whether the program said so, and did not merely end.
    pub is_stated: bool,
    pub evidence: Evidence,
}

/// A game that was won, with the number of steps that the program announced, if any.
pub struct StepCount {
    pub moves: i64,
    pub bad_words: Vec<String>,
    pub claimed: Option<i64>,
}

#[derive(Default)]
pub struct Observations {
    pub steps: Vec<ObservedWord>,
    pub claims: Vec<WinClaim>,
    pub counts: Vec<StepCount>,
    /// Whether `move_blank` asks until it gets a legal move. Only calling it can show that.
    pub asks_again: Option<bool>,
    pub look: Look,
}

impl Observations {
    pub fn knowledge(&self) -> Knowledge {
        let mut worked = HashMap::new();
        for step in &self.steps {
            *worked.entry((blank_cell(&step.turn.board), step.turn.word)).or_insert(true) &= step.is_right();
        }
        let false_goals =
            self.claims.iter().filter(|claim| claim.is_won == Some(true)).map(|claim| claim.board);
        Knowledge { worked, false_goals: false_goals.collect() }
    }
}

pub fn draw_board(board: &Board) -> String {
    board_lines(board).join("\n")
}

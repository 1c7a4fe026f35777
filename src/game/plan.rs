//! A solution being followed.

use crate::puzzle::{Board, Move, Solution};

/// A solution and a place in it.
/// A bot must keep an unproven solution, since searching anew at each move can go in circles.
#[derive(Debug, Clone)]
pub struct Plan {
    solution: Solution,
    /// How many of the solution's moves lead to `reached`.
    made: usize,
    reached: Board,
}

impl Plan {
    pub fn new(from: Board, solution: Solution) -> Self {
        Self { solution, made: 0, reached: from }
    }

    /// Returns the moves that are left from `board`, if the solution passes through it.
    pub fn moves_from(&mut self, board: &Board) -> Option<&[Move]> {
        let moves = &self.solution.moves;
        while self.reached != *board && self.made < moves.len() {
            self.reached.apply(moves[self.made]);
            self.made += 1;
        }
        while self.reached != *board && self.made > 0 {
            self.made -= 1;
            self.reached.apply(self.reached.inverse(moves[self.made]));
        }
        if self.reached == *board { Some(&moves[self.made..]) } else { None }
    }

    pub fn rest_from(&mut self, board: &Board) -> Option<Solution> {
        let moves = self.moves_from(board)?.to_vec();
        Some(Solution { moves, optimal: self.solution.optimal })
    }
}

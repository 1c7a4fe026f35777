//! Plays one board with a program that reads boards and prints moves.

use anyhow::Result;
use rand::RngExt;

use super::{Attempt, Outcome, Rules, too_many_moves};
use crate::{
    game::IllegalMoves,
    program::{
        Program,
        stdio::{Answer, Player, flood_note},
    },
    puzzle::{Board, Deal, MoveWord},
};

struct Table {
    board: Board,
    moves: u64,
    illegal: IllegalMoves,
    max_moves: u64,
}

pub(super) async fn attempt(deal: Deal, program: &Program, rules: Rules) -> Result<Attempt> {
    let max_moves = rules.max_moves.unwrap_or(u64::MAX);
    let mut table = Table { board: deal.board, moves: 0, illegal: IllegalMoves::default(), max_moves };
    let mut player = Player::start(program, &deal.board)?;
    let (outcome, note) = match tokio::time::timeout(rules.timeout, table.play(&mut player)).await {
        Ok(ending) => {
            player.end().await;
            ending
        }
        Err(_) => {
            let dead_end = if deal.board.is_solvable() { "" } else { " on a dead end" };
            let half = player.half_a_line().map(|half| format!("; {half}")).unwrap_or_default();
            (Outcome::Timeout, format!("stopped after {} s{dead_end}{half}", rules.timeout.as_secs_f64()))
        }
    };
    Ok(Attempt { outcome, moves: table.moves, illegal: table.illegal, note })
}

impl Table {
    async fn play(&mut self, player: &mut Player) -> (Outcome, String) {
        while !self.board.is_solved() {
            if self.is_out_of_moves() {
                return (Outcome::Unsolved, too_many_moves(&self.board, self.max_moves));
            }
            match player.ask(&self.board).await {
                Answer::Moves(words) => self.make(&words),
                Answer::DeadEnd if self.board.is_solvable() => {
                    return (Outcome::Unsolved, "it said dead end, but this board can be solved".into());
                }
                Answer::DeadEnd => return (Outcome::DeadEnd, String::new()),
                Answer::Flooded => return (Outcome::Timeout, flood_note()),
                Answer::Ended => {
                    let left = (Outcome::Unsolved, "it exited before the game was over".into());
                    return player.crash().map_or(left, |crash| (Outcome::Crashed, crash));
                }
            }
            tokio::task::consume_budget().await;
        }
        (Outcome::Solved, String::new())
    }

    fn is_out_of_moves(&self) -> bool {
        self.moves + self.illegal.count >= self.max_moves
    }

    /// As in the hall, a line stops at the win or at its first illegal move.
    fn make(&mut self, words: &[MoveWord]) {
        for word in words {
            if self.board.is_solved() || self.is_out_of_moves() {
                return;
            }
            let mv = match self.board.read_move(word) {
                Ok(mv) => mv,
                Err(reason) => return self.illegal.note(word, &self.board, &reason),
            };
            if !self.board.is_chancy() || rand::rng().random() {
                self.board.apply(mv);
            }
            self.moves += 1;
        }
    }
}

//! Plays one board with a program that reads boards and prints moves.

use std::{convert::Infallible, time::Duration};

use anyhow::Result;

use super::{Attempt, BoardResult, Grader, SEED, too_many_moves};
use crate::{
    game::IllegalMoves,
    marking::run::{
        Program,
        bot::{BotProcess, GameHost, Stop, flood_note},
    },
    puzzle::{Board, Deal, Dice, Move, MoveWord, PuzzleError},
};

struct GradedGame {
    board: Board,
    dice: Dice,
    moves: u64,
    illegal: IllegalMoves,
    printed_other_text: bool,
    max_moves: u64,
}

impl GameHost for GradedGame {
    type Error = Infallible;

    fn board(&self) -> Option<Board> {
        Some(self.board)
            .filter(|board| !board.is_solved() && self.moves + self.illegal.count < self.max_moves)
    }

    async fn make_move(&mut self, mv: Move) -> Result<(), Infallible> {
        if !self.board.uses_coin() || self.dice.toss() {
            self.board.apply(mv);
        }
        self.moves += 1;
        Ok(())
    }

    fn note_illegal_move(&mut self, word: &MoveWord, board: &Board, reason: &PuzzleError) {
        self.printed_other_text |= matches!(word, MoveWord::Other(_));
        self.illegal.note(word, board, reason);
    }

    async fn wait_for_game_end(&mut self) -> Result<(), Infallible> {
        std::future::pending().await
    }
}

pub(super) async fn attempt(grader: &Grader, deal: Deal, program: &Program) -> Result<Attempt> {
    let Grader { timeout, max_moves, .. } = *grader;
    let mut game = GradedGame {
        board: deal.board,
        dice: Dice::new(SEED),
        moves: 0,
        illegal: IllegalMoves::default(),
        printed_other_text: false,
        max_moves,
    };
    let mut bot = BotProcess::start(program, &deal.board)?;
    let played = tokio::time::timeout(timeout, bot.play(&mut game, Duration::MAX)).await;
    let Ok(stop) = played.unwrap_or(Ok(Some(Stop::Silent)));
    let has_hung = stop == Some(Stop::Silent);
    let (outcome, note) = match stop {
        None if game.board.is_solved() => (BoardResult::Solved, String::new()),
        None => (BoardResult::Unsolved, too_many_moves(&game.board, max_moves)),
        Some(Stop::SaidDeadEnd) if game.board.is_solvable() => {
            (BoardResult::Unsolved, "it said dead end, but this board can be solved".into())
        }
        Some(Stop::SaidDeadEnd) => (BoardResult::DeadEnd, String::new()),
        Some(Stop::Exited) => (BoardResult::Unsolved, "it exited before the game was over".into()),
        Some(Stop::Crashed(crash)) => (BoardResult::Crashed, crash),
        Some(Stop::Flooded) => (BoardResult::Timeout, flood_note()),
        Some(Stop::Silent) => {
            let dead_end = if deal.board.is_solvable() { "" } else { " on a dead end" };
            let half = bot.describe_unfinished_line().map(|half| format!("; {half}")).unwrap_or_default();
            (BoardResult::Timeout, format!("stopped after {} s{dead_end}{half}", timeout.as_secs_f64()))
        }
    };
    if !has_hung {
        bot.end().await;
    }
    Ok(Attempt {
        outcome,
        moves: game.moves,
        illegal: game.illegal,
        printed_other_text: game.printed_other_text,
        has_connected: false,
        note,
    })
}

//! A student's `--stdio` program, playing in a hall.

use std::{io, time::Duration};

use tokio::time::{Instant, timeout};

use super::{ClientError, bot::Bot};
use crate::{
    game::IllegalMoves,
    program::{
        Program,
        stdio::{Answer, Player, flood_note},
    },
    protocol::Game,
    puzzle::Board,
};

/// For each answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// A program that is sent the same board again will most likely give the same answer again.
const MAX_ILLEGAL_IN_A_ROW: u64 = 100;

impl Bot {
    /// Returns why the program stopped, if it did so before the game was over.
    pub(super) async fn let_program_play(
        &mut self,
        program: &Program,
        game: &mut Game,
    ) -> Result<Option<String>, ClientError> {
        let mut player = match Player::start(program, &board_of(game)?) {
            Ok(player) => player,
            Err(error) => return Ok(Some(format!("{error:#}"))),
        };
        let stopped = self.take_turns(&mut player, game).await;
        if matches!(stopped, Ok(None)) {
            player.end().await;
        }
        stopped
    }

    async fn take_turns(
        &mut self,
        player: &mut Player,
        game: &mut Game,
    ) -> Result<Option<String>, ClientError> {
        let mut illegal = IllegalMoves::default();
        let mut due = Instant::now();
        let max_moves = self.habits.max_moves.unwrap_or(u64::MAX);
        while game.status == "playing" && game.moves < max_moves {
            let board = board_of(game)?;
            let answer = tokio::select! {
                biased;
                ended = self.end_of_round(game.race) => return ended.map(|()| None),
                answer = timeout(PATIENCE, player.ask(&board)) => answer,
            };
            let words = match answer {
                Ok(Answer::Moves(words)) => words,
                Ok(Answer::DeadEnd) => return Ok(Some("it said dead end".into())),
                Ok(Answer::Flooded) => return Ok(Some(flood_note())),
                Ok(Answer::Ended) => return Ok(Some(player.crash().unwrap_or_else(|| "it exited".into()))),
                Err(_) => {
                    let silence = || format!("it gave no answer in {} s", PATIENCE.as_secs());
                    return Ok(Some(player.half_a_line().unwrap_or_else(silence)));
                }
            };
            for word in &words {
                if game.status != "playing" || game.moves >= max_moves {
                    break;
                }
                let board = board_of(game)?;
                // Only moves go to the hall, so that nothing a program prints can be a command.
                let mv = match board.read_move(word) {
                    Ok(mv) => mv,
                    Err(reason) => {
                        illegal.note(word, &board, &reason);
                        break;
                    }
                };
                illegal = IllegalMoves::default();
                if !self.send_in_time(&[mv], self.habits.speed, &mut due, game).await? {
                    return Ok(None);
                }
            }
            if illegal.count >= MAX_ILLEGAL_IN_A_ROW {
                return Ok(illegal
                    .sample
                    .map(|sample| format!("it kept making illegal moves, such as {sample}")));
            }
        }
        Ok(None)
    }
}

pub(super) fn board_of(game: &Game) -> io::Result<Board> {
    game.current.parse().map_err(io::Error::other)
}

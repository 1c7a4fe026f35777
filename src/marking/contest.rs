//! A student's bot, playing in a hall.

use std::time::Duration;

use tokio::time::Instant;

use super::run::{
    Program,
    bot::{BotProcess, GameHost, Stop, flood_note},
};
use crate::{
    bot::client::{self, board_of},
    game::IllegalMoves,
    protocol::{Game, Race, client::ClientError},
    puzzle::{Board, Move, MoveWord, PuzzleError},
};

/// How long the program may take for each answer.
const PATIENCE: Duration = Duration::from_secs(10);
/// A program that is sent the same board again will most likely give the same answer again.
const MAX_ILLEGAL_IN_A_ROW: u64 = 100;

struct Round<'a> {
    connection: &'a mut client::Bot,
    game: &'a mut Game,
    /// When the last move was due, at the bot's speed.
    due: Instant,
    /// The illegal moves since the last legal one.
    illegal: IllegalMoves,
    has_ended: bool,
}

impl GameHost for Round<'_> {
    type Error = ClientError;

    fn board(&self) -> Option<Board> {
        let is_on = !self.has_ended
            && self.game.status == "playing"
            && self.game.moves < self.connection.options.max_moves.unwrap_or(u64::MAX)
            && self.illegal.count < MAX_ILLEGAL_IN_A_ROW;
        board_of(self.game).ok().filter(|_| is_on)
    }

    async fn make_move(&mut self, mv: Move) -> Result<(), ClientError> {
        self.illegal = IllegalMoves::default();
        let speed = self.connection.options.speed;
        self.has_ended = !self.connection.send_in_time(&[mv], speed, &mut self.due, self.game).await?;
        Ok(())
    }

    fn note_illegal_move(&mut self, word: &MoveWord, board: &Board, reason: &PuzzleError) {
        self.illegal.note(word, board, reason);
    }

    async fn wait_for_game_end(&mut self) -> Result<(), ClientError> {
        self.connection.end_of_round(self.game.race).await
    }
}

/// A student's program, which is run afresh for each board.
pub struct Contestant {
    program: Program,
    /// A run that waits for its board, and the goal that it was told.
    ready: Option<(BotProcess, Vec<Vec<u8>>)>,
}

impl Contestant {
    pub fn new(program: Program) -> Self {
        Self { program, ready: None }
    }

    /// Starts the program before the race does, so that its start-up is not on its clock.
    pub fn get_ready(&mut self, race: &Race) {
        if self.ready.as_ref().is_none_or(|(_, goal)| *goal != race.goal) {
            // A failure to start is reported later, when the program is to play.
            self.ready =
                BotProcess::start_towards(&self.program, &race.goal).ok().map(|bot| (bot, race.goal.clone()));
        }
    }

    /// Returns why the program stopped, if it did so before the game was over.
    pub async fn play(
        &mut self,
        connection: &mut client::Bot,
        game: &mut Game,
    ) -> Result<Option<String>, ClientError> {
        let started = match self.ready.take() {
            Some((bot, goal)) if goal == game.goal => Ok(bot),
            Some(_) | None => BotProcess::start_towards(&self.program, &game.goal),
        };
        let mut bot = match started {
            Ok(bot) => bot,
            Err(error) => {
                connection.report_crash().await?;
                return Ok(Some(format!("{error:#}")));
            }
        };
        let mut round = Round {
            connection,
            game,
            due: Instant::now(),
            illegal: IllegalMoves::default(),
            has_ended: false,
        };
        Ok(match bot.play(&mut round, PATIENCE).await? {
            None if round.illegal.count >= MAX_ILLEGAL_IN_A_ROW => {
                round.illegal.sample.map(|sample| format!("it kept making illegal moves, such as {sample}"))
            }
            None => {
                bot.end().await;
                None
            }
            Some(Stop::SaidDeadEnd) => Some("it said dead end".into()),
            Some(Stop::Exited) => Some("it exited".into()),
            Some(Stop::Crashed(crash)) => {
                round.connection.report_crash().await?;
                Some(crash)
            }
            Some(Stop::Flooded) => Some(flood_note()),
            Some(Stop::Silent) => bot
                .describe_unfinished_line()
                .or(Some(format!("it gave no answer in {} s", PATIENCE.as_secs()))),
        })
    }
}

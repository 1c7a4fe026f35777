//! A bot that plays over TCP, with the same strategies as the house bots.

mod entering;

use std::{io, time::Duration};

use rand::RngExt;
use tokio::time::{Instant, sleep, timeout_at};

use crate::{
    bot::strategy::{Chooser, Speed, Strategy},
    protocol::{
        Answer, ErrorCode, Game, MAX_LINE_BYTES, Message, Race,
        client::{Client, ClientError},
    },
    puzzle::{
        Board, Dice, Move,
        search::{MAX_BOARDS, Method, Order, Search},
        timed,
    },
};

const RETRY_DELAY: Duration = Duration::from_millis(100);
const SEARCH_TIME: Duration = Duration::from_secs(5);
const LONGEST_SEARCH: Duration = Duration::from_secs(60);
/// The most lines that the bot sends in a second. A faster bot puts several moves on each line.
const LINE_RATE: f64 = 50.0;

/// The way in which a bot comes by its boards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Play,
    /// The bot joins the race with this number, or else the first that it finds.
    Race(Option<u64>),
    /// The bot waits in the lobby to be challenged, or to be added to a race.
    Wait,
}

#[derive(Debug, Clone)]
pub struct BotOptions {
    pub strategy: Strategy,
    pub speed: Speed,
    pub max_moves: Option<u64>,
    /// The words after `play`.
    pub puzzle: String,
    pub mode: Mode,
    /// This tells the bot's owner what it is doing.
    pub say: fn(&str),
}

pub struct Bot {
    pub client: Client,
    pub options: BotOptions,
    dice: Dice,
    /// The id of the newest race that the bot has tried to join.
    last_race: u64,
    /// The race that the bot is in, as it stood at the start of this round.
    race: Option<Race>,
}

impl Bot {
    pub fn new(client: Client, options: BotOptions) -> Self {
        Self { client, options, dice: Dice::new(rand::rng().random()), last_race: 0, race: None }
    }

    /// Sends a command, and sends it again for as long as the hall answers that it is busy or that the bot is too fast.
    pub async fn patiently(&mut self, line: &str) -> Result<Answer, ClientError> {
        loop {
            match self.client.command(line).await {
                Err(ClientError::Refused(failure))
                    if matches!(failure.code, ErrorCode::TooFast | ErrorCode::Busy) =>
                {
                    sleep(RETRY_DELAY).await
                }
                answered => return answered,
            }
        }
    }

    /// Gets the next board, from a race, a duel or `play`. `get_ready` is told of a race that has yet to start.
    pub async fn begin(&mut self, get_ready: &mut impl FnMut(&Race)) -> Result<Game, ClientError> {
        match self.options.mode {
            Mode::Play => self.deal().await,
            Mode::Race(wanted) => self.enter_race(wanted, get_ready).await,
            Mode::Wait => self.await_opponent(get_ready).await,
        }
    }

    /// Tells the bot's owner something, in a sentence that starts with the bot's name.
    pub fn say(&self, predicate: &str) {
        (self.options.say)(&format!("{} {predicate}", self.client.name()));
    }

    /// Waits for the board of the race's next round. Returns `None` if the race has no more rounds for this bot.
    pub async fn next_round(
        &mut self,
        last: &Game,
        get_ready: &mut impl FnMut(&Race),
    ) -> Result<Option<Game>, ClientError> {
        let Some(id) = self.race.as_ref().filter(|race| race.round < race.rounds).map(|race| race.id) else {
            return Ok(None);
        };
        let here = self.client.command("look").await?;
        // Messages that were pushed before this answer are out of date.
        self.client.pushes.clear();
        self.race = here.race.filter(|race| race.id == id);
        match here.game.filter(|game| game.player == self.client.name() && game.id > last.id) {
            _ if self.race.is_none() => Ok(None),
            Some(game) => Ok(Some(game)),
            None => self.await_start(id, get_ready).await,
        }
    }

    pub async fn give_up(&mut self, game: &Game) -> Result<(), ClientError> {
        if self.race.as_ref().is_none_or(|race| race.rounds <= 1) {
            self.client.command("leave").await?;
        } else if self.client.command("look").await?.game.is_some_and(|now| now.id == game.id) {
            self.command_after_pause("skip").await?;
        }
        Ok(())
    }

    pub async fn report_crash(&mut self) -> Result<(), ClientError> {
        match self.client.command("crashed").await {
            // The hall refuses the report if the bot is in no race.
            Ok(_) | Err(ClientError::Refused(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// Sends a command, and waits out the teacher's pause. Returns `None` if it is refused for another reason.
    async fn command_after_pause(&mut self, line: &str) -> Result<Option<Answer>, ClientError> {
        loop {
            match self.client.command(line).await {
                Ok(answer) => return Ok(Some(answer)),
                Err(ClientError::Refused(failure)) if failure.code == ErrorCode::Forbidden => {
                    sleep(Duration::from_secs(1)).await;
                }
                Err(ClientError::Refused(_)) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
    }

    /// Sends moves when the speed allows.
    /// Returns false if the round has ended, or the teacher has moved the bot to another race.
    pub async fn send_in_time(
        &mut self,
        moves: &[Move],
        speed: Speed,
        due: &mut Instant,
        game: &mut Game,
    ) -> Result<bool, ClientError> {
        if let Speed::PerSecond(rate) = speed {
            *due = Instant::now().max(*due + Duration::from_secs_f64(moves.len() as f64 / rate));
            if let Ok(ended) = timeout_at(*due, self.end_of_round(game.race)).await {
                return ended.map(|()| false);
            }
        }
        let Some(answer) = self.command_after_pause(&format_moves(&board_of(game)?, moves)).await? else {
            return Ok(false);
        };
        *game = answer.game.ok_or_else(no_game_error)?;
        Ok(true)
    }

    /// Plays the game by the bot's strategy. `game` is left as it last stood, even if the connection is lost.
    pub async fn make_moves(&mut self, game: &mut Game) -> Result<(), ClientError> {
        let mut chooser = Chooser::new(self.options.strategy);
        let max_moves = self.options.max_moves.unwrap_or(if game.solvable { u64::MAX } else { 0 });
        let mut speed = self.options.speed;
        if let Some(method) = self.options.strategy.method()
            && max_moves > 0
        {
            let Some(pace) = self.search_for_solution(&mut chooser, method, game).await? else {
                return Ok(());
            };
            speed = pace;
        }
        let mut due = Instant::now();
        while game.status == "playing" && game.moves < max_moves {
            let moves = self.choose(&mut chooser, board_of(game)?, speed, max_moves - game.moves).await?;
            if !self.send_in_time(&moves, speed, &mut due, game).await? {
                break;
            }
        }
        Ok(())
    }

    /// Searches, and takes as long as its speed says. Returns the speed to play at, or `None` if the race is over.
    async fn search_for_solution(
        &mut self,
        chooser: &mut Chooser,
        method: Method,
        game: &Game,
    ) -> Result<Option<Speed>, ClientError> {
        let board = board_of(game)?;
        let method = method.on(board.shape().kind).map_err(io::Error::other)?;
        let started = Instant::now();
        let searched = tokio::task::spawn_blocking(move || {
            let mut search = Search::new(method, board, Order::default(), MAX_BOARDS);
            search.finish(|_| started.elapsed() < LONGEST_SEARCH);
            search
        });
        let search = searched.await.map_err(io::Error::other)?;
        let failure =
            || io::Error::other(format!("{method} {}", search.report().verdict().unwrap_or_default()));
        let solution = search.solution().ok_or_else(failure)?;
        let expanded = search.report().expanded;
        let moves = solution.moves.len();
        chooser.learn(board, solution);
        let speed = if self.options.speed == Speed::Fair {
            Speed::fair(expanded, game.par)
        } else {
            self.options.speed
        };
        if let Speed::PerSecond(rate) = speed {
            let due = started + Duration::from_secs_f64(expanded as f64 / rate);
            if let Ok(ended) = timeout_at(due, self.end_of_round(game.race)).await {
                return ended.map(|()| None);
            }
        }
        Ok(Some(speed.for_playing(moves)))
    }

    /// Waits until the round or the connection ends, so that a slow bot notices that between two moves.
    pub async fn end_of_round(&mut self, id: Option<u64>) -> Result<(), ClientError> {
        loop {
            if let Message::Race { race } = self.client.next_push().await?
                && Some(race.id) == id
                && (race.status == "finished"
                    || self.race.as_ref().is_some_and(|ours| race.round > ours.round))
            {
                return Ok(());
            }
        }
    }

    async fn deal(&mut self) -> Result<Game, ClientError> {
        let line = match self.options.puzzle.as_str() {
            "" if self.client.command("look").await?.assigned.is_none() => "play lights 6".into(),
            puzzle => format!("play {puzzle}"),
        };
        self.patiently(&line).await?.game.ok_or_else(no_game_error)
    }

    async fn choose(
        &mut self,
        chooser: &mut Chooser,
        board: Board,
        speed: Speed,
        left: u64,
    ) -> Result<Vec<Move>, ClientError> {
        // A move is at most three characters and a space, or one letter and a space.
        let fitting = MAX_LINE_BYTES / if board.shape().kind.moves_by_direction() { 2 } else { 4 };
        let at_once = match speed {
            // An answer that is delayed by a pace must not take longer than the client waits for one.
            _ if self.race.as_ref().is_some_and(|race| race.pace.is_some()) => 1,
            Speed::Max | Speed::Fair => fitting,
            Speed::PerSecond(rate) => ((rate / LINE_RATE).ceil() as usize).min(fitting),
        };
        let most = left.min(at_once as u64) as usize;
        let moves = chooser.line(board, most, &mut self.dice);
        if !moves.is_empty() {
            return Ok(moves);
        }
        let solved = tokio::task::spawn_blocking(move || timed::solve(&board, SEARCH_TIME)).await;
        chooser.learn(board, solved.map_err(io::Error::other)?.ok_or_else(no_game_error)?);
        Ok(chooser.line(board, most, &mut self.dice))
    }
}

pub fn board_of(game: &Game) -> io::Result<Board> {
    game.current.parse().map_err(io::Error::other)
}

fn format_moves(board: &Board, moves: &[Move]) -> String {
    let mut names: Vec<String> = (0..board.move_range()).map(|mv| board.move_name(Move(mv))).collect();
    if board.shape().kind.moves_by_direction() {
        for name in &mut names {
            name.truncate(1);
        }
    }
    moves.iter().map(|mv| names[usize::from(mv.0)].as_str()).collect::<Vec<_>>().join(" ")
}

fn no_game_error() -> ClientError {
    io::Error::other("the server's answer has no playable game in it").into()
}

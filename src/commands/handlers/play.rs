//! Commands in a game.

use std::{sync::Arc, time::Duration};

use super::{Handled, Turn};
use crate::{
    bot::strategy::{Plan, Speed, Strategy},
    commands::{Body, Job, Moved, Outcome, arguments, command::Bare, job::MovesLeft, reply::Mistake, table},
    game::{Game, GameId, GameState, Snapshot, Step},
    hall::{Act, Cost, Place, StartRequest},
    protocol::{ErrorCode, Refusal},
    puzzle::{Dice, Direction, MoveWord, PuzzleError, Request, Solution},
    text::{self, Wording, advised},
};

/// A line that waits for its pace looks this often whether its round has ended.
const RECHECK: Duration = Duration::from_millis(250);

impl Turn<'_> {
    /// The member's game, if they may do this in it.
    fn own_game(&self, act: Act) -> Result<&Game, Refusal> {
        self.may(act)?;
        self.situation.activity.game().and_then(|game| self.here().games.get(game)).ok_or_else(over)
    }

    fn change<T>(
        &mut self,
        id: GameId,
        change: impl FnOnce(&mut Game, &mut Dice) -> T,
    ) -> Result<(T, Arc<Snapshot>), Refusal> {
        self.room().change_game(id, change).ok_or_else(over)
    }

    pub fn moves(&mut self, mut words: Vec<MoveWord>, bare: Option<Bare>) -> Handled {
        if self.situation.activity.game().is_none() {
            return self.words_outside_a_game(&words, bare);
        }
        let game = self.own_game(Act::Move)?.snapshot();
        if !game.board.shape().kind.moves_by_direction() && !words.iter().all(is_arrow) {
            words.retain(|word| !is_arrow(word));
        }
        self.make_moves(MovesLeft { game, words, made: 0 })
    }

    /// Makes as many as the game's pace allows now, and waits to make the rest.
    pub fn make_moves(&mut self, mut line: MovesLeft) -> Handled {
        let id = line.game.id;
        let now = self.view().now;
        let Some(game) = self.here().games.state(id).filter(|_| self.situation.activity.game() == Some(id))
        else {
            return Ok(self.moved(line.made > 0, self.here().games.newest(&line.game), None));
        };
        // A pause refuses a line as a whole. One that has begun waits it out.
        let allowed = match self.may(Act::Move) {
            Ok(()) => game.moves_allowed(now),
            Err(refusal) if line.made == 0 => return Err(refusal),
            Err(_) => 0,
        };
        let rest = &line.words[line.made..];
        let words = &rest[..allowed.min(rest.len())];
        let (played, game) = self.change(id, |game, dice| game.play(words, dice, now))?;
        let mistake = played.err().map(|(place, error)| {
            mistake(&words[place], line.made + place, &game, error, self.situation.is_teacher())
        });
        line.made += words.len();
        if mistake.is_some() || game.is_over() || line.made == line.words.len() {
            return Ok(self.moved(game.moves != line.game.moves, game, mistake));
        }
        let wait = game.pace.filter(|_| !now.is_stopped(game.clock)).map(|pace| pace.wait(game.elapsed(now)));
        Ok(Outcome::Job(Box::new(Job::Pace(wait.unwrap_or(RECHECK).min(RECHECK), line))))
    }

    fn moved(&self, changed: bool, game: Arc<Snapshot>, mistake: Option<Mistake>) -> Outcome {
        let race = game.race.filter(|_| self.dialect.is_text());
        let race = race.and_then(|race| self.view().published_race_view(race, Some(game.mover.id)));
        Body::Moved(Box::new(Moved { game, changed, mistake, race })).into()
    }

    fn words_outside_a_game(&mut self, words: &[MoveWord], bare: Option<Bare>) -> Handled {
        let is_menu = self.situation.activity.place() == Place::Lobby && self.dialect.is_text();
        match (bare, words.iter().find(|word| !is_arrow(word)).and_then(MoveWord::unknown)) {
            (Some(bare), _) if is_menu => self.start(StartRequest::Play(bare.request?)),
            (Some(bare), _) if !bare.from_menu => {
                ErrorCode::UnknownCommand.refuse("To start that puzzle, put play before it.")
            }
            (_, Some(word)) => Err(unknown(word, &["lights", "slide"], self.situation.is_teacher()).0),
            _ if is_menu => ErrorCode::NotNow
                .refuse(advised("You are in the lobby.", "Type 1 for Lights-On or 2 for the 8-puzzle.")),
            _ => Err(self.may(Act::Move).err().unwrap_or_else(over)),
        }
    }

    pub fn undo(&mut self) -> Handled {
        let id = self.own_game(Act::Undo)?.state().id;
        let now = self.view().now;
        let (undone, game) = self.change(id, |game, _| game.undo(now))?;
        undone.map_err(|reason| ErrorCode::NotNow.because(reason))?;
        Ok(self.moved(true, game, None))
    }

    pub fn restart(&mut self) -> Handled {
        let id = self.own_game(Act::Restart)?.state().id;
        let now = self.view().now;
        let (_, game) = self.change(id, |game, _| game.take(Step::Restart, now))?;
        Ok(self.moved(true, game, None))
    }

    /// The member's game, if it may be shown the way.
    fn game_to_solve(&self) -> Result<&GameState, Refusal> {
        let game = self.own_game(Act::Hint)?;
        let start = &game.state().start;
        self.check_help_allowed(start, start, game.state().fresh)?;
        self.check_help_allowed(start, &game.state().board, true)?;
        Ok(game.state())
    }

    pub fn hint(&mut self, whole: bool) -> Handled {
        let id = self.game_to_solve()?.id;
        let (planned, game) = self.change(id, |game, _| {
            let board = game.state().board;
            game.plan.as_mut()?.rest_from(&board)
        })?;
        if let Some(reason) = game.board.dead_end() {
            let elsewhere = game.board.other_goals_in_words().unwrap_or_default();
            return ErrorCode::NotNow
                .refuse(format!("No move helps: this board is a dead end. {reason} {elsewhere}").trim_end());
        }
        match planned {
            Some(solution) => self.give_hint(&game, solution, whole),
            None => Ok(Outcome::Job(Box::new(Job::Search { game, whole }))),
        }
    }

    pub fn give_hint(&mut self, asked: &Snapshot, solution: Solution, whole: bool) -> Handled {
        let game = self.game_to_solve()?;
        if game.id != asked.id || game.board != asked.board {
            return ErrorCode::NotNow.refuse("The board has changed since you asked.");
        }
        let ((), game) = self.change(asked.id, |game, _| {
            game.amend().assisted = true;
            game.plan = Some(Box::new(Plan::new(asked.board, solution.clone())));
        })?;
        Ok(Body::Hint { game, solution, whole }.into())
    }

    pub fn explain(&mut self) -> Handled {
        let id = self.game_to_solve()?.id;
        let ((), game) = self.change(id, |game, _| {
            let game = game.amend();
            game.assisted = true;
            game.explained_at = Some(game.moves);
        })?;
        Ok(Body::Explanation(game).into())
    }

    pub fn takeover(&mut self, strategy: Strategy, speed: Speed) -> Handled {
        self.situation.allows_bots(&[strategy])?;
        let game = self.own_game(Act::Takeover)?.state();
        let strategy = arguments::suited(strategy, game.board.shape())?;
        let speed = speed.for_watching(&[strategy], &game.board, game.board.par_at_a_glance());
        let game = game.id;
        if strategy.shows_the_way() {
            self.game_to_solve()?;
        }
        self.charge(Cost::Bot)?;
        self.make_room_for_bots(1)?;
        let me = self.me()?;
        self.room().hand_over(&me, game, strategy, speed);
        Ok(self.show_watched(None))
    }
}

fn is_arrow(word: &MoveWord) -> bool {
    matches!(word, MoveWord::Arrow(_))
}

fn over() -> Refusal {
    ErrorCode::NotNow.because("That game is over.")
}

/// The refusal of an unknown word, and the suggestion in it.
fn unknown(word: &str, also: &[&'static str], teacher: bool) -> (Refusal, Option<String>) {
    let unknown = format!("There is no command {}.", text::quote(word));
    let near = text::suggestion(word, also.iter().copied().chain(table::names_for(teacher)));
    let suggestion = match Strategy::named(word) {
        Some(strategy) => Wording::advice(format!("To watch that bot, type: bot {strategy}")),
        None if near.is_empty() => {
            return (ErrorCode::UnknownCommand.because(advised(unknown, "Type help for a list.")), None);
        }
        None => near.trim().into(),
    };
    let in_words = suggestion.to_string();
    (ErrorCode::UnknownCommand.because(Wording::from(unknown).and(suggestion)), Some(in_words))
}

fn mistake(
    word: &MoveWord,
    place: usize,
    game: &GameState,
    PuzzleError(reason): PuzzleError,
    teacher: bool,
) -> Mistake {
    let sliding = game.board.shape().kind.moves_by_direction();
    let illegal = ErrorCode::IllegalMove.because(format!("That move is invalid. {reason}"));
    let (refusal, advice) = match word.unknown() {
        Some(word) if Request::is_named_in(word) => {
            (unknown(word, &[], teacher).0, Some("For a new game, put play before it.".into()))
        }
        Some(word) => {
            let directions = Direction::ALL.map(Direction::name);
            let (refusal, advice) = unknown(word, if sliding { &directions } else { &[] }, teacher);
            (if place == 0 { refusal } else { illegal }, advice)
        }
        None if is_arrow(word) && !sliding => (illegal, Some("For arrow keys, type screen.".into())),
        None if sliding && word.is_gamer_key() => (illegal, Some(reason.clone())),
        None => (illegal, None),
    };
    Mistake { refusal, advice, reason }
}

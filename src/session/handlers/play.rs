//! Commands in a game.

use std::sync::Arc;

use super::{Handled, Turn};
use crate::{
    game::{GameId, GameState, Snapshot, Step},
    hall::{Again, Cost, Place, Refusal, State, Switch},
    protocol::ErrorCode,
    puzzle::{Direction, Kind, MoveWord, PuzzleError, Request, Solution},
    session::{Body, Dialect, Job, Moved, Outcome, command::Bare, reply::Mistake, table},
    strategy::{Plan, Speed, Strategy},
    text,
};

impl Turn<'_> {
    fn own_game(&self) -> Result<&GameState, Refusal> {
        let seat = self.seat()?;
        let game = seat.state.game().and_then(|game| self.hall.game(game));
        let game = game.ok_or_else(|| not_in_a_game(seat.place()))?;
        self.require(Switch::Play)?;
        Ok(game)
    }

    /// The seat's game, if help is allowed in it.
    fn own_practice_game(&self) -> Result<&GameState, Refusal> {
        if matches!(self.seat()?.state, State::Racing(..)) {
            return ErrorCode::NotNow.refuse("That would be help, and there is none in a race.");
        }
        self.own_game()
    }

    pub fn moves(&mut self, words: &[MoveWord], bare: Option<Bare>) -> Handled {
        if self.seat()?.state.game().is_none() {
            return self.words_outside_a_game(words, bare);
        }
        let game = self.own_game()?;
        let (id, version, now) = (game.id, game.version, self.hall.now);
        let typed: Vec<MoveWord>;
        let mut words = words;
        if game.board.shape().kind == Kind::Lights
            && words.iter().any(is_arrow)
            && !words.iter().all(is_arrow)
        {
            typed = words.iter().filter(|word| !is_arrow(word)).cloned().collect();
            words = &typed;
        }
        let (played, game) = self.hall.change_game(id, |game, dice| {
            game.play(words, dice, now).inspect_err(|_| game.illegal_moves += 1)
        })?;
        let mistake = played.err().map(|(place, error)| mistake(&words[place], place, &game, error));
        Ok(self.moved(game.version != version, game, mistake))
    }

    fn moved(&self, changed: bool, game: Arc<Snapshot>, mistake: Option<Mistake>) -> Outcome {
        let race =
            game.race.filter(|_| self.dialect == Dialect::Text).and_then(|race| self.hall.race(race).ok());
        let race = race.map(|race| self.hall.race_view(race, self.me()));
        Body::Moved(Box::new(Moved { game, changed, mistake, race })).into()
    }

    fn words_outside_a_game(&mut self, words: &[MoveWord], bare: Option<Bare>) -> Handled {
        let place = self.seat()?.place();
        let is_menu = place == Place::Lobby && self.dialect == Dialect::Text;
        match (bare, words.iter().find(|word| !is_arrow(word)).and_then(MoveWord::unknown)) {
            (Some(bare), _) if is_menu => self.start(Again::Play(bare.request?)),
            (Some(bare), _) if !bare.from_menu => {
                ErrorCode::UnknownCommand.refuse("To start that puzzle, put play before it.")
            }
            (_, Some(word)) => Err(unknown(word, &["lights", "slide"]).0),
            _ if is_menu => {
                ErrorCode::NotNow.refuse("You are in the lobby. Type 1 for Lights-On or 2 for the 8-puzzle.")
            }
            _ => Err(not_in_a_game(place)),
        }
    }

    pub fn undo(&mut self) -> Handled {
        if self.hall.settings.only_assigned {
            return ErrorCode::Forbidden.refuse("Every move counts here, so there is no undo.");
        }
        let (id, now) = (self.own_practice_game()?.id, self.hall.now);
        let (undone, game) = self.hall.change_game(id, |game, _| game.undo(now))?;
        undone.map_err(|reason| ErrorCode::NotNow.because(reason))?;
        Ok(self.moved(true, game, None))
    }

    pub fn restart(&mut self) -> Handled {
        let (id, now) = (self.own_game()?.id, self.hall.now);
        let (_, game) = self.hall.change_game(id, |game, _| game.take(Step::Restart, now))?;
        Ok(self.moved(true, game, None))
    }

    /// The seat's game, if it may be shown the way.
    fn game_to_solve(&self) -> Result<GameId, Refusal> {
        self.require(Switch::Hints)?;
        let game = self.own_practice_game()?;
        let fresh = self.hall.tables.get(&game.id).is_some_and(|table| table.game.fresh);
        self.check_not_raced(&game.start, fresh)?;
        self.check_not_raced(&game.board, true)?;
        Ok(game.id)
    }

    pub fn hint(&mut self, whole: bool) -> Handled {
        let id = self.game_to_solve()?;
        let (planned, game) = self.hall.change_game(id, |game, _| {
            let board = game.state().board;
            game.plan.as_mut()?.rest_from(&board)
        })?;
        if let Some(reason) = game.board.dead_end() {
            return ErrorCode::NotNow.refuse(format!("No move helps: this board is a dead end. {reason}"));
        }
        match planned {
            Some(solution) => self.give_hint(&game, solution, whole),
            None => Ok(Outcome::Job(Box::new(Job::Search { game, whole }))),
        }
    }

    pub fn give_hint(&mut self, asked: &Snapshot, solution: Solution, whole: bool) -> Handled {
        if self.game_to_solve()? != asked.id || self.own_game()?.board != asked.board {
            return ErrorCode::NotNow.refuse("The board has changed since you asked.");
        }
        let ((), game) = self.hall.change_game(asked.id, |game, _| {
            game.amend().assisted = true;
            game.plan = Some(Box::new(Plan::new(asked.board, solution.clone())));
        })?;
        Ok(Body::Hint { game, solution, whole }.into())
    }

    pub fn takeover(&mut self, strategy: Strategy, speed: Speed) -> Handled {
        self.require(Switch::Bots)?;
        let game =
            if strategy == Strategy::Solver { self.game_to_solve()? } else { self.own_practice_game()?.id };
        self.hall.check_room_for_bots(self.me(), 1, false)?;
        self.charge(Cost::Bot)?;
        self.hall.hand_over(self.me(), game, strategy, speed)?;
        Ok(self.show_watched(None))
    }
}

fn is_arrow(word: &MoveWord) -> bool {
    matches!(word, MoveWord::Arrow(_))
}

fn not_in_a_game(place: Place) -> Refusal {
    ErrorCode::NotNow.because(match place {
        Place::Waiting => "The race has not started yet.",
        Place::Watching | Place::Wall => "You are only watching. Type play for a game of your own, or leave.",
        _ => "You are not in a game. Type play to start one.",
    })
}

/// The refusal of an unknown word, and the suggestion in it.
fn unknown(word: &str, also: &[&'static str]) -> (Refusal, Option<String>) {
    let word_or_meant = match word {
        "back" | "menu" | "lobby" | "give" | "home" => "leave",
        "new" => "play",
        "bye" | "q" => "quit",
        _ => word,
    };
    let near = text::suggestion(word_or_meant, also.iter().copied().chain(table::names()));
    let advice = if near.is_empty() { " Type help for a list." } else { &near };
    let refusal =
        ErrorCode::UnknownCommand.because(format!("There is no command {}.{advice}", text::quote(word)));
    (refusal, (!near.is_empty()).then(|| near.trim().to_owned()))
}

fn mistake(word: &MoveWord, place: usize, game: &GameState, PuzzleError(reason): PuzzleError) -> Mistake {
    let sliding = game.board.shape().kind == Kind::Slide;
    let illegal = ErrorCode::IllegalMove.because(format!("That move is invalid. {reason}"));
    let (refusal, advice) = match word.unknown() {
        Some(word) if Request::is_named_in(word) => {
            (unknown(word, &[]).0, Some("For a new game, put play before it.".into()))
        }
        Some(word) => {
            let (refusal, advice) = unknown(word, if sliding { &Direction::NAMES } else { &[] });
            (if place == 0 { refusal } else { illegal }, advice)
        }
        None if is_arrow(word) && !sliding => (illegal, Some("For arrow keys, type screen.".into())),
        None => (illegal, (sliding && word.is_gamer_key()).then(|| reason.clone())),
    };
    Mistake { refusal, advice, reason }
}

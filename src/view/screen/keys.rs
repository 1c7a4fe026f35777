//! What the keys of the live screen do.

use super::Screen;
use crate::{
    commands::{Browse, Completion, Context, Line, is_secret_command},
    puzzle::{Direction, Move, MoveWord, Shape},
    text,
};

const CANDIDATES_SHOWN: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    Arrow(Direction),
    Space,
    /// Ctrl-P and Ctrl-N call lines back even where the arrows have another use.
    OlderLine,
    NewerLine,
}

pub enum KeyResponse {
    Send(Line),
    /// This text takes the place of the line that is being typed.
    Type(String),
}

impl Screen {
    pub fn key(&mut self, key: Key, typed: &str, context: &Context) -> Option<KeyResponse> {
        self.overlay.clear();
        if context.asked_secret.is_some() {
            return None;
        }
        let is_in_the_menu = self.menu.is_on_show() && typed.is_empty();
        match (key, context.playing) {
            (Key::OlderLine, _) => self.history.older(typed).map(KeyResponse::Type),
            (Key::NewerLine, _) => self.history.newer(typed).map(KeyResponse::Type),
            (Key::Arrow(direction), Some(shape)) => self.move_by_arrow(direction, shape),
            (Key::Space, Some(shape)) if !shape.kind.moves_by_direction() => {
                Some(KeyResponse::Send(Line::key(MoveWord::Exact(Move(self.cursor.1 as u8)))))
            }
            (Key::Space, _) => None,
            // Arrows that were meant for a game that has just ended must do nothing else.
            (Key::Arrow(_), None) if self.finale.is_some() && typed.is_empty() => None,
            (Key::Arrow(Direction::Up), None) if is_in_the_menu && !self.menu.is_at_the_top() => {
                self.menu.step(-1);
                None
            }
            (Key::Arrow(Direction::Down), None) if is_in_the_menu => {
                self.menu.step(1);
                None
            }
            (Key::Arrow(Direction::Up), None) => self.history.older(typed).map(KeyResponse::Type),
            (Key::Arrow(Direction::Down), None) => self.history.newer(typed).map(KeyResponse::Type),
            (Key::Arrow(_), None) if !self.may_browse || !typed.is_empty() => None,
            (Key::Arrow(Direction::Left), None) => Some(KeyResponse::Send(Line::browse(Browse::Previous))),
            (Key::Arrow(Direction::Right), None) => Some(KeyResponse::Send(Line::browse(Browse::Next))),
        }
    }

    /// Moves the blank of a sliding puzzle, or the cursor among the lights.
    fn move_by_arrow(&mut self, direction: Direction, shape: Shape) -> Option<KeyResponse> {
        if shape.kind.moves_by_direction() {
            return Some(KeyResponse::Send(Line::key(MoveWord::Direction(direction))));
        }
        self.cursor.1 = shape.size.neighbour(self.cursor.1, direction).unwrap_or(self.cursor.1);
        None
    }

    /// Takes a line that was entered. Returns the chosen row's command if that was Enter alone, in the lobby's menu.
    pub fn enter(&mut self, typed: &str, context: &Context) -> Option<String> {
        let line = text::clean(typed);
        let choice = if line.is_empty() && self.terminal.keys { self.menu.take_choice() } else { None };
        self.uncover();
        if context.asked_secret.is_some() {
            return None;
        }
        if !is_secret_command(line.split(' ').next().unwrap_or("")) {
            self.history.add(&line);
        }
        choice
    }

    pub fn show_candidates(&mut self, completion: &Completion) {
        let all = &completion.candidates;
        if all.is_empty() {
            return;
        }
        let shown = &all[..all.len().min(CANDIDATES_SHOWN)];
        let mut page = self.page();
        page.text(&text::with_more(shown.join("  "), all.len() - shown.len()));
        self.drop_instructions();
        self.post(page, false);
    }
}

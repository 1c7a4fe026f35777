//! Parses a typed line, which needs no lock and no knowledge of who sent it.

use super::{
    command::{Bare, Browse, Command, SecretKind},
    table::{self, Spec},
};
use crate::{
    protocol::{ErrorCode, MAX_LINE_BYTES, Refusal},
    puzzle::{Difficulty, Direction, Level, MoveWord, Request, Shape},
    text,
};

/// A parsed line: its command, or the reason for refusing it.
pub struct Line {
    pub(super) spec: Option<&'static Spec>,
    pub(super) command: Result<Command, Refusal>,
    /// The line ended in `anyway`, by which a student accepts that it counts as help.
    pub(super) accepts_help: bool,
}

impl Line {
    /// Parses a line, or returns `None` if it is blank.
    pub fn parse(raw: &str) -> Option<Self> {
        let cleaned = text::clean(raw);
        let (word, rest) = cleaned.split_once(' ').unwrap_or((&cleaned, ""));
        let folded = text::fold(word);
        if matches!(folded.as_str(), "go" | "move" | "press") && !rest.is_empty() {
            return Some(Command::Moves(read_moves(rest), None).into());
        }
        let (folded, rest) = if folded == "give" && text::fold(rest) == "up" {
            ("leave", "")
        } else {
            (folded.as_str(), rest)
        };
        if let Some(spec) = table::find(folded) {
            let (rest, accepts_help) = without_anyway(spec, rest);
            return Some(Self { spec: Some(spec), command: spec.read(rest), accepts_help });
        }
        let words = read_moves(raw);
        if words.is_empty() && cleaned.is_empty() {
            return None;
        }
        if words.is_empty() {
            return Some(Command::Moves(vec![MoveWord::read(word)], None).into());
        }
        let from_menu =
            cleaned.chars().count() == 1 && words.iter().any(|word| matches!(word, MoveWord::Number(1 | 2)));
        if !from_menu && !Request::is_named_in(&text::shorten(&cleaned)) {
            return Some(Command::Moves(words, None).into());
        }
        let mut request = Request::parse(&cleaned, Shape::LIGHTS);
        // A random 8-puzzle takes about 22 moves, which is too many for a first game.
        if let (Ok(request), [MoveWord::Number(2)]) = (&mut request, &words[..]) {
            request.level = Some(Level::Band(Difficulty::Easy));
        }
        let bare = Bare { request, from_menu };
        Some(Command::Moves(words, Some(Box::new(bare))).into())
    }

    pub fn too_long() -> Self {
        let message =
            format!("That line is over {} bytes, so it was ignored.", text::grouped(MAX_LINE_BYTES as u64));
        Self { spec: None, command: ErrorCode::TooLong.refuse(message), accepts_help: false }
    }

    pub fn interrupt() -> Self {
        Command::Interrupt.into()
    }

    pub fn look() -> Self {
        Self { spec: table::find("look"), command: Ok(Command::Look), accepts_help: false }
    }

    /// Makes the line for a secret that was asked for, or returns `None` if nothing was typed.
    pub fn secret(kind: SecretKind, typed: &str) -> Option<Self> {
        let secret = text::clean(typed);
        if secret.is_empty() { None } else { Self::parse(&format!("{} {secret}", kind.command())) }
    }

    pub fn browse(way: Browse) -> Self {
        Command::Browse(way).into()
    }

    /// Makes the line for a key press that is a move.
    pub fn key(word: MoveWord) -> Self {
        Command::Moves(vec![word], None).into()
    }

    /// Estimates what the line costs to carry out and answer, in moves.
    pub fn weight(&self) -> usize {
        match &self.command {
            Ok(Command::Moves(words, _)) => 8 + words.len(),
            Ok(Command::Ping) => 8,
            _ => 128,
        }
    }
}

impl From<Command> for Line {
    fn from(command: Command) -> Self {
        Self { spec: None, command: Ok(command), accepts_help: false }
    }
}

/// Takes a last `anyway` off the arguments of a command that may count as help, and says whether there was one.
fn without_anyway<'a>(spec: &Spec, rest: &'a str) -> (&'a str, bool) {
    let (before, last) = rest.rsplit_once(' ').unwrap_or(("", rest));
    let may_help = match spec.name {
        "undo" | "hint" | "solve" | "explain" | "again" | "bot" | "compare" | "versus" | "race"
        | "replay" => true,
        // A word alone after these is somebody's name.
        "watch" | "add" => !before.is_empty(),
        _ => false,
    };
    if may_help && last.eq_ignore_ascii_case("anyway") { (before, true) } else { (rest, false) }
}

fn read_moves(raw: &str) -> Vec<MoveWord> {
    let mut words = Vec::new();
    for piece in raw.split_inclusive(|c| !char::is_ascii(&c) && Direction::from_mark(c).is_some()) {
        words.extend(MoveWord::read_all(&text::fold(piece)));
        words.extend(piece.chars().next_back().and_then(Direction::from_mark).map(MoveWord::Arrow));
    }
    words
}

//! Reads what follows `assign` and `assignments`.

use std::sync::Arc;

use crate::{
    protocol::{ErrorCode, Refusal},
    puzzle::{Deal, Request, Shape},
    text::{self, advised},
};

pub const MAX_BOARDS: usize = 20;
const MAX_TITLE_CHARS: usize = 60;

pub enum Assign {
    Off,
    New(Draft),
    /// Words that are not a puzzle, and so may be a stored title. The refusal is given if no assignment has that title.
    Stored(String, Refusal),
}

pub enum AssignmentChange {
    Open(bool),
    Delete,
    Title(Arc<str>),
}

/// An assignment whose boards are still being dealt.
#[derive(Debug)]
pub struct Draft {
    pub title: Option<Arc<str>>,
    /// The puzzles alone, without `each` and the title.
    pub words: String,
    pub requests: Vec<Request>,
    pub each: bool,
    pub dealt: Vec<Deal>,
    /// How often the next board has come out the same as an earlier one.
    pub redeals: u32,
}

pub fn read(rest: &str) -> Result<Assign, Refusal> {
    match text::fold(rest).as_str() {
        "" => ErrorCode::BadArgument
            .refuse(advised("Name a puzzle, as in: assign slide easy.", "Or type: assign off")),
        "off" => Ok(Assign::Off),
        _ => Ok(match draft(rest) {
            Ok(draft) => {
                draft.title.as_deref().map(check_title).transpose()?;
                Assign::New(draft)
            }
            Err(refusal) => Assign::Stored(rest.into(), refusal),
        }),
    }
}

/// Reads a new assignment's puzzles, `each` and title. The word after `seed` is always the seed.
pub fn draft(line: &str) -> Result<Draft, Refusal> {
    let mut words = line.split(' ');
    let mut puzzles = Vec::new();
    let mut puzzle = Vec::new();
    let mut title = None;
    let mut each = false;
    while let Some(word) = words.next() {
        match text::fold(word).as_str() {
            "seed" => puzzle.extend([word].into_iter().chain(words.next())),
            "+" => puzzles.push(std::mem::take(&mut puzzle).join(" ")),
            "each" => each = true,
            "as" => title = Some(text::unquoted(&words.by_ref().collect::<Vec<_>>().join(" ")).into()),
            _ => puzzle.push(word),
        }
    }
    puzzles.push(puzzle.join(" "));
    if puzzles.iter().any(String::is_empty) {
        return ErrorCode::BadArgument
            .refuse("A puzzle is missing. Write it as in: assign lights 7 + slide easy as Lab 1");
    }
    if puzzles.len() > MAX_BOARDS {
        return ErrorCode::BadArgument.refuse(format!("An assignment has at most {MAX_BOARDS} boards."));
    }
    let requests =
        puzzles.iter().map(|words| Request::parse(words, Shape::LIGHTS)).collect::<Result<_, _>>()?;
    Ok(Draft { title, words: puzzles.join(" + "), requests, each, dealt: Vec::new(), redeals: 0 })
}

/// Reads which assignment is named, and what to do to it.
pub fn read_change(rest: &str) -> Result<(String, AssignmentChange), Refusal> {
    let (verb, rest) = rest.split_once(' ').unwrap_or((rest, ""));
    let (which, change) = match (text::fold(verb).as_str(), rest.split_once(' ')) {
        ("open", _) if !rest.is_empty() => (rest, AssignmentChange::Open(true)),
        ("close", _) if !rest.is_empty() => (rest, AssignmentChange::Open(false)),
        ("delete", _) if !rest.is_empty() => (rest, AssignmentChange::Delete),
        ("title", Some((id, typed))) => {
            (id, AssignmentChange::Title(title(typed)?))
        }
        _ => return ErrorCode::BadArgument.refuse("After assignments come open, close or delete and a number, or title, a number and the new title."),
    };
    Ok((which.into(), change))
}

pub fn title(typed: &str) -> Result<Arc<str>, Refusal> {
    let title = text::unquoted(typed);
    check_title(title).map(|()| title.into())
}

/// Refuses a title of the wrong length, or one that `assign TITLE` or `play TITLE` would read as something else.
fn check_title(title: &str) -> Result<(), Refusal> {
    if !(1..=MAX_TITLE_CHARS).contains(&title.chars().count()) {
        return ErrorCode::BadArgument.refuse(format!("A title has 1 to {MAX_TITLE_CHARS} characters."));
    }
    if text::fold(title) == "off" || draft(title).is_ok() {
        let title = text::quote(title);
        return ErrorCode::BadArgument.refuse(format!(
            "{title} would be taken for a puzzle or a command. Choose a title such as Lab 1."
        ));
    }
    Ok(())
}

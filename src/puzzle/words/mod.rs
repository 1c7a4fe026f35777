//! Reads the words that say which puzzle someone wants: `slide 4x4 easy seed monday`.

mod draft;
mod keywords;
mod pasted;

use std::str::FromStr;

use super::{Board, PuzzleError, Request, Shape, cells};
use crate::text;

use draft::{Draft, InputStyle};
use keywords::{KEYWORDS, read_name};
use pasted::{has_a_board, without_code};

impl Request {
    /// Reads a puzzle's description. `default` applies when the words name no puzzle.
    pub fn parse(words: &str, default: Shape) -> Result<Self, PuzzleError> {
        let folded = cells::with_quoted_blank_named(&text::fold(words))
            .replace(['"', '\'', '`', '\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}'], "");
        // The lobby's menu numbers work wherever a puzzle is asked for.
        let folded = match folded.as_str() {
            "1" => "lights".into(),
            "2" => "slide".into(),
            _ => with_phrases_joined(&folded),
        };
        let request = match Draft::read(&with_sizes_joined(&folded), InputStyle::Typed, default) {
            Ok(request) => request,
            Err(_) if has_a_board(&folded) => {
                Draft::read(&without_code(&folded), InputStyle::Pasted, default)?
            }
            Err(error) => return Err(error),
        };
        request.check_par()?;
        Ok(request)
    }

    /// Whether a line starts the way a puzzle's name or code does.
    pub fn is_named_in(line: &str) -> bool {
        let folded = text::fold(line).replace(" puzzle", "-puzzle");
        folded.split([' ', ':']).next().and_then(read_name).is_some()
    }

    /// Returns the words of a folded line that are neither part of a puzzle's description nor a seed or a goal.
    pub(crate) fn foreign_words(line: &str) -> Vec<&str> {
        let mut foreign = Vec::new();
        let mut words = line.split(' ');
        while let Some(word) = words.next() {
            if matches!(word, "seed" | "goal") {
                words.next();
            } else if word.starts_with(char::is_alphabetic)
                && !KEYWORDS.contains(&word)
                && !Self::is_named_in(word)
            {
                foreign.push(word);
            }
        }
        foreign
    }
}

impl FromStr for Board {
    type Err = PuzzleError;

    fn from_str(text: &str) -> Result<Self, PuzzleError> {
        if let Some(board) = Self::from_code(text) {
            return Ok(board);
        }
        let missing =
            || PuzzleError("That is no board. A board looks like lights:010110 or 413/725/8_6.".into());
        Request::parse(text, Shape::LIGHTS)?.board.map(|board| *board).ok_or_else(missing)
    }
}

/// Makes one word of `8 puzzle` and its like. The word after `seed` is the user's own, and stays as it is.
fn with_phrases_joined(line: &str) -> String {
    let mut joined: Vec<String> = Vec::new();
    let mut words = line.split(' ');
    while let Some(word) = words.next() {
        match (joined.last_mut(), word) {
            (_, "seed") => joined.push(format!("seed {}", words.next().unwrap_or(""))),
            (Some(last), "on") if last == "lights" => {}
            (Some(last), _) if word.starts_with("puzzle") || last == "goal blank" => {
                *last += &format!("-{word}")
            }
            (Some(last), "blank") if last == "goal" => *last += " blank",
            _ => joined.push(word.into()),
        }
    }
    joined.join(" ")
}

/// Makes one word of a size such as `3 x 4`. Pasted boards skip this, since their x may be the blank.
fn with_sizes_joined(line: &str) -> String {
    let mut joined = String::new();
    let mut words = line.split(' ');
    while let Some(word) = words.next() {
        let is_times = word == "x" && joined.ends_with(|c: char| c.is_ascii_digit());
        let gap = if is_times { "" } else { " " };
        joined += &format!("{gap}{word}");
        if is_times {
            joined += words.next().unwrap_or("");
        } else if word == "seed" {
            joined += &format!(" {} ", words.next().unwrap_or(""));
        }
    }
    joined
}

//! Why a sheet was refused.

use std::fmt;

use crate::text::Wording;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub struct SheetError {
    line: Option<u64>,
    cause: Wording,
}

impl SheetError {
    pub fn new(cause: impl Into<Wording>) -> Self {
        Self { line: None, cause: cause.into() }
    }

    pub fn at(line: u64, cause: impl Into<Wording>) -> Self {
        Self { line: Some(line), cause: cause.into() }
    }

    /// Words it to follow the file's name on a command line.
    pub fn in_file(&self, name: impl fmt::Display) -> String {
        let separator = if self.line.is_some() { ',' } else { ':' };
        format!("{name}{separator} {self}")
    }

    /// Words it as a sentence for the desk, which has controls in place of flags.
    pub fn without_advice(&self) -> String {
        let cause = self.cause.without_advice().trim_end_matches('.');
        let mut sentence = match self.line {
            Some(line) => format!("line {line}: {cause}."),
            None => format!("{cause}."),
        };
        if let Some(first_letter) = sentence.get_mut(..1) {
            first_letter.make_ascii_uppercase();
        }
        sentence
    }
}

impl fmt::Display for SheetError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "line {line}: {}", self.cause),
            None => self.cause.fmt(formatter),
        }
    }
}

//! A command that was not carried out, and why.

use super::ErrorCode;
use crate::{puzzle::PuzzleError, text::Wording};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: Wording,
}

impl ErrorCode {
    pub(crate) fn because(self, message: impl Into<Wording>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }

    pub(crate) fn refuse<T>(self, message: impl Into<Wording>) -> Result<T, Refusal> {
        Err(self.because(message))
    }
}

impl From<PuzzleError> for Refusal {
    fn from(error: PuzzleError) -> Self {
        ErrorCode::BadArgument.because(error.0)
    }
}

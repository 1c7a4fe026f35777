//! A command that was not carried out, and why.

use super::ErrorCode;
use crate::puzzle::PuzzleError;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    pub code: ErrorCode,
    pub message: String,
}

impl ErrorCode {
    pub(crate) fn because(self, message: impl Into<String>) -> Refusal {
        Refusal { code: self, message: message.into() }
    }

    pub(crate) fn refuse<T>(self, message: impl Into<String>) -> Result<T, Refusal> {
        Err(self.because(message))
    }
}

impl From<PuzzleError> for Refusal {
    fn from(error: PuzzleError) -> Self {
        ErrorCode::BadArgument.because(error.0)
    }
}

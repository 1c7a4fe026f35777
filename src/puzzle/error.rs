//! The one error of this module.

/// Why a board, a puzzle's description or a move was not accepted, in a sentence for the user.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PuzzleError(pub(crate) String);

pub(super) fn refuse<T>(message: impl Into<String>) -> Result<T, PuzzleError> {
    Err(PuzzleError(message.into()))
}

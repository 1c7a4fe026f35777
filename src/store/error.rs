//! The reasons why a data folder cannot be used.

use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "{0} is damaged or is no Puzzlehall database ({1}). It was left alone. Move it away, \
         or choose another --data folder."
    )]
    Damaged(PathBuf, String),
    #[error(
        "{0} was written by a newer Puzzlehall (format {1}). It was left alone. Upgrade, \
         or choose another --data folder."
    )]
    Newer(PathBuf, i64),
    #[error("another Puzzlehall server is using {0}. Stop it, or choose another --data folder.")]
    InUse(PathBuf),
    #[error("{0} is a file, but the data setting names a folder.")]
    NotAFolder(PathBuf),
    #[error("there are no results in {0}. Name the server's folder with --data.")]
    Missing(PathBuf),
    #[error("another program has {0} locked")]
    Locked(PathBuf),
    #[error("{0} cannot be read ({1}). It was left alone. {2}, or choose another --data folder.")]
    Unreadable(PathBuf, String, &'static str),
    /// The disk is full, read-only or failing. A server that has read the database plays on.
    #[error("cannot use {0}: {1}")]
    Disk(PathBuf, String),
}

impl StoreError {
    /// Adds the way out to a fault that a running server would wait out, but that keeps a new one from starting.
    pub fn into_refusal_to_start(self) -> Self {
        match self {
            Self::Disk(path, cause) => {
                Self::Unreadable(path, cause, "Check its disk and its permissions, move it away")
            }
            Self::Locked(path) => {
                Self::Unreadable(path, "another program has it locked".into(), "Close that program")
            }
            refusal => refusal,
        }
    }

    pub fn of(path: &Path, error: &rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                Self::Damaged(path.into(), error.to_string())
            }
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Locked(path.into()),
            Some(_) => Self::Disk(path.into(), error.to_string()),
        }
    }
}

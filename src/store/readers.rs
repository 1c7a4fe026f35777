//! Reads what is stored for a running server. A read has its own connection on tokio's blocking pool, so that saving
//! goes on meanwhile.

use std::{fs::File, path::Path, sync::Arc, time::Duration};

use anyhow::{Context, Result};
use rusqlite::Connection;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use super::{
    Export, Report, Store, backup,
    database::{self, Migration},
    queries, report,
    writer::{Source, Writer},
};
use crate::{
    commands::{Found, Query, Viewer},
    protocol::desk::Results,
    sheets::SheetFormat,
};

/// How long a read waits for the reads ahead of it.
const TURN_PATIENCE: Duration = Duration::from_secs(60);

/// Why a report, an export or a backup was not made, in words for the teacher.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(
        "The newest work is not saved yet, and would be missing here: {0}. \
         Try again once that is fixed. The download of the games has the unsaved ones too."
    )]
    Unsaved(Arc<str>),
    /// The cause is in the log.
    #[error("The results cannot be read just now.")]
    Failed,
}

/// Limits reading to one list and one sheet at a time. They queue apart, because a sheet may take seconds.
pub struct Turns {
    lists: Arc<Semaphore>,
    sheets: Arc<Semaphore>,
}

impl Default for Turns {
    fn default() -> Self {
        Self { lists: Arc::new(Semaphore::new(1)), sheets: Arc::new(Semaphore::new(1)) }
    }
}

impl Store {
    /// Answers `top`, `history` or `replay` from what is saved, or returns `None` if that cannot be read.
    pub async fn query(&self, query: Query, viewer: Viewer) -> Option<Found> {
        let found = self.read_list(move |database| Ok(queries::answer(database, &query, viewer)?)).await;
        let found = found.map_err(explain).ok()?;
        if self.fault().is_none() || matches!(found, Found::Replay(_, Some(_))) {
            return Some(found);
        }
        Some(Found::Incomplete(Box::new(found)))
    }

    /// Returns the games, including those that wait for the disk, so that a teacher can rescue them.
    pub async fn export(&self, export: Export) -> Result<Vec<u8>, ReadError> {
        let read = async {
            let turn = wait_for_turn(&self.turns.sheets).await?;
            let (source, unsaved) =
                self.on_writer(|writer| Ok((writer.source()?, writer.unsaved()?))).await?;
            run_blocking(turn, move || {
                let whole = read_from(source, |saved| export.render(saved, unsaved.as_ref()));
                let (Err(error), Some(unsaved)) = (&whole, &unsaved) else { return whole };
                tracing::warn!(
                    "the download has only the unsaved games, since the rest cannot be read: {error}"
                );
                export.render(unsaved.database(), None)
            })
            .await
        };
        read.await.map_err(explain)
    }

    pub async fn report(&self, report: Report) -> Result<Vec<u8>, ReadError> {
        self.read_sheet(move |database| Ok(report.make(database)?.render(SheetFormat::Csv)?)).await
    }

    pub async fn results(&self) -> Result<Results, ReadError> {
        self.read_sheet(report::results).await
    }

    pub async fn backup(&self) -> Result<File, ReadError> {
        self.read_sheet(backup::temporary_copy).await
    }

    /// Runs a short read, once the writer has tried to save everything that came before the call.
    pub(super) async fn read_list<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = wait_for_turn(&self.turns.lists).await?;
        if self.is_in_memory {
            // A database in memory has one connection, and a list takes less time than a copy would.
            return self.on_writer(|writer| read(writer.connection().context("there is no database")?)).await;
        }
        let source = self.on_writer(|writer| Ok(writer.source()?)).await?;
        run_blocking(turn, move || read_from(source, read)).await
    }

    /// Runs a long read that must not lack anybody's work, and so is refused while some waits for the disk.
    pub(super) async fn read_sheet<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T, ReadError> {
        let complete_source = |writer: &Writer| match writer.why_work_is_unsaved() {
            Some(cause) => Err(ReadError::Unsaved(cause).into()),
            None => Ok(writer.source()?),
        };
        let read = async {
            let turn = wait_for_turn(&self.turns.sheets).await?;
            let source = self.on_writer(complete_source).await?;
            run_blocking(turn, move || read_from(source, read)).await
        };
        read.await.map_err(explain)
    }
}

async fn wait_for_turn(queue: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit> {
    Ok(timeout(TURN_PATIENCE, queue.clone().acquire_owned())
        .await
        .context("too many reads are waiting")??)
}

/// Keeps the turn until the work ends, even if the caller stops waiting for it.
async fn run_blocking<T: Send + 'static>(
    turn: OwnedSemaphorePermit,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(move || {
        let _turn = turn;
        work()
    })
    .await?
}

/// Shows `read` the database as it was at one moment.
fn read_from<T>(source: Source, read: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
    let database = match source {
        Source::File(path) => open_file(&path)?,
        Source::Memory(database) => database,
    };
    let at_one_moment = database.unchecked_transaction()?;
    read(&at_one_moment)
}

/// The file is in an older format only while the writer is unable to migrate it.
fn open_file(path: &Path) -> Result<Connection> {
    let stored = database::open_to_read(path, database::READ_PATIENCE)?;
    Ok(database::in_current_format(stored, path, Migration::OnACopy)?)
}

/// Passes a refusal on to the teacher, and sends any other failure to the log.
fn explain(error: anyhow::Error) -> ReadError {
    error.downcast().unwrap_or_else(|error| {
        tracing::warn!("cannot read the results: {error}");
        ReadError::Failed
    })
}

//! Gets the backlog onto the disk, however long that takes.

use std::{
    fs::File,
    io::ErrorKind,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use rusqlite::Connection;

use super::{
    Backlog, OpenDatabase, StoreError, Unsaved,
    database::{self, Migration},
    folder::{self, UnsavedFlag},
    lesson, roster,
};
use crate::{
    course::StoredRoster,
    hall::{Numbers, Saved},
};

/// How long a starting server waits for a lock. It cannot number its games until it has read the database.
const START_PATIENCE: Duration = Duration::from_secs(30);

/// Where a reader finds what is saved.
pub enum Source {
    File(PathBuf),
    /// The reader's own database, for a server that has no file.
    Memory(Connection),
}

pub struct Writer {
    /// The data folder, or `None` to keep everything in memory.
    folder: Option<PathBuf>,
    max_games: usize,
    lesson_goes_on: bool,
    /// The database, from the first time that it could be opened for writing.
    open: Option<OpenDatabase>,
    /// The folder's lock. It is declared after `open`, so that the database is closed before the next server can start.
    lock: Option<File>,
    /// The highest numbers that anything in the database has.
    written: Numbers,
    roster_revision: u64,
    backlog: Option<Backlog>,
    /// The reason why the last flush failed.
    fault: Option<Arc<str>>,
    unsaved_flag: Option<UnsavedFlag>,
}

impl Writer {
    /// Reads what the hall starts from, and fails if the database cannot be read. A disk that only refuses writes is
    /// left for [`Self::flush`] to report, since play goes on without it.
    pub fn new(
        folder: Option<&Path>,
        max_games: usize,
        fresh: bool,
        unix_time: i64,
    ) -> Result<(Self, Saved), StoreError> {
        let mut lock = None;
        let mut start = Saved::default();
        if let Some(folder) = folder {
            lock = match folder::lock(folder) {
                Err(StoreError::Disk(..)) => None,
                locked => Some(locked?),
            };
            let migration = if lock.is_some() { Migration::InPlace } else { Migration::OnACopy };
            let carry_on_at = if fresh { None } else { Some(unix_time) };
            start = load_saved(&folder.join(database::FILE_NAME), migration, carry_on_at)
                .map_err(StoreError::into_refusal_to_start)?;
        }
        let writer = Self {
            folder: folder.map(PathBuf::from),
            max_games,
            lesson_goes_on: start.lesson.is_some(),
            open: None,
            lock,
            written: start.numbers,
            roster_revision: start.roster.revision,
            backlog: None,
            fault: None,
            unsaved_flag: folder.and_then(UnsavedFlag::open),
        };
        Ok((writer, start))
    }

    pub fn backlog(&self) -> Option<&Backlog> {
        self.backlog.as_ref()
    }

    pub fn is_pruning(&self) -> bool {
        self.open.as_ref().is_some_and(OpenDatabase::is_pruning)
    }

    /// Returns the roster if another process has taken a class list in since the last call.
    pub fn new_roster(&mut self) -> Option<StoredRoster> {
        let database = self.open.as_ref()?.connection();
        if roster::revision(database).ok()? == self.roster_revision {
            return None;
        }
        let stored = roster::load(database).ok()?;
        self.roster_revision = stored.revision;
        Some(stored)
    }

    pub fn take(&mut self, newer: Backlog) {
        self.backlog.get_or_insert_default().append(newer, self.written);
    }

    /// Writes the backlog, or says why it must wait.
    pub fn flush(&mut self) -> Result<(), Arc<str>> {
        self.fault = self.write_backlog().err().map(Arc::from);
        let is_work_unsaved = self.why_work_is_unsaved().is_some();
        if let Some(flag) = &mut self.unsaved_flag {
            flag.set(is_work_unsaved);
        }
        self.fault.clone().map_or(Ok(()), Err)
    }

    fn write_backlog(&mut self) -> Result<(), String> {
        if self.open.is_none() {
            self.open = Some(self.open_writer().map_err(|error| error.to_string())?);
        }
        if let (Some(open), Some(backlog)) = (&mut self.open, &self.backlog) {
            open.write(backlog).map_err(|error| error.to_string())?;
            self.written = backlog.changes.numbers;
        }
        self.backlog = None;
        Ok(())
    }

    fn open_writer(&mut self) -> Result<OpenDatabase, StoreError> {
        let Some(folder) = &self.folder else {
            return OpenDatabase::in_memory(self.max_games)
                .map_err(|error| StoreError::of(Path::new("memory"), &error));
        };
        if self.lock.is_none() {
            self.lock = Some(folder::lock(folder)?);
        }
        let path = folder.join(database::FILE_NAME);
        let fault = |error: rusqlite::Error| StoreError::of(&path, &error);
        folder::make_private(&path).map_err(|error| StoreError::Disk(path.clone(), error.to_string()))?;
        let connection = database::open(&path, database::WRITE_PATIENCE)?;
        let mut open = OpenDatabase::new(connection, self.max_games).map_err(fault)?;
        // The file may have been replaced, or used by another server, while this one could not lock the folder.
        if database::last_numbers(open.connection()).map_err(fault)? != self.written {
            return Err(StoreError::Disk(
                path,
                "it has results that were not there when this server started".into(),
            ));
        }
        open.begin(self.lesson_goes_on).map_err(fault)?;
        Ok(open)
    }

    pub fn connection(&self) -> Option<&Connection> {
        self.open.as_ref().map(OpenDatabase::connection)
    }

    /// Returns the writer's connection, unless something still waits to be written to it.
    pub fn up_to_date(&self) -> Option<&Connection> {
        self.connection().filter(|_| self.backlog.is_none())
    }

    /// Returns the disk's fault, if it keeps somebody's work from being saved.
    pub fn why_work_is_unsaved(&self) -> Option<Arc<str>> {
        self.fault.clone().filter(|_| self.backlog.as_ref().is_some_and(Backlog::has_work))
    }

    pub fn source(&self) -> rusqlite::Result<Source> {
        let file = self.folder.as_ref().map(|folder| folder.join(database::FILE_NAME));
        match (file, self.connection()) {
            (Some(file), open) if open.is_some() || file.exists() => Ok(Source::File(file)),
            (None, Some(in_memory)) => database::copy_to_memory(in_memory).map(Source::Memory),
            // The file could not even be made, so nothing is saved.
            _ => database::empty().map(Source::Memory),
        }
    }

    /// Returns the games that wait for the disk, or `None` if everything is saved.
    pub fn unsaved(&self) -> rusqlite::Result<Option<Unsaved>> {
        self.backlog.as_ref().map(|backlog| Unsaved::new(backlog, self.max_games)).transpose()
    }

    /// Closes the database and unlocks the folder.
    pub fn close(self) {
        if let (Some(open), None) = (self.open, self.backlog) {
            open.close(self.written);
        }
    }
}

/// Checks the database and reads what a server starts from. `carry_on_at` is `None` to start a new lesson.
fn load_saved(path: &Path, migration: Migration, carry_on_at: Option<i64>) -> Result<Saved, StoreError> {
    if let Err(error) = path.metadata() {
        return match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Ok(Saved::default()),
            _ => Err(StoreError::Disk(path.into(), error.to_string())),
        };
    }
    let stored = match database::open_to_read(path, database::WRITE_PATIENCE) {
        Err(locked @ StoreError::Locked(_)) => {
            tracing::warn!("{locked}. Waiting up to {} seconds for it.", START_PATIENCE.as_secs());
            database::open_to_read(path, START_PATIENCE)?
        }
        opened => opened?,
    };
    let connection = database::in_current_format(stored, path, migration)?;
    // The connection is moved in and closed when the read ends, since it may hold a lock that the check waits for.
    let read = move || {
        let numbers = database::last_numbers(&connection)?;
        let saved = lesson::load(&connection, carry_on_at)?;
        drop(connection);
        Ok(Saved { numbers, ..saved })
    };
    let check = || database::check(&database::open_to_read(path, START_PATIENCE)?, path);
    // The check and the read take about equally long, so they run side by side.
    std::thread::scope(|scope| {
        let no_thread =
            |why: String| StoreError::Disk(path.into(), format!("the thread that checks it failed: {why}"));
        let checking = std::thread::Builder::new()
            .spawn_scoped(scope, check)
            .map_err(|error| no_thread(error.to_string()))?;
        let saved = read().map_err(|error| StoreError::of(path, &error));
        checking.join().map_err(|_| no_thread("it panicked".into()))??;
        saved
    })
}

//! Gets the backlog onto the disk, however long that takes.

use std::{
    fs::File,
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::Connection;

use super::{Backlog, OpenDatabase, StoreError, database, folder, lesson, roster};
use crate::{
    course::StoredRoster,
    hall::{Numbers, Saved},
};

/// Without reading the database a server cannot number its games, so it waits this long for a lock.
const START_PATIENCE: Duration = Duration::from_secs(30);
const BRIEFLY: Duration = Duration::from_millis(200);

pub struct Writer {
    /// `None` keeps everything in memory.
    folder: Option<PathBuf>,
    max_games: usize,
    lesson_goes_on: bool,
    /// The database was found whole at the start, or was not there.
    is_checked: bool,
    /// `None` until the database has once been opened for writing.
    open: Option<OpenDatabase>,
    /// Dropped after the writer, so that the next server finds the database closed.
    lock: Option<File>,
    /// The last numbers that anything in the database has.
    written: Numbers,
    roster_revision: u64,
    backlog: Option<Backlog>,
    /// While the disk fails: a copy of the database in memory, with the backlog in it.
    stand_in: Option<OpenDatabase>,
}

impl Writer {
    /// Only reads. A fault of the disk is left for [`Self::flush`] to report, since play goes on without it.
    pub fn new(
        folder: Option<&Path>,
        max_games: usize,
        fresh: bool,
        unix_time: i64,
    ) -> Result<(Self, Saved), StoreError> {
        let mut lock = None;
        let mut surveyed = None;
        if let Some(folder) = folder {
            lock = unless_disk_fault(folder::lock(folder))?;
            surveyed = unless_disk_fault(survey(folder, fresh, unix_time))?;
        }
        let is_checked = surveyed.is_some();
        let start = surveyed.unwrap_or_default();
        let writer = Self {
            folder: folder.map(PathBuf::from),
            max_games,
            lesson_goes_on: start.lesson.is_some(),
            is_checked,
            open: None,
            lock,
            written: start.numbers,
            roster_revision: start.roster.revision,
            backlog: None,
            stand_in: None,
        };
        Ok((writer, start))
    }

    pub fn backlog(&self) -> Option<&Backlog> {
        self.backlog.as_ref()
    }

    pub fn is_pruning(&self) -> bool {
        self.open.as_ref().is_some_and(OpenDatabase::is_pruning)
    }

    /// The roster, if another process has taken a class list in since the last call.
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
        if self.stand_in.as_mut().is_some_and(|stand_in| stand_in.write(&newer).is_err()) {
            self.stand_in = None;
        }
        self.backlog.get_or_insert_default().append(newer, self.written);
    }

    /// Writes the backlog, or says why it must wait.
    pub fn flush(&mut self) -> Result<(), String> {
        if self.open.is_none() {
            self.open = Some(self.open_writer().map_err(|error| error.to_string())?);
        }
        if let (Some(open), Some(backlog)) = (&mut self.open, &self.backlog) {
            open.write(backlog).map_err(|error| error.to_string())?;
            self.written = backlog.changes.numbers;
        }
        self.backlog = None;
        self.stand_in = None;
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
        let connection = database::open(&path, BRIEFLY)?;
        if !self.is_checked {
            database::check(&connection, &path)?;
        }
        if database::last_numbers(&connection).map_err(fault)? != self.written {
            return Err(StoreError::Disk(
                path,
                "it has results that this server could not read when it started".into(),
            ));
        }
        let mut open = OpenDatabase::new(connection, self.max_games).map_err(fault)?;
        open.begin(self.lesson_goes_on).map_err(fault)?;
        Ok(open)
    }

    /// The real database, if that has everything taken so far.
    pub fn up_to_date(&self) -> Option<&Connection> {
        self.open.as_ref().filter(|_| self.backlog.is_none()).map(OpenDatabase::connection)
    }

    /// Its file, on the same terms.
    pub fn file(&self) -> Option<PathBuf> {
        self.up_to_date()?;
        Some(self.folder.as_ref()?.join(database::FILE_NAME))
    }

    /// A database that has everything taken so far, on the disk or not.
    pub fn readable(&mut self) -> rusqlite::Result<&Connection> {
        if let (Some(open), None) = (&self.open, &self.backlog) {
            return Ok(open.connection());
        }
        let stand_in = match self.stand_in.take() {
            Some(stand_in) => stand_in,
            None => self.make_stand_in()?,
        };
        Ok(self.stand_in.insert(stand_in).connection())
    }

    fn make_stand_in(&self) -> rusqlite::Result<OpenDatabase> {
        let opened = || database::open(&self.folder.as_ref()?.join(database::FILE_NAME), BRIEFLY).ok();
        let copy = match &self.open {
            Some(open) => database::copy_to_memory(open.connection())?,
            None => opened().as_ref().map_or_else(Connection::open_in_memory, database::copy_to_memory)?,
        };
        let mut stand_in = OpenDatabase::new(copy, self.max_games)?;
        if self.open.is_none() {
            stand_in.begin(self.lesson_goes_on)?;
        }
        if let Some(backlog) = &self.backlog {
            stand_in.write(backlog)?;
        }
        Ok(stand_in)
    }

    /// Frees the folder.
    pub fn close(self) {
        if let (Some(open), None) = (self.open, self.backlog) {
            open.close(self.written);
        }
    }
}

fn unless_disk_fault<T>(result: Result<T, StoreError>) -> Result<Option<T>, StoreError> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(StoreError::Disk(..)) => Ok(None),
        Err(refusal) => Err(refusal),
    }
}

fn survey(folder: &Path, fresh: bool, unix_time: i64) -> Result<Saved, StoreError> {
    let path = folder.join(database::FILE_NAME);
    if !path.exists() {
        return Ok(Saved::default());
    }
    let connection = match database::open(&path, BRIEFLY) {
        Err(locked @ StoreError::Locked(_)) => {
            tracing::warn!("{locked}. Waiting up to {} seconds for it.", START_PATIENCE.as_secs());
            database::open(&path, START_PATIENCE)?
        }
        opened => opened?,
    };
    let read = || {
        let carry_on_at = if fresh { None } else { Some(unix_time) };
        let numbers = database::last_numbers(&connection)?;
        Ok(Saved { numbers, ..lesson::load(&database::up_to_date(connection)?, carry_on_at)? })
    };
    let check = || database::check(&database::open(&path, START_PATIENCE)?, &path);
    // Each takes about as long as the other.
    std::thread::scope(|scope| {
        let no_thread = |why: String| StoreError::Disk("a thread".into(), why);
        let checking = std::thread::Builder::new()
            .spawn_scoped(scope, check)
            .map_err(|error| no_thread(error.to_string()))?;
        let saved = read().map_err(|error| StoreError::of(&path, &error));
        checking.join().map_err(|_| no_thread("it failed".into()))??;
        saved
    })
}

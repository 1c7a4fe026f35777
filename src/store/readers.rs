//! Questions about what is stored. Each is answered on a connection and a thread of its own, so that saving goes on.

use std::{collections::VecDeque, path::PathBuf, time::Duration};

use rusqlite::{Connection, OpenFlags};

/// More than the hall's allowance lets through at once, so that it is that which decides who gives way.
const MAX_WAITING: usize = 8000;
const PATIENCE: Duration = Duration::from_secs(5);

pub type Question = Box<dyn FnOnce(rusqlite::Result<&Connection>) + Send>;

/// Each has its own queue, so that a list never waits for a sheet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// `top`, `history` and `replay`.
    List,
    /// A report or an export, which may take seconds.
    Sheet,
}

#[derive(Default)]
pub struct Readers {
    waiting: [VecDeque<Question>; 2],
    is_busy: [bool; 2],
}

impl Readers {
    /// Drops the question if too many wait.
    pub fn push(&mut self, reading: Reading, question: Question) {
        let waiting = &mut self.waiting[reading as usize];
        if waiting.len() < MAX_WAITING {
            waiting.push_back(question);
        }
    }

    pub fn ready(&self) -> Option<Reading> {
        let is_ready = |&reading: &Reading| {
            !self.is_busy[reading as usize] && !self.waiting[reading as usize].is_empty()
        };
        [Reading::Sheet, Reading::List].into_iter().find(is_ready)
    }

    /// Its reader is busy until [`Self::finish`].
    pub fn start(&mut self) -> Option<(Reading, Question)> {
        let reading = self.ready()?;
        self.is_busy[reading as usize] = true;
        Some((reading, self.waiting[reading as usize].pop_front()?))
    }

    pub fn finish(&mut self, reading: Reading) {
        self.is_busy[reading as usize] = false;
    }
}

pub enum Source {
    File(PathBuf),
    /// While what was saved is not all in a file.
    Copy(rusqlite::Result<Connection>),
}

/// The question sees the database as it was at one moment.
pub fn answer(source: Source, question: Question) {
    let opened = match source {
        Source::File(path) => Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY),
        Source::Copy(copy) => copy,
    };
    let begin = |database: Connection| {
        database.busy_timeout(PATIENCE)?;
        database.execute_batch("BEGIN")?;
        Ok(database)
    };
    match opened.and_then(begin) {
        Ok(database) => question(Ok(&database)),
        Err(error) => question(Err(error)),
    }
}

//! Results and the lesson in SQLite. One thread writes the database, so the hall never waits on the disk.

mod assignments;
mod backlog;
mod backup;
mod course_columns;
mod database;
mod edits;
mod error;
mod export;
mod folder;
mod forget;
#[cfg(fuzzing)]
pub mod fuzzing;
mod intake;
mod lesson;
mod open_database;
mod pruning;
mod queries;
mod readers;
mod records;
mod report;
mod results;
mod rooms;
mod roster;
mod rows;
#[cfg(test)]
pub mod tests;
mod visits;
mod writer;

use std::{
    collections::VecDeque,
    fs::File,
    path::Path,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::{
    commands::{Found, Query},
    course::StoredRoster,
    hall::{Changes, Numbers, Saved},
    protocol::desk::Results,
    sheets::SheetFormat,
    text,
};

use backlog::Backlog;
pub use backup::back_up;
pub use error::StoreError;
pub use export::{Export, Format};
pub use folder::{SIGN_INS_FILE, teacher_key};
pub use forget::forget;
pub use intake::{Intake, IntakeOptions, take_in};
use open_database::OpenDatabase;
use readers::{Question, Readers, Reading, Source};
pub use report::Report;
pub use roster::students_in;
use writer::Writer;

/// How often the clock alone is written, while it times something and otherwise.
const CLOCK_EVERY: Duration = Duration::from_millis(400);
const HEARTBEAT_EVERY: Duration = Duration::from_secs(30);
const RETRY_EVERY: Duration = Duration::from_millis(250);
const COMPLAIN_EVERY: Duration = Duration::from_secs(30);
/// How long a server that is stopping goes on trying. Results matter more than a prompt exit.
pub const LAST_TRIES: Duration = Duration::from_secs(10);

/// What the disk had not taken when the server stopped.
#[derive(Debug, thiserror::Error)]
#[error("not everything was saved, with {} lost: {cause}", text::count(*results as u64, "result"))]
pub struct Lost {
    results: usize,
    cause: Arc<str>,
}

/// What the store's thread shares with everyone else.
#[derive(Default)]
struct Exchange {
    incoming: Option<Backlog>,
    /// The numbers of the last backlog that the thread took.
    taken: Numbers,
    last_accepted: Option<Instant>,
    /// The revision of the roster that the hall last said it has, and a newer roster for it.
    halls_roster: u64,
    new_roster: Option<StoredRoster>,
    is_pruning: bool,
    /// Results that are not yet on the disk, here or with the thread.
    waiting: usize,
    dropped: u64,
    readers: Readers,
    edits: VecDeque<edits::Edit>,
    /// Why results are not reaching the disk.
    fault: Option<Arc<str>>,
    closing: Option<oneshot::Sender<Result<(), Lost>>>,
}

impl Exchange {
    fn accept(&mut self, newer: Backlog) {
        self.waiting += newer.results.len();
        self.last_accepted = Some(Instant::now());
        self.incoming.get_or_insert_default().append(newer, self.taken);
    }
}

#[derive(Default)]
pub struct Store {
    exchange: Mutex<Exchange>,
    work: Condvar,
}

impl Store {
    /// Without a folder, results last until the server stops. `fresh` ends any lesson that could have gone on.
    pub fn open(
        folder: Option<&Path>,
        max_games: usize,
        fresh: bool,
    ) -> Result<(Arc<Self>, Saved), StoreError> {
        let (mut writer, start) = Writer::new(folder, max_games, fresh, unix_time())?;
        let store = Arc::new(Self::default());
        store.exchange().taken = start.numbers;
        _ = store.flush(&mut writer);
        let for_thread = store.clone();
        let thread = std::thread::Builder::new().name("store".into()).spawn(move || for_thread.run(writer));
        thread.map_err(|error| StoreError::Disk("a thread".into(), error.to_string()))?;
        Ok((store, start))
    }

    fn exchange(&self) -> MutexGuard<'_, Exchange> {
        self.exchange.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes must come in the order in which the hall gave them. This never waits for the disk.
    pub fn save(&self, changes: Changes) {
        let mut exchange = self.exchange();
        let every = if changes.is_timing { CLOCK_EVERY } else { HEARTBEAT_EVERY };
        let has_new_roster = std::mem::replace(&mut exchange.halls_roster, changes.roster) != changes.roster;
        if changes.is_empty()
            && !has_new_roster
            && exchange.last_accepted.is_some_and(|at| at.elapsed() < every)
        {
            return;
        }
        let mut newer = Backlog::new(changes, unix_time());
        exchange.dropped += newer.fit_behind(exchange.waiting);
        exchange.accept(newer);
        self.work.notify_one();
    }

    pub fn fault(&self) -> Option<Arc<str>> {
        self.exchange().fault.clone()
    }

    /// Whether people's games have been deleted to make room, since the server started.
    pub fn is_pruning(&self) -> bool {
        self.exchange().is_pruning
    }

    pub fn take_new_roster(&self) -> Option<StoredRoster> {
        self.exchange().new_roster.take()
    }

    /// Results that were lost because the disk did not keep up.
    pub fn dropped(&self) -> u64 {
        self.exchange().dropped
    }

    /// The answer takes in all that was saved before the call. `None` if there is none to be had.
    pub async fn query(&self, query: Query) -> Option<Found> {
        self.ask(Reading::List, move |database| Ok(queries::answer(database, &query)?)).await
    }

    pub async fn export(&self, export: Export) -> Option<Vec<u8>> {
        self.ask(Reading::Sheet, move |database| export.render(database)).await
    }

    pub async fn report(&self, report: Report) -> Option<Vec<u8>> {
        self.ask(Reading::Sheet, move |database| Ok(report.make(database)?.render(SheetFormat::Csv)?)).await
    }

    pub async fn results(&self) -> Option<Results> {
        self.ask(Reading::Sheet, report::results).await
    }

    pub async fn backup(&self) -> Option<File> {
        self.ask(Reading::Sheet, backup::temporary_copy).await
    }

    async fn ask<T: Send + 'static>(
        &self,
        reading: Reading,
        read: impl FnOnce(&Connection) -> anyhow::Result<T> + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        let question: Question = Box::new(move |database| {
            if answer.is_closed() {
                return;
            }
            match database.map_err(anyhow::Error::from).and_then(read) {
                Ok(found) => _ = answer.send(found),
                Err(error) => tracing::warn!("cannot read the results: {error}"),
            }
        });
        self.exchange().readers.push(reading, question);
        self.work.notify_one();
        answered.await.ok()
    }

    /// Writes the last changes, and frees the folder. The receiver hears how that went.
    pub fn close(&self, last: Changes) -> oneshot::Receiver<Result<(), Lost>> {
        let (closed, done) = oneshot::channel();
        let mut exchange = self.exchange();
        // Every game in play ends at once. None is turned away, since no more can follow.
        exchange.accept(Backlog::new(last, unix_time()));
        exchange.closing = Some(closed);
        self.work.notify_one();
        done
    }

    /// For a disk that does not even answer.
    pub fn give_up(&self) -> Lost {
        Lost { results: self.exchange().waiting, cause: "the disk did not answer in time".into() }
    }

    fn flush(&self, writer: &mut Writer) -> Result<(), Lost> {
        let results = writer.backlog().map_or(0, |backlog| backlog.results.len());
        let fault: Option<Arc<str>> = writer.flush().err().map(Arc::from);
        let new_roster = writer.new_roster();
        let mut exchange = self.exchange();
        exchange.new_roster = new_roster.or(exchange.new_roster.take());
        if writer.is_pruning() && !std::mem::replace(&mut exchange.is_pruning, true) {
            tracing::warn!(
                "the store is full, so people's results are being deleted; max_stored_games raises the limit"
            );
        }
        if exchange.fault.is_some() && fault.is_none() {
            tracing::info!("results are being saved again");
        }
        exchange.fault.clone_from(&fault);
        match fault {
            Some(cause) => Err(Lost { results: results + exchange.dropped as usize, cause }),
            None => {
                exchange.waiting -= results;
                Ok(())
            }
        }
    }

    fn run(self: &Arc<Self>, mut writer: Writer) {
        let mut complain_at = Instant::now();
        let mut retry_at = Instant::now();
        loop {
            let idle = |exchange: &mut Exchange| {
                exchange.incoming.is_none()
                    && exchange.readers.ready().is_none()
                    && exchange.edits.is_empty()
                    && exchange.closing.is_none()
            };
            let (mut exchange, _) = self
                .work
                .wait_timeout_while(self.exchange(), RETRY_EVERY, idle)
                .unwrap_or_else(PoisonError::into_inner);
            let incoming = exchange.incoming.take();
            let question = exchange.readers.start();
            let edit = exchange.edits.pop_front();
            let closing = exchange.closing.take();
            exchange.taken = incoming.as_ref().map_or(exchange.taken, |incoming| incoming.changes.numbers);
            drop(exchange);

            if let Some(incoming) = incoming {
                writer.take(incoming);
            }
            if let Some(closed) = closing {
                let flushed = self.flush_for_the_last_time(&mut writer);
                writer.close();
                _ = closed.send(flushed);
                return;
            }
            if Instant::now() >= retry_at
                && let Err(Lost { cause, .. }) = self.flush(&mut writer)
            {
                retry_at = Instant::now() + RETRY_EVERY;
                if Instant::now() >= complain_at {
                    tracing::error!(
                        "RESULTS ARE NOT BEING SAVED: {cause}. Play goes on, and they wait for the disk."
                    );
                    complain_at = Instant::now() + COMPLAIN_EVERY;
                }
            }
            if let Some(edit) = edit {
                edit(writer.up_to_date());
            }
            if let Some((reading, question)) = question {
                self.hand_to_reader(reading, question, &mut writer);
            }
        }
    }

    fn hand_to_reader(self: &Arc<Self>, reading: Reading, question: Question, writer: &mut Writer) {
        let source = match (writer.file(), reading) {
            (Some(path), _) => Source::File(path),
            (None, Reading::Sheet) => Source::Copy(writer.readable().and_then(database::copy_to_memory)),
            // It takes less time than a copy would.
            (None, Reading::List) => {
                question(writer.readable());
                return self.exchange().readers.finish(reading);
            }
        };
        let store = self.clone();
        let read = move || {
            readers::answer(source, question);
            store.exchange().readers.finish(reading);
            store.work.notify_one();
        };
        if std::thread::Builder::new().name("reader".into()).spawn(read).is_err() {
            self.exchange().readers.finish(reading);
        }
    }

    fn flush_for_the_last_time(&self, writer: &mut Writer) -> Result<(), Lost> {
        let deadline = Instant::now() + LAST_TRIES;
        let mut has_warned = false;
        loop {
            let Err(lost) = self.flush(writer) else {
                let results = self.dropped() as usize;
                return if results == 0 {
                    Ok(())
                } else {
                    Err(Lost { results, cause: "too many had to wait for the disk".into() })
                };
            };
            if !writer.backlog().is_some_and(Backlog::matters) {
                return Ok(());
            }
            if Instant::now() >= deadline {
                return Err(lost);
            }
            if !std::mem::replace(&mut has_warned, true) {
                tracing::warn!(
                    "cannot save yet: {}. Trying for {} seconds.",
                    lost.cause,
                    LAST_TRIES.as_secs()
                );
            }
            std::thread::sleep(RETRY_EVERY);
        }
    }
}

pub fn unix_time() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

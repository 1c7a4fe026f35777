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
mod unsaved;
mod visits;
mod writer;

use std::{
    collections::VecDeque,
    path::Path,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant, SystemTime},
};

use anyhow::{anyhow, bail};
use tokio::{sync::oneshot, time::timeout};

use crate::{
    course::StoredRoster,
    hall::{Changes, Numbers, Saved},
    text,
};

use backlog::Backlog;
pub use backup::back_up;
pub use error::StoreError;
pub use export::{Export, Format};
pub use folder::{SIGN_INS_FILE, close_to_others, create_private_folder, teacher_key};
pub use forget::forget;
pub use intake::{Intake, IntakeOptions, take_in};
use open_database::OpenDatabase;
pub use readers::ReadError;
pub use report::Report;
pub use roster::students_in;
use unsaved::Unsaved;
use writer::Writer;

/// How often the hall's clock is saved when nothing else has changed, while it is timing a game or a race.
const CLOCK_EVERY: Duration = Duration::from_millis(400);
/// How often the clock is saved in an idle hall, so that a restart can tell how long ago the lesson ended.
const HEARTBEAT_EVERY: Duration = Duration::from_secs(30);
const RETRY_EVERY: Duration = Duration::from_millis(250);
const COMPLAIN_EVERY: Duration = Duration::from_secs(30);
/// How long a server that is stopping goes on trying. Results matter more than a prompt exit.
pub const LAST_TRIES: Duration = Duration::from_secs(10);
const MAX_WAITING_TASKS: usize = 16;
/// How long a task waits for the store's thread, which a disk that does not answer can hold up.
const TASK_PATIENCE: Duration = Duration::from_secs(60);

/// Work that the store's thread does between two saves.
type Task = Box<dyn FnOnce(&Writer) + Send>;

/// The error for results that were still unsaved when the server stopped.
#[derive(Debug, thiserror::Error)]
#[error("not everything was saved, with {} lost: {cause}", text::count(*results as u64, "result"))]
pub struct Lost {
    results: usize,
    cause: Arc<str>,
}

/// The state that the store's thread shares with its callers.
#[derive(Default)]
struct Exchange {
    incoming: Option<Backlog>,
    /// The highest numbers in the last backlog that the thread took.
    taken: Numbers,
    last_accepted: Option<Instant>,
    /// The revision of the roster that the hall last reported having.
    roster_in_hall: u64,
    /// A roster that has changed on the disk, until the hall takes it.
    new_roster: Option<StoredRoster>,
    is_pruning: bool,
    /// The number of results that are not yet on the disk, whether they are here or with the thread.
    waiting: usize,
    dropped: u64,
    tasks: VecDeque<Task>,
    /// The reason why results are not reaching the disk.
    fault: Option<Arc<str>>,
    closing: Option<oneshot::Sender<Result<(), Lost>>>,
    is_closed: bool,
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
    turns: readers::Turns,
    is_in_memory: bool,
}

impl Store {
    /// Opens the store and returns what the hall starts from. If `folder` is `None`, results last only until the server
    /// stops. `fresh` starts a new lesson even if the last one could go on.
    pub fn open(
        folder: Option<&Path>,
        max_games: usize,
        fresh: bool,
    ) -> Result<(Arc<Self>, Saved), StoreError> {
        let (mut writer, start) = Writer::new(folder, max_games, fresh, unix_time())?;
        let store = Arc::new(Self { is_in_memory: folder.is_none(), ..Self::default() });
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

    /// Queues the hall's changes without waiting for the disk. They must come in the order in which the hall made them.
    pub fn save(&self, changes: Changes) {
        let mut exchange = self.exchange();
        let every = if changes.is_timing { CLOCK_EVERY } else { HEARTBEAT_EVERY };
        let has_new_roster =
            std::mem::replace(&mut exchange.roster_in_hall, changes.roster) != changes.roster;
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

    /// Returns whether people's games have been deleted to make room since the server started.
    pub fn is_pruning(&self) -> bool {
        self.exchange().is_pruning
    }

    pub fn take_new_roster(&self) -> Option<StoredRoster> {
        self.exchange().new_roster.take()
    }

    /// Returns how many results were lost because the disk did not keep up.
    pub fn dropped(&self) -> u64 {
        self.exchange().dropped
    }

    /// Runs `task` on the store's thread, once that has tried to save everything that came before the call.
    async fn on_writer<T: Send + 'static>(
        &self,
        task: impl FnOnce(&Writer) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let (answer, answered) = oneshot::channel();
        self.queue(Box::new(move |writer| {
            // A caller who has stopped waiting was told that the task failed, so it must not run.
            if !answer.is_closed() {
                _ = answer.send(task(writer));
            }
        }))?;
        let answer =
            timeout(TASK_PATIENCE, answered).await.map_err(|_| anyhow!("the disk does not answer"))?;
        answer.map_err(|_| anyhow!("the server is stopping"))?
    }

    fn queue(&self, task: Task) -> anyhow::Result<()> {
        let mut exchange = self.exchange();
        if exchange.is_closed {
            bail!("the server is stopping");
        }
        if exchange.tasks.len() >= MAX_WAITING_TASKS {
            bail!("too many changes are waiting. Try again in a moment");
        }
        exchange.tasks.push_back(task);
        self.work.notify_one();
        Ok(())
    }

    /// Writes the last changes and unlocks the folder. The receiver learns whether anything was lost.
    pub fn close(&self, last: Changes) -> oneshot::Receiver<Result<(), Lost>> {
        let (closed, done) = oneshot::channel();
        let mut exchange = self.exchange();
        // Every game in play ends at once. The backlog's limit is not applied, since no more can follow.
        exchange.accept(Backlog::new(last, unix_time()));
        exchange.closing = Some(closed);
        exchange.is_closed = true;
        exchange.tasks.clear();
        self.work.notify_one();
        done
    }

    /// Returns what is lost if the server stops waiting for a disk that does not answer.
    pub fn give_up(&self) -> Lost {
        Lost { results: self.exchange().waiting, cause: "the disk did not answer in time".into() }
    }

    fn flush(&self, writer: &mut Writer) -> Result<(), Lost> {
        let results = writer.backlog().map_or(0, |backlog| backlog.results.len());
        let fault = writer.flush().err();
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

    fn run(&self, mut writer: Writer) {
        let mut complain_at = Instant::now();
        let mut retry_at = Instant::now();
        loop {
            let idle = |exchange: &mut Exchange| {
                exchange.incoming.is_none() && exchange.tasks.is_empty() && exchange.closing.is_none()
            };
            let (mut exchange, _) = self
                .work
                .wait_timeout_while(self.exchange(), RETRY_EVERY, idle)
                .unwrap_or_else(PoisonError::into_inner);
            let incoming = exchange.incoming.take();
            let task = exchange.tasks.pop_front();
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
            if let Some(task) = task {
                task(&writer);
            }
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
            if !writer.backlog().is_some_and(Backlog::has_changes) {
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

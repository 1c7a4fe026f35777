//! Results in SQLite. One thread owns the database, so the hall never waits on the disk.

mod database;
mod export;
mod folder;
mod queries;
#[cfg(test)]
mod tests;
mod writer;

use std::{
    collections::VecDeque,
    fs::File,
    path::Path,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant, SystemTime},
};

pub use database::StoreError;
pub use export::{Export, Format};
pub use folder::teacher_key;
use rusqlite::Connection;
use tokio::sync::oneshot;
use writer::{Record, Writer};

use crate::{
    game::GameRecord,
    hall::{Numbers, RaceRecord},
    session::{Found, Query},
};

/// Records that wait for the disk. Bots' games are turned away long before people's.
const MAX_WAITING: usize = 30_000;
const MAX_WAITING_BOTS: usize = 3000;
const MAX_QUESTIONS: usize = 1000;
/// Records are gathered for this long, and written as one transaction.
const BATCH_TIME: Duration = Duration::from_millis(200);
const COMPLAIN_EVERY: Duration = Duration::from_secs(30);

type Question = Box<dyn FnOnce(&Connection) + Send>;

#[derive(Default)]
struct Desk {
    records: Vec<Record>,
    /// Taken from `records`, and not yet on the disk.
    unwritten: usize,
    questions: VecDeque<Question>,
    numbers: Numbers,
    dropped: u64,
    /// Why results are not reaching the disk.
    fault: Option<String>,
    closing: Option<oneshot::Sender<()>>,
}

#[derive(Default)]
pub struct Store {
    desk: Mutex<Desk>,
    work: Condvar,
}

impl Store {
    /// Without a folder, or with one that cannot be written, results last until the server stops.
    pub fn open(folder: Option<&Path>, max_games: usize) -> Result<(Arc<Self>, Numbers), StoreError> {
        let in_memory = || {
            let opened = Connection::open_in_memory().and_then(|database| start_writer(database, max_games));
            opened.map_err(|error| StoreError::Disk("memory".into(), error.to_string()))
        };
        let (lock, (writer, numbers), fault) = match folder.map(|folder| open_on_disk(folder, max_games)) {
            None => (None, in_memory()?, None),
            Some(Ok((lock, opened))) => (Some(lock), opened, None),
            Some(Err(fault @ StoreError::Disk(..))) => {
                let stored = || {
                    database::last_numbers(
                        &database::open_for_reading(&folder?.join(database::FILE_NAME)).ok()?,
                    )
                    .ok()
                };
                (None, (in_memory()?.0, stored().unwrap_or_default()), Some(fault.to_string()))
            }
            Some(Err(refusal)) => return Err(refusal),
        };
        let store = Arc::new(Self {
            desk: Mutex::new(Desk { numbers, fault: fault.clone(), ..Desk::default() }),
            work: Condvar::new(),
        });
        let for_thread = store.clone();
        let thread = std::thread::Builder::new()
            .name("store".into())
            .spawn(move || for_thread.run(writer, lock, fault));
        thread.map_err(|error| StoreError::Disk("a thread".into(), error.to_string()))?;
        Ok((store, numbers))
    }

    fn desk(&self) -> MutexGuard<'_, Desk> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn save_game(&self, record: Box<GameRecord>) {
        let room = if record.game.player.bot { MAX_WAITING_BOTS } else { MAX_WAITING };
        self.save(Record::Game(record, unix_time()), room);
    }

    pub fn save_race(&self, record: Box<RaceRecord>) {
        self.save(Record::Race(record, unix_time()), MAX_WAITING);
    }

    fn save(&self, record: Record, room: usize) {
        let mut desk = self.desk();
        match desk.records.len() + desk.unwritten < room {
            true => desk.records.push(record),
            false => desk.dropped += 1,
        }
    }

    /// Says how far the hall's numbers have got, so that enough stay reserved.
    pub fn note_numbers(&self, numbers: Numbers) {
        self.desk().numbers = numbers;
    }

    pub fn fault(&self) -> Option<String> {
        self.desk().fault.clone()
    }

    /// Records that were lost because the disk did not keep up.
    pub fn dropped(&self) -> u64 {
        self.desk().dropped
    }

    /// The answer takes in every record saved before the call. `None` if there is none to be had.
    pub async fn query(&self, query: Query) -> Option<Found> {
        self.ask(move |database| Ok(queries::answer(database, &query)?)).await
    }

    pub async fn export(&self, export: Export) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.ask(move |database| export.write(database, &mut bytes).map(|()| bytes)).await
    }

    async fn ask<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Connection) -> anyhow::Result<T> + Send + 'static,
    ) -> Option<T> {
        let (answer, answered) = oneshot::channel();
        let question: Question = Box::new(move |database| {
            if !answer.is_closed() {
                _ = answer.send(
                    read(database)
                        .inspect_err(|error| tracing::warn!("cannot read the results: {error}"))
                        .ok(),
                );
            }
        });
        Some(self.desk()).filter(|desk| desk.questions.len() < MAX_QUESTIONS)?.questions.push_back(question);
        self.work.notify_one();
        answered.await.ok()?
    }

    /// Writes what is left, and frees the folder. The receiver hears when that is done.
    pub fn close(&self) -> oneshot::Receiver<()> {
        let (closed, done) = oneshot::channel();
        self.desk().closing = Some(closed);
        self.work.notify_one();
        done
    }

    fn run(&self, mut writer: Writer, lock: Option<File>, lasting_fault: Option<String>) {
        let mut records = Vec::new();
        let mut complained: Option<Instant> = None;
        let mut retry_at = Instant::now();
        loop {
            let idle = |desk: &mut Desk| desk.questions.is_empty() && desk.closing.is_none();
            let (mut desk, _) = self
                .work
                .wait_timeout_while(self.desk(), BATCH_TIME, idle)
                .unwrap_or_else(PoisonError::into_inner);
            records.append(&mut desk.records);
            desk.unwritten = records.len();
            let (question, numbers, closing) =
                (desk.questions.pop_front(), desk.numbers, desk.closing.take());
            drop(desk);

            if Instant::now() >= retry_at || closing.is_some() {
                let fault = writer.write(&records, numbers).err().map(|error| error.to_string());
                match fault {
                    None => records = Vec::new(),
                    Some(_) => retry_at = Instant::now() + Duration::from_secs(1),
                }
                let fault = fault.or_else(|| lasting_fault.clone());
                if let Some(fault) = fault.as_ref().filter(|_| {
                    closing.is_some() || complained.is_none_or(|at| at.elapsed() > COMPLAIN_EVERY)
                }) {
                    tracing::error!("RESULTS ARE NOT BEING SAVED: {fault}. Play goes on.");
                    complained = Some(Instant::now());
                }
                let mut desk = self.desk();
                (desk.fault, desk.unwritten) = (fault, records.len());
            }
            question.into_iter().for_each(|question| question(&writer.database));
            if let Some(closed) = closing {
                // Giving back the reserve keeps numbers short, and one plain file is safe to copy.
                _ = writer
                    .save_numbers(numbers)
                    .and_then(|()| writer.database.execute_batch("PRAGMA journal_mode = DELETE"));
                drop((writer, lock));
                _ = closed.send(());
                return;
            }
        }
    }
}

fn open_on_disk(folder: &Path, max_games: usize) -> Result<(File, (Writer, Numbers)), StoreError> {
    let lock = folder::lock(folder)?;
    let path = folder.join(database::FILE_NAME);
    if path.exists() {
        database::open_for_reading(&path)?;
    }
    folder::create_private(&path).map_err(|error| StoreError::Disk(path.clone(), error.to_string()))?;
    let opened = Connection::open(&path).and_then(|database| start_writer(database, max_games));
    Ok((lock, opened.map_err(|error| StoreError::of(&path, &error))?))
}

fn start_writer(mut database: Connection, max_games: usize) -> rusqlite::Result<(Writer, Numbers)> {
    database::prepare(&mut database)?;
    let numbers = database::last_numbers(&database)?;
    let mut writer = Writer { database, max_games, reserved: numbers };
    writer.write(&[], numbers)?;
    Ok((writer, numbers))
}

fn unix_time() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

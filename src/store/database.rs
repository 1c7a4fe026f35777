//! Opens and migrates the database, and refuses a file that is damaged, newer or another program's.

use std::{path::Path, time::Duration};

use rusqlite::{
    Connection, OpenFlags, TransactionBehavior,
    backup::{Backup, StepResult},
    config::DbConfig,
};

use super::{StoreError, folder, rows};
use crate::hall::Numbers;

pub const FILE_NAME: &str = "results.sqlite";
/// The letters "PzHl", which mark a file as Puzzlehall's.
const APPLICATION_ID: i32 = 0x507a_486c;
/// The migration at index n takes a database from version n to version n + 1.
const MIGRATIONS: [&str; 4] = [
    include_str!("schema/1.sql"),
    include_str!("schema/2.sql"),
    include_str!("schema/3.sql"),
    include_str!("schema/4.sql"),
];

/// How long a reader waits for another program's lock.
pub const READ_PATIENCE: Duration = Duration::from_secs(5);
/// How long a write waits for a lock, if it can be tried again later or be done on a copy.
pub const WRITE_PATIENCE: Duration = Duration::from_millis(200);

/// Where a file in an older format is migrated before it is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Migration {
    /// The caller holds the folder's lock, so the file itself is migrated if it can be written.
    InPlace,
    OnACopy,
}

/// Opens a database that this release understands, and waits at most `patience` for a lock.
///
/// Opening changes nothing. The right to write is needed only to roll back a journal that a killed program left.
pub fn open(path: &Path, patience: Duration) -> Result<Connection, StoreError> {
    open_with_locking(path, patience, "NORMAL")
}

/// Opens a database like [`open()`], even on a disk that has no room for the index of its write-ahead log. SQLite then
/// keeps the index in memory and locks others out, so the connection must not be kept for long.
pub fn open_to_read(path: &Path, patience: Duration) -> Result<Connection, StoreError> {
    match open(path, patience) {
        Err(fault @ StoreError::Disk(..)) => open_with_locking(path, patience, "EXCLUSIVE").or(Err(fault)),
        opened => opened,
    }
}

fn open_with_locking(path: &Path, patience: Duration, locking_mode: &str) -> Result<Connection, StoreError> {
    let inspect = || -> rusqlite::Result<_> {
        // Only one thread uses a connection at a time, so SQLite need not lock it for every column that is read.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let database = Connection::open_with_flags(path, flags)?;
        database.busy_timeout(patience)?;
        database.execute_batch(&format!("PRAGMA locking_mode = {locking_mode}"))?;
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let number = |sql| database.query_row(sql, [], |row| row.get::<_, i64>(0));
        let facts = (
            number("PRAGMA application_id")?,
            number("PRAGMA user_version")?,
            number("SELECT count(*) FROM sqlite_schema")?,
        );
        Ok((database, facts))
    };
    let (database, (owner, version, tables)) = inspect().map_err(|error| StoreError::of(path, &error))?;
    match version {
        _ if version > MIGRATIONS.len() as i64 => Err(StoreError::Newer(path.into(), version)),
        0 if tables == 0 => Ok(database),
        1.. if owner == i64::from(APPLICATION_ID) => Ok(database),
        _ => Err(StoreError::Damaged(path.into(), "it holds something else".into())),
    }
}

/// Checks every page for damage. Only writing and copying need this, since a reader meets any damage that affects it.
pub fn check(database: &Connection, path: &Path) -> Result<(), StoreError> {
    match database.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)) {
        Ok(verdict) if verdict == "ok" => Ok(()),
        Ok(verdict) => Err(StoreError::Damaged(path.into(), verdict.replace('\n', " "))),
        Err(error) => Err(StoreError::of(path, &error)),
    }
}

/// Runs a subcommand's `work` on the database as it is at one moment, even while a server is writing to it.
pub fn read<T>(folder: &Path, work: impl FnOnce(&Connection) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let path = folder.join(FILE_NAME);
    let stored = open_existing(folder)?;
    let is_older = !is_current(&stored).map_err(|error| StoreError::of(&path, &error))?;
    let lock = if is_older { folder::lock(folder).ok() } else { None };
    let migration = if lock.is_some() { Migration::InPlace } else { Migration::OnACopy };
    let database = in_current_format(stored, &path, migration)?;
    drop(lock);
    let run = || {
        let at_one_moment = database.unchecked_transaction()?;
        work(&at_one_moment)
    };
    run().map_err(|error| match error.downcast_ref() {
        Some(cause) => StoreError::of(&path, cause).into(),
        None => error,
    })
}

/// Opens the folder's database without making or migrating it.
pub fn open_existing(folder: &Path) -> Result<Connection, StoreError> {
    let path = folder.join(FILE_NAME);
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return Err(StoreError::Missing(folder.into()));
    }
    open_to_read(&path, READ_PATIENCE)
}

/// Returns the database in the current format, which is the only one that readers know.
pub fn in_current_format(
    mut stored: Connection,
    path: &Path,
    migration: Migration,
) -> Result<Connection, StoreError> {
    let fault = |error| StoreError::of(path, &error);
    if is_current(&stored).map_err(fault)? {
        return Ok(stored);
    }
    // A damaged file must be left as it is.
    check(&stored, path)?;
    if migration == Migration::InPlace && migrate_in_place(&mut stored).is_ok() {
        return Ok(stored);
    }
    let migrated_copy = |target: rusqlite::Result<Connection>| {
        let mut target = target?;
        copy(&stored, &mut target)?;
        migrate(&mut target)?;
        Ok(target)
    };
    // The empty name gives a temporary file, which SQLite deletes by itself. A full disk has no room for one.
    migrated_copy(Connection::open(""))
        .or_else(|_| migrated_copy(Connection::open_in_memory()))
        .map_err(fault)
}

fn migrate_in_place(stored: &mut Connection) -> rusqlite::Result<()> {
    stored.busy_timeout(WRITE_PATIENCE)?;
    let migrated = migrate(stored);
    stored.busy_timeout(READ_PATIENCE)?;
    migrated
}

/// Opens the database for a subcommand that writes. Migrating an older one takes the folder's lock.
pub fn open_for_editing(folder: &Path, holds_lock: bool) -> Result<Connection, StoreError> {
    let path = folder.join(FILE_NAME);
    let fault = |error| StoreError::of(&path, &error);
    folder::make_private(&path).map_err(|error| StoreError::Disk(path.clone(), error.to_string()))?;
    let mut database = open(&path, Duration::from_secs(10))?;
    check(&database, &path)?;
    if !holds_lock && !is_current(&database).map_err(fault)? {
        return Err(StoreError::InUse(folder.into()));
    }
    prepare(&mut database).map_err(fault)?;
    Ok(database)
}

fn version(database: &Connection) -> rusqlite::Result<u32> {
    database.query_row("PRAGMA user_version", [], |row| row.get(0))
}

pub fn is_current(database: &Connection) -> rusqlite::Result<bool> {
    Ok(version(database)? as usize == MIGRATIONS.len())
}

/// Makes a database ready to be written, and migrates it if need be.
pub fn prepare(database: &mut Connection) -> rusqlite::Result<()> {
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    database.set_prepared_statement_cache_capacity(64);
    // NORMAL is safe with a write-ahead log: it loses nothing when the process dies, and never corrupts.
    database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")?;
    database.execute_batch("PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST")?;
    database.set_transaction_behavior(TransactionBehavior::Immediate);
    migrate(database)
}

/// Brings a database up to the current format wholly, or not at all.
fn migrate(database: &mut Connection) -> rusqlite::Result<()> {
    if is_current(database)? {
        return Ok(());
    }
    let change = database.transaction_with_behavior(TransactionBehavior::Exclusive)?;
    for migration in MIGRATIONS.iter().skip(version(&change)? as usize) {
        change.execute_batch(migration)?;
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    change.commit()
}

/// Returns a database in memory that has the tables and no results.
pub fn empty() -> rusqlite::Result<Connection> {
    let mut database = Connection::open_in_memory()?;
    migrate(&mut database)?;
    Ok(database)
}

pub fn copy_to_memory(database: &Connection) -> rusqlite::Result<Connection> {
    let mut in_memory = Connection::open_in_memory()?;
    copy(database, &mut in_memory)?;
    Ok(in_memory)
}

pub fn copy(from: &Connection, to: &mut Connection) -> rusqlite::Result<()> {
    if Backup::new(from, to)?.step(-1)? != StepResult::Done {
        return Err(rusqlite::Error::SqliteFailure(
            rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_BUSY),
            None,
        ));
    }
    Ok(())
}

/// Returns the highest numbers that games, races, players and assignments may have had.
pub fn last_numbers(database: &Connection) -> rusqlite::Result<Numbers> {
    database.query_row("SELECT * FROM numbers", [], |row| {
        Ok(Numbers {
            game: rows::number(row, "game")?,
            race: rows::number(row, "race")?,
            player: rows::number(row, "seat")?,
            assignment: rows::number(row, "assignment")?,
        })
    })
}

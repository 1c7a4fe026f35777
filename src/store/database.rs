//! Opening the database: what is ours, what is newer, and what is damaged.

use std::{path::Path, time::Duration};

use rusqlite::{
    Connection, OpenFlags,
    backup::{Backup, StepResult},
    config::DbConfig,
};

use super::{StoreError, folder, rows};
use crate::hall::Numbers;

pub const FILE_NAME: &str = "results.sqlite";
/// "PzHl".
const APPLICATION_ID: i32 = 0x507a_486c;
/// The one at index n takes version n to n + 1.
const MIGRATIONS: [&str; 3] =
    [include_str!("schema/1.sql"), include_str!("schema/2.sql"), include_str!("schema/3.sql")];

/// Opens a database that this release understands, and waits at most `patience` for a lock.
///
/// It changes nothing. It asks for the right to write only because a journal that a killed program left must be rolled back.
pub fn open(path: &Path, patience: Duration) -> Result<Connection, StoreError> {
    let inspect = || -> rusqlite::Result<_> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        database.busy_timeout(patience)?;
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

/// Reads every page. It is for those who will write or copy the database: a reader meets any damage that matters to it.
pub fn check(database: &Connection, path: &Path) -> Result<(), StoreError> {
    match database.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0)) {
        Ok(verdict) if verdict == "ok" => Ok(()),
        Ok(verdict) => Err(StoreError::Damaged(path.into(), verdict.replace('\n', " "))),
        Err(error) => Err(StoreError::of(path, &error)),
    }
}

/// For the subcommands, which work while a server is writing. `work` sees the database at one moment, and an older
/// format through a copy.
pub fn read<T>(folder: &Path, work: impl FnOnce(&Connection) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let stored = open_as_it_is(folder)?;
    let run = || {
        let database = up_to_date(stored)?;
        let at_one_moment = database.unchecked_transaction()?;
        work(&at_one_moment)
    };
    run().map_err(|error| match error.downcast_ref() {
        Some(cause) => StoreError::of(&folder.join(FILE_NAME), cause).into(),
        None => error,
    })
}

pub fn open_as_it_is(folder: &Path) -> Result<Connection, StoreError> {
    let path = folder.join(FILE_NAME);
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return Err(StoreError::Missing(folder.into()));
    }
    open(&path, Duration::from_secs(5))
}

/// The database itself, or a migrated copy in memory if its format is older.
pub fn up_to_date(stored: Connection) -> rusqlite::Result<Connection> {
    if is_current(&stored)? {
        return Ok(stored);
    }
    let mut copy = copy_to_memory(&stored)?;
    prepare(&mut copy)?;
    Ok(copy)
}

/// For the subcommands that write. Only one that `has_the_folder` to itself may bring the format up to date.
pub fn open_for_editing(folder: &Path, has_the_folder: bool) -> Result<Connection, StoreError> {
    let path = folder.join(FILE_NAME);
    let fault = |error| StoreError::of(&path, &error);
    folder::make_private(&path).map_err(|error| StoreError::Disk(path.clone(), error.to_string()))?;
    let mut database = open(&path, Duration::from_secs(10))?;
    check(&database, &path)?;
    if !has_the_folder && !is_current(&database).map_err(fault)? {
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

/// Makes a database ready to be written. It is brought up to this release's version wholly, or not at all.
pub fn prepare(database: &mut Connection) -> rusqlite::Result<()> {
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    database.set_prepared_statement_cache_capacity(64);
    // With a write-ahead log, NORMAL loses nothing when the process dies, and never corrupts.
    database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST")?;
    database.set_transaction_behavior(rusqlite::TransactionBehavior::Immediate);
    if is_current(database)? {
        return Ok(());
    }
    let change = database.transaction()?;
    for migration in MIGRATIONS.iter().skip(version(&change)? as usize) {
        change.execute_batch(migration)?;
    }
    change.pragma_update(None, "application_id", APPLICATION_ID)?;
    change.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
    change.commit()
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

/// Of a database in any version, since a server may have to start before it can migrate one.
pub fn last_numbers(database: &Connection) -> rusqlite::Result<Numbers> {
    let sql = match version(database)? {
        0 => return Ok(Numbers::default()),
        1 => {
            "SELECT game, race, 0 AS assignment,
                    (SELECT ifnull(max(seat), 0) FROM (SELECT seat FROM games UNION ALL SELECT seat FROM standings)) AS seat
             FROM numbers"
        }
        2 => "SELECT game, race, seat, (SELECT ifnull(max(id), 0) FROM assignments) AS assignment FROM numbers",
        _ => "SELECT * FROM numbers",
    };
    database.query_row(sql, [], |row| {
        Ok(Numbers {
            game: rows::number(row, "game")?,
            race: rows::number(row, "race")?,
            player: rows::number(row, "seat")?,
            assignment: rows::number(row, "assignment")?,
        })
    })
}

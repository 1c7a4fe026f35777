//! Opening the database: what is ours, what is newer, and what is damaged.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, config::DbConfig};

use crate::hall::Numbers;

pub const FILE_NAME: &str = "results.sqlite";
/// "PzHl".
const APPLICATION_ID: i32 = 0x507a_486c;
/// The one at index n takes version n to n + 1.
const MIGRATIONS: [&str; 1] = [include_str!("schema.sql")];

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error(
        "{0} is damaged or is no Puzzlehall database ({1}). It was left alone. Move it away, or choose another --data folder."
    )]
    Damaged(PathBuf, String),
    #[error(
        "{0} was written by a newer Puzzlehall (format {1}). It was left alone. Upgrade, or choose another --data folder."
    )]
    Newer(PathBuf, i64),
    #[error("another Puzzlehall server is using {0}. Stop it, or choose another --data folder.")]
    InUse(PathBuf),
    #[error("{0} is a file, but the data setting names a folder.")]
    NotAFolder(PathBuf),
    #[error("there are no results in {0}. Name the server's folder with --data.")]
    Missing(PathBuf),
    /// Full, read-only or failing. A server plays on without it.
    #[error("cannot use {0}: {1}")]
    Disk(PathBuf, String),
}

impl StoreError {
    pub fn of(path: &Path, error: &rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt | ErrorCode::Unknown) | None => {
                Self::Damaged(path.into(), error.to_string())
            }
            Some(_) => Self::Disk(path.into(), error.to_string()),
        }
    }
}

/// Opens a database that this release understands, without writing to it.
pub fn open_for_reading(path: &Path) -> Result<Connection, StoreError> {
    let inspect = || -> rusqlite::Result<_> {
        let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        database.busy_timeout(Duration::from_secs(5))?;
        database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        let number = |sql| database.query_row(sql, [], |row| row.get::<_, i64>(0));
        let facts = (
            number("PRAGMA application_id")?,
            number("PRAGMA user_version")?,
            number("SELECT count(*) FROM sqlite_schema")?,
        );
        let check: String = database.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        Ok((database, facts, check))
    };
    let (database, (owner, version, tables), check) =
        inspect().map_err(|error| StoreError::of(path, &error))?;
    match version {
        _ if check != "ok" => Err(StoreError::Damaged(path.into(), check.replace('\n', " "))),
        _ if version > MIGRATIONS.len() as i64 => Err(StoreError::Newer(path.into(), version)),
        0 if tables == 0 => Ok(database),
        1.. if owner == i64::from(APPLICATION_ID) => Ok(database),
        _ => Err(StoreError::Damaged(path.into(), "it holds something else".into())),
    }
}

/// Brings a database up to this release's version.
pub fn prepare(database: &mut Connection) -> rusqlite::Result<()> {
    database.busy_timeout(Duration::from_millis(200))?;
    // With a write-ahead log, NORMAL loses nothing when the process dies, and never corrupts.
    database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = FAST")?;
    let version: u32 = database.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    for (next, migration) in (1_u32..).zip(MIGRATIONS).skip(version as usize) {
        let change = database.transaction()?;
        change.execute_batch(migration)?;
        change.pragma_update(None, "application_id", APPLICATION_ID)?;
        change.pragma_update(None, "user_version", next)?;
        change.commit()?;
    }
    Ok(())
}

pub fn last_numbers(database: &Connection) -> rusqlite::Result<Numbers> {
    let sql = "SELECT game, race, (SELECT ifnull(max(seat), 0) FROM (SELECT seat FROM games UNION ALL SELECT seat FROM standings)) FROM numbers";
    database.query_row(sql, [], |row| {
        let number = |column| row.get::<_, i64>(column).map(|number| number.max(0) as u64);
        Ok(Numbers { game: number(0)?, race: number(1)?, seat: number(2)? })
    })
}

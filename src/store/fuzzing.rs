//! A stored lesson whose cells somebody has edited, for `cargo fuzz`.

use rusqlite::{Connection, OpenFlags, types::Value};

use super::{database, lesson, rows};
use crate::hall::Saved;

const FILE: &str = concat!("file:", env!("CARGO_MANIFEST_DIR"), "/tests/data/results-v3.sqlite?immutable=1");
const COLUMNS: &str =
    "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'";
const MAX_EDITS: usize = 6;

/// Loads the lesson after applying `edits`, which are separated by the byte 255. An edit has a byte that picks the
/// column, a byte that picks the type and the row, and then the value.
pub fn load_edited(edits: &[u8]) -> rusqlite::Result<Saved> {
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let copy = database::copy_to_memory(&Connection::open_with_flags(FILE, flags)?)?;
    let columns: Vec<(String, String)> = rows::all(&copy, COLUMNS, |row| row.try_into())?;
    for edit in edits.split(|&byte| byte == 255).take(MAX_EDITS) {
        let [column, choice, bytes @ ..] = edit else { continue };
        let (table, column) = &columns[usize::from(*column) % columns.len()];
        let value = match choice % 4 {
            0 => Value::Null,
            1 => Value::Integer(bytes.iter().fold(0, |number, &byte| number << 8 | i64::from(byte))),
            2 => Value::Text(String::from_utf8_lossy(bytes).into()),
            _ => Value::Blob(bytes.into()),
        };
        let row = format!("SELECT \"{column}\" FROM {table} LIMIT 1 OFFSET {}", choice / 4 % 2);
        copy.execute(&format!("UPDATE {table} SET \"{column}\" = ? WHERE \"{column}\" IS ({row})"), [value])?;
    }
    Ok(Saved { numbers: database::last_numbers(&copy)?, ..lesson::load(&copy, Some(0))? })
}

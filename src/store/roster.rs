//! The stored roster, and what a teacher changes of it in the hall.

use std::path::Path;

use anyhow::Result;
use rusqlite::{Connection, Row, params};

use super::{database, results, rows};
use crate::{
    course::{StoredRoster, Student},
    game::StudentId,
    text,
};

pub fn revision(database: &Connection) -> rusqlite::Result<u64> {
    database.prepare_cached("SELECT revision FROM roster")?.query_row([], |row| rows::number(row, "revision"))
}

pub fn load(database: &Connection) -> rusqlite::Result<StoredRoster> {
    let text = |row: &Row, column| row.get::<_, String>(column).map(|cell| text::clean(&cell).into());
    let student = |row: &Row| {
        Ok(Student {
            number: StudentId(rows::number(row, "number")?),
            id: text(row, "id")?,
            name: text(row, "name")?,
            section: text(row, "section")?,
            player: text(row, "player")?,
            code: rows::token(row, "code")?,
            barred: row.get("barred")?,
            muted: row.get("muted")?,
            dropped: row.get("dropped")?,
        })
    };
    // The revision is read first, so that a list taken in meanwhile is read again.
    Ok(StoredRoster {
        revision: revision(database)?,
        students: rows::all(database, "SELECT * FROM students ORDER BY number", student)?,
    })
}

/// Raises the roster's revision, so that a running server reads the roster again.
pub fn note_revision(database: &Connection) -> rusqlite::Result<()> {
    database.execute_batch("UPDATE roster SET revision = revision + 1")
}

pub fn set_dropped(database: &Connection, student: StudentId, dropped: bool) -> rusqlite::Result<()> {
    database
        .execute("UPDATE students SET dropped = ? WHERE number = ?", params![dropped, student.0 as i64])?;
    Ok(())
}

/// Writes the fields of a student that a teacher can change in the hall, and leaves the class list's fields alone.
pub fn write_student(database: &Connection, student: &Student) -> rusqlite::Result<()> {
    let row = params![
        &*student.player,
        student.code.to_string(),
        student.barred,
        student.muted,
        student.number.0 as i64
    ];
    database
        .prepare_cached("UPDATE students SET player = ?, code = ?, barred = ?, muted = ? WHERE number = ?")?
        .execute(row)?;
    results::rename_student(database, student.number, &student.player)
}

pub fn students_in(folder: &Path) -> Result<Vec<Student>> {
    database::read(folder, |database| Ok(load(database)?.students))
}

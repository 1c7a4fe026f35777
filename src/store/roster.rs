//! The roster: read by the server, and written by `puzzlehall roster` while the server may be running.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use rusqlite::{Connection, Row, params};
use rustc_hash::FxHashSet;

use super::{StoreError, database, folder, results, rows};
use crate::{
    class_list,
    class_list::{Entry, MAX_STUDENTS},
    course::{StoredRoster, Student, Token},
    game::StudentId,
    hall::{Name, Names},
    puzzle::Dice,
    text,
};

/// How long `roster` waits for a running server to have the new students.
const SERVER_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Intake {
    pub added: usize,
    pub updated: usize,
    /// New students who have the name of one from before, as when two systems give different ids.
    pub namesakes: usize,
}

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
        })
    };
    // The revision is read first, so that a list taken in meanwhile is read again.
    Ok(StoredRoster {
        revision: revision(database)?,
        students: rows::all(database, "SELECT * FROM students ORDER BY number", student)?,
    })
}

/// Only what a teacher can change in the hall.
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
    Ok(load(&database::open_for_reading(folder)?)?.students)
}

/// Returns once a server that is running knows the new students.
pub fn take_in(folder: &Path, entries: &[Entry], dice: &mut Dice) -> Result<Intake> {
    let lock = match folder::lock(folder) {
        Err(StoreError::InUse(_)) => None,
        lock => Some(lock?),
    };
    let mut database = database::open_for_editing(folder, lock.is_some())?;
    let change = database.transaction()?;
    let intake = merge(&change, entries, dice)?;
    change.commit()?;
    let deadline = Instant::now() + SERVER_PATIENCE;
    while lock.is_none()
        && Instant::now() < deadline
        && database.query_row("SELECT seen < revision FROM roster", [], |row| row.get(0))?
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(intake)
}

/// The student that each entry stands for, if there is one yet. No two entries get the same.
fn match_up<'a>(entries: &[Entry], known: &'a [Student]) -> Vec<Option<&'a Student>> {
    let mut free: Vec<(&Student, String, String)> = known
        .iter()
        .map(|student| (student, class_list::name_key(&student.name), text::fold(&student.section)))
        .collect();
    let mut matches = Vec::new();
    for entry in entries {
        let by_id = free.iter().position(|(student, ..)| !entry.id.is_empty() && *student.id == entry.id);
        matches.push(by_id.map(|index| free.remove(index).0));
    }
    for (entry, found) in entries.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
        let wanted = (class_list::name_key(&entry.name), text::fold(&entry.section));
        let by_name = free.iter().position(|(student, name, section)| {
            (entry.id.is_empty() || student.id.is_empty()) && (name, section) == (&wanted.0, &wanted.1)
        });
        *found = by_name.map(|index| free.remove(index).0);
    }
    matches
}

pub fn merge(database: &Connection, entries: &[Entry], dice: &mut Dice) -> Result<Intake> {
    let known = load(database)?.students;
    let matches = match_up(entries, &known);
    if known.len() + matches.iter().filter(|found| found.is_none()).count() > MAX_STUDENTS {
        bail!("a roster holds {} students at most", text::grouped(MAX_STUDENTS as u64));
    }
    let mut names = Names::default();
    for student in &known {
        names.reserve(student.number, &Name::new(&student.player));
    }
    let mut intake = Intake::default();
    let known_names: FxHashSet<String> =
        known.iter().map(|student| class_list::name_key(&student.name)).collect();
    for (entry, found) in entries.iter().zip(matches) {
        let Some(student) = found else {
            let name = class_list::hall_name(&entry.name, &names, dice);
            let row = params![entry.id, entry.name, entry.section, &*name.text, Token::new(dice).to_string()];
            database
                .execute("INSERT INTO students (id, name, section, player, code) VALUES (?,?,?,?,?)", row)?;
            names.reserve(StudentId(database.last_insert_rowid() as u64), &name);
            intake.added += 1;
            intake.namesakes += usize::from(known_names.contains(&class_list::name_key(&entry.name)));
            continue;
        };
        // A list without ids or sections does not wipe them.
        let id = if entry.id.is_empty() { &*student.id } else { &entry.id };
        let section = if entry.section.is_empty() { &*student.section } else { &entry.section };
        if (id, entry.name.as_str(), section) == (&*student.id, &*student.name, &*student.section) {
            continue;
        }
        let mut player = student.player.clone();
        if class_list::name_key(&entry.name) != class_list::name_key(&student.name) {
            names.release_reservation(student.number);
            let name = class_list::hall_name(&entry.name, &names, dice);
            names.reserve(student.number, &name);
            results::rename_student(database, student.number, &name.text)?;
            player = name.text;
        }
        let row = params![id, entry.name, section, &*player, student.number.0 as i64];
        database
            .execute("UPDATE students SET id = ?, name = ?, section = ?, player = ? WHERE number = ?", row)?;
        intake.updated += 1;
    }
    database.execute("UPDATE roster SET revision = revision + 1", [])?;
    Ok(intake)
}

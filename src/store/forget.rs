//! Erases one person from everything that is stored.

use std::path::Path;

use anyhow::{Result, bail};
use rusqlite::{Connection, TransactionBehavior};
use rustc_hash::FxHashSet;

use super::{StoreError, database, folder, lesson, roster, rows};
use crate::{commands::hall_name::name_key, course::Student, text};

/// Every guest's `seat` and `player`. A race that was migrated from version 1 has no seat for its host.
const GUESTS: &str = "
    SELECT seat, player FROM games WHERE student IS NULL AND NOT house
    UNION SELECT seat, player FROM games_in_play WHERE student IS NULL
    UNION SELECT seat, player FROM standings WHERE student IS NULL AND NOT house
    UNION SELECT seat, player FROM members WHERE student IS NULL
    UNION SELECT seat, player FROM records WHERE student = 0
    UNION SELECT ifnull(host_seat, 0), host FROM races WHERE host_student IS NULL";

#[derive(Debug)]
pub struct Forgotten {
    pub student: Option<Student>,
    /// The number of times that a guest came under that name.
    pub guest_seats: usize,
    pub games: usize,
    pub race_places: usize,
    pub assignments: usize,
}

/// Erases the person whom `who` names: by a student's id, or else by a name on the list or in the hall. A name also
/// stands for the guests who went by it.
pub fn forget(folder: &Path, who: &str) -> Result<Forgotten> {
    database::open_existing(folder)?;
    let _lock = match folder::lock(folder) {
        Err(StoreError::InUse(_)) => {
            bail!("the server is running, and would write them back. Stop it first.")
        }
        lock => lock?,
    };
    let mut database = database::open_for_editing(folder, true)?;
    // A write-ahead log could keep a copy of the rows. SQLite gives it up only if no other program has the file open.
    let mode = database.query_row("PRAGMA journal_mode = DELETE", [], |row| row.get::<_, String>(0));
    if !mode.is_ok_and(|mode| mode == "delete")
        || database.execute_batch("PRAGMA locking_mode = EXCLUSIVE").is_err()
    {
        bail!("another program has the database open, so nothing was erased. Close it first.");
    }
    let change = database.transaction_with_behavior(TransactionBehavior::Exclusive)?;
    lesson::settle(&change, true)?;
    let forgotten = erase(&change, text::clean(who).trim_start_matches('#'))?;
    change.commit()?;
    // The deleted rows must not survive in the file's free pages.
    database.execute_batch("VACUUM")?;
    Ok(forgotten)
}

fn is_called(name: &str, wanted: &str) -> bool {
    let key = |name: &str| name_key(&name.replace('-', " "));
    !key(wanted).is_empty() && key(name) == key(wanted)
}

fn erase(database: &Connection, who: &str) -> Result<Forgotten> {
    let students = roster::load(database)?.students;
    let by_id = students.iter().find(|student| !who.is_empty() && *student.id == *who);
    let mut by_name: Vec<&Student> = students
        .iter()
        .filter(|student| is_called(&student.name, who) || is_called(&student.player, who))
        .collect();
    if by_name.is_empty() {
        let words = text::name_words(who);
        by_name.extend(
            students.iter().filter(|student| !words.is_empty() && text::name_words(&student.name) == words),
        );
    }
    let by_player = by_name.iter().copied().find(|student| *student.player == *who && student.id.is_empty());
    let student = match (by_id.or(by_player), &by_name[..]) {
        (Some(student), _) | (None, &[student]) => Some(student),
        (None, []) => None,
        (None, several) => {
            let ids: Vec<&str> =
                several.iter().map(|it| if it.id.is_empty() { &*it.player } else { &*it.id }).collect();
            bail!(
                "{} students are called {}. Give one of these instead: {}",
                ids.len(),
                text::quote(who),
                ids.join(", ")
            );
        }
    };
    let mut guests = rows::all(database, GUESTS, |row| <(i64, String)>::try_from(row))?;
    guests.retain(|(_, name)| by_id.is_none() && is_called(name, who));
    if student.is_none() && guests.is_empty() {
        bail!("nothing is stored about {}", text::quote(who));
    }

    let seats: FxHashSet<i64> = guests.iter().map(|&(seat, _)| seat).filter(|&seat| seat > 0).collect();
    let listed = seats.iter().map(i64::to_string).collect::<Vec<_>>().join(",");
    let number = student.map_or(-1, |student| student.number.0 as i64);
    let theirs = format!("seat IN ({listed}) OR student = {number}");
    let count =
        |sql: &str| database.query_row(sql, [], |row| row.get::<_, u32>(0)).map(|count| count as usize);
    let forgotten = Forgotten {
        student: student.cloned(),
        guest_seats: seats.len(),
        games: count(&format!(
            "SELECT count(*) FROM (SELECT id FROM games WHERE {theirs} \
             UNION SELECT id FROM games_in_play WHERE {theirs})"
        ))?,
        race_places: count(&format!("SELECT count(*) FROM standings WHERE {theirs}"))?,
        assignments: count(&format!("SELECT count(DISTINCT assignment) FROM records WHERE {theirs}"))?,
    };
    for table in ["games", "games_in_play", "standings", "members", "records", "visits"] {
        database.execute(&format!("DELETE FROM {table} WHERE {theirs}"), [])?;
    }
    let hosted = format!("host_seat IN ({listed}) OR host_student = {number}");
    database.execute(
        &format!("UPDATE races SET host = '', host_seat = NULL, host_student = NULL WHERE {hosted}"),
        [],
    )?;
    for (_, name) in &guests {
        database.execute("UPDATE races SET host = '' WHERE host_seat IS NULL AND host = ?", [name])?;
    }
    // An announcement may have the person's name in it.
    database.execute("UPDATE rooms SET announcement = NULL", [])?;
    database.execute("DELETE FROM students WHERE number = ?", [number])?;
    Ok(forgotten)
}

//! The days on which each person came. They go by the server's own calendar, so that an evening class is on one day.

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::rows;
use crate::game::Person;

/// The longest gap between two writes, in seconds. A longer one means that the server was stopped or asleep.
const LONGEST_SILENCE: i64 = 300;

/// Records that a person came on the day of the Unix time `at`.
pub fn note(database: &Connection, person: Person, at: i64) -> rusqlite::Result<()> {
    let [student, seat] = rows::person_key(person);
    let insert = "INSERT OR IGNORE INTO visits VALUES (?, ?, date(?, 'unixepoch', 'localtime'))";
    database.prepare_cached(insert)?.execute([student, seat, at]).map(drop)
}

/// Records a visit on the new day for everyone who is connected, if midnight has passed since the last write.
pub fn note_stays_past_midnight(database: &Connection, at: i64) -> rusqlite::Result<()> {
    let is_new_day = "SELECT 1 FROM lesson WHERE ?1 - alive_at BETWEEN 0 AND ?2
        AND date(alive_at, 'unixepoch', 'localtime') != date(?1, 'unixepoch', 'localtime')";
    if database.prepare_cached(is_new_day)?.exists([at, LONGEST_SILENCE])? {
        database.execute(
            "INSERT OR IGNORE INTO visits
             SELECT ifnull(student, 0), iif(student IS NULL, seat, 0), date(?, 'unixepoch', 'localtime') FROM members
             WHERE away_since IS NULL AND (student IS NOT NULL OR seat IN (SELECT seat FROM records))",
            [at],
        )?;
    }
    Ok(())
}

/// Returns the days on which each person came, earliest first.
pub fn load(database: &Connection) -> rusqlite::Result<FxHashMap<Person, Vec<String>>> {
    let mut days: FxHashMap<Person, Vec<String>> = FxHashMap::default();
    let visit = |row: &rusqlite::Row| Ok((rows::person(row)?, row.get(2)?));
    for (person, day) in
        rows::all(database, "SELECT student, seat, day FROM visits ORDER BY student, seat, day", visit)?
    {
        days.entry(person).or_default().push(day);
    }
    Ok(days)
}

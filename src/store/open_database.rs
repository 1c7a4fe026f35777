//! A database that is ready to be written: each backlog goes in as one transaction.

use rusqlite::Connection;

use super::{Backlog, database, lesson, results, roster};
use crate::hall::Numbers;

/// How many numbers are reserved at a time. The hall cannot use that many between two writes.
const GAMES_AHEAD: u64 = 10_000;
const RACES_AHEAD: u64 = 2000;

pub struct OpenDatabase {
    connection: Connection,
    max_games: usize,
    /// The numbers that the file has reserved. No game or race has had a higher one, even if the server is killed.
    reserved: Numbers,
    /// Whether people's games have been deleted to make room.
    is_pruning: bool,
}

impl OpenDatabase {
    pub fn new(mut connection: Connection, max_games: usize) -> rusqlite::Result<Self> {
        database::prepare(&mut connection)?;
        Ok(Self { reserved: database::last_numbers(&connection)?, connection, max_games, is_pruning: false })
    }

    pub fn in_memory(max_games: usize) -> rusqlite::Result<Self> {
        Self::new(Connection::open_in_memory()?, max_games)
    }

    pub fn connection(&self) -> &Connection {
        &self.connection
    }

    pub fn is_pruning(&self) -> bool {
        self.is_pruning
    }

    /// Ends what the last run left unfinished, and reserves this run's first numbers.
    pub fn begin(&mut self, lesson_goes_on: bool) -> rusqlite::Result<()> {
        let change = self.connection.transaction()?;
        lesson::settle(&change, lesson_goes_on)?;
        let reserved = reserve(&change, self.reserved, self.reserved)?;
        change.commit()?;
        self.reserved = reserved;
        Ok(())
    }

    /// Writes the whole backlog, or none of it.
    pub fn write(&mut self, backlog: &Backlog) -> rusqlite::Result<()> {
        let change = self.connection.transaction()?;
        let reserved = reserve(&change, backlog.changes.numbers, self.reserved)?;
        lesson::write(&change, &backlog.changes, backlog.at)?;
        for player in backlog.changes.renamed.values() {
            results::rename(&change, player)?;
        }
        let pruned = results::write(&change, &backlog.results, self.max_games)?;
        // Students' new names and removals from the top list come last, so that they reach the results above.
        for student in backlog.changes.students.values() {
            roster::write_student(&change, student)?;
        }
        for (&address, &last_game) in &backlog.changes.unranked {
            results::unrank(&change, address, last_game)?;
        }
        change.commit()?;
        self.is_pruning |= pruned;
        self.reserved = reserved;
        Ok(())
    }

    /// Gives back the unused numbers, to keep game numbers short, and leaves one plain file, which is safe to copy.
    /// Either step may fail while another program is reading, which does no harm.
    pub fn close(self, last: Numbers) {
        _ = save_numbers(&self.connection, last);
        _ = self.connection.execute_batch("PRAGMA journal_mode = DELETE");
    }
}

fn reserve(database: &Connection, used: Numbers, reserved: Numbers) -> rusqlite::Result<Numbers> {
    let mut wanted = Numbers { game: reserved.game, race: reserved.race, ..used };
    if used.game + GAMES_AHEAD / 2 > reserved.game || used.race + RACES_AHEAD / 2 > reserved.race {
        wanted.game = used.game + GAMES_AHEAD;
        wanted.race = used.race + RACES_AHEAD;
    }
    if wanted != reserved {
        save_numbers(database, wanted)?;
    }
    Ok(wanted)
}

fn save_numbers(database: &Connection, numbers: Numbers) -> rusqlite::Result<()> {
    let row = [numbers.game, numbers.race, numbers.player, numbers.assignment].map(|number| number as i64);
    database
        .prepare_cached("UPDATE numbers SET game = ?, race = ?, seat = ?, assignment = ?")?
        .execute(row)
        .map(drop)
}

//! The games that wait for the disk, in a form that an export can list after the saved ones.

use rusqlite::{Connection, params_from_iter, types::Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Backlog, OpenDatabase, rows};
use crate::hall::Finished;

/// The small tables that give a game in play its clock, and any game its assignment.
const CONTEXT_TABLES: [&str; 3] = ["rooms", "assignments", "assigned_boards"];

/// A database in memory that holds the backlog alone. It lasts for one download.
pub struct Unsaved {
    tables: OpenDatabase,
    /// The games whose saved rows are out of date.
    changed_games: FxHashSet<u64>,
    /// The place of each game in a race whose standings are not saved.
    places: FxHashMap<u64, u64>,
}

impl Unsaved {
    pub fn new(backlog: &Backlog, max_games: usize) -> rusqlite::Result<Self> {
        let mut tables = OpenDatabase::in_memory(max_games)?;
        // A new database has a main room, which would hide the saved one.
        tables.connection().execute_batch("DELETE FROM rooms")?;
        tables.write(backlog)?;
        let mut changed_games: FxHashSet<u64> = backlog.changes.games.keys().map(|id| id.0).collect();
        for result in &backlog.results {
            if let Finished::Game(record) = &result.outcome {
                changed_games.insert(record.game.id.0);
            }
        }
        let standings = "SELECT game, place FROM standings WHERE game IS NOT NULL";
        let places = rows::all(tables.connection(), standings, |row| {
            Ok((rows::number(row, 0)?, rows::number(row, 1)?))
        })?;
        Ok(Self { tables, changed_games, places: places.into_iter().collect() })
    }

    pub fn database(&self) -> &Connection {
        self.tables.connection()
    }

    pub fn has_changed(&self, game: u64) -> bool {
        self.changed_games.contains(&game)
    }

    pub fn place_of(&self, game: u64) -> Option<u64> {
        self.places.get(&game).copied()
    }

    /// Copies the saved rooms and assignments that the backlog has no newer version of.
    pub fn copy_context_from(&self, saved: &Connection) -> rusqlite::Result<()> {
        for table in CONTEXT_TABLES {
            let mut select = saved.prepare(&format!("SELECT * FROM {table}"))?;
            let columns = select.column_count();
            let slots = vec!["?"; columns].join(",");
            let mut insert =
                self.database().prepare(&format!("INSERT OR IGNORE INTO {table} VALUES ({slots})"))?;
            let mut found = select.query([])?;
            while let Some(row) = found.next()? {
                let cells: Vec<Value> =
                    (0..columns).map(|column| row.get(column)).collect::<Result<_, _>>()?;
                insert.execute(params_from_iter(cells))?;
            }
        }
        Ok(())
    }
}

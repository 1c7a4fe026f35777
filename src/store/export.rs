//! The results as CSV or JSON.

use std::{
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::{Result, bail};
use rusqlite::{Connection, Row, named_params, types::ValueRef};
use serde_json::Value;

use super::{Unsaved, course_columns::CourseColumns, database};
use crate::sheets::{JsonRows, Spreadsheet};

const HEADER: [&str; 14] = [
    "id",
    "seat",
    "player",
    "bot",
    "start",
    "status",
    "moves",
    "par",
    "seconds",
    "assisted",
    "race",
    "finished_at",
    "place",
    "puzzle",
];
const ID_COLUMN: usize = 0;
const PLACE_COLUMN: usize = 12;

/// The games that have ended. This query and the next two return the columns of the header, with `finished_at` as Unix
/// time, and then `house` and `student`.
const ENDED_GAMES: &str = "
    SELECT g.id, g.seat, g.player, g.bot, g.start, g.status, g.moves, g.par, g.millis / 1000.0 AS seconds, g.assisted,
           g.race, g.finished_at, s.place, g.puzzle, g.house, g.student
    FROM games g LEFT JOIN standings s ON s.game = g.id";

/// The games in play. One that a stop cut off is left out, since it is listed as ended until its player resumes it.
const GAMES_IN_PLAY: &str = "
    SELECT id, seat, player, bot, start, 'playing', moves, par, millis / 1000.0, assisted, race,
           finished_at, NULL, puzzle, house, student
    FROM games_cut_off WHERE id NOT IN (SELECT id FROM games)";

/// The racers, including those who never moved and those whose games were pruned. A contest has a row for each round.
const RACERS: &str = "
    SELECT ifnull(g.id, s.game) AS id, s.seat, s.player, s.bot, ifnull(g.start, r.start) AS start,
           ifnull(g.status, s.status) AS status, ifnull(g.moves, s.moves) AS moves,
           iif(g.id IS NULL, r.par, g.par) AS par,
           ifnull(s.millis, g.millis) / 1000.0 AS seconds, 0 AS assisted, r.id AS race,
           ifnull(g.finished_at, r.finished_at) AS finished_at, s.place, r.puzzle, s.house, s.student
    FROM races r JOIN standings s ON s.race = r.id
    LEFT JOIN games g ON g.id = s.game OR (g.seat = s.seat AND g.race = r.id)";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Csv,
    Json,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Export {
    pub format: Format,
    pub race: Option<i64>,
    /// The Unix times at which the export begins and before which it ends.
    pub since: Option<i64>,
    pub until: Option<i64>,
    /// Whether to include games in play, and racers who never moved.
    pub all: bool,
    /// Whether to leave out house bots.
    pub people: bool,
    /// Whether to add each player's entry on the class list, and the assignment that the game was for.
    pub students: bool,
}

impl Export {
    /// Writes the export, even while a server is writing to the folder. The database stays open until `out` has taken
    /// the last row.
    pub fn write_from(self, folder: &Path, out: impl Write) -> Result<()> {
        database::read(folder, |database| self.write(database, None, out))
    }

    fn sql(self) -> String {
        let (source, order) = match (self.race, self.all) {
            (Some(_), _) => (RACERS.into(), "place, id"),
            (None, false) => (ENDED_GAMES.into(), "id"),
            (None, true) => (
                format!(
                    "{ENDED_GAMES} UNION ALL {GAMES_IN_PLAY} UNION ALL {RACERS} WHERE g.id IS NULL AND s.moves = 0"
                ),
                "id",
            ),
        };
        format!(
            "SELECT id, seat, player, bot, start, status, moves, par, seconds, assisted, race,
                    iif(status = 'playing', NULL, strftime('%Y-%m-%dT%H:%M:%SZ', finished_at, 'unixepoch')),
                    place, puzzle, student
             FROM ({source})
             WHERE (:race IS NULL OR race = :race) AND (:since IS NULL OR finished_at >= :since)
               AND (:until IS NULL OR finished_at < :until) AND NOT (:people AND house)
             ORDER BY {order}"
        )
    }

    /// Returns the saved games, followed by the unsaved ones.
    pub(super) fn render(self, database: &Connection, unsaved: Option<&Unsaved>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.write(database, unsaved, &mut bytes)?;
        Ok(bytes)
    }

    fn write(self, database: &Connection, unsaved: Option<&Unsaved>, out: impl Write) -> Result<()> {
        if let Some(race) = self.race
            && !database.prepare("SELECT 1 FROM races WHERE id = ?")?.exists([race])?
        {
            bail!("no finished race {race} is stored");
        }
        let mut saved_games = database.prepare(&self.sql())?;
        let mut unsaved_games = None;
        if let Some(unsaved) = unsaved {
            unsaved.copy_context_from(database)?;
            unsaved_games = Some(unsaved.database().prepare(&self.sql())?);
        }
        let filters = named_params! {
            ":race": self.race,
            ":since": self.since,
            ":until": self.until,
            ":people": self.people,
        };
        let mut header: Vec<String> = HEADER.map(String::from).into();
        let course = if self.students {
            Some(CourseColumns::load(database, unsaved.map(Unsaved::database))?)
        } else {
            None
        };
        if course.is_some() {
            header.extend(CourseColumns::HEADER.map(String::from));
        }
        let whole_row = |row: &Row| {
            let mut cells = cells(row)?;
            if let Some(course) = &course {
                cells.extend(course.cells(row)?);
            }
            Ok(cells)
        };
        let saved_rows = saved_games.query_map(filters, whole_row)?.filter_map(|row| match (row, unsaved) {
            (Ok(cells), Some(unsaved)) => update_saved_row(cells, unsaved).map(Ok),
            (row, _) => Some(row),
        });
        let unsaved_rows =
            unsaved_games.as_mut().map(|games| games.query_map(filters, whole_row)).transpose()?;
        let rows = saved_rows.chain(unsaved_rows.into_iter().flatten());
        match self.format {
            Format::Csv => {
                let mut sheet = Spreadsheet::new(out, &header)?;
                for row in rows {
                    sheet.row(row?)?;
                }
                Ok(sheet.finish()?)
            }
            Format::Json => {
                let mut array = JsonRows::new(BufWriter::new(out), &header)?;
                for row in rows {
                    array.row(row?)?;
                }
                Ok(array.finish()?)
            }
        }
    }
}

/// Drops the row of a game that has changed since it was saved, and gives a place to one whose race has ended since.
fn update_saved_row(mut cells: Vec<Value>, unsaved: &Unsaved) -> Option<Vec<Value>> {
    let Some(game) = cells[ID_COLUMN].as_u64() else { return Some(cells) };
    if unsaved.has_changed(game) {
        return None;
    }
    if let Some(place) = unsaved.place_of(game) {
        cells[PLACE_COLUMN] = place.into();
    }
    Some(cells)
}

fn cells(row: &Row) -> rusqlite::Result<Vec<Value>> {
    let mut cells = Vec::with_capacity(HEADER.len() + CourseColumns::HEADER.len());
    for (column, name) in HEADER.into_iter().enumerate() {
        cells.push(match row.get_ref(column)? {
            ValueRef::Integer(flag) if matches!(name, "bot" | "assisted") => (flag != 0).into(),
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
            ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        });
    }
    Ok(cells)
}

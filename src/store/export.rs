//! The results as CSV or JSON.

use std::{io::Write, path::Path};

use anyhow::{Result, bail};
use rusqlite::{Connection, Row, params, types::ValueRef};
use serde_json::Value;

use super::{StoreError, database};
use crate::files::Spreadsheet;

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

const ALL_GAMES: &str = "
    SELECT g.id, g.seat, g.player, g.bot, g.start, g.status, g.moves, g.par, g.millis / 1000.0, g.assisted, g.race,
           strftime('%Y-%m-%dT%H:%M:%SZ', g.finished_at, 'unixepoch'), s.place, g.puzzle
    FROM games g LEFT JOIN standings s ON s.game = g.id
    WHERE g.finished_at >= ?1 AND ?2 IS NULL ORDER BY g.id";

/// From the standings, which also have those who never moved and whose games were pruned.
const ONE_RACE: &str = "
    SELECT s.game, s.seat, s.player, s.bot, r.start, s.status, s.moves, r.par, ifnull(s.millis, g.millis) / 1000.0, 0, r.id,
           strftime('%Y-%m-%dT%H:%M:%SZ', ifnull(g.finished_at, r.finished_at), 'unixepoch'), s.place, r.puzzle
    FROM races r JOIN standings s ON s.race = r.id LEFT JOIN games g ON g.id = s.game
    WHERE r.finished_at >= ?1 AND r.id = ?2 ORDER BY s.place";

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
    /// Unix time.
    pub since: i64,
}

impl Export {
    /// Works while a server is writing to the folder.
    pub fn write_from(self, folder: &Path, out: impl Write) -> Result<()> {
        let path = folder.join(database::FILE_NAME);
        if !path.metadata().is_ok_and(|file| file.len() > 0) {
            bail!(StoreError::Missing(folder.into()));
        }
        self.write(&database::open_for_reading(&path)?, out)
    }

    pub(super) fn write(self, database: &Connection, mut out: impl Write) -> Result<()> {
        if let Some(race) = self.race
            && !database.prepare("SELECT 1 FROM races WHERE id = ?")?.exists([race])?
        {
            bail!("no finished race {race} is stored");
        }
        let mut statement = database.prepare(if self.race.is_some() { ONE_RACE } else { ALL_GAMES })?;
        let rows = statement.query_map(params![self.since, self.race], cells)?;
        if self.format == Format::Csv {
            let mut sheet = Spreadsheet::new(out, &HEADER)?;
            for row in rows {
                sheet.row(row?)?;
            }
            return Ok(sheet.finish()?);
        }
        write!(out, "[")?;
        for (index, row) in rows.enumerate() {
            let fields: Vec<String> =
                HEADER.iter().zip(row?).map(|(name, value)| format!("\"{name}\":{value}")).collect();
            write!(out, "{}\n{{{}}}", if index == 0 { "" } else { "," }, fields.join(","))?;
        }
        writeln!(out, "\n]")?;
        Ok(out.flush()?)
    }
}

fn cells(row: &Row) -> rusqlite::Result<Vec<Value>> {
    let cell = |(column, name): (usize, &&str)| {
        Ok(match row.get_ref(column)? {
            ValueRef::Integer(flag) if matches!(*name, "bot" | "assisted") => (flag != 0).into(),
            ValueRef::Integer(number) => number.into(),
            ValueRef::Real(number) => number.into(),
            ValueRef::Text(text) => String::from_utf8_lossy(text).into(),
            ValueRef::Null | ValueRef::Blob(_) => Value::Null,
        })
    };
    HEADER.iter().enumerate().map(cell).collect()
}

//! `puzzlehall export`.

use std::{
    io::{self, Seek},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Result;
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use tempfile::SpooledTempFile;

use crate::{
    files::{BYTES_IN_MEMORY, NewFile},
    store::{Export, Format},
};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    folder: super::data::DataFolder,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Only this race, in the order of its standings
    #[arg(long, value_name = "ID")]
    race: Option<i64>,
    /// Only games that ended on or after this date or time, in UTC: 2026-09-01 or 2026-09-01T13:00
    #[arg(long, value_name = "DATE", value_parser = unix_time)]
    since: Option<i64>,
    /// Only games that ended by this date or time, in UTC. A date includes that whole day
    #[arg(long, value_name = "DATE", value_parser = unix_time_after)]
    until: Option<i64>,
    /// Also games in play, and racers who never moved
    #[arg(long)]
    all: bool,
    /// Leave out house bots
    #[arg(long)]
    people: bool,
    /// Add each player's id, name and section from the class list, and the game's assignment
    #[arg(long)]
    students: bool,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { folder, format, race, since, until, all, people, students, output } = arguments;
    let export = Export { format, race, since, until, all, people, students };
    let folder = folder.find()?;
    if let Some(path) = output {
        let mut file = NewFile::at(&path)?;
        export.write_from(&folder, &mut file)?;
        file.save()?;
    } else {
        // A slow reader, such as a pager, must not keep the database locked.
        let mut rows = SpooledTempFile::new(BYTES_IN_MEMORY);
        export.write_from(&folder, &mut rows)?;
        rows.rewind()?;
        io::copy(&mut rows, &mut io::stdout().lock())?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Returns the first second that is no longer within a date or a time.
fn unix_time_after(text: &str) -> Result<i64, String> {
    let has_time_of_day = text.trim().contains(['T', 't', ' ']);
    Ok(unix_time(text)? + if has_time_of_day { 1 } else { 24 * 3600 })
}

/// Parses a date or a time. The year must come first, since 01/02 is February to some and January to others.
fn unix_time(text: &str) -> Result<i64, String> {
    let text = text.trim().replace('/', "-");
    let in_utc = || TimeZone::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let time = text.parse::<Timestamp>().ok().or_else(in_utc);
    time.map(|time| time.as_second())
        .ok_or_else(|| "expected a date with the year first, such as 2026-09-01".into())
}

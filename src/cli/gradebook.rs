//! `puzzlehall gradebook`.

use std::{fs, path::PathBuf, process::ExitCode};

use anyhow::{Context, Result, bail};

use crate::marking::{
    gradebook,
    gradebook::{CsvFile, Reckoning},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The sheet that --csv wrote, or a report
    marks: PathBuf,
    /// Your course system's export of its gradebook
    #[arg(long, value_name = "EXPORT")]
    into: PathBuf,
    /// The column to fill, or to add. Its title is enough
    #[arg(long, value_name = "NAME")]
    column: String,
    /// The file to upload [default: standard output]
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Take the marks from this column, and not from score and style
    #[arg(long, value_name = "COLUMN")]
    from: Option<String>,
    /// Scale the marks to this many points
    #[arg(long, value_name = "N", conflicts_with = "from", value_parser = points)]
    out_of: Option<f64>,
}

fn points(text: &str) -> Result<f64, &'static str> {
    let points = text.trim().replace(',', ".").parse().ok().filter(|points| *points > 0.0 && *points <= 1e6);
    points.ok_or("expected a number of points, such as 10")
}

pub fn run(Arguments { marks, into, column, output, from, out_of }: Arguments) -> Result<ExitCode> {
    let sheet = CsvFile::read(&marks)?;
    if output.as_ref().is_some_and(|output| fs::canonicalize(output).ok() == fs::canonicalize(&marks).ok()) {
        bail!("--output would replace the marks in {}: give it another name", marks.display());
    }
    let marks = gradebook::read_marks(&sheet, &Reckoning { from, out_of })
        .with_context(|| marks.display().to_string())?;
    let filled = gradebook::fill(&marks, &CsvFile::read(&into)?, &column).context("--column")?;
    super::deliver(&filled.bytes, output.as_deref())?;
    for note in &filled.notes {
        super::complain(note);
    }
    Ok(ExitCode::SUCCESS)
}

//! `puzzlehall gradebook`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, anyhow, bail};

use crate::{
    files::{self, Encoding, EncodingHint},
    marking::sheets::read_marks,
    sheets::{
        SheetError, Table,
        gradebook::{self, Columns, Export, FillOptions},
    },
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
    #[arg(long, value_name = "N", value_parser = points)]
    out_of: Option<f64>,
    /// Match a student by name where the two files give them different ids
    #[arg(long)]
    by_name: bool,
    /// The encoding of a file that is not Unicode, such as windows-1250 [default: a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<Encoding>,
}

fn points(text: &str) -> Result<f64, &'static str> {
    let points = crate::sheets::parse_number(text, '.').filter(|points| *points > 0.0 && *points <= 1e6);
    points.ok_or("expected a number of points, such as 10")
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { marks, into, column, output, from, out_of, by_name, encoding } = arguments;
    let hint = EncodingHint { chosen: encoding, locale: None };
    let sheet = read_table(&marks, &hint, from.as_slice())?;
    if output.as_ref().is_some_and(|output| fs::canonicalize(output).ok() == fs::canonicalize(&marks).ok()) {
        bail!("--output would replace the marks in {}: give it another name", marks.display());
    }
    let marks = read_marks(&sheet, from.as_deref()).map_err(in_file(&marks))?;
    let table = read_table(&into, &hint, &[])?;
    let export = Export::new(&table);
    let column = Columns::of(&export).called(&column).map_err(in_file(&into))?;
    let filled = gradebook::fill(&marks, &export, &column, FillOptions { out_of, by_name })?;
    super::write_output(&filled.bytes, output.as_deref())?;
    for note in &filled.notes {
        super::complain(&format!("{} {}:\n  {}", note.students.len(), note.what, note.students.join("\n  ")));
    }
    super::complain(&filled.summary);
    Ok(ExitCode::SUCCESS)
}

fn read_table(path: &Path, hint: &EncodingHint, headings: &[String]) -> Result<Table> {
    let table = Table::read_text(&files::read_file(path)?, hint, headings).map_err(in_file(path))?;
    if let Some(note) = table.encoding_note() {
        super::complain(&format!("{}: {note}", path.display()));
    }
    Ok(table)
}

fn in_file(path: &Path) -> impl Fn(SheetError) -> anyhow::Error {
    move |error| anyhow!(error.in_file(path.display()))
}

//! `puzzlehall roster`, `report` and `forget`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Error, Result, anyhow};
use rand::RngExt;
use serde_json::Value;

use super::data::DataFolder;
use crate::{
    class_list, files,
    files::{Sheet, SheetFormat},
    puzzle::Dice,
    store,
    store::{Intake, Report},
    text,
};

#[derive(clap::Args)]
pub struct RosterArguments {
    /// A class list to take in: a gradebook's CSV, a sheet with a name column, or a name on each line
    file: Option<PathBuf>,
    /// The section for rows that name none. Without a file, list only this section
    #[arg(long, value_name = "S")]
    section: Option<String>,
    #[command(flatten)]
    folder: DataFolder,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: SheetFormat,
}

pub fn roster(arguments: RosterArguments) -> Result<ExitCode> {
    let folder = arguments.folder.find()?;
    let section = arguments.section.as_deref().map(text::clean);
    if let Some(file) = &arguments.file {
        take_in(file, section.as_deref().unwrap_or(""), &folder)?;
    }
    let mut students = store::students_in(&folder)?;
    if let (None, Some(section)) = (&arguments.file, &section) {
        students.retain(|student| text::fold(&student.section) == text::fold(section));
    }
    let mut sheet = Sheet {
        header: ["id", "name", "section", "player", "code"].map(String::from).into(),
        rows: Vec::new(),
    };
    for student in students {
        if student.barred {
            _ = writeln!(
                io::stderr(),
                "{0} was kicked, so their code does not work. In the hall, type: token {0}",
                student.player
            );
        }
        let code = student.code.to_string();
        sheet.rows.push(
            [&*student.id, &student.name, &student.section, &student.player, &code].map(Value::from).into(),
        );
    }
    super::deliver(&sheet.render(arguments.format)?, None)?;
    Ok(ExitCode::SUCCESS)
}

/// What it did goes to standard error, so that the list can be piped.
fn take_in(file: &Path, section: &str, folder: &Path) -> Result<()> {
    let source = files::read_text(file).map_err(Error::msg)?;
    let mut list = class_list::read(&source).map_err(|error| anyhow!("{}, {error}", file.display()))?;
    for entry in list.entries.iter_mut().filter(|entry| entry.section.is_empty()) {
        entry.section = section.into();
    }
    let Intake { added, updated, namesakes } =
        store::take_in(folder, &list.entries, &mut Dice::new(rand::rng().random()))?;
    let students = text::count(list.entries.len() as u64, "student");
    _ = writeln!(io::stderr(), "{}\nRead {students}: {added} new, {updated} changed.", list.reading);
    if namesakes > 0 {
        let advice =
            "Their id or section differs, so they count as other people. puzzlehall forget removes one.";
        _ = writeln!(
            io::stderr(),
            "Of the new ones, {namesakes} have a name that was on the roster already. {advice}"
        );
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct ReportArguments {
    /// The assignment to report on [default: a column for each one that has a title]
    #[arg(value_name = "TITLE")]
    title: Vec<String>,
    #[command(flatten)]
    folder: DataFolder,
    /// Only the students of this section
    #[arg(long, value_name = "S")]
    section: Option<String>,
    /// [default: csv or json if the output file's name ends so, and otherwise table]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<SheetFormat>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn report(arguments: ReportArguments) -> Result<ExitCode> {
    let title = Some(arguments.title.join(" ")).filter(|title| !title.is_empty());
    let sheet = Report { title, section: arguments.section }.read_from(&arguments.folder.find()?)?;
    let format =
        arguments.format.or_else(|| SheetFormat::of_file(arguments.output.as_deref()?)).unwrap_or_default();
    super::deliver(&sheet.render(format)?, arguments.output.as_deref())?;
    Ok(ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct ForgetArguments {
    /// A student's id or name, or a name in the hall
    #[arg(value_name = "NAME|ID", required = true)]
    who: Vec<String>,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn forget(arguments: ForgetArguments) -> Result<ExitCode> {
    let forgotten = store::forget(&arguments.folder.find()?, &arguments.who.join(" "))?;
    let mut went = Vec::new();
    if let Some(student) = &forgotten.student {
        went.push(format!("the student {}, with their code and days", student.name));
    }
    if forgotten.guest_seats > 0 {
        went.push(format!("{} of that name", text::count(forgotten.guest_seats as u64, "guest seat")));
    }
    went.push(text::count(forgotten.games as u64, "game"));
    went.push(text::count(forgotten.race_places as u64, "race place"));
    went.push(text::count(forgotten.assignments as u64, "assignment record"));
    super::print_line(&format!("Erased {}.", went.join("; ")))?;
    Ok(ExitCode::SUCCESS)
}

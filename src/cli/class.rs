//! `puzzlehall roster`, `report`, `backup` and `forget`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use anyhow::{Result, anyhow};
use rand::RngExt;
use serde_json::Value;

use super::data::DataFolder;
use crate::{
    course::{Student, is_in_section},
    files::{self, Encoding, EncodingHint},
    puzzle::Dice,
    sheets::{
        Sheet, SheetError, SheetFormat, Table,
        class_list::{self, ColumnChoice},
    },
    store::{self, Intake, IntakeOptions, Report},
    text,
};

const NAMES_SHOWN: usize = 30;

#[derive(clap::Args)]
pub struct RosterArguments {
    /// A class list to take in: a gradebook's export, a CSV, .xlsx or .ods sheet, or a name or an email address on each line
    file: Option<PathBuf>,
    /// The section for rows that name none. Without a file, list only this section
    #[arg(long, value_name = "S")]
    section: Option<String>,
    /// The list's headings, as in name=Vorname+Nachname,id=Matrikel,section=Gruppe. id=none ignores one
    #[arg(long, value_name = "COLUMNS", requires = "file")]
    columns: Option<ColumnChoice>,
    /// The encoding of a file that is not Unicode, such as windows-1250 [default: a guess]
    #[arg(long, value_name = "NAME", requires = "file")]
    encoding: Option<Encoding>,
    /// Those who are not in the file have dropped: only in --section, if it is given
    #[arg(long, requires = "file")]
    drop_missing: bool,
    /// Let a known id have a name that has no word in common with the old one
    #[arg(long, requires = "file")]
    rename: bool,
    /// Also list those who have dropped
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    folder: DataFolder,
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: SheetFormat,
}

pub fn roster(arguments: RosterArguments) -> Result<ExitCode> {
    let folder = arguments.folder.find()?;
    let section = arguments.section.as_deref().map(text::clean);
    if let Some(file) = &arguments.file {
        let options = IntakeOptions {
            section: section.clone(),
            drop_missing: arguments.drop_missing,
            rename: arguments.rename,
        };
        let hint = EncodingHint { chosen: arguments.encoding, locale: None };
        take_in(file, &hint, &arguments.columns.unwrap_or_default(), &options, &folder)?;
    }
    let mut students = store::students_in(&folder)?;
    students.retain(|student| arguments.all || !student.dropped);
    if let (None, Some(section)) = (&arguments.file, &section) {
        students.retain(|student| is_in_section(&student.section, section));
    }
    let mut sheet = Sheet {
        header: ["id", "name", "section", "player", "code"].map(String::from).into(),
        rows: Vec::new(),
    };
    if arguments.all {
        sheet.header.push("dropped".into());
    }
    for student in students {
        if student.barred {
            _ = writeln!(
                io::stderr(),
                "{0} was kicked, so their code does not work. In the hall, type: token {0}",
                student.player
            );
        }
        let code = student.code.to_string();
        let mut row: Vec<Value> =
            [&*student.id, &student.name, &student.section, &student.player, &code].map(Value::from).into();
        if arguments.all {
            row.push(student.dropped.into());
        }
        sheet.rows.push(row);
    }
    super::write_output(&sheet.render(arguments.format)?, None)?;
    Ok(ExitCode::SUCCESS)
}

/// Imports a class list. The summary goes to standard error, so that the roster on standard output can be piped.
fn take_in(
    file: &Path,
    hint: &EncodingHint,
    columns: &ColumnChoice,
    options: &IntakeOptions,
    folder: &Path,
) -> Result<()> {
    let in_file = |error: SheetError| anyhow!(error.in_file(file.display()));
    let table = Table::read(&files::read_file(file)?, hint, &columns.headings()).map_err(in_file)?;
    let mut list = class_list::read(&table, columns).map_err(in_file)?;
    list.put_in_section(options.section.as_deref().unwrap_or(""));
    let intake = store::take_in(folder, &list.entries, options, &mut Dice::new(rand::rng().random()))?;
    let students = text::count(list.entries.len() as u64, "student");
    let mut lines = vec![
        list.reading,
        format!("Read {students}: {} new, {} changed.", intake.added.len(), intake.updated.len()),
    ];
    lines.extend(table.encoding_note().map(|note| note.to_string()));
    lines.extend(warnings_about(&intake, options.drop_missing));
    _ = writeln!(io::stderr(), "{}", lines.join("\n"));
    Ok(())
}

fn warnings_about(intake: &Intake, were_dropped: bool) -> Vec<String> {
    let mut lines: Vec<String> =
        intake.renamed.iter().map(|(old, new)| format!("{old} is now {new}.")).collect();
    for (student, section) in &intake.moved {
        lines.push(format!("{} moves from {} to {section}.", student.name, student.section));
    }
    if intake.namesakes > 0 {
        let advice =
            "Their id or section differs, so they count as other people. puzzlehall forget removes one.";
        lines.push(format!(
            "Of the new ones, {} have a name that was on the roster already. {advice}",
            intake.namesakes
        ));
    }
    if !intake.returned.is_empty() {
        lines.push(format!("Back on the list, with the same code: {}.", some_names(&intake.returned)));
    }
    if were_dropped && !intake.missing.is_empty() {
        lines.push(format!(
            "Dropped: {}. Their records stay, and a later list brings them back.",
            some_names(&intake.missing)
        ));
    } else if !intake.missing.is_empty() {
        let advice =
            "If they have dropped, add --drop-missing. If this list is of one section, add --section too.";
        lines.push(format!("No longer on the list, and kept: {}. {advice}", some_names(&intake.missing)));
    }
    lines
}

/// Returns the student's name with their id, since two students may have the same name.
fn with_id(student: &Student) -> String {
    if student.id.is_empty() {
        student.name.to_string()
    } else {
        format!("{} ({})", student.name, student.id)
    }
}

fn some_names(students: &[Student]) -> String {
    let mut names: Vec<String> = students.iter().take(NAMES_SHOWN).map(with_id).collect();
    if students.len() > NAMES_SHOWN {
        names.push(format!("and {} more", students.len() - NAMES_SHOWN));
    }
    names.join("; ")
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
    /// Also the students who have dropped
    #[arg(long)]
    all: bool,
    /// [default: csv or json if the output file's name ends so, and otherwise table]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<SheetFormat>,
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn report(arguments: ReportArguments) -> Result<ExitCode> {
    let title = Some(arguments.title.join(" ")).filter(|title| !title.is_empty());
    let sheet = Report { title, section: arguments.section, all: arguments.all, ..Report::default() }
        .read_from(&arguments.folder.find()?)?;
    let format =
        arguments.format.or_else(|| SheetFormat::of_file(arguments.output.as_deref()?)).unwrap_or_default();
    super::write_output(&sheet.render(format)?, arguments.output.as_deref())?;
    Ok(ExitCode::SUCCESS)
}

#[derive(clap::Args)]
pub struct BackupArguments {
    /// The copy to write. It has every student's code in it
    file: PathBuf,
    #[command(flatten)]
    folder: DataFolder,
}

pub fn backup(arguments: BackupArguments) -> Result<ExitCode> {
    store::back_up(&arguments.folder.find()?, &arguments.file)?;
    let advice = "To go back to it, put it in an empty data folder as results.sqlite.";
    super::print_line(&format!("Wrote {}. {advice}", arguments.file.display()))?;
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
        went.push(format!("{} of that name", text::count(forgotten.guest_seats as u64, "guest")));
    }
    went.push(text::count(forgotten.games as u64, "game"));
    went.push(text::count(forgotten.race_places as u64, "race place"));
    went.push(text::count(forgotten.assignments as u64, "assignment record"));
    super::print_line(&format!("Erased {}.", went.join("; ")))?;
    Ok(ExitCode::SUCCESS)
}

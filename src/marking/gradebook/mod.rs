//! Puts marks into one column of the teacher's own export, and changes nothing else in it.

mod csv_file;
mod export;
mod marks;
mod matching;
mod names;

use anyhow::Result;
pub use csv_file::CsvFile;
use export::{Column, Export};
pub use marks::{Mark, Reckoning, has_marks_by_hand, read as read_marks};
use matching::Match;

use super::Points;
use crate::text;

pub struct Filled {
    pub bytes: Vec<u8>,
    /// What was done, and everyone who was left out or whose mark was replaced.
    pub notes: Vec<String>,
}

/// Students, under what is to be said of them.
#[derive(Default)]
struct Notes(Vec<(String, Vec<String>)>);

impl Notes {
    fn add(&mut self, what: &str, who: &str) {
        let who = text::printable(who, 120);
        match self.0.iter_mut().find(|note| note.0 == what) {
            Some((_, students)) => students.push(who),
            None => self.0.push((what.into(), vec![who])),
        }
    }

    fn lines(self) -> impl Iterator<Item = String> {
        self.0
            .into_iter()
            .map(|(what, students)| format!("{} {what}:\n  {}", students.len(), students.join("\n  ")))
    }
}

/// The headings under which marks can go, each with its points if the export states them.
pub fn mark_columns(file: &CsvFile) -> Vec<(String, Option<f64>)> {
    let export = Export::new(file);
    let mut columns = Vec::new();
    for (at, heading) in file.header.cells.iter().enumerate() {
        let is_a_mark = |cell: &str| ["", "-"].contains(&cell) || marks::number(cell).is_some();
        let has_words =
            !export.students.is_empty() && export.students.iter().all(|it| !is_a_mark(it.row.cell(at)));
        if !has_words && matches!(export.column(heading), Ok(Column::Existing(found)) if found == at) {
            columns.push((heading.clone(), export.most_points(at)));
        }
    }
    columns
}

/// The one heading that stands for a title, if there is one.
pub fn heading_for(file: &CsvFile, title: &str) -> Option<String> {
    match Export::new(file).column(title) {
        Ok(Column::Existing(at)) => Some(file.header.cell(at).into()),
        Ok(Column::New(..)) | Err(_) => None,
    }
}

/// Fails only if `column` names no place for marks.
pub fn fill(marks: &[Mark], file: &CsvFile, column: &str) -> Result<Filled> {
    let export = Export::new(file);
    let column = export.column(column)?;
    let mut notes = Notes::default();
    let mut values: Vec<Option<String>> = vec![None; file.rows.len()];
    let decimal_mark = file.decimal_mark();
    for (student, points) in export.students.iter().zip(points_of_each(marks, &export, &mut notes)) {
        let Some(points) = points else { continue };
        let new = points.to_string().replace('.', decimal_mark);
        if let Column::Existing(at) = column {
            if let Some(most) = export.most_points(at).filter(|most| points.rounded() > *most) {
                notes.add(
                    &format!("over the column's {most} points, unless marked out of {most}"),
                    &student.shown,
                );
            }
            let old = student.row.cell(at);
            if !["", "-"].contains(&old) && marks::number(old) != Some(points.rounded()) {
                notes.add("replaced", &format!("{}: {} is now {new}", student.shown, text::shorten(old)));
            }
        }
        values[student.place] = Some(new);
    }
    let count = text::count(values.iter().flatten().count() as u64, "mark");
    let rows = file.rows.iter().zip(&values);
    let (edits, done) = match column {
        Column::Existing(at) => {
            let edits = rows.filter_map(|(row, value)| Some(file.replacing(row, at, value.as_ref()?)));
            (edits.collect(), format!("{count} put into \"{}\"", file.header.cell(at)))
        }
        Column::New(at, heading) => {
            let mut edits = vec![file.inserting(&file.header, at, &heading)];
            edits.extend(rows.map(|(row, value)| file.inserting(row, at, value.as_deref().unwrap_or(""))));
            (edits, format!("{count} put into a new column, \"{heading}\""))
        }
    };
    Ok(Filled { bytes: file.with(edits), notes: notes.lines().chain([done]).collect() })
}

/// For each student of the export.
fn points_of_each(marks: &[Mark], export: &Export, notes: &mut Notes) -> Vec<Option<Points>> {
    let mut claims: Vec<Vec<&Mark>> = vec![Vec::new(); export.students.len()];
    for (mark, found) in marks.iter().zip(matching::matches(marks, export)) {
        match found {
            Match::Sure(student) => claims[student].push(mark),
            Match::ByNameAlone(student) => {
                let both = format!("{} as {}", mark.shown, export.students[student].shown);
                notes.add("matched by name alone, with another id", &both);
                claims[student].push(mark);
            }
            Match::None(why) => notes.add(&format!("left out, since {why}"), &mark.shown),
        }
    }
    let mut points = Vec::new();
    for (student, marks) in export.students.iter().zip(claims) {
        let found = match &marks[..] {
            [] => Err("the sheet has no mark for them".into()),
            [first, rest @ ..] if rest.iter().all(|other| other.points == first.points) => {
                first.points.clone()
            }
            [..] => Err("their rows in the sheet differ".into()),
        };
        match (&found, marks.first().and_then(|mark| mark.caution)) {
            (Err(why), _) => notes.add(&format!("left as they were, since {why}"), &student.shown),
            (Ok(_), Some(caution)) => notes.add(caution, &student.shown),
            (Ok(_), None) => {}
        }
        points.push(found.ok());
    }
    points
}

/// Any bytes, as both the marks and the export.
#[cfg(fuzzing)]
pub fn fill_with_itself(bytes: &[u8]) {
    if let Ok(file) = CsvFile::parse(bytes.into()) {
        let marks = read_marks(&file, &Reckoning::default()).unwrap_or_default();
        for column in ["score", "new"] {
            _ = fill(&marks, &file, column);
        }
    }
}

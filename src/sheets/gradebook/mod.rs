//! Puts marks into one column of the teacher's own export, and changes nothing else in it.
//!
//! A cell is written only when it is certain whose it is and what it is out of.

mod columns;
mod export;
mod marks;
mod matching;
mod names;
mod notes;

pub use columns::{Column, Columns};
pub use export::{Export, FIRST_COLUMNS};
pub use marks::{CourseSystem, Mark, Marks, Score};
use matching::Match;
pub use notes::Note;
use notes::{Notes, Topic};

use super::{Points, SheetError};
use crate::text::{self, advised};

#[derive(Debug, Clone, Copy, Default)]
pub struct FillOptions {
    /// The marks are scaled to this many points.
    pub out_of: Option<f64>,
    /// A student whom the two files give different ids is matched by name.
    pub by_name: bool,
}

pub struct Filled {
    pub bytes: Vec<u8>,
    /// How many marks went into which column.
    pub summary: String,
    pub notes: Vec<Note>,
    /// Whether [`FillOptions::by_name`] makes a difference.
    pub has_namesakes: bool,
}

pub fn fill(
    marks: &Marks,
    export: &Export,
    column: &Column,
    options: FillOptions,
) -> Result<Filled, SheetError> {
    check_scale(marks, column, options.out_of)?;
    let table = export.table;
    let mut notes = Notes::default();
    let matches = matching::matches(&marks.rows, export);
    let claims = claims(&marks.rows, &matches, export, options.by_name, &mut notes);
    for guest in &marks.guests {
        notes.add(Topic::LeftOut, "did the work as a guest, with no login and so no mark", guest);
    }
    let mut values = Vec::new();
    for (student, claim) in export.students.iter().zip(claims) {
        let mut points = claim.points(options.out_of);
        let is_over = |points: &Points| column.out_of.is_some_and(|most| points.rounded() > most);
        if table.is_longer_than_the_header(student.row) {
            points = Err("their row has more cells than the header");
        } else if points.is_ok() && export.is_locked(student) {
            points = Err("Moodle has locked their grade");
        } else if points.as_ref().is_ok_and(is_over) && export.is_from(CourseSystem::Moodle) {
            points = Err("Moodle takes no mark above the maximum");
        }
        let points = match points {
            Ok(points) => points,
            Err(why) => {
                notes.add(Topic::Unchanged, format!("left as they were, since {why}"), &student.shown);
                continue;
            }
        };
        let new = points.to_string().replace('.', &table.decimal_mark().to_string());
        let old = if column.is_new { "" } else { student.row.cell(column.index) };
        if !["", "-"].contains(&old) && table.number(old) != Some(points.rounded()) {
            notes.add(
                Topic::Replaced,
                "replaced",
                &format!("{}: {} is now {new}", student.shown, text::shorten(old)),
            );
        }
        if is_over(&points) {
            notes.add(Topic::Caution, "entered, though over the column's points", &student.shown);
        }
        if let Claim::One(Mark { caution: Some(caution), .. }) = claim {
            notes.add(Topic::Caution, *caution, &student.shown);
        }
        values.push((student.row, new));
    }
    let place = if column.is_new { "a new column, " } else { "" };
    let summary =
        format!("{} put into {place}\"{}\"", text::count(values.len() as u64, "mark"), column.heading);
    if column.is_new {
        let mut marked = std::mem::take(&mut values).into_iter().peekable();
        values.push((table.header(), column.heading.clone()));
        for row in table.body() {
            values.push(marked.next_if(|(it, _)| it.line == row.line).unwrap_or((row, String::new())));
        }
    }
    let bytes = table.with_column(column.index, column.is_new, &values)?;
    let has_namesakes = matches.iter().any(|found| matches!(found, Match::Namesake(_)));
    Ok(Filled { bytes, summary, notes: notes.in_order(), has_namesakes })
}

/// Refuses marks that would be out of something other than their column.
fn check_scale(marks: &Marks, column: &Column, scale: Option<f64>) -> Result<(), SheetError> {
    let heading = &column.heading;
    let mut usual = column.out_of.map(Points);
    if let Some((scale, most)) = scale.map(Points).zip(usual)
        && scale.rounded() != most.rounded()
    {
        let cause = format!("\"{heading}\" is out of {most}, and not {scale}.");
        return Err(SheetError::new(advised(
            cause,
            format!("Use --out-of {most}, or change it in your course system."),
        )));
    }
    for score in marks.rows.iter().filter_map(|mark| mark.score.as_ref().ok()) {
        let Some(out_of) = score.out_of.map(Points) else {
            // A sheet that was made by hand is taken to be out of the column's points, for as long as it fits them.
            let is_in_doubt = column.out_of.is_some_and(|most| marks.are_boards || score.points > most);
            if scale.is_some() || is_in_doubt {
                let remedy = if marks.are_boards {
                    "Make a report of that assignment alone, and use --from solved with --out-of."
                } else {
                    "Put them in a column score, with a column out_of beside it, and use --out-of."
                };
                let cause =
                    format!("the marks may not fit \"{heading}\", since nothing says what they are out of.");
                return Err(SheetError::new(advised(cause, remedy)));
            }
            continue;
        };
        let most = *usual.get_or_insert(out_of);
        if scale.is_none() && out_of.rounded() != most.rounded() {
            let others =
                if column.out_of.is_some() { format!("\"{heading}\" is") } else { "others are".into() };
            let cause = format!("a mark is out of {out_of}, but {others} out of {most}.");
            return Err(SheetError::new(advised(cause, format!("Add --out-of {most} to scale the marks."))));
        }
    }
    Ok(())
}

/// The rows of marks that belong to one student of the export.
#[derive(Clone, Copy)]
enum Claim<'a> {
    None,
    One(&'a Mark),
    Conflicting,
}

impl<'a> Claim<'a> {
    fn add(&mut self, mark: &'a Mark) {
        *self = match *self {
            Self::None => Self::One(mark),
            Self::One(first) if first.score == mark.score => Self::One(first),
            Self::One(_) | Self::Conflicting => Self::Conflicting,
        };
    }

    fn points(self, scale: Option<f64>) -> Result<Points, &'a str> {
        let score = match self {
            Self::None => return Err("there is no mark for them"),
            Self::Conflicting => return Err("their rows in the sheet differ"),
            Self::One(mark) => mark.score.as_ref().map_err(String::as_str)?,
        };
        match scale.zip(score.out_of) {
            Some((scale, out_of)) => Ok(Points(score.points / out_of * scale)),
            None => Ok(Points(score.points)),
        }
    }
}

/// Gives a claim for each student of the export.
fn claims<'a>(
    marks: &'a [Mark],
    matches: &[Match],
    export: &Export,
    by_name: bool,
    notes: &mut Notes,
) -> Vec<Claim<'a>> {
    let mut claims = vec![Claim::None; export.students.len()];
    for (mark, found) in marks.iter().zip(matches) {
        let mut note = |topic, what: text::Wording, student: Option<usize>| {
            let student = student.map(|student| format!(" as {}", export.students[student].shown));
            if mark.score.is_ok() {
                notes.add(topic, what, &(mark.shown() + &student.unwrap_or_default()));
            }
        };
        match *found {
            Match::Student(student) => claims[student].add(mark),
            Match::ByIdAlone(student) => {
                note(
                    Topic::Caution,
                    "matched by id alone, so check any partner's mark".into(),
                    Some(student),
                );
                claims[student].add(mark);
            }
            Match::Group(ref members) => {
                for &member in members.iter() {
                    claims[member].add(mark);
                }
            }
            Match::Namesake(student) if by_name => {
                note(Topic::Caution, "matched by name alone, with another id".into(), Some(student));
                claims[student].add(mark);
            }
            Match::Namesake(student) => {
                let what = "left out, since the export has only a namesake, with another id";
                note(Topic::LeftOut, advised(what, "(if that is one person, add --by-name)"), Some(student));
            }
            Match::Nobody(why) => note(Topic::LeftOut, format!("left out, since {why}").into(), None),
        }
    }
    claims
}

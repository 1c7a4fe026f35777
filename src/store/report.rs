//! The sheet that goes to the gradebook: a row for each student, and then for each guest who took part.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    path::Path,
};

use anyhow::{Result, bail};
use jiff::Timestamp;
use rusqlite::Connection;
use serde_json::{Value, json};

use super::{assignments, database, folder::UnsavedFlag, records, roster, rows, visits};
use crate::{
    course::{Assignment, Record, Work, is_in_section, sections_in},
    game::{Person, Player, QuotaOwner},
    protocol::desk::{ResultColumn, ResultRow, Results},
    sheets::Sheet,
    text,
};

const COLUMNS: [&str; 5] = ["id", "name", "section", "player", "days"];
const DROPPED: &str = "dropped";

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub title: Option<String>,
    pub section: Option<String>,
    /// Whether to include the students who have dropped.
    pub all: bool,
    /// Whether the term's report also has a column for each assignment that has no title.
    pub untitled: bool,
}

/// The student or guest whom a row is about.
struct Subject {
    /// The identities whose records count. A guest who came back under the same name in one lesson has several.
    persons: Vec<Person>,
    /// The id, name, section and player.
    cells: [String; 4],
    has_dropped: bool,
}

impl Subject {
    fn best_record<'a>(&self, assignment: &'a Assignment) -> Option<&'a Record> {
        self.persons
            .iter()
            .filter_map(|&person| assignment.record(person))
            .max_by_key(|record| record.solved())
    }
}

impl Report {
    /// Makes the report, even while a server is writing to the folder, unless that server has unsaved work.
    pub fn read_from(&self, folder: &Path) -> Result<Sheet> {
        if UnsavedFlag::is_raised_in(folder) {
            bail!(
                "the server cannot write to {}, so the newest work would be missing from the report. \
                 Its log says why. Try again once that is fixed.",
                folder.join(database::FILE_NAME).display()
            );
        }
        database::read(folder, |database| self.make(database))
    }

    pub(super) fn make(&self, database: &Connection) -> Result<Sheet> {
        let players = &mut rows::Players::default();
        let all = match self.title {
            Some(_) => assignments::load_plans(database)?,
            None => assignments::load(database, players, false)?,
        };
        let is_listed = |assignment: &&Assignment| self.untitled || assignment.plan().title.is_some();
        let listed: Vec<&Assignment> = all.iter().filter(is_listed).collect();
        let names: Vec<_> = listed.iter().map(|assignment| assignment.name()).collect();
        let names = names.iter().map(|name| &**name);
        let Some(title) = &self.title else {
            let solved = |subject: &Subject| {
                listed
                    .iter()
                    .map(|listed| json!(subject.best_record(listed).map_or(0, Record::solved)))
                    .collect()
            };
            return self.sheet(database, &all.iter().collect::<Vec<_>>(), columns_for(names), solved, None);
        };
        let called = all.iter().filter(|assignment| text::fold(&assignment.name()) == text::fold(title));
        let Some(assignment) = called.max_by_key(|assignment| assignment.plan().title.is_some()) else {
            bail!("no assignment is called {}. {}", text::quote(title), choices("titles", names));
        };
        let assignment = &records::load(database, assignment, players, false)?;
        let mut columns: Vec<String> = ["solved", "at_par", "assisted"].map(String::from).into();
        for number in 1..=assignment.plan().boards.len() {
            columns.extend([format!("moves_{number}"), format!("par_{number}")]);
        }
        columns.push("finished_at".into());
        let marks = |subject: &Subject| marks(assignment, subject.best_record(assignment));
        self.sheet(database, &[assignment], columns, marks, Some(assignment))
    }

    /// Makes a sheet whose `columns` are filled by `marks`. The report of one `graded` assignment ends with `out_of`
    /// and `started`, which a gradebook needs.
    fn sheet(
        &self,
        database: &Connection,
        assignments: &[&Assignment],
        columns: Vec<String>,
        marks: impl Fn(&Subject) -> Vec<Value>,
        graded: Option<&Assignment>,
    ) -> Result<Sheet> {
        let mut sheet = Sheet { header: COLUMNS.map(String::from).into(), rows: Vec::new() };
        sheet.header.extend(columns);
        if self.all {
            sheet.header.push(DROPPED.into());
        }
        if graded.is_some() {
            sheet.header.extend(["out_of", "started"].map(String::from));
        }
        let mut subjects = self.students(database)?;
        if self.section.is_none() {
            subjects.extend(guests(assignments));
        }
        let visits = visits::load(database)?;
        for subject in subjects {
            let days: BTreeSet<&String> =
                subject.persons.iter().filter_map(|person| visits.get(person)).flatten().collect();
            let mut row = subject.cells.clone().map(Value::from).to_vec();
            row.push(json!(days));
            row.extend(marks(&subject));
            if self.all {
                row.push(subject.has_dropped.into());
            }
            if let Some(assignment) = graded {
                row.extend([
                    json!(assignment.solvable_boards()),
                    json!(subject.best_record(assignment).is_some()),
                ]);
            }
            sheet.rows.push(row);
        }
        Ok(sheet)
    }

    fn students(&self, database: &Connection) -> Result<Vec<Subject>> {
        let mut students = roster::load(database)?.students;
        if let Some(section) = &self.section {
            let known: BTreeSet<String> =
                students.iter().map(|student| student.section.to_string()).collect();
            students.retain(|student| is_in_section(&student.section, section));
            if students.is_empty() {
                let known = known.iter().map(String::as_str).filter(|section| !section.is_empty());
                bail!(
                    "no student is in the section {}. {}",
                    text::quote(section),
                    choices("sections", known)
                );
            }
        }
        let mut subjects = Vec::new();
        for student in students.iter().filter(|student| self.all || !student.dropped) {
            subjects.push(Subject {
                persons: vec![Person::Student(student.number)],
                cells: [&*student.id, &student.name, &student.section, &student.player].map(String::from),
                has_dropped: student.dropped,
            });
        }
        Ok(subjects)
    }
}

/// Returns the rows of the term's report, as the desk shows them.
pub fn results(database: &Connection) -> Result<Results> {
    let all = assignments::load(database, &mut rows::Players::default(), false)?;
    let mut results = Results::default();
    for assignment in &all {
        results.columns.push(ResultColumn {
            assignment: assignment.id().0,
            name: assignment.name().to_string(),
            out_of: assignment.solvable_boards(),
            records: assignment.records().count(),
        });
    }
    let visits = visits::load(database)?;
    let mut subjects = Report::default().students(database)?;
    subjects.extend(guests(&all.iter().collect::<Vec<_>>()));
    for subject in subjects {
        let days: BTreeSet<&String> =
            subject.persons.iter().filter_map(|person| visits.get(person)).flatten().collect();
        let records: Vec<_> = all.iter().map(|assignment| subject.best_record(assignment)).collect();
        let solved = records.iter().map(|record| record.map(Record::solved)).collect();
        let helped = records.iter().map(|record| record.map_or(0, Record::helped)).collect();
        let [id, name, section, player] = subject.cells;
        let sections = sections_in(&section).into_iter().map(String::from).collect();
        results.rows.push(ResultRow {
            id,
            name,
            section,
            sections,
            player,
            days: days.len(),
            solved,
            helped,
        });
    }
    Ok(results)
}

/// Returns the guests in the order in which they came. A guest who was kicked is listed only if they solved something.
fn guests(assignments: &[&Assignment]) -> Vec<Subject> {
    let mut players: BTreeMap<_, &Player> = BTreeMap::new();
    for (_, record) in assignments.iter().flat_map(|assignment| assignment.records()) {
        if let Some(guest) = &record.guest
            && guest.quota_owner() != QuotaOwner::Teacher
            && !guest.is_bot()
            && (!record.kicked || record.solved() > 0)
        {
            players.insert(guest.id, guest);
        }
    }
    let mut subjects: Vec<Subject> = Vec::new();
    let mut places = HashMap::new();
    for guest in players.into_values() {
        let place = *places.entry(guest.guest_key()).or_insert(subjects.len());
        if place == subjects.len() {
            subjects.push(Subject {
                persons: Vec::new(),
                cells: ["", "", "", &guest.name()].map(String::from),
                has_dropped: false,
            });
        }
        subjects[place].persons.push(guest.person());
    }
    subjects
}

/// Returns a heading for each title, changed where it would equal a fixed column's in any letter case.
fn columns_for<'a>(titles: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let fixed: Vec<&str> = COLUMNS.into_iter().chain([DROPPED]).collect();
    let mut columns = Vec::new();
    for title in titles.clone() {
        let mut column = title.to_owned();
        if fixed.contains(&text::fold(title).as_str()) {
            while titles.clone().any(|other| text::fold(other) == text::fold(&column)) {
                column += " (solved)";
            }
        }
        columns.push(column);
    }
    columns
}

fn choices<'a>(what: &str, known: impl Iterator<Item = &'a str>) -> String {
    match known.collect::<Vec<_>>().join("; ") {
        known if known.is_empty() => format!("There are no {what} yet."),
        known => format!("The {what} are: {known}"),
    }
}

/// Returns a record's cells: the boards solved, solved at par and assisted, each board's moves and par, and the time of
/// finishing. A board that is not solved has no moves.
fn marks(assignment: &Assignment, record: Option<&Record>) -> Vec<Value> {
    let mut solved = 0;
    let mut at_par = 0;
    let mut assisted = 0;
    let mut cells = Vec::new();
    for (position, deal) in assignment.plan().boards.iter().enumerate() {
        let work = record.and_then(|record| record.work.get(position));
        let par = deal.par.or(work.and_then(|work| work.par));
        let win = work.and_then(|work| work.best);
        solved += usize::from(win.is_some());
        at_par += usize::from(win.is_some_and(|win| !win.assisted && Some(win.moves) == par.map(u64::from)));
        assisted += usize::from(work.is_some_and(Work::is_assisted));
        cells.extend([json!(win.map(|win| win.moves)), json!(par)]);
    }
    let finished_at = record.and_then(|record| Timestamp::from_second(record.finished_at?).ok());
    cells.push(json!(finished_at.map(|time| time.to_string())));
    [solved, at_par, assisted].map(Value::from).into_iter().chain(cells).collect()
}

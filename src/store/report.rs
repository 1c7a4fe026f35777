//! The sheet that goes to the gradebook: a row for each student, and then for each guest who took part.

use std::{collections::BTreeMap, path::Path};

use anyhow::{Result, bail};
use rusqlite::Connection;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::{assignments, database, roster, rows};
use crate::{
    course::{Assignment, Record, Work},
    files::Sheet,
    game::{Person, QuotaOwner},
    text,
};

const COLUMNS: [&str; 5] = ["id", "name", "section", "player", "days"];

#[derive(Debug, Clone, Default)]
pub struct Report {
    pub title: Option<String>,
    pub section: Option<String>,
}

impl Report {
    /// Works while a server is writing to the folder.
    pub fn read_from(&self, folder: &Path) -> Result<Sheet> {
        let database = database::open_for_reading(folder)?;
        let at_one_moment = database.unchecked_transaction()?;
        self.make(&at_one_moment)
    }

    pub(super) fn make(&self, database: &Connection) -> Result<Sheet> {
        let all = assignments::load(database, &mut rows::Players::default())?;
        let titled =
            all.iter().filter_map(|assignment| Some((assignment.plan().title.as_deref()?, assignment)));
        let titled: Vec<(&str, &Assignment)> = titled.collect();
        let mut sheet = Sheet { header: COLUMNS.map(String::from).into(), rows: Vec::new() };
        let Some(title) = &self.title else {
            sheet.header.extend(titled.iter().map(|(title, _)| column_for(title)));
            for (person, mut row) in self.people(database, &all.iter().collect::<Vec<_>>())? {
                row.extend(
                    titled
                        .iter()
                        .map(|(_, assignment)| json!(assignment.record(person).map_or(0, Record::solved))),
                );
                sheet.rows.push(row);
            }
            return Ok(sheet);
        };
        let Some(&(_, assignment)) = titled.iter().find(|(its, _)| text::fold(its) == text::fold(title))
        else {
            bail!(
                "no assignment is called {}. {}",
                text::quote(title),
                choices("titles", titled.iter().map(|(title, _)| *title))
            );
        };
        sheet.header.extend(["solved", "at_par", "assisted"].map(String::from));
        for number in 1..=assignment.plan().boards.len() {
            sheet.header.extend([format!("moves_{number}"), format!("par_{number}")]);
        }
        for (person, mut row) in self.people(database, &[assignment])? {
            row.extend(marks(assignment, person));
            sheet.rows.push(row);
        }
        Ok(sheet)
    }

    /// Each with their first cells. Guests are in no section.
    fn people(
        &self,
        database: &Connection,
        assignments: &[&Assignment],
    ) -> Result<Vec<(Person, Vec<Value>)>> {
        let mut days: FxHashMap<Person, Vec<String>> = FxHashMap::default();
        let visit = |row: &rusqlite::Row| Ok((assignments::person(row)?, row.get("day")?));
        for (person, day) in rows::all(database, "SELECT * FROM visits ORDER BY day", visit)? {
            days.entry(person).or_default().push(day);
        }
        let mut people = Vec::new();
        let mut add = |person, cells: [&str; 4]| {
            let days = json!(days.remove(&person).unwrap_or_default());
            people.push((person, cells.into_iter().map(Value::from).chain([days]).collect()));
        };
        let students = roster::load(database)?.students;
        let is_wanted = |section: &str| {
            self.section.as_ref().is_none_or(|wanted| text::fold(wanted) == text::fold(section))
        };
        for student in students.iter().filter(|student| is_wanted(&student.section)) {
            add(
                Person::Student(student.number),
                [&student.id, &student.name, &student.section, &student.player],
            );
        }
        if let Some(section) = &self.section {
            if people.is_empty() {
                let known: FxHashSet<&str> =
                    students.iter().map(|student| &*student.section).filter(|it| !it.is_empty()).collect();
                bail!(
                    "no student is in the section {}. {}",
                    text::quote(section),
                    choices("sections", known.into_iter())
                );
            }
            return Ok(people);
        }
        let guests = assignments
            .iter()
            .flat_map(|assignment| assignment.guests())
            .filter(|guest| guest.quota_owner() != QuotaOwner::Teacher && !guest.is_bot());
        for (id, guest) in guests.map(|guest| (guest.id, guest)).collect::<BTreeMap<_, _>>() {
            add(Person::Guest(id), ["", "", "", &guest.name()]);
        }
        Ok(people)
    }
}

/// A title must not pass for one of the fixed columns.
fn column_for(title: &str) -> String {
    if COLUMNS.contains(&title) { format!("{title} (solved)") } else { title.into() }
}

fn choices<'a>(what: &str, known: impl Iterator<Item = &'a str>) -> String {
    match known.collect::<Vec<_>>().join("; ") {
        known if known.is_empty() => format!("There are no {what} yet."),
        known => format!("The {what} are: {known}"),
    }
}

/// The three counts, and then each board's moves and par. A board that is not solved has no moves.
fn marks(assignment: &Assignment, person: Person) -> Vec<Value> {
    let mut solved = 0;
    let mut at_par = 0;
    let mut assisted = 0;
    let mut boards = Vec::new();
    for (position, deal) in assignment.plan().boards.iter().enumerate() {
        let work = assignment.record(person).and_then(|record| record.work.get(position));
        let par = deal.par.or(work.and_then(|work| work.par));
        let win = work.and_then(|work| work.best);
        solved += usize::from(win.is_some());
        at_par += usize::from(win.is_some_and(|win| !win.assisted && Some(win.moves) == par.map(u64::from)));
        assisted += usize::from(work.is_some_and(Work::is_assisted));
        boards.extend([json!(win.map(|win| win.moves)), json!(par)]);
    }
    [solved, at_par, assisted].map(Value::from).into_iter().chain(boards).collect()
}

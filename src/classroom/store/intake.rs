//! Takes a class list into the roster, while the server may be running.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use rusqlite::{Connection, params};
use rustc_hash::FxHashSet;

use super::{StoreError, database, folder, results, roster};
use crate::{
    classroom::{
        class_list::{
            Entry, MAX_STUDENTS, {self},
        },
        course::{Student, Token},
        hall::{Name, Names},
    },
    game::StudentId,
    puzzle::Dice,
    text,
};

/// How long `roster` waits for a running server to have the new students.
const SERVER_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Default)]
pub struct IntakeOptions {
    /// The list is of this section alone, so nobody in another is missing from it.
    pub section: Option<String>,
    pub drop_missing: bool,
    /// Lets an id pass to a name that has no word in common with the old one.
    pub rename: bool,
}

/// What a list has changed.
#[derive(Debug, Default)]
pub struct Intake {
    pub added: Vec<Entry>,
    /// As they were, and as the list has them.
    pub updated: Vec<(Student, Entry)>,
    /// Those of them whose new name has no word in common with the old.
    pub strangers: Vec<(Student, Entry)>,
    /// New students who have the name of one from before, as when two systems give different ids.
    pub namesakes: usize,
    /// The old name and the new.
    pub renamed: Vec<(Arc<str>, String)>,
    /// With the new section. A first one is no move.
    pub moved: Vec<(Student, String)>,
    /// Those who had dropped, and are back.
    pub returned: Vec<Student>,
    /// Those who are not on the list.
    pub missing: Vec<Student>,
}

/// Returns once a server that is running knows the new students.
pub fn take_in(folder: &Path, entries: &[Entry], options: &IntakeOptions, dice: &mut Dice) -> Result<Intake> {
    let lock = match folder::lock(folder) {
        Err(StoreError::InUse(_)) => None,
        lock => Some(lock?),
    };
    let mut database = database::open_for_editing(folder, lock.is_some())?;
    let change = database.transaction()?;
    let intake = merge(&change, entries, options, dice)?;
    change.commit()?;
    let deadline = Instant::now() + SERVER_PATIENCE;
    while lock.is_none()
        && Instant::now() < deadline
        && database.query_row("SELECT seen < revision FROM roster", [], |row| row.get(0))?
    {
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(intake)
}

/// The student that each entry stands for, if there is one yet. No two entries get the same.
fn match_up<'a>(entries: &[Entry], known: &'a [Student]) -> Vec<Option<&'a Student>> {
    let mut free: Vec<(&Student, String, String)> = known
        .iter()
        .map(|student| (student, class_list::name_key(&student.name), text::fold(&student.section)))
        .collect();
    let mut matches = Vec::new();
    for entry in entries {
        let by_id = free.iter().position(|(student, ..)| !entry.id.is_empty() && *student.id == entry.id);
        matches.push(by_id.map(|index| free.remove(index).0));
    }
    for (entry, found) in entries.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
        let wanted = (class_list::name_key(&entry.name), text::fold(&entry.section));
        let by_name = free.iter().position(|(student, name, section)| {
            (entry.id.is_empty() || student.id.is_empty()) && (name, section) == (&wanted.0, &wanted.1)
        });
        *found = by_name.map(|index| free.remove(index).0);
    }
    matches
}

/// Two sections' lists may each number their students from 1.
fn strangers(entries: &[Entry], matches: &[Option<&Student>]) -> Vec<(Student, Entry)> {
    let mut strangers = Vec::new();
    for (entry, student) in entries.iter().zip(matches).filter_map(|(entry, found)| Some((entry, (*found)?)))
    {
        let old_words = text::name_words(&student.name);
        let is_same = class_list::name_key(&entry.name) == class_list::name_key(&student.name);
        if !is_same && !text::name_words(&entry.name).iter().any(|word| old_words.contains(word)) {
            strangers.push((student.clone(), entry.clone()));
        }
    }
    strangers
}

fn check_there_are_none(strangers: &[(Student, Entry)]) -> Result<()> {
    let Some((student, entry)) = strangers.first() else { return Ok(()) };
    let more = match strangers.len() - 1 {
        0 => String::new(),
        others => format!(" The same goes for {}.", text::count(others as u64, "other id")),
    };
    bail!(
        "line {} gives the id {} to {}, but it belongs to {}.{more} Nothing was changed. If that is one person, add --rename. \
         If this list has numbers of its own, add --columns id=none.",
        entry.line,
        entry.id,
        entry.name,
        student.name
    )
}

pub fn merge(
    database: &Connection,
    entries: &[Entry],
    options: &IntakeOptions,
    dice: &mut Dice,
) -> Result<Intake> {
    let known = roster::load(database)?.students;
    let matches = match_up(entries, &known);
    if known.len() + matches.iter().filter(|found| found.is_none()).count() > MAX_STUDENTS {
        bail!("a roster holds {} students at most", text::grouped(MAX_STUDENTS as u64));
    }
    if let Some(section) = options.section.as_deref().filter(|_| options.drop_missing)
        && !entries.iter().any(|entry| text::fold(&entry.section) == text::fold(section))
    {
        bail!(
            "this list has nobody in the section {}, so all of it would be dropped. Nothing was changed",
            text::quote(section)
        );
    }
    let strangers = strangers(entries, &matches);
    if !options.rename {
        check_there_are_none(&strangers)?;
    }
    let mut names = Names::default();
    for student in &known {
        names.reserve(student.number, &Name::new(&student.player));
    }
    let mut intake = Intake {
        strangers,
        missing: missing(&known, &matches, options.section.as_deref()),
        ..Intake::default()
    };
    let known_names: FxHashSet<String> =
        known.iter().map(|student| class_list::name_key(&student.name)).collect();
    for (entry, found) in entries.iter().zip(matches) {
        if let Some(student) = found {
            update(database, student, entry, &mut names, dice, &mut intake)?;
            continue;
        }
        let name = class_list::hall_name(&entry.name, &names, dice);
        let row = params![entry.id, entry.name, entry.section, &*name.text, Token::new(dice).to_string()];
        database.execute("INSERT INTO students (id, name, section, player, code) VALUES (?,?,?,?,?)", row)?;
        names.reserve(StudentId(database.last_insert_rowid() as u64), &name);
        intake.added.push(entry.clone());
        intake.namesakes += usize::from(known_names.contains(&class_list::name_key(&entry.name)));
    }
    if options.drop_missing {
        for student in &intake.missing {
            roster::set_dropped(database, student.number, true)?;
        }
    }
    roster::note_revision(database)?;
    Ok(intake)
}

fn missing(known: &[Student], matches: &[Option<&Student>], section: Option<&str>) -> Vec<Student> {
    let listed: FxHashSet<StudentId> = matches.iter().flatten().map(|student| student.number).collect();
    let is_covered =
        |student: &Student| section.is_none_or(|section| text::fold(section) == text::fold(&student.section));
    known
        .iter()
        .filter(|student| !student.dropped && !listed.contains(&student.number) && is_covered(student))
        .cloned()
        .collect()
}

fn update(
    database: &Connection,
    student: &Student,
    entry: &Entry,
    names: &mut Names,
    dice: &mut Dice,
    intake: &mut Intake,
) -> Result<()> {
    // A list without ids or sections does not wipe them.
    let id = if entry.id.is_empty() { &*student.id } else { &entry.id };
    let is_same_section =
        entry.section.is_empty() || text::fold(&entry.section) == text::fold(&student.section);
    let section = if entry.section.is_empty() { &*student.section } else { &entry.section };
    if (id, entry.name.as_str(), section, false)
        == (&*student.id, &*student.name, &*student.section, student.dropped)
    {
        return Ok(());
    }
    let mut player = student.player.clone();
    if class_list::name_key(&entry.name) != class_list::name_key(&student.name) {
        names.release_reservation(student.number);
        let name = class_list::hall_name(&entry.name, names, dice);
        names.reserve(student.number, &name);
        results::rename_student(database, student.number, &name.text)?;
        player = name.text;
        intake.renamed.push((student.name.clone(), entry.name.clone()));
    }
    if !is_same_section && !student.section.is_empty() {
        intake.moved.push((student.clone(), entry.section.clone()));
    }
    if student.dropped {
        intake.returned.push(student.clone());
    }
    let row = params![id, entry.name, section, &*player, student.number.0 as i64];
    database.execute(
        "UPDATE students SET id = ?, name = ?, section = ?, player = ?, dropped = 0 WHERE number = ?",
        row,
    )?;
    intake.updated.push((student.clone(), entry.clone()));
    Ok(())
}

//! Takes a class list into the roster, while the server may be running.

use std::{
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Result, bail};
use rusqlite::{Connection, params};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{StoreError, database, folder, results, roster};
use crate::{
    commands::hall_name::{hall_name, name_key},
    course::{Student, Token, is_in_section},
    game::StudentId,
    hall::{Name, Names},
    puzzle::Dice,
    sheets::class_list::{Entry, MAX_STUDENTS},
    text,
};

/// How long `roster` waits for a running server to have the new students.
const SERVER_PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Default)]
pub struct IntakeOptions {
    /// The one section that the list covers. Students of other sections do not count as missing from it.
    pub section: Option<String>,
    pub drop_missing: bool,
    /// Lets an id pass to a name that has no word in common with the old one.
    pub rename: bool,
}

/// The changes that a class list made to the roster.
#[derive(Debug, Default)]
pub struct Intake {
    pub added: Vec<Entry>,
    /// The students who changed, each as they were and as the list has them.
    pub updated: Vec<(Student, Entry)>,
    /// The updated students whose new name has no word in common with the old one.
    pub strangers: Vec<(Student, Entry)>,
    /// The number of new students who share a name with an earlier one, as when two systems give different ids.
    pub namesakes: usize,
    /// The old name and the new name of each student who was renamed.
    pub renamed: Vec<(Arc<str>, String)>,
    /// The students who changed section, each with the new one. Getting a first section does not count.
    pub moved: Vec<(Student, String)>,
    /// The students who had dropped and are back.
    pub returned: Vec<Student>,
    /// The students who are on the roster but not on the list.
    pub missing: Vec<Student>,
}

/// Merges a class list into the folder's roster, and waits briefly for a running server to load the result.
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

/// Returns the known student, if any, that each entry stands for. No two entries get the same student.
fn match_up<'a>(entries: &[Entry], known: &'a [Student]) -> Vec<Option<&'a Student>> {
    let mut matches = vec![None; entries.len()];
    let mut taken = FxHashSet::default();
    let mut pair_up = |key: &dyn Fn(&str, &str) -> String,
                       is_same_person: &dyn Fn(&Entry, &Student) -> bool| {
        let mut by_key: FxHashMap<String, Vec<&Student>> = FxHashMap::default();
        for student in known.iter().filter(|student| !taken.contains(&student.number)) {
            by_key.entry(key(&student.id, &student.name)).or_default().push(student);
        }
        for (entry, found) in entries.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
            if let Some(students) = by_key.get_mut(&key(&entry.id, &entry.name))
                && let Some(place) = students.iter().position(|student| is_same_person(entry, student))
            {
                taken.insert(found.insert(students.remove(place)).number);
            }
        }
    };
    pair_up(&|id, _| id.into(), &|entry, _| !entry.id.is_empty());
    pair_up(&|id, _| number_in(id), &|entry, student| {
        (is_mangled_form_of(&entry.id, &student.id) || is_mangled_form_of(&student.id, &entry.id))
            && have_a_word_in_common(&entry.name, &student.name)
    });
    pair_up(&|_, name| name_key(name), &|entry, student| {
        (entry.id.is_empty() || student.id.is_empty()) && is_in_section(&student.section, &entry.section)
    });
    matches
}

/// Returns what a spreadsheet keeps of an id that it takes for a number, such as `0041` or `001-23-4567`.
fn number_in(id: &str) -> String {
    let digits: String = id.trim_end_matches(".0").chars().filter(char::is_ascii_digit).collect();
    digits.trim_start_matches('0').into()
}

fn is_mangled_form_of(id: &str, whole_id: &str) -> bool {
    !id.is_empty() && id.trim_end_matches(".0") == number_in(whole_id)
}

fn have_a_word_in_common(name: &str, other: &str) -> bool {
    let words = text::name_words(other);
    name_key(name) == name_key(other) || text::name_words(name).iter().any(|word| words.contains(word))
}

/// Returns the matches whose names have no word in common, as when two sections each number their students from 1.
fn strangers(entries: &[Entry], matches: &[Option<&Student>]) -> Vec<(Student, Entry)> {
    let mut strangers = Vec::new();
    for (entry, student) in entries.iter().zip(matches).filter_map(|(entry, found)| Some((entry, (*found)?)))
    {
        if !have_a_word_in_common(&entry.name, &student.name) {
            strangers.push((student.clone(), entry.clone()));
        }
    }
    strangers
}

fn refuse_strangers(strangers: &[(Student, Entry)]) -> Result<()> {
    let Some((student, entry)) = strangers.first() else { return Ok(()) };
    let more = match strangers.len() - 1 {
        0 => String::new(),
        others => format!(" The same goes for {}.", text::count(others as u64, "other id")),
    };
    bail!(
        "line {} gives the id {} to {}, but it belongs to {}.{more} Nothing was changed. \
         If that is one person, add --rename. \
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
        && !entries.iter().any(|entry| is_in_section(&entry.section, section))
    {
        bail!(
            "this list has nobody in the section {}, so all of it would be dropped. Nothing was changed",
            text::quote(section)
        );
    }
    let strangers = strangers(entries, &matches);
    if !options.rename {
        refuse_strangers(&strangers)?;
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
    let known_names: FxHashSet<String> = known.iter().map(|student| name_key(&student.name)).collect();
    for (entry, found) in entries.iter().zip(matches) {
        if let Some(student) = found {
            update(database, student, &merged(entry, student, options), &mut names, dice, &mut intake)?;
            continue;
        }
        let name = hall_name(&entry.name, &names, dice);
        let row = params![entry.id, entry.name, entry.section, &*name.text, Token::new(dice).to_string()];
        database.execute("INSERT INTO students (id, name, section, player, code) VALUES (?,?,?,?,?)", row)?;
        names.reserve(StudentId(database.last_insert_rowid() as u64), &name);
        intake.added.push(entry.clone());
        intake.namesakes += usize::from(known_names.contains(&name_key(&entry.name)));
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
        |student: &Student| section.is_none_or(|section| is_in_section(&student.section, section));
    known
        .iter()
        .filter(|student| !student.dropped && !listed.contains(&student.number) && is_covered(student))
        .cloned()
        .collect()
}

/// Fills in what the entry lacks from the roster: an id or its leading zeros, a section, or the other sections.
fn merged(entry: &Entry, student: &Student, options: &IntakeOptions) -> Entry {
    let mut entry = entry.clone();
    if entry.id.is_empty() || is_mangled_form_of(&entry.id, &student.id) {
        entry.id = student.id.to_string();
    }
    let is_the_lists_section = options.section.as_ref() == Some(&entry.section);
    if entry.section.is_empty() || (is_the_lists_section && is_in_section(&student.section, &entry.section)) {
        entry.section = student.section.to_string();
    }
    entry
}

fn update(
    database: &Connection,
    student: &Student,
    entry: &Entry,
    names: &mut Names,
    dice: &mut Dice,
    intake: &mut Intake,
) -> Result<()> {
    let Entry { id, section, .. } = entry;
    if (id.as_str(), entry.name.as_str(), section.as_str(), false)
        == (&*student.id, &*student.name, &*student.section, student.dropped)
    {
        return Ok(());
    }
    let mut player = student.player.clone();
    if name_key(&entry.name) != name_key(&student.name) {
        names.release_reservation(student.number);
        let name = hall_name(&entry.name, names, dice);
        names.reserve(student.number, &name);
        results::rename_student(database, student.number, &name.text)?;
        player = name.text;
        intake.renamed.push((student.name.clone(), entry.name.clone()));
    }
    if text::fold(section) != text::fold(&student.section) && !student.section.is_empty() {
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

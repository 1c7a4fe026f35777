//! The students on the class list, and their codes. A student stays on the roster all term, connected or not.

#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::Token;
use crate::{game::StudentId, text};

/// Every time zone's days begin at a multiple of this many seconds, so a visit need be no more exact.
const QUARTER_HOUR: i64 = 900;

#[derive(Debug, Clone, PartialEq)]
pub struct Student {
    pub number: StudentId,
    /// The id as the class list has it. The name and the section come from there too, and only the name is never empty.
    pub id: Arc<str>,
    pub name: Arc<str>,
    pub section: Arc<str>,
    /// The name that the student plays under.
    pub player: Arc<str>,
    pub code: Token,
    /// Whether the student was kicked, so that their code does not work.
    pub barred: bool,
    /// Whether the student is muted. That lasts for the rest of the lesson, however often they log in.
    pub muted: bool,
    /// Whether the student has left the class list. Their records and their code are kept, in case they come back.
    pub dropped: bool,
}

/// The stored roster. Its revision rises whenever a class list is taken in.
#[derive(Debug, Clone, Default)]
pub struct StoredRoster {
    pub revision: u64,
    pub students: Vec<Student>,
}

#[derive(Debug, Default)]
pub struct Roster {
    students: BTreeMap<StudentId, Student>,
    codes: HashMap<Token, StudentId>,
    /// The enrolled students of each section.
    sections: BTreeMap<Arc<str>, Vec<StudentId>>,
    revision: u64,
    unsaved: FxHashSet<StudentId>,
    /// The students who have come since the last save, each with the Unix time of the visit.
    visits: FxHashSet<(StudentId, i64)>,
}

impl Roster {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn is_empty(&self) -> bool {
        self.students.is_empty()
    }

    pub fn get(&self, id: StudentId) -> Option<&Student> {
        self.students.get(&id)
    }

    /// Returns all students, in the order in which they were first added.
    pub fn iter(&self) -> impl Iterator<Item = &Student> {
        self.students.values()
    }

    /// Returns the students who have not dropped the course.
    pub fn enrolled(&self) -> impl Iterator<Item = &Student> {
        self.iter().filter(|student| !student.dropped)
    }

    pub fn has_section(&self, is_chosen: impl Fn(&str) -> bool) -> bool {
        self.sections.iter().any(|(section, _)| is_chosen(section))
    }

    /// Returns the enrolled students of the chosen sections, in the roster's order.
    pub fn in_sections(&self, is_chosen: impl Fn(&str) -> bool) -> impl Iterator<Item = &Student> {
        let chosen = self.sections.iter().filter(|(section, _)| is_chosen(section));
        let mut students: Vec<StudentId> = chosen.flat_map(|(_, students)| students).copied().collect();
        students.sort_unstable();
        students.into_iter().filter_map(|student| self.get(student))
    }

    /// Returns the enrolled students who have this id, or else this name.
    /// Accents, case and the order of a name's words are ignored.
    pub fn matching(&self, typed: &str) -> Vec<&Student> {
        let id = text::fold(typed.trim_start_matches('#'));
        let by_id: Vec<&Student> =
            self.enrolled().filter(|student| !id.is_empty() && text::fold(&student.id) == id).collect();
        let words = text::name_words(typed);
        if !by_id.is_empty() || words.is_empty() {
            return by_id;
        }
        let is_called = |name: &str| text::name_words(name) == words;
        self.enrolled().filter(|student| is_called(&student.name) || is_called(&student.player)).collect()
    }

    pub fn note_visit(&mut self, id: StudentId, unix_time: i64) {
        self.visits.insert((id, unix_time - unix_time % QUARTER_HOUR));
    }

    pub fn take_visits(&mut self) -> FxHashSet<(StudentId, i64)> {
        std::mem::take(&mut self.visits)
    }

    pub fn with_code(&self, code: Token) -> Option<&Student> {
        self.get(*self.codes.get(&code)?)
    }

    /// Copies from `stored` only what a class list can change, since its codes may be older than those in memory.
    /// Returns the students whose name in the hall is new.
    pub fn update(&mut self, stored: StoredRoster) -> Vec<StudentId> {
        self.revision = stored.revision;
        let mut named = Vec::new();
        for student in stored.students {
            let Some(known) = self.students.get_mut(&student.number) else {
                named.push(student.number);
                self.codes.insert(student.code, student.number);
                self.students.insert(student.number, student);
                continue;
            };
            if known.name != student.name && known.player != student.player {
                known.player = student.player;
                named.push(student.number);
            }
            known.id = student.id;
            known.name = student.name;
            known.section = student.section;
            known.dropped = student.dropped;
        }
        self.sections.clear();
        for student in self.students.values().filter(|student| !student.dropped) {
            self.sections.entry(student.section.clone()).or_default().push(student.number);
        }
        named
    }

    fn student_mut(&mut self, id: StudentId) -> Option<&mut Student> {
        let student = self.students.get_mut(&id)?;
        self.unsaved.insert(id);
        Some(student)
    }

    /// Voids a student's code, and gives them one that works even if they were kicked.
    pub fn replace_code(&mut self, id: StudentId, code: Token) {
        let Some(student) = self.student_mut(id) else { return };
        student.barred = false;
        let old = std::mem::replace(&mut student.code, code);
        self.codes.remove(&old);
        self.codes.insert(code, id);
    }

    pub fn bar(&mut self, id: StudentId) {
        if let Some(student) = self.student_mut(id) {
            student.barred = true;
        }
    }

    pub fn set_muted(&mut self, id: StudentId, muted: bool) {
        if let Some(student) = self.student_mut(id) {
            student.muted = muted;
        }
    }

    pub fn rename(&mut self, id: StudentId, player: Arc<str>) {
        if let Some(student) = self.student_mut(id) {
            student.player = player;
        }
    }

    pub fn take_unsaved(&mut self) -> FxHashMap<StudentId, Student> {
        let unsaved = std::mem::take(&mut self.unsaved);
        unsaved.into_iter().filter_map(|id| Some((id, self.get(id)?.clone()))).collect()
    }
}

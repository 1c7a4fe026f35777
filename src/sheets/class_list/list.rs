//! The students that a class list has.

use super::choice::ColumnChoice;
use crate::{sheets::SheetError, text};

pub const MAX_STUDENTS: usize = 5000;
pub const MAX_CELL_CHARS: usize = 200;
const ROWS_SHOWN: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub line: u64,
    /// The id is empty where the list has none, and so is the section.
    pub id: String,
    pub name: String,
    pub section: String,
}

#[derive(Debug, Default)]
pub struct ClassList {
    pub entries: Vec<Entry>,
    /// How the file was read, and which rows were taken for no student.
    pub reading: String,
    /// The columns that were used, if the list has columns.
    pub columns: Option<ColumnChoice>,
}

impl ClassList {
    /// Gives this section to the students who have none.
    pub fn put_in_section(&mut self, section: &str) {
        for entry in self.entries.iter_mut().filter(|entry| entry.section.is_empty()) {
            entry.section = section.chars().take(MAX_CELL_CHARS).collect();
        }
    }

    pub(super) fn add(&mut self, entry: Entry) -> Result<(), SheetError> {
        if self.entries.len() == MAX_STUDENTS {
            let most = text::grouped(MAX_STUDENTS as u64);
            return Err(SheetError::at(entry.line, format!("a roster holds {most} students at most")));
        }
        self.entries.push(entry);
        Ok(())
    }

    pub(super) fn describe(&mut self, reading: &str, left_out: &[String]) {
        self.reading = reading.into();
        self.mention("Left out, as no student", left_out);
        // Among students who have ids, a line without one may be a note.
        let without_an_id = self.entries.iter().filter(|entry| entry.id.is_empty());
        let without_an_id: Vec<String> = without_an_id.map(|entry| entry.name.clone()).collect();
        if without_an_id.len() * 2 <= self.entries.len() {
            self.mention("Taken for students, though they have no id", &without_an_id);
        }
    }

    fn mention(&mut self, what: &str, rows: &[String]) {
        if !rows.is_empty() {
            let shown: Vec<String> = rows.iter().take(ROWS_SHOWN).map(|row| text::quote(row)).collect();
            let more = if rows.len() > ROWS_SHOWN { ", and more" } else { "" };
            self.reading += &format!(" {what}: {}{more}.", shown.join(", "));
        }
    }
}

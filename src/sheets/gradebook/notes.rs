//! What the teacher is told about a gradebook that has been filled.

use std::collections::HashMap;

use crate::text::{self, Wording};

const MAX_LINE_CHARS: usize = 160;

/// The notes are shown in this order, since what is overwritten matters most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Replaced,
    Caution,
    LeftOut,
    Unchanged,
}

pub struct Note {
    topic: Topic,
    /// What is said of these students, in words that follow their number.
    pub what: Wording,
    pub students: Vec<String>,
}

#[derive(Default)]
pub struct Notes {
    notes: Vec<Note>,
    places: HashMap<String, usize>,
}

impl Notes {
    pub fn add(&mut self, topic: Topic, what: impl Into<Wording>, student: &str) {
        let what = what.into();
        let place = *self.places.entry(what.whole().into()).or_insert(self.notes.len());
        if place == self.notes.len() {
            self.notes.push(Note { topic, what, students: Vec::new() });
        }
        self.notes[place].students.push(text::printable(student, MAX_LINE_CHARS));
    }

    pub fn in_order(mut self) -> Vec<Note> {
        self.notes.sort_by_key(|note| note.topic);
        self.notes
    }
}

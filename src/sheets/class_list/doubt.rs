//! Refuses a row that may be a heading or a note in words that are not known here.
//!
//! One sign is not enough, since some students have one name or no id. A row is in doubt if it stands where a
//! heading would, and is also written unlike the other students.

use super::list::Entry;
use crate::{
    sheets::SheetError,
    text::{self, Wording, advised},
};

const MAX_TITLE_LINES: usize = 3;
/// A count of students, which a summary may have in the column of ids, is no longer than this.
const MAX_FIGURE_DIGITS: usize = 3;

/// `start_is_known` says that a header or the teacher has settled where the students start.
pub fn check(entries: &[Entry], start_is_known: bool) -> Result<(), SheetError> {
    let habits = Habits::of(entries);
    for (index, entry) in entries.iter().enumerate() {
        let is_unusual = habits.are_broken_by(entry);
        let may_be_a_title = index == 0 && !start_is_known && entry.id.is_empty();
        let name = text::quote(&entry.name);
        let cause = |remedy: &str| format!("{name} may be a heading or a student. {remedy}");
        let wording: Wording = if may_be_a_title && (is_unusual || starts_with_a_gap(entries)) {
            let remedy = "Put the line \"Name\" above the first student.";
            advised(cause(remedy), format!("Or add --columns name={name}."))
        } else if index == 0 && habits.numeric_ids && is_a_word(&entry.id) {
            cause(&format!("Delete the row, or else the id {}.", text::quote(&entry.id))).into()
        } else if index == 0 && is_unusual && text::plain(&entry.name) == "max" {
            cause("Delete the row, or add the last name.").into()
        } else if is_unusual && habits.ids && entry.section.is_empty() {
            cause("Delete the row, or give it an id.").into()
        } else if habits.long_ids
            && (1..=MAX_FIGURE_DIGITS).contains(&entry.id.len())
            && !has_two_words(&entry.name)
        {
            cause("Delete the row, or correct its id.").into()
        } else if is_unusual && heads_a_block(entries, index) {
            cause("Delete the row, or the empty one above it.").into()
        } else {
            continue;
        };
        return Err(SheetError::at(entry.line, wording));
    }
    Ok(())
}

/// What holds for nearly every student of a list.
struct Habits {
    whole_names: bool,
    capitals: bool,
    ids: bool,
    numeric_ids: bool,
    long_ids: bool,
}

impl Habits {
    fn of(entries: &[Entry]) -> Self {
        let nearly_all = |holds: fn(&Entry) -> bool| {
            let count = entries.iter().filter(|entry| holds(entry)).count();
            count >= 2 && entries.len() - count <= 1 + entries.len() / 5
        };
        Self {
            whole_names: nearly_all(|entry| has_two_words(&entry.name)),
            capitals: nearly_all(|entry| !ends_like_a_sentence(&entry.name)),
            ids: nearly_all(|entry| !entry.id.is_empty()),
            numeric_ids: nearly_all(|entry| entry.id.parse::<u128>().is_ok()),
            long_ids: nearly_all(|entry| entry.id.len() > MAX_FIGURE_DIGITS + 1),
        }
    }

    fn are_broken_by(&self, entry: &Entry) -> bool {
        let is_one_word = !has_two_words(&entry.name);
        entry.id.is_empty()
            && ((self.whole_names && is_one_word) || (self.capitals && ends_like_a_sentence(&entry.name)))
    }
}

fn has_two_words(name: &str) -> bool {
    name.split([' ', ',']).filter(|word| word.contains(char::is_alphabetic)).count() > 1
}

/// A small word such as `de` ends a name only after a comma, as in `Wit, Jan de`.
fn ends_like_a_sentence(name: &str) -> bool {
    let Some((_, last_word)) = name.rsplit_once(' ') else { return false };
    !name.contains(',') && last_word.chars().all(char::is_lowercase)
}

fn is_a_word(id: &str) -> bool {
    id.contains(char::is_alphabetic) && !id.contains(char::is_numeric)
}

fn are_adjacent(upper: &Entry, lower: &Entry) -> bool {
    lower.line <= upper.line + 1
}

/// Blank lines also part groups, but those are of much the same size.
fn starts_with_a_gap(entries: &[Entry]) -> bool {
    let mut blocks = entries.chunk_by(are_adjacent).map(<[Entry]>::len);
    let (first, longest_other) = (blocks.next().unwrap_or(0), blocks.max().unwrap_or(0));
    first <= MAX_TITLE_LINES && longest_other > first + 1
}

/// Says whether a row has a gap above it, and a student right below it.
fn heads_a_block(entries: &[Entry], index: usize) -> bool {
    if index == 0 {
        return false;
    }
    let [above, entry, below, ..] = &entries[index - 1..] else { return false };
    !are_adjacent(above, entry) && are_adjacent(entry, below)
}

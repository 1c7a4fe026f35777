//! Reads a class list as teachers have it: a gradebook's export, a spreadsheet, or a name or an address on each line.

mod addresses;
mod choice;
mod doubt;
mod in_columns;
mod in_lines;
mod list;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use super::{SheetError, Table};
use crate::text;

pub use choice::ColumnChoice;
use list::MAX_CELL_CHARS;
pub use list::{ClassList, Entry, MAX_STUDENTS};

pub fn read(table: &Table, choice: &ColumnChoice) -> Result<ClassList, SheetError> {
    let columns = in_columns::choose(table, choice)?;
    let has_a_header = !columns.name.is_empty();
    let mut list = if has_a_header && (table.is_a_workbook() || table.header().width() > 1) {
        in_columns::read(table, &columns, choice.no_header)?
    } else {
        in_lines::read(table, has_a_header && !choice.no_header)?
    };
    doubt::check(&list.entries, has_a_header || choice.no_header)?;
    if choice.id.as_deref() == Some("") {
        for entry in &mut list.entries {
            entry.id.clear();
        }
    }
    list.entries = join_enrolments(list.entries);
    check(&list.entries)?;
    if table.sheet_count > 1 {
        list.reading += &format!(
            " The file has {} sheets, and only one was read. Save each other one that you need as a file of its own.",
            table.sheet_count
        );
    }
    Ok(list)
}

/// Some systems give a student one row for each section.
fn join_enrolments(rows: Vec<Entry>) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    let mut places = HashMap::new();
    for row in rows {
        let place = *places.entry((row.id.clone(), row.name.clone())).or_insert(entries.len());
        let Some(entry) = entries.get_mut(place).filter(|_| !row.id.is_empty()) else {
            entries.push(row);
            continue;
        };
        if entry.section.chars().nth(MAX_CELL_CHARS).is_some() {
            // The list is going to be refused, so the cell need not grow.
            continue;
        }
        if entry.section.is_empty() {
            entry.section = row.section;
        } else if !row.section.is_empty() && !entry.section.split(", ").any(|own| own == row.section) {
            entry.section += &format!(", {}", row.section);
        }
    }
    entries
}

fn check(entries: &[Entry]) -> Result<(), SheetError> {
    if entries.is_empty() {
        return Err(SheetError::at(1, "there is no student in this list"));
    }
    let mut lines_of_ids = HashMap::new();
    for Entry { line, id, name, section } in entries {
        let cause = if [id, name, section].iter().any(|cell| cell.chars().count() > MAX_CELL_CHARS) {
            format!("a name, an id or a section has over {MAX_CELL_CHARS} characters")
        } else if !name.contains(char::is_alphabetic) {
            format!("{} is no name", text::quote(name))
        } else if id.contains("E+") && id.replace(',', ".").parse::<f64>().is_ok() {
            format!("a spreadsheet has rounded the id {}. Export the list again.", text::quote(id))
        } else if let Some(earlier) = lines_of_ids.insert(id, line).filter(|_| !id.is_empty()) {
            format!("the id {} is on line {earlier} too", text::quote(id))
        } else {
            continue;
        };
        return Err(SheetError::at(*line, cause));
    }
    Ok(())
}

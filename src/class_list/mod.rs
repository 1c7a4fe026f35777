//! Reads a class list as teachers have it: a gradebook's export, a plain sheet, or a name on each line.

mod columns;
mod hall_name;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use columns::Columns;
pub use hall_name::{bot_name, hall_name, name_key};

use crate::text;

pub const MAX_STUDENTS: usize = 5000;
const MAX_CELL_CHARS: usize = 200;
/// A header may have a title and a few notes above it.
const LINES_ABOVE_HEADER: usize = 20;
/// Rows of a gradebook that stand where a name would.
const ABOUT_THE_MARKS: [&str; 3] = ["points possible", "total", "average"];
const SEPARATORS: [u8; 4] = *b",;\t|";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub line: u64,
    /// Empty where the list has none.
    pub id: String,
    pub name: String,
    pub section: String,
}

#[derive(Debug)]
pub struct ClassList {
    pub entries: Vec<Entry>,
    /// Which columns were used, in a sentence.
    pub reading: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Unreadable {
    line: u64,
    cause: String,
}

fn refuse<T>(line: u64, cause: impl Into<String>) -> Result<T, Unreadable> {
    Err(Unreadable { line, cause: cause.into() })
}

struct Row {
    line: u64,
    /// Without any empty ones at the end.
    cells: Vec<String>,
    runs_over_lines: Vec<usize>,
}

fn rows(source: &str, separator: u8) -> Vec<Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(source.as_bytes());
    let mut rows = Vec::new();
    // Text in memory, with rows of any length, always reads.
    for record in reader.records().flatten() {
        let start = record.position().map_or(0, |position| position.byte() as usize);
        let blank_lines = source.bytes().skip(start).take_while(|&byte| byte == b'\n').count() as u64;
        let mut cells: Vec<String> = record.iter().map(text::clean).collect();
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        let runs_over_lines =
            (0..).zip(&record).filter(|(_, cell)| cell.trim().contains('\n')).map(|(index, _)| index);
        if !cells.is_empty() {
            let line = record.position().map_or(0, csv::Position::line) + blank_lines;
            rows.push(Row { line, cells, runs_over_lines: runs_over_lines.collect() });
        }
    }
    rows
}

pub fn read(source: &str) -> Result<ClassList, Unreadable> {
    if source.starts_with("PK\u{3}\u{4}") || source.contains('\0') {
        return refuse(1, "this is not text. Save the sheet as CSV.");
    }
    let mut sheets = Vec::new();
    for separator in SEPARATORS {
        let rows = rows(source, separator);
        let headers = rows.iter().take(LINES_ABOVE_HEADER).enumerate();
        let headers = headers.filter_map(|(index, row)| Some((Columns::find(&row.cells)?, index)));
        // A title above the header may be a word such as Student.
        if let Some((columns, index)) =
            headers.min_by_key(|(columns, _)| std::cmp::Reverse(columns.used().len()))
        {
            sheets.push((columns, index, rows));
        }
    }
    let list = match sheets.into_iter().max_by_key(|(columns, ..)| columns.width()) {
        Some((columns, header, rows)) if columns.width() > 1 => {
            read_sheet(&columns, &rows[header], &rows[header + 1..])?
        }
        Some((_, header, rows)) => read_names(source, rows[header].line)?,
        None => read_names(source, 0)?,
    };
    check(&list.entries)?;
    Ok(list)
}

fn read_sheet(columns: &Columns, header: &Row, rows: &[Row]) -> Result<ClassList, Unreadable> {
    let mut entries = Vec::new();
    for row in rows.iter().filter(|row| row.cells != header.cells) {
        let name = columns.name(&row.cells);
        let id = columns.id(&row.cells);
        let section = columns.section(&row.cells);
        if id.is_empty() && (name.is_empty() || ABOUT_THE_MARKS.contains(&text::fold(&name).as_str())) {
            continue;
        }
        if row.runs_over_lines.iter().any(|column| columns.used().contains(column)) {
            return refuse(row.line, "a quotation mark is not closed, or a cell has a line break in it");
        }
        if row.cells.len() > columns.width() {
            let cells = row.cells.len();
            let width = columns.width();
            return refuse(
                row.line,
                format!(
                    "it has {cells} cells, and the header {width}. Put a name that has a comma in quotes."
                ),
            );
        }
        if name.is_empty() {
            return refuse(row.line, format!("the student with the id {} has no name", text::quote(&id)));
        }
        entries.push(Entry { line: row.line, id, name, section });
    }
    Ok(ClassList { entries, reading: columns.describe() })
}

/// Every line after the first `skipped`, as `Sam Lee` or `Lee, Sam`.
fn read_names(source: &str, skipped: u64) -> Result<ClassList, Unreadable> {
    let mut entries = Vec::new();
    for (line, typed) in (1..).zip(source.lines()).skip(skipped as usize) {
        let typed = typed.trim_matches(|c: char| c.is_whitespace() || ",;|".contains(c));
        let unquoted = typed
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
            .filter(|inside| !inside.contains('"'));
        let name = unquoted.unwrap_or(typed);
        let has_columns = match name.split_once(',') {
            Some((_, given)) if unquoted.is_none() => {
                !given.starts_with(' ') || given.contains(',') || given.contains(|c: char| c.is_ascii_digit())
            }
            Some(_) | None => false,
        };
        if has_columns || name.contains([';', '\t', '|', '@']) {
            let cause = "this is more than a name. A sheet needs a header that has name, or first name and last name.";
            return refuse(line, cause);
        }
        if !text::clean(name).is_empty() {
            entries.push(Entry { line, id: String::new(), name: text::clean(name), section: String::new() });
        }
    }
    Ok(ClassList { entries, reading: "It has a name on each line.".into() })
}

fn check(entries: &[Entry]) -> Result<(), Unreadable> {
    if entries.is_empty() {
        return refuse(1, "there is no student in this list");
    }
    if let Some(extra) = entries.get(MAX_STUDENTS) {
        return refuse(
            extra.line,
            format!("a roster holds {} students at most", text::grouped(MAX_STUDENTS as u64)),
        );
    }
    let mut lines_of_ids = HashMap::new();
    for Entry { line, id, name, section } in entries {
        if [id, name, section].iter().any(|cell| cell.chars().count() > MAX_CELL_CHARS) {
            return refuse(*line, format!("a name, an id or a section has over {MAX_CELL_CHARS} characters"));
        }
        if !name.contains(char::is_alphabetic) {
            return refuse(*line, format!("{} is no name", text::quote(name)));
        }
        if let Some(earlier) = lines_of_ids.insert(id, line)
            && !id.is_empty()
        {
            return refuse(*line, format!("the id {} is on line {earlier} too", text::quote(id)));
        }
    }
    Ok(())
}

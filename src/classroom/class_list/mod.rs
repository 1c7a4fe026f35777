//! Reads a class list as teachers have it: a gradebook's export, a spreadsheet, or a name or an address on each line.

mod addresses;
mod columns;
mod hall_name;
mod rows;
#[cfg(test)]
mod tests;
mod workbook;

use crate::text::{Wording, advised};
use std::{cmp::Reverse, collections::HashMap};

pub use columns::ColumnChoice;
use columns::{Columns, position_of};
pub use hall_name::{bot_name, hall_name, name_key};
use rows::Row;

use crate::text;

pub const MAX_STUDENTS: usize = 5000;
const MAX_CELL_CHARS: usize = 200;
/// A header may have a title and a few notes above it.
const LINES_ABOVE_HEADER: usize = 20;
/// Rows of a gradebook that stand where a name would.
const ABOUT_THE_MARKS: [&str; 3] = ["points possible", "total", "average"];
/// The student whom Canvas adds for "Student View".
const TEST_STUDENT: &str = "test student";
const MAX_HEADINGS: usize = 256;
const HEADINGS_SHOWN: usize = 12;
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
    /// The same as a choice, if it is a sheet.
    pub columns: Option<ColumnChoice>,
}

impl ClassList {
    /// For the rows that name none.
    pub fn put_in_section(&mut self, section: &str) {
        for entry in self.entries.iter_mut().filter(|entry| entry.section.is_empty()) {
            entry.section = section.chars().take(MAX_CELL_CHARS).collect();
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct Unreadable {
    line: u64,
    cause: Wording,
}

impl Unreadable {
    /// For somebody who has no command line.
    pub fn without_advice(&self) -> String {
        format!("Line {}: {}.", self.line, self.cause.without_advice().trim_end_matches('.'))
    }
}

fn refuse<T>(line: u64, cause: impl Into<Wording>) -> Result<T, Unreadable> {
    Err(Unreadable { line, cause: cause.into() })
}

pub fn read(bytes: &[u8], choice: &ColumnChoice) -> Result<ClassList, Unreadable> {
    let mut list =
        if workbook::is_workbook(bytes) { read_workbook(bytes, choice)? } else { read_text(bytes, choice)? };
    if choice.id.as_deref() == Some("") {
        for entry in &mut list.entries {
            entry.id.clear();
        }
    }
    check(&list.entries)?;
    Ok(list)
}

/// The cells of the header, or of the row that is most like one.
pub fn headings(bytes: &[u8], choice: &ColumnChoice) -> Vec<String> {
    let sheets = if workbook::is_workbook(bytes) {
        workbook::read(bytes).unwrap_or_default()
    } else {
        let source =
            Some(text::decode_file(bytes)).filter(|source| !source.contains('\0')).unwrap_or_default();
        SEPARATORS.map(|separator| rows::from_text(&source, separator)).into()
    };
    let mut widest: &[String] = &[];
    for rows in &sheets {
        let first_of_widest =
            || rows.iter().take(LINES_ABOVE_HEADER).min_by_key(|row| Reverse(row.cells.len()));
        let header = find_header(rows, choice).map(|(_, index)| &rows[index]).or_else(first_of_widest);
        if let Some(header) = header.filter(|header| header.cells.len() > widest.len()) {
            widest = &header.cells;
        }
    }
    widest.iter().filter(|heading| !heading.is_empty()).take(MAX_HEADINGS).cloned().collect()
}

/// The columns, and the index of their row. A title above the header may be a word such as Student.
fn find_header(rows: &[Row], choice: &ColumnChoice) -> Option<(Columns, usize)> {
    let headers = rows.iter().take(LINES_ABOVE_HEADER).enumerate();
    let headers = headers.filter_map(|(index, row)| Some((Columns::find(&row.cells, choice)?, index)));
    headers.min_by_key(|(columns, _)| Reverse(columns.used().len()))
}

fn read_text(bytes: &[u8], choice: &ColumnChoice) -> Result<ClassList, Unreadable> {
    let source = text::decode_file(bytes);
    if source.contains('\0') {
        return refuse(1, "this is not text. Save the sheet as CSV, .xlsx or .ods.");
    }
    let readings = SEPARATORS.map(|separator| rows::from_text(&source, separator));
    let sheets = readings.iter().filter_map(|rows| Some((find_header(rows, choice)?, rows)));
    let lines = (1..).zip(source.lines().map(String::from));
    match sheets.max_by_key(|((columns, _), _)| columns.width()) {
        Some(((columns, header), rows)) if columns.width() > 1 => {
            read_sheet(&columns, &rows[header], &rows[header + 1..])
        }
        Some(((_, header), rows)) => read_names(lines.skip(rows[header].line as usize)),
        None => {
            check_choice(&readings, choice)?;
            read_names(lines)
        }
    }
}

/// The first sheet that has a header, or else the first that has anything.
fn read_workbook(bytes: &[u8], choice: &ColumnChoice) -> Result<ClassList, Unreadable> {
    let mut sheets = workbook::read(bytes).or_else(|cause| {
        refuse(
            1,
            format!(
                "this is not text, and no .xlsx or .ods sheet ({}). Save it as one of those, or as CSV.",
                text::clean(&cause.to_string())
            ),
        )
    })?;
    sheets.retain(|rows| !rows.is_empty());
    let others = match sheets.len() {
        0 | 1 => String::new(),
        count => format!(
            " The file has {count} sheets, and only one was read. Save each other one that you need as a file of its own."
        ),
    };
    for rows in &mut sheets {
        let Some((columns, header)) = find_header(rows, choice) else { continue };
        // Here a cell beyond the header is a note, and no sign of a stray comma.
        for row in rows.iter_mut() {
            row.cells.truncate(columns.width());
        }
        let list = read_sheet(&columns, &rows[header], &rows[header + 1..])?;
        return Ok(ClassList { reading: list.reading + &others, ..list });
    }
    check_choice(&sheets, choice)?;
    let list = read_names(sheets.iter().take(1).flatten().map(|row| (row.line, row.cells.join("\t"))))?;
    Ok(ClassList { reading: list.reading + &others, ..list })
}

/// For a file in which no header was found.
fn check_choice(sheets: &[Vec<Row>], choice: &ColumnChoice) -> Result<(), Unreadable> {
    let found =
        |row: &Row| choice.headings().filter(|heading| position_of(&row.cells, heading).is_some()).count();
    let candidates = sheets.iter().flat_map(|rows| rows.iter().take(LINES_ABOVE_HEADER));
    let Some(likeliest) = candidates.min_by_key(|row| Reverse((found(row), row.cells.len()))) else {
        return Ok(());
    };
    let Some(missing) = choice.headings().find(|heading| position_of(&likeliest.cells, heading).is_none())
    else {
        return Ok(());
    };
    let headings: Vec<String> =
        likeliest.cells.iter().take(HEADINGS_SHOWN).map(|heading| text::quote(heading)).collect();
    refuse(
        likeliest.line,
        format!("no column is called {}. It has {}.", text::quote(missing), headings.join(", ")),
    )
}

fn read_sheet(columns: &Columns, header: &Row, rows: &[Row]) -> Result<ClassList, Unreadable> {
    let mut entries = Vec::new();
    let mut left_out = "";
    let first = if columns.no_header { Some(header) } else { None };
    for row in first.into_iter().chain(rows.iter().filter(|row| row.cells != header.cells)) {
        let name = columns.name(&row.cells);
        let id = columns.id(&row.cells);
        let section = columns.section(&row.cells);
        let label = text::fold(name.trim_end_matches(|c: char| !c.is_alphabetic()));
        if id.is_empty() && (name.is_empty() || ABOUT_THE_MARKS.contains(&label.as_str())) {
            continue;
        }
        if name_key(&name) == TEST_STUDENT {
            left_out = " The test student was left out.";
            continue;
        }
        if row.runs_over_lines.iter().any(|column| columns.used().contains(column)) {
            return refuse(row.line, "a quotation mark is not closed, or a cell has a line break in it");
        }
        if row.cells.len() > columns.width() && !columns.no_header {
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
    Ok(ClassList { entries, reading: columns.describe() + left_out, columns: Some(columns.choice()) })
}

/// Each line is `Sam Lee`, `Lee, Sam`, or email addresses.
fn read_names(lines: impl Iterator<Item = (u64, String)>) -> Result<ClassList, Unreadable> {
    let mut entries = Vec::new();
    let mut reading = "It has a name on each line.";
    for (line, typed) in lines {
        if typed.contains('@')
            && let Some(found) = addresses::read_line(&typed)
        {
            entries.extend(found.into_iter().map(|(name, id)| Entry {
                line,
                id,
                name,
                section: String::new(),
            }));
            reading = "It has email addresses, which are used as the ids.";
            continue;
        }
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
            let cause = advised(
                "this is more than a name, and no header was found that has name, or first name and last name.",
                "For other headings, add them as in: --columns name=Given+Family,id=Number",
            );
            return refuse(line, cause);
        }
        if !text::clean(name).is_empty() {
            entries.push(Entry { line, id: String::new(), name: text::clean(name), section: String::new() });
        }
    }
    Ok(ClassList { entries, reading: reading.into(), columns: None })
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

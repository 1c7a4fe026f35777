//! Reads a class list in which each line is `Sam Lee`, `Lee, Sam`, or email addresses.

use super::{
    addresses,
    list::{ClassList, Entry},
};
use crate::{
    sheets::{SheetError, Table, people},
    text::{self, advised},
};

pub fn read(table: &Table, has_a_header: bool) -> Result<ClassList, SheetError> {
    let rows = if has_a_header { table.body() } else { table.rows() };
    let lines: Vec<String> = rows.iter().map(|row| table.line_of(row)).collect();
    // A line such as `CS 5, Fall 2026` is a title if it stands above names that have no digits.
    let has_a_digit = |line: &String| line.contains(char::is_numeric) && !line.contains('@');
    let leading = lines.iter().take_while(|line| has_a_digit(line)).count();
    let are_titles = leading * 2 < lines.len() && !lines[leading..].iter().any(has_a_digit);

    let has_a_plain_line = lines.iter().any(|line| name_in(line).is_some() || line.contains('@'));

    let mut list = ClassList::default();
    let mut left_out = Vec::new();
    let mut reading = "It has a name on each line.";
    for (index, (row, typed)) in rows.iter().zip(&lines).enumerate() {
        let entry = |name, id| Entry { line: row.line, id, name, section: String::new() };
        // If every line has columns, a word such as `Science` in one of them does not make it a title.
        if (are_titles && index < leading)
            || (has_a_plain_line && people::is_no_name(typed))
            || (has_a_header && row.repeats(table.header()))
        {
            left_out.push(typed.clone());
        } else if let Some(found) = addresses::read_line(typed).filter(|found| !found.is_empty()) {
            for (name, address) in found {
                list.add(entry(name, address))?;
            }
            reading = "It has email addresses, which are used as the ids.";
        } else if let Some(name) = name_in(typed) {
            list.add(entry(name, String::new()))?;
        } else {
            let cause = advised(
                "this is more than a name, and no heading that is known here says where the name is.",
                "Name the headings, as in: --columns name=Given+Family,id=Number",
            );
            return Err(SheetError::at(row.line, cause));
        }
    }
    let mut reading = reading.to_owned();
    if let Some(first) = list.entries.first().filter(|it| it.id.is_empty() && !has_a_header) {
        reading += &format!(" The first student is {}.", text::quote(&first.name));
    }
    list.describe(&reading, &left_out);
    Ok(list)
}

/// Gives `None` if the line has columns.
fn name_in(line: &str) -> Option<String> {
    let typed = line.trim_matches(|c: char| c.is_whitespace() || ",;|".contains(c));
    let unquoted =
        typed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|it| !it.contains('"'));
    let name = unquoted.unwrap_or(typed);
    let has_columns = match name.split_once(',') {
        Some((_, given)) if unquoted.is_none() => {
            !given.starts_with(char::is_whitespace) || given.contains(',') || given.contains(char::is_numeric)
        }
        Some(_) | None => false,
    };
    if has_columns || name.contains([';', '\t', '|', '@']) { None } else { Some(text::clean(name)) }
}

//! Reads a class list in which each line is `Sam Lee`, `Lee, Sam`, or email addresses.

use std::ops::RangeInclusive;

use super::{
    addresses,
    list::{ClassList, Entry},
};
use crate::{
    sheets::{SheetError, Table, people},
    text::{self, advised},
};

const MIN_ID_DIGITS: usize = 4;
const YEARS: RangeInclusive<u32> = 1990..=2099;

pub fn read(table: &Table, has_a_header: bool) -> Result<ClassList, SheetError> {
    let rows = if has_a_header { table.body() } else { table.rows() };
    let lines: Vec<String> = rows.iter().map(|row| without_marker(&table.line_of(row)).into()).collect();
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
            let (name, id) = split_id(&name);
            list.add(entry(name, id))?;
        } else {
            let cause = advised(
                "this is more than a name, and no heading that is known here says where the name is.",
                "Put a line of headings above the students, or name those that it has, as in: --columns name=Given+Family,id=Number",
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

/// Takes off the `1.`, `2)` or bullet that a word processor puts before each item of a list.
fn without_marker(line: &str) -> &str {
    let Some((marker, rest)) = line.trim_start().split_once(char::is_whitespace) else { return line };
    let is_a_number = marker.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u16>().is_ok());
    if is_a_number || ["•", "·", "◦", "-", "–", "*"].contains(&marker) { rest } else { line }
}

/// Parts `0042 Sam Lee` or `Sam Lee (0042)` into the name and the id, which is empty if the line has none.
fn split_id(line: &str) -> (String, String) {
    let last_first = line.rsplit_once(' ').map(|(name, word)| (word, name));
    for (word, name) in line.split_once(' ').into_iter().chain(last_first) {
        let id = word.trim_matches(['(', ')', '[', ']']);
        let is_a_year = id.parse().is_ok_and(|year| YEARS.contains(&year));
        if id.matches(char::is_numeric).count() >= MIN_ID_DIGITS && !is_a_year {
            return (name.trim_matches([' ', '-', '–']).into(), id.into());
        }
    }
    (line.into(), String::new())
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

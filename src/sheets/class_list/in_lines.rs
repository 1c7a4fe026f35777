//! Reads a class list in which each line is `Sam Lee`, `Lee, Sam`, or email addresses.

use super::{
    addresses,
    list::{ClassList, Entry},
};
use crate::{
    sheets::{SheetError, Table, people},
    text::{self, advised},
};

/// With this many whole names below it, a first line of one word may well be a heading.
const NAMES_THAT_CAST_DOUBT: usize = 3;
const MAX_TITLE_LINES: usize = 3;

pub fn read(table: &Table, has_a_header: bool, starts_with_a_student: bool) -> Result<ClassList, SheetError> {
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
        let line = text::quote(&first.name);
        if !starts_with_a_student && starts_in_doubt(&list.entries) {
            let cause = format!(
                "{line} may be a heading or a student. Put the line \"Name\" above the first student."
            );
            return Err(SheetError::at(first.line, advised(cause, format!("Or add --columns name={line}."))));
        }
        reading += &format!(" The first student is {line}.");
    }
    list.describe(&reading, &left_out);
    Ok(list)
}

/// Says whether the start of a list differs from the rest: by one word above whole names, or by a gap below it.
fn starts_in_doubt(entries: &[Entry]) -> bool {
    let [first, rest @ ..] = entries else { return false };
    let whole_names = rest.iter().filter(|other| other.name.contains(' ') || !other.id.is_empty()).count();
    let is_one_word = !first.name.contains(' ') && whole_names * 10 >= rest.len() * 9;

    // Blank lines also part groups, but those are of much the same size.
    let mut blocks = entries.chunk_by(|upper, lower| lower.line <= upper.line + 1).map(<[Entry]>::len);
    let (first_block, longest_other) = (blocks.next().unwrap_or(0), blocks.max().unwrap_or(0));
    let stands_apart = first_block <= MAX_TITLE_LINES && longest_other > first_block + 1;

    stands_apart || (is_one_word && rest.len() >= NAMES_THAT_CAST_DOUBT)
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

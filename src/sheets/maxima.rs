//! Finds what the marks in a column are out of, wherever the table says so.

use std::ops::RangeInclusive;

use super::{
    Row, Table, headings,
    people::{self, PeopleColumns, RowKind},
};
use crate::text;

/// A label such as `Total` or `Max` may also mean a sum or a student, so it alone does not prove a maximum.
const UNCLEAR_LABELS: [&str; 5] = ["total", "totalmarks", "totalpoints", "points", "max"];
/// In a heading's brackets, a lower number counts the labs, and a higher one is a year or a course system's id.
const BRACKETED_MAXIMA: RangeInclusive<f64> = 5.0..=200.0;

/// Gives the row that says what each column is out of. Without a clear label, it must be above the students.
pub fn points_row(table: &Table) -> Option<&Row> {
    let people = PeopleColumns::find(table.header());
    let mut rows = table.body().iter().chain(table.titles());
    if let Some(row) = rows.find(|row| people.kind_of(row) == RowKind::Points) {
        return Some(row);
    }
    for row in table.body() {
        let kind = people.kind_of(row);
        let is_labelled = is_unclear(&people.name_in(row)) && people.identifier_in(row).is_none();
        if (kind == RowKind::Nobody || is_labelled) && row.cells().any(|cell| figure(table, cell).is_some()) {
            return Some(row);
        }
        if kind == RowKind::Student {
            break;
        }
    }
    None
}

/// Gives a column's maximum from its heading, from the row of points, or from a column of maxima beside it.
pub fn of_column(table: &Table, column: usize, points_row: Option<&Row>) -> Option<f64> {
    let heading = table.header().cell(column);
    if headings::is_a_percentage(heading) {
        return Some(100.0);
    }
    if let Some((_, maximum)) = headings::split_maximum(heading) {
        return table.number(maximum);
    }
    if let Some(row) = points_row {
        return figure(table, row.cell(column));
    }
    if are_in(table, column + 1) {
        return numbers_in(table, column + 1).next();
    }
    let maximum = table.number(headings::bracketed_number(heading)?)?;
    let holds_every_mark = numbers_in(table, column).all(|mark| mark <= maximum);
    Some(maximum).filter(|_| BRACKETED_MAXIMA.contains(&maximum) && holds_every_mark)
}

/// Says whether a column has a heading such as `Max points`, or is a `Total` that is the same for everyone.
pub fn are_in(table: &Table, column: usize) -> bool {
    let heading = table.header().cell(column);
    if !is_unclear(heading) {
        return people::is_about_points(heading);
    }
    let numbers: Vec<f64> = numbers_in(table, column).collect();
    numbers.len() > 1 && numbers.iter().all(|&number| number > 0.0 && number == numbers[0])
}

fn is_unclear(label: &str) -> bool {
    UNCLEAR_LABELS.contains(&text::plain(&text::shorten(label)).as_str())
}

/// Reads `20`, `/20` or `20 pts`.
fn figure(table: &Table, cell: &str) -> Option<f64> {
    table.number(cell.trim_start_matches('/').trim_end_matches(char::is_alphabetic))
}

fn numbers_in(table: &Table, column: usize) -> impl Iterator<Item = f64> {
    table.body().iter().filter_map(move |row| table.number(row.cell(column)))
}

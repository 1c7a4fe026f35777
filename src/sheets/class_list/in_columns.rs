//! Reads a class list that has columns.

use super::{
    addresses,
    choice::ColumnChoice,
    list::{ClassList, Entry},
};
use crate::{
    sheets::{
        Row, SheetError, Table,
        headings::{self, Role},
        people::{PeopleColumns, RowKind, bare_id},
    },
    text::{self, advised},
};

/// Gives the columns that the teacher has chosen, or else those that the headings stand for.
pub fn choose(table: &Table, choice: &ColumnChoice) -> Result<PeopleColumns, SheetError> {
    let header = table.header();
    let column_called = |heading: &String| {
        header
            .column_called(heading)
            .ok_or_else(|| SheetError::at(header.line, table.missing_column(heading)))
    };
    let mut columns = if choice.no_header { PeopleColumns::default() } else { PeopleColumns::find(header) };
    if let Some(headings) = &choice.name {
        columns.name = headings.iter().map(column_called).collect::<Result<_, _>>()?;
    }
    // Names are made from addresses only where no other column could hold the real ones.
    let is_understood = |heading: &str| heading.is_empty() || headings::meaning(heading).is_some();
    if columns.name.is_empty() && header.cells().all(is_understood) {
        columns.name.extend(columns.email);
    }
    if columns.id.is_none() && columns.name.first() == columns.email.as_ref() {
        columns.id = columns.email;
    }
    for (found, chosen) in [(&mut columns.id, &choice.id), (&mut columns.section, &choice.section)] {
        match chosen {
            Some(heading) if heading.is_empty() => *found = None,
            Some(heading) => *found = Some(column_called(heading)?),
            None => {}
        }
    }
    columns.identifiers.splice(..0, columns.id);
    if choice.name.is_none() {
        check_name_is_whole(table, &columns)?;
    }
    Ok(columns)
}

pub fn read(table: &Table, columns: &PeopleColumns, no_header: bool) -> Result<ClassList, SheetError> {
    let header = table.header();
    let used: Vec<usize> = columns.name.iter().copied().chain(columns.id).chain(columns.section).collect();
    check_is_one_list(table, columns)?;
    let mut list = ClassList::default();
    let mut left_out = Vec::new();
    let (mut section, mut last_line_of_section) = ("", 0);
    for row in if no_header { table.rows() } else { table.body() } {
        let (name, id) = (columns.name_in(row), columns.id.map_or("", |column| bare_id(row.cell(column))));
        if let Some(column) = columns.section.filter(|_| row.line > last_line_of_section) {
            (section, last_line_of_section) = (row.cell(column), row.last_line_of(column));
        }
        if !no_header && row.repeats(header) {
            continue;
        }
        match columns.kind_of(row) {
            RowKind::Student if !name.is_empty() || !id.is_empty() => {}
            RowKind::Student | RowKind::Points | RowKind::Nobody => continue,
            RowKind::Other => {
                left_out.push(if name.contains(char::is_alphabetic) { name } else { row.cell(0).into() });
                continue;
            }
        }
        let cause = if used.iter().any(|&column| table.has_a_line_break(row, column)) {
            "a quotation mark is not closed, or a cell has a line break in it".into()
        } else if !no_header && table.is_longer_than_the_header(row) {
            let (cells, width) = (row.width(), header.width());
            format!("it has {cells} cells, and the header {width}. Put a name that has a comma in quotes.")
        } else if name.is_empty() {
            format!("the student with the id {} has no name", text::quote(id))
        } else {
            let name = addresses::plain_address(&name).map_or(name, |address| addresses::name_in(&address));
            list.add(Entry { line: row.line, id: id.into(), name, section: section.into() })?;
            continue;
        };
        return Err(SheetError::at(row.line, cause));
    }
    let heading = |column: Option<usize>| column.map_or("", |column| header.cell(column));
    let shown =
        |column: Option<usize>| column.map_or("none".into(), |column| text::quote(header.cell(column)));
    let name: Vec<String> = columns.name.iter().map(|&column| shown(Some(column))).collect();
    let (name, id, section) = (name.join(" and "), shown(columns.id), shown(columns.section));
    list.describe(
        &format!("Columns used: {name} for the name, {id} for the id, {section} for the section."),
        &left_out,
    );
    list.columns = Some(ColumnChoice {
        name: Some(columns.name.iter().map(|&column| header.cell(column).into()).collect()),
        id: Some(heading(columns.id).into()),
        section: Some(heading(columns.section).into()),
        no_header,
    });
    Ok(list)
}

/// Refuses a sheet with two lists side by side, since only the first would be read.
fn check_is_one_list(table: &Table, columns: &PeopleColumns) -> Result<(), SheetError> {
    let header = table.header();
    let Some(&first) = columns.name.first() else { return Ok(()) };
    let wanted = text::plain(header.cell(first));
    let mut others = (0..header.width()).filter(|column| !columns.name.contains(column));
    let Some(second) = others.find(|&column| text::plain(header.cell(column)) == wanted) else {
        return Ok(());
    };
    if table.body().iter().all(|row| ["", row.cell(first)].contains(&row.cell(second))) {
        return Ok(());
    }
    let heading = text::quote(header.cell(first));
    let cause =
        format!("two columns are called {heading}. Put all students below each other, or delete one column.");
    Err(SheetError::at(header.line, cause))
}

/// Refuses a name whose other half seems to be in a column that has no heading, or one that is not known.
fn check_name_is_whole(table: &Table, columns: &PeopleColumns) -> Result<(), SheetError> {
    let (header, body) = (table.header(), table.body());
    let [name] = columns.name[..] else { return Ok(()) };
    let may_hold_the_rest = |column: usize| {
        let is_parted = |row: &&Row| {
            let rest = row.cell(column);
            !row.cell(name).contains(' ')
                && rest.starts_with(char::is_alphabetic)
                && !rest.contains(|c: char| c.is_numeric() || c == '@')
        };
        body.iter().filter(is_parted).count() * 2 > body.len()
    };
    if let Some((Role::FamilyName, _)) = headings::meaning(header.cell(name)) {
        let is_unknown = |&column: &usize| {
            !header.cell(column).is_empty() && headings::meaning(header.cell(column)).is_none()
        };
        let mut nearby = (name.saturating_sub(2)..=name + 2).filter(is_unknown);
        if let Some(other) = nearby.find(|&column| may_hold_the_rest(column)) {
            let (given, family) = (header.cell(other), header.cell(name));
            let cause = format!("{} may hold the rest of the name.", text::quote(given));
            let advice =
                format!("Name its columns, as in: --columns \"name={}+{family}\"", text::shorten(given));
            return Err(SheetError::at(header.line, advised(cause, advice)));
        }
    }
    // In text, a cell beyond the header is the rest of a line such as `Lee, Sam`.
    let has_no_heading =
        header.cell(name + 1).is_empty() && (table.is_a_workbook() || name + 1 < header.width());
    if !has_no_heading || !may_hold_the_rest(name + 1) {
        return Ok(());
    }
    let cause = format!(
        "the column after {} has no heading, and may hold the rest of the name. Give it one, or call the two \
         \"First name\" and \"Last name\".",
        text::quote(header.cell(name))
    );
    Err(SheetError::at(header.line, cause))
}

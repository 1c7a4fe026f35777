//! A course system's export: which system wrote it, and who its students are.

use super::{marks::CourseSystem, names::Name};
use crate::{
    sheets::{
        Row, Table, maxima,
        people::{PeopleColumns, RowKind},
    },
    text,
};

/// Where the headings are not understood, the name and the id are looked for in this many columns.
pub const FIRST_COLUMNS: usize = 6;

pub struct Student<'a> {
    pub row: &'a Row,
    /// There is more than one only where the headings do not say which columns are the name.
    pub names: Vec<Name>,
    /// The name and the id, for a message.
    pub shown: String,
}

pub struct Export<'a> {
    pub table: &'a Table,
    pub people: PeopleColumns,
    pub students: Vec<Student<'a>>,
    /// The row that says what each column is out of.
    pub points_row: Option<&'a Row>,
    /// Canvas's export and Moodle's worksheet have the ids that are in that system's downloads, in this column.
    pub own_ids: Option<(CourseSystem, usize)>,
    lock_column: Option<usize>,
}

impl<'a> Export<'a> {
    pub fn new(table: &'a Table) -> Self {
        let header = table.header();
        let people = PeopleColumns::find(header);
        let mut students = Vec::new();
        for row in table.body().iter().filter(|row| !row.repeats(header)) {
            match people.kind_of(row) {
                RowKind::Student => students.push(student(row, &people)),
                RowKind::Points | RowKind::Other | RowKind::Nobody => {}
            }
        }
        let first: Vec<String> = header.cells().take(3).map(text::plain).collect();
        let first: Vec<&str> = first.iter().map(String::as_str).collect();
        let are_participants = students.iter().all(|student| participant(student.row.cell(0)).is_some());
        let own_ids = match first[..] {
            ["student", "id", ..] => Some((CourseSystem::Canvas, 1)),
            ["lastname", "firstname", "id"] => Some((CourseSystem::Canvas, 2)),
            _ if are_participants && !students.is_empty() => Some((CourseSystem::Moodle, 0)),
            _ => None,
        };
        Self {
            table,
            people,
            students,
            points_row: maxima::points_row(table),
            own_ids,
            lock_column: header.column_called("Grade can be changed"),
        }
    }

    /// Under blind marking, a Moodle worksheet has its status where the name would be.
    pub fn hides_names(&self) -> bool {
        self.people.name.is_empty() && text::plain(self.table.header().cell(1)).starts_with("stat")
    }

    /// Says whether a Moodle worksheet has locked this student's grade, so that an upload would not change it.
    pub fn is_locked(&self, student: &Student) -> bool {
        self.lock_column.is_some_and(|column| text::plain(student.row.cell(column)) == "no")
    }

    pub fn is_from(&self, system: CourseSystem) -> bool {
        self.own_ids.is_some_and(|(own, _)| own == system)
    }
}

/// Parts Moodle's `Participant 5512`, in any language, into its word and its number.
pub fn participant(cell: &str) -> Option<(&str, &str)> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell[word.len()..];
    // A user name such as `slee2` has no capital, and an id such as `CS2026` has only capitals.
    let is_a_word = word.ends_with(' ')
        || !word.is_ascii()
        || (word.len() >= 8 && word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase));
    let is_a_name = text::plain(word) == "student";
    if is_a_word && !is_a_name && !number.is_empty() && !word.contains(char::is_numeric) {
        Some((word, number))
    } else {
        None
    }
}

fn student<'a>(row: &'a Row, people: &PeopleColumns) -> Student<'a> {
    if people.name.is_empty() {
        // In a language that is not known here, the name is one of the first cells, or two side by side.
        let is_a_name = |cell: &&str| cell.contains(char::is_alphabetic) && !cell.contains('@');
        let first: Vec<&str> = row.cells().take(FIRST_COLUMNS).collect();
        let pairs = first.windows(2).filter(|pair| pair.iter().all(is_a_name)).map(|pair| pair.join(" "));
        let whole = first.iter().filter(|cell| cell.contains(' ')).map(|cell| cell.to_string());
        let names = whole.chain(pairs).map(|name| Name::new(&name)).collect();
        return Student { row, names, shown: format!("{} {}", row.cell(0), row.cell(1)).trim().into() };
    }
    let name = people.name_in(row);
    let shown = people.identifier_in(row).map_or(name.clone(), |id| format!("{name} ({id})"));
    Student { row, names: vec![Name::new(&name)], shown }
}

//! Which columns of a table say who a student is, and which of its rows are students.

use super::{
    headings::{self, Role},
    row::{PEOPLE_COLUMNS, Row},
};
use crate::text;

/// What stands in place of a name in the row that says what each column is out of.
const POINTS_LABELS: &str = "pointspossible possiblepoints points maxpoints maximumpoints maximum maxmarks \
    maximummarks maxscore maximumscore maxgrade maximumgrade outof moglichepunkte punktemoglich maxpunkte pointspossibles puntosposibles \
    marksavailable bareme mogelijkepunten punkte puntos punten";
/// A line with any of these words is a title or a summary.
const NO_NAME_WORDS: &str = "totals average class section roster names students participants attendance gradebook \
    semester avg highest lowest minimum stdev deviation deadline programming computing computer introduction intro \
    science university instructor posting printed exported generated structures algorithms software engineering \
    fundamentals foundations principles systems mathematics intelligence informatics informatik programmierung \
    programmation programacion programmeren solving oriented development department lecture tutorial seminar \
    workshop waitlist enrolled enrolment enrollment withdrawn dropped auditors team signature weighting \
    moyenne durchschnitt mittelwert gemiddelde promedio anzahl summe gesamt totaal";
/// A title or a summary may have one of these words, and otherwise only numbers, letters and [`TITLE_FILLERS`].
const TITLE_WORDS: &str = "total mean median course group lab list term period std due monday tuesday wednesday \
    thursday friday python java data maths math adds additions notes weight males females boys girls";
const TITLE_FILLERS: &str = "dev standard date score student number count overall of the for and spring summer fall \
    autumn winter morning afternoon evening late first year basics advanced discrete am pm uhr marks points";

const MISSING_IDS: &str = "n/a n.a. - -- ? none null tbd unknown";

/// A person is no student if their role has one of these words, and not the word `student`.
const STAFF_WORDS: &str = "teacher instructor lecturer tutor ta assistant grader manager designer observer trainer \
    docent profesor enseignant";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RowKind {
    Student,
    /// It says what each column is out of.
    Points,
    /// It is a title, a total, one of the staff, or the student whom a course system adds for its preview.
    Other,
    /// It has neither a name nor an id.
    Nobody,
}

#[derive(Debug, Clone, Default)]
pub struct PeopleColumns {
    /// The name is in one column, or in its parts from the given name on. It is empty if no heading says where.
    pub name: Vec<usize>,
    pub id: Option<usize>,
    pub email: Option<usize>,
    pub section: Option<usize>,
    capacity: Option<usize>,
    /// Every column that tells students apart, with the likeliest id first.
    pub identifiers: Vec<usize>,
}

impl PeopleColumns {
    pub fn find(header: &Row) -> Self {
        let mut known: Vec<(usize, Role, usize)> = Vec::new();
        for (column, heading) in header.cells().enumerate().take(PEOPLE_COLUMNS) {
            if let Some((role, rank)) = headings::meaning(heading) {
                known.push((rank, role, column));
            }
        }
        known.sort_by_key(|&(rank, ..)| rank);
        let all = |wanted: Role| known.iter().filter(move |it| it.1 == wanted).map(|it| it.2);
        let best = |role: Role| all(role).next();
        // Beside one part of a name, a column that is called just "name" has the other part.
        let other_part = all(Role::WholeName)
            .find(|&column| ["name", "naam", "preferredname"].contains(&&*text::plain(header.cell(column))));
        let name = match (best(Role::GivenName), best(Role::FamilyName), other_part) {
            (Some(given), Some(family), _)
            | (None, Some(family), Some(given))
            | (Some(given), None, Some(family)) => {
                let parts = [Some(given), best(Role::NameInfix), Some(family), best(Role::SecondFamilyName)];
                parts.into_iter().flatten().collect()
            }
            (given, family, _) => Vec::from_iter(best(Role::WholeName).or(given).or(family)),
        };
        Self {
            name,
            id: best(Role::Id),
            email: best(Role::Email),
            section: best(Role::Section),
            capacity: best(Role::Capacity),
            identifiers: all(Role::Id).chain(all(Role::Login)).chain(all(Role::Email)).collect(),
        }
    }

    pub fn name_in(&self, row: &Row) -> String {
        let parts: Vec<&str> =
            self.name.iter().map(|&column| row.cell(column)).filter(|part| !part.is_empty()).collect();
        parts.join(" ")
    }

    /// Gives the first id or user name that the row has.
    pub fn identifier_in<'a>(&self, row: &'a Row) -> Option<&'a str> {
        self.identifiers.iter().map(|&column| row.cell(column)).find(|cell| !cell.is_empty())
    }

    pub fn kind_of(&self, row: &Row) -> RowKind {
        let name = if self.name.is_empty() { row.cell(0).into() } else { self.name_in(row) };
        let identifier = self.identifier_in(row);
        let is_staff = self.capacity.is_some_and(|column| is_staff(row.cell(column)));
        let has_no_number = !identifier.is_some_and(|id| id.contains(char::is_numeric));
        let has_headings = has_no_number
            && !self.name.is_empty()
            && self.name.iter().all(|&column| is_a_heading(row.cell(column)));
        // A summary may have its figure in a column of the name.
        let has_a_figure = self.name.iter().any(|&column| row.cell(column).parse::<u32>().is_ok());
        let is_a_summary = has_no_number
            && has_a_figure
            && identifier.map_or(name.contains(char::is_alphabetic), is_a_title);
        if is_the_test_student(&name) || is_staff || has_headings || is_a_summary {
            return RowKind::Other;
        }
        // A label stands where the name or the id would, and the other of the two is then empty.
        let label = match identifier {
            None if name.is_empty() => row.cell(0),
            None => &name,
            Some(identifier) if name.is_empty() || name == identifier => identifier,
            // A figure beside a label such as `Number of students` may stand in the column of ids.
            Some(_)
                if name.split(' ').filter(|word| word.len() > 2).count() > 1
                    && has_only_title_words(&name) =>
            {
                &name
            }
            Some(_) => return RowKind::Student,
        };
        if is_about_points(label) {
            RowKind::Points
        } else if is_a_title(label) {
            RowKind::Other
        } else if name.is_empty() && identifier.is_none() {
            RowKind::Nobody
        } else {
            RowKind::Student
        }
    }
}

/// Says whether a line of a plain list is a heading, a title or a label.
pub fn is_no_name(line: &str) -> bool {
    is_the_test_student(line) || is_about_points(line) || is_a_title(line) || is_a_heading(line)
}

/// A remark below a heading, such as `(last, first)`, counts as one too.
fn is_a_heading(cell: &str) -> bool {
    headings::meaning(cell).is_some() || (cell.starts_with('(') && cell.find(')') == Some(cell.len() - 1))
}

fn is_the_test_student(name: &str) -> bool {
    text::name_words(&text::shorten(name)) == ["student", "test"] || name.contains("_PreviewUser")
}

fn is_staff(role: &str) -> bool {
    let words = text::words(&text::shorten(role));
    words.iter().any(|word| is_in(STAFF_WORDS, word)) && !words.iter().any(|word| word == "student")
}

pub fn is_about_points(label: &str) -> bool {
    is_in(POINTS_LABELS, &text::plain(&text::shorten(label)))
}

/// Tells `Class list`, `Group A` and `Course: CS 5` from a name such as `Franz List`.
fn is_a_title(line: &str) -> bool {
    let words = text::words(&text::shorten(line));
    let numbers = words.iter().filter(|word| word.chars().all(char::is_numeric)).count();
    let is_no_name = words.iter().any(|word| is_in(NO_NAME_WORDS, word))
        || (numbers > 1 && line.contains(' '))
        || line.contains(':')
        || line.starts_with("sep=");
    !line.contains('@') && (is_no_name || has_only_title_words(line))
}

fn has_only_title_words(line: &str) -> bool {
    let words = text::words(&text::shorten(line));
    let is_a_title_word = |word: &String| is_in(TITLE_WORDS, word) || is_in(NO_NAME_WORDS, word);
    let is_a_filler =
        |word: &String| is_in(TITLE_FILLERS, word) || word.len() == 1 || word.contains(char::is_numeric);
    words.iter().any(is_a_title_word) && words.iter().all(|word| is_a_title_word(word) || is_a_filler(word))
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

/// Takes off Brightspace's `#`, and the marks that keep a spreadsheet from dropping leading zeros.
/// What stands in for a missing id gives an empty one.
pub fn bare_id(cell: &str) -> &str {
    let id = cell.trim_start_matches(['#', '\'', '=']).trim_matches('"').trim();
    if is_in(MISSING_IDS, &id.to_lowercase()) { "" } else { id }
}

/// Gives the form in which ids are compared, which is the same after a spreadsheet has made a number of one.
pub fn id_key(id: &str) -> String {
    let id = text::fold(bare_id(id));
    match id.strip_suffix(".0").unwrap_or(&id).parse::<u128>() {
        Ok(number) => number.to_string(),
        Err(_) => id,
    }
}

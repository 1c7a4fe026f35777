//! A course system's export: which columns say who a student is, and which takes the marks.

use anyhow::{Result, bail};

use super::{
    csv_file::{CsvFile, Row},
    marks::number,
    names::Name,
};
use crate::{marking::download::System, text, text::plain};

/// Headings as [`plain`] gives them, in English, German, French, Spanish, Dutch, Italian and Portuguese.
const GIVEN_NAME: [&str; 9] =
    ["firstname", "givenname", "forename", "first", "vorname", "prenom", "nombre", "voornaam", "nome"];
const FAMILY_NAME: [&str; 12] = [
    "lastname",
    "surname",
    "familyname",
    "last",
    "nachname",
    "nom",
    "nomdefamille",
    "apellidos",
    "apellido",
    "achternaam",
    "cognome",
    "sobrenome",
];
const WHOLE_NAME: [&str; 9] = [
    "student",
    "fullname",
    "name",
    "studentname",
    "vollstandigername",
    "nomcomplet",
    "nombrecompleto",
    "volledigenaam",
    "nomecompleto",
];
/// The likeliest first.
const ID: [&str; 24] = [
    "id",
    "identifier",
    "identifiant",
    "identificador",
    "username",
    "benutzername",
    "nomdutilisateur",
    "nombredeusuario",
    "sid",
    "idnumber",
    "idnummer",
    "numerodidentification",
    "numerodeid",
    "orgdefinedid",
    "studentid",
    "studentnumber",
    "sisuserid",
    "sisloginid",
    "userid",
    "email",
    "emailaddress",
    "emailadresse",
    "adressedecourriel",
    "direcciondecorreo",
];
/// Canvas's rows that are no students.
const NOT_STUDENTS: [&str; 2] = ["pointspossible", "studenttest"];
const LAST_COLUMN: &str = "endoflineindicator";
const POINTS_GRADE: &str = "points grade";

pub struct Student<'a> {
    /// Its place among the export's rows.
    pub place: usize,
    pub row: &'a Row,
    /// More than one only where the headings do not say which columns are the name.
    pub names: Vec<Name>,
    /// Their name and id, for a message.
    pub shown: String,
}

pub struct Export<'a> {
    file: &'a CsvFile,
    name_columns: Vec<usize>,
    pub id_columns: Vec<usize>,
    pub students: Vec<Student<'a>>,
}

pub enum Column {
    Existing(usize),
    /// With its heading.
    New(usize, String),
}

impl<'a> Export<'a> {
    pub fn new(file: &'a CsvFile) -> Self {
        let headings: Vec<String> = file.header.cells.iter().map(|heading| plain(heading)).collect();
        let find = |known: &[&str]| -> Vec<usize> {
            known.iter().filter_map(|known| headings.iter().position(|heading| heading == known)).collect()
        };
        let name_columns =
            match (find(&GIVEN_NAME).first(), find(&FAMILY_NAME).first(), find(&WHOLE_NAME).first()) {
                (Some(&given), Some(&family), _)
                | (Some(&given), None, Some(&family))
                | (None, Some(&family), Some(&given)) => {
                    vec![given, family]
                }
                (None, None, Some(&whole)) | (Some(&whole), None, None) | (None, Some(&whole), None) => {
                    vec![whole]
                }
                (None, None, None) => Vec::new(),
            };
        let mut export = Self { file, name_columns, id_columns: find(&ID), students: Vec::new() };
        export.students =
            file.rows.iter().enumerate().filter_map(|(place, row)| export.student(place, row)).collect();
        export
    }

    fn student(&self, place: usize, row: &'a Row) -> Option<Student<'a>> {
        let name =
            text::clean(&self.name_columns.iter().map(|&at| row.cell(at)).collect::<Vec<_>>().join(" "));
        let id = self.id_columns.iter().map(|&at| row.cell(at)).find(|id| !id.is_empty());
        if self.name_columns.is_empty() {
            // In a language that is not known here, the name is one of the first cells, or two side by side.
            let first = &row.cells[..row.cells.len().min(6)];
            let pairs =
                first.windows(2).filter(|pair| !pair.contains(&String::new())).map(|pair| pair.join(" "));
            let names = first.iter().filter(|cell| cell.contains(' ')).cloned().chain(pairs);
            let shown = first[..first.len().min(2)].join(" ");
            return Some(Student { place, row, names: names.map(|name| Name::new(&name)).collect(), shown });
        }
        if NOT_STUDENTS.contains(&plain(&name).as_str()) || (name.is_empty() && id.is_none()) {
            return None;
        }
        let shown = id.map_or(name.clone(), |id| format!("{name} ({id})"));
        Some(Student { place, row, names: vec![Name::new(&name)], shown })
    }

    /// Those that may hold the ids of the marks.
    pub fn possible_id_columns(&self) -> Vec<usize> {
        if self.id_columns.is_empty() {
            (0..self.file.header.cells.len().min(6))
                .filter(|column| !self.name_columns.contains(column))
                .collect()
        } else {
            self.id_columns.clone()
        }
    }

    /// Whether it has the numbers that this system gives out itself. Nobody types those, so another is another student.
    pub fn has_ids_of(&self, system: System) -> bool {
        let is_a_participant = |student: &Student| {
            let cell = student.row.cell(0);
            cell.starts_with(char::is_alphabetic) && cell.ends_with(|c: char| c.is_ascii_digit())
        };
        match system {
            System::Canvas => [0, 1].map(|at| plain(self.file.header.cell(at))) == ["student", "id"],
            System::Moodle => self.id_columns.contains(&0) && self.students.iter().all(is_a_participant),
            System::Brightspace | System::Blackboard | System::Gradescope => false,
        }
    }

    /// What a column is out of, where its heading or Canvas's row says so.
    pub fn most_points(&self, column: usize) -> Option<f64> {
        let heading = text::fold(self.file.header.cell(column));
        let stated = ["maxpoints:", "total pts:"]
            .iter()
            .find_map(|words| heading.split_once(words)?.1.split_whitespace().next());
        let row = self.file.rows.iter().find(|row| plain(row.cell(0)) == NOT_STUDENTS[0]);
        number(stated.or(row.map(|row| row.cell(column)))?.trim_end_matches(['>', ']']))
    }

    pub fn column(&self, name: &str) -> Result<Column> {
        let headings = &self.file.header.cells;
        let name = text::clean(name);
        let wanted = text::fold(&name);
        if wanted.is_empty() || wanted.starts_with(['=', '+', '-', '@']) {
            bail!(
                "a column needs a title that a spreadsheet would not take for a formula, such as \"Lab 2\""
            );
        }
        let is_it = |heading: &str| titles(heading).contains(&wanted);
        let mut found: Vec<usize> =
            (0..headings.len()).filter(|&at| text::fold(&headings[at]) == wanted).collect();
        if found.is_empty() {
            found.extend((0..headings.len()).filter(|&at| is_it(&headings[at])));
        }
        let last = headings.iter().position(|heading| plain(heading) == LAST_COLUMN);
        match found[..] {
            [column]
                if self.name_columns.contains(&column)
                    || self.id_columns.contains(&column)
                    || last == Some(column) =>
            {
                bail!("\"{}\" tells the students apart, and holds no marks", headings[column])
            }
            [column] => Ok(Column::Existing(column)),
            [] => Ok(match last {
                Some(last) if wanted.contains(POINTS_GRADE) => Column::New(last, name),
                Some(last) => Column::New(last, format!("{name} Points Grade")),
                None => Column::New(headings.len(), name),
            }),
            _ => {
                let all: Vec<&str> = found.iter().map(|&at| headings[at].as_str()).collect();
                bail!("\"{name}\" may be any of \"{}\". Choose one by its whole heading.", all.join("\", \""))
            }
        }
    }
}

/// What a teacher may call a column: `Lab 1 (4411)`, `Lab 1 Points Grade <Numeric>`, `Lab 1 [Total Pts: 10] |88` and
/// `Assignment: Lab 1 (Real)` are all `lab 1`.
fn titles(heading: &str) -> Vec<String> {
    let heading = text::fold(heading);
    let cut = heading.rfind(" <").or(heading.rfind(" [")).or(heading.rfind('|')).or(heading.rfind(" ("));
    let title = heading[..cut.unwrap_or(heading.len())].trim();
    let without_kind = title.split_once(": ");
    let is_moodles = heading.ends_with(')') && !heading[title.len()..].contains(|c: char| c.is_ascii_digit());
    let shorter =
        [title.strip_suffix(POINTS_GRADE), without_kind.filter(|_| is_moodles).map(|(_, title)| title)];
    shorter.into_iter().flatten().chain([title]).map(|title| title.trim().into()).collect()
}

//! Finds the students that each mark belongs to. Where it is in doubt, the mark belongs to nobody.

use std::collections::HashMap;

use super::{
    export::{Export, FIRST_COLUMNS, participant},
    marks::{CourseSystem, Mark},
    names::Name,
};
use crate::{sheets::id_key, text};

/// A student is given by their place among the export's students.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Match {
    Student(usize),
    /// The download has a pair's name or a made-up one, but the id is the course system's own.
    ByIdAlone(usize),
    Group(Vec<usize>),
    /// The only student of that name has another id, and so is another person unless the teacher says otherwise.
    Namesake(usize),
    Nobody(&'static str),
}

/// Says who has each key. A key that two have is `None`.
#[derive(Default)]
struct Index(HashMap<String, Option<usize>>);

impl Index {
    fn insert(&mut self, key: String, owner: usize) {
        if !key.is_empty() {
            self.0.entry(key).or_insert(Some(owner)).take_if(|earlier| *earlier != owner);
        }
    }

    fn owner(&self, key: &str) -> Option<usize> {
        *self.0.get(key)?
    }

    fn owners(&self, name: &Name) -> Vec<Option<usize>> {
        let mut owners: Vec<Option<usize>> =
            name.forms.iter().filter_map(|it| self.0.get(it).copied()).collect();
        owners.dedup();
        owners
    }
}

struct IdColumn {
    /// The key of each student's id, which may be empty.
    keys: Vec<String>,
    students: Index,
}

impl IdColumn {
    fn new(export: &Export, column: usize) -> Self {
        let mut ids = Self { keys: Vec::new(), students: Index::default() };
        let is_known = export.people.identifiers.contains(&column);
        for (place, student) in export.students.iter().enumerate() {
            let cell = student.row.cell(column);
            let key = match participant(cell) {
                Some((_, number)) if export.own_ids == Some((CourseSystem::Moodle, column)) => id_key(number),
                // Under a heading that is not understood, a small number is more likely a mark.
                _ if !is_known
                    && export
                        .table
                        .number(cell)
                        .is_some_and(|_| cell.len() < 4 || cell.contains(['.', ','])) =>
                {
                    String::new()
                }
                _ => id_key(cell),
            };
            ids.students.insert(key.clone(), place);
            ids.keys.push(key);
        }
        ids
    }
}

/// A mark's name and id, in the forms in which they are compared.
struct Author<'a> {
    mark: &'a Mark,
    name: Name,
    /// This is empty if the mark has no id that this export could have.
    id: String,
}

struct Matcher<'a> {
    export: &'a Export<'a>,
    /// The columns that may hold ids, each with its place in the export.
    id_columns: Vec<(usize, IdColumn)>,
    students_by_name: Index,
    /// The students of each group of a Moodle worksheet, by the words of its name.
    groups: HashMap<Vec<String>, Vec<usize>>,
}

/// Gives one match for each mark.
pub fn matches(marks: &[Mark], export: &Export) -> Vec<Match> {
    let matcher = Matcher::new(export);
    let authors: Vec<Author> = marks.iter().map(|mark| matcher.author(mark)).collect();
    // The ids of one sheet are of one kind, so they are in the column in which the most are found.
    let found_in = |ids: &IdColumn| authors.iter().filter(|it| matcher.by_id(it, ids).is_some()).count();
    let counts: Vec<usize> = matcher.id_columns.iter().map(|(_, ids)| found_in(ids)).collect();
    let most = counts.iter().copied().max().unwrap_or(0);
    let likeliest = matcher.id_columns.iter().zip(&counts).filter(|(_, count)| **count == most);
    let likeliest: Vec<&IdColumn> = likeliest.map(|((_, ids), _)| ids).collect();

    // Rows with one id are one author, and each row without an id is an author of its own.
    let mut authors_by_name = Index::default();
    let mut first_rows = HashMap::new();
    for (row, author) in authors.iter().enumerate() {
        let id = id_key(&author.mark.id);
        let first_row = if id.is_empty() { row } else { *first_rows.entry(id).or_insert(row) };
        for form in &author.name.forms {
            authors_by_name.insert(form.clone(), first_row);
        }
    }
    let find = |author: &Author| {
        let has_a_namesake = !matches!(authors_by_name.owners(&author.name)[..], [] | [Some(_)]);
        matcher
            .by_own_id(author)
            .or_else(|| matcher.by_any_id(author, &likeliest).map(Match::Student))
            .unwrap_or_else(|| matcher.by_name(author, &likeliest, has_a_namesake))
    };
    authors.iter().map(find).collect()
}

impl<'a> Matcher<'a> {
    fn new(export: &'a Export) -> Self {
        let people = &export.people;
        let mut columns = people.identifiers.clone();
        if people.id.is_none() {
            let is_unknown = |it: &usize| {
                !people.name.contains(it) && !people.identifiers.contains(it) && people.section != Some(*it)
            };
            columns.extend((0..FIRST_COLUMNS).filter(is_unknown));
        }
        let id_columns = columns.into_iter().map(|column| (column, IdColumn::new(export, column))).collect();
        let mut matcher =
            Self { export, id_columns, students_by_name: Index::default(), groups: HashMap::new() };
        for (place, student) in export.students.iter().enumerate() {
            for form in student.names.iter().flat_map(|name| &name.forms) {
                matcher.students_by_name.insert(form.clone(), place);
            }
            if let Some(column) = people.section.filter(|_| export.is_from(CourseSystem::Moodle)) {
                let group = text::words(&text::printable(student.row.cell(column), 255));
                matcher.groups.entry(group).or_default().push(place);
            }
        }
        matcher.groups.remove(&Vec::new());
        matcher
    }

    fn author<'m>(&self, mark: &'m Mark) -> Author<'m> {
        let is_in_the_export = match mark.system {
            Some(CourseSystem::Brightspace) => false,
            Some(CourseSystem::Moodle) => self.export.is_from(CourseSystem::Moodle),
            Some(CourseSystem::Canvas | CourseSystem::Blackboard | CourseSystem::Gradescope) | None => true,
        };
        Author {
            mark,
            name: Name::new(&mark.name),
            id: if is_in_the_export { id_key(&mark.id) } else { String::new() },
        }
    }

    fn is_called(&self, student: usize, name: &Name) -> bool {
        self.export.students[student].names.iter().any(|other| name.confirms(other))
    }

    /// Nobody types the ids that a course system gives out itself, so they hold where it has replaced the name.
    fn by_own_id(&self, author: &Author) -> Option<Match> {
        let (system, column) =
            self.export.own_ids.filter(|(system, _)| author.mark.system == Some(*system))?;
        // A group's number may be that of some participant too, so groups go first.
        if let Some(members) = self.groups.get(&text::words(&text::printable(&author.mark.name, 255))) {
            return Some(Match::Group(members.clone()));
        }
        let (_, ids) = self.id_columns.iter().find(|(place, _)| *place == column)?;
        let Some(student) = ids.students.owner(&author.id) else {
            return Some(self.by_name(author, &[ids], false));
        };
        if self.is_called(student, &author.name) {
            return Some(Match::Student(student));
        }
        let Some((word, _)) = participant(self.export.students[student].row.cell(column)) else {
            return Some(Match::ByIdAlone(student)).filter(|_| system == CourseSystem::Canvas);
        };
        // Moodle writes `Participant` in place of a name, and may put a group's name and a dash before either.
        let name = text::printable(&author.mark.name, 255);
        let mut endings = name.match_indices('-').map(|(at, _)| &name[at + 1..]).chain([name.as_str()]);
        let is_theirs = |ending: &str| {
            text::plain(ending) == text::plain(word) || self.is_called(student, &Name::new(ending))
        };
        if endings.any(is_theirs) || self.export.hides_names() {
            Some(Match::ByIdAlone(student))
        } else {
            Some(Match::Nobody(ANOTHER_NAME))
        }
    }

    fn by_id(&self, author: &Author, ids: &IdColumn) -> Option<usize> {
        let student = ids.students.owner(&author.id)?;
        let has_no_names = author.mark.name.is_empty() || self.export.students[student].names.is_empty();
        Some(student).filter(|_| has_no_names || self.is_called(student, &author.name))
    }

    /// An email address is unique, so it counts in any column.
    fn by_any_id(&self, author: &Author, likeliest: &[&IdColumn]) -> Option<usize> {
        let all: Vec<&IdColumn> = self.id_columns.iter().map(|(_, ids)| ids).collect();
        let columns = if author.id.contains('@') { &all } else { likeliest };
        only(columns.iter().filter_map(|ids| self.by_id(author, ids)))
    }

    fn by_name(&self, author: &Author, likeliest: &[&IdColumn], has_a_namesake: bool) -> Match {
        let student = match self.students_by_name.owners(&author.name)[..] {
            [Some(student)] if !has_a_namesake => student,
            [_, ..] => return Match::Nobody("two students have that name, and no id tells them apart"),
            [] if likeliest.iter().any(|ids| ids.students.0.contains_key(&author.id)) => {
                return Match::Nobody(ANOTHER_NAME);
            }
            [] => {
                // A file in a plain folder may be called by its author's user name or number.
                let key = if author.mark.id.is_empty() { id_key(&author.mark.name) } else { String::new() };
                let known =
                    self.id_columns.iter().filter(|it| self.export.people.identifiers.contains(&it.0));
                let student = only(known.filter_map(|(_, ids)| ids.students.owner(&key)));
                return student.map_or(Match::Nobody("the export has no such student"), Match::Student);
            }
        };
        let is_another_id = |(column, ids): &(usize, IdColumn)| {
            let key = &ids.keys[student];
            let is_an_id = self.export.people.identifiers.contains(column) || key.contains(char::is_numeric);
            is_an_id && !key.is_empty() && key.contains('@') == author.id.contains('@')
        };
        let has_their_id = self.id_columns.iter().any(|(_, ids)| ids.keys[student] == author.id);
        if !author.id.is_empty() && !has_their_id && self.id_columns.iter().any(is_another_id) {
            Match::Namesake(student)
        } else {
            Match::Student(student)
        }
    }
}

const ANOTHER_NAME: &str = "the export has another name for that id (correct it in either file)";

fn only(mut found: impl Iterator<Item = usize>) -> Option<usize> {
    let first = found.next()?;
    if found.all(|other| other == first) { Some(first) } else { None }
}

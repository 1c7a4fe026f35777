//! Which columns of an export can take marks, and what each is out of.

use super::{export::Export, marks::CourseSystem};
use crate::{
    sheets::{SheetError, headings, maxima},
    text::{self, advised},
};

/// Moodle reads no other column of a worksheet than the one with this heading, here in seven languages.
const WORKSHEET_GRADE: [&str; 7] =
    ["grade", "bewertung", "note", "calificacion", "cijfer", "valutazione", "nota"];
/// Canvas ignores a column that has one of these in its heading.
const CANVAS_RESERVED: [&str; 11] = [
    "current score",
    "current points",
    "current grade",
    "final score",
    "final points",
    "final grade",
    "override score",
    "override grade",
    "override status",
    "integration id",
    "root account",
];
/// The course systems work out the columns that have one of these in their heading.
const CALCULATED: [&str; 5] =
    ["calculated final grade", "subtotal numerator", "subtotal denominator", "[total pts: up to", "(letter)"];
const BRIGHTSPACE_LAST: &str = "endoflineindicator";
const BRIGHTSPACE_POINTS: &str = " points grade";
const MAX_TITLE_CHARS: usize = 255;
const HEADINGS_SHOWN: usize = 8;

pub struct Column {
    pub index: usize,
    pub heading: String,
    pub is_new: bool,
    /// What the export says that the column is out of.
    pub out_of: Option<f64>,
}

pub struct Columns<'a> {
    export: &'a Export<'a>,
    /// The only column of a Moodle worksheet that takes marks, if its heading is known.
    worksheet_grade: Option<usize>,
}

impl<'a> Columns<'a> {
    pub fn of(export: &'a Export) -> Self {
        let is_the_grade = |heading: &str| WORKSHEET_GRADE.contains(&text::plain(heading).as_str());
        let is_a_worksheet = export.is_from(CourseSystem::Moodle);
        let worksheet_grade =
            if is_a_worksheet { export.table.header().cells().position(is_the_grade) } else { None };
        Self { export, worksheet_grade }
    }

    /// Gives the columns that are worth offering: those that take marks, and do not hold words alone.
    pub fn for_marks(&self) -> Vec<Column> {
        let (table, students) = (self.export.table, &self.export.students);
        let is_a_mark = |cell: &str| ["", "-"].contains(&cell) || table.number(cell).is_some();
        let mut columns = Vec::new();
        for index in 0..table.header().width() {
            let Ok(column) = self.existing(index) else { continue };
            let has_marks = students.is_empty() || students.iter().any(|it| is_a_mark(it.row.cell(index)));
            if !column.heading.is_empty() && (column.out_of.is_some() || has_marks) {
                columns.push(column);
            }
        }
        columns
    }

    /// Gives the column that has this heading or title, or else a new one if no other comes near it.
    pub fn called(&self, title: &str) -> Result<Column, SheetError> {
        let header = self.export.table.header();
        if header.width() < 2 {
            return Err(SheetError::new("it has no header with two columns or more"));
        }
        let title = text::clean(title);
        let wanted = text::fold(&title);
        let headings: Vec<String> = header.cells().map(text::fold).collect();
        let all_that = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..headings.len()).filter(|&index| !wanted.is_empty() && fits(&headings[index])).collect()
        };
        let mut found = all_that(&|heading| heading == wanted);
        if found.is_empty() {
            found = all_that(&|heading| titles(heading).contains(&wanted.as_str()));
        }
        let listed = |indices: &[usize]| {
            let shown = indices.iter().take(HEADINGS_SHOWN).map(|&index| quoted(header.cell(index)));
            shown.collect::<Vec<_>>().join(", ")
        };
        match (&found[..], self.worksheet_grade) {
            (&[index], _) | (&[], Some(index)) => return self.existing(index),
            ([_, _, ..], _) => {
                let cause = format!("{} may be any of {}.", quoted(&title), listed(&found));
                return Err(SheetError::new(advised(cause, "Give --column its whole heading.")));
            }
            ([], None) => {}
        }
        if wanted.is_empty()
            || wanted.starts_with(['=', '+', '-', '@'])
            || title.chars().count() > MAX_TITLE_CHARS
        {
            let cause = "a column needs a short title that is no formula to a spreadsheet, such as \"Lab 2\"";
            return Err(SheetError::new(cause));
        }
        if self.export.is_from(CourseSystem::Moodle) {
            let cause = "Moodle ignores a column that is added to its worksheet.";
            return Err(SheetError::new(advised(
                cause,
                "Give --column the heading of its column for the grade.",
            )));
        }
        self.check_is_read(&title)?;
        let words = comparable_words(&wanted);
        let near =
            all_that(&|heading| titles(heading).iter().any(|it| are_near(&words, &comparable_words(it))));
        let near: Vec<usize> = near.into_iter().filter(|&index| self.existing(index).is_ok()).collect();
        if !near.is_empty() {
            let cause = format!(
                "no column is called {}, but it has {}. If you mean a new one, add it in your course system first.",
                quoted(&title),
                listed(&near)
            );
            return Err(SheetError::new(advised(cause, "Otherwise give --column the whole heading.")));
        }
        let (index, heading) =
            match header.cells().position(|heading| text::plain(heading) == BRIGHTSPACE_LAST) {
                Some(last) if wanted.contains(BRIGHTSPACE_POINTS) => (last, title),
                Some(last) => (last, format!("{title} Points Grade")),
                None => (header.cell_count(), title),
            };
        Ok(Column { index, heading, is_new: true, out_of: None })
    }

    fn existing(&self, index: usize) -> Result<Column, SheetError> {
        let Export { table, people, points_row, .. } = self.export;
        let heading = table.header().cell(index);
        let refuse = |cause: &str| Err(SheetError::new(format!("{} {cause}", quoted(heading))));
        if people.name.contains(&index)
            || people.identifiers.contains(&index)
            || people.section == Some(index)
            || text::plain(heading) == BRIGHTSPACE_LAST
        {
            return refuse("tells the students apart, and holds no marks. Choose another column.");
        }
        if let Some(grade) = self.worksheet_grade.filter(|&grade| grade != index) {
            return refuse(&format!("is not read by Moodle. Choose {}.", quoted(table.header().cell(grade))));
        }
        if self.worksheet_grade.is_some() && text::plain(table.header().cell(index + 1)) == "scale" {
            return refuse("takes the words of a scale, and no points. Change the grade's type in Moodle.");
        }
        // Canvas writes "(read only)" in place of the points, in the teacher's language.
        if points_row.is_some_and(|row| row.cell(index).starts_with('(')) {
            return refuse("is read only. Choose another column.");
        }
        self.check_is_read(heading)?;
        let out_of = self.out_of(index).filter(|&points| points > 0.0);
        Ok(Column { index, heading: heading.into(), is_new: false, out_of })
    }

    fn check_is_read(&self, heading: &str) -> Result<(), SheetError> {
        let folded = text::fold(heading);
        let reserved = if self.export.is_from(CourseSystem::Canvas) { &CANVAS_RESERVED[..] } else { &[] };
        if reserved.iter().chain(&CALCULATED).any(|words| folded.contains(words)) {
            let cause =
                "is reserved by the course system, which would ignore the marks. Choose another column.";
            return Err(SheetError::new(format!("{} {cause}", quoted(heading))));
        }
        Ok(())
    }

    fn out_of(&self, index: usize) -> Option<f64> {
        let table = self.export.table;
        let heading = text::fold(table.header().cell(index));
        if let Some((_, rest)) = heading.split_once("maxpoints:").or(heading.split_once("total pts:")) {
            let number = rest.split(|c: char| c.is_alphabetic() || "]>".contains(c)).next()?;
            return table.number(number);
        }
        if self.export.is_from(CourseSystem::Moodle) {
            // The maximum follows the grade in every row of a worksheet.
            return table.number(self.export.students.first()?.row.cell(index + 1));
        }
        maxima::of_column(table, index, self.export.points_row)
    }
}

fn quoted(heading: &str) -> String {
    format!("\"{}\"", text::printable(heading, MAX_TITLE_CHARS))
}

/// Gives what a teacher may call a column. `lab 1 (4411)`, `lab 1 points grade <numeric>`,
/// `lab 1 [total pts: 10] |88` and `assignment: lab 1 (real)` are all `lab 1`.
fn titles(heading: &str) -> Vec<&str> {
    let mut titles = vec![heading];
    titles.extend(headings::split_maximum(heading).map(|(title, _)| title));
    if let Some((title, _)) = heading.rsplit_once(" [total pts").or(heading.rsplit_once(" <")) {
        titles.push(title);
    } else if let Some((title, _)) = heading.rsplit_once('|').filter(|(_, id)| id.parse::<u64>().is_ok()) {
        titles.push(title.trim_end());
    } else if let Some((title, remark)) = heading.strip_suffix(')').and_then(|it| it.rsplit_once(" (")) {
        titles.push(title);
        if !remark.contains(char::is_numeric) {
            titles.extend(title.split_once(": ").map(|(_, name)| name));
        }
    }
    titles.extend(titles[titles.len() - 1].strip_suffix(BRIGHTSPACE_POINTS));
    titles
}

fn comparable_words(title: &str) -> Vec<String> {
    let words = text::words(&text::printable(title, MAX_TITLE_CHARS));
    words.into_iter().map(|word| word.parse::<u64>().map_or(word, |number| number.to_string())).collect()
}

/// Two titles are near if one has all the words of the other, or if they differ by a typo that is in no number.
fn are_near(one: &[String], other: &[String]) -> bool {
    let has_all =
        |long: &[String], short: &[String]| !short.is_empty() && short.iter().all(|it| long.contains(it));
    let is_alike = |(one, other): (&String, &String)| {
        let is_a_word = |word: &str| word.len() > 2 && !word.contains(char::is_numeric);
        one == other || (is_a_word(one) && is_a_word(other) && text::nearest(one, [other.as_str()]).is_some())
    };
    has_all(one, other)
        || has_all(other, one)
        || (one.len() == other.len() && one.iter().zip(other).all(is_alike))
}

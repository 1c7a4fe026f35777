//! Reads marks back, from the marker's sheet as the teacher has edited it, or from a report.

use std::collections::HashSet;

use strum::IntoEnumIterator;

use crate::{
    marking::{
        check::{Lab, STYLE_POINTS},
        download::labels,
    },
    sheets::{
        PeopleColumns, Points, Row, RowKind, SheetError, Table,
        gradebook::{FIRST_COLUMNS, Mark, Marks, Score},
        id_key, maxima,
    },
    text,
};

/// In a report, only these columns are out of its `out_of`.
const SCALED: [&str; 4] = ["score", "solved", "atpar", "assisted"];
/// How far a score may differ from the sum of its lines, each of which was rounded on its own.
const ROUNDING: f64 = 0.05;
const MIN_ID_DIGITS: usize = 5;

struct MarksSheet<'a> {
    table: &'a Table,
    is_a_report: bool,
    score: usize,
    out_of: Option<usize>,
    /// What a sheet without `out_of` says in another way that the scores are out of.
    maximum: Option<f64>,
    /// The column of points for style, if any row has some.
    style: Option<usize>,
    status: Option<usize>,
    started: Option<usize>,
    dropped: Option<usize>,
    /// The column of each line of the rubric, and whether it must be filled for the lines to make a score.
    lines: Vec<(usize, bool)>,
}

/// `from` names the column to take, in place of `score` plus `style`.
pub fn read_marks(table: &Table, from: Option<&str>) -> Result<Marks, SheetError> {
    let header = table.header();
    let find = |heading: &str| header.column_called(heading);
    let people = PeopleColumns::find(header);
    let name = find("student").or(find("name"));
    let id = find("id").or(people.identifiers.first().copied()).or_else(|| unnamed_ids(table));
    let (submission, player) = (find("submission"), find("player"));
    if name.or(id).is_none() && people.name.is_empty() {
        return Err(SheetError::at(header.line, table.missing_column("student")));
    }
    let Some(score) = table.column_titled(from.unwrap_or("score")) else {
        let missing = table.missing_column(from.unwrap_or("score"));
        return Err(SheetError::at(header.line, format!("{missing} Name the marks with --from.")));
    };
    let is_a_report = player.and(find("days")).is_some();
    let has_its_scale = if is_a_report {
        SCALED.contains(&&*text::plain(header.cell(score)))
    } else {
        // Beside a column `score`, `out_of` says nothing about any other.
        find("score").is_none_or(|usual| usual == score)
    };
    let is_used =
        |&column: &usize| from.is_none() && table.body().iter().any(|row| !row.cell(column).is_empty());
    let beside = Some(score + 1).filter(|&column| maxima::are_in(table, column));
    let out_of = find("out_of").filter(|_| has_its_scale).or(beside);
    let sheet = MarksSheet {
        table,
        is_a_report,
        score,
        out_of,
        maximum: if find("out_of").is_none() {
            maxima::of_column(table, score, maxima::points_row(table))
        } else {
            None
        },
        style: find("style").filter(is_used),
        status: find("status"),
        started: find("started"),
        dropped: find("dropped"),
        lines: if find("score") == Some(score) { rubric_lines(table, out_of) } else { Vec::new() },
    };
    let mut marks = Marks { are_boards: is_a_report, ..Marks::default() };
    for row in table.body().iter().filter(|row| !row.repeats(header)) {
        let cell =
            |column: Option<usize>| column.map_or("", |column| row.cell(column).trim_start_matches('\''));
        if people.kind_of(row) == RowKind::Points {
            continue;
        }
        let whole_name = if name.is_some() { cell(name).into() } else { people.name_in(row) };
        let (name, id) = (whole_name.as_str(), cell(id));
        let (score, caution) = match sheet.score_in(row) {
            Ok((score, caution)) => (Ok(score), caution),
            Err(why) => (Err(why), None),
        };
        if name.is_empty() && id.is_empty() {
            if is_a_report && score.is_ok_and(|score| score.points > 0.0) {
                marks.guests.push(cell(player).into());
            }
            continue;
        }
        let label = labels(&[cell(submission).split('/').next().unwrap_or_default()]).pop().flatten();
        let system = label.filter(|label| id_key(&label.id) == id_key(id)).map(|label| label.system);
        let name = if id_key(name) == id_key(id) { "" } else { name };
        marks.rows.push(Mark { name: name.into(), id: id.into(), system, score, caution });
    }
    Ok(marks)
}

/// Finds ids under a heading that is not known, by their many digits, so that no namesake is taken for a student.
fn unnamed_ids(table: &Table) -> Option<usize> {
    let is_an_id = |cell: &str| {
        !cell.contains([' ', '.', ','])
            && cell.split(|c: char| !c.is_numeric()).any(|run| run.len() >= MIN_ID_DIGITS)
    };
    (0..table.header().width().min(FIRST_COLUMNS)).find(|&column| {
        let ids: HashSet<&str> =
            table.body().iter().map(|row| row.cell(column)).filter(|cell| is_an_id(cell)).collect();
        ids.len() * 2 > table.body().len()
    })
}

/// Finds the columns of a rubric's lines, and whether each must be filled. The sheet does not say what each line is
/// worth, so a line counts as worth nothing only under the usual points.
fn rubric_lines(table: &Table, out_of: Option<usize>) -> Vec<(usize, bool)> {
    let numbers_in =
        |column: usize| table.body().iter().filter_map(move |row| table.number(row.cell(column)));
    for lab in Lab::iter() {
        let usual_total: f64 = lab.usual_points().map(|(_, points)| points).sum();
        let has_usual_points = out_of.into_iter().flat_map(numbers_in).all(|total| total == usual_total);
        let mut lines = Vec::new();
        for (name, points) in lab.usual_points() {
            if let Some(column) = table.header().column_called(name) {
                lines.push((
                    column,
                    points > 0.0 || !has_usual_points || numbers_in(column).any(|it| it > 0.0),
                ));
            } else if points > 0.0 {
                lines.clear();
                break;
            }
        }
        if !lines.is_empty() {
            return lines;
        }
    }
    Vec::new()
}

impl MarksSheet<'_> {
    fn number_in(&self, row: &Row, column: Option<usize>) -> Result<Option<f64>, String> {
        match column.map_or("", |column| row.cell(column)) {
            "" => Ok(None),
            cell => self.table.number(cell).map(Some).ok_or(format!("{} is no number", text::quote(cell))),
        }
    }

    /// Adds up the rubric's lines in a row, or returns `None` unless every line that has points is filled.
    fn sum_of_lines(&self, row: &Row) -> Result<Option<f64>, String> {
        let mut sum = None;
        for &(column, is_needed) in &self.lines {
            match self.number_in(row, Some(column))? {
                Some(points) => *sum.get_or_insert(0.0) += points,
                None if is_needed => return Ok(None),
                None => {}
            }
        }
        Ok(sum)
    }

    /// Gives the score with any caution, or the reason why the row has none.
    fn score_in(&self, row: &Row) -> Result<(Score, Option<&'static str>), String> {
        let word_in = |column: Option<usize>| text::plain(column.map_or("", |column| row.cell(column)));
        if self.table.is_longer_than_the_header(row) {
            return Err("their row of marks has more cells than the header".into());
        }
        if self.is_a_report && self.dropped.is_some() && !is_false(&word_in(self.dropped)) {
            return Err(Mark::DROPPED.into());
        }
        let (mut points, caution) = match (self.number_in(row, Some(self.score))?, self.sum_of_lines(row)) {
            (None, Ok(Some(sum))) => (sum, Some("entered as the sum of the rubric's lines")),
            (None, Ok(None)) if self.lines.is_empty() => return Err("the score is empty".into()),
            (None, Ok(None)) => return Err("the score is empty, and so is a line of the rubric".into()),
            (None, Err(why)) => return Err(why),
            (Some(score), Ok(Some(sum))) if (score - sum).abs() > ROUNDING => (score, Some(DISAGREES)),
            (Some(score), Err(_)) => (score, Some(DISAGREES)),
            (Some(score), Ok(_)) if ["notmarked", "partlymarked"].contains(&&*word_in(self.status)) => {
                (score, Some("entered as typed, on a row that was left to you"))
            }
            (Some(score), Ok(_)) => (score, None),
        };
        if self.is_a_report && points == 0.0 {
            match self.started {
                Some(_) if is_false(&word_in(self.started)) => return Err(Mark::NOT_STARTED.into()),
                Some(_) => {}
                None => return Err("a 0 in this report may mean that they have not started".into()),
            }
        }
        let mut out_of = self.number_in(row, self.out_of)?.or(self.maximum);
        if self.out_of.is_some() && out_of.is_none_or(|out_of| out_of <= 0.0) {
            return Err("out_of is empty or 0".into());
        }
        // In a locale where a point separates thousands, Excel reads 66.67 as 6667 and 7.5 as a date.
        if out_of.is_some_and(|out_of| points > 2.0 * out_of) {
            return Err("the score is over twice its out_of, as if a decimal point was lost".into());
        }
        match self.number_in(row, self.style)? {
            None if self.style.is_some() => return Err("style is empty, while others have it".into()),
            None => {}
            Some(style) if (0.0..=STYLE_POINTS).contains(&style) => {
                points += style;
                out_of = out_of.map(|out_of| out_of + STYLE_POINTS);
            }
            Some(_) => return Err(format!("style is not from 0 to {}", Points(STYLE_POINTS))),
        }
        Ok((Score { points, out_of }, caution))
    }
}

const DISAGREES: &str = "entered from score, though the rubric's lines add up to something else";

/// A spreadsheet saves `false` in its own language, and in the usual ones that starts with an f or is Dutch.
fn is_false(word: &str) -> bool {
    word.starts_with('f') || ["", "0", "no", "onwaar"].contains(&word)
}

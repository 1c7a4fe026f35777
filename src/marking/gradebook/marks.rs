//! Reads the marks that go into a gradebook, from a sheet that the teacher may have edited.

use anyhow::{Context, Result, bail};

use super::{
    csv_file::{CsvFile, Row},
    names::{Name, id_key},
};
use crate::{
    marking::{
        Points,
        check::STYLE_POINTS,
        download::{System, labels},
    },
    text,
    text::plain,
};

/// How a row becomes a mark.
#[derive(Debug, Clone, Default)]
pub struct Reckoning {
    /// The column to take, in place of `score` plus `style`.
    pub from: Option<String>,
    pub out_of: Option<f64>,
}

pub struct Mark {
    /// `None` where the download had only an id.
    pub name: Option<Name>,
    pub id: Option<String>,
    /// That which gave them the id.
    pub system: Option<System>,
    /// Their name and id, for a message.
    pub shown: String,
    /// Or why there is none.
    pub points: Result<Points, String>,
    /// What the teacher should know of a mark that goes in.
    pub caution: Option<&'static str>,
}

struct Columns {
    score: usize,
    style: Option<usize>,
    out_of: Option<usize>,
    status: Option<usize>,
}

/// With a decimal point or a decimal comma.
pub fn number(cell: &str) -> Option<f64> {
    text::fold(cell)
        .trim_start_matches('\'')
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

pub fn read(file: &CsvFile, reckoning: &Reckoning) -> Result<Vec<Mark>> {
    let headings = &file.header.cells;
    let find = |name: &str| headings.iter().position(|heading| plain(heading) == plain(name));
    let need = |name: &str| {
        find(name).with_context(|| format!("it has no column \"{name}\", but only {}", headings.join(", ")))
    };
    let name = find("student").or(find("name"));
    let id = find("id");
    let submission = find("submission");
    if name.or(id).is_none() {
        bail!("it has no column \"student\", \"name\" or \"id\"");
    }
    let columns = match &reckoning.from {
        Some(from) => Columns { score: need(from)?, style: None, out_of: None, status: find("status") },
        None => Columns {
            score: need("score").map_err(|error| anyhow::anyhow!("{error}. Name the marks with --from."))?,
            style: find("style").filter(|&at| file.rows.iter().any(|row| !row.cell(at).is_empty())),
            out_of: if reckoning.out_of.is_some() { Some(need("out_of")?) } else { find("out_of") },
            status: find("status"),
        },
    };
    let mut marks = Vec::new();
    for row in &file.rows {
        let cell = |column: Option<usize>| column.map_or("", |at| row.cell(at).trim_start_matches('\''));
        let (name, id) = (cell(name), cell(id));
        if name.is_empty() && id.is_empty() {
            continue;
        }
        let has_a_name = !name.is_empty() && id_key(name) != id_key(id);
        let caution = if columns.style.is_some() && cell(columns.style).is_empty() {
            Some("entered with no points for style")
        } else if plain(cell(columns.status)) == "partlymarked" {
            Some("entered, though the sheet still says partly-marked")
        } else {
            None
        };
        let label = labels(&[cell(submission).split('/').next().unwrap_or_default()]).pop().flatten();
        marks.push(Mark {
            system: label.filter(|label| id_key(&label.id) == id_key(id)).map(|label| label.system),
            name: Some(Name::new(name)).filter(|_| has_a_name),
            id: Some(id_key(id)).filter(|id| !id.is_empty()),
            shown: if has_a_name && !id.is_empty() {
                format!("{name} ({id})")
            } else {
                [name, id][usize::from(name.is_empty())].into()
            },
            points: points(row, &columns, reckoning.out_of),
            caution,
        });
    }
    Ok(marks)
}

fn points(row: &Row, columns: &Columns, scale: Option<f64>) -> Result<Points, String> {
    let read = |column: Option<usize>| match column.map(|at| row.cell(at)) {
        None | Some("") => Ok(None),
        Some(cell) => number(cell).map(Some).ok_or(format!("{} is no number", text::quote(cell))),
    };
    let score = read(Some(columns.score))?.ok_or("the score is empty")?;
    if score == 0.0 && columns.status.is_some_and(|at| plain(row.cell(at)) == "notmarked") {
        return Err("the score is a 0 that is not-marked".into());
    }
    let style = read(columns.style)?;
    if style.is_some_and(|style| !(0.0..=STYLE_POINTS).contains(&style)) {
        return Err(format!("style is not from 0 to {STYLE_POINTS}"));
    }
    let out_of = read(columns.out_of)?;
    // Where the point parts thousands, Excel reads 66.67 as 6667 and 7.5 as a date.
    if out_of.is_some_and(|out_of| score > 2.0 * out_of) {
        return Err("the score is over twice its out_of, as if a decimal point was lost".into());
    }
    let Some(scale) = scale else { return Ok(Points(score + style.unwrap_or(0.0))) };
    let out_of = out_of.filter(|out_of| *out_of > 0.0).ok_or("out_of is empty or 0")?;
    match (columns.style, style) {
        (None, _) => Ok(Points(score / out_of * scale)),
        (Some(_), Some(style)) => Ok(Points((score + style) / (out_of + STYLE_POINTS) * scale)),
        (Some(_), None) => Err("style is empty, while others have it".into()),
    }
}

/// Whether a person has filled in `style`, or a score that was left to them.
pub fn has_marks_by_hand(file: &CsvFile) -> bool {
    let find = |name: &str| file.header.cells.iter().position(|heading| plain(heading) == name);
    let cell = |row: &Row, name| find(name).map(|at| plain(row.cell(at))).unwrap_or_default();
    let is_by_hand = |row: &Row| {
        let was_left = ["notmarked", "partlymarked"].contains(&cell(row, "status").as_str());
        !cell(row, "style").is_empty() || (was_left && !cell(row, "score").is_empty())
    };
    file.rows.iter().any(is_by_hand)
}

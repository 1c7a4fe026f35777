//! Puts one assignment's marks into the teacher's own export.

use anyhow::{Context, Result};
use axum::{
    Json,
    body::Body,
    extract::{RawQuery, State},
};

use super::{Answered, Problem, Site, off_the_runtime, upload};
use crate::{
    files::{Sheet, SheetFormat},
    marking::gradebook::{
        CsvFile, Filled, Reckoning, {self},
    },
    protocol::desk::{GradebookColumn, GradebookOptions, GradebookPreview, Results},
};

const MAX_POINTS: f64 = 1e6;

/// An export that could be read, and what came of filling one of its columns.
struct Attempt {
    columns: Vec<GradebookColumn>,
    column: Option<String>,
    filled: Result<Filled>,
}

pub async fn preview(
    State(site): State<Site>,
    RawQuery(query): RawQuery,
    body: Body,
) -> Answered<Json<GradebookPreview>> {
    let Attempt { columns, column, filled } = fill_upload(&site, query.as_deref(), body).await?;
    // A column that will not do is only a note, so that the teacher gets the others to choose from.
    let notes = match filled {
        Ok(filled) => filled.notes,
        Err(problem) => vec![problem.to_string()],
    };
    Ok(Json(GradebookPreview { columns, column, notes }))
}

pub async fn download(State(site): State<Site>, RawQuery(query): RawQuery, body: Body) -> Answered<Vec<u8>> {
    Ok(fill_upload(&site, query.as_deref(), body).await?.filled?.bytes)
}

async fn fill_upload(site: &Site, query: Option<&str>, body: Body) -> Answered<Attempt> {
    let (options, export): (GradebookOptions, _) = upload(query, body).await?;
    if options.out_of.is_some_and(|points| points <= 0.0 || points > MAX_POINTS) {
        return Err(Problem::bad("The points are a number above 0, such as 10."));
    }
    site.shared.save();
    let results = site.shared.store.results().await.ok_or_else(Problem::unreadable)?;
    Ok(off_the_runtime(move || fill(&results, &options, export.into())).await??)
}

fn fill(results: &Results, options: &GradebookOptions, export: Vec<u8>) -> Result<Attempt> {
    let export = CsvFile::parse(export)?;
    let position = results.columns.iter().position(|column| column.assignment == options.assignment);
    let position = position.context("that assignment has been deleted")?;
    let assignment = &results.columns[position];
    let mut sheet =
        Sheet { header: ["id", "name", "score", "out_of"].map(String::from).into(), rows: Vec::new() };
    for row in results.rows.iter().filter(|row| options.section.as_ref().is_none_or(|it| *it == row.section))
    {
        // Empty for those who have not touched it: their section may not have met yet.
        let solved = row.solved.get(position).copied().flatten();
        sheet.rows.push(vec![
            row.id.as_str().into(),
            row.name.as_str().into(),
            solved.into(),
            assignment.out_of.into(),
        ]);
    }
    let sheet = CsvFile::parse(sheet.render(SheetFormat::Csv)?)?;
    let marks = gradebook::read_marks(&sheet, &Reckoning { from: None, out_of: options.out_of })?;
    let column = options.column.clone().or_else(|| gradebook::heading_for(&export, &assignment.name));
    let filled = gradebook::fill(&marks, &export, column.as_ref().unwrap_or(&assignment.name));
    let columns = gradebook::mark_columns(&export)
        .into_iter()
        .map(|(heading, out_of)| GradebookColumn { heading, out_of });
    Ok(Attempt { columns: columns.collect(), column, filled })
}

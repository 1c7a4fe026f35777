//! Puts one assignment's marks into the teacher's own export.

use axum::{
    Json,
    body::Body,
    extract::{Query, State},
};

use super::{Answered, Parameters, Problem, Site, encoding_hint, run_blocking, upload};
use crate::{
    course::{self, Student},
    protocol::desk::{GradebookColumn, GradebookNote, GradebookOptions, GradebookPreview, Results},
    sheets::{
        SheetError, Table,
        gradebook::{self, Columns, Export, FillOptions, Filled, Mark, Marks, Score},
    },
};

const MAX_POINTS: f64 = 1e6;

pub async fn preview(
    State(site): State<Site>,
    Query(query): Query<Parameters>,
    body: Body,
) -> Answered<Json<GradebookPreview>> {
    let (mut preview, filled) = fill_upload(&site, &query, body).await?;
    // The rest of the preview still goes out with a problem, so that the teacher can choose otherwise.
    match filled {
        Ok(Filled { summary, notes, has_namesakes, .. }) => {
            (preview.summary, preview.has_namesakes) = (summary, has_namesakes);
            for note in notes {
                preview
                    .notes
                    .push(GradebookNote { what: note.what.without_advice().into(), students: note.students });
            }
        }
        Err(problem) => preview.problem = Some(problem.without_advice()),
    }
    Ok(Json(preview))
}

pub async fn download(
    State(site): State<Site>,
    Query(query): Query<Parameters>,
    body: Body,
) -> Answered<Vec<u8>> {
    let (_, filled) = fill_upload(&site, &query, body).await?;
    Ok(filled.map_err(|problem| Problem::bad(problem.without_advice()))?.bytes)
}

async fn fill_upload(
    site: &Site,
    query: &Parameters,
    body: Body,
) -> Answered<(GradebookPreview, Result<Filled, SheetError>)> {
    let (options, bytes): (GradebookOptions, _) = upload(query, body).await?;
    if options.out_of.is_some_and(|points| points <= 0.0 || points > MAX_POINTS) {
        return Err(Problem::bad("The points are a number above 0, such as 10."));
    }
    let hint = encoding_hint(&options.text)?;
    site.shared.save();
    let results = site.shared.store.results().await?;
    let dropped: Vec<Student> =
        site.shared.with_hall(|hall| hall.course().roster.iter().filter(|it| it.dropped).cloned().collect());
    let position = results.columns.iter().position(|column| column.assignment == options.assignment);
    let position = position.ok_or_else(|| Problem::bad("That assignment has been deleted."))?;
    run_blocking(move || {
        let mut preview = GradebookPreview::default();
        let filled = Table::read_text(&bytes, &hint, &[]).and_then(|table| {
            preview.encoding_note = table.encoding_note().map(|note| note.without_advice().into());
            let export = Export::new(&table);
            let columns = Columns::of(&export);
            for column in columns.for_marks() {
                preview.columns.push(GradebookColumn { heading: column.heading, out_of: column.out_of });
            }
            let column =
                columns.called(options.column.as_ref().unwrap_or(&results.columns[position].name))?;
            preview.column = Some(column.heading.clone()).filter(|_| !column.is_new);
            let marks = marks(&results, position, options.section.as_deref(), &dropped);
            gradebook::fill(
                &marks,
                &export,
                &column,
                FillOptions { out_of: options.out_of, by_name: options.by_name },
            )
        });
        (preview, filled)
    })
    .await
}

/// Gives the marks for the assignment at this `position` among the results.
fn marks(results: &Results, position: usize, section: Option<&str>, dropped: &[Student]) -> Marks {
    let out_of = results.columns[position].out_of as f64;
    let mark = |name: &str, id: &str, score: Result<Score, &str>| Mark {
        name: name.into(),
        id: id.into(),
        system: None,
        score: score.map_err(String::from),
        caution: None,
    };
    let mut marks = Marks { are_boards: true, ..Marks::default() };
    for row in &results.rows {
        let solved = row.solved.get(position).copied().flatten();
        if row.name.is_empty() {
            marks.guests.extend(Some(row.player.clone()).filter(|_| solved > Some(0)));
            continue;
        }
        let score = match solved {
            _ if section.is_some_and(|it| !course::is_in_section(&row.section, it)) => {
                Err("they are in another section")
            }
            _ if out_of == 0.0 => Err("no board can be solved"),
            Some(solved) => Ok(Score { points: solved as f64, out_of: Some(out_of) }),
            None => Err(Mark::NOT_STARTED),
        };
        marks.rows.push(mark(&row.name, &row.id, score));
    }
    marks.rows.extend(dropped.iter().map(|student| mark(&student.name, &student.id, Err(Mark::DROPPED))));
    marks
}

//! The results at the desk, and the files that it downloads.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, header},
    response::{Html, IntoResponse, Response},
};

use super::{Answered, Problem, Site};
use crate::{
    classroom::{
        course::{Assignment, AssignmentId, Student},
        store::{Export, Report},
        web::slips,
    },
    protocol::desk::{FileChoice, Results},
    text,
};

pub async fn results(State(site): State<Site>) -> Answered<Json<Results>> {
    site.shared.save();
    site.shared.store.results().await.map(Json).ok_or_else(Problem::unreadable)
}

pub async fn file(
    State(site): State<Site>,
    headers: HeaderMap,
    Json(choice): Json<FileChoice>,
) -> Answered<Response> {
    let store = &site.shared.store;
    site.shared.save();
    let bytes = match choice {
        FileChoice::Report { assignment, section } => {
            let title = assignment.map(|id| name_of(&site, AssignmentId(id))).transpose()?;
            store.report(Report { title, section, untitled: true, all: false }).await
        }
        FileChoice::Games => store.export(Export { all: true, students: true, ..Export::default() }).await,
        FileChoice::Backup => store.backup().await,
        FileChoice::Slips { section, student } => {
            let is_wanted = |it: &Student| {
                student.is_none_or(|number| number == it.number.0)
                    && section.as_ref().is_none_or(|section| text::fold(section) == text::fold(&it.section))
            };
            let page = slips::page(&site, &headers, is_wanted).await;
            return page.map(|page| Html(page).into_response()).ok_or_else(Problem::unreadable);
        }
    };
    Ok(([(header::CONTENT_TYPE, "application/octet-stream")], bytes.ok_or_else(Problem::unreadable)?)
        .into_response())
}

fn name_of(site: &Site, id: AssignmentId) -> Answered<String> {
    let name = site.shared.with_hall(|hall| hall.course().assignments.get(id).map(Assignment::name));
    name.map(|name| name.to_string()).ok_or_else(|| Problem::bad("That assignment has been deleted."))
}

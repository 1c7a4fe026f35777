//! The results at the desk, and the files that it downloads.

use axum::{
    Extension, Json,
    body::Body,
    extract::State,
    http::{HeaderMap, header},
    response::{IntoResponse, Response},
};
use tokio_util::io::ReaderStream;

use super::{Answered, Problem, Site};
use crate::{
    course::{Assignment, AssignmentId, Student, is_in_section},
    protocol::desk::{FileChoice, Results},
    store::{Export, Report},
    web::{TimeLimit, slips},
};

const ANY_FILE: &str = "application/octet-stream";
const CHUNK_BYTES: usize = 256 * 1024;

pub async fn results(State(site): State<Site>) -> Answered<Json<Results>> {
    site.shared.save();
    Ok(Json(site.shared.store.results().await?))
}

pub async fn file(
    State(site): State<Site>,
    Extension(time_limit): Extension<TimeLimit>,
    headers: HeaderMap,
    Json(choice): Json<FileChoice>,
) -> Answered<Response> {
    let store = &site.shared.store;
    time_limit.extend_for_download();
    site.shared.save();
    let bytes = match choice {
        FileChoice::Report { assignment, section } => {
            let title = assignment.map(|id| name_of(&site, AssignmentId(id))).transpose()?;
            store.report(Report { title, section, untitled: true, all: false }).await
        }
        FileChoice::Games => store.export(Export { all: true, students: true, ..Export::default() }).await,
        FileChoice::Backup => return backup(&site).await,
        FileChoice::Slips { section, student } => {
            let is_wanted = |it: &Student| {
                student.is_none_or(|number| number == it.number.0)
                    && section.as_ref().is_none_or(|section| is_in_section(&it.section, section))
            };
            let page = slips::page(&site, &headers, is_wanted).await;
            return page.map(IntoResponse::into_response).ok_or_else(Problem::unreadable);
        }
    };
    Ok(([(header::CONTENT_TYPE, ANY_FILE)], bytes?).into_response())
}

/// Streams a copy of the database. Its length is stated, so that a browser can tell a copy that was cut short.
async fn backup(site: &Site) -> Answered<Response> {
    let file = tokio::fs::File::from_std(site.shared.store.backup().await?);
    let length = file.metadata().await.map_err(|_| Problem::unreadable())?.len();
    let headers = [(header::CONTENT_TYPE, ANY_FILE.into()), (header::CONTENT_LENGTH, length.to_string())];
    Ok((headers, Body::from_stream(ReaderStream::with_capacity(file, CHUNK_BYTES))).into_response())
}

fn name_of(site: &Site, id: AssignmentId) -> Answered<String> {
    let name = site.shared.with_hall(|hall| hall.course().assignments.get(id).map(Assignment::name));
    name.map(|name| name.to_string()).ok_or_else(|| Problem::bad("That assignment has been deleted."))
}

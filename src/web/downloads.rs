//! What a teacher's one-time pass is traded for: the results, the report, or the slips to print.

use axum::{
    Extension,
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use maud::html;

use super::{Site, TimeLimit, document, slips};
use crate::{
    commands::Download,
    course::Token,
    store::{Export, ReadError, Report},
};

/// Browsers and download managers may ask with HEAD first, which must leave the pass unused.
pub async fn check(State(site): State<Site>, Path(pass): Path<String>) -> StatusCode {
    match Token::parse(&pass) {
        Some(pass) if site.shared.downloads.has(pass) => StatusCode::OK,
        Some(_) | None => StatusCode::FORBIDDEN,
    }
}

pub async fn redeem(
    State(site): State<Site>,
    Path(pass): Path<String>,
    Extension(time_limit): Extension<TimeLimit>,
    headers: HeaderMap,
) -> Response {
    let shared = &site.shared;
    let Some(download) = Token::parse(&pass).and_then(|pass| shared.downloads.redeem(pass)) else {
        return (StatusCode::FORBIDDEN, used_link_page()).into_response();
    };
    time_limit.extend_for_download();
    shared.save();
    let response = match download {
        Download::Results => sheet("results", shared.store.export(Export::default()).await),
        Download::AllResults => {
            sheet("results", shared.store.export(Export { all: true, ..Export::default() }).await)
        }
        Download::Report(title) => {
            sheet("report", shared.store.report(Report { title, ..Report::default() }).await)
        }
        Download::Slips => match slips::page(&site, &headers, |_| true).await {
            Some(page) => page.into_response(),
            None => StatusCode::SERVICE_UNAVAILABLE.into_response(),
        },
    };
    ([(header::CACHE_CONTROL, "no-store")], response).into_response()
}

fn used_link_page() -> Html<String> {
    let body = html! {
        header {
            h1 { "That link has been used, or is too old" }
            p {
                "A link from " code { "download" } " works once, for a minute. Ask for a new one, or go to "
                a href="../desk" { "the teacher's desk" } ", which has the slips and the results at any time."
            }
        }
    };
    document("Puzzlehall: that link has been used", body)
}

fn sheet(name: &str, csv: Result<Vec<u8>, ReadError>) -> Response {
    let csv = match csv {
        Ok(csv) => csv,
        Err(error) => return (StatusCode::SERVICE_UNAVAILABLE, format!("{error}\n")).into_response(),
    };
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"puzzlehall-{name}.csv\"")),
    ];
    (headers, csv).into_response()
}

//! What a teacher's one-time pass is traded for: the results, the report, or the slips to print.

use axum::{
    extract::{Path, State},
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Response},
};
use html_escape::encode_text;
use qrcode::{QrCode, render::svg};

use super::{Site, joining};
use crate::{
    course::{Student, Token},
    session::Download,
    store::{Export, Report},
};

/// Browsers and download managers may ask with HEAD first, which must leave the pass unused.
pub async fn check(State(site): State<Site>, Path(pass): Path<String>) -> StatusCode {
    match Token::parse(&pass) {
        Some(pass) if site.shared.downloads.has(pass) => StatusCode::OK,
        Some(_) | None => StatusCode::FORBIDDEN,
    }
}

pub async fn redeem(State(site): State<Site>, Path(pass): Path<String>, headers: HeaderMap) -> Response {
    let shared = &site.shared;
    let Some(download) = Token::parse(&pass).and_then(|pass| shared.downloads.redeem(pass)) else {
        return (StatusCode::FORBIDDEN, "That link has been used, or is too old. Ask for a new one.\n")
            .into_response();
    };
    shared.save();
    let response = match download {
        Download::Results => sheet("results", shared.store.export(Export::default()).await),
        Download::AllResults => {
            sheet("results", shared.store.export(Export { all: true, ..Export::default() }).await)
        }
        Download::Report(title) => {
            sheet("report", shared.store.report(Report { title, ..Report::default() }).await)
        }
        Download::Slips => {
            let students = shared.with_hall(|hall| hall.course().roster.enrolled().cloned().collect());
            let url = joining::page_url(&site.addresses, &headers);
            let telnet = joining::telnet_line(&site.addresses, &headers);
            // Hundreds of QR codes take long enough to hold up other connections.
            match tokio::task::spawn_blocking(move || slips(students, &url, telnet.as_deref())).await {
                Ok(page) => Html(page).into_response(),
                Err(_) => StatusCode::SERVICE_UNAVAILABLE.into_response(),
            }
        }
    };
    ([(header::CACHE_CONTROL, "no-store")], response).into_response()
}

fn sheet(name: &str, csv: Option<Vec<u8>>) -> Response {
    let Some(csv) = csv else {
        return (StatusCode::SERVICE_UNAVAILABLE, "The results cannot be read just now.\n").into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8".into()),
        (header::CONTENT_DISPOSITION, format!("attachment; filename=\"puzzlehall-{name}.csv\"")),
    ];
    (headers, csv).into_response()
}

/// Each section starts a new page. A kicked student has no slip until they have a new code.
fn slips(mut students: Vec<Student>, url: &str, telnet: Option<&str>) -> String {
    students.retain(|student| !student.barred);
    students.sort_by_key(|student| student.section.clone());
    let mut sections = String::new();
    for section in students.chunk_by(|a, b| a.section == b.section) {
        let slips: String = section.iter().map(|student| slip(student, url, telnet)).collect();
        sections += &format!("<section>{slips}</section>\n");
    }
    include_str!("page/slips.html").replace("<!-- slips -->", &sections)
}

fn slip(student: &Student, url: &str, telnet: Option<&str>) -> String {
    let code = student.code;
    // A browser never sends what follows the #, so the code is in no request and no log.
    let picture = QrCode::new(format!("{}/#login={code}", url.trim_end_matches('/')))
        .map(|qr| qr.render::<svg::Color>().build())
        .unwrap_or_default();
    let picture = picture.find("<svg").map_or("", |start| &picture[start..]);
    let facts: Vec<&str> =
        [&*student.id, &*student.section].into_iter().filter(|fact| !fact.is_empty()).collect();
    let or_telnet =
        telnet.map(|line| format!(" or run <code>{}</code>", encode_text(line))).unwrap_or_default();
    format!(
        "<article><div class=\"qr\" role=\"img\" aria-label=\"QR code\">{picture}</div><div>\
         <h2><bdi>{}</bdi></h2><p>{}</p><p>Scan this, or open <code>{}</code>{or_telnet} and type:</p>\
         <p class=\"code\">login {code}</p><p>In the hall you are <b><bdi>{}</bdi></b>. Keep this slip to yourself, all term.</p>\
         </div></article>\n",
        encode_text(&student.name),
        encode_text(&facts.join(" · ")),
        encode_text(url),
        encode_text(&student.player),
    )
}

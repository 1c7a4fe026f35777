//! The page of login slips, to print.

use axum::http::HeaderMap;
use html_escape::encode_text;

use super::{Site, joining, qr_code};
use crate::course::Student;

const ONLY_HERE: &str = "<p class=\"warning\" role=\"alert\">Do not print these yet. Their address works only on the server's own computer. \
    Connect that to the classroom's network, start the hall with --lan, and open the slips again.</p>";

pub async fn page(site: &Site, headers: &HeaderMap, is_wanted: impl Fn(&Student) -> bool) -> Option<String> {
    let students = site
        .shared
        .with_hall(|hall| hall.course().roster.enrolled().filter(|it| is_wanted(it)).cloned().collect());
    let url = joining::page_url(&site.addresses, headers);
    let telnet = joining::telnet_line(&site.addresses, headers);
    let warning = if joining::works_only_here(&site.addresses, headers) { ONLY_HERE } else { "" };
    // Hundreds of QR codes take long enough to hold up other connections.
    let slips = tokio::task::spawn_blocking(move || slips(students, &url, telnet.as_deref())).await.ok()?;
    Some(include_str!("page/slips.html").replace("<!-- slips -->", &format!("{warning}{slips}")))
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
    sections
}

fn slip(student: &Student, url: &str, telnet: Option<&str>) -> String {
    let code = student.code;
    // A browser never sends what follows the #, so the code is in no request and no log.
    let picture = qr_code::svg(&format!("{}/#login={code}", url.trim_end_matches('/'))).unwrap_or_default();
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

//! The page of login slips, to print.

use axum::{http::HeaderMap, response::Html};
use maud::{Markup, PreEscaped, html};

use super::{Site, document, joining, qr_code};
use crate::course::Student;

pub async fn page(
    site: &Site,
    headers: &HeaderMap,
    is_wanted: impl Fn(&Student) -> bool,
) -> Option<Html<String>> {
    let students = site
        .shared
        .with_hall(|hall| hall.course().roster.enrolled().filter(|it| is_wanted(it)).cloned().collect());
    let url = joining::page_url(&site.addresses, headers);
    let lines = [joining::telnet_line, joining::ssh_line];
    let commands: Vec<String> = lines.iter().filter_map(|line| line(&site.addresses, headers)).collect();
    let works_only_here = joining::works_only_here(&site.addresses, headers);
    // Hundreds of QR codes take long enough to hold up other connections.
    let slips = tokio::task::spawn_blocking(move || slips(students, &url, &commands)).await.ok()?;
    let body = html! {
        header {
            h1 { "Login slips" }
            p { "Print this page, and cut along the lines. It has every student's code, so keep it off the projector." }
        }
        main {
            @if works_only_here {
                p class="warning" role="alert" {
                    "Do not print these yet. Their address works only on the server's own computer. "
                    "Connect that to the classroom's network, start the hall with --lan, and open the slips again."
                }
            }
            (slips)
        }
    };
    Some(document("Puzzlehall login slips", body))
}

/// Each section starts a new page. A kicked student has no slip until they have a new code.
fn slips(mut students: Vec<Student>, url: &str, commands: &[String]) -> Markup {
    students.retain(|student| !student.barred);
    students.sort_by_key(|student| student.section.clone());
    html! {
        @for classmates in students.chunk_by(|a, b| a.section == b.section) {
            section {
                @for student in classmates { (slip(student, url, commands)) }
            }
        }
    }
}

fn slip(student: &Student, url: &str, commands: &[String]) -> Markup {
    let code = student.code;
    // A browser never sends what follows the #, so the code is in no request and no log.
    let picture = qr_code::svg(&format!("{}/#login={code}", url.trim_end_matches('/'))).unwrap_or_default();
    let facts: Vec<&str> =
        [&*student.id, &*student.section].into_iter().filter(|fact| !fact.is_empty()).collect();
    html! {
        article {
            div class="qr" role="img" aria-label="QR code" { (PreEscaped(picture)) }
            div {
                h2 { bdi { (&*student.name) } }
                p { (facts.join(" · ")) }
                p {
                    "Scan this, or open " code { (url) }
                    @for command in commands { " or run " code { (command) } }
                    " and type:"
                }
                p class="code" { "login " (code) }
                p { "In the hall you are " b { bdi { (&*student.player) } } ". Keep this slip to yourself, all term." }
            }
        }
    }
}

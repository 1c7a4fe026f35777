//! The teacher's page: who needs a look, what most students got wrong, and everyone's code.

use maud::{Markup, html};

use super::page::{document, feedback, printable, score};
use crate::marking::{
    Details, Marked, Marker,
    sheets::{causes, headline},
};

const MOST_FAILED_SHOWN: usize = 10;

pub fn for_teacher(class: &[Marked], file_names: &[String], marker: &Marker) -> String {
    let body = html! {
        h1 { (marker.title()) }
        p.score { (headline(class)) }
        p.soft { "This page has everyone's work. Hand back only the other pages in its folder." }
        (needing_a_look(class))
        (most_failed(class))
        h2 { "Everyone" }
        table {
            thead { tr { th { "Student" } th { "Score" } th { "In short" } } }
            tbody {
                @for (place, marked) in class.iter().enumerate() {
                    tr {
                        td { (link(place, marked)) }
                        td.points { (score(&marked.verdict)) }
                        td { (printable(&marked.verdict.summary)) }
                    }
                }
            }
        }
        @for (place, (marked, file_name)) in class.iter().zip(file_names).enumerate() {
            (student_section(place, marked, file_name))
        }
    };
    document(&format!("{}: the class", marker.title()), "teacher", body)
}

/// Returns the student's name with their id, which tells namesakes apart, and a note if the work was late.
fn name(Marked { author, .. }: &Marked) -> String {
    let id = author.id.iter().filter(|id| **id != author.name).map(String::as_str);
    let notes: Vec<&str> = id.chain(author.late.filter(|late| *late).map(|_| "late")).collect();
    printable(&if notes.is_empty() {
        author.name.clone()
    } else {
        format!("{} ({})", author.name, notes.join(", "))
    })
}

fn link(place: usize, marked: &Marked) -> Markup {
    html! { a href={ "#student-" (place) } { (name(marked)) } }
}

fn needing_a_look(class: &[Marked]) -> Markup {
    let causes = causes(class);
    html! {
        h2 { "Who needs a look" }
        @if causes.is_empty() {
            p { "Nobody: every line could be judged." }
        }
        @for cause in &causes {
            p {
                b { (printable(&cause.to_string())) "." }
                " " (printable(cause.remedy.as_deref().unwrap_or_default()))
                br;
                @for (index, &(place, marked)) in cause.students.iter().enumerate() {
                    @if index > 0 { " · " }
                    (link(place, marked))
                }
            }
        }
    }
}

fn most_failed(class: &[Marked]) -> Markup {
    // Each entry is a line or a board, how many students failed it, and for how many it was judged.
    let mut lines: Vec<(&str, usize, usize)> = Vec::new();
    for marked in class {
        let judged: Vec<(&str, Option<bool>)> = match &marked.verdict.details {
            Details::Checks(checks) => checks.iter().map(|check| (check.name, check.passed)).collect(),
            Details::Boards(marks) => {
                marks.iter().map(|it| (&*it.start, it.score.map(|score| score >= 1.0))).collect()
            }
        };
        for (name, passed) in judged {
            let Some(passed) = passed else { continue };
            match lines.iter_mut().find(|line| line.0 == name) {
                Some(line) => *line = (name, line.1 + usize::from(!passed), line.2 + 1),
                None => lines.push((name, usize::from(!passed), 1)),
            }
        }
    }
    lines.retain(|line| line.1 > 0);
    lines.sort_by_key(|line| std::cmp::Reverse(line.1));
    html! {
        @if !lines.is_empty() {
            h2 { "What most students failed" }
            table.narrow {
                @for &(name, failed, judged) in lines.iter().take(MOST_FAILED_SHOWN) {
                    tr {
                        th { (printable(name)) }
                        td.points { (failed) " of " (judged) }
                        td { meter value=(failed) max=(judged) low="0" high="0" optimum="0" {} }
                    }
                }
            }
        }
    }
}

fn student_section(place: usize, marked: &Marked, file_name: &str) -> Markup {
    let address = format!("./{}", file_name.replace('%', "%25").replace('#', "%23").replace('?', "%3F"));
    html! {
        section id={ "student-" (place) } {
            h3 { (name(marked)) }
            p.soft {
                (printable(&marked.submission))
                " · " a href=(printable(&address)) { "their page" }
                " · " a href="#" { "top" }
            }
            div.beside {
                div { (feedback(&marked.verdict)) }
                @if let Some(code) = &marked.code {
                    pre.code tabindex="0" {
                        @for line in code.lines() { span { (printable(line)) } }
                    }
                }
            }
        }
    }
}

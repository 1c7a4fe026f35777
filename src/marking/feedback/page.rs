//! One student's feedback in HTML.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::{
    marking::{BoardMark, Check, Details, Marked, Marker, Points, Status, Verdict, grade::ALL_IS_READ},
    text,
};

const STYLE: &str = include_str!("style.css");
const MAX_LINE_CHARS: usize = 500;

/// Cuts the long lines of what a student wrote or their program printed, and drops its invisible characters.
/// The templates escape the result.
pub fn printable(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(|line| text::printable(line, MAX_LINE_CHARS)).collect();
    lines.join("\n")
}

/// Wraps `body` in a whole page that loads nothing and runs no script. `reader` is the body's CSS class.
pub fn document(title: &str, reader: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (printable(title)) }
                style { (PreEscaped(STYLE)) }
            }
            body class=(reader) { (body) }
        }
    };
    page.into_string()
}

pub fn for_student(marked: &Marked, marker: &Marker) -> String {
    let style_points = match marker {
        Marker::Check(checker) => checker.rubric.lab.style_points(),
        Marker::Grade(_) => None,
    };
    let body = html! {
        h1 { (marker.title()) }
        p.soft { (printable(&byline(marked))) }
        (feedback(&marked.verdict))
        @if let Some(points) = style_points {
            p.soft { "Your teacher gives up to " (points.to_string()) " more points for style." }
        }
    };
    document(&format!("{}: {}", marker.title(), marked.author.name), "student", body)
}

fn byline(Marked { author, submission, .. }: &Marked) -> String {
    let mut parts = vec![author.name.as_str(), submission.rsplit('/').next().unwrap_or(submission)];
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    parts.join(" · ")
}

pub fn score(verdict: &Verdict) -> String {
    match verdict.status {
        Status::Marked => verdict.score_in_words(),
        Status::PartlyMarked => format!("{} so far", verdict.score_in_words()),
        Status::NotMarked => "Not marked yet".into(),
    }
}

/// Renders the score, and then the findings or the obstacle that kept the submission from being marked.
pub fn feedback(verdict: &Verdict) -> Markup {
    html! {
        p.score { (score(verdict)) }
        @if verdict.status != Status::Marked {
            p { "This is not the final mark. A person will judge what the checker could not." }
        }
        @if verdict.status == Status::NotMarked && verdict.obstacle.is_some() {
            pre.cause { (printable(&verdict.feedback)) }
        } @else {
            (findings(verdict))
        }
    }
}

fn findings(verdict: &Verdict) -> Markup {
    let (heading, rows): (&str, Vec<Markup>) = match &verdict.details {
        Details::Checks(checks) => ("Line", checks.iter().map(check_row).collect()),
        Details::Boards(marks) => ("Board", marks.iter().map(board_row).collect()),
    };
    let printed_other_text = matches!(&verdict.details, Details::Boards(marks) if marks.iter().any(|mark| mark.printed_other_text));
    html! {
        table.lines {
            thead { tr { th { (heading) } th { "Points" } th { "What was found" } } }
            tbody { @for row in rows { (row) } }
        }
        @if printed_other_text {
            p { (ALL_IS_READ) }
        }
        @if let Some((mean, expanded)) = verdict.strength.and_then(|it| it.mean_h.zip(it.expanded)) {
            p {
                "Its mean is " (format!("{mean:.2}")) ". "
                "With it, A* expands " (text::count(expanded, "board")) " from a hardest board."
            }
        }
    }
}

fn row(name: &str, points: &str, passed: Option<bool>, feedback: &str) -> Markup {
    let (class, sign) = match passed {
        Some(true) => ("passed", "✓"),
        Some(false) => ("failed", "✗"),
        None => ("waiting", "?"),
    };
    html! {
        tr {
            th { (printable(name)) }
            td class={ "points " (class) } { (sign) " " (points) }
            td {
                @if feedback.contains('\n') {
                    pre { (printable(feedback)) }
                } @else {
                    p { (printable(feedback)) }
                }
            }
        }
    }
}

fn check_row(check: &Check) -> Markup {
    let points = match check.points {
        _ if check.out_of.0 == 0.0 => "no points".into(),
        Some(points) => format!("{points} of {}", check.out_of),
        None => format!("of {}", check.out_of),
    };
    row(check.name, &points, check.passed, &check.feedback)
}

fn board_row(mark: &BoardMark) -> Markup {
    let points = match mark.score {
        Some(score) => format!("{} of 1", Points(score)),
        None if mark.counts() => "of 1".into(),
        None => "no points".into(),
    };
    row(&mark.start, &points, mark.score.map(|score| score >= 1.0), &mark.feedback())
}

//! One student's feedback in HTML.

use crate::{
    marking::{BoardMark, Check, Details, Marked, Marker, Points, Status, Verdict, grade::ALL_IS_READ},
    text,
};

const STYLE: &str = include_str!("style.css");
const MAX_LINE_CHARS: usize = 500;

/// Whatever a student wrote or their program printed, as text that can stand in an element or an attribute.
pub fn escaped(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(|line| text::printable(line, MAX_LINE_CHARS)).collect();
    html_escape::encode_quoted_attribute(&lines.join("\n")).into()
}

pub fn document(title: &str, reader: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{STYLE}</style>\n<body class=\"{reader}\">\n{body}</body>\n</html>\n",
        escaped(title)
    )
}

pub fn for_student(marked: &Marked, marker: &Marker) -> String {
    let mut body =
        format!("<h1>{}</h1>\n<p class=\"soft\">{}</p>\n", marker.title(), escaped(&byline(marked)));
    body += &feedback(&marked.verdict);
    if let Marker::Check(checker) = marker
        && let Some(points) = checker.rubric.lab.style_points()
    {
        body += &format!("<p class=\"soft\">Your teacher gives up to {points} more points for style.</p>\n");
    }
    document(&format!("{}: {}", marker.title(), marked.author.name), "student", &body)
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

/// The score, and each line or board.
pub fn feedback(verdict: &Verdict) -> String {
    let mut html = format!("<p class=\"score\">{}</p>\n", score(verdict));
    if verdict.status != Status::Marked {
        html += "<p>This is not the final mark. A person will judge what the checker could not.</p>\n";
    }
    if verdict.status == Status::NotMarked && verdict.obstacle.is_some() {
        return html + &format!("<pre class=\"cause\">{}</pre>\n", escaped(&verdict.feedback));
    }
    let (heading, rows): (&str, Vec<String>) = match &verdict.details {
        Details::Checks(checks) => ("Line", checks.iter().map(check_row).collect()),
        Details::Boards(marks) => ("Board", marks.iter().map(board_row).collect()),
    };
    html +=
        &format!("<table class=\"lines\">\n<thead><tr><th>{heading}<th>Points<th>What was found</thead>\n");
    html += &rows.concat();
    html += "</table>\n";
    if matches!(&verdict.details, Details::Boards(marks) if marks.iter().any(|mark| mark.printed_other_text))
    {
        html += &format!("<p>{ALL_IS_READ}</p>\n");
    }
    if let Some((mean, expanded)) = verdict.strength.and_then(|it| it.mean_h.zip(it.expanded)) {
        let expanded = text::count(expanded, "board");
        html +=
            &format!("<p>Its mean is {mean:.2}. With it, A* expands {expanded} from a hardest board.</p>\n");
    }
    html
}

fn row(name: &str, points: &str, passed: Option<bool>, feedback: &str) -> String {
    let (class, sign) = match passed {
        Some(true) => ("passed", "✓"),
        Some(false) => ("failed", "✗"),
        None => ("waiting", "?"),
    };
    let element = if feedback.contains('\n') { "pre" } else { "p" };
    let (name, feedback) = (escaped(name), escaped(feedback));
    format!(
        "<tr><th>{name}<td class=\"points {class}\">{sign} {points}<td><{element}>{feedback}</{element}>\n"
    )
}

fn check_row(check: &Check) -> String {
    let points = match check.points {
        _ if check.out_of.0 == 0.0 => "no points".into(),
        Some(points) => format!("{points} of {}", check.out_of),
        None => format!("of {}", check.out_of),
    };
    row(check.name, &points, check.passed, &check.feedback)
}

fn board_row(mark: &BoardMark) -> String {
    let points = match mark.score {
        Some(score) => format!("{} of 1", Points(score)),
        None if mark.counts() => "of 1".into(),
        None => "no points".into(),
    };
    row(&mark.start, &points, mark.score.map(|score| score >= 1.0), &mark.feedback())
}

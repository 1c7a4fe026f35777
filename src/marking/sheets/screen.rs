//! Marks in a terminal.

use super::{causes, headline};
use crate::{
    marking::{
        BoardMark, Check, Details, Marked, Marker, Obstacle, Points, Status, Strength, Verdict,
        check::{Checker, Lab, textbook_baselines},
        grade::ALL_IS_READ,
    },
    text::{self, Page},
};

const NAME_WIDTH: usize = 10;
const PATH_CHARS: usize = 40;
const MAX_CAUSES: usize = 10;

/// Shows one program's marks in full.
pub fn single(marked: &Marked, marker: &Marker) -> Page {
    let verdict = &marked.verdict;
    let mut page = Page::new(120);
    if marked.submission.contains('/')
        || (!marked.submission.is_empty() && marked.submission != marked.author.name)
    {
        page.line(format!("The program is {}.", marked.submission));
        page.blank();
    }
    match (&verdict.details, marker) {
        _ if verdict.status == Status::NotMarked && verdict.obstacle.is_some() => {
            page.lines.extend(verdict.feedback.lines().map(String::from));
        }
        (Details::Checks(checks), Marker::Check(checker)) => {
            add_checks(&mut page, checks);
            page.blank();
            if let Some(strength) = verdict.strength.filter(|strength| strength.mean_h.is_some()) {
                add_strengths(&mut page, checker, Some(strength));
            }
            page.width = Page::default().width;
            page.text(&score(verdict, checker.rubric.lab));
        }
        (Details::Boards(marks), _) => {
            add_boards(&mut page, marks);
            if marks.iter().any(|mark| mark.printed_other_text) {
                page.line(ALL_IS_READ);
            }
            let so_far = if verdict.status == Status::Marked { "" } else { " so far" };
            page.line(format!("{} Score{so_far}: {}.", verdict.summary, verdict.score_in_words()));
        }
        (Details::Checks(_), Marker::Grade(_)) => {}
    }
    page.lines.extend(verdict.obstacle.iter().map(Obstacle::remedy));
    page
}

fn add_checks(page: &mut Page, checks: &[Check]) {
    let width = checks.iter().map(|check| check.name.len()).fold(NAME_WIDTH, usize::max);
    for (number, check) in checks.iter().enumerate() {
        let points = check.points.map_or("?".into(), |points| points.to_string());
        let share = match check.passed {
            Some(passed) if check.out_of.0 == 0.0 => format!("{:>4} ", if passed { "yes" } else { "no" }),
            Some(_) | None => format!("{points:>2}/{:<2}", check.out_of.to_string()),
        };
        let start = format!("{:<width$} {share}  ", check.name);
        let same = checks[..number]
            .iter()
            .find(|earlier| earlier.feedback == check.feedback && check.feedback.contains('\n'));
        let feedback = same.map_or(check.feedback.clone(), |earlier| format!("As for {}.", earlier.name));
        let margins = [start.clone()].into_iter().chain(std::iter::repeat(" ".repeat(start.len())));
        page.lines.extend(margins.zip(feedback.lines()).map(|(margin, line)| margin + line));
    }
}

fn score(verdict: &Verdict, lab: Lab) -> String {
    let unjudged: Points = verdict.checks().iter().filter(|it| it.passed.is_none()).map(|it| it.out_of).sum();
    let mut words = match verdict.status {
        Status::Marked => format!("Score: {}.", verdict.score_in_words()),
        Status::NotMarked => "Not marked: every line is left for a person to judge.".into(),
        Status::PartlyMarked => {
            let so_far = Points(verdict.score.unwrap_or(0.0));
            format!("Partly marked: {so_far} points so far, and {unjudged} are left for a person to judge.")
        }
    };
    if let Some(style) = lab.style_points() {
        words += &format!(" The lab's last {style} points are for style, and are left to a person.");
    }
    words
}

fn strength_cells(strength: Strength) -> [String; 2] {
    let mean = strength.mean_h.map(|mean| format!("{mean:.2}"));
    [mean.unwrap_or_default(), strength.expanded.map(text::grouped).unwrap_or_default()]
}

fn add_strengths(page: &mut Page, checker: &Checker, own: Option<Strength>) {
    let (board, known) = textbook_baselines(checker.goal);
    let mut rows = vec![vec![
        "heuristic".into(),
        "mean_h".into(),
        format!("expanded by A* from {}", board.cells_text()),
    ]];
    for (name, strength) in own.map(|own| ("this one", own)).into_iter().chain(known) {
        rows.push([name.into()].into_iter().chain(strength_cells(strength)).collect());
    }
    page.table(&rows);
    page.blank();
}

fn add_boards(page: &mut Page, marks: &[BoardMark]) {
    let mut rows =
        vec![["start", "outcome", "moves", "par", "illegal", "score", "note"].map(String::from).to_vec()];
    for mark in marks {
        let unscored = if mark.waits_for_a_person() { "?" } else { "-" };
        rows.push(vec![
            mark.start.clone(),
            mark.outcome.to_string(),
            mark.moves.to_string(),
            mark.par.map_or("-".into(), |par| par.to_string()),
            mark.illegal_moves.to_string(),
            mark.score.map_or(unscored.into(), |score| format!("{score:.2}")),
            mark.note.clone(),
        ]);
    }
    page.table(&rows);
}

/// Shortens a long path to its end, which says which file it is.
fn shorten_path(path: &str) -> String {
    match path.char_indices().rev().nth(PATH_CHARS) {
        Some((at, _)) => format!("...{}", path[at..].chars().skip(4).collect::<String>()),
        None => path.into(),
    }
}

/// Shows a table with a line for each student.
pub fn class(class: &[Marked], marker: &Marker) -> Page {
    let heuristics = match marker {
        Marker::Check(checker) if checker.rubric.lab == Lab::Heuristic => Some(checker),
        Marker::Check(_) | Marker::Grade(_) => None,
    };
    let mut header = vec!["student", "score", "submission", "feedback"];
    if heuristics.is_some() {
        header.splice(2..2, ["mean_h", "expanded"]);
    }
    let mut rows = vec![header.into_iter().map(String::from).collect()];
    for Marked { author, submission, verdict, .. } in class {
        let is_shown = verdict.status == Status::Marked;
        let mut row = vec![
            text::shorten(&author.name),
            if is_shown { verdict.score_in_words() } else { String::new() },
        ];
        row.extend(verdict.strength.into_iter().flat_map(strength_cells));
        row.extend([shorten_path(submission), verdict.summary.clone()]);
        rows.push(row);
    }
    let mut page = Page::new(160);
    page.table(&rows);
    page.blank();
    if let Some(checker) = heuristics {
        add_strengths(&mut page, checker, None);
    }
    page
}

pub fn summary(class: &[Marked]) -> Page {
    let mut page = Page::default();
    page.line(headline(class));
    let causes = causes(class);
    for cause in causes.iter().take(MAX_CAUSES) {
        page.line(format!("{cause}."));
        page.lines.extend(cause.remedy.iter().map(|remedy| format!("  {remedy}")));
    }
    let others: usize = causes.iter().skip(MAX_CAUSES).map(|cause| cause.students.len()).sum();
    if others > 0 {
        page.line(format!("{others} more need a look, for other causes."));
    }
    page
}

//! An experiment's results as tables and histograms.

use crate::{
    bot::experiments::experiment::Summary,
    puzzle::Request,
    text::{self, Page},
};

const BINS: u64 = 12;
const BAR_WIDTH: usize = 40;

pub fn report(summaries: &[Summary], requests: &[Request], seed: &str) -> Page {
    let mut page = Page::new(120);
    if requests.len() == 1 {
        for summary in summaries {
            histogram(&mut page, summary);
        }
    }
    let any =
        summaries.iter().any(|summary| summary.dead_ends > 0) || requests.iter().any(|request| request.any);
    let (searches, others): (Vec<&Summary>, Vec<&Summary>) =
        summaries.iter().partition(|summary| summary.search.is_some());
    if !others.is_empty() {
        table_of_moves(&mut page, &others, any);
    }
    if !searches.is_empty() {
        table_of_searches(&mut page, &searches);
    }
    if any && requests.len() > 1 {
        let average = |share: fn(&Summary) -> f64| {
            percent(summaries.iter().map(share).sum::<f64>() / summaries.len() as f64)
        };
        let seen = average(|summary| summary.dead_ends as f64 / summary.games as f64);
        let exact = average(|summary| summary.dead_end_share);
        page.line(format!("Over all these sizes, {seen} were dead ends. The exact share is {exact}."));
    }
    if let Some(capped) = others.iter().find(|summary| summary.capped > 0) {
        let cap = text::count(capped.max_moves, "move");
        page.line(format!("Capped games were stopped at {cap}, so the true mean is higher."));
    }
    if searches.iter().any(|summary| summary.capped > 0) {
        page.line(
            "A * marks searches of which some were stopped or ran out of memory, so the true mean is higher.",
        );
    }
    page.line(format!("Means are over solved games only. To repeat this run: --seed {seed}"));
    page
}

fn table_of_moves(page: &mut Page, summaries: &[&Summary], any: bool) {
    let capped = summaries.iter().any(|summary| summary.capped > 0);
    let shown = [true, true, true, true, any, any, capped, true, true, true];
    let columns = |cells: [String; 10]| {
        cells.into_iter().zip(shown).filter(|cell| cell.1).map(|cell| cell.0).collect::<Vec<_>>()
    };
    let header = [
        "puzzle",
        "bot",
        "games",
        "solved",
        "dead ends",
        "exact",
        "capped",
        "mean moves (95%)",
        "expected",
        "mean par",
    ];
    let mut rows = vec![columns(header.map(String::from))];
    for summary in summaries {
        rows.push(columns([
            summary.puzzle.clone(),
            summary.strategy.clone(),
            summary.games.to_string(),
            summary.solved.to_string(),
            format!("{} ({})", summary.dead_ends, percent(summary.dead_ends as f64 / summary.games as f64)),
            percent(summary.dead_end_share),
            summary.capped.to_string(),
            format!("{} +- {}", figure(summary.mean_moves), figure(summary.ci95)),
            figure(summary.expected_moves),
            figure(summary.mean_par),
        ]));
    }
    page.table(&rows);
    page.blank();
}

/// Adds a table in the textbook's layout: a row for each depth, and a column for each search.
fn table_of_searches(page: &mut Page, summaries: &[&Summary]) {
    let mut rows: Vec<Vec<String>> = Vec::new();
    for group in summaries.chunk_by(|one, next| (&one.puzzle, one.par) == (&next.puzzle, next.par)) {
        if rows.is_empty() {
            let names = group.iter().map(|summary| summary.strategy.clone());
            rows.push(["puzzle".into(), "par".into()].into_iter().chain(names).collect());
        }
        let par = group[0].par.map_or_else(|| figure(group[0].mean_par), |par| par.to_string());
        let mut row = vec![group[0].puzzle.clone(), par];
        for summary in group {
            let Some(search) = &summary.search else { continue };
            let generated =
                search.mean_generated.map_or("-".into(), |mean| text::grouped(mean.round() as u64));
            let mark = if summary.capped > 0 { " *" } else { "" };
            row.push(format!("{generated} ({}){mark}", figure(search.branching)));
        }
        rows.push(row);
    }
    page.line("Mean boards generated, and the effective branching factor:");
    page.table(&rows);
    page.blank();
}

fn figure(value: Option<f64>) -> String {
    match value {
        None => "-".into(),
        Some(value @ ..1e4) => format!("{value:.2}"),
        Some(value) => text::grouped(value.round() as u64),
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn histogram(page: &mut Page, summary: &Summary) {
    let mut moves = summary.work.clone();
    moves.sort_unstable();
    // The last bin takes the long tail, which would otherwise squeeze all else into the first.
    let (Some(&least), Some(&usual)) = (moves.first(), moves.get(moves.len() * 99 / 100)) else { return };
    let width = (usual - least + 1).div_ceil(BINS);
    let unit = 10_u64.pow(width.ilog10().saturating_sub(1));
    let width = width.next_multiple_of(unit);
    let least = least / unit * unit;
    let mut bins = vec![0; ((usual - least) / width + 1) as usize];
    let last = bins.len() - 1;
    for moves in &moves {
        bins[last.min(((moves - least) / width) as usize)] += 1;
    }
    let tallest = bins.iter().copied().max().unwrap_or(1);
    let what = if summary.search.is_some() { "Boards" } else { "Moves" };
    page.line(format!("{what} that {} needed on {}:", summary.strategy, summary.puzzle));
    for (index, &count) in bins.iter().enumerate() {
        let from = least + index as u64 * width;
        let range = match (index == last && moves.last() >= Some(&(from + width)), width) {
            (true, _) => format!("{} and up", text::grouped(from)),
            (false, 1) => text::grouped(from),
            (false, _) => format!("{} to {}", text::grouped(from), text::grouped(from + width - 1)),
        };
        page.line(
            format!("{range:>24} {count:>6} {}", "#".repeat(usize::div_ceil(count * BAR_WIDTH, tallest)))
                .trim_end(),
        );
    }
    page.blank();
}

//! `puzzlehall solve --search`: the textbook's searches, with their counts.

use std::{
    io::{self, BufWriter, Write},
    time::{Duration, Instant},
};

use anyhow::{Error, Result};
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::json;

use super::{Answer, Arguments, explanation, steps};
use crate::{
    bot::experiments::parallel,
    cli,
    puzzle::{
        Board,
        search::{MAX_BOARDS, Method, Report, Search, SearchEnd},
    },
    text::{self, Page},
};

const HEADER: [&str; 6] = ["search", "moves", "expanded", "generated", "largest frontier", "seconds"];
/// A longer solution is left to `--json`, so that the table can be seen.
const MAX_PRINTED_MOVES: usize = 100;

#[derive(Serialize)]
struct SearchAnswer {
    #[serde(flatten)]
    answer: Answer,
    search: String,
    expanded: u64,
    generated: u64,
    largest_frontier: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped: Option<String>,
}

struct SearchRun {
    board: Board,
    search: Search,
    time: Duration,
}

pub fn run(arguments: &Arguments, boards: &[Board]) -> Result<()> {
    let mut jobs: Vec<(Board, Method)> = Vec::new();
    for &board in boards {
        for method in &arguments.search {
            jobs.push((board, method.on(board.shape().kind).map_err(Error::msg)?));
        }
    }
    let start = |(board, method): (Board, Method)| {
        let max_boards = arguments.max_boards.map_or(MAX_BOARDS, |most| most as usize);
        Search::new(method, board, arguments.order.unwrap_or_default(), max_boards)
    };
    let mut runs = Vec::new();
    let mut take = |run: SearchRun| -> Result<()> {
        runs.push(run);
        if runs.len() == arguments.search.len() {
            cli::print(&table(&std::mem::take(&mut runs), arguments))?;
        }
        Ok(())
    };
    if arguments.trace {
        for job in jobs {
            let run = trace(job.0, start(job), arguments)?;
            if !arguments.json {
                take(run)?;
            }
        }
        return Ok(());
    }
    let bar = ProgressBar::new_spinner();
    let work = |index: usize| finish(jobs[index].0, start(jobs[index]), arguments.time_limit, &bar);
    let done = parallel::in_order(jobs.len(), work, |run| {
        bar.suspend(|| {
            if arguments.json { Ok(cli::print_line(&json_line(&run, arguments)?)?) } else { take(run) }
        })
    });
    bar.finish_and_clear();
    done
}

fn finish(board: Board, mut search: Search, time_limit: Duration, bar: &ProgressBar) -> SearchRun {
    let started = Instant::now();
    let mut next_news = Duration::from_millis(500);
    search.finish(|report| {
        if started.elapsed() >= next_news {
            next_news += Duration::from_millis(100);
            let depth = report.limit.unwrap_or(report.g);
            bar.set_message(format!(
                "{}: {} expanded, at {depth}",
                report.method,
                text::grouped(report.expanded)
            ));
        }
        started.elapsed() < time_limit
    });
    SearchRun { board, search, time: started.elapsed() }
}

/// Runs a search and prints each expansion at once, because a trace can be larger than memory. In JSON it prints the
/// search's whole line, result included.
fn trace(board: Board, mut search: Search, arguments: &Arguments) -> Result<SearchRun> {
    let started = Instant::now();
    let mut out = BufWriter::new(io::stdout());
    if arguments.json {
        write!(out, "{{\"trace\":[")?;
    } else {
        writeln!(
            out,
            "{} on {board}\n{:>9} {:>4} {:>4} {:>4}  board",
            search.report().method,
            "expansion",
            "g",
            "h",
            "f"
        )?;
    }
    while !search.report().is_done() {
        let before = search.report().expanded;
        search.advance(1);
        let report @ &Report { expanded, g, h, .. } = search.report();
        if expanded > before && arguments.json {
            let entry = json!({ "board": report.board.to_string(), "g": g, "h": h, "f": report.f() });
            write!(out, "{}{entry}", if before == 0 { "" } else { "," })?;
        } else if expanded > before {
            writeln!(out, "{expanded:>9} {g:>4} {h:>4} {:>4}  {}", report.f(), report.board.cells_text())?;
        }
        if !report.is_done() && started.elapsed() >= arguments.time_limit {
            search.end(SearchEnd::OutOfTime);
        }
    }
    let run = SearchRun { board, search, time: started.elapsed() };
    if arguments.json {
        write!(out, "],{}", json_line(&run, arguments)?.trim_start_matches('{'))?;
    }
    writeln!(out)?;
    out.flush()?;
    Ok(run)
}

fn json_line(run: &SearchRun, arguments: &Arguments) -> Result<String> {
    let report = run.search.report();
    let mut answer = Answer::new(&run.board, run.search.solution().as_ref(), arguments);
    let has_stopped = report.has_failed() && report.ending != Some(SearchEnd::Exhausted);
    if has_stopped {
        answer.solution = None;
    }
    Ok(serde_json::to_string(&SearchAnswer {
        answer,
        search: report.method.to_string(),
        expanded: report.expanded,
        generated: report.generated,
        largest_frontier: report.largest_frontier,
        stopped: report.verdict().filter(|_| has_stopped).map(|verdict| format!("It {verdict}")),
    })?)
}

/// Returns the table that compares all the searches on one board.
fn table(runs: &[SearchRun], arguments: &Arguments) -> Page {
    let mut page = Page::default();
    let Some(SearchRun { board, .. }) = runs.first() else { return page };
    page.line(format!("From {} to {}:", board.cells_text(), board.goal_in_words()));
    let mut rows = vec![HEADER.map(String::from).to_vec()];
    for SearchRun { search, time, .. } in runs {
        let report = search.report();
        rows.push(vec![
            report.method.to_string(),
            search.solution().map_or("-".into(), |solution| text::grouped(solution.moves.len() as u64)),
            text::grouped(report.expanded),
            text::grouped(report.generated),
            text::grouped(report.largest_frontier as u64),
            format!("{:.2}", time.as_secs_f64()),
        ]);
    }
    page.table(&rows);
    for SearchRun { search, .. } in runs {
        let method = search.report().method;
        match search.solution() {
            None => page.marked(
                "  ",
                "    ",
                &format!("{method} {}", search.report().verdict().unwrap_or_default()),
            ),
            Some(solution) if arguments.steps => steps(&mut page, board, &solution),
            Some(solution) if (1..=MAX_PRINTED_MOVES).contains(&solution.moves.len()) => {
                page.marked(
                    "  ",
                    "    ",
                    &format!("{method}: {}", board.move_names(&solution.moves).join(" ")),
                );
            }
            Some(_) => {}
        }
    }
    page.lines.extend(board.other_goals_in_words().map(|advice| format!("  {advice}")));
    if arguments.explain {
        page.lines.extend(explanation(board).lines);
    }
    page.blank();
    page
}

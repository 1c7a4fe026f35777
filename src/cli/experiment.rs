//! `puzzlehall experiment`.

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Result, bail};
use indicatif::ProgressBar;
use rand::RngExt;
use serde_json::json;

use crate::{
    files::{self, Spreadsheet},
    lab::experiment::{Ending, Experiment, Summary},
    puzzle::{Request, Shape},
    strategy::Strategy,
    text,
    view::plain::Page,
};

const CSV_HEADER: [&str; 7] = ["puzzle", "strategy", "game", "start", "outcome", "moves", "par"];
const BINS: u64 = 12;
const BAR_WIDTH: usize = 40;

#[derive(clap::Args)]
pub struct Arguments {
    /// One or more of random, greedy and solver. All play the same boards
    #[arg(long, value_name = "KIND,...", default_value = "random", value_delimiter = ',')]
    strategy: Vec<Strategy>,
    /// Games for each size and strategy
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    games: u32,
    /// Repeats a whole run [default: a new one, which is printed]
    #[arg(long, value_name = "WORD")]
    seed: Option<String>,
    /// Stop a game after this many moves [default: 50 million, or 100,000 where random play cannot win]
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// Print one JSON object for each size and strategy
    #[arg(long)]
    json: bool,
    /// Also write every game to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// What to play, such as: lights 6, slide 3x2, or lights 3..14 any
    #[arg(required = true)]
    puzzle: Vec<String>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let requests = requests(&arguments.puzzle.join(" "))?;
    let seed = arguments
        .seed
        .as_deref()
        .map_or_else(|| rand::rng().random_range(1000..1_000_000_u32).to_string(), text::fold);
    let mut sheet =
        arguments.csv.as_deref().map(|path| files::create_spreadsheet(path, &CSV_HEADER)).transpose()?;
    let bar = ProgressBar::new(requests.len() as u64 * u64::from(arguments.games));
    let mut summaries = Vec::new();
    for request in &requests {
        let (games, max_moves) = (arguments.games as usize, arguments.max_moves);
        let experiment = Experiment {
            request: request.clone(),
            strategies: &arguments.strategy,
            games,
            seed: &seed,
            max_moves,
        };
        let trials = experiment.run(&|| bar.inc(1));
        if let Some(sheet) = &mut sheet {
            for (number, trial) in (1..).zip(&trials) {
                for (strategy, ending) in arguments.strategy.iter().zip(&trial.endings) {
                    let (outcome, moves) = match ending {
                        Ending::Solved(moves) => ("solved", Some(moves)),
                        Ending::DeadEnd => ("dead-end", None),
                        Ending::Capped => ("capped", None),
                    };
                    let (puzzle, start) = (request.shape.to_string(), trial.board.to_string());
                    sheet.row([
                        json!(puzzle),
                        json!(strategy.name()),
                        json!(number),
                        json!(start),
                        json!(outcome),
                        json!(moves),
                        json!(trial.par),
                    ])?;
                }
            }
        }
        summaries.extend(experiment.summarize(&trials));
    }
    bar.finish_and_clear();
    sheet.map(Spreadsheet::finish).transpose()?;
    if arguments.json {
        for summary in &summaries {
            super::print_line(&serde_json::to_string(summary)?)?;
        }
    } else {
        super::print(&report(&summaries, &requests, &seed))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// One request, or one for each length of a range such as `3..14`.
fn requests(words: &str) -> Result<Vec<Request>> {
    let words = text::fold(words).replace(" .. ", "..");
    let ends = |word: &str| {
        let (first, last) = word.split_once("..")?;
        Some((first.parse::<u8>().ok()?, last.trim_start_matches(['.', '=']).parse::<u8>().ok()?))
    };
    let Some((range, (first, last))) = words.split(' ').find_map(|word| Some((word, ends(word)?))) else {
        return Ok(vec![Request::parse(&words, Shape::LIGHTS)?]);
    };
    if first > last || words.contains("slide") {
        bail!("a range is for the length of a row of lights, from short to long, as in: lights 3..14");
    }
    let sized = |length: u8| {
        Request::parse(&format!("lights {}", words.replacen(range, &format!("1x{length}"), 1)), Shape::LIGHTS)
    };
    Ok((first..=last).map(sized).collect::<Result<_, _>>()?)
}

fn report(summaries: &[Summary], requests: &[Request], seed: &str) -> Page {
    let mut page = Page::new(120);
    if requests.len() == 1 {
        summaries.iter().for_each(|summary| histogram(&mut page, summary));
    }
    let any =
        summaries.iter().any(|summary| summary.dead_ends > 0) || requests.iter().any(|request| request.any);
    let capped = summaries.iter().find(|summary| summary.capped > 0);
    let figure = |value: Option<f64>| {
        value.map_or("-".into(), |value| {
            if value < 1e4 { format!("{value:.2}") } else { text::grouped(value.round() as u64) }
        })
    };
    let shown = [true, true, true, true, any, any, capped.is_some(), true, true, true];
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
    let row = |summary: &Summary| {
        columns([
            summary.puzzle.clone(),
            summary.strategy.into(),
            summary.games.to_string(),
            summary.solved.to_string(),
            format!("{} ({})", summary.dead_ends, percent(summary.dead_ends as f64 / summary.games as f64)),
            percent(summary.dead_end_share),
            summary.capped.to_string(),
            format!("{} +- {}", figure(summary.mean_moves), figure(summary.ci95)),
            figure(summary.expected_moves),
            figure(summary.mean_par),
        ])
    };
    page.table(
        &[columns(header.map(String::from))].into_iter().chain(summaries.iter().map(row)).collect::<Vec<_>>(),
    );
    page.blank();
    if any && requests.len() > 1 {
        let average = |share: fn(&Summary) -> f64| {
            percent(summaries.iter().map(share).sum::<f64>() / summaries.len() as f64)
        };
        let (seen, exact) = (
            average(|summary| summary.dead_ends as f64 / summary.games as f64),
            average(|summary| summary.dead_end_share),
        );
        page.line(format!("Over all these sizes, {seen} were dead ends. The exact share is {exact}."));
    }
    if let Some(capped) = capped {
        page.line(format!(
            "Capped games were stopped at {}, so the true mean is higher.",
            text::count(capped.max_moves, "move")
        ));
    }
    page.line(format!("Means are over solved games only. To repeat this run: --seed {seed}"));
    page
}

fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

fn histogram(page: &mut Page, summary: &Summary) {
    let mut moves = summary.moves.clone();
    moves.sort_unstable();
    // The last bin takes the long tail, which would otherwise squeeze all else into the first.
    let (Some(&least), Some(&usual)) = (moves.first(), moves.get(moves.len() * 99 / 100)) else { return };
    let width = (usual - least + 1).div_ceil(BINS);
    let unit = 10_u64.pow(width.ilog10().saturating_sub(1));
    let (width, least) = (width.next_multiple_of(unit), least / unit * unit);
    let mut bins = vec![0; ((usual - least) / width + 1) as usize];
    let last = bins.len() - 1;
    moves.iter().for_each(|moves| bins[last.min(((moves - least) / width) as usize)] += 1);
    let tallest = bins.iter().copied().max().unwrap_or(1);
    page.line(format!("Moves that {} needed on {}:", summary.strategy, summary.puzzle));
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

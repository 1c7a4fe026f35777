//! `puzzlehall experiment`.

mod report;

use std::{path::PathBuf, process::ExitCode};

use anyhow::{Error, Result, bail};
use indicatif::ProgressBar;
use rand::RngExt;
use serde_json::json;

use crate::{
    bot::{
        experiments::{
            experiment::{Experiment, Summary, Trial, TrialEnd},
            plot::Chart,
        },
        strategy::Strategy,
    },
    files::NewFile,
    puzzle::{Request, Shape},
    sheets::{self, Spreadsheet},
    text,
};

const CSV_HEADER: [&str; 9] =
    ["puzzle", "strategy", "game", "start", "outcome", "moves", "par", "expanded", "generated"];
const GAMES: u32 = 2000;
/// The default number of games when a search plays, which is the sample size of the textbook's table.
const SEARCHED_GAMES: u32 = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// One or more of random, greedy, solver and searches such as bfs. All play the same boards
    #[arg(long, value_name = "KIND,...", default_value = "random", value_delimiter = ',')]
    strategy: Vec<Strategy>,
    /// Games for each size and strategy [default: 2000, or 100 with a search]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=2_000_000))]
    games: Option<u32>,
    /// Repeats a whole run [default: a new one, which is printed]
    #[arg(long, value_name = "WORD")]
    seed: Option<String>,
    /// Stop a game after this many moves, or a search after as many expansions [default: 50 million, or 100,000 where random play cannot win]
    #[arg(long, value_name = "N")]
    max_moves: Option<u64>,
    /// Print one JSON object for each size and strategy
    #[arg(long)]
    json: bool,
    /// Also write every game to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Also draw a chart
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// What to play, such as: lights 6, slide 3x2, lights 3..14 any, or slide par 6..24
    #[arg(required = true)]
    puzzle: Vec<String>,
}

/// The puzzles of one run: one, or one for each number of a range.
struct Series {
    requests: Vec<(u8, Request)>,
    /// The label of the chart's x axis, if the puzzles are a range.
    across: Option<&'static str>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let words = text::fold(&arguments.puzzle.join(" "));
    let series = series(&words)?;
    let seed = arguments
        .seed
        .as_deref()
        .map_or_else(|| rand::rng().random_range(1000..1_000_000_u32).to_string(), text::fold);
    let has_search = arguments.strategy.iter().any(|strategy| strategy.method().is_some());
    let games = arguments.games.unwrap_or(if has_search { SEARCHED_GAMES } else { GAMES }) as usize;
    if let Some(plot) = &arguments.plot
        && !plot.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("svg"))
    {
        bail!("--plot draws SVG, so its file must end in .svg");
    }
    let plot = arguments.plot.as_deref().map(NewFile::at).transpose()?;
    let mut sheet =
        arguments.csv.as_deref().map(|path| sheets::create_spreadsheet(path, &CSV_HEADER)).transpose()?;
    let bar = ProgressBar::new((series.requests.len() * games) as u64);
    let mut summaries = Vec::new();
    for (place, request) in &series.requests {
        let suited = arguments.strategy.iter().map(|strategy| strategy.on(request.shape.kind));
        let strategies = &suited.collect::<Result<Vec<_>, _>>().map_err(Error::msg)?;
        let experiment = Experiment {
            request: request.clone(),
            strategies,
            games,
            seed: &seed,
            max_moves: arguments.max_moves,
        };
        let trials = experiment.run(|| bar.inc(1));
        if let Some(sheet) = &mut sheet {
            write_games(sheet, strategies, &trials)?;
        }
        summaries.extend(experiment.summarize(&trials).into_iter().map(|summary| (*place, summary)));
    }
    bar.finish_and_clear();
    sheet.map(Spreadsheet::save).transpose()?;
    if let Some(plot) = plot {
        let title = format!("{words}: {} each", text::count(games as u64, "game"));
        let chart = match series.across {
            Some(across) => Chart::of_range(title, across, &summaries),
            None => Chart::of_games(title, &summaries),
        };
        plot.save_with(chart.svg()?.as_bytes())?;
    }
    let summaries: Vec<Summary> = summaries.into_iter().map(|(_, summary)| summary).collect();
    if arguments.json {
        for summary in &summaries {
            super::print_line(&serde_json::to_string(summary)?)?;
        }
    } else {
        let requests: Vec<Request> = series.requests.into_iter().map(|(_, request)| request).collect();
        super::print(&report::report(&summaries, &requests, &seed))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_games(sheet: &mut Spreadsheet<NewFile>, strategies: &[Strategy], trials: &[Trial]) -> Result<()> {
    for (number, trial) in (1..).zip(trials) {
        for (strategy, &ending) in strategies.iter().zip(&trial.endings) {
            let (outcome, moves, counts) = match ending {
                TrialEnd::Solved(moves, counts) => ("solved", Some(moves), counts),
                TrialEnd::DeadEnd => ("dead-end", None, None),
                TrialEnd::Capped => ("capped", None, None),
            };
            sheet.row([
                json!(trial.board.shape().to_string()),
                json!(strategy.to_string()),
                json!(number),
                json!(trial.board.to_string()),
                json!(outcome),
                json!(moves),
                json!(trial.par),
                json!(counts.map(|counts| counts.expanded)),
                json!(counts.map(|counts| counts.generated)),
            ])?;
        }
    }
    Ok(())
}

/// Parses the puzzles to play. A range such as `3..14` gives pars after `par`, and otherwise lengths of a row of
/// lights.
fn series(words: &str) -> Result<Series> {
    let mut words = words.replace(" .. ", "..");
    if let Some((before, pars)) = words
        .split_once("par ")
        .filter(|(_, rest)| rest.split(' ').next().is_some_and(|word| word.contains('-')))
    {
        words = format!("{before}par {}", pars.replacen('-', "..", 1));
    }
    let ends = |word: &str| {
        let (first, last) = word.split_once("..")?;
        Some((first.parse::<u8>().ok()?, last.trim_start_matches(['.', '=']).parse::<u8>().ok()?))
    };
    let Some((range, (first, last))) = words.split(' ').find_map(|word| Some((word, ends(word)?))) else {
        return Ok(Series { requests: vec![(0, Request::parse(&words, Shape::LIGHTS)?)], across: None });
    };
    let is_of_pars = words.contains(&format!("par {range}"));
    if first > last || (words.contains("slide") && !is_of_pars) {
        bail!(
            "a range is of pars or of the length of a row, from short to long: slide par 6..24, or lights 3..14"
        );
    }
    let mut requests = Vec::new();
    for number in first..=last {
        let words = if is_of_pars {
            words.replacen(range, &number.to_string(), 1)
        } else {
            format!("lights {}", words.replacen(range, &format!("1x{number}"), 1))
        };
        requests.push((number, Request::parse(&words, Shape::LIGHTS)?));
    }
    Ok(Series { requests, across: Some(if is_of_pars { "par" } else { "lights in the row" }) })
}

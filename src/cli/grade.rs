//! `puzzlehall grade`.

use std::{ffi::OsString, path::PathBuf, process::ExitCode, time::Duration};

use anyhow::{Context, Error, Result};
use indicatif::ProgressBar;
use serde_json::json;

use crate::{
    files::{self, Spreadsheet},
    lab::{board_file, grade},
    puzzle::Goal,
    view::plain::Page,
};

const HEADER: [&str; 6] = ["start", "outcome", "moves", "par", "illegal_moves", "note"];

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards to play, in any form that solve reads
    #[arg(long, value_name = "FILE")]
    boards: PathBuf,
    /// The goal for boards that name none: blank-first, spiral, off, or a board
    #[arg(long)]
    goal: Option<Goal>,
    /// How long the program may take for each board
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = super::seconds)]
    timeout: Duration,
    /// Also write the marks to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
    /// The student's program and its arguments. It runs with your rights
    #[arg(last = true, required = true)]
    program: Vec<OsString>,
}

pub async fn run(arguments: Arguments) -> Result<ExitCode> {
    let source = files::read_text(&arguments.boards).map_err(Error::msg)?;
    let boards =
        board_file::read_boards(&arguments.boards.display().to_string(), &source).map_err(Error::msg)?;
    let boards = board_file::deal(boards, arguments.goal.as_ref()).map_err(Error::msg)?;
    let (program, program_arguments) = arguments.program.split_first().context("name a program after --")?;
    let mut sheet =
        arguments.csv.as_deref().map(|path| files::create_spreadsheet(path, &HEADER)).transpose()?;
    let mut interrupted = std::pin::pin!(super::interrupted()?);
    let bar = if arguments.json { ProgressBar::hidden() } else { ProgressBar::new(boards.len() as u64) };
    let mut rows = vec![HEADER.map(|name| name.replace("_moves", "")).to_vec()];
    let mut solved = 0;
    for &board in &boards {
        let mark = tokio::select! {
            mark = grade::grade(board, program, program_arguments, arguments.timeout) => mark?,
            () = &mut interrupted => return Ok(ExitCode::FAILURE),
        };
        if arguments.json {
            super::print_line(&serde_json::to_string(&mark)?)?;
        }
        if let Some(sheet) = &mut sheet {
            let object = json!(mark);
            sheet.row(HEADER.map(|name| object[name].clone()))?;
        }
        solved += usize::from(mark.outcome == "solved");
        let par = mark.par.map_or("-".into(), |par| par.to_string());
        rows.push(vec![
            mark.start,
            mark.outcome.into(),
            mark.moves.to_string(),
            par,
            mark.illegal_moves.to_string(),
            mark.note,
        ]);
        bar.inc(1);
    }
    bar.finish_and_clear();
    sheet.map(Spreadsheet::finish).transpose()?;
    if !arguments.json {
        let mut page = Page::new(120);
        page.table(&rows);
        page.line(format!("Solved {solved} of {}.", boards.len()));
        super::print(&page)?;
    }
    Ok(ExitCode::SUCCESS)
}

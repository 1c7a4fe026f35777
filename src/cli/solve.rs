//! `puzzlehall solve`.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Error, Result, anyhow};
use serde::Serialize;

use crate::{
    files,
    lab::board_file,
    puzzle::{Board, Solution},
    solver, text,
    view::plain::{Page, board_lines},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
    /// Draw each board on the way
    #[arg(long)]
    steps: bool,
    /// Read boards from this file: one a line, or n and then n rows of tiles
    #[arg(long, value_name = "F")]
    file: Option<PathBuf>,
    /// How long to search each board for a shortest solution
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = super::seconds)]
    time_limit: Duration,
    /// Codes or typed boards [default: read standard input]
    board: Vec<String>,
}

#[derive(Serialize)]
struct Answer {
    start: String,
    solvable: bool,
    solution: Vec<String>,
    optimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<String>>,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    for board in boards(arguments)? {
        let solution = solver::solve(&board, arguments.time_limit);
        if arguments.json {
            super::print_line(&serde_json::to_string(&answer(&board, solution.as_ref(), arguments.steps))?)?;
        } else {
            super::print(&describe(&board, solution.as_ref(), arguments.steps))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// All are read before any is solved, so that a slip on the last line is not found minutes later.
fn boards(arguments: &Arguments) -> Result<Vec<Board>> {
    let named = |word: &String| {
        let advice =
            if std::path::Path::new(word).is_file() { " To read a file, put --file before it." } else { "" };
        board_file::read_board(word).map_err(|why| anyhow!("{}: {why}{advice}", text::quote(word)))
    };
    let separate: Result<Vec<Board>> = arguments.board.iter().map(named).collect();
    // Without quotes, the shell splits `slide 4 1 3 7 2 5 8 0 6` into words.
    let has_codes = arguments.board.iter().filter(|word| word.contains(':')).count() > 1;
    let is_split = separate.is_err()
        || arguments.board.iter().any(|word| word.ends_with(',') || board_file::is_open(word));
    let mut boards = match is_split && arguments.board.len() > 1 && !has_codes {
        true => vec![named(&arguments.board.join(" "))?],
        false => separate?,
    };
    let (name, source) = match &arguments.file {
        Some(path) if path.as_os_str() != "-" => {
            (path.display().to_string(), files::read_text(path).map_err(Error::msg)?)
        }
        None if !boards.is_empty() => return Ok(boards),
        _ => {
            if io::stdin().is_terminal() {
                super::complain("type boards, one a line, and then Ctrl-D");
            }
            ("standard input".into(), files::read_all(io::stdin())?)
        }
    };
    boards.extend(board_file::read_boards(&name, &source).map_err(Error::msg)?);
    Ok(boards)
}

fn path(start: &Board, solution: &Solution) -> Vec<Board> {
    solution.moves.iter().scan(*start, |board, &mv| board.after(mv).inspect(|&next| *board = next)).collect()
}

fn answer(board: &Board, solution: Option<&Solution>, steps: bool) -> Answer {
    Answer {
        start: board.to_string(),
        solvable: solution.is_some(),
        solution: solution.map(|solution| board.move_names(&solution.moves)).unwrap_or_default(),
        optimal: solution.is_some_and(|solution| solution.optimal),
        reason: board.dead_end(),
        steps: solution
            .filter(|_| steps)
            .map(|solution| path(board, solution).iter().map(Board::to_string).collect()),
    }
}

fn describe(board: &Board, solution: Option<&Solution>, steps: bool) -> Page {
    let mut page = Page::default();
    let Some(solution) = solution else {
        page.line(format!("{board} is a dead end."));
        page.marked("  ", "  ", &board.dead_end().unwrap_or_default());
        return page;
    };
    let names = board.move_names(&solution.moves);
    let proof = if solution.optimal { "the fewest possible" } else { "not proven shortest" };
    page.line(format!("{board} takes {}, {proof}.", text::count(names.len() as u64, "move")));
    names.first().inspect(|_| page.marked("  ", "  ", &names.join(" ")));
    if steps {
        let captions = ["start".into()]
            .into_iter()
            .chain((1..).zip(&names).map(|(number, name)| format!("{number}. {name}")));
        for (caption, board) in captions.zip([*board].into_iter().chain(path(board, solution))) {
            page.lines.extend([String::new(), caption].into_iter().chain(board_lines(&board)));
        }
    }
    page
}

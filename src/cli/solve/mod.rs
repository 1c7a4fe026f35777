//! `puzzlehall solve`.

mod searches;

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    process::ExitCode,
    time::Duration,
};

use anyhow::{Error, Result, anyhow};
use indicatif::ProgressBar;
use serde::Serialize;

use crate::{
    bot::experiments::parallel,
    files,
    puzzle::{
        Board, Goal, Request, Solution, board_file, board_lines,
        search::{Method, Order},
        timed,
    },
    text::{self, Page},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
    /// Draw each board on the way
    #[arg(long)]
    steps: bool,
    /// Work through why each board can or cannot be solved
    #[arg(long)]
    explain: bool,
    /// The goal for boards that name none: blank-first, spiral, off, or a board
    #[arg(long)]
    goal: Option<Goal>,
    /// Count the work of these searches: bfs, dfs, iddfs, best-first-H, astar-H, idastar-H, where H is misplaced,
    /// manhattan or conflicts
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    search: Vec<Method>,
    /// The order in which a search moves the blank [default: udlr]
    #[arg(long, requires = "search")]
    order: Option<Order>,
    /// Stop a search that would hold more boards than this [default: 5000000]
    #[arg(long, value_name = "N", requires = "search", value_parser = clap::value_parser!(u32).range(1..=2_000_000_000))]
    max_boards: Option<u32>,
    /// List every board that a search expands, with g, h and f
    #[arg(long, requires = "search")]
    trace: bool,
    /// Read boards from this file: each on a line, or as rows
    #[arg(long, value_name = "F")]
    file: Option<PathBuf>,
    /// Read each block of lines in the file as one grid of lights
    #[arg(long)]
    grid: bool,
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
    /// The moves, or null for a search that was stopped.
    solution: Option<Vec<String>>,
    optimal: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    steps: Option<Vec<String>>,
    goal: Vec<Vec<u8>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_goals: Vec<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<String>,
}

impl Answer {
    fn new(board: &Board, solution: Option<&Solution>, arguments: &Arguments) -> Self {
        let codes = |solution| path(board, solution).iter().map(Board::to_string).collect();
        Self {
            start: board.to_string(),
            solvable: board.is_solvable(),
            solution: Some(solution.map(|solution| board.move_names(&solution.moves)).unwrap_or_default()),
            optimal: solution.is_some_and(|solution| solution.optimal),
            reason: board.dead_end(),
            steps: solution.filter(|_| arguments.steps).map(codes),
            goal: board.goal().cells(),
            other_goals: board.other_goals(),
            explanation: if arguments.explain {
                Some(explanation(board).lines.join("\n").trim().into())
            } else {
                None
            },
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let boards = board_file::deal(requests(arguments)?, arguments.goal.as_ref()).map_err(Error::msg)?;
    if !arguments.search.is_empty() {
        searches::run(arguments, &boards)?;
        return Ok(ExitCode::SUCCESS);
    }
    let bar = if boards.len() > 1 { ProgressBar::new(boards.len() as u64) } else { ProgressBar::hidden() };
    let solve = |index: usize| (&boards[index], timed::solve(&boards[index], arguments.time_limit));
    parallel::in_order(boards.len(), solve, |(board, solution)| {
        bar.inc(1);
        let mut page = Page::default();
        if arguments.json {
            page.line(serde_json::to_string(&Answer::new(board, solution.as_ref(), arguments))?);
        } else {
            describe(&mut page, board, solution.as_ref(), arguments);
        }
        bar.suspend(|| super::print(&page)).map_err(Error::from)
    })?;
    bar.finish_and_clear();
    Ok(ExitCode::SUCCESS)
}

/// Reads every board before any is solved, so that a typo on the last line is not found minutes later.
fn requests(arguments: &Arguments) -> Result<Vec<Request>> {
    let named = |word: &String| {
        let advice =
            if std::path::Path::new(word).is_file() { " To read a file, put --file before it." } else { "" };
        board_file::read_board(word).map_err(|why| anyhow!("{}: {why}{advice}", text::quote(word)))
    };
    let separate: Result<Vec<Request>> = arguments.board.iter().map(named).collect();
    // Without quotes, the shell splits `slide 4 1 3 7 2 5 8 0 6` into words.
    let has_codes = arguments.board.iter().filter(|word| word.contains(':')).count() > 1;
    let is_split = separate.is_err()
        || arguments.board.iter().any(|word| word.ends_with(',') || board_file::is_open(word));
    let is_one_board = is_split && arguments.board.len() > 1 && !has_codes;
    let mut boards = if is_one_board { vec![named(&arguments.board.join(" "))?] } else { separate? };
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
    boards.extend(super::read_boards(&name, &source, arguments.grid)?);
    Ok(boards)
}

fn path(start: &Board, solution: &Solution) -> Vec<Board> {
    let mut board = *start;
    let mut boards = Vec::new();
    for &mv in &solution.moves {
        board.apply(mv);
        boards.push(board);
    }
    boards
}

fn describe(page: &mut Page, board: &Board, solution: Option<&Solution>, arguments: &Arguments) {
    let goal = format!("  Goal: {}", board.goal_in_words());
    if let Some(solution) = solution {
        let names = board.move_names(&solution.moves);
        let proof = if solution.optimal { "the fewest possible" } else { "not proven shortest" };
        page.line(format!("{board} takes {}, {proof}.", text::count(names.len() as u64, "move")));
        if !names.is_empty() {
            page.marked("  ", "  ", &names.join(" "));
        }
        page.line(goal);
        if arguments.steps {
            steps(page, board, solution);
        }
    } else {
        page.line(format!("{board} is a dead end."));
        page.marked("  ", "  ", &board.dead_end().unwrap_or_default());
        page.line(goal);
        page.lines.extend(board.other_goals_in_words().map(|advice| format!("  {advice}")));
    }
    if arguments.explain {
        page.lines.extend(explanation(board).lines);
    }
}

fn steps(page: &mut Page, board: &Board, solution: &Solution) {
    page.lines.extend([String::new(), "start".into()].into_iter().chain(board_lines(board)));
    for (number, (name, next)) in
        (1..).zip(board.move_names(&solution.moves).iter().zip(path(board, solution)))
    {
        page.lines.extend([String::new(), format!("{number}. {name}")].into_iter().chain(board_lines(&next)));
    }
}

fn explanation(board: &Board) -> Page {
    let mut page = Page::default();
    page.blank();
    page.explanation(board);
    page
}

//! The command line, with one file for each subcommand.

mod bot;
mod check;
mod class;
mod data;
mod experiment;
mod export;
mod grade;
mod gradebook;
mod marking;
mod private_hall;
mod serve;
mod signals;
mod solve;
mod submissions;

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
    process::ExitCode,
    time::Duration,
};

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use self::signals::interrupted;
use crate::{
    files::NewFile,
    marking::run::confine::{self, Confinement},
    puzzle::{
        Request,
        board_file::{self, Layout},
    },
    text::Page,
};

/// A classroom game server: Lights-On and the 8-puzzle over telnet, netcat, SSH and the web.
///
/// With no subcommand, it serves.
#[derive(Parser)]
#[command(name = "puzzlehall", version, args_conflicts_with_subcommands = true)]
struct CommandLine {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Run the hall
    Serve(serve::Arguments),
    /// Play in a running hall, as one bot or many
    Bot(bot::Arguments),
    /// Print the moves that solve boards
    Solve(solve::Arguments),
    /// Let bots play thousands of games, and check them against the theory
    Experiment(experiment::Arguments),
    /// Mark a student's bot, or a whole class's, on the boards of a file
    Grade(grade::Arguments),
    /// Mark a student's own version of a lab, or a whole class's
    Check(check::Arguments),
    /// Put marks into your course system's export, ready to upload
    Gradebook(gradebook::Arguments),
    /// Print the stored results as CSV or JSON
    Export(export::Arguments),
    /// Take in a class list, and list the students with their login codes
    Roster(class::RosterArguments),
    /// Print who came and what they solved, for the gradebook
    Report(class::ReportArguments),
    /// Write a whole copy of the database, also while the server runs
    Backup(class::BackupArguments),
    /// Erase one person from everything that is stored
    Forget(class::ForgetArguments),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    #[command(hide = true)]
    Confine(Confinement),
}

/// Runs the `puzzlehall` program on this process's arguments.
pub fn run_command_line() -> ExitCode {
    let arguments = CommandLine::parse();
    let finished = match arguments.command.unwrap_or(Command::Serve(arguments.serve)) {
        Command::Serve(arguments) => block_on(serve::run(arguments)),
        Command::Bot(arguments) => block_on(bot::run(arguments)),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Experiment(arguments) => experiment::run(&arguments),
        Command::Grade(arguments) => block_on(until_interrupted(grade::run(arguments))),
        Command::Check(arguments) => block_on(until_interrupted(check::run(arguments))),
        Command::Gradebook(arguments) => gradebook::run(arguments),
        Command::Confine(confinement) => confine::enter(&confinement).map(|()| ExitCode::FAILURE),
        Command::Export(arguments) => export::run(arguments),
        Command::Roster(arguments) => class::roster(arguments),
        Command::Report(arguments) => class::report(arguments),
        Command::Backup(arguments) => class::backup(arguments),
        Command::Forget(arguments) => class::forget(arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut CommandLine::command(), "puzzlehall", &mut script);
            io::stdout().write_all(&script).map(|()| ExitCode::SUCCESS).map_err(Into::into)
        }
    };
    finished.unwrap_or_else(|error| {
        // A reader such as `head` that has seen enough is no failure.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            return ExitCode::SUCCESS;
        }
        complain(&format!("{error:#}"));
        wait_before_window_closes();
        ExitCode::from(2)
    })
}

/// Waits for Enter after a double click on Windows, which would otherwise close the window before the error is read.
fn wait_before_window_closes() {
    if cfg!(windows) && std::env::args_os().len() == 1 && io::stdin().is_terminal() {
        _ = writeln!(io::stderr(), "Press Enter to close.");
        _ = io::stdin().read_line(&mut String::new());
    }
}

fn block_on(command: impl Future<Output = Result<ExitCode>>) -> Result<ExitCode> {
    // On one core there is nobody to share work with, and the simpler scheduler is faster.
    let one_core = std::thread::available_parallelism().is_ok_and(|cores| cores.get() == 1);
    let mut builder = if one_core {
        tokio::runtime::Builder::new_current_thread()
    } else {
        tokio::runtime::Builder::new_multi_thread()
    };
    let runtime = builder.enable_all().build()?;
    let finished = runtime.block_on(command);
    runtime.shutdown_background();
    finished
}

/// Ctrl-C drops the work, which stops every program that it has started.
async fn until_interrupted(work: impl Future<Output = Result<()>>) -> Result<ExitCode> {
    let interrupted = interrupted()?;
    tokio::select! {
        done = work => done.map(|()| ExitCode::SUCCESS),
        () = interrupted => Ok(ExitCode::FAILURE),
    }
}

/// Reads the text of a file of boards, and says on standard error where it may have been meant otherwise.
fn read_boards(name: &str, source: &str, are_grids: bool) -> Result<Vec<Request>> {
    let layout = if are_grids { Layout::Grids } else { Layout::Rows };
    let file = board_file::read_boards(name, source, layout).map_err(anyhow::Error::msg)?;
    for note in &file.notes {
        complain(note);
    }
    Ok(file.requests)
}

fn complain(problem: &str) {
    _ = writeln!(io::stderr(), "puzzlehall: {problem}");
}

/// Prints a page. Unlike `println!`, it does not panic when the reader has gone.
fn print(page: &Page) -> io::Result<()> {
    for line in &page.lines {
        print_line(line)?;
    }
    Ok(())
}

fn print_line(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds =
        text.trim().trim_end_matches('s').parse().ok().filter(|seconds| (0.0..=1e6).contains(seconds));
    seconds
        .map(Duration::from_secs_f64)
        .ok_or_else(|| "expected a number of seconds, such as 10 or 0.5".into())
}

/// Writes to the file of an `--output` flag, or else to standard output.
fn write_output(bytes: &[u8], file: Option<&Path>) -> Result<()> {
    match file {
        Some(file) => NewFile::at(file)?.save_with(bytes),
        None => Ok(io::stdout().write_all(bytes)?),
    }
}

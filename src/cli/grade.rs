//! `puzzlehall grade`.

use std::{convert::Infallible, path::PathBuf, time::Duration};

use anyhow::{Error, Result, bail};

use super::{
    marking::{self, Marking},
    private_hall,
};
use crate::{
    bot::experiments::parallel,
    files,
    marking::{Marker, grade::Grader},
    puzzle::{Board, Deal, Goal, board_file, timed},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The boards to play, in any form that solve reads
    #[arg(long, value_name = "FILE")]
    boards: PathBuf,
    /// Read each block of lines in the file as one grid of lights
    #[arg(long)]
    grid: bool,
    /// The goal for boards that name none: blank-first, spiral, off, or a board
    #[arg(long)]
    goal: Option<Goal>,
    /// The program reads boards and prints moves, and needs no socket. This is implied unless it is named after --
    #[arg(long)]
    stdio: bool,
    /// How long the program may take for each board
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = super::seconds)]
    timeout: Duration,
    /// Stop a game after this many moves, illegal ones included
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_moves: Option<u64>,
    #[command(flatten)]
    marking: Marking,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let Arguments { stdio, timeout, max_moves, ref marking, .. } = arguments;
    let uses_a_socket = !stdio && !marking.program.is_empty();
    if uses_a_socket && marking.each.is_some() && !marking.build_options.no_sandbox {
        bail!(
            "without --stdio, these bots would play over the network, which cannot be confined, so nothing was run. If \
             they read boards and print moves, add --stdio. Otherwise add --no-sandbox, best in a virtual machine."
        );
    }
    let source = files::read_text(&arguments.boards).map_err(Error::msg)?;
    let requests = super::read_boards(&arguments.boards.display().to_string(), &source, arguments.grid)?;
    let boards = board_file::deal(requests, arguments.goal.as_ref()).map_err(Error::msg)?;
    let grader = Grader {
        deals: tokio::task::spawn_blocking(move || with_pars(&boards)).await?,
        hall: if uses_a_socket { Some(private_hall::start) } else { None },
        timeout,
        max_moves: max_moves.unwrap_or(u64::MAX),
    };
    marking::run(marking, &Marker::Grade(grader)).await
}

fn with_pars(boards: &[Board]) -> Vec<Deal> {
    let deal = |index: usize| Deal { board: boards[index], par: timed::par(&boards[index]), fresh: false };
    let mut deals = Vec::new();
    let Ok(()) = parallel::in_order::<_, Infallible>(boards.len(), deal, |deal| {
        deals.push(deal);
        Ok(())
    });
    deals
}

//! Plays one board with a program that connects to a hall: a private one, which deals only that board.

use std::{net::SocketAddr, time::Duration};

use anyhow::Result;
use futures::future::BoxFuture;

use super::{Attempt, BoardResult, Grader, too_many_moves};
use crate::{
    game::IllegalMoves,
    marking::run::{MAX_OUTPUT, Program, Progress},
    puzzle::Deal,
};

const LOOK_EVERY: Duration = Duration::from_millis(10);
const LOOKS_FOR_LAST_MOVES: usize = 100;

/// All that was played in a private hall, up to the first win.
pub struct PlaySummary {
    pub is_solved: bool,
    pub moves: u64,
    pub illegal: IllegalMoves,
}

/// A hall that deals one board to one bot. Dropping it stops the hall.
pub trait PrivateHall {
    fn address(&self) -> SocketAddr;
    fn tally(&self) -> PlaySummary;
    fn is_empty(&self) -> bool;
    fn has_had_a_visitor(&self) -> bool;
}

pub type StartHall = fn(Deal) -> BoxFuture<'static, Result<Box<dyn PrivateHall>>>;

pub(super) async fn attempt(
    grader: &Grader,
    start_hall: StartHall,
    deal: Deal,
    program: &Program,
) -> Result<Attempt> {
    let Grader { timeout, max_moves, .. } = *grader;
    let hall = start_hall(deal).await?;
    let is_over_the_limit = |tally: &PlaySummary| tally.moves + tally.illegal.count > max_moves;
    let mut running = program.start(&[("PUZZLEHALL_CONNECT", &hall.address().to_string())])?;
    let too_many = async {
        while !is_over_the_limit(&hall.tally()) {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    };
    let end = tokio::select! {
        end = running.wait(timeout) => end,
        () = too_many => None,
    };
    let crash = running.crash();
    drop(running);
    // Moves that the program sent just before it ended may not have been read yet.
    for _ in 0..LOOKS_FOR_LAST_MOVES {
        tokio::time::sleep(LOOK_EVERY).await;
        if hall.is_empty() {
            break;
        }
    }
    let tally = hall.tally();
    let (outcome, note) = match (end, crash) {
        _ if is_over_the_limit(&tally) => (BoardResult::Unsolved, too_many_moves(&deal.board, max_moves)),
        (None | Some(Progress::More), _) => {
            (BoardResult::Timeout, format!("stopped after {} s", timeout.as_secs_f64()))
        }
        (Some(Progress::Flooded), _) => {
            (BoardResult::Timeout, format!("stopped for printing over {} MB", MAX_OUTPUT >> 20))
        }
        (Some(Progress::Ended), Some(crash)) => (BoardResult::Crashed, crash),
        (Some(Progress::Ended), None) if !deal.board.is_solvable() => {
            (BoardResult::Unsolved, "a dead end".into())
        }
        (Some(Progress::Ended), None) => (BoardResult::Unsolved, String::new()),
    };
    let outcome = if tally.is_solved && !is_over_the_limit(&tally) { BoardResult::Solved } else { outcome };
    Ok(Attempt {
        outcome,
        moves: tally.moves.min(max_moves),
        illegal: tally.illegal,
        printed_other_text: false,
        has_connected: hall.has_had_a_visitor(),
        note,
    })
}

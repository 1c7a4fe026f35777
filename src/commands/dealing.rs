//! Asks for a board to be dealt, and checks that a dealt board suits a race or a bot.

use super::{Asker, Job, Outcome, job::Purpose};
use crate::{
    bot::strategy::{Speed, Strategy},
    course::Course,
    hall::Room,
    protocol::{ErrorCode, Refusal},
    puzzle::{Board, Deal, Request},
    session::Switch,
    text::Wording,
};

/// A small puzzle may have fewer boards than are wanted, so dealing again has to end.
const MAX_REDEALS: u32 = 40;

/// Says whether a board that came by chance repeats an `earlier` one of its contest or assignment.
pub fn should_deal_again(deal: &Deal, earlier: &[Deal], redeals: u32) -> bool {
    redeals < MAX_REDEALS && earlier.iter().any(|earlier| earlier.board == deal.board)
}

pub fn deal_job(room: &mut Room, request: Request, purpose: Purpose) -> Outcome {
    Outcome::Job(Box::new(Job::Deal { request, seed: room.seed(), purpose }))
}

pub fn check_winnable(course: &Course, asker: &Asker, deal: &Deal) -> Result<(), Refusal> {
    check_unsolved(deal)?;
    let Some(reason) = deal.board.dead_end() else { return Ok(()) };
    let has_hints =
        asker.situation.switches.is_on(Switch::Hints) && !course.assignments.forbids_help(&deal.board);
    let reason = if has_hints { &reason } else { "" };
    ErrorCode::BadArgument
        .refuse(format!("That board is a dead end, so nobody could win. {reason}").trim_end())
}

pub fn check_unsolved(deal: &Deal) -> Result<(), Refusal> {
    if deal.board.is_solved() {
        return ErrorCode::BadArgument.refuse("That board is solved already. Choose another.");
    }
    Ok(())
}

pub fn describe_bot(strategy: Strategy, speed: Speed, board: &Board, par: Option<u32>) -> Wording {
    Wording::from(strategy.to_string()).and(strategy.describe(board, par, speed))
}

//! Plays one board with a program that connects to a hall: a private one, which deals only that board.

use std::time::Duration;

use anyhow::Result;

use super::{Attempt, Outcome, Rules, too_many_moves};
use crate::{
    config::Config,
    hall::{Plan, Switch},
    program::{Heard, MAX_OUTPUT, Program},
    puzzle::Deal,
    service::Server,
};

const LOOK_EVERY: Duration = Duration::from_millis(10);

pub(super) async fn attempt(deal: Deal, program: &Program, rules: Rules) -> Result<Attempt> {
    let server = private_hall(deal).await?;
    let shared = server.shared.clone();
    let tally = || shared.with_hall(|hall| hall.class().tally(hall.games()));
    let max_moves = rules.max_moves.unwrap_or(u64::MAX);
    let is_over_the_limit = || {
        let tally = tally();
        tally.moves + tally.illegal_moves.count > max_moves
    };
    let mut running = program.start(&[("PUZZLEHALL_CONNECT", &server.address().to_string())])?;
    let too_many = async {
        while !is_over_the_limit() {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    };
    let end = tokio::select! {
        end = running.wait(rules.timeout) => end,
        () = too_many => None,
    };
    let crash = running.crash();
    drop(running);
    // Moves that the program sent just before it ended may not have been read yet.
    for _ in 0..100 {
        tokio::time::sleep(LOOK_EVERY).await;
        if shared.with_hall(|hall| hall.connections().len()) == 0 {
            break;
        }
    }
    server.shutdown().await;
    let (outcome, note) = match (end, crash) {
        _ if is_over_the_limit() => (Outcome::Unsolved, too_many_moves(&deal.board, max_moves)),
        (None | Some(Heard::More), _) => {
            (Outcome::Timeout, format!("stopped after {} s", rules.timeout.as_secs_f64()))
        }
        (Some(Heard::Flooded), _) => {
            (Outcome::Timeout, format!("stopped for printing over {} MB", MAX_OUTPUT >> 20))
        }
        (Some(Heard::Ended), Some(crash)) => (Outcome::Crashed, crash),
        (Some(Heard::Ended), None) if !deal.board.is_solvable() => (Outcome::Unsolved, "a dead end".into()),
        (Some(Heard::Ended), None) => (Outcome::Unsolved, String::new()),
    };
    let outcome = if tally().solved && !is_over_the_limit() { Outcome::Solved } else { outcome };
    Ok(Attempt { outcome, moves: tally().moves.min(max_moves), illegal: tally().illegal_moves, note })
}

async fn private_hall(deal: Deal) -> Result<Server> {
    let mut config = Config::default();
    for (key, value) in
        [("listen", "127.0.0.1:0"), ("web", "off"), ("data", "off"), ("max_connections", "50")]
    {
        config.set(key, value)?;
    }
    for switch in [Switch::Hints, Switch::Bots, Switch::Races] {
        config.switches.set(switch, false);
    }
    config.only_assigned = true;
    let server = Server::start(config).await?;
    let assigned = server
        .shared
        .with_hall(|hall| hall.add_assignment(Plan::single(deal)).map(|id| hall.assign(Some(id))));
    assigned.map_err(|refusal| anyhow::Error::msg(refusal.message))?;
    Ok(server)
}

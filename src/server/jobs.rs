//! Does a session's jobs: at once if a glance is enough, and otherwise on the worker or the store.

use std::{sync::Arc, time::Duration};

use super::Shared;
use crate::{
    commands::{Done, DownloadLink, Job},
    course::Token,
    game::{ConnectionId, QuotaOwner, RoomId},
    hall::{Cost, Subject, actions::games},
    protocol::{ErrorCode, Refusal},
    puzzle::{Board, Budget, Deal, Dice, Request, Seed, Solution},
};

const DEAL_TIME: Duration = Duration::from_secs(15);
/// After this, a solution that is not proven shortest will do.
const PROOF_TIME: Duration = Duration::from_secs(4);
/// This is enough for an unproven solution even if a whole class asks at once.
const ANY_SOLUTION_TIME: Duration = Duration::from_secs(60);
const QUERY_TIME: Duration = Duration::from_secs(10);

pub async fn run(shared: Arc<Shared>, connection: ConnectionId, job: Job) -> Result<Done, Refusal> {
    let charge = || {
        shared.with_hall(|hall| {
            hall.room_of(connection).charge(connection, Cost::Search)?;
            hall.people()
                .connections
                .get(connection)
                .map(|it| it.quota_owner())
                .ok_or_else(|| ErrorCode::NotNow.because("You have left."))
        })
    };
    match job {
        Job::Deal { request, seed, purpose } => {
            Ok(Done::Dealt(purpose, deal(&shared, request, seed, charge).await?))
        }
        Job::Search { game, whole } => {
            let glanced = game.board.search(&mut Budget::glance());
            let solution = match glanced {
                Ok(solution) => solution,
                Err(_) => search(&shared, charge()?, game.board).await,
            };
            Ok(Done::Searched { solution: solution.ok_or_else(|| busy("solve that board"))?, game, whole })
        }
        Job::Query(query, viewer) => {
            shared.save();
            let found = tokio::time::timeout(QUERY_TIME, shared.store.query(query, viewer)).await;
            found.ok().flatten().map(Done::Found).ok_or_else(|| busy("read the results"))
        }
        Job::Download(download) => {
            let token = Token::new(&mut Dice::new(shared.with_hall(|hall| hall.seed())));
            shared.downloads.issue(token, download);
            let path = format!("/results/{token}");
            let url = shared.page_url.as_ref().map(|page| format!("{}{path}", page.trim_end_matches('/')));
            Ok(Done::Issued(DownloadLink { path, url }))
        }
        Job::Pace(delay, line) => {
            tokio::time::sleep(delay).await;
            Ok(Done::Paced(line))
        }
        Job::DelayGuess(delay, guess) => {
            tokio::time::sleep(delay).await;
            Ok(Done::Waited(guess))
        }
    }
}

fn busy(what: &str) -> Refusal {
    ErrorCode::Busy.because(format!("The hall could not {what} in time. Try again in a moment."))
}

/// Deals a board, and calls `charge` only if that takes a search.
pub async fn deal(
    shared: &Shared,
    request: Request,
    seed: Seed,
    charge: impl FnOnce() -> Result<QuotaOwner, Refusal>,
) -> Result<Deal, Refusal> {
    let glanced = request.deal(seed, &mut Budget::glance());
    if let Ok(deal) = glanced {
        return Ok(deal);
    }
    let dealt = shared.worker.run(charge()?, DEAL_TIME, move |budget| request.deal(seed, budget)).await;
    dealt.ok_or_else(|| busy("deal that board"))
}

/// Solves a board. Returns `None` for a dead end, or if the worker is swamped.
pub async fn search(shared: &Shared, quota_owner: QuotaOwner, board: Board) -> Option<Solution> {
    match shared.worker.run(quota_owner, PROOF_TIME, move |budget| board.search(budget)).await {
        Some(solution) => solution,
        None => {
            shared.worker.run(quota_owner, ANY_SOLUTION_TIME, move |_| Ok(board.unproven_solution())).await?
        }
    }
}

/// Searches for a board's par while its game goes on, and stops if the game ends.
pub fn find_par(shared: &Arc<Shared>, room: RoomId, subject: Subject, board: Board, quota_owner: QuotaOwner) {
    let finder = shared.clone();
    let asker = shared.clone();
    let attempt = move |budget: &mut Budget| {
        if let Some(par) = board.par(budget)? {
            finder.with_hall(|hall| games::set_par(&mut hall.room(room), subject, board, par));
        }
        Ok(())
    };
    shared.worker.submit(quota_owner, attempt, move || {
        asker.with_hall(|hall| hall.view(room).lacks_par(subject) == Some(board))
    });
}

//! The desk's actions in the hall, and its previews of boards.

use axum::{
    Json,
    extract::{Query, State},
};

use super::{Answered, Parameters, Problem, Site};
use crate::{
    commands::{self, Body, Dialect, Outcome},
    game::QuotaOwner,
    hall::desks,
    protocol::desk::{Action, BoardPreview, Receipt},
    server::jobs,
};

pub async fn act(
    State(site): State<Site>,
    Query(query): Query<Parameters>,
    Json(action): Json<Action>,
) -> Answered<Json<Receipt>> {
    let shared = &site.shared;
    let room = query.room();
    let closed = || Problem::bad("That room has closed.");
    let begun = shared.with_hall(|hall| {
        let desk = desks::use_desk(hall, hall.rooms().names.named(room)?)?;
        Some((commands::act_at_desk(hall, &desk, action), desk))
    });
    let (mut outcome, desk) = begun.ok_or_else(closed)?;
    loop {
        match outcome {
            Outcome::Job(job) => {
                let done = jobs::run(shared.clone(), desk.id, *job).await;
                outcome = shared.with_hall(|hall| commands::finish(hall, &desk, Dialect::WebSocket, done));
            }
            Outcome::Refused(refusal) => return Err(refusal.into()),
            Outcome::Close => return Err(closed()),
            Outcome::Reply(reply) => {
                let secret = if let Body::NewToken { token, .. } = reply.body {
                    Some(token.to_string())
                } else {
                    None
                };
                return Ok(Json(Receipt {
                    message: reply.note.unwrap_or_default().without_advice().into(),
                    secret,
                }));
            }
        }
    }
}

pub async fn preview(State(site): State<Site>, Json(board): Json<String>) -> Answered<Json<BoardPreview>> {
    let request = commands::board_request(&board)?;
    let seed = site.shared.with_hall(|hall| hall.seed());
    let deal = jobs::deal(&site.shared, request, seed, || Ok(QuotaOwner::Teacher)).await?;
    Ok(Json(BoardPreview {
        code: deal.board.to_string(),
        puzzle: deal.board.shape().kind.name().into(),
        cells: deal.board.cells(),
        goal: deal.board.goal().cells(),
        par: deal.par,
        solvable: deal.board.is_solvable(),
    }))
}

//! `/healthz` and `/metrics`.

use axum::{extract::State, http::header, response::IntoResponse};

use super::Site;
use crate::hall::RoomState;

/// A failing disk does not stop play, so it does not fail the check either.
pub async fn health(State(site): State<Site>) -> &'static str {
    if site.shared.store.fault().is_some() { "ok, but results are not being saved\n" } else { "ok\n" }
}

pub async fn metrics(State(site): State<Site>) -> impl IntoResponse {
    let shared = &site.shared;
    let mut figures = shared.with_hall(|hall| {
        let sum = |figure: fn(&RoomState) -> u64| hall.rooms().iter().map(figure).sum::<u64>();
        vec![
            ("connections", "Open connections.", hall.people().connections.len() as u64),
            ("held_seats", "Seats kept for resume.", hall.people().members.away_count() as u64),
            ("games", "Games in play.", sum(|room| room.games.len() as u64)),
            (
                "races",
                "Races that have not ended.",
                sum(|room| (room.races.len() + room.bots.comparison_ids().len()) as u64),
            ),
            ("crews", "House bots, comparisons and replays.", sum(|room| room.bots.len() as u64)),
            ("games_started_total", "Games started.", sum(|room| room.games.totals().started)),
            ("games_solved_total", "Games solved.", sum(|room| room.games.totals().solved)),
            ("moves_total", "Moves made.", sum(|room| room.games.totals().moves)),
            (
                "frames_skipped_total",
                "Boards that a watcher was not sent because a newer one was ready.",
                sum(|room| room.watchers.frames_skipped()),
            ),
        ]
    });
    figures.extend([
        ("tasks", "Running tasks.", shared.tasks.len() as u64),
        ("store_failing", "1 while results cannot be saved.", u64::from(shared.store.fault().is_some())),
        ("results_dropped_total", "Results lost because the disk did not keep up.", shared.store.dropped()),
    ]);
    let entry = |(name, help, value): (&str, &str, u64)| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        format!(
            "# HELP puzzlehall_{name} {help}\n# TYPE puzzlehall_{name} {kind}\npuzzlehall_{name} {value}\n"
        )
    };
    (
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4")],
        figures.into_iter().map(entry).collect::<String>(),
    )
}

//! `/healthz` and `/metrics`.

use axum::{extract::State, http::header, response::IntoResponse};

use super::Site;

/// A failing disk does not stop play, so it does not fail the check either.
pub async fn health(State(site): State<Site>) -> &'static str {
    site.shared
        .with_hall(|hall| if hall.results_lost { "ok, but results are not being saved\n" } else { "ok\n" })
}

pub async fn metrics(State(site): State<Site>) -> impl IntoResponse {
    let shared = &site.shared;
    let (counters, [held, games, races, crews]) = shared.with_hall(|hall| {
        (hall.counters, [hall.held_seats(), hall.tables.len(), hall.races.len(), hall.crews.len()])
    });
    let figures = [
        ("connections", "Open connections.", counters.connections as u64),
        ("held_seats", "Seats kept for resume.", held as u64),
        ("games", "Games in play.", games as u64),
        ("races", "Races that have not ended.", races as u64),
        ("crews", "House bots, comparisons and replays.", crews as u64),
        ("tasks", "Running tasks.", shared.tasks.len() as u64),
        ("store_failing", "1 while results cannot be saved.", u64::from(shared.store.fault().is_some())),
        ("games_started_total", "Games started.", counters.games_started),
        ("games_solved_total", "Games solved.", counters.games_solved),
        ("moves_total", "Moves made.", counters.moves),
        (
            "frames_skipped_total",
            "Boards that a watcher was not sent because a newer one was ready.",
            counters.frames_skipped,
        ),
        ("results_dropped_total", "Results lost because the disk did not keep up.", shared.store.dropped()),
    ];
    let entry = |(name, help, value): (&str, &str, u64)| {
        let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
        format!(
            "# HELP puzzlehall_{name} {help}\n# TYPE puzzlehall_{name} {kind}\npuzzlehall_{name} {value}\n"
        )
    };
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], figures.map(entry).concat())
}

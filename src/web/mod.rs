//! The web port: the embedded pages, the WebSocket, and the routes for operators.

mod assets;
mod guard;
pub mod joining;
mod operators;
mod socket;

use std::{collections::VecDeque, net::SocketAddr, sync::Arc, time::Duration};

use axum::{
    Extension, Router,
    extract::{Path, State},
    http::{StatusCode, header},
    middleware,
    response::{IntoResponse, Response},
    routing::get,
};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use tokio::{net::TcpListener, task::JoinHandle};

use crate::{
    hall::{Download, Token},
    server::{Shared, listener},
    store::Export,
};

/// HTTP connections at once. WebSockets count as the hall's connections instead.
pub const MAX_PAGE_LOADS: usize = 1024;
const HEADER_TIME: Duration = Duration::from_secs(5);
const HEADER_BYTES: usize = 16 * 1024;
/// Bounds a client that asks and never reads.
const CONNECTION_TIME: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Site {
    pub shared: Arc<Shared>,
    pub terminals: SocketAddr,
    pub web: SocketAddr,
}

pub async fn serve(site: Site, socket: TcpListener, max_page_loads: usize) {
    let shared = site.shared.clone();
    let routes = Router::new()
        .route("/ws", get(socket::upgrade))
        .route("/join.json", get(joining::directions))
        .route("/qr.svg", get(joining::qr_code))
        .route("/results/{pass}", get(results))
        .route("/healthz", get(operators::health))
        .route("/metrics", get(operators::metrics))
        .fallback(get(assets::serve))
        .layer(middleware::from_fn_with_state(site.clone(), guard::guard))
        .with_state(site);
    let mut loading: VecDeque<JoinHandle<()>> = VecDeque::new();
    while let Some((stream, peer)) = listener::accept(&shared, &socket).await {
        // The oldest gives way, so that connections held open cannot keep the page from anyone.
        loading.retain(|task| !task.is_finished());
        if loading.len() >= max_page_loads {
            loading.pop_front().inspect(|oldest| oldest.abort());
        }
        let service = TowerToHyperService::new(tower_layer::Layer::layer(&Extension(peer), routes.clone()));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(HEADER_BYTES);
        let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        loading.push_back(
            shared.tasks.spawn(async move { drop(tokio::time::timeout(CONNECTION_TIME, connection).await) }),
        );
    }
    loading.iter().for_each(JoinHandle::abort);
}

/// A teacher gets the pass with `download`, so the key itself is never in a URL.
async fn results(State(site): State<Site>, Path(pass): Path<String>) -> Response {
    let redeemed = Token::parse(&pass).and_then(|pass| site.shared.with_hall(|hall| hall.redeem_pass(pass)));
    let Some(download) = redeemed else {
        return (StatusCode::FORBIDDEN, "That link has been used, or is too old. Ask for a new one.\n")
            .into_response();
    };
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"puzzlehall-results.csv\""),
        (header::CACHE_CONTROL, "no-store"),
    ];
    site.shared.save();
    match site
        .shared
        .store
        .export(Export { all: download == Download::AllResults, ..Export::default() })
        .await
    {
        Some(csv) => (headers, csv).into_response(),
        None => (StatusCode::SERVICE_UNAVAILABLE, "The results cannot be read just now.\n").into_response(),
    }
}

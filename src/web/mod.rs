//! The web port: the embedded pages, the WebSocket, and the routes for operators.

mod assets;
mod desk;
mod document;
mod downloads;
mod guard;
mod interfaces;
mod joining;
mod operators;
mod parameters;
mod qr_code;
mod slips;
mod socket;
mod time_limit;

use std::{
    net::{IpAddr, Ipv4Addr, SocketAddr},
    sync::Arc,
    time::Duration,
};

use axum::{Extension, Router, middleware, routing::get};
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    service::TowerToHyperService,
};
use rustc_hash::FxHashMap;
use socket2::SockRef;
use tokio::{net::TcpListener, task::JoinHandle};

use crate::{
    server::{Shared, config::PublicUrl, listener, ssh::SshPort},
    store,
};

pub use desk::SignIns;
use document::document;
pub use interfaces::reachable_at;
use parameters::Parameters;
use time_limit::TimeLimit;

/// The most HTTP connections at once. WebSockets count as the hall's connections instead.
pub const MAX_PAGE_LOADS: usize = 1024;
const HEADER_TIME: Duration = Duration::from_secs(5);
const HEADER_BYTES: usize = 16 * 1024;

#[derive(Clone)]
pub struct Site {
    pub shared: Arc<Shared>,
    pub addresses: Addresses,
    pub sign_ins: Arc<SignIns>,
}

impl Site {
    /// Makes a link that signs a browser on this computer in, once. What follows the # is in no request and no log.
    pub fn desk_link(&self) -> String {
        format!(
            "http://{}/desk#link={}",
            self.addresses.own_web_address(),
            self.sign_ins.add_link(desk::Link::ThisComputer, store::unix_time())
        )
    }
}

/// The addresses that the ports are bound to, and how browsers reach the web port if that is not directly.
#[derive(Clone)]
pub struct Addresses {
    pub terminals: SocketAddr,
    pub web: SocketAddr,
    pub ssh: Option<SshPort>,
    pub public_url: Option<PublicUrl>,
}

impl Addresses {
    /// Returns the address at which a browser on this computer reaches the web port.
    fn own_web_address(&self) -> SocketAddr {
        if self.web.ip().is_unspecified() { (Ipv4Addr::LOCALHOST, self.web.port()).into() } else { self.web }
    }

    /// Returns the page's address for somebody at a terminal, who has sent no `Host` header to go by.
    pub fn page_url(&self) -> String {
        joining::page_url(self, &Default::default())
    }
}

pub async fn serve(site: Site, socket: TcpListener, max_page_loads: usize) {
    let shared = site.shared.clone();
    let routes = Router::new()
        .route("/ws", get(socket::upgrade))
        .route("/join.json", get(joining::directions))
        .route("/qr.svg", get(joining::qr_code))
        .route("/results/{pass}", get(downloads::redeem).head(downloads::check))
        .route("/healthz", get(operators::health))
        .route("/metrics", get(operators::metrics))
        .nest("/desk/api", desk::routes(&site))
        .fallback(get(assets::serve))
        .layer(middleware::from_fn_with_state(site.clone(), guard::guard))
        .with_state(site);
    let mut loading: FxHashMap<IpAddr, Vec<JoinHandle<()>>> = FxHashMap::default();
    while let Some((stream, peer)) = listener::accept(&shared, &socket).await {
        close_oldest_if_full(&mut loading, max_page_loads);
        // The route gets a handle to the socket, since nothing here knows whether this will be a WebSocket.
        let Ok(handle) = SockRef::from(&stream).try_clone() else { continue };
        let time_limit = TimeLimit::default();
        let extensions = (Extension(peer), Extension(Arc::new(handle)), Extension(time_limit.clone()));
        let service = TowerToHyperService::new(tower_layer::Layer::layer(&extensions, routes.clone()));
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIME).max_buf_size(HEADER_BYTES);
        let connection = http.serve_connection(TokioIo::new(stream), service).with_upgrades();
        loading.entry(peer.ip()).or_default().push(shared.tasks.spawn(async move {
            tokio::select! {
                _ = connection => {}
                () = time_limit.wait_until_expired() => {}
            }
        }));
    }
    for task in loading.values().flatten() {
        task.abort();
    }
}

/// Closes the oldest connection of the address that has most, if the limit is reached.
/// Connections that are held open then cannot keep the page from anyone.
fn close_oldest_if_full(loading: &mut FxHashMap<IpAddr, Vec<JoinHandle<()>>>, most: usize) {
    loading.retain(|_, tasks| {
        tasks.retain(|task| !task.is_finished());
        !tasks.is_empty()
    });
    if loading.values().map(Vec::len).sum::<usize>() >= most
        && let Some(tasks) = loading.values_mut().max_by_key(|tasks| tasks.len())
    {
        tasks.remove(0).abort();
    }
}

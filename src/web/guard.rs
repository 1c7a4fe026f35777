//! Keeps other sites out: by Origin, by Host, and by what a page may load.

use std::net::{IpAddr, SocketAddr};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::{Addresses, Site, reachable_at};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; \
                      form-action 'none'; frame-ancestors 'none'; connect-src 'self'";

const REFUSAL: &str = "This hall answers only its own pages, at its own address. If it is behind a proxy, start it \
                       with --public-url and the address that browsers use.\n";

pub fn host(headers: &HeaderMap) -> Option<Authority> {
    headers.get(header::HOST)?.to_str().ok()?.parse().ok()
}

/// A browser takes 0.0.0.0 for its own computer too.
pub fn is_this_computer(host: &Authority) -> bool {
    let name = host.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost")
        || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback() || address.is_unspecified())
}

/// A foreign name that resolves to this computer is how another site gets past the Origin check.
fn has_foreign_host(addresses: &Addresses, headers: &HeaderMap) -> bool {
    if !addresses.web.ip().is_loopback() || !headers.contains_key(header::HOST) {
        return false;
    }
    let Some(host) = host(headers) else { return true };
    let is_public =
        addresses.public_url.as_ref().is_some_and(|url| url.host.eq_ignore_ascii_case(host.host()));
    !is_public && !is_this_computer(&host)
}

/// Programs send no Origin. Browsers always do for a WebSocket.
fn has_foreign_origin(addresses: &Addresses, headers: &HeaderMap) -> bool {
    let Some(origin) = headers.get(header::ORIGIN) else { return false };
    let origin = origin.to_str().unwrap_or("");
    if addresses.public_url.as_ref().is_some_and(|url| url.origin == origin) {
        return false;
    }
    let name = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
    name.zip(host(headers)).is_none_or(|(name, host)| host != *name)
}

/// Returns whether a request is from a browser on this computer.
/// A proxy that runs here connects from the same address, but its headers give it away.
pub fn is_direct_and_local(addresses: &Addresses, peer: SocketAddr, headers: &HeaderMap) -> bool {
    let own = addresses.own_web_address();
    let has_own_origin = headers.get(header::ORIGIN).is_none_or(|origin| *origin == format!("http://{own}"));
    let peer = peer.ip().to_canonical();
    (peer.is_loopback() || peer == own.ip()) && has_own_origin && !is_forwarded(headers)
}

/// Returns whether a page is open on this computer, under any of its names but that of a proxy.
pub fn is_from_this_computer(addresses: &Addresses, peer: SocketAddr, headers: &HeaderMap) -> bool {
    let peer = peer.ip().to_canonical();
    let is_here = peer.is_loopback() || reachable_at(addresses.web).contains(&peer);
    // A proxy that adds no header of its own is told by the page's origin.
    let is_direct = match (&addresses.public_url, headers.get(header::ORIGIN)) {
        (Some(public), Some(origin)) => *origin != *public.origin,
        (Some(_), None) => false,
        (None, _) => true,
    };
    is_here && is_direct && !is_forwarded(headers)
}

fn is_forwarded(headers: &HeaderMap) -> bool {
    ["forwarded", "x-forwarded-for", "x-real-ip"].into_iter().any(|name| headers.contains_key(name))
}

/// Says whether a request has crossed the network unencrypted. Only a proxy on this computer can have spared it that.
pub fn has_come_in_the_clear(addresses: &Addresses, peer: SocketAddr, headers: &HeaderMap) -> bool {
    let peer = peer.ip().to_canonical();
    if !peer.is_loopback() && !reachable_at(addresses.web).contains(&peer) {
        return true;
    }
    is_forwarded(headers)
        && !addresses.public_url.as_ref().is_some_and(|url| url.origin.starts_with("https://"))
}

/// Returns the client's address.
/// The proxy writes only the last entry of `X-Forwarded-For`; a client can forge the others.
pub fn client_address(addresses: &Addresses, peer: SocketAddr, headers: &HeaderMap) -> SocketAddr {
    if addresses.public_url.is_none() || !peer.ip().to_canonical().is_loopback() {
        return peer;
    }
    let list = headers.get_all("x-forwarded-for").iter().next_back().and_then(|list| list.to_str().ok());
    let last = list.and_then(|list| list.rsplit(',').next()).unwrap_or("").trim();
    match last.parse() {
        Ok(address) => SocketAddr::new(address, peer.port()),
        Err(_) => last.parse().unwrap_or(peer),
    }
}

pub async fn guard(State(site): State<Site>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let mut response =
        if has_foreign_host(&site.addresses, headers) || has_foreign_origin(&site.addresses, headers) {
            (StatusCode::FORBIDDEN, REFUSAL).into_response()
        } else {
            next.run(request).await
        };
    for (name, value) in [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

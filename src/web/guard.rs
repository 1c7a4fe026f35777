//! Keeps other sites out: by Origin, by Host, and by what a page may load.

use std::net::IpAddr;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};

use super::Site;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub fn host(headers: &HeaderMap) -> Option<Authority> {
    headers.get(header::HOST)?.to_str().ok()?.parse().ok()
}

pub fn is_loopback(host: &Authority) -> bool {
    let name = host.host().trim_matches(['[', ']']);
    name.eq_ignore_ascii_case("localhost")
        || name.parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// Programs send no Origin. Browsers always do for a WebSocket.
fn has_foreign_origin(headers: &HeaderMap) -> bool {
    headers.get(header::ORIGIN).is_some_and(|origin| {
        let origin = origin.to_str().unwrap_or("");
        let site = origin.strip_prefix("http://").or_else(|| origin.strip_prefix("https://"));
        site.zip(host(headers)).is_none_or(|(site, host)| host != *site)
    })
}

pub async fn guard(State(site): State<Site>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    // A foreign name that resolves to this computer is how another site gets past the Origin check.
    let foreign_host = site.web.ip().is_loopback()
        && headers.contains_key(header::HOST)
        && !host(headers).is_some_and(|host| is_loopback(&host));
    let mut response = match foreign_host || has_foreign_origin(headers) {
        true => (StatusCode::FORBIDDEN, "This hall answers only its own pages, at its own address.\n")
            .into_response(),
        false => next.run(request).await,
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

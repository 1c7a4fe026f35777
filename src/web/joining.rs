//! How to reach the hall, for the wall, the slips and links.

use std::net::SocketAddr;

use axum::{
    Json,
    extract::{Query, State},
    http::{HeaderMap, StatusCode, header, uri::Authority},
    response::{IntoResponse, Response},
};
use serde_json::{Value, json};

use super::{Addresses, Parameters, Site, guard, qr_code, reachable_at};
use crate::server::ssh::SshPort;

/// Returns the name that the page was opened by, unless that works only on the teacher's own computer.
fn shared_name(bound: SocketAddr, headers: &HeaderMap) -> Option<Authority> {
    guard::host(headers).filter(|host| bound.ip().is_unspecified() && !guard::is_this_computer(host))
}

fn own_address(bound: SocketAddr) -> SocketAddr {
    SocketAddr::new(reachable_at(bound).first().copied().unwrap_or(bound.ip()), bound.port())
}

fn terminal_host(addresses: &Addresses, bound: SocketAddr, headers: &HeaderMap) -> String {
    // A proxy that can reach a loopback port is on this computer, so its name is ours too.
    let is_proxy_here = addresses.web.ip().is_loopback() && bound.ip().is_unspecified();
    let host = match (&addresses.public_url, shared_name(bound, headers)) {
        (Some(public_url), _) if is_proxy_here => public_url.host.clone(),
        (_, Some(name)) => name.host().into(),
        (_, None) => own_address(bound).ip().to_string(),
    };
    host.trim_matches(['[', ']']).into()
}

/// Says whether those who reach the page can reach this port too.
fn is_in_reach(addresses: &Addresses, bound: SocketAddr) -> bool {
    !bound.ip().is_loopback() || is_local(addresses)
}

pub fn telnet_line(addresses: &Addresses, headers: &HeaderMap) -> Option<String> {
    let bound = Some(addresses.terminals).filter(|&bound| is_in_reach(addresses, bound))?;
    Some(format!("telnet {} {}", terminal_host(addresses, bound, headers), bound.port()))
}

fn ssh_in_reach(addresses: &Addresses) -> Option<&SshPort> {
    addresses.ssh.as_ref().filter(|ssh| is_in_reach(addresses, ssh.address))
}

pub fn ssh_line(addresses: &Addresses, headers: &HeaderMap) -> Option<String> {
    ssh_in_reach(addresses).map(|ssh| ssh.command(&terminal_host(addresses, ssh.address, headers)))
}

fn is_local(addresses: &Addresses) -> bool {
    addresses.web.ip().is_loopback() && addresses.public_url.is_none()
}

/// Returns whether the page's address works only on this computer, as it also does if the hall is
/// open to a network but the computer is on none.
pub fn works_only_here(addresses: &Addresses, headers: &HeaderMap) -> bool {
    addresses.public_url.is_none()
        && shared_name(addresses.web, headers).is_none()
        && own_address(addresses.web).ip().is_loopback()
}

pub fn page_url(addresses: &Addresses, headers: &HeaderMap) -> String {
    match (&addresses.public_url, shared_name(addresses.web, headers)) {
        (Some(public_url), _) => public_url.to_string(),
        // The name keeps its port, which may be a forwarded one.
        (None, Some(name)) => format!("http://{name}"),
        (None, None) => format!("http://{}", own_address(addresses.web)),
    }
}

/// Returns the page's address, which leads into `room` unless that is empty.
fn room_url(addresses: &Addresses, headers: &HeaderMap, room: &str) -> String {
    let page = page_url(addresses, headers);
    if room.is_empty() {
        return page;
    }
    let room: String = form_urlencoded::byte_serialize(room.as_bytes()).collect();
    format!("{}/?room={room}", page.trim_end_matches('/'))
}

pub async fn directions(
    State(site): State<Site>,
    Query(query): Query<Parameters>,
    headers: HeaderMap,
) -> Json<Value> {
    Json(json!({
        "host": terminal_host(&site.addresses, site.addresses.terminals, &headers),
        "port": site.addresses.terminals.port(),
        "terminals": telnet_line(&site.addresses, &headers).is_some(),
        "url": room_url(&site.addresses, &headers, query.room()),
        "local": is_local(&site.addresses),
        "ssh_port": ssh_in_reach(&site.addresses).map(|ssh| ssh.address.port()),
        "ssh": ssh_line(&site.addresses, &headers),
        "ssh_fingerprint": site.addresses.ssh.as_ref().map(|ssh| &ssh.fingerprint),
    }))
}

pub async fn qr_code(
    State(site): State<Site>,
    Query(query): Query<Parameters>,
    headers: HeaderMap,
) -> Response {
    match qr_code::svg(&room_url(&site.addresses, &headers, query.room())) {
        Some(picture) => ([(header::CONTENT_TYPE, "image/svg+xml")], picture).into_response(),
        None => (StatusCode::BAD_REQUEST, "That address is too long for a QR code.\n").into_response(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_is_shown_an_address_that_works_for_it() {
        let own = own_address(([0, 0, 0, 0], 0).into()).ip().to_string();
        let (open, shut, proxy) = ("0.0.0.0", "127.0.0.1", Some("https://cs.example.edu/hall"));
        for (terminals, web, public_url, host, url, telnet) in [
            (open, open, None, "0.0.0.0:2324", format!("http://{own}:2324"), Some(own.as_str())),
            (open, open, None, "localhost:2324", format!("http://{own}:2324"), Some(&own)),
            (open, open, None, "lab7:8080", "http://lab7:8080".into(), Some("lab7")),
            (open, open, None, "[fd00::7]", "http://[fd00::7]".into(), Some("fd00::7")),
            (shut, shut, None, "localhost:2324", "http://127.0.0.1:2324".into(), Some(shut)),
            (
                open,
                shut,
                proxy,
                "127.0.0.1:2324",
                "https://cs.example.edu/hall/".into(),
                Some("cs.example.edu"),
            ),
            (shut, shut, proxy, "127.0.0.1:2324", "https://cs.example.edu/hall/".into(), None),
        ] {
            let addresses = Addresses {
                terminals: SocketAddr::new(terminals.parse().unwrap(), 2323),
                web: SocketAddr::new(web.parse().unwrap(), 2324),
                ssh: Some(SshPort {
                    address: SocketAddr::new(terminals.parse().unwrap(), 2322),
                    fingerprint: String::new(),
                }),
                public_url: public_url.map(|url| url.parse().unwrap()),
            };
            let headers = HeaderMap::from_iter([(header::HOST, host.parse().unwrap())]);
            assert_eq!(page_url(&addresses, &headers), url);
            assert_eq!(telnet_line(&addresses, &headers), telnet.map(|host| format!("telnet {host} 2323")));
            assert_eq!(ssh_line(&addresses, &headers), telnet.map(|host| format!("ssh -p 2322 {host}")));
        }
    }
}

//! How to reach the hall, for the wall and for the start-up message.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode, header},
    response::{IntoResponse, Response},
};
use qrcode::{QrCode, render::svg};
use serde_json::{Value, json};

use super::{Site, guard};

/// The addresses by which others reach a socket, likeliest first. Nothing is contacted to find them.
pub fn reachable_at(bound: SocketAddr) -> Vec<IpAddr> {
    if !bound.ip().is_unspecified() {
        return vec![bound.ip()];
    }
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| {
        interface.ip().is_ipv4() && !interface.is_loopback() && !interface.is_link_local()
    });
    let is_virtual = |name: &str| {
        ["docker", "br-", "virbr", "veth", "vmnet", "vboxnet", "tun", "utun", "vEthernet"]
            .iter()
            .any(|kind| name.starts_with(kind))
    };
    interfaces.sort_by_key(|interface| is_virtual(&interface.name));
    let found: Vec<IpAddr> = interfaces.iter().map(|interface| interface.ip()).collect();
    if found.is_empty() { vec![Ipv4Addr::LOCALHOST.into()] } else { found }
}

/// The name that the wall was opened by, unless that works only on the teacher's own computer.
fn public_host(bound: SocketAddr, headers: &HeaderMap) -> String {
    let asked = guard::host(headers).filter(|host| bound.ip().is_unspecified() && !guard::is_loopback(host));
    let found = || reachable_at(bound).first().map(IpAddr::to_string).unwrap_or_default();
    asked.map_or_else(found, |host| host.host().trim_matches(['[', ']']).to_owned())
}

pub fn telnet_line(site: &Site, headers: &HeaderMap) -> String {
    format!("telnet {} {}", public_host(site.terminals, headers), site.terminals.port())
}

pub fn page_url(site: &Site, headers: &HeaderMap) -> String {
    let host = public_host(site.web, headers);
    if host.contains(':') {
        format!("http://[{host}]:{}", site.web.port())
    } else {
        format!("http://{host}:{}", site.web.port())
    }
}

pub async fn directions(State(site): State<Site>, headers: HeaderMap) -> Json<Value> {
    Json(json!({
        "host": public_host(site.terminals, &headers),
        "port": site.terminals.port(),
        "url": page_url(&site, &headers),
        "local": site.web.ip().is_loopback(),
    }))
}

pub async fn qr_code(State(site): State<Site>, headers: HeaderMap) -> Response {
    match QrCode::new(page_url(&site, &headers)) {
        Ok(code) => {
            ([(header::CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()).into_response()
        }
        Err(_) => (StatusCode::BAD_REQUEST, "That address is too long for a QR code.\n").into_response(),
    }
}

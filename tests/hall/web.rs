use serde_json::Value;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::harness::{TestServer, Wire};

pub struct Browser(pub WebSocket<std::net::TcpStream>);

impl Browser {
    /// Returns once `hello` has come, unasked.
    pub fn open(server: &TestServer, path: &str) -> Self {
        let address = server.web.unwrap();
        let mut browser = Self(
            tungstenite::client(format!("ws://{address}{path}"), Wire::connect(address).stream).unwrap().0,
        );
        assert_eq!(browser.next()["type"], "hello");
        browser
    }

    fn next(&mut self) -> Value {
        serde_json::from_str(self.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    pub fn ask(&mut self, line: &str) -> Value {
        self.0.send(Message::text(line)).unwrap();
        std::iter::repeat_with(|| self.next())
            .find(|message| message["type"] == "ok" || message["type"] == "error")
            .unwrap()
    }
}

#[test]
fn a_websocket_shares_the_hall_and_its_limits() {
    let server = TestServer::start();
    let mut browser = Browser::open(&server, "/ws");
    browser.ask("name web");
    let mut fan = server.client(&["watch web"]);
    browser.ask("play lights:000\r\n");
    assert_eq!(browser.ask(&"1".repeat(5000))["code"], "too-long");
    assert_eq!(browser.ask("screen")["code"], "not-now");
    browser.ask("1");
    fan.push(|push| push["game"]["status"] == "solved");
    assert_eq!(
        ["connections", "games_solved_total", "moves_total"].map(|name| server.metric(name)),
        [2, 1, 1]
    );
    _ = browser.0.send(Message::text("x".repeat(100_000)));
    assert!(!matches!(browser.0.read(), Ok(Message::Text(text)) if text.contains("error")));
}

#[test]
fn a_wall_can_only_watch() {
    let server = TestServer::start();
    let mut wall = Browser::open(&server, "/ws?wall");
    assert_eq!(wall.ask("watch all")["place"], "wall");
    ["say boo", "play", "join", "teacher x"]
        .iter()
        .for_each(|line| assert_eq!(wall.ask(line)["code"], "forbidden"));
    assert_eq!(server.client(&[]).ok("who")["total"], 1);
}

#[test]
fn other_sites_are_kept_out() {
    let server = TestServer::start();
    let upgrade = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
    for (host, origin, status) in [
        ("localhost:1", "http://localhost:1", "101"),
        ("localhost:1", "http://evil.example", "403"),
        ("localhost:1", "http://localhost:2", "403"),
        ("localhost:1", "null", "403"),
        ("evil.example", "http://evil.example", "403"),
    ] {
        let mut wire = Wire::connect(server.web.unwrap());
        wire.send(format!("GET /ws HTTP/1.1\r\nHost: {host}\r\nOrigin: {origin}\r\n{upgrade}\r\n"));
        assert!(wire.until("\r\n").contains(status), "{host} {origin}");
    }
    assert!(server.get("/", "Host: localhost.evil.example\r\n").starts_with("HTTP/1.1 403"));
    for path in ["/", "/wall", "/play.js", "/qr.svg", "/healthz"] {
        let response = server.get(path, "");
        assert!(
            response.starts_with("HTTP/1.1 200")
                && response.contains("content-security-policy: default-src 'none'"),
            "{path}"
        );
    }
    assert!(server.get("/../Cargo.toml", "").starts_with("HTTP/1.1 404"));
}

#[test]
fn a_pass_to_the_results_works_once() {
    let server = TestServer::start();
    server.client(&["name ada", "play lights:000", "1"]);
    let path = server.teacher().ok("download")["download"].as_str().unwrap().to_owned();
    assert!(server.get(&path, "").contains("ada,false,lights:000,solved"));
    assert!(server.get(&path, "").starts_with("HTTP/1.1 403"));
}

#[test]
fn a_request_that_never_finishes_is_dropped() {
    let server = TestServer::start();
    let mut wire = Wire::connect(server.web.unwrap());
    wire.send("GET / HTTP/1.1\r\n");
    assert!(!wire.rest().contains("200"));
}

use std::io::Write;

use serde_json::Value;
use tungstenite::{
    Message, WebSocket,
    protocol::frame::{
        Frame,
        coding::{Data, OpCode},
    },
};

use crate::harness::{TestServer, Wire};

const UPGRADE: &str = "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n\
                       Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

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
}

#[test]
fn a_websocket_always_ends_with_a_close_that_says_why() {
    let server = TestServer::start();
    let mut browser = Browser::open(&server, "/ws");
    // One write has `ping` and then a Close with code 1000, each masked with zeros.
    browser.0.get_mut().write_all(b"\x81\x84\0\0\0\0ping\x88\x82\0\0\0\0\x03\xe8").unwrap();
    assert_eq!(browser.next()["type"], "ok");
    assert!(matches!(browser.0.read(), Ok(Message::Close(_))));

    let not_text = Message::Frame(Frame::message(&b"\xff\xfe"[..], OpCode::Data(Data::Text), true));
    for (message, code) in [(Message::text("x".repeat(100_000)), 1009), (not_text, 1007)] {
        let mut browser = Browser::open(&server, "/ws");
        browser.0.send(message).unwrap();
        let Ok(Message::Close(Some(frame))) = browser.0.read() else { panic!("no Close with {code}") };
        assert_eq!(u16::from(frame.code), code);
    }
}

#[test]
fn a_public_url_is_let_in_and_its_proxy_is_believed() {
    let status = |server: &TestServer, headers: &str| {
        let mut wire = Wire::connect(server.web.unwrap());
        wire.send(format!("GET /ws HTTP/1.1\r\n{headers}\r\n{UPGRADE}\r\n"));
        (wire.until("\r\n")[9..12].to_owned(), wire)
    };
    let through_nginx = "Host: 127.0.0.1:2324\r\nOrigin: https://cs.example.edu";
    let from = |address: &str| format!("Host: localhost\r\nX-Forwarded-For: 10.9.9.9, {address}");

    let server = TestServer::with(&[("PUBLIC_URL", "https://cs.example.edu/hall"), ("MAX_PER_ADDRESS", "1")]);
    assert!(server.printed.contains("https://cs.example.edu/hall/wall"));
    assert!(
        server
            .get("/join.json", "Host: cs.example.edu\r\n")
            .contains("\"url\":\"https://cs.example.edu/hall/\"")
    );
    assert_eq!(status(&server, through_nginx).0, "101");
    assert_eq!(status(&server, "Host: 127.0.0.1\r\nOrigin: http://cs.example.edu").0, "403");
    assert_eq!(status(&server, "Host: other.example.edu").0, "403");
    let mut seated = Vec::new();
    for (address, greeting) in [("10.0.0.1", "hello"), ("10.0.0.2", "hello"), ("10.0.0.2", "full")] {
        let (_, mut wire) = status(&server, &from(address));
        wire.bytes_until(greeting.as_bytes());
        seated.push(wire);
    }

    let server = TestServer::with(&[("MAX_PER_ADDRESS", "1")]);
    assert!(server.get("/play.js", &format!("{through_nginx}\r\n")).contains("--public-url"));
    for (address, greeting) in [("10.0.0.1", "hello"), ("10.0.0.2", "full")] {
        let (_, mut wire) = status(&server, &from(address));
        wire.bytes_until(greeting.as_bytes());
        seated.push(wire);
    }
}

#[test]
fn a_wall_can_only_watch() {
    let server = TestServer::start();
    let mut wall = Browser::open(&server, "/ws?wall");
    assert_eq!(wall.ask("watch all")["place"], "wall");
    for line in ["say boo", "play", "join", "teacher x"].iter() {
        assert_eq!(wall.ask(line)["code"], "forbidden");
    }
    assert_eq!(server.client(&[]).ok("who")["total"], 1);
}

#[test]
fn other_sites_are_kept_out() {
    let server = TestServer::start();
    for (host, origin, status) in [
        ("localhost:1", "http://localhost:1", "101"),
        ("localhost:1", "http://evil.example", "403"),
        ("localhost:1", "http://localhost:2", "403"),
        ("localhost:1", "null", "403"),
        ("evil.example", "http://evil.example", "403"),
    ] {
        let mut wire = Wire::connect(server.web.unwrap());
        wire.send(format!("GET /ws HTTP/1.1\r\nHost: {host}\r\nOrigin: {origin}\r\n{UPGRADE}\r\n"));
        assert!(wire.until("\r\n").contains(status), "{host} {origin}");
    }
    assert!(server.get("/", "Host: localhost.evil.example\r\n").starts_with("HTTP/1.1 403"));
    for path in ["/", "/wall", "/play.js", "/qr.svg", "/healthz"] {
        let response = server.get(path, "");
        assert!(
            response.starts_with("HTTP/1.1 200")
                && response.contains("content-security-policy: default-src 'none'")
                && response.contains("connect-src 'self'\r"),
            "{path}"
        );
    }
    for path in ["/../Cargo.toml", "/protocol.d.ts", "/slips.html"] {
        assert!(server.get(path, "").starts_with("HTTP/1.1 404"), "{path}");
    }
}

#[test]
fn a_pass_to_the_results_works_once() {
    let server = TestServer::start();
    server.client(&["name ada", "play lights:000", "1"]);
    let path = server.teacher().ok("download")["download"].as_str().unwrap().to_owned();
    let mut wire = Wire::connect(server.web.unwrap());
    wire.send(format!("HEAD {path} HTTP/1.1\r\nHost: localhost\r\n\r\n"));
    assert!(wire.until("\r\n").contains("200"));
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

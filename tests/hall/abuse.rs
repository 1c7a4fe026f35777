//! One student tries to spoil the lesson. Each attack runs for as long as an ordinary player needs
//! for a fixed number of moves, and must neither stop that player nor grow the server.

use std::{
    io::{Read, Write},
    net::TcpStream,
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use tungstenite::Message;

use crate::{
    harness::{TestServer, eventually},
    web::Browser,
};

const ROUNDS: usize = 1500;
const MAX_ATTACKS: usize = 20_000;
/// How much the server's memory may grow, in KB. An unbounded queue passes this within the test.
const ALLOWED_GROWTH: u64 = 24_000;
const FLOODS: [&str; 8] = [
    "say spam",
    "name a\nname b",
    "play lights:000\n1",
    "race lights host-only\nadd random",
    "bot speed max slide 4x4\ncompare",
    "play slide 4x4\nhint",
    "who\ngames\nwatch all\nwatch ada",
    "top\nhistory",
];

/// Asserts that a player can play on during the attack, and that memory stays bounded. `attack` gets a function that
/// says whether to go on.
fn withstands(server: &TestServer, attack: impl Fn(&mut dyn FnMut() -> bool) + Sync) {
    let mut ada = server.client(&["name ada", "play lights:000000"]);
    let (before, done, started) = (server.memory(), AtomicBool::new(false), std::sync::Barrier::new(2));
    let after = std::thread::scope(|scope| {
        scope.spawn(|| {
            let mut attacks = 0;
            attack(&mut || {
                attacks += 1;
                if attacks == 20 {
                    started.wait();
                }
                attacks <= 20 || (attacks < MAX_ATTACKS && !done.load(Ordering::Relaxed))
            });
        });
        started.wait();
        (1..=ROUNDS).for_each(|moves| assert_eq!(ada.ok("0")["game"]["moves"], moves));
        assert_eq!(server.client(&["play lights 6"]).win()["status"], "solved");
        let after = server.memory();
        done.store(true, Ordering::Relaxed);
        after
    });
    before.zip(after).inspect(|(before, after)| {
        assert!(*after < before + ALLOWED_GROWTH, "from {before} KB to {after} KB")
    });
}

/// Makes a blocked write or read on the socket give up at once, so that an attack never hangs.
fn impatient(stream: &TcpStream) {
    stream.set_write_timeout(Some(Duration::from_millis(5))).unwrap();
    stream.set_read_timeout(Some(Duration::from_millis(1))).unwrap();
}

fn pour(server: &TestServer, opening: &str, bytes: &[u8], go_on: &mut dyn FnMut() -> bool) {
    let mut stream = server.connect().stream;
    impatient(&stream);
    stream.write_all(opening.as_bytes()).unwrap();
    while go_on() {
        _ = stream.write(bytes);
    }
}

#[test]
fn watchers_that_never_read() {
    let server = TestServer::start();
    withstands(&server, |go_on| {
        let views = ["json\nwatch ada\n", "watch ada\n", "screen\nwatch ada\n", "json\nwatch all\n"];
        let mut watchers: Vec<_> = (0..200).map(|_| server.connect()).collect();
        watchers.iter_mut().zip(views.iter().cycle()).for_each(|(watcher, view)| watcher.send(view));
        let mut browsers: Vec<_> = (0..50).map(|_| Browser::open(&server, "/ws")).collect();
        for browser in browsers.iter_mut() {
            _ = browser.ask("watch ada")
        }
        let mut looker = server.client(&[]);
        while go_on() {
            looker.ok("ping");
        }
    });
}

#[test]
fn endless_bytes() {
    let server = TestServer::start();
    let noise: Vec<u8> = (0..65_536_u32)
        .map(|index| (index.wrapping_mul(2_654_435_761) >> 24) as u8)
        .filter(|&byte| byte != 4)
        .collect();
    withstands(&server, |go_on| pour(&server, "", &[b'x'; 65_536], go_on));
    let server = TestServer::start();
    withstands(&server, |go_on| pour(&server, "screen\r\n", &noise, go_on));
}

#[test]
fn commands_whose_replies_are_never_read() {
    let server = TestServer::start();
    withstands(&server, |go_on| pour(&server, "", "help all\n".repeat(8000).as_bytes(), go_on));
}

#[test]
fn connecting_and_dropping() {
    let server = TestServer::with(&[("RESUME_SECONDS", "1")]);
    let tasks = server.metric("tasks");
    withstands(&server, |go_on| {
        for round in (0..4000).take_while(|_| go_on()) {
            match round % 10 {
                0 => drop(Browser::open(&server, "/ws")),
                _ => server.connect().send("play\n0\nwatch ada\nhal"),
            }
        }
    });
    eventually(|| {
        ["connections", "held_seats", "games"].map(|name| server.metric(name)) == [0; 3]
            && server.metric("tasks") <= tasks
    });
}

#[test]
fn floods_of_everything_that_costs_others_something() {
    let server = TestServer::with_search_tables();
    withstands(&server, |go_on| {
        let mut streams = FLOODS.map(|_| server.client(&[]).stream);
        streams.iter().for_each(impatient);
        while go_on() {
            for (stream, flood) in streams.iter_mut().zip(FLOODS) {
                _ = stream.write(format!("{flood}\n").repeat(50).as_bytes());
                _ = stream.read(&mut [0; 65_536]);
            }
        }
    });
}

#[test]
fn the_same_through_the_websocket() {
    let server = TestServer::with_search_tables();
    withstands(&server, |go_on| {
        let lines = FLOODS.map(|flood| flood.lines().map(Message::text).collect::<Vec<_>>());
        let unread = [
            Message::text("help all"),
            Message::text("x".repeat(60_000)),
            Message::Ping(vec![0; 125].into()),
        ]
        .map(|message| vec![message]);
        let mut attacks: Vec<_> = lines
            .into_iter()
            .chain(unread)
            .map(|messages| (Browser::open(&server, "/ws").0, messages))
            .collect();
        for (socket, _) in attacks.iter() {
            impatient(socket.get_ref());
        }
        while go_on() {
            for (index, (socket, messages)) in attacks.iter_mut().enumerate() {
                if socket.flush().is_ok() {
                    messages.iter().cycle().take(40).for_each(|message| _ = socket.write(message.clone()));
                }
                while index < FLOODS.len() && socket.read().is_ok() {}
            }
        }
    });
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn reaching_the_file_limit() {
    let server = TestServer::limited("-n 64");
    let mut ada = server.client(&["play lights:000000"]);
    let mut crowd: Vec<_> = (0..200).map(|_| server.connect()).collect();
    for wire in crowd.iter_mut() {
        wire.send("ping\n");
    }
    eventually(|| server.log().contains("cannot accept connections for now"));
    (1..=100).for_each(|moves| assert_eq!(ada.ok("0")["game"]["moves"], moves));
    // A listener that was spinning would log a line for each failed accept.
    assert!(server.log().matches("cannot accept").count() < 200);
    drop(crowd);
    eventually(|| server.connect().until(".").contains("Welcome"));
}

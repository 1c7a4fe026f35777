use std::net::Shutdown;

use crate::harness::{KEY, TestServer};

#[test]
fn the_first_screen_is_short_plain_ascii() {
    let server = TestServer::start();
    let welcome = server.connect().until("lobby> ");
    assert!(welcome.lines().count() <= 10 && welcome.is_ascii(), "{welcome}");
    assert!(welcome.split("\r\n").all(|line| line.len() <= 80 && !line.contains(char::is_control)));
    assert!(
        ["Lights-On", "8-puzzle", "watch", "bot", "help", "resume"].iter().all(|word| welcome.contains(word))
    );
}

#[test]
fn piped_input_is_answered_to_its_last_unfinished_line() {
    let server = TestServer::start();
    let mut wire = server.connect();
    wire.send("\u{feff}slide:0,1,3/4,2,5/7,8,6\r\nright\r\0\x1b[B\rhistory\nri\x08\x7fr\n\x1b[31mdown");
    wire.stream.shutdown(Shutdown::Write).unwrap();
    assert!(wire.rest().contains("Congratulations - you solved the puzzle in 4 steps!\r\n"));
}

#[test]
fn every_line_gets_exactly_one_reply_in_order_however_bad() {
    let server = TestServer::start();
    let mut wire = server.client(&["play lights:000000"]);
    let endless = "x".repeat(100_000);
    let lines: [(&[u8], Option<&str>); 7] = [
        (b"0", None),
        (endless.as_bytes(), Some("too-long")),
        (b"\xc3\x28\xff\xfe", Some("unknown-command")),
        (b"top", None),
        (b"play lights:012", Some("bad-argument")),
        (b"-1", Some("illegal-move")),
        (b"\r\n  \nping", None),
    ];
    wire.send(lines.iter().flat_map(|line| [line.0, b"\n"].concat()).collect::<Vec<u8>>());
    for line in lines.iter() {
        assert_eq!(wire.reply()["code"].as_str(), line.1);
    }
    assert_eq!(wire.ok("look")["game"]["moves"], 1);
    wire.ok("quit");
    assert_eq!(wire.message()["type"], "bye");
}

#[test]
fn telnets_ctrl_c_leaves_the_game_and_ctrl_d_quits() {
    let server = TestServer::start();
    let mut wire = server.terminal();
    wire.send("2\r\n");
    wire.until("right]: ");
    for expected in ["You left game 1", "type quit"] {
        wire.send(b"\xff\xf4\xff\xfd\x06");
        wire.bytes_until(b"\xff\xfb\x06");
        assert!(wire.until("lobby> ").contains(expected));
    }
    wire.send(b"\x04 and more that is never read");
    assert!(wire.rest().ends_with("Goodbye.\r\n"));
}

#[test]
fn a_web_page_cannot_send_commands() {
    let server = TestServer::start();
    for path in ["/".to_owned(), "/".repeat(5000)] {
        let mut browser = server.connect();
        browser.send(format!("POST {path} HTTP/1.1\r\nHost: x\r\n\r\nplay\n"));
        assert!(browser.rest().contains("web port"));
    }
    assert_eq!((server.metric("games_started_total"), server.metric("held_seats")), (0, 0));
}

#[test]
fn a_plain_watcher_sees_who_moved_and_the_ending() {
    let server = TestServer::start();
    let (mut ada, mut fan) = (server.terminal(), server.terminal());
    ada.send("name A\x1b[2Jda\nlights:000000\n");
    ada.until("change: ");
    fan.send("watch ada\n");
    fan.until("[0, 0, 0, 0, 0, 0]");
    ada.until(" is watching.");
    ada.send("1\n");
    assert!(fan.until("[1, 1, 1, 0, 0, 0]").contains("Ada played 1"));
    ada.send("say \x1b]0;owned\x07hi\n4\n");
    assert!(fan.until("Ada solved game 1: 2 moves, exactly par").contains("<Ada> hi\r\n"));
}

#[test]
fn a_watcher_who_stopped_reading_gets_the_current_board_not_the_backlog() {
    let server = TestServer::start();
    let mut ada = server.client(&["name ada", "play lights:000000"]);
    let mut fan = server.client(&["watch ada"]);
    // These are far more replies than the socket holds, so the server has stopped writing to it.
    fan.send("help all\n".repeat(3000));
    (0..3000).for_each(|_| _ = ada.ok("0"));
    let mut frames = 0;
    fan.push(|push| {
        frames += usize::from(push["type"] == "board");
        push["game"]["moves"] == 3000
    });
    assert!(frames < 100, "{frames}");
}

#[test]
fn a_synch_leaves_nothing_behind_and_holds_nothing_up() {
    let server = TestServer::start();
    // Telnet clients differ on which of a Synch's two bytes is the urgent one.
    for (urgent, rest) in [(&b"pi\xff"[..], &b"\xf2ng\r\n"[..]), (b"pi\xff\xf2", b"ng\r\n")] {
        let mut wire = server.terminal();
        socket2::SockRef::from(&wire.stream).send_out_of_band(urgent).unwrap();
        wire.send(rest);
        wire.until("pong");
    }
}

#[test]
fn a_secret_that_is_asked_for_is_never_repeated_and_telnet_stops_echoing_it() {
    let server = TestServer::start();
    let mut netcat = server.terminal();
    netcat.send(format!("teacher\nwrong-key\nteacher\n\nteacher\n{}\nquit\n", KEY));
    let shown = netcat.rest();
    assert!(shown.is_ascii() && !shown.contains("wrong-key") && !shown.contains(KEY), "{shown}");
    assert!(
        shown.contains("Teacher key: That is not the teacher key.") && shown.contains("You are the teacher.")
    );
    let mut telnet = server.terminal();
    telnet.send("login\r\n");
    assert!(telnet.bytes_until(b"Your code: ").starts_with(b"\xff\xfb\x01"));
    telnet.send(b"\xff\xfd\x01k7mp-x3qa-9fwd\r\n");
    assert!(telnet.bytes_until(b"lobby> ").windows(5).any(|bytes| bytes == b"\xff\xfc\x01\r\n"));
}

use std::io::Read;

use crate::harness::{KEY, TestServer, Wire, emulator};

/// A terminal emulator on a connection. Telnet negotiation is taken out before it sees the bytes.
struct Emulated {
    wire: Wire,
    terminal: vt100::Parser,
    received: Vec<u8>,
    shown: usize,
}

impl Emulated {
    fn new(server: &TestServer, cols: u16, rows: u16) -> Self {
        Self { wire: server.connect(), terminal: emulator(cols, rows), received: Vec::new(), shown: 0 }
    }

    fn netcat(server: &TestServer, command: &str) -> Self {
        let mut netcat = Self::new(server, 80, 24);
        netcat.keys(&format!("{command}\n"), "Puzzlehall: lobby");
        netcat
    }

    fn telnet(server: &TestServer, cols: u16, rows: u16) -> Self {
        let mut telnet = Self::new(server, cols, rows);
        telnet.wire.send("screen\r\n");
        telnet.wire.bytes_until(b"\xff\xfb\x01\xff\xfb\x03\xff\xfd\x1f\xff\xfd\x18\r\x1b[K");
        telnet.wire.send([&b"\xff\xfd\x01\xff\xfd\x03\xff\xfb\x1f"[..], &window(cols, rows)].concat());
        telnet.keys("", "8-puzzle");
        telnet
    }

    fn resize(&mut self, cols: u16, rows: u16) {
        self.terminal.screen_mut().set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.wire.send(window(cols, rows));
    }

    fn read(&mut self) -> bool {
        let mut chunk = [0; 16384];
        let read =
            self.wire.stream.read(&mut chunk).unwrap_or_else(|error| panic!("{error}:\n{}", self.text()));
        self.received.extend(&chunk[..read]);
        while let Some(&byte) = self.received.get(self.shown) {
            if byte != 0xff {
                self.terminal.process(&[byte]);
            }
            self.shown += if byte == 0xff { 3 } else { 1 };
        }
        read > 0
    }

    /// Types, and returns the screen once it shows `expected` in a whole frame.
    fn keys(&mut self, keys: &str, expected: &str) -> String {
        self.wire.send(keys);
        while self.is_mid_frame() || !self.text().contains(expected) {
            assert!(self.read(), "closed before {expected}:\n{}", self.text());
        }
        self.text()
    }

    fn is_mid_frame(&self) -> bool {
        let last = |code: &[u8]| self.received.windows(2).rposition(|pair| pair == code);
        last(b"\x1b7") > last(b"\x1b8")
    }

    fn text(&self) -> String {
        self.terminal.screen().contents()
    }

    /// Finds the row and column where this text starts.
    fn find(&self, text: &str) -> Option<(u16, u16)> {
        let (screen, (rows, cols)) = (self.terminal.screen(), self.terminal.screen().size());
        let (rows, cols) = (rows.get(), cols.get());
        let cells = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col)));
        cells.rev().find(|&(row, col)| screen.contents_between(row, col, row, cols).starts_with(text))
    }
}

fn window(cols: u16, rows: u16) -> Vec<u8> {
    [&b"\xff\xfa\x1f"[..], &cols.to_be_bytes(), &rows.to_be_bytes(), b"\xff\xf0"].concat()
}

#[test]
fn arrows_move_the_blank_at_once_and_the_layout_follows_the_window() {
    let server = TestServer::start();
    let mut telnet = Emulated::telnet(&server, 80, 24);
    let screen = telnet.keys("wrong\x15play oops\x17slidx\x7fe:0,1,3/4,2,5/7,8,6\r\0", "0 moves");
    assert!(
        screen.contains("par 4") && screen.contains("Arrows move the blank") && screen.contains('╔'),
        "{screen}"
    );
    assert!(telnet.keys("\x1b[C", "1 move").contains('<'));
    telnet.resize(24, 9);
    telnet.keys("", ">1= _  3=");
    telnet.keys("\x1bOB\x1b[C\x1b[B", "Solved: 4 moves");
}

#[test]
fn in_lights_arrows_move_a_cursor_and_space_presses() {
    let server = TestServer::start();
    let mut telnet = Emulated::telnet(&server, 80, 24);
    telnet.keys("lights:000000\r\0", "[▒");
    let (row, col) = telnet.find("[▒").unwrap();
    telnet.keys("\x1b[C ", "1 move");
    let lamp = telnet.terminal.screen().cell(row, col + 1).unwrap();
    assert_eq!((lamp.contents(), lamp.fgcolor()), ("█", vt100::Color::Idx(220)));
    telnet.keys("\x1b[C\x1b[C\x1b[C ", "Solved! 2 moves, exactly par");
}

#[test]
fn in_netcat_half_typed_input_survives_and_nothing_stays_switched_on() {
    let server = TestServer::start();
    let mut ada = server.client(&["name Zoë", "play lights:000000"]);
    let mut netcat = Emulated::netcat(&server, "screen ascii");
    netcat.keys("watch zoë\n", "Puzzlehall: watching");
    netcat.terminal.process(b"say hal");
    ada.ok("1");
    let screen = netcat.keys("", "1 move");
    assert!(screen.contains("> say hal") && screen.contains("####"), "{screen}");
    assert_eq!(netcat.terminal.screen().cursor_position(), (22, 9));
    let frames = &netcat.received[netcat.received.iter().position(|&byte| byte == 0x1b).unwrap()..];
    assert!(frames.is_ascii() && !frames.windows(3).any(|code| code == b"\x1b[?"));
}

#[test]
fn an_idle_screen_sends_only_its_clock() {
    let server = TestServer::start();
    let mut telnet = Emulated::telnet(&server, 80, 24);
    telnet.keys("2\r\0", "0:01");
    let before = telnet.received.len();
    telnet.keys("", "0:02");
    assert!(telnet.received.len() - before < 120);
}

#[test]
fn the_wall_keeps_its_places_and_its_columns_with_wide_names() {
    let server = TestServer::start();
    let names = ["first", "小小小小小小小小小小小小小小小小小小小小", "third", "fourth", "fifth", "sixth"];
    let mut players = names.map(|name| server.client(&[&format!("name {name}"), "play slide hard"]));
    let mut telnet = Emulated::telnet(&server, 100, 30);
    telnet.keys("watch all\r\0", "Puzzlehall: wall");
    let (third, sixth) = (telnet.find("third").unwrap(), telnet.find("sixth").unwrap());
    assert_eq!(third.1, sixth.1);
    players[0].ok("quit");
    players[3].win();
    telnet.keys("", "solved in");
    players[3].ok("play lights 5x5");
    telnet.keys("", "▒");
    assert_eq!((telnet.find("third"), telnet.find("sixth")), (Some(third), Some(sixth)));
}

#[test]
fn the_lobby_is_live_and_races_show_a_countdown_boards_and_standings() {
    let server = TestServer::start();
    let mut telnet = Emulated::telnet(&server, 80, 24);
    let mut host = server.client(&["name host", "play slide"]);
    telnet.keys("", "Playing now");
    host.ok("race lights:100011");
    telnet.keys("join\r\0", "2 racers");
    host.ok("start");
    telnet.keys("", "starts in 2");
    telnet.keys("", "0 of 2 done");
    telnet.keys("2\r\0", "1 of 2 done");
    host.ok("end");
    telnet.keys("", "Finished: 1 of 2");
    telnet.keys("compare slide hard\r\0", "solver-1");
    let rows =
        ["random-1", "greedy-1", "solver-1"].map(|bot| telnet.find(&format!("{bot} (bot)")).unwrap().0);
    assert_eq!(rows, [rows[0]; 3]);
}

#[test]
fn no_key_or_token_reaches_the_screen() {
    let server = TestServer::start();
    let mut telnet = Emulated::telnet(&server, 80, 24);
    telnet.keys(&format!("techer {KEY}"), "techer ***********");
    telnet.keys(&format!("\r\0teacher {KEY}\r\0"), "You are the teacher");
    telnet.keys("token\r\0ping\r\0", "pong");
    let on_screen = String::from_utf8_lossy(&telnet.received).into_owned();
    let plain = telnet.keys("plain\r\0token\r\n", "type resume and that");
    let token = &plain.split_once("Your token is ").unwrap().1[..14];
    assert!(!on_screen.contains(KEY) && !on_screen.contains(token));
}

#[test]
#[cfg_attr(windows, ignore = "needs signals and sh")]
fn plain_quit_and_shutdown_give_the_terminal_back() {
    let mut server = TestServer::start();
    for (leaving, last_words) in [("plain\r\0", "lobby> "), ("quit\r\0", "Goodbye."), ("", "shutting down")] {
        let mut telnet = Emulated::telnet(&server, 80, 24);
        assert!(telnet.terminal.screen().alternate_screen());
        if leaving.is_empty() {
            server.stop("TERM");
        }
        telnet.keys(leaving, last_words);
        let screen = telnet.terminal.screen();
        assert!(
            !screen.alternate_screen() && !screen.hide_cursor() && screen.bgcolor() == vt100::Color::Default
        );
        assert!(telnet.received.windows(6).any(|bytes| bytes == b"\xff\xfc\x01\xff\xfc\x03"));
    }
}

#[test]
fn any_board_fits_any_window_without_wrapping() {
    let server = TestServer::start();
    for (cols, rows) in [(12, 5), (30, 12), (80, 24), (200, 60)] {
        let mut telnet = Emulated::telnet(&server, 80, 24);
        telnet.resize(cols, rows);
        let lines = [
            "play lights 64",
            "play lights 13",
            "play lights 10x10",
            "play slide 10x10",
            "play slide 2x9",
            "help all",
            "compare slide 4x4",
            "watch all",
            "race slide",
            "leave",
        ];
        for (mark, line) in lines.into_iter().enumerate() {
            telnet.wire.send(format!("{line}\r\0"));
            telnet.keys(&format!("#{mark}"), &format!("> #{mark}"));
            let screen = telnet.terminal.screen();
            assert!(
                (0..rows).all(|row| !screen.row_wrapped(row)),
                "{line} at {cols}x{rows}:\n{}",
                telnet.text()
            );
            telnet.wire.send("\x15");
        }
    }
}

#[test]
fn a_slow_search_shows_its_successors_and_what_is_next_and_then_its_path() {
    let server = TestServer::start();
    let mut terminal = Emulated::netcat(&server, "screen");
    terminal.keys("bot astar speed 0.001 slide:1,2,3/4,5,6/0,7,8\n", "123/456/_78  0  2  2");
    let screen = terminal.keys("step\n", "123/456/7_8  1  1  2");
    assert!(screen.contains("Successors") && screen.contains("123/_56/478  1  3  4"), "{screen}");
    terminal.keys("step 2\n", "Path: right right");
}

#[test]
fn arrows_and_enter_choose_from_the_lobby_and_change_games() {
    let server = TestServer::start();
    let _players = ["Ada", "Bob"].map(|name| server.client(&[&format!("name {name}"), "play slide hard"]));
    let mut telnet = Emulated::telnet(&server, 80, 24);
    telnet.keys("", "Ada: slide");
    telnet.keys("\x1b[B\x1b[B\x1b[B\x1b[A\r\0", "Bob  8-puzzle");
    telnet.keys("\x1b[C", "Ada  8-puzzle");
    telnet.keys("\x1b[D", "Bob  8-puzzle");
    telnet.keys("leave\r\0", "Arrows and Enter choose");
    telnet.keys("\x1b[B\r\0", "Arrows move the blank");
}

#[test]
fn tab_completes_and_a_line_can_be_called_back_unless_it_had_a_secret() {
    let server = TestServer::start();
    let mut others = ["Zoë", "Zora"].map(|name| server.client(&[&format!("name {name}")]));
    let mut telnet = Emulated::telnet(&server, 80, 24);
    telnet.keys("tel\tz\t", "Zora  Zoë");
    telnet.keys("ë\thello\r\0", "to Zoë> hello");
    assert_eq!(others[0].push(|push| push["type"] == "say")["text"], "hello");
    telnet.keys(&format!("teacher\r\0{KEY}"), "Teacher key: ***********");
    telnet.keys("\r\0", "You are the teacher");
    telnet.keys(&format!("teacher {KEY}\r\0\x1b[A"), "> tell Zoë hello");
    assert!(!String::from_utf8_lossy(&telnet.received).contains(KEY));
}

#[test]
fn a_terminal_as_the_wall_follows_the_teacher_through_a_lesson() {
    let server = TestServer::start();
    let mut wall = Emulated::new(&server, 80, 24);
    let empty = wall.keys("wall\n", "The hall is open");
    assert!(
        empty.contains(&format!("telnet 127.0.0.1 {}", server.address.port())) && !empty.contains("resume")
    );
    let mut teacher = server.teacher();
    let mut class: Vec<_> = (0..21).map(|number| server.client(&[&format!("name pupil-{number}")])).collect();
    wall.keys("", "21 here");
    teacher.ok("assign lights:000000 as Lab 1");
    class[0].ok("play");
    teacher.ok("project pupil-0");
    wall.keys("", "pupil-0  Lights-On");
    teacher.ok("project progress");
    wall.keys("", "not started    20");
    teacher.ok("project me");
    teacher.ok("bot slide hard");
    wall.keys("", "random-1 (bot)");
    teacher.ok("announce Now a race");
    wall.keys("", "Now a race");
    for line in ["race lights:000000 host-only", "gather", "start"] {
        teacher.ok(line);
    }
    wall.keys("", "0 of 21 done");
    class[7].ok("1 4");
    teacher.ok("end");
    let podium = wall.keys("", "Finished: 1 of 21");
    assert!((0..21).all(|number| podium.contains(&format!("pupil-{number} "))), "{podium}");
}

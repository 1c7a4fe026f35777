//! The real `telnet`, `nc`, `ssh`, `plink` and `python3` programs. `.ci/run` installs them and runs these with `--ignored`.

use std::{
    io::{Read, Write},
    path::Path,
    process::{Command, Stdio},
    sync::{Arc, mpsc},
};

use pty_process::{Size, blocking};

use crate::harness::{PATIENCE, Process, TestServer, emulator, eventually, stdout};

/// A program on a pseudo-terminal, seen through an emulator.
struct Window {
    pty: Arc<blocking::Pty>,
    output: mpsc::Receiver<Vec<u8>>,
    terminal: vt100::Parser,
    process: Process,
}

impl Window {
    fn open(client: &str, server: &TestServer) -> Self {
        Self::run(client, &["127.0.0.1".into(), server.address.port().to_string()], "lobby> ")
    }

    /// Starts a client, and returns once it shows `greeting`.
    fn run(client: &str, arguments: &[String], greeting: &str) -> Self {
        let (pty, pts) = blocking::open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = blocking::Command::new(client).args(arguments).env("TERM", "xterm");
        let process =
            Process(command.spawn(pts).unwrap_or_else(|error| panic!("this test needs {client}: {error}")));
        let (pty, (sender, output)) = (Arc::new(pty), mpsc::sync_channel(64));
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut chunk = [0; 65_536];
            while (&*reader)
                .read(&mut chunk)
                .is_ok_and(|read| read > 0 && sender.send(chunk[..read].to_vec()).is_ok())
            {}
        });
        let mut window = Self { pty, output, terminal: emulator(80, 24), process };
        window.keys("", greeting);
        window
    }

    #[track_caller]
    fn keys(&mut self, keys: &str, expected: &str) -> String {
        (&*self.pty).write_all(keys.as_bytes()).unwrap();
        loop {
            let screen = self.terminal.screen().contents();
            if screen.contains(expected) {
                return screen;
            }
            self.terminal.process(
                &self
                    .output
                    .recv_timeout(PATIENCE)
                    .unwrap_or_else(|_| panic!("no {expected:?} in:\n{screen}")),
            );
        }
    }
}

#[test]
#[ignore = "needs telnet and nc"]
fn both_play_in_plain_text() {
    let server = TestServer::start();
    for client in ["telnet", "nc"] {
        let mut window = Window::open(client, &server);
        let screen = window.keys("slidx\x7fe:1,2,3/4,0,5/7,8,6\r", "right]: ");
        assert!(screen.contains("Puzzle:\n\n+-+-+-+\n|1|2|3|\n+-+-+-+\n|4| |5|\n"), "{screen}");
        window.keys("\x1b[C\x1b[B\r", "solved the puzzle in 2 steps!");
        window.keys("quit\r", "Goodbye.");
    }
}

#[test]
#[ignore = "needs telnet"]
fn telnet_survives_ctrl_c() {
    let server = TestServer::start();
    let mut telnet = Window::open("telnet", &server);
    telnet.keys("1\r", "change: ");
    telnet.keys("\x03", "You left game 1");
    telnet.keys("ping\r", "pong");
    telnet.keys("\x04", "Goodbye.");
    telnet.process.0.wait().unwrap();
}

#[test]
#[ignore = "needs telnet"]
fn telnet_plays_on_the_live_screen_and_gets_its_terminal_back() {
    let server = TestServer::start();
    let mut telnet = Window::open("telnet", &server);
    telnet.keys("screen\r", "Puzzlehall: lobby");
    telnet.keys("slide:1,2,3/4,0,5/7,8,6\r", "Arrows move the blank");
    telnet.keys("\x1b[C", "1 move");
    telnet.pty.resize(Size::new(9, 30)).unwrap();
    telnet.keys("", " 4=>5= _");
    telnet.pty.resize(Size::new(24, 80)).unwrap();
    telnet.keys("\x1b[B", "Solved! 2 moves");
    telnet.keys("plain\r", "Welcome to Puzzlehall");
    telnet.keys("ping\r", "pong");
    // No line has been sent, so it is telnet that echoes this.
    telnet.keys("half a line", "lobby> half a line");
}

#[test]
#[ignore = "needs telnet"]
fn telnet_settles_after_a_paste_that_changes_the_view_many_times() {
    let server = TestServer::start();
    let mut telnet = Window::open("telnet", &server);
    telnet.keys(
        "screen\rplain\rscreen\rplain\rscreen\rname Émile\rslide:1,2,3/4,5,6/7,0,8\r",
        "Arrows move the blank",
    );
    assert!(telnet.keys("\x1b[C", "Solved! 1 move").contains("Émile"));
}

#[test]
#[ignore = "needs nc"]
fn netcat_keeps_half_typed_input_under_a_live_board() {
    let server = TestServer::start();
    let mut ada = server.client(&["name ada", "play lights:000000"]);
    let mut netcat = Window::open("nc", &server);
    netcat.keys("screen\r", "Puzzlehall: lobby");
    netcat.keys("watch ada\r", "say  leave  help  plain");
    netcat.keys("", "\n> ");
    netcat.keys("say go", "> say go");
    ada.ok("1");
    assert!(netcat.keys("", "1 move").contains("> say go"));
    netcat.keys("od\r", "> good");
    ada.push(|push| push["text"] == "good");
}

#[test]
#[ignore = "needs python3"]
fn the_python_example_plays_and_races() {
    let server = TestServer::start();
    let example = |words: &[&str]| {
        let mut python = Command::new("python3");
        python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/bot.py")).args(words);
        python
            .env("PUZZLEHALL_CONNECT", server.address.to_string())
            .stdout(Stdio::piped())
            .spawn()
            .expect("this test needs python3")
    };
    assert!(stdout(&example(&["slide", "2x2"]).wait_with_output().unwrap()).starts_with("solved slide:"));
    let mut racer = Process(example(&["--race", "--name", "Ada"]));
    let mut host = server.client(&["race lights 4 host-only rounds 2"]);
    host.push(|push| push["race"]["racers"] == 1);
    host.ok("start");
    let winner = &host.push(|push| push["race"]["status"] == "finished")["race"]["standings"][0];
    assert!(winner["player"] == "Ada" && winner["solved"] == 2, "{winner}");
    assert!(racer.0.wait().unwrap().success());

    let mut teacher = server.teacher();
    let _paused = Process(example(&["slide", "5x5"]));
    eventually(|| server.metric("games") == 1);
    teacher.ok("set play off");
    let moves = server.metric("moves_total");
    teacher.ok("set play on");

    eventually(|| server.metric("moves_total") > moves + 100);
}

/// Lists each SSH client with the arguments that connect as ada. OpenSSH's own settings and known hosts are left out.
fn ssh_clients(server: &TestServer, folder: &Path) -> [(String, Vec<String>); 3] {
    let port = server.ssh.unwrap().port();
    let fingerprint = &server.printed.split_once("SHA256:").unwrap().1[..43];
    let known = folder.join("known_hosts");
    let openssh = format!(
        "-F none -o StrictHostKeyChecking=accept-new -o UserKnownHostsFile={} -p {port} ada@127.0.0.1",
        known.display()
    );
    let newest =
        std::env::var("OPENSSH_10").expect("this test needs the path of an OpenSSH 10 in OPENSSH_10");
    let plink = format!("-batch -no-antispoof -hostkey SHA256:{fingerprint} -P {port} ada@127.0.0.1");
    [("ssh".into(), &openssh), (newest, &openssh), ("plink".into(), &plink)]
        .map(|(client, arguments)| (client, arguments.split(' ').map(String::from).collect()))
}

#[test]
#[ignore = "needs OpenSSH 9 and 10, and plink"]
fn ssh_clients_play_on_the_live_screen_and_get_their_terminal_back() {
    let (server, folder) = (TestServer::with_ssh(&[]), tempfile::tempdir().unwrap());
    for (client, arguments) in ssh_clients(&server, folder.path()) {
        let mut ssh = Window::run(&client, &arguments, "Arrows and Enter choose");
        ssh.keys("slide:1,2,3/4,0,5/7,8,6\r", "Arrows move the blank");
        assert!(ssh.keys("\x1b[C", "1 move").contains("ada"), "{client}");
        ssh.pty.resize(Size::new(9, 30)).unwrap();
        ssh.keys("", " 4=>5= _");
        ssh.pty.resize(Size::new(24, 80)).unwrap();
        ssh.keys("\x03", "Puzzlehall: lobby");
        let left = ssh.keys("quit\r", "Goodbye.");
        assert!(!left.contains("WARNING") && !ssh.terminal.screen().alternate_screen(), "{client}: {left}");
        assert!(ssh.process.0.wait().unwrap().success(), "{client}");
    }
}

#[test]
#[ignore = "needs OpenSSH 9 and 10, and plink"]
fn ssh_clients_take_piped_input_and_warn_of_nothing() {
    let (server, folder) = (TestServer::with_ssh(&[]), tempfile::tempdir().unwrap());
    for (client, arguments) in ssh_clients(&server, folder.path()) {
        let mut command = Command::new(&client);
        command.args(arguments).arg("play lights:000").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut ssh = command.stderr(Stdio::piped()).spawn().unwrap();
        ssh.stdin.take().unwrap().write_all(b"1").unwrap();
        let output = ssh.wait_with_output().unwrap();
        assert!(
            output.status.success() && stdout(&output).contains("solved the puzzle in 1 steps!"),
            "{output:?}"
        );
        assert!(!String::from_utf8_lossy(&output.stderr).contains("post-quantum"), "{output:?}");
    }
}

#[test]
#[ignore = "needs OpenSSH 9 and 10"]
fn openssh_can_forward_nothing() {
    let (server, folder) = (TestServer::with_ssh(&[]), tempfile::tempdir().unwrap());
    let target = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    target.set_nonblocking(true).unwrap();
    let address = target.local_addr().unwrap();
    for (client, arguments) in &ssh_clients(&server, folder.path())[..2] {
        for (before, after) in [
            (format!("-W {address}"), None),
            (format!("-N -o ExitOnForwardFailure=yes -R 127.0.0.1:0:{address}"), None),
            ("-s".into(), Some("sftp")),
        ] {
            let output =
                Command::new(client).args(before.split(' ')).args(arguments).args(after).output().unwrap();
            assert!(String::from_utf8_lossy(&output.stderr).contains("failed"), "{before}: {output:?}");
            assert!(!output.status.success() && target.accept().is_err(), "{before}");
        }
    }
}

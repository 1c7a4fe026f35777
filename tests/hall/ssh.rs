//! The SSH port, through russh's own client. `real_clients.rs` has OpenSSH and PuTTY.

use std::{
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    sync::Arc,
};

use russh::{
    Channel, ChannelMsg,
    client::{self, Handle, Msg},
    keys::PublicKeyOrCertificate,
};
use serde_json::Value;
use tokio::time::timeout;

use crate::harness::{KEY, PATIENCE, TestServer, emulator, eventually, program, refusal};

struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

struct Ssh {
    handle: Handle<Trusting>,
    channel: Channel<Msg>,
    received: Vec<u8>,
    exit_status: Option<u32>,
}

async fn log_in(server: &TestServer, user: &str, window: u32) -> Handle<Trusting> {
    let mut config = client::Config::default();
    config.window_size = window;
    config.nodelay = true;
    let mut handle = client::connect(Arc::new(config), server.ssh.unwrap(), Trusting).await.unwrap();
    assert!(handle.authenticate_none(user).await.unwrap().success());
    handle
}

impl Ssh {
    /// Opens a channel, with a window so small that a few frames use it up.
    async fn open(server: &TestServer, user: &str) -> Self {
        let handle = log_in(server, user, 4096).await;
        let channel = handle.channel_open_session().await.unwrap();
        Self { handle, channel, received: Vec::new(), exit_status: None }
    }

    async fn piped(server: &TestServer, user: &str, command: &str) -> Self {
        let ssh = Self::open(server, user).await;
        ssh.channel.exec(false, command).await.unwrap();
        ssh
    }

    async fn on_a_terminal(server: &TestServer, user: &str, (cols, rows): (u32, u32)) -> Self {
        let mut ssh = Self::open(server, user).await;
        ssh.channel.request_pty(false, "xterm", cols, rows, 0, 0, &[]).await.unwrap();
        ssh.channel.request_shell(false).await.unwrap();
        ssh.keys("", "Arrows and Enter choose").await;
        ssh
    }

    async fn send(&self, text: &str) {
        if !text.is_empty() {
            self.channel.data(text.as_bytes()).await.unwrap();
        }
    }

    /// Reads one message, and returns false once the channel has closed.
    async fn read(&mut self) -> bool {
        match timeout(PATIENCE, self.channel.wait()).await.unwrap_or_else(|_| panic!("{}", self.text())) {
            Some(ChannelMsg::Data { data }) => self.received.extend(&data),
            Some(ChannelMsg::ExitStatus { exit_status }) => self.exit_status = Some(exit_status),
            Some(ChannelMsg::Close) | None => return false,
            Some(_) => {}
        }
        true
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.received).into_owned()
    }

    fn terminal(&self) -> vt100::Parser {
        let mut terminal = emulator(80, 24);
        terminal.process(&self.received);
        terminal
    }

    async fn keys(&mut self, keys: &str, expected: &str) -> String {
        self.send(keys).await;
        while !self.terminal().screen().contents().contains(expected) {
            assert!(self.read().await, "closed before {expected}:\n{}", self.terminal().screen().contents());
        }
        self.terminal().screen().contents()
    }

    /// Returns all that has come up to this text, which is then forgotten.
    async fn until(&mut self, expected: &str) -> String {
        let mut searched = 0;
        while !String::from_utf8_lossy(&self.received[searched..]).contains(expected) {
            searched = self.received.len().saturating_sub(expected.len());
            assert!(self.read().await, "closed before {expected}:\n{}", self.text());
        }
        String::from_utf8_lossy(&std::mem::take(&mut self.received)).into_owned()
    }

    async fn rest(&mut self) -> String {
        while self.read().await {}
        self.text()
    }

    async fn is_refused(&mut self) -> bool {
        matches!(self.channel.wait().await, Some(ChannelMsg::Failure))
    }
}

#[tokio::test]
async fn a_terminal_gets_the_live_screen_under_its_user_name_and_is_left_as_it_was() {
    let server = TestServer::with_ssh(&[]);
    let mut ada = Ssh::on_a_terminal(&server, "ada", (0, 0)).await;
    assert!(
        ada.keys("slide:1,2,3/4,0,5/7,8,6\r\x1b[C", "1 move")
            .await
            .lines()
            .next()
            .unwrap()
            .trim()
            .ends_with("ada")
    );
    ada.channel.window_change(30, 9, 0, 0).await.unwrap();
    ada.keys("", " 4=>5= _").await;
    ada.channel.window_change(80, 24, 0, 0).await.unwrap();
    ada.keys("\x03", "Puzzlehall: lobby").await;
    ada.send("quit\r").await;
    ada.rest().await;
    assert!(!ada.terminal().screen().alternate_screen() && ada.text().ends_with("Goodbye.\r\n"));
    assert_eq!(ada.exit_status, Some(0));

    for (user, reason) in [("teacher", "reserved"), ("a\x1b[2J b", "name"), ("Bob", "is taken")] {
        let _bob = server.client(&[]).ask("name Bob");
        let welcome = Ssh::piped(&server, user, "quit").await.rest().await.replace("\r\n", " ");
        assert!(welcome.starts_with("Your user name could not") && !welcome.contains('\x1b'), "{welcome}");
        assert!(welcome.contains(reason) || welcome.contains("lost their connection"), "{welcome}");
    }
}

#[tokio::test]
async fn the_plain_view_echoes_and_erases_but_never_shows_or_logs_the_key() {
    let server = TestServer::with_ssh(&[]);
    let mut ada = Ssh::on_a_terminal(&server, "ada", (80, 24)).await;
    ada.keys("plain\rsay 小x", "lobby> say 小x").await;
    ada.keys("\x7f\x7fhi\r", "lobby> say hi \n<ada> hi").await;
    ada.keys(&format!("teacher\r{KEY}\r"), "Teacher key: ***********\nYou are the teacher").await;
    ada.keys(&format!("teacher {KEY}\rping\r"), "pong").await;
    ada.keys("screen\r", "Puzzlehall: lobby").await;
    let by_command =
        Ssh::piped(&server, "kim", &format!("teacher {KEY}")).await.until("You are the teacher").await;
    assert!([ada.text(), by_command, server.log()].iter().all(|text| !text.contains(KEY)));
}

#[tokio::test]
async fn without_a_terminal_it_is_netcats_protocol_and_a_command_is_the_first_line() {
    let server = TestServer::with_ssh(&[]);
    let mut ssh = Ssh::piped(&server, "ada", "json").await;
    ssh.send("play lights:000\r\n1").await;
    ssh.channel.eof().await.unwrap();
    let output = ssh.rest().await;
    let last: Value = serde_json::from_str(output.lines().last().unwrap()).unwrap();
    assert!(
        last["game"]["status"] == "solved" && last["game"]["player"] == "ada" && !output.contains('\x1b')
    );
    assert_eq!(ssh.exit_status, Some(0));
}

#[tokio::test]
async fn nothing_but_the_hall_is_on_offer() {
    let server = TestServer::with_ssh(&[]);
    let folder = tempfile::tempdir().unwrap();
    let (file, socket) = (folder.path().join("made"), folder.path().join("socket"));
    let mut shell = Ssh::piped(&server, "eve", &format!("touch {}", file.display())).await;
    shell.until("There is no command \"touch\"").await;
    assert!(shell.handle.channel_open_session().await.is_err());

    let target = TcpListener::bind("127.0.0.1:0").unwrap();
    target.set_nonblocking(true).unwrap();
    let handle = log_in(&server, "eve", 4096).await;
    let port = target.local_addr().unwrap().port().into();
    assert!(handle.channel_open_direct_tcpip("127.0.0.1", port, "127.0.0.1", 1).await.is_err());
    assert!(handle.channel_open_direct_streamlocal(socket.to_str().unwrap()).await.is_err());
    assert!(handle.channel_open_x11("127.0.0.1", port).await.is_err());
    assert!(handle.tcpip_forward("127.0.0.1", 0).await.is_err());
    assert!(handle.streamlocal_forward(socket.to_str().unwrap()).await.is_err());
    assert!(target.accept().is_err() && !file.exists() && !socket.exists());

    let mut ssh = Ssh::open(&server, "eve").await;
    ssh.channel.request_subsystem(true, "sftp").await.unwrap();
    assert!(ssh.is_refused().await);
    ssh.channel.agent_forward(true).await.unwrap();
    assert!(ssh.is_refused().await);
    ssh.channel.request_x11(true, true, "MIT-MAGIC-COOKIE-1", "00", 0).await.unwrap();
    assert!(ssh.is_refused().await);
    for _ in 0..200 {
        ssh.channel.set_env(true, "LD_PRELOAD", "x").await.unwrap();
        assert!(ssh.is_refused().await);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn a_stalled_watcher_holds_up_nobody_and_then_gets_the_newest_board() {
    let server = TestServer::with_ssh(&[]);
    let mut player = server.client(&["name Ada", "play lights:000000"]);
    let mut watcher = Ssh::piped(&server, "fan", "json\nwatch Ada").await;
    watcher.until("\"place\":\"watching\"").await;
    // Nothing reads the channel now, so its window shuts. Two seconds of moves would otherwise be 40 frames.
    let mut moves = 0;
    eventually(|| {
        moves = player.ok("0")["game"]["moves"].as_u64().unwrap();
        player.ok("look")["game"]["seconds"].as_f64() > Some(2.0)
    });
    let frames = watcher.until(&format!("\"moves\":{moves},")).await.matches("\"type\":\"board\"").count();
    assert!(frames <= 16, "{frames}");
}

#[tokio::test]
async fn a_paste_during_a_slow_command_and_thousands_of_window_adjustments_stop_nothing() {
    let server = TestServer::with_ssh(&[]);
    let mut ssh = Ssh::piped(&server, "ada", "json\nrace lights:000000 pace 20\nstart").await;
    ssh.until("\"type\":\"board\"").await;
    let writer = ssh.channel.make_writer();
    let paste = format!("{}\n{}ping\n", "0 ".repeat(20), "help all\n".repeat(8000));
    let pasting = tokio::spawn(async move {
        tokio::io::AsyncWriteExt::write_all(&mut Box::pin(writer), paste.as_bytes()).await
    });
    assert_eq!(ssh.until("pong").await.matches("Every command").count(), 8000);
    pasting.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_lost_connection_is_resumed_and_a_kick_gives_the_terminal_back() {
    let server = TestServer::with_ssh(&[]);
    let mut first = Ssh::on_a_terminal(&server, "ada", (80, 24)).await;
    first.keys("lights:000000\r0\r", "1 move").await;
    let token = first.text().split_once("resume ").unwrap().1[..14].to_owned();
    first.handle.disconnect(russh::Disconnect::ByApplication, "", "").await.unwrap();
    first.rest().await;
    eventually(|| server.metric("held_seats") == 1);
    let mut second = Ssh::on_a_terminal(&server, "ada", (80, 24)).await;
    second.keys(&format!("resume {token}\r"), "1 move").await;
    server.teacher().ok("kick ada");
    assert!(second.rest().await.contains("removed you") && !second.terminal().screen().alternate_screen());
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
#[cfg_attr(windows, ignore = "needs signals and sh")]
async fn a_shutdown_says_goodbye_and_waits_for_no_handshake() {
    let mut server = TestServer::with_ssh(&[]);
    let _half_open = TcpStream::connect(server.ssh.unwrap()).unwrap();
    let mut ada = Ssh::on_a_terminal(&server, "ada", (80, 24)).await;
    assert!(server.stop("TERM").success());
    assert!(ada.rest().await.contains("shutting down") && !ada.terminal().screen().alternate_screen());
    assert_eq!(ada.exit_status, Some(0));
}

#[tokio::test]
async fn half_open_handshakes_and_junk_count_as_connections_and_keep_nobody_out() {
    let server = TestServer::with_ssh(&[("MAX_CONNECTIONS", "8")]);
    let mut playing = server.client(&["play"]);
    let mut silent = server.terminal();
    let mut held = Vec::new();
    for junk in
        [&b""[..], b"SSH-2.0-x\r\n", b"SSH-2.0-x\r\n\0\x03\xff\xff", b"GET / HTTP/1.1\r\n\r\n", &[0xff; 500]]
            .repeat(8)
    {
        let mut stream = TcpStream::connect(server.ssh.unwrap()).unwrap();
        stream.read_exact(&mut [0; 8]).unwrap();
        _ = stream.write_all(junk);
        held.push(stream);
    }
    assert!(server.metric("connections") <= 8);
    Ssh::on_a_terminal(&server, "ada", (80, 24)).await;
    server.terminal();
    playing.ok("ping");
    silent.send("ping\n");
    silent.until("pong");
}

#[test]
fn the_host_key_is_private_outlasts_its_data_folder_and_is_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("new/host-key");
    let command = |data: &str| {
        let mut command = program("--listen 0 --web 0 --ssh 0 --data");
        command.arg(data).current_dir(folder.path()).env("PUZZLEHALL_SSH_HOST_KEY", &file);
        command
    };
    let fingerprint = |data| {
        let server = TestServer::run(&mut command(data));
        let port = server.ssh.unwrap().port();
        assert!(server.printed.contains(&format!("ssh -p {port} localhost")));
        let printed = server.printed.split_once("SHA256:").unwrap().1[..43].to_owned();
        let directions = server.get("/join.json", "");
        assert!(directions.contains(&printed) && directions.contains(&format!("\"ssh_port\":{port}")));
        let mut wall = server.connect();
        wall.send("wall\n");
        wall.until(&format!("ssh -p {port} 127.0.0.1"));
        printed
    };
    let first = fingerprint("autumn");
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&file.metadata().unwrap().permissions()) & 0o777,
        0o600
    );
    let resaved = format!("\u{feff}{}", std::fs::read_to_string(&file).unwrap().replace('\n', "\r\n"));
    std::fs::write(&file, resaved).unwrap();
    assert_eq!([fingerprint("spring"), fingerprint("off")], [first.clone(), first]);
    std::fs::write(&file, "damaged").unwrap();
    assert!(refusal(&mut command("off")).contains("holds no Ed25519 key"));
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "damaged");
}

#[test]
fn a_taken_default_port_is_only_a_warning() {
    // If this fails, something else holds the port, which serves as well.
    let _holder = TcpListener::bind("127.0.0.1:2322");
    let server = TestServer::run(program("--data off --web off --listen 0").env_remove("PUZZLEHALL_SSH"));
    eventually(|| server.log().contains("there will be no SSH"));
    assert!(server.ssh.is_none());
}

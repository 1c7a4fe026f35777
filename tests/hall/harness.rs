//! A server process on a free port, and blocking clients that wait for what they expect.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    path::Path,
    process::{Child, Command, Output, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_puzzlehall");
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
pub const KEY: &str = "open-sesame";
/// Only a test that is about to fail waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

fn without_settings(mut command: Command) -> Command {
    std::env::vars()
        .filter(|(name, _)| name.starts_with("PUZZLEHALL_"))
        .for_each(|(name, _)| _ = command.env_remove(name));
    // Only the tests of SSH turn it on, with a host key of their own.
    command.env("PUZZLEHALL_SSH", "off");
    command
}

pub fn program(words: &str) -> Command {
    let mut command = without_settings(Command::new(PROGRAM));
    command.args(words.split_whitespace()).stdin(Stdio::null());
    command
}

pub fn serving(data: &Path) -> Command {
    let mut command = program("serve --listen 127.0.0.1:0 --web 127.0.0.1:0 --data");
    command.arg(data);
    command
}

pub fn stdout(output: &Output) -> String {
    String::from_utf8(output.stdout.clone()).unwrap()
}

pub fn export(data: &Path, options: &str) -> String {
    let output = program(&format!("export {options} --data")).arg(data).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    stdout(&output)
}

pub fn exported(data: &Path, options: &str) -> Value {
    serde_json::from_str(&export(data, &format!("--format json {options}"))).unwrap()
}

pub fn json_lines(output: &Output) -> Vec<Value> {
    stdout(output).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs a command that must end with status 2, and returns its message.
#[track_caller]
pub fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

/// Waits for a change that nothing announces. Each look is a round trip, so this does not spin freely.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::yield_now();
    }
}

pub fn emulator(cols: u16, rows: u16) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0)
}

/// A child that ends with the test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct TestServer {
    pub process: Process,
    pub address: SocketAddr,
    pub web: Option<SocketAddr>,
    pub ssh: Option<SocketAddr>,
    pub printed: String,
    logs: TempDir,
    _data: Option<TempDir>,
}

impl TestServer {
    pub fn start() -> Self {
        Self::with(&[])
    }

    /// Starts a server that has built the 15-puzzle's tables, so that their time and memory count in no test.
    pub fn with_search_tables() -> Self {
        let server = Self::start();
        server.client(&["play slide 4x4 seed warm"]).push(|push| push["game"]["par"].is_u64());
        server
    }

    /// Starts a server on a data folder that outlasts it.
    pub fn on(data: &Path) -> Self {
        Self::run(serving(data).args(["--teacher-key", KEY]))
    }

    /// Starts a server with these `PUZZLEHALL_` variables.
    pub fn with(settings: &[(&str, &str)]) -> Self {
        let data = tempfile::tempdir().unwrap();
        let mut command = serving(data.path());
        command
            .args(["--teacher-key", KEY])
            .envs(settings.iter().map(|(name, value)| (format!("PUZZLEHALL_{name}"), value)));
        Self { _data: Some(data), ..Self::run(&mut command) }
    }

    /// Starts a server that has SSH, with these further `PUZZLEHALL_` variables.
    pub fn with_ssh(settings: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let key = folder.path().join("host-key");
        Self::with(&[&[("SSH", "127.0.0.1:0"), ("SSH_HOST_KEY", key.to_str().unwrap())], settings].concat())
    }

    /// Starts a server under a shell's `ulimit`.
    pub fn limited(limit: &str) -> Self {
        let data = tempfile::tempdir().unwrap();
        let mut shell = without_settings(Command::new("sh"));
        shell
            .args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh", PROGRAM])
            .args(serving(data.path()).get_args())
            .args(["--teacher-key", KEY]);
        Self { _data: Some(data), ..Self::run(&mut shell) }
    }

    pub fn run(command: &mut Command) -> Self {
        let logs = tempfile::tempdir().unwrap();
        let log = std::fs::File::create(logs.path().join("log")).unwrap();
        let mut process = Process(command.stdout(Stdio::piped()).stderr(log).spawn().unwrap());
        let lines = BufReader::new(process.0.stdout.take().unwrap()).lines().map(Result::unwrap);
        let printed = lines.take_while(|line| !line.starts_with("Ctrl-C")).collect::<Vec<_>>().join("\n");
        let address = |prefix| printed.lines().find_map(|line| line.strip_prefix(prefix)?.parse().ok());
        let listening = address("listening on ")
            .unwrap_or_else(|| panic!("{:?}", std::fs::read_to_string(logs.path().join("log"))));
        Self {
            process,
            address: listening,
            web: address("web on http://"),
            ssh: address("ssh on "),
            printed,
            logs,
            _data: None,
        }
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.logs.path().join("log")).unwrap()
    }

    pub fn connect(&self) -> Wire {
        Wire::connect(self.address)
    }

    pub fn terminal(&self) -> Wire {
        let mut wire = self.connect();
        wire.until("lobby> ");
        wire
    }

    /// Connects a JSON client and sends these lines, each of which must succeed.
    pub fn client(&self, lines: &[&str]) -> Wire {
        let mut wire = self.connect();
        wire.ok("json");
        for line in lines.iter() {
            _ = wire.ok(line)
        }
        wire
    }

    pub fn teacher(&self) -> Wire {
        self.client(&[&format!("teacher {KEY}")])
    }

    pub fn bot(&self, words: &str) -> Command {
        program(&format!("bot --connect {} {words}", self.address))
    }

    /// Returns the whole response, headers and all.
    pub fn get(&self, path: &str, headers: &str) -> String {
        let mut wire = Wire::connect(self.web.unwrap());
        let host = if headers.contains("Host:") { "" } else { "Host: localhost\r\n" };
        wire.send(format!("GET {path} HTTP/1.1\r\n{host}{headers}Connection: close\r\n\r\n"));
        wire.rest()
    }

    pub fn metric(&self, name: &str) -> u64 {
        let prefix = format!("puzzlehall_{name} ");
        self.get("/metrics", "").lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok()).unwrap()
    }

    /// Returns the server's resident memory in KB, if the system reports it.
    pub fn memory(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.0.id())).ok()?;
        status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()
    }

    pub fn kill(&mut self) {
        self.process.0.kill().unwrap();
        self.process.0.wait().unwrap();
    }

    /// Stops the server once every game is saved. Windows has no signal to send, but there a download waits for a save.
    pub fn shut_down(&mut self) {
        if cfg!(windows) {
            self.get(self.teacher().ok("download all")["download"].as_str().unwrap(), "");
            self.kill();
        } else {
            assert!(self.stop("TERM").success());
        }
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.process.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn stop(&mut self, signal: &str) -> std::process::ExitStatus {
        self.signal(signal);
        self.process.0.wait().unwrap()
    }
}

pub struct Wire {
    pub stream: TcpStream,
    unread: Vec<u8>,
    /// Pushes that came while a reply was awaited.
    pushes: std::collections::VecDeque<Value>,
}

impl Wire {
    pub fn connect(address: SocketAddr) -> Self {
        Self::over(TcpStream::connect(address).unwrap())
    }

    pub fn over(stream: TcpStream) -> Self {
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Self { stream, unread: Vec::new(), pushes: Default::default() }
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.stream.write_all(bytes.as_ref()).unwrap();
    }

    #[track_caller]
    pub fn bytes_until(&mut self, needle: &[u8]) -> Vec<u8> {
        loop {
            if let Some(at) = self.unread.windows(needle.len()).position(|window| window == needle) {
                return self.unread.drain(..at + needle.len()).collect();
            }
            let mut chunk = [0; 4096];
            match self.stream.read(&mut chunk) {
                Ok(read @ 1..) => self.unread.extend(&chunk[..read]),
                end => panic!(
                    "{end:?} before {:?}: {}",
                    String::from_utf8_lossy(needle),
                    String::from_utf8_lossy(&self.unread)
                ),
            }
        }
    }

    #[track_caller]
    pub fn until(&mut self, needle: &str) -> String {
        String::from_utf8(self.bytes_until(needle.as_bytes())).unwrap()
    }

    /// Reads everything until the server closes the connection.
    pub fn rest(&mut self) -> String {
        self.stream.read_to_end(&mut self.unread).unwrap();
        String::from_utf8_lossy(&std::mem::take(&mut self.unread)).into_owned()
    }

    #[track_caller]
    pub fn message(&mut self) -> Value {
        loop {
            let line = self.until("\r\n");
            if line.starts_with('{') {
                return serde_json::from_str(&line).unwrap();
            }
        }
    }

    #[track_caller]
    pub fn reply(&mut self) -> Value {
        loop {
            match self.message() {
                reply if matches!(reply["type"].as_str(), Some("ok" | "error" | "hello")) => return reply,
                push => self.pushes.push_back(push),
            }
        }
    }

    #[track_caller]
    pub fn ask(&mut self, line: &str) -> Value {
        self.send(format!("{line}\n"));
        self.reply()
    }

    #[track_caller]
    pub fn ok(&mut self, line: &str) -> Value {
        let reply = self.ask(line);
        assert_ne!(reply["type"], "error", "{line}: {reply}");
        reply
    }

    #[track_caller]
    pub fn push(&mut self, mut wanted: impl FnMut(&Value) -> bool) -> Value {
        loop {
            let push = self.pushes.pop_front().unwrap_or_else(|| self.message());
            if wanted(&push) {
                return push;
            }
        }
    }

    /// Returns the command that resumes this connection's seat.
    pub fn resumption(&mut self) -> String {
        format!("resume {}", self.ok("token")["token"].as_str().unwrap())
    }

    /// Plays the rest of the game by the solver's moves.
    pub fn win(&mut self) -> Value {
        let board = self.ok("look")["game"]["current"].as_str().unwrap().parse().unwrap();
        let solution = puzzlehall::solve(&board, PATIENCE).unwrap();
        self.ok(&board.move_names(&solution.moves).join(" "))["game"].clone()
    }
}

//! The server under load, and what it uses.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, Stdio},
    sync::Arc,
    time::Duration,
};

/// How long the soak test's server holds a dropped seat.
pub const SHORT_HOLD: Duration = Duration::from_secs(2);
/// A wait after which every seat that was held for [`SHORT_HOLD`] has been given up.
pub const SETTLED: Duration = Duration::from_secs(4);

pub const KEY: &str = "open-sesame";

pub struct Server {
    program: String,
    pub address: SocketAddr,
    pub web: SocketAddr,
    pub ssh: Option<SocketAddr>,
    process: Child,
    data: Arc<tempfile::TempDir>,
}

impl Server {
    /// Starts a server that holds a dropped seat for `hold`.
    pub fn start(hold: Duration) -> Self {
        Self::start_program(&this_program(), hold)
    }

    pub fn start_program(program: &str, hold: Duration) -> Self {
        Self::start_on(program, Arc::new(tempfile::tempdir().unwrap()), hold)
    }

    /// Returns once the server has stored everything and exited.
    pub fn stop(&mut self) {
        #[cfg(unix)]
        rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.process),
            rustix::process::Signal::TERM,
        )
        .unwrap();
        assert!(self.process.wait().unwrap().success());
    }

    pub fn start_again(&self, hold: Duration) -> Self {
        Self::start_on(&self.program, self.data.clone(), hold)
    }

    fn start_on(program: &str, data: Arc<tempfile::TempDir>, hold: Duration) -> Self {
        let mut command = Command::new(program);
        command
            .args(["--teacher-key", KEY, "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0", "--data"])
            .arg(data.path());
        let mut process = command
            .env("PUZZLEHALL_RESUME_SECONDS", hold.as_secs().to_string())
            .env("PUZZLEHALL_SSH", "127.0.0.1:0")
            .env("PUZZLEHALL_SSH_HOST_KEY", data.path().join("host-key"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut address = || lines.next().unwrap().unwrap().rsplit([' ', '/']).next().unwrap().parse().ok();
        Self {
            program: program.into(),
            address: address().unwrap(),
            web: address().unwrap(),
            ssh: address(),
            process,
            data,
        }
    }

    fn proc(&self, name: &str) -> String {
        format!("/proc/{}/{name}", self.process.id())
    }

    pub fn memory_mb(&self) -> f64 {
        first_number(fs::read_to_string(self.proc("status")).unwrap().split_once("VmRSS:").unwrap().1)
            / 1024.0
    }

    pub fn cpu_seconds(&self) -> f64 {
        let threads = fs::read_dir(self.proc("task")).unwrap().flatten();
        threads
            .map(|thread| first_number(&fs::read_to_string(thread.path().join("schedstat")).unwrap()) / 1e9)
            .sum()
    }

    /// Counts the open file descriptors, after leaving time for the server to close the connection that asked for its
    /// metrics.
    pub fn descriptors(&self) -> usize {
        std::thread::sleep(Duration::from_millis(100));
        fs::read_dir(self.proc("fd")).unwrap().count()
    }

    pub fn metric(&self, name: &str) -> u64 {
        first_number(
            self.request("GET /metrics", "", "").split_once(&format!("\npuzzlehall_{name} ")).unwrap().1,
        ) as u64
    }

    /// Makes an HTTP request and returns the response's body. `token` is the secret of a desk's sign-in.
    pub fn request(&self, method_and_path: &str, token: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(self.web).unwrap();
        let headers = format!(
            "Authorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: {}",
            body.len()
        );
        stream
            .write_all(format!("{method_and_path} HTTP/1.0\r\n{headers}\r\n\r\n{body}").as_bytes())
            .unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response.split_once("\r\n\r\n").unwrap().1.into()
    }

    /// Takes in a class list, and returns the roster.
    pub fn enrol(&self, list: &str) -> serde_json::Value {
        let file = self.data.path().join("class.csv");
        fs::write(&file, list).unwrap();
        let mut roster = Command::new(&self.program);
        roster.args(["roster", "--format", "json", "--data"]).arg(self.data.path()).arg(file);
        serde_json::from_slice(&roster.output().unwrap().stdout).unwrap()
    }
}

pub fn this_program() -> String {
    std::env::var("PUZZLEHALL_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_puzzlehall").into())
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn first_number(text: &str) -> f64 {
    text.split_whitespace().next().unwrap().parse().unwrap()
}

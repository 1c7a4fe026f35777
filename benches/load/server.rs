//! The server under load, and what it uses.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    process::{Child, Command, Stdio},
    time::Duration,
};

/// Longer than seats are held here.
pub const SETTLED: Duration = Duration::from_secs(4);

pub struct Server {
    pub address: SocketAddr,
    web: SocketAddr,
    process: Child,
    _data: tempfile::TempDir,
}

impl Server {
    pub fn start() -> Self {
        let data = tempfile::tempdir().unwrap();
        let program = std::env::var("PUZZLEHALL_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_puzzlehall").into());
        let mut command = Command::new(program);
        command.args(["--listen", "127.0.0.1:0", "--web", "127.0.0.1:0", "--data"]).arg(data.path());
        let mut process = command
            .env("PUZZLEHALL_RESUME_SECONDS", "2")
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let mut address =
            || lines.next().unwrap().unwrap().rsplit([' ', '/']).next().unwrap().parse().unwrap();
        Self { address: address(), web: address(), process, _data: data }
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

    /// Leaves time for the server to close the connection that asked for its metrics.
    pub fn descriptors(&self) -> usize {
        std::thread::sleep(Duration::from_millis(100));
        fs::read_dir(self.proc("fd")).unwrap().count()
    }

    pub fn metric(&self, name: &str) -> u64 {
        let (mut stream, mut response) = (TcpStream::connect(self.web).unwrap(), String::new());
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut response).unwrap();
        first_number(response.split_once(&format!("\npuzzlehall_{name} ")).unwrap().1) as u64
    }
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

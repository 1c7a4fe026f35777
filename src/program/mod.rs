//! Runs students' programs. This is no sandbox: they run as the user, though never through a shell.

pub mod crash;
pub mod stdio;
pub mod submissions;

use std::{
    ffi::OsString,
    io,
    path::Path,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, Result};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::{Child, ChildStderr, ChildStdin},
    time::timeout,
};

/// On standard output and standard error together.
pub const MAX_OUTPUT: usize = 64 << 20;
/// Of standard error. A crash's report is at its end.
const ERRORS_KEPT: usize = 128 * 1024;
const CHUNK: usize = 16 * 1024;
const LAST_WORDS: Duration = Duration::from_millis(200);
const PLACEHOLDER: &str = "{}";
/// Colours and redrawing would only be in the way.
const PLAIN_OUTPUT: [(&str, &str); 3] = [("TERM", "dumb"), ("NO_COLOR", "1"), ("PYTHONUNBUFFERED", "1")];

type Output = Box<dyn AsyncRead + Unpin + Send>;

/// A program and its arguments.
#[derive(Debug, Clone)]
pub struct Program {
    name: OsString,
    arguments: Vec<OsString>,
}

impl Program {
    pub fn new(words: &[OsString]) -> Result<Self> {
        let (name, arguments) = words.split_first().context("name a program after --")?;
        Ok(Self { name: name.clone(), arguments: arguments.to_vec() })
    }

    pub fn has_placeholder(&self) -> bool {
        self.words().any(|word| word.to_string_lossy().contains(PLACEHOLDER))
    }

    /// Whether each submission is itself what is run.
    pub fn is_the_submission(&self) -> bool {
        self.name.to_string_lossy().contains(PLACEHOLDER)
    }

    fn words(&self) -> impl Iterator<Item = &OsString> {
        [&self.name].into_iter().chain(&self.arguments)
    }

    /// With this path wherever `{}` stands.
    pub fn on(&self, path: &Path) -> Self {
        let fill = |word: &OsString| {
            let Some(text) = word.to_str() else { return word.clone() };
            text.split(PLACEHOLDER).map(OsString::from).collect::<Vec<_>>().join(path.as_os_str())
        };
        Self { name: fill(&self.name), arguments: self.arguments.iter().map(fill).collect() }
    }

    /// Its output is a pipe, which is quick, but which a program may write to late.
    pub fn start(&self, variables: &[(&str, &str)]) -> Result<Running> {
        let mut command = tokio::process::Command::new(&self.name);
        command.args(&self.arguments).envs(variables.iter().copied()).env_remove("PUZZLEHALL_TEACHER_KEY");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        #[cfg(unix)]
        command.process_group(0);
        let mut child = command.spawn().with_context(|| self.cannot_run())?;
        let output = child.stdout.take().context("no pipe")?;
        Ok(Running::new(child, Box::new(output)))
    }

    /// Its output is a terminal, so that every language writes each line at once without being told to.
    #[cfg(unix)]
    pub fn start_talking(&self, variables: &[(&str, &str)]) -> Result<Running> {
        let (terminal, its_end) = pty_process::open().context("cannot open a terminal")?;
        let command = pty_process::Command::new(&self.name).args(&self.arguments);
        let command =
            command.envs(PLAIN_OUTPUT).envs(variables.iter().copied()).env_remove("PUZZLEHALL_TEACHER_KEY");
        let command = command.stdin(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
        Ok(Running::new(command.spawn(its_end).with_context(|| self.cannot_run())?, Box::new(terminal)))
    }

    #[cfg(not(unix))]
    pub fn start_talking(&self, variables: &[(&str, &str)]) -> Result<Running> {
        self.start(&[&PLAIN_OUTPUT, variables].concat())
    }

    fn cannot_run(&self) -> String {
        format!("cannot run {}", crate::text::clean(&self.name.to_string_lossy()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Heard {
    More,
    /// It has exited, and all that it printed has been read.
    Ended,
    Flooded,
}

/// Dropping it stops the program and all that it started.
pub struct Running {
    child: Child,
    /// Its process group, until that has been stopped.
    group: Option<u32>,
    input: Option<ChildStdin>,
    output: Option<Output>,
    errors: Option<ChildStderr>,
    last_errors: Vec<u8>,
    printed: usize,
    status: Option<ExitStatus>,
}

impl Running {
    fn new(mut child: Child, output: Output) -> Self {
        let group = child.id();
        let input = child.stdin.take();
        let errors = child.stderr.take();
        Self {
            child,
            group,
            input,
            output: Some(output),
            errors,
            last_errors: Vec::new(),
            printed: 0,
            status: None,
        }
    }

    /// A program that has stopped reading may still have something to say, so that is no failure.
    pub async fn send(&mut self, line: &str) {
        if let Some(input) = &mut self.input
            && input.write_all(format!("{line}\n").as_bytes()).await.is_err()
        {
            self.input = None;
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Adds the next thing that it prints to `printed`. Dropping the future loses nothing.
    pub async fn listen(&mut self, printed: &mut Vec<u8>) -> Heard {
        while self.printed <= MAX_OUTPUT {
            let has_exited = self.status.is_some();
            if has_exited && self.output.is_none() && self.errors.is_none() {
                return Heard::Ended;
            }
            tokio::select! {
                count = read(&mut self.output, printed) => {
                    self.printed += count;
                    if count > 0 {
                        return Heard::More;
                    }
                }
                count = read(&mut self.errors, &mut self.last_errors) => {
                    self.printed += count;
                    self.last_errors.drain(..self.last_errors.len().saturating_sub(ERRORS_KEPT));
                }
                Ok(status) = self.child.wait(), if !has_exited => {
                    self.status = Some(status);
                    self.stop_group();
                }
                // Something that it started has left the group, and holds the pipes open.
                () = tokio::time::sleep(LAST_WORDS), if has_exited => return Heard::Ended,
            }
        }
        Heard::Flooded
    }

    /// Closes its input, and lets it run until it ends or `limit` has passed.
    pub async fn wait(&mut self, limit: Duration) -> Option<Heard> {
        self.close_input();
        let ignoring_output = async {
            loop {
                match self.listen(&mut Vec::new()).await {
                    Heard::More => {}
                    end @ (Heard::Ended | Heard::Flooded) => return end,
                }
            }
        };
        timeout(limit, ignoring_output).await.ok()
    }

    /// How it failed, and where if it said, if it has exited with a failure.
    pub fn crash(&self) -> Option<String> {
        let status = self.status.filter(|status| !status.success())?;
        let report = crash::summary(&String::from_utf8_lossy(&self.last_errors));
        Some(if report.is_empty() { status.to_string() } else { format!("{status}; {report}") })
    }

    fn stop_group(&mut self) {
        let Some(id) = self.group.take() else { return };
        #[cfg(unix)]
        if let Some(group) = rustix::process::Pid::from_raw(id as i32) {
            _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        #[cfg(not(unix))]
        {
            _ = std::process::Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop_group();
    }
}

/// Forgets a pipe at its end, which a terminal reports as an error. One that is gone is waited on for ever.
async fn read(pipe: &mut Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) -> usize {
    let Some(open) = pipe else { return std::future::pending().await };
    into.reserve(CHUNK);
    let read: io::Result<usize> = open.read_buf(into).await;
    let count = read.unwrap_or(0);
    if count == 0 {
        *pipe = None;
    }
    count
}

//! A program while it runs.

use std::{io, process::ExitStatus, time::Duration};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWriteExt},
    process::{ChildStderr, ChildStdin, ChildStdout},
    time::timeout,
};

use super::{
    Scratch, crash,
    group::{Child, Group},
    watchdog::Watchdog,
};

/// The most bytes that a program may write to standard output and standard error together.
pub const MAX_OUTPUT: usize = 64 << 20;
/// How many bytes are kept of the end of standard error, where a crash's report is.
const ERRORS_KEPT: usize = 128 * 1024;
const CHUNK: usize = 16 * 1024;
/// Output that was written may take this long to arrive.
const TIME_TO_ARRIVE: Duration = Duration::from_millis(20);
/// The marker waits this many times for the last output of a program that has exited.
const WAITS_TO_DRAIN: usize = 10;

pub(super) enum Output {
    Pipe(ChildStdout),
    #[cfg(unix)]
    Terminal(pty_process::Pty),
}

impl Output {
    fn reader(&mut self) -> &mut (dyn AsyncRead + Unpin + Send) {
        match self {
            Self::Pipe(pipe) => pipe,
            #[cfg(unix)]
            Self::Terminal(terminal) => terminal,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    More,
    /// The program has exited, and all that it printed has been read.
    Ended,
    Flooded,
}

/// A started program. Dropping it stops the program and all that it started.
pub struct Running {
    child: Child,
    /// The program's process group, which is forgotten once it is killed, since its id may then be reused.
    group: Option<Group>,
    input: Option<ChildStdin>,
    output: Option<Output>,
    errors: Option<ChildStderr>,
    last_errors: Vec<u8>,
    printed: usize,
    status: Option<ExitStatus>,
    watchdog: Option<Watchdog>,
}

impl Running {
    pub(super) fn new(mut child: Child, output: Output, scratch: Option<&Scratch>) -> Self {
        let group = Group::of(&child);
        let input = child.stdin().take();
        let errors = child.stderr().take();
        Self {
            child,
            group: group.clone(),
            input,
            output: Some(output),
            errors,
            last_errors: Vec::new(),
            printed: 0,
            status: None,
            watchdog: group.zip(scratch).map(|(group, scratch)| Watchdog::start(group, scratch)),
        }
    }

    /// Sends a line. A program that has stopped reading may still have something to say, so that is no failure.
    pub async fn send(&mut self, line: &str) {
        if let Some(input) = &mut self.input
            && input.write_all(format!("{line}\n").as_bytes()).await.is_err()
        {
            self.input = None;
        }
    }

    /// Sends the lines and closes the input, in the background, since a program that answers as it reads would
    /// otherwise wait for us.
    pub fn send_all(&mut self, lines: String) {
        if let Some(mut input) = self.input.take() {
            tokio::spawn(async move { input.write_all(lines.as_bytes()).await });
        }
    }

    /// Adds the next thing that the program prints to `printed`. Dropping the future loses nothing.
    pub async fn listen(&mut self, printed: &mut Vec<u8>) -> Progress {
        while self.printed <= MAX_OUTPUT {
            let has_exited = self.status.is_some();
            if has_exited && self.output.is_none() && self.errors.is_none() {
                return Progress::Ended;
            }
            tokio::select! {
                count = read(self.output.as_mut().map(Output::reader), printed) => {
                    self.printed += count;
                    if count > 0 {
                        return Progress::More;
                    }
                    self.output = None;
                }
                count = read(self.errors.as_mut(), &mut self.last_errors) => {
                    if count == 0 {
                        self.errors = None;
                    }
                    self.printed += count;
                    self.last_errors.drain(..self.last_errors.len().saturating_sub(ERRORS_KEPT));
                }
                Ok(status) = self.child.inner_mut().wait(), if !has_exited => {
                    self.status = Some(status);
                    self.stop_group();
                }
                // Something that the program started has left the group, and holds the pipes open.
                () = wait_to_drain(), if has_exited => return Progress::Ended,
            }
        }
        Progress::Flooded
    }

    /// Adds all that the program has printed by now, which the runtime may not have noticed yet.
    pub async fn read_pending_output(&mut self, printed: &mut Vec<u8>) {
        let most = printed.len() + 16 * CHUNK;
        #[cfg(unix)]
        if let Some(Output::Terminal(terminal)) = &self.output {
            let mut chunk = [0; CHUNK];
            while printed.len() < most
                && let Ok(count @ 1..) = rustix::io::read(terminal, &mut chunk)
            {
                printed.extend(&chunk[..count]);
            }
            return;
        }
        while printed.len() < most
            && timeout(TIME_TO_ARRIVE, self.listen(printed)).await == Ok(Progress::More)
        {}
    }

    /// Closes the program's input, and lets it run until it ends or `limit` has passed.
    pub async fn wait(&mut self, limit: Duration) -> Option<Progress> {
        self.input = None;
        let ignoring_output = async {
            loop {
                match self.listen(&mut Vec::new()).await {
                    Progress::More => {}
                    end @ (Progress::Ended | Progress::Flooded) => return end,
                }
            }
        };
        timeout(limit, ignoring_output).await.ok()
    }

    /// Describes the failure, with its place if the program reported one, once the program has exited with an error.
    pub fn crash(&self) -> Option<String> {
        let status = self.status.filter(|status| !status.success())?;
        if let Some(excess) = self.watchdog.as_ref().and_then(Watchdog::excess) {
            return Some(excess.into());
        }
        let report = crash::summary(&self.errors());
        Some(if report.is_empty() { status.to_string() } else { format!("{status}; {report}") })
    }

    /// Returns the end of the program's standard error.
    pub fn errors(&self) -> String {
        String::from_utf8_lossy(&self.last_errors).into()
    }

    fn stop_group(&mut self) {
        if let Some(watchdog) = &self.watchdog {
            watchdog.stop();
        }
        if let Some(group) = self.group.take() {
            group.kill();
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.stop_group();
    }
}

/// Reads a chunk and returns its length. That is 0 at the end, which a terminal reports as an error. Without a pipe,
/// this waits for ever.
async fn read(pipe: Option<impl AsyncRead + Unpin>, into: &mut Vec<u8>) -> usize {
    let Some(mut open) = pipe else { return std::future::pending().await };
    into.reserve(CHUNK);
    let read: io::Result<usize> = open.read_buf(into).await;
    read.unwrap_or(0)
}

/// Waits in steps, since a single timer could run out while the marker stands still, and beat output that is waiting.
async fn wait_to_drain() {
    for _ in 0..WAITS_TO_DRAIN {
        tokio::time::sleep(TIME_TO_ARRIVE).await;
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::process::Stdio;

    use tokio::process::Command;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn the_last_line_is_read_however_long_the_marker_stood_still() {
        for _ in 0..40 {
            let mut command = Command::new("echo");
            command.arg("won").stdout(Stdio::piped());
            let mut child = Group::spawn(command).unwrap();
            let output = Output::Pipe(child.stdout().take().unwrap());
            let mut running = Running::new(child, output, None);
            // This never yields, so the runtime learns of the exit before it learns of the output.
            while running.child.try_wait().unwrap().is_none() {
                std::thread::yield_now();
            }
            let mut printed = Vec::new();
            let mut listening = Box::pin(running.listen(&mut printed));
            assert!(futures::poll!(&mut listening).is_pending());
            tokio::time::advance(Duration::from_secs(1)).await;
            assert_eq!(listening.await, Progress::More);
            assert_eq!(printed, b"won\n");
        }
    }
}

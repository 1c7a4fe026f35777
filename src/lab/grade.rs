//! Runs a student's program against a private hall. This is no sandbox: the program runs as the user.

use std::{
    ffi::OsString,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use anyhow::{Context, Result};
use serde::Serialize;
use tokio::{
    io::{AsyncRead, AsyncReadExt},
    process::{Child, Command},
};

use crate::{
    config::Config,
    hall::{Plan, Switch},
    puzzle::{Board, Deal},
    service::Server,
    solver, text,
};

/// On each of standard output and standard error.
const MAX_OUTPUT: usize = 64 << 20;
const TAIL: usize = 400;
const PAR_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, Serialize)]
pub struct Mark {
    pub start: String,
    /// `solved`, `unsolved`, `timeout` or `crashed`.
    pub outcome: &'static str,
    /// Over all attempts, up to the first win.
    pub moves: u64,
    pub par: Option<u32>,
    pub illegal_moves: u64,
    pub note: String,
}

enum End {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

/// Stops the program and all that it started, however grading ends.
struct Family {
    child: Child,
    id: Option<u32>,
}

impl Drop for Family {
    fn drop(&mut self) {
        let Some(id) = self.id else { return };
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

pub async fn grade(
    board: Board,
    program: &OsString,
    arguments: &[OsString],
    limit: Duration,
) -> Result<Mark> {
    let solution = tokio::task::spawn_blocking(move || solver::solve(&board, PAR_TIME)).await?;
    let par = solution.filter(|solution| solution.optimal).map(|solution| solution.moves.len() as u32);
    let server = private_hall(Deal { board, par, fresh: false }).await?;

    let mut command = Command::new(program);
    command
        .args(arguments)
        .env("PUZZLEHALL_CONNECT", server.address().to_string())
        .env_remove("PUZZLEHALL_TEACHER_KEY");
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let child = command.spawn().with_context(|| format!("cannot run {}", program.display()))?;
    let (end, last_error) = supervise(Family { id: child.id(), child }, limit).await?;

    let shared = server.shared.clone();
    // Moves that the program sent just before it ended may not have been read yet.
    for _ in 0..100 {
        tokio::time::sleep(Duration::from_millis(10)).await;
        if shared.with_hall(|hall| hall.connections().len()) == 0 {
            break;
        }
    }
    server.shutdown().await;
    let tally = shared.with_hall(|hall| hall.class().tally(hall.games()));
    let (outcome, note) = match end {
        End::TimedOut => ("timeout", format!("stopped after {} s", limit.as_secs_f64())),
        End::Flooded => ("timeout", format!("stopped for printing over {} MB", MAX_OUTPUT >> 20)),
        End::Exited(status) if !status.success() => {
            ("crashed", format!("{status}; {last_error}").trim_end_matches("; ").into())
        }
        End::Exited(_) if !board.is_solvable() => ("unsolved", "a dead end".into()),
        End::Exited(_) => ("unsolved", String::new()),
    };
    let outcome = if tally.solved { "solved" } else { outcome };
    Ok(Mark {
        start: board.to_string(),
        outcome,
        moves: tally.moves,
        par,
        illegal_moves: tally.illegal_moves,
        note,
    })
}

async fn private_hall(deal: Deal) -> Result<Server> {
    let mut config = Config::default();
    for (key, value) in
        [("listen", "127.0.0.1:0"), ("web", "off"), ("data", "off"), ("max_connections", "50")]
    {
        config.set(key, value)?;
    }
    for switch in [Switch::Hints, Switch::Bots, Switch::Races] {
        config.switches.set(switch, false);
    }
    config.only_assigned = true;
    let server = Server::start(config).await?;
    let assigned = server
        .shared
        .with_hall(|hall| hall.add_assignment(Plan::single(deal)).map(|id| hall.assign(Some(id))));
    assigned.map_err(|refusal| anyhow::Error::msg(refusal.message))?;
    Ok(server)
}

/// How the program ended, and the last line of its standard error.
async fn supervise(mut family: Family, limit: Duration) -> Result<(End, String)> {
    let (mut stdout, mut stderr) =
        (family.child.stdout.take().context("no pipe")?, family.child.stderr.take().context("no pipe")?);
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let end = tokio::select! {
        status = family.child.wait() => End::Exited(status?),
        () = tokio::time::sleep(limit) => End::TimedOut,
        true = floods(&mut stdout, &mut output) => End::Flooded,
        true = floods(&mut stderr, &mut errors) => End::Flooded,
    };
    drop(family);
    _ = tokio::time::timeout(Duration::from_millis(200), floods(&mut stderr, &mut errors)).await;
    Ok((
        end,
        String::from_utf8_lossy(&errors)
            .lines()
            .map(text::clean)
            .rfind(|line| !line.is_empty())
            .unwrap_or_default(),
    ))
}

/// Reads a pipe to its end, keeping only the tail. True if that end is too far off.
async fn floods(pipe: &mut (impl AsyncRead + Unpin), tail: &mut Vec<u8>) -> bool {
    let mut total = 0;
    while total <= MAX_OUTPUT {
        tail.reserve(64 * 1024);
        let Ok(read @ 1..) = pipe.read_buf(tail).await else { return false };
        total += read;
        tail.drain(..tail.len().saturating_sub(TAIL));
    }
    true
}

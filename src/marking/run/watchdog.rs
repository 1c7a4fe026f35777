//! Stops a program that takes too much memory, too many processes or too much of the disk.

use std::{
    fs,
    path::Path,
    sync::{Arc, OnceLock},
    time::Duration,
};

use tokio::task::AbortHandle;

use super::{Scratch, confine::MAX_MEMORY, group::Group};

/// The most processes and threads together. Java starts about twenty.
const MAX_TASKS: u64 = 200;
const MAX_DISK: u64 = 300 << 20;
const MAX_FILES: usize = 10_000;
const LOOK_EVERY: Duration = Duration::from_millis(100);

pub struct Watchdog {
    task: AbortHandle,
    excess: Arc<OnceLock<&'static str>>,
}

impl Watchdog {
    pub fn start(group: Group, scratch: &Scratch) -> Self {
        let excess = Arc::new(OnceLock::new());
        let found = excess.clone();
        // The task may outlive the program, and must not keep its folder from being removed.
        let scratch = scratch.root().to_owned();
        let task = tokio::spawn(async move {
            loop {
                tokio::time::sleep(LOOK_EVERY).await;
                if let Some(excess) =
                    group.number().and_then(excess_of_processes).or_else(|| excess_of_files(&scratch))
                {
                    _ = found.set(excess);
                    return group.kill();
                }
            }
        });
        Self { task: task.abort_handle(), excess }
    }

    pub fn excess(&self) -> Option<&'static str> {
        self.excess.get().copied()
    }

    pub fn stop(&self) {
        self.task.abort();
    }
}

/// Only Linux has `/proc`, so elsewhere this finds nothing.
fn excess_of_processes(group: i32) -> Option<&'static str> {
    let mut kilobytes = 0;
    let mut tasks = 0;
    for process in fs::read_dir("/proc").ok()?.flatten() {
        if group_of(&process.path()) != Some(group) {
            continue;
        }
        let status = fs::read(process.path().join("status")).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let figure = |name: &str| -> Option<u64> {
            status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().next()?.parse().ok()
        };
        kilobytes += figure("VmRSS:").unwrap_or(0);
        tasks += figure("Threads:").unwrap_or(0);
    }
    if tasks > MAX_TASKS {
        Some("stopped for starting over 200 processes and threads")
    } else if kilobytes * 1024 > MAX_MEMORY {
        Some("stopped for using over 1 GB of memory")
    } else {
        None
    }
}

fn group_of(process: &Path) -> Option<i32> {
    let stat = fs::read(process.join("stat")).ok()?;
    // The fields follow the program's name, which is its own choice and may have spaces and brackets.
    String::from_utf8_lossy(&stat).rsplit_once(')')?.1.split_whitespace().nth(2)?.parse().ok()
}

fn excess_of_files(scratch: &Path) -> Option<&'static str> {
    let mut bytes = 0;
    for (count, entry) in walkdir::WalkDir::new(scratch).into_iter().flatten().enumerate() {
        bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        if bytes > MAX_DISK || count > MAX_FILES {
            return Some("stopped for writing over 300 MB or 10,000 files");
        }
    }
    None
}

//! Keeps a program within its scratch folder. Puzzlehall starts itself with a hidden subcommand, which gives up its
//! rights and then becomes the program: without `unsafe` there is no other way to act between fork and exec.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod system_calls;

use std::{
    ffi::{OsStr, OsString},
    io,
    path::{Path, PathBuf},
};

use tokio::process::Command;

use crate::marking::obstacle::NEVER_STARTED;

pub const MAX_MEMORY: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Confinement {
    #[arg(long)]
    write: PathBuf,
    #[arg(long)]
    read: Vec<PathBuf>,
    #[arg(last = true, required = true)]
    program: Vec<OsString>,
}

pub(super) fn command(program: &OsStr, writable: &Path, readable: &[PathBuf]) -> io::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["confine", "--write"]).arg(writable);
    for path in readable {
        command.arg("--read").arg(path);
    }
    command.arg("--").arg(program);
    Ok(command)
}

/// Confines this process and replaces it with the program. Returns only if that fails.
pub fn enter(confinement: &Confinement) -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    return linux::enter(confinement).map_err(|error| error.context(NEVER_STARTED));
    #[cfg(not(target_os = "linux"))]
    anyhow::bail!("{NEVER_STARTED}: only Linux can confine a program to {}", confinement.write.display())
}

/// Fails with the reason if this system cannot confine programs.
pub fn check() -> anyhow::Result<()> {
    #[cfg(target_os = "linux")]
    return linux::check();
    #[cfg(not(target_os = "linux"))]
    anyhow::bail!("only Linux can do that")
}

//! The folder in which one submission is unpacked, built and run.

use std::{
    env,
    ffi::OsStr,
    fs, io,
    path::{Path, PathBuf},
};

use tempfile::TempDir;
use tokio::process::Command;

use super::{confine, tools::Tool};
use crate::marking::Obstacle;

/// The variables that a program inherits. Windows starts nothing without the last two.
const INHERITED: [&str; 3] = ["PATH", "SystemRoot", "PATHEXT"];

/// A temporary folder, which is removed when the last program in it has been dropped.
#[derive(Debug)]
pub struct Scratch {
    folder: TempDir,
    is_confined: bool,
}

impl Scratch {
    pub fn new(is_confined: bool) -> io::Result<Self> {
        let scratch = Self { folder: TempDir::with_prefix("puzzlehall-")?, is_confined };
        fs::create_dir(scratch.files())?;
        fs::create_dir(scratch.marker_folder())?;
        Ok(scratch)
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    /// Returns the folder with the copy of the student's files.
    pub fn files(&self) -> PathBuf {
        self.root().join("submission")
    }

    /// Returns the folder for the marker's scripts, compiled programs and temporary files.
    pub fn marker_folder(&self) -> PathBuf {
        self.root().join(".puzzlehall")
    }

    /// Lets a file be run. The error is an [`Obstacle`] if the temporary folder is on a disk from which no program may
    /// run.
    pub(super) fn make_executable(&self, program: &Path) -> anyhow::Result<()> {
        #[cfg(unix)]
        {
            fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            rustix::fs::access(program, rustix::fs::Access::EXEC_OK).map_err(|_| Obstacle::NoExec)?;
        }
        if program.is_file() { Ok(()) } else { Err(Obstacle::NoProgram(Vec::new()).into()) }
    }

    pub(super) fn command(&self, program: &OsStr, tool: &Tool, folder: &Path) -> io::Result<Command> {
        let mut command = if self.is_confined {
            confine::command(program, self.root(), &tool.readable)?
        } else {
            Command::new(program)
        };
        command.current_dir(folder).env_clear().env("LANG", "C.UTF-8").envs(tool.variables.clone());
        for name in INHERITED {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        for name in ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"] {
            command.env(name, self.marker_folder());
        }
        Ok(command)
    }
}

/// Windows removes no folder that a program is in, and a program that was stopped takes a moment to go.
#[cfg(windows)]
impl Drop for Scratch {
    fn drop(&mut self) {
        for _ in 0..100 {
            if fs::remove_dir_all(self.root()).is_ok() {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}

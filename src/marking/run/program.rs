//! A command that runs a student's program. No shell is involved.

use std::{
    ffi::{OsStr, OsString},
    io::PipeReader,
    path::{Path, PathBuf},
    process::Stdio,
    sync::Arc,
};

use anyhow::{Context, Result};
use tokio::process::Command;

use super::{Running, Scratch, group::Group, running::Output, tools::Tool};

/// The variable from which a program that Puzzlehall has built takes its random numbers.
pub const SEED: &str = "PUZZLEHALL_SEED";
/// A program's environment asks it for plain, unbuffered output, since colours and redrawing would hide its boards.
const PLAIN_OUTPUT: [(&str, &str); 3] = [("TERM", "dumb"), ("NO_COLOR", "1"), ("PYTHONUNBUFFERED", "1")];

#[derive(Debug, Clone)]
pub struct Program {
    name: OsString,
    arguments: Vec<OsString>,
    /// Where the program runs. A single command that the user names has no scratch folder, and runs as it would by
    /// hand.
    workspace: Option<Workspace>,
}

/// Where a submission's program and its compiler run.
#[derive(Debug, Clone)]
pub(super) struct Workspace {
    pub scratch: Arc<Scratch>,
    pub tool: Arc<Tool>,
    /// The working folder, which is the source file's, so that the program finds the files beside it.
    pub folder: PathBuf,
    /// Whether Puzzlehall built the program, and so took out its pauses.
    pub is_built: bool,
}

impl Workspace {
    pub fn program(&self, name: &Path) -> Program {
        Program { name: name.into(), arguments: Vec::new(), workspace: Some(self.clone()) }
    }
}

impl Program {
    pub fn new(words: &[OsString]) -> Result<Self> {
        let (name, arguments) = words.split_first().context("name a program after --")?;
        Ok(Self { name: name.clone(), arguments: arguments.to_vec(), workspace: None })
    }

    pub(super) fn with(mut self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(|argument| argument.as_ref().into()));
        self
    }

    pub fn name(&self) -> String {
        crate::text::clean(&self.name.to_string_lossy())
    }

    /// Returns whether Puzzlehall built the program, and so took out its pauses.
    pub fn is_built(&self) -> bool {
        self.workspace.as_ref().is_some_and(|workspace| workspace.is_built)
    }

    fn command(&self, variables: &[(&str, &str)]) -> Result<Command> {
        let mut command = match &self.workspace {
            Some(Workspace { scratch, tool, folder, .. }) => scratch.command(&self.name, tool, folder)?,
            None => Command::new(&self.name),
        };
        command.args(&self.arguments).envs(variables.iter().copied()).env_remove("PUZZLEHALL_TEACHER_KEY");
        // On Windows, Python would write to a pipe in a code page that has no emoji, and crash.
        command.env("PYTHONIOENCODING", "utf-8").kill_on_drop(true);
        Ok(command)
    }

    /// Starts the program with a pipe for its output. A pipe is quick, but the program may buffer what it writes there.
    pub fn start(&self, variables: &[(&str, &str)]) -> Result<Running> {
        self.start_on_pipes(self.command(variables)?, Stdio::piped())
    }

    fn start_on_pipes(&self, mut command: Command, input: Stdio) -> Result<Running> {
        command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = Group::spawn(command).with_context(|| self.cannot_run())?;
        let output = child.stdout().take().context("no pipe")?;
        Ok(Running::new(child, Output::Pipe(output), self.scratch()))
    }

    /// Starts the program with a terminal for its output on Unix, so that every language writes each line at once
    /// without being told to. It reads from `keyboard`, or else what [`Running::send`] sends.
    pub fn start_talking(&self, variables: &[(&str, &str)], keyboard: Option<PipeReader>) -> Result<Running> {
        let command = self.command(&[&PLAIN_OUTPUT, variables].concat())?;
        let input = keyboard.map_or_else(Stdio::piped, Stdio::from);
        #[cfg(unix)]
        {
            let (terminal, its_end) = pty_process::open().context("cannot open a terminal")?;
            let command = pty_process::Command::from(command).stdin(input).stderr(Stdio::piped());
            let child = command.spawn(its_end).with_context(|| self.cannot_run())?;
            Ok(Running::new(Box::new(child), Output::Terminal(terminal), self.scratch()))
        }
        #[cfg(not(unix))]
        self.start_on_pipes(command, input)
    }

    fn scratch(&self) -> Option<&Scratch> {
        self.workspace.as_ref().map(|workspace| &*workspace.scratch)
    }

    fn cannot_run(&self) -> String {
        format!("cannot run {}", self.name())
    }
}

//! A program together with all that it starts: a session, or on Windows a job object.

use std::io;

use process_wrap::tokio::ChildWrapper;
use tokio::process::Command;

pub type Child = Box<dyn ChildWrapper>;

#[cfg(unix)]
#[derive(Clone)]
pub struct Group(rustix::process::Pid);

#[cfg(unix)]
impl Group {
    /// A session of its own keeps the program from the user's terminal.
    pub fn spawn(command: Command) -> io::Result<Child> {
        use process_wrap::tokio::{CommandWrap, KillOnDrop, ProcessSession};

        CommandWrap::from(command).wrap(KillOnDrop).wrap(ProcessSession).spawn()
    }

    /// Returns the group that this child leads.
    pub fn of(child: &Child) -> Option<Self> {
        rustix::process::Pid::from_raw(child.id()?.try_into().ok()?).map(Self)
    }

    /// Returns the process group's id, as `/proc` shows it.
    pub fn number(&self) -> Option<i32> {
        Some(self.0.as_raw_nonzero().get())
    }

    pub fn kill(&self) {
        _ = rustix::process::kill_process_group(self.0, rustix::process::Signal::KILL);
    }
}

#[cfg(windows)]
#[derive(Clone)]
pub struct Group(process_wrap::tokio::JobObjectHandle);

#[cfg(windows)]
impl Group {
    /// The job also ends if Puzzlehall itself is killed.
    pub fn spawn(command: Command) -> io::Result<Child> {
        use process_wrap::tokio::{CommandWrap, JobObject, KillOnDrop};

        CommandWrap::from(command).wrap(KillOnDrop).wrap(JobObject).spawn()
    }

    pub fn of(child: &Child) -> Option<Self> {
        let child: &dyn std::any::Any = child.as_ref();
        Some(Self(child.downcast_ref::<process_wrap::tokio::JobObjectChild>()?.job_handle().clone()))
    }

    pub fn number(&self) -> Option<i32> {
        None
    }

    pub fn kill(&self) {
        _ = self.0.terminate(1);
    }
}

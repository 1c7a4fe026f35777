//! Confines a program on Linux, with Landlock for files, a seccomp filter for the rest, and resource limits.

use std::{
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, bail};
use landlock::{
    ABI, Access, AccessFs, LandlockStatus, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope,
    path_beneath_rules,
};
use rlimit::Resource;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::{Confinement, MAX_MEMORY, system_calls};

/// The newest Landlock ABI that has been tested. The filter of system calls makes up for those that a kernel lacks.
const RIGHTS: ABI = ABI::V6;
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_OPEN_FILES: u64 = 512;
/// Each program has a session of its own, so `/dev/tty` is never the teacher's terminal.
const WRITABLE_DEVICES: [&str; 3] = ["/dev/null", "/dev/zero", "/dev/tty"];
/// `/proc/self` is this process, which keeps its id when it becomes the program.
const READABLE_STATE: [&str; 9] = [
    "/dev/random",
    "/dev/urandom",
    "/proc/self",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/cgroups",
    "/sys/devices/system/cpu",
    "/sys/fs/cgroup",
];

pub fn enter(confinement: &Confinement) -> Result<()> {
    let (program, arguments) = confinement.program.split_first().context("no program")?;
    for (resource, most) in [
        (Resource::DATA, MAX_MEMORY),
        (Resource::FSIZE, MAX_FILE_BYTES),
        (Resource::NOFILE, MAX_OPEN_FILES),
        (Resource::CORE, 0),
    ] {
        let most = most.min(resource.get_hard()?);
        resource.set(most, most)?;
    }
    // Landlock does not guard what is open already, such as a file that the teacher's shell has passed on.
    close_fds::set_fds_cloexec(3, &[]);
    restrict(&confinement.write, &confinement.read)?;
    Err(Command::new(program).args(arguments).exec())
        .with_context(|| format!("cannot run {}", program.display()))
}

/// Restricts this thread and all that it starts, or fails.
fn restrict(writable: &Path, readable: &[PathBuf]) -> Result<()> {
    let everything = AccessFs::from_all(RIGHTS);
    let status = Ruleset::default()
        .handle_access(everything)?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules([writable], everything))?
        .add_rules(path_beneath_rules(WRITABLE_DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(READABLE_STATE, AccessFs::from_read(RIGHTS)))?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(RIGHTS)))?
        .restrict_self()?;
    let LandlockStatus::Available { effective_abi, .. } = status.landlock else {
        bail!("this kernel has no Landlock");
    };
    // Root, as in a container, would otherwise be able to raise the limits again.
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    system_calls::restrict(effective_abi >= ABI::V6).context("this kernel cannot filter system calls")
}

/// Tests whether confinement works here. The restrictions hold for one thread, so a throwaway thread can try them.
pub fn check() -> Result<()> {
    let trial = std::thread::spawn(|| restrict(Path::new("/dev/null"), &[]));
    trial.join().ok().context("the trial failed")?
}

//! Landlock for files and signals, a system call filter for the rest, and the kernel's limits.

use std::{collections::BTreeMap, os::unix::process::CommandExt, process::Command};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, LandlockStatus, RestrictionStatus, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use rlimit::Resource;
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

use super::{Confinement, MAX_MEMORY};

/// The newest rights that this has been tried with. An older kernel enforces those that it knows.
const RIGHTS: ABI = ABI::V6;
const MAX_FILE_BYTES: u64 = 64 << 20;
const MAX_OPEN_FILES: u64 = 512;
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

/// The network, leaving the process group by which a program is stopped, and what outlives a program or slows others.
const REFUSED: &[i64] = &[
    libc::SYS_socket,
    libc::SYS_io_uring_setup,
    libc::SYS_setsid,
    libc::SYS_setpgid,
    libc::SYS_setpriority,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setattr,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_add_key,
    libc::SYS_keyctl,
    libc::SYS_truncate,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
];
/// These reach any process of the user's, unless their first argument is 0.
const REFUSED_ON_OTHERS: &[i64] = &[libc::SYS_prlimit64, libc::SYS_sched_setaffinity];
/// Landlock does not cover a file's permissions or dates. Compilers set those of their own, and must not fail.
const IGNORED: &[i64] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    FCHMODAT2,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
];
/// The same on every processor, but libc names it only for some.
const FCHMODAT2: i64 = 452;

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
    restrict_files(confinement)?;
    // Root, as in a container, would otherwise be able to raise the limits again.
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    // Where this fails, `shortcoming` has said so.
    _ = filter_system_calls();
    Err(Command::new(program).args(arguments).exec())
        .with_context(|| format!("cannot run {}", program.display()))
}

fn restrict_files(confinement: &Confinement) -> Result<RestrictionStatus, RulesetError> {
    let everything = AccessFs::from_all(RIGHTS);
    Ruleset::default()
        .handle_access(everything)?
        .scope(Scope::from_all(RIGHTS))?
        .create()?
        .add_rules(path_beneath_rules([&confinement.write], everything))?
        .add_rules(path_beneath_rules(WRITABLE_DEVICES, AccessFs::ReadFile | AccessFs::WriteFile))?
        .add_rules(path_beneath_rules(READABLE_STATE, AccessFs::from_read(RIGHTS)))?
        .add_rules(path_beneath_rules(&confinement.read, AccessFs::from_read(RIGHTS)))?
        .restrict_self()
}

fn filter_system_calls() -> Result<()> {
    let always = |calls: &[i64]| calls.iter().map(|&call| (call, Vec::new())).collect::<BTreeMap<_, _>>();
    let mut refused = always(REFUSED);
    for &call in REFUSED_ON_OTHERS {
        let another = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::Ne, 0)?;
        refused.insert(call, vec![SeccompRule::new(vec![another])?]);
    }
    for (calls, error) in [(refused, libc::EACCES as u32), (always(IGNORED), 0)] {
        let processor = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Errno(error), processor)?;
        seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?;
    }
    Ok(())
}

/// Both kinds of restriction hold for one thread alone, so a thread that then ends can try them.
pub fn shortcoming() -> Option<&'static str> {
    let trial = std::thread::spawn(|| {
        let confinement = Confinement { write: "/dev/null".into(), read: Vec::new(), program: Vec::new() };
        (restrict_files(&confinement).map(|status| status.landlock), filter_system_calls().is_ok())
    });
    match trial.join() {
        Ok((Ok(LandlockStatus::Available { effective_abi, .. }), true)) if effective_abi >= RIGHTS => None,
        Ok((Ok(LandlockStatus::Available { .. }), true)) => {
            Some("this kernel confines files and the network, but a program can signal your other processes")
        }
        Ok((Ok(LandlockStatus::Available { .. }), false)) => {
            Some("this kernel confines files, but a program can use the network")
        }
        Ok(_) | Err(_) => Some("this kernel has no Landlock, so each program can read and change your files"),
    }
}

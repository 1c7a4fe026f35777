//! The system calls that a confined program may make. Any other fails, as if the kernel did not have it.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

/// A marked program may make the system calls that touch only its own memory, threads, clocks and open files, or
/// paths that Landlock guards.
#[rustfmt::skip]
const ALLOWED: &[i64] = &[
    // Open files.
    SYS_read, SYS_readv, SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev,
    SYS_pwritev2, SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fsync, SYS_fdatasync,
    SYS_ftruncate, SYS_fallocate, SYS_fadvise64, SYS_flock, SYS_sendfile, SYS_splice, SYS_copy_file_range,
    // Paths.
    SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_umask, SYS_getdents64, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs,
    SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat, SYS_mkdirat, SYS_unlinkat, SYS_renameat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_flistxattr, SYS_listxattr, SYS_llistxattr,
    // Waiting.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2,
    SYS_futex, SYS_wait4, SYS_waitid, SYS_sched_yield, SYS_restart_syscall,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    SYS_get_mempolicy, SYS_pkey_alloc, SYS_pkey_free, SYS_pkey_mprotect,
    // The program's own process.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_prctl,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid,
    SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setresuid, SYS_setresgid, SYS_capget, SYS_getrusage, SYS_times,
    SYS_getrlimit, SYS_setrlimit, SYS_getpriority, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler,
    SYS_sched_get_priority_max, SYS_sched_get_priority_min,
    // The program's own signals.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4,
    // Clocks, and facts about the computer.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_getitimer,
    SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime, SYS_uname, SYS_sysinfo, SYS_getcpu, SYS_getrandom,
    // Sockets, of which the program can have only a connected pair.
    SYS_sendto, SYS_sendmsg, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt, SYS_setsockopt,
];
/// Some allowed system calls have an older form too, which exists only on x86-64.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const ALLOWED_OLDER: &[i64] = &[
    SYS_creat, SYS_dup2, SYS_pipe, SYS_getdents, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_link, SYS_symlink, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait,
    SYS_eventfd, SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_getpgrp, SYS_pause, SYS_alarm, SYS_time,
];
#[cfg(not(target_arch = "x86_64"))]
const ALLOWED_OLDER: &[i64] = &[];

/// Landlock does not guard a file's permissions, owner or dates. Compilers set those of their own files and must
/// not fail, so these calls succeed and do nothing.
const IGNORED: &[i64] = &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat];
#[cfg(target_arch = "x86_64")]
const IGNORED_OLDER: &[i64] = &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
#[cfg(not(target_arch = "x86_64"))]
const IGNORED_OLDER: &[i64] = &[];

/// The allowed `ioctl` requests. Before Linux 6.10 Landlock guards none of them, and one can type into a terminal.
#[rustfmt::skip]
const DEVICE_REQUESTS: &[Ioctl] = &[
    TCGETS, TCGETS2, TCSETS, TCSETS2, TCSETSW, TCSETSW2, TCSETSF, TCSETSF2, TCFLSH, TIOCGWINSZ, TIOCGPGRP, FIONREAD,
    FIONBIO, FIOCLEX, FIONCLEX,
];
/// The allowed `fcntl` commands. The others include naming a process to be signalled, and leases, which hold up other
/// programs.
#[rustfmt::skip]
const FILE_COMMANDS: &[c_int] = &[
    F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW, F_OFD_GETLK,
    F_OFD_SETLK, F_OFD_SETLKW, F_GETPIPE_SZ, F_SETPIPE_SZ,
];
const NAMESPACES: c_int =
    CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
/// The bits of a socket's type that are not flags.
const SOCKET_TYPE: c_int = 0xf;

/// Each call has its rules. It is allowed if it has none, or if one of them holds.
type Rules = BTreeMap<i64, Vec<SeccompRule>>;

/// Applies the filter to this thread and all that it starts. `scopes_signals` says whether Landlock keeps signals in.
pub fn restrict(scopes_signals: bool) -> Result<()> {
    let always =
        |lists: &[&[i64]]| -> Rules { lists.concat().into_iter().map(|call| (call, Vec::new())).collect() };
    let mut allowed = always(&[ALLOWED, ALLOWED_OLDER, IGNORED, IGNORED_OLDER]);
    allowed.insert(SYS_openat, rules_for_opening(2)?);
    #[cfg(target_arch = "x86_64")]
    allowed.insert(SYS_open, rules_for_opening(1)?);
    allowed.insert(SYS_ioctl, one_of(1, DEVICE_REQUESTS.iter().map(|&request| request as c_int))?);
    allowed.insert(SYS_fcntl, one_of(1, FILE_COMMANDS.iter().copied())?);
    allowed.insert(SYS_clone, vec![masked(0, NAMESPACES, 0)?]);
    // A datagram can be sent to any socket that has a path, even from one of a pair.
    let streams = [masked(1, SOCKET_TYPE, SOCK_STREAM)?, masked(1, SOCKET_TYPE, SOCK_SEQPACKET)?];
    allowed.insert(SYS_socketpair, streams.into());
    // These two calls would reach the user's other processes with any process id but 0.
    allowed.insert(SYS_prlimit64, one_of(0, [0])?);
    allowed.insert(SYS_sched_setaffinity, one_of(0, [0])?);
    if scopes_signals {
        allowed.extend(always(&[&[SYS_kill, SYS_tkill, SYS_tgkill]]));
    } else {
        // The filter cannot tell the program's children from strangers, so it may signal only itself or its group.
        let own = rustix::process::getpid().as_raw_nonzero().get();
        allowed.insert(SYS_kill, one_of(0, [own, -own, 0])?);
        allowed.insert(SYS_tkill, one_of(0, [own])?);
        allowed.insert(SYS_tgkill, one_of(0, [own])?);
    }
    // The allow list is applied last, since it forbids adding another filter.
    apply(always(&[IGNORED, IGNORED_OLDER]), SeccompAction::Errno(0), SeccompAction::Allow)?;
    apply(allowed, SeccompAction::Allow, SeccompAction::Errno(ENOSYS as u32))
}

/// Returns the rules for opening a file. Before Linux 6.2 Landlock lets `O_TRUNC` empty any file, unless that is also
/// opened for writing.
fn rules_for_opening(flags: u8) -> Result<Vec<SeccompRule>> {
    Ok(vec![
        masked(flags, O_ACCMODE | O_TRUNC, O_RDONLY)?,
        masked(flags, O_ACCMODE, O_WRONLY)?,
        masked(flags, O_ACCMODE, O_RDWR)?,
    ])
}

fn one_of(argument: u8, values: impl IntoIterator<Item = c_int>) -> Result<Vec<SeccompRule>> {
    values.into_iter().map(|value| masked(argument, !0, value)).collect()
}

/// Returns a rule that tests some bits of an argument. The kernel reads only the low 32 bits of each argument that is
/// tested here.
fn masked(argument: u8, mask: c_int, value: c_int) -> Result<SeccompRule> {
    let test = SeccompCmpOp::MaskedEq(u64::from(mask as u32));
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, u64::from(value as u32))?;
    Ok(SeccompRule::new(vec![condition])?)
}

fn apply(rules: Rules, if_listed: SeccompAction, otherwise: SeccompAction) -> Result<()> {
    let filter = SeccompFilter::new(rules, otherwise, if_listed, std::env::consts::ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

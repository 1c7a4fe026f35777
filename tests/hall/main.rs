//! The real program, over real sockets. One test binary, because linking is the slow part.

#![allow(clippy::unwrap_used, clippy::expect_used, reason = "a panic is how a test fails")]

mod abuse;
mod bots;
mod classroom;
mod desk;
mod faults;
mod floods;
mod harness;
mod lab;
mod layers;
mod marking;
#[cfg(unix)]
mod real_clients;
mod restarts;
mod results;
mod screen;
mod service;
mod ssh;
mod term;
mod terminals;
mod web;

#[cfg(not(unix))]
#[test]
#[ignore = "needs a Unix terminal"]
fn real_clients() {
    panic!("these tests cannot be built for this system");
}

#[cfg(not(target_os = "linux"))]
#[test]
#[ignore = "needs Landlock and seccomp"]
fn confinement() {
    panic!("these tests cannot be built for this system");
}

//! A mixed room against a real server on loopback. It reads /proc, so it runs on Linux.
//!
//! `cargo bench --bench load -- CONNECTIONS [SECONDS]` measures a steady room, and then restarts it.
//! `cargo bench --bench load -- soak [SECONDS]` churns one, and checks that everything is given back.
//! `cargo bench --bench load -- rooms [SECONDS]` measures 100 rooms of 30 browsers, each with a desk and a wall.
//! `cargo bench --bench load -- fan-out` compares a move's cost over WebSocket and over TCP.
//! `cargo bench --bench load -- ssh` measures logins, watchers' memory and a move's cost over SSH, beside TCP.
//! `cargo bench --bench load -- versus SECONDS PROGRAM` compares the p99 at 10,000 connections with another build's.
//! `PUZZLEHALL_PROGRAM` names another build of the server to measure.

#![allow(clippy::unwrap_used, reason = "a panic is how a benchmark fails")]

mod browser;
mod course;
mod fan_out;
mod room;
mod server;
mod ssh;

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use hdrhistogram::Histogram;
use tokio::time::sleep;

use room::Room;
use server::Server;

const LONG_HOLD: Duration = Duration::from_secs(600);
const SOAK_CONNECTIONS: usize = 1000;
const SOAK_ROUND: Duration = Duration::from_secs(10);

#[tokio::main(flavor = "current_thread")]
async fn main() {
    if !cfg!(target_os = "linux") {
        return println!("This benchmark reads /proc, so it runs only on Linux.");
    }
    let words: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let seconds = |default: u64| {
        Duration::from_secs(words.get(1).map_or(default, |word| word.parse().unwrap()).min(3600))
    };
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    match words.first().map(String::as_str) {
        Some("soak") => soak(seconds(600)).await,
        Some("rooms") => course::run(seconds(15)).await,
        Some("fan-out") => fan_out::compare().await,
        Some("ssh") => ssh::run().await,
        Some("versus") => versus(&words[2], seconds(10)).await,
        Some(connections) => {
            steady(connections.parse::<usize>().unwrap().clamp(100, 15_000), seconds(30)).await
        }
        None => steady(1000, seconds(10)).await,
    }
}

async fn steady(connections: usize, duration: Duration) {
    let mut server = Server::start(LONG_HOLD);
    sleep(Duration::from_secs(1)).await;
    let empty = server.memory_mb();
    let room = Arc::new(Room::new(server.address));
    let mut crowd = room.fill(connections).await;
    println!("The empty server takes {empty:.1} MB.");
    measure(&server, &room.replies, duration).await;
    room.add_bots(&mut crowd).await;
    println!("With four bots at full speed:");
    measure(&server, &room.replies, duration).await;
    assert!(crowd.try_join_next().is_none(), "a connection failed");
    // The room's tasks would take the goodbye for a failure, so they are gone before they next run.
    let (games, started) = (server.metric("games"), Instant::now());
    server.stop();
    drop(crowd);
    println!("Stopping took {:.2} s, with {games} games in play.", started.elapsed().as_secs_f64());
    let tokens = room.tokens.lock().unwrap().clone();
    restart(&server, &tokens).await;
}

async fn restart(stopped: &Server, tokens: &[String]) {
    let started = Instant::now();
    let server = stopped.start_again(LONG_HOLD);
    let seconds = started.elapsed().as_secs_f64();
    println!(
        "Restoring {} seats and {} games took {seconds:.2} s.",
        server.metric("held_seats"),
        server.metric("games")
    );
    let started = Instant::now();
    let players = Room::new(server.address).resume(tokens).await;
    println!("{} players resumed their games in {:.2} s.", players.len(), started.elapsed().as_secs_f64());
}

/// Compares the p99 of a reply with another build's. The builds take turns, so that noise affects both alike.
async fn versus(other: &str, duration: Duration) {
    let mut ratios = Vec::new();
    for _ in 0..3 {
        let ours = p99_of_a_full_hall(&server::this_program(), duration).await;
        ratios.push(ours / p99_of_a_full_hall(other, duration).await);
    }
    println!(
        "The p99 of a reply is {:.2} of the other build's. Each round: {ratios:.2?}",
        median(ratios.clone())
    );
}

async fn p99_of_a_full_hall(program: &str, duration: Duration) -> f64 {
    let server = Server::start_program(program, LONG_HOLD);
    let room = Arc::new(Room::new(server.address));
    let mut crowd = room.fill(10_000).await;
    let p99 = measure(&server, &room.replies, duration).await;
    crowd.shutdown().await;
    p99
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Microseconds from a player's move to its reply.
struct Replies(Mutex<Histogram<u64>>);

impl Replies {
    fn new() -> Self {
        Self(Mutex::new(Histogram::new(3).unwrap()))
    }

    fn record(&self, time: Duration) {
        self.0.lock().unwrap().record(time.as_micros() as u64).unwrap();
    }
}

/// Returns the p99 of a reply, in milliseconds.
async fn measure(server: &Server, replies: &Replies, duration: Duration) -> f64 {
    sleep(Duration::from_secs(4)).await;
    replies.0.lock().unwrap().reset();
    let (cpu, moves, started) = (server.cpu_seconds(), server.metric("moves_total"), Instant::now());
    sleep(duration).await;
    let elapsed = started.elapsed().as_secs_f64();
    let busy = 100.0 * (server.cpu_seconds() - cpu) / elapsed;
    let replies = replies.0.lock().unwrap().clone();
    let ms = |quantile| replies.value_at_quantile(quantile) as f64 / 1000.0;
    println!("{} connections for {elapsed:.0} s", server.metric("connections"));
    println!(
        "  replies to players: {}; p50 {:.2} ms, p99 {:.2} ms, worst {:.1} ms",
        replies.len(),
        ms(0.5),
        ms(0.99),
        ms(1.0)
    );
    println!("  server: {busy:.0}% of a core, {:.1} MB", server.memory_mb());
    println!(
        "  moves, bots included: {:.0} a second",
        (server.metric("moves_total") - moves) as f64 / elapsed
    );
    ms(0.99)
}

/// Checks for leaks. In each round a whole room connects, plays and drops its connections without quitting.
async fn soak(duration: Duration) {
    let server = Server::start(server::SHORT_HOLD);
    let gauges = || {
        (
            ["connections", "held_seats", "games", "races", "crews"].map(|name| server.metric(name)),
            server.metric("tasks"),
            server.descriptors(),
        )
    };
    let report = |when: &str| {
        let ([connections, held, games, races, crews], tasks, files) = gauges();
        let memory = server.memory_mb();
        println!(
            "{when}: {connections} connections, {held} held, {games} games, {races} races, {crews} crews, {tasks} tasks, {files} descriptors, {memory:.1} MB"
        );
    };
    sleep(Duration::from_secs(1)).await;
    let before = gauges();
    report("at the start");
    let (room, started) = (Arc::new(Room::new(server.address)), Instant::now());
    // The search tables and the allocator's pools are paid for once, in the first minute.
    let mut warm_memory = None;
    for round in (1..).take_while(|_| started.elapsed() < duration) {
        let mut crowd = room.fill(SOAK_CONNECTIONS).await;
        room.add_bots(&mut crowd).await;
        sleep(SOAK_ROUND).await;
        drop(crowd);
        if round % 6 == 0 {
            sleep(server::SETTLED).await;
            report(&format!("after {:.0} s", started.elapsed().as_secs_f64()));
            warm_memory.get_or_insert_with(|| server.memory_mb());
        }
    }
    sleep(server::SETTLED).await;
    report(&format!("at the end, after {} games", server.metric("games_started_total")));
    assert_eq!(gauges(), before);
    assert!(
        warm_memory.is_none_or(|warm| server.memory_mb() <= 1.1 * warm),
        "memory grew after the first minute"
    );
}

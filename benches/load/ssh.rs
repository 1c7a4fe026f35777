//! SSH beside TCP: a class that logs in at once, the memory of a watcher, and the cost of a move to many.

use std::{
    io::{BufRead, BufReader, Write},
    net::{SocketAddr, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use hdrhistogram::Histogram;
use russh::{
    Channel, ChannelMsg,
    client::{self, Handle, Msg},
    keys::PublicKeyOrCertificate,
};
use tokio::{task::JoinSet, time::sleep};

use crate::{
    fan_out::{cpu_for_a_move, mover},
    median, room,
    server::Server,
};

const CLASS: usize = 300;
const WATCHERS: usize = 1000;
const ROUNDS: usize = 5;

struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, russh::Error> {
        Ok(true)
    }
}

/// Logs in, and returns once the hall has sent `expected`. The command is the first line, as after the host.
async fn log_in(
    address: SocketAddr,
    has_terminal: bool,
    command: &str,
    expected: &str,
) -> (Handle<Trusting>, Channel<Msg>) {
    let mut config = client::Config::default();
    config.nodelay = true;
    let mut handle = client::connect(Arc::new(config), address, Trusting).await.unwrap();
    assert!(handle.authenticate_none("").await.unwrap().success());
    let mut channel = handle.channel_open_session().await.unwrap();
    if has_terminal {
        channel.request_pty(false, "xterm", 80, 24, 0, 0, &[]).await.unwrap();
    }
    channel.exec(false, command).await.unwrap();
    let mut received = String::new();
    while !received.contains(expected) {
        if let ChannelMsg::Data { data } = channel.wait().await.unwrap() {
            received += &String::from_utf8_lossy(&data);
        }
    }
    (handle, channel)
}

async fn listen((_handle, mut channel): (Handle<Trusting>, Channel<Msg>)) {
    while channel.wait().await.is_some() {}
}

pub async fn run() {
    log_a_class_in().await;
    for (view, has_terminal, first_line) in [("JSON", false, "json\n"), ("the live screen", true, "")] {
        compare_watchers(view, has_terminal, first_line).await;
    }
}

async fn log_a_class_in() {
    let server = Server::start(crate::LONG_HOLD);
    let (address, is_done) = (server.address, Arc::new(AtomicBool::new(false)));
    // The player has a thread of their own, so that the clients' side of the handshakes is not in their times.
    let player = std::thread::spawn({
        let is_done = is_done.clone();
        move || time_replies(address, &is_done)
    });
    let started = Instant::now();
    let class: JoinSet<_> =
        (0..CLASS).map(|_| log_in(server.ssh.unwrap(), true, "", "Puzzlehall: lobby")).collect();
    let class = class.join_all().await;
    let seconds = started.elapsed().as_secs_f64();
    is_done.store(true, Ordering::Relaxed);
    let replies = player.join().unwrap();
    let ms = |quantile| replies.value_at_quantile(quantile) as f64 / 1000.0;
    println!("{} logins at once reached the lobby in {seconds:.2} s.", class.len());
    println!(
        "  another player's {} replies meanwhile: p99 {:.1} ms, worst {:.1} ms",
        replies.len(),
        ms(0.99),
        ms(1.0)
    );
}

/// Makes a move every two milliseconds over TCP, and returns the microseconds to each reply.
fn time_replies(address: SocketAddr, is_done: &AtomicBool) -> Histogram<u64> {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_nodelay(true).unwrap();
    stream.write_all(b"json\nplay lights:000000\n").unwrap();
    let lines = BufReader::new(stream.try_clone().unwrap()).lines().map(Result::unwrap);
    let mut replies = lines.filter(|line| line.starts_with("{\"type\":\"ok\""));
    replies.next();
    let mut times = Histogram::new(3).unwrap();
    while !is_done.load(Ordering::Relaxed) {
        let sent = Instant::now();
        stream.write_all(b"0\n").unwrap();
        replies.next();
        times.record(sent.elapsed().as_micros() as u64).unwrap();
        std::thread::sleep(Duration::from_millis(2));
    }
    times
}

async fn compare_watchers(view: &str, has_terminal: bool, first_line: &str) {
    let server = Server::start(crate::LONG_HOLD);
    let mut for_ssh = mover(&server, "one").await;
    let mut for_tcp = mover(&server, "two").await;
    let mut crowd = JoinSet::new();
    sleep(Duration::from_secs(1)).await;
    let empty = server.memory_mb();
    for _ in 0..WATCHERS {
        let view = if has_terminal { "screen" } else { "json" };
        crowd.spawn(room::listen(server.address, format!("{view}\nwatch two")).await);
    }
    cpu_for_a_move(&server, &mut for_tcp).await;
    let with_tcp = server.memory_mb();
    for _ in 0..WATCHERS {
        let command = format!("{first_line}watch one");
        crowd.spawn(listen(log_in(server.ssh.unwrap(), has_terminal, &command, "watching").await));
    }
    cpu_for_a_move(&server, &mut for_ssh).await;
    let each = |megabytes: f64| megabytes * 1024.0 / WATCHERS as f64;
    let (ssh, tcp) = (each(server.memory_mb() - with_tcp), each(with_tcp - empty));
    println!("A watcher in {view} takes {ssh:.1} KB over SSH, and {tcp:.1} KB over TCP.");
    // A live screen also redraws its clock, so both crowds would be in each measurement.
    if has_terminal {
        return;
    }
    let mut ratios = Vec::new();
    for _ in 0..ROUNDS {
        let ssh = cpu_for_a_move(&server, &mut for_ssh).await;
        let tcp = cpu_for_a_move(&server, &mut for_tcp).await;
        println!("  SSH {:.1} ms, TCP {:.1} ms", ssh * 1000.0, tcp * 1000.0);
        ratios.push(ssh / tcp);
    }
    assert_eq!(server.metric("connections"), 2 * WATCHERS as u64 + 2);
    println!(
        "A move to {WATCHERS} SSH watchers takes {:.2} of the CPU that it does over TCP.",
        median(ratios)
    );
}

//! What one move costs the server with 900 watchers, over WebSocket and over TCP.

use std::time::Duration;

use puzzlehall::Client;
use tokio::{task::JoinSet, time::sleep};

use crate::{browser::Browser, median, room, server::Server};

const WATCHERS: usize = 900;
const MOVES: u32 = 40;
const ROUNDS: usize = 7;
/// This pause is longer than the least time between two boards, so that none is skipped.
const BETWEEN_MOVES: Duration = Duration::from_millis(70);

pub async fn compare() {
    let server = Server::start(crate::LONG_HOLD);
    let mut crowd = JoinSet::new();
    let mut for_browsers = mover(&server, "one").await;
    let mut for_terminals = mover(&server, "two").await;
    for _ in 0..WATCHERS {
        let mut browser = Browser::open(server.web, "/ws", &[]).await;
        browser.command("watch one").await;
        crowd.spawn(async move { browser.listen().await });
        crowd.spawn(room::listen(server.address, "json\nwatch two".into()).await);
    }
    sleep(Duration::from_secs(1)).await;
    let mut ratios = Vec::new();
    for _ in 0..ROUNDS {
        let websocket = cpu_for_a_move(&server, &mut for_browsers).await;
        let tcp = cpu_for_a_move(&server, &mut for_terminals).await;
        println!("WebSocket {:.1} ms, TCP {:.1} ms", websocket * 1000.0, tcp * 1000.0);
        ratios.push(websocket / tcp);
    }
    assert_eq!(server.metric("connections"), 2 * WATCHERS as u64 + 2);
    println!("A move to {WATCHERS} WebSockets takes {:.2} of the CPU that it does over TCP.", median(ratios));
}

pub async fn mover(server: &Server, name: &str) -> Client {
    let mut client = Client::connect(server.address).await.unwrap();
    client.command(&format!("name {name}")).await.unwrap();
    client.command("play lights:000000").await.unwrap();
    client
}

pub async fn cpu_for_a_move(server: &Server, mover: &mut Client) -> f64 {
    let before = server.cpu_seconds();
    for _ in 0..MOVES {
        mover.command("0").await.unwrap();
        sleep(BETWEEN_MOVES).await;
    }
    (server.cpu_seconds() - before) / f64::from(MOVES)
}

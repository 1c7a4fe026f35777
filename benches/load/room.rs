//! The people in the room. Of every hundred connections, 30 play, 3 race, and 67 watch a player: in JSON,
//! in plain text and on the live screen alike. Ten of the watchers watch the wall instead.

use std::{
    net::SocketAddr,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use puzzlehall::{Client, ClientError};
use rand::RngExt;
use tokio::{io::AsyncWriteExt, net::TcpStream, task::JoinSet, time::sleep};

use crate::Replies;

const VIEWS: [&str; 3] = ["json", "plain", "screen"];

pub struct Room {
    address: SocketAddr,
    pub replies: Replies,
    /// The resume tokens of the players who are not in the race.
    pub tokens: Mutex<Vec<String>>,
}

impl Room {
    pub fn new(address: SocketAddr) -> Self {
        Self { address, replies: Replies::new(), tokens: Mutex::default() }
    }

    /// Connects the players, racers and watchers. Dropping the returned set drops every connection.
    pub async fn fill(self: &Arc<Self>, connections: usize) -> JoinSet<()> {
        let mut crowd = JoinSet::new();
        let mut host = self.client(&["race slide hard host-only time 3600"]).await;
        let mut names = Vec::new();
        for number in 0..connections * 30 / 100 {
            let player = self.client(&[["play slide hard", "play lights 5x5"][number % 2]]).await;
            self.tokens.lock().unwrap().push(player.token().to_owned());
            names.push(player.name().to_owned());
            crowd.spawn(self.clone().play(player));
        }
        for _ in 0..connections * 3 / 100 {
            crowd.spawn(self.clone().play(self.client(&["join"]).await));
        }
        host.command("start").await.unwrap();
        crowd.spawn(async move { while host.next_push().await.is_ok() {} });
        for number in 0..connections - crowd.len() {
            let whom = if number < 10 { "all" } else { &names[number % names.len()] };
            crowd.spawn(listen(self.address, format!("{}\nwatch {whom}", VIEWS[number % VIEWS.len()])).await);
        }
        crowd
    }

    /// Adds two house bots and two bots over TCP, all at full speed.
    pub async fn add_bots(&self, crowd: &mut JoinSet<()>) {
        for _ in 0..2 {
            crowd.spawn(listen(self.address, "json\nbot speed max slide 4x4".into()).await);
            let mut bot = self.client(&["json bot", "play lights:000000"]).await;
            crowd.spawn(async move { while bot.command(&"0 ".repeat(2000)).await.is_ok() {} });
        }
    }

    /// Resumes each token's seat, and asserts that its game is still there.
    pub async fn resume(&self, tokens: &[String]) -> Vec<Client> {
        let mut players = Vec::new();
        for token in tokens {
            let mut player = self.client(&[]).await;
            assert!(player.command(&format!("resume {token}")).await.unwrap().game.is_some());
            players.push(player);
        }
        players
    }

    async fn client(&self, lines: &[&str]) -> Client {
        let mut client = Client::connect(self.address).await.unwrap();
        for line in lines {
            while let Err(refusal) = client.command(line).await {
                assert!(refusal.to_string().contains("busy"), "{line}: {refusal}");
                sleep(Duration::from_millis(50)).await;
            }
        }
        client
    }

    /// Makes about one move a second. Pushes are read during the pause, so that they do not count as reply time.
    async fn play(self: Arc<Self>, mut player: Client) {
        let mut legal = vec!["up".to_owned()];
        loop {
            let (pause, choice) =
                (rand::rng().random_range(500..1500), rand::rng().random_range(0..legal.len()));
            _ = tokio::time::timeout(Duration::from_millis(pause), async {
                while player.next_push().await.is_ok() {}
            })
            .await;
            let started = Instant::now();
            let game = match player.command(&legal[choice]).await {
                Ok(answer) => answer.game,
                Err(ClientError::Refused(failure)) => failure.game,
                Err(error) => panic!("{error}"),
            };
            self.replies.record(started.elapsed());
            legal = game.map(|game| game.legal).filter(|moves| !moves.is_empty()).unwrap_or(legal);
        }
    }
}

/// Sends the lines, and returns a task that reads whatever comes.
pub async fn listen(address: SocketAddr, lines: String) -> impl Future<Output = ()> {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(format!("{lines}\n").as_bytes()).await.unwrap();
    stream.readable().await.unwrap();
    async move { _ = tokio::io::copy(&mut stream, &mut tokio::io::sink()).await }
}

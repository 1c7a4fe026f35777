//! A course of 3,000 in 100 rooms, all in browsers. Each room has an assignment, a desk and a wall.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Value, json};
use tokio::{task::JoinSet, time::timeout};

use crate::{
    Replies,
    browser::Browser,
    measure,
    server::{KEY, Server},
};

const ROOMS: usize = 100;
const STUDENTS_IN_A_ROOM: usize = 30;

pub async fn run(duration: Duration) {
    let server = Server::start(crate::LONG_HOLD);
    let receipt = server.request("POST /desk/api/sign-in", "", &json!({ "key": KEY }).to_string());
    let token = serde_json::from_str::<Value>(&receipt).unwrap()["secret"].as_str().unwrap().to_owned();
    let roster = server.enrol(&class_list());
    let mut crowd = JoinSet::new();
    let mut teacher = Browser::open(server.web, "/ws", &[]).await;
    teacher.command(&format!("teacher {KEY}")).await;
    for room in 0..ROOMS {
        teacher.command(&format!("room group-{room}")).await;
        teacher.command("assign slide hard seed load as Lab").await;
        let desk = Browser::open(
            server.web,
            &format!("/desk/api/live?room=group-{room}"),
            &["puzzlehall-desk", &token],
        )
        .await;
        let wall = Browser::open(server.web, &format!("/ws?wall&room=group-{room}"), &[]).await;
        for mut screen in [desk, wall] {
            crowd.spawn(async move { screen.listen().await });
        }
    }
    let replies = Arc::new(Replies::new());
    for student in roster.as_array().unwrap() {
        let mut page = Browser::open(server.web, "/ws", &[]).await;
        page.command(&format!("login {}", student["code"].as_str().unwrap())).await;
        let dealt = page.command("play").await;
        assert_eq!(dealt["room"], student["section"]);
        crowd.spawn(play(page, dealt, replies.clone()));
    }
    measure(&server, &replies, duration).await;
    assert!(crowd.try_join_next().is_none(), "a connection failed");

    let started = Instant::now();
    let slips = server.request("POST /desk/api/file", &token, &json!({ "file": "slips" }).to_string());
    assert_eq!(slips.matches("<article>").count(), ROOMS * STUDENTS_IN_A_ROOM);
    println!(
        "Their slips took {:.2} s, for {:.1} MB.",
        started.elapsed().as_secs_f64(),
        slips.len() as f64 / 1e6
    );
}

fn class_list() -> String {
    let mut list = String::from("id,name,section\n");
    for number in 0..ROOMS * STUDENTS_IN_A_ROOM {
        list += &format!("{number},Student N{number},group-{}\n", number / STUDENTS_IN_A_ROOM);
    }
    list
}

/// Makes about one move a second, and between moves sends the requests that a real page would.
async fn play(mut page: Browser, mut reply: Value, replies: Arc<Replies>) {
    for turn in 0_u64.. {
        let pause = Duration::from_millis(rand::rng().random_range(500..1500));
        assert!(timeout(pause, page.listen()).await.is_err(), "a page was cut off");
        let legal = reply["game"]["legal"].as_array().and_then(|legal| legal.choose(&mut rand::rng()));
        let line = legal.and_then(Value::as_str).unwrap_or("play").to_owned();
        let started = Instant::now();
        reply = page.command(&line).await;
        replies.record(started.elapsed());
        page.command("ping").await;
        page.command(if turn % 2 == 0 { "look" } else { "games" }).await;
    }
}

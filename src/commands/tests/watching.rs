use serde_json::{Value, json};

use super::harness::{TestHall, column};
use crate::view::View;

fn columns(games: Vec<Value>, field: &str) -> Value {
    column(&games.into(), field)
}

#[test]
fn a_watcher_gets_each_move_at_a_human_pace_and_the_newest_from_a_fast_player() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name ada", "play lights:000000"]);
    let mut fan = hall.guest(&["name fan"]);
    assert_eq!(hall.ok(&mut fan, "watch ADA")["game"]["moves"], 0);
    for moves in 1..=4 {
        hall.ok(&mut ada, "0");
        assert_eq!(columns(hall.follow(&mut fan, "board", 0.0), "moves"), json!([moves]));
        hall.pass(0.1);
    }
    assert_eq!(hall.follow(&mut ada, "notice", 0.0), ["fan is watching."]);
    let mut frames = Vec::new();
    for _ in 0..100 {
        hall.ok(&mut ada, "0");
        frames.extend(hall.follow(&mut fan, "board", 0.0));
    }
    frames.extend(hall.follow(&mut fan, "board", 0.05));
    assert_eq!(columns(frames, "moves"), json!([5, 104]));
    assert_eq!(hall.main().watchers.frames_skipped(), 98);
}

#[test]
fn a_follower_who_fell_behind_still_gets_the_ending_and_then_the_current_game() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name ada"]);
    let mut fan = hall.guest(&["watch ada"]);
    hall.ok(&mut ada, "play lights:000000");
    assert_eq!(hall.follow(&mut fan, "board", 0.1).len(), 1);
    for line in ["1 4", "play lights:000", "1", "play lights:0000", "0"] {
        hall.ok(&mut ada, line);
    }
    assert_eq!(
        columns(hall.follow(&mut fan, "board", 0.1), "current"),
        json!(["lights:111111", "lights:1100"])
    );
    hall.ok(&mut ada, "quit");
    assert_eq!(columns(hall.follow(&mut fan, "board", 0.1), "status"), json!(["abandoned"]));
    assert_eq!(hall.ok(&mut fan, "look")["place"], "lobby");
}

#[test]
fn watching_one_game_ends_with_it_and_watching_any_moves_on() {
    let mut hall = TestHall::new();
    let mut roamer = hall.guest(&["watch"]);
    let mut ada = hall.guest(&["name ada", "play lights:000"]);
    let mut fan = hall.guest(&["watch 1"]);
    assert_eq!(columns(hall.follow(&mut roamer, "board", 1.0), "player"), json!(["ada"]));
    let _bob = hall.guest(&["name bob", "play slide"]);
    hall.ok(&mut ada, "1");
    assert_eq!(columns(hall.follow(&mut roamer, "board", 3.0), "player"), json!(["ada", "bob"]));
    assert_eq!(columns(hall.follow(&mut fan, "board", 1.0), "status"), json!(["solved"]));
    hall.refuses(&mut fan, "watch 1", "not-found");
    hall.refuses(&mut fan, "watch nobody", "not-found");
}

#[test]
fn the_wall_is_bounded_and_reaches_every_board() {
    let mut hall = TestHall::new();
    let mut players: Vec<_> = (0..80).map(|_| hall.guest(&["play lights:000000"])).collect();
    let (mut wall, mut reader) = (hall.arrive(), hall.arrive());
    let opened = hall.ok(&mut wall, "watch all");
    assert_eq!((opened["games"].as_array().unwrap().len(), &opened["total"]), (60, &json!(80)));
    let mut frames = Vec::new();
    for _ in 0..20 {
        for player in players.iter_mut() {
            _ = hall.ok(player, "0")
        }
        frames.extend(hall.follow(&mut wall, "board", 0.1));
    }
    assert!((100..=225).contains(&frames.len()), "{}", frames.len());
    frames.extend(hall.follow(&mut wall, "board", 1.0));
    assert_eq!(frames.iter().filter(|game| game["moves"] == 20).count(), 60);
    reader.view = View::Plain(Default::default());
    assert!(hall.send(&mut reader, "watch all").starts_with("80 games in play."));
}

#[test]
fn a_house_bot_obeys_its_owner_and_goes_when_nobody_watches() {
    let mut hall = TestHall::new();
    let mut owner = hall.guest(&["bot slide hard"]);
    let mut other = hall.guest(&["watch random-1"]);
    let last_count = |hall: &mut TestHall, owner: &mut _, seconds| {
        hall.follow(owner, "board", seconds).last().map(|game| game["moves"].clone())
    };
    assert_eq!(last_count(&mut hall, &mut owner, 2.0), Some(json!(4)));
    hall.refuses(&mut other, "pause", "forbidden");
    hall.ok(&mut owner, "pause");
    assert_eq!(last_count(&mut hall, &mut owner, 5.0), None);
    hall.ok(&mut owner, "step");
    assert_eq!(last_count(&mut hall, &mut owner, 5.0), Some(json!(5)));
    hall.ok(&mut owner, "speed 0.5");
    hall.ok(&mut owner, "go");
    assert_eq!(last_count(&mut hall, &mut owner, 4.0), Some(json!(7)));
    hall.ok(&mut owner, "speed 100");
    assert_eq!(last_count(&mut hall, &mut owner, 1.0), Some(json!(107)));

    hall.drop_connection(&owner);
    hall.pass(6.0);
    assert_eq!(hall.ok(&mut other, "games")["total"], 1);
    hall.ok(&mut other, "leave");
    hall.pass(0.25);
    assert_eq!(hall.ok(&mut other, "who")["total"], 1);
}

#[test]
fn a_bot_takes_over_a_board_and_gives_it_back() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name ada", "play slide:8,6,7/2,5,4/3,0,1", "up"]);
    let game = hall.ok(&mut ada, "bot takeover solver")["game"].clone();
    assert_eq!([&game["moves"], &game["bot"], &game["assisted"]], [&json!(1), &json!(true), &json!(true)]);
    hall.pass(1.0);
    let game = hall.ok(&mut ada, "stop")["game"].clone();
    assert_eq!([&game["moves"], &game["player"]], [&json!(3), &json!("ada")]);
    hall.ok(&mut ada, "bot takeover solver speed max");
    let last = hall.follow(&mut ada, "board", 1.0).pop().unwrap();
    assert_eq!([&last["status"], &last["moves"]], [&json!("solved"), &json!(31)]);
}

#[test]
fn on_a_dead_end_a_bot_says_so_and_stops() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["bot lights:01111"]);
    assert!(hall.follow(&mut ada, "notice", 0.5)[0].as_str().unwrap().contains("dead end"));
    assert_eq!(hall.main().bots.len(), 0);
}

#[test]
fn a_replay_shows_the_same_coins_and_is_not_stored_again() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["play lights-coin:0000"]);
    let lines = ["0", "1", "0", "restart", "2", "1", "2", "0"];
    let boards: Value = lines.iter().map(|line| hall.ok(&mut ada, line)["game"]["current"].clone()).collect();
    hall.ok(&mut ada, "leave");
    assert_eq!(hall.ok(&mut ada, "replay 1")["game"]["id"], 1);
    assert_eq!(columns(hall.follow(&mut ada, "board", 5.0), "current"), boards);
    assert_eq!(hall.stored().len(), 1);
    hall.refuses(&mut ada, "replay 2", "not-found");
}

#[test]
fn a_bot_gets_a_board_worth_watching_and_outlasts_a_reload() {
    let mut hall = TestHall::new();
    for _ in 0..20 {
        let mut ada = hall.guest(&["play lights:000000", "0"]);
        let started = hall.ok(&mut ada, "bot speed 0.01");
        assert!(
            started["game"]["par"].as_u64() >= Some(5)
                && started["news"].as_str().unwrap().contains("ended your game")
        );
        hall.drop_connection(&ada);
        hall.pass(2.0);
        let mut back = hall.resume(&ada);
        assert!(hall.ok(&mut back, "speed 1")["outlook"].as_str().unwrap().contains("(77 seconds)"));
    }
}

#[test]
fn a_watcher_of_a_fast_bot_in_plain_text_is_told_about_the_screen() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["bot speed 50 slide hard"]);
    ada.view = View::Plain(Default::default());
    let mut heard = String::new();
    for _ in 0..20 {
        hall.pass(0.25);
        heard += &hall.pushed(&mut ada);
    }
    assert_eq!(heard.matches("screen shows the board").count(), 1);
}

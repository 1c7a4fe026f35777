//! Tests that the figures shown to the teacher are true.

use serde_json::{Value, json};

use super::harness::{Guest, TestHall, column};

fn assigned() -> (TestHall, Guest) {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000000");
    (hall, teacher)
}

/// Returns the status, moves and help of the student who needs the teacher most.
fn first_entry(hall: &mut TestHall, teacher: &mut Guest) -> Value {
    let entry = &hall.ok(teacher, "progress")["players"][0];
    json!([entry["status"], entry["moves"], entry["assisted"]])
}

#[test]
fn progress_counts_every_kind_of_help() {
    for (lines, expected) in [
        (&["play", "0 0 1 4", "play", "solve", "play", "1 4"][..], json!(["solved", 4, false])),
        (&["play", "0 0 0", "bot takeover", "pause"], json!(["playing", 3, true])),
        (&["bot solver lights:000000", "play", "1 4"], json!(["solved", 2, true])),
        (&["compare lights:000000", "play", "1 4"], json!(["solved", 2, true])),
        (&["versus solver lights:000000", "leave", "play", "1 4"], json!(["solved", 2, true])),
        (&["play", "0", "leave", "replay 1 anyway", "play", "1 4"], json!(["solved", 2, true])),
        (&["bot random lights:000000", "bot solver lights:000", "play", "1 4"], json!(["solved", 2, false])),
    ] {
        let (mut hall, mut teacher) = assigned();
        hall.guest(lines);
        assert_eq!(first_entry(&mut hall, &mut teacher), expected, "{lines:?}");
    }
}

#[test]
fn a_board_comes_back_however_its_owner_watches_the_bot() {
    for watch in ["look", "watch random-1", "watch 1", "watch"] {
        let (mut hall, mut teacher) = assigned();
        let mut ada = hall.guest(&["name ada", "play", "0 0 0", "bot takeover", "pause", watch]);
        hall.pass(1.0);
        let back = hall.ok(&mut ada, "stop");
        assert_eq!([&back["place"], &back["game"]["player"]], ["playing", "ada"], "{watch}");
        assert_eq!(first_entry(&mut hall, &mut teacher), json!(["playing", 3, true]));
    }
}

#[test]
fn nothing_ages_in_a_pause_but_the_teachers_own_game() {
    let (mut hall, mut teacher) = assigned();
    let (mut ada, dropped) = (hall.guest(&["play", "0"]), hall.guest(&["play", "0 0"]));
    hall.drop_connection(&dropped);
    hall.ok(&mut teacher, "play slide");
    hall.pass(5.0);
    hall.ok(&mut teacher, "set play off");
    hall.pass(18.0 * 60.0);
    let paused = &hall.ok(&mut ada, "look")["game"];
    assert_eq!([&paused["seconds"], &paused["frozen"]], [&json!(5.0), &json!(true)]);
    assert_eq!(hall.ok(&mut teacher, "progress")["counts"]["playing"], 2);
    assert_eq!(hall.ok(&mut teacher, "look")["game"]["seconds"], 1085.0);

    hall.ok(&mut teacher, "set play on");
    hall.pass(1.0);
    let mut back = hall.resume(&dropped);
    assert_eq!(hall.ok(&mut back, "look")["game"]["seconds"], 6.0);
}

#[test]
fn a_replay_of_the_assigned_board_stops_once_it_could_not_be_started() {
    for teachers_lines in
        [["assign lights:000000", "set hints off"], ["set hints off", "assign lights:000000"]]
    {
        let mut hall = TestHall::new();
        let mut teacher = hall.teacher();
        hall.guest(&["play lights:000000", "0 0 1 4", "play lights:000", "0 0 1"]);
        let [mut assigned, mut other] = ["replay 1", "replay 2"].map(|line| hall.guest(&[line]));
        for line in teachers_lines {
            hall.ok(&mut teacher, line);
        }
        assert_eq!(
            [&hall.ok(&mut assigned, "look")["place"], &hall.ok(&mut other, "look")["place"]],
            ["lobby", "watching"]
        );
    }
}

#[test]
fn a_look_straight_after_a_win_has_the_winner_first() {
    let mut hall = TestHall::new();
    let mut host = hall.guest(&["name host", "race lights:000000"]);
    let mut quick = hall.guest(&["name quick", "join"]);
    hall.ok(&mut host, "start");
    hall.pass(3.5);
    hall.ok(&mut quick, "1 4");
    let race = &hall.ok(&mut quick, "look")["race"];
    assert_eq!(
        (column(&race["standings"], "player"), &race["solved"]),
        (json!(["quick", "host"]), &json!(1))
    );
}

#[test]
fn a_new_name_replaces_the_old_one_everywhere() {
    let (mut hall, mut teacher) = assigned();
    let mut joker = hall.guest(&["name rude", "play", "1 4", "play lights 3 par 1"]);
    for press in ["0", "restart", "1", "restart", "2"] {
        hall.ask(&mut joker, press);
    }
    for line in ["race lights:000", "start"] {
        hall.ok(&mut joker, line);
    }
    hall.pass(3.0);
    hall.ok(&mut joker, "1");
    hall.pass(1.0);
    hall.ok(&mut joker, "play slide");
    assert_eq!(hall.ok(&mut teacher, "top")["games"][0]["player"], "rude");
    hall.ok(&mut teacher, "rename rude Sam");
    let answers =
        ["top", "progress", "games", "history sam", "replay 1"].map(|line| hall.ok(&mut teacher, line));
    for answer in answers.into_iter().chain([hall.export(true)]).map(|answer| answer.to_string()) {
        assert!(answer.contains("Sam") && !answer.contains("rude"), "{answer}");
    }
}

#[test]
fn a_teachers_race_waits_for_the_teacher() {
    for lines in [&["race lights host-only", "gather"][..], &["race lights host-only", "gather", "start"]] {
        let mut hall = TestHall::new();
        let (mut teacher, mut student) = (hall.teacher(), hall.arrive());
        for line in lines {
            hall.ok(&mut teacher, line);
        }
        hall.drop_connection(&teacher);
        hall.pass(300.0);
        hall.refuses(&mut student, "end", "forbidden");
        let mut back = hall.resume(&teacher);
        hall.ok(&mut back, "end");
    }
}

#[test]
fn a_notice_has_a_kind_and_the_offers_follow_the_switches() {
    let (mut hall, mut teacher) = assigned();
    let mut ada = hall.guest(&["play"]);
    for line in ["set hints off", "set bots off", "set chat off", "assign slide"] {
        hall.ok(&mut teacher, line);
    }
    let notices: Value = hall.pushes(&mut ada).into();
    assert_eq!(column(&notices, "kind"), json!(["switch", "switch", "switch", "assigned"]));
    assert_eq!(notices[3]["news"], "The teacher has assigned the 8-puzzle.");
    let help = hall.ok(&mut ada, "help");
    assert_eq!(help["offers"], json!(["move", "undo", "restart", "tell teacher", "leave"]));
    assert!(!help["message"].as_str().unwrap().contains("hint"));
}

//! What the teacher is told must be true.

use serde_json::{Value, json};

use super::room::{Guest, Room, column};

fn assigned() -> (Room, Guest) {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000000");
    (room, teacher)
}

/// The status, moves and help of the student who needs the teacher most.
fn first_entry(room: &mut Room, teacher: &mut Guest) -> Value {
    let entry = &room.ok(teacher, "progress")["players"][0];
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
        (&["play", "0", "leave", "replay 1", "play", "1 4"], json!(["solved", 2, true])),
        (&["bot random lights:000000", "bot solver lights:000", "play", "1 4"], json!(["solved", 2, false])),
    ] {
        let (mut room, mut teacher) = assigned();
        room.guest(lines);
        assert_eq!(first_entry(&mut room, &mut teacher), expected, "{lines:?}");
    }
}

#[test]
fn a_board_comes_back_however_its_owner_watches_the_bot() {
    for watch in ["look", "watch random-1", "watch 1", "watch"] {
        let (mut room, mut teacher) = assigned();
        let mut ada = room.guest(&["name ada", "play", "0 0 0", "bot takeover", "pause", watch]);
        room.pass(1.0);
        let back = room.ok(&mut ada, "stop");
        assert_eq!([&back["place"], &back["game"]["player"]], ["playing", "ada"], "{watch}");
        assert_eq!(first_entry(&mut room, &mut teacher), json!(["playing", 3, true]));
    }
}

#[test]
fn nothing_ages_in_a_pause_but_the_teachers_own_game() {
    let (mut room, mut teacher) = assigned();
    let (mut ada, dropped) = (room.guest(&["play", "0"]), room.guest(&["play", "0 0"]));
    room.drop_connection(&dropped);
    room.ok(&mut teacher, "play slide");
    room.pass(5.0);
    room.ok(&mut teacher, "set play off");
    room.pass(18.0 * 60.0);
    let paused = &room.ok(&mut ada, "look")["game"];
    assert_eq!([&paused["seconds"], &paused["frozen"]], [&json!(5.0), &json!(true)]);
    assert_eq!(room.ok(&mut teacher, "progress")["counts"]["playing"], 2);
    assert_eq!(room.ok(&mut teacher, "look")["game"]["seconds"], 1085.0);

    room.ok(&mut teacher, "set play on");
    room.pass(1.0);
    let mut back = room.resume(&dropped);
    assert_eq!(room.ok(&mut back, "look")["game"]["seconds"], 6.0);
}

#[test]
fn a_replay_of_the_assigned_board_stops_once_it_could_not_be_started() {
    for teachers_lines in
        [["assign lights:000000", "set hints off"], ["set hints off", "assign lights:000000"]]
    {
        let mut room = Room::new();
        let mut teacher = room.teacher();
        room.guest(&["play lights:000000", "0 0 1 4", "play lights:000", "0 0 1"]);
        let [mut assigned, mut other] = ["replay 1", "replay 2"].map(|line| room.guest(&[line]));
        for line in teachers_lines {
            room.ok(&mut teacher, line);
        }
        assert_eq!(
            [&room.ok(&mut assigned, "look")["place"], &room.ok(&mut other, "look")["place"]],
            ["lobby", "watching"]
        );
    }
}

#[test]
fn a_look_straight_after_a_win_has_the_winner_first() {
    let mut room = Room::new();
    let mut host = room.guest(&["name host", "race lights:000000"]);
    let mut quick = room.guest(&["name quick", "join"]);
    room.ok(&mut host, "start");
    room.pass(3.5);
    room.ok(&mut quick, "1 4");
    let race = &room.ok(&mut quick, "look")["race"];
    assert_eq!(
        (column(&race["standings"], "player"), &race["solved"]),
        (json!(["quick", "host"]), &json!(1))
    );
}

#[test]
fn a_new_name_replaces_the_old_one_everywhere() {
    let (mut room, mut teacher) = assigned();
    let mut joker = room.guest(&["name rude", "play", "1 4", "play lights 3 par 1"]);
    for press in ["0", "restart", "1", "restart", "2"] {
        room.ask(&mut joker, press);
    }
    for line in ["race lights:000", "start"] {
        room.ok(&mut joker, line);
    }
    room.pass(3.0);
    room.ok(&mut joker, "1");
    room.pass(1.0);
    room.ok(&mut joker, "play slide");
    assert_eq!(room.ok(&mut teacher, "top")["games"][0]["player"], "rude");
    room.ok(&mut teacher, "rename rude Sam");
    let answers =
        ["top", "progress", "games", "history sam", "replay 1"].map(|line| room.ok(&mut teacher, line));
    for answer in answers.into_iter().chain([room.export(true)]).map(|answer| answer.to_string()) {
        assert!(answer.contains("Sam") && !answer.contains("rude"), "{answer}");
    }
}

#[test]
fn a_teachers_race_waits_for_the_teacher() {
    for lines in [&["race lights host-only", "gather"][..], &["race lights host-only", "gather", "start"]] {
        let mut room = Room::new();
        let (mut teacher, mut student) = (room.teacher(), room.arrive());
        for line in lines {
            room.ok(&mut teacher, line);
        }
        room.drop_connection(&teacher);
        room.pass(300.0);
        room.refuses(&mut student, "end", "forbidden");
        let mut back = room.resume(&teacher);
        room.ok(&mut back, "end");
    }
}

#[test]
fn a_notice_has_a_kind_and_the_offers_follow_the_switches() {
    let (mut room, mut teacher) = assigned();
    let mut ada = room.guest(&["play"]);
    for line in ["set hints off", "set bots off", "set chat off", "assign slide"] {
        room.ok(&mut teacher, line);
    }
    let notices: Value = room.pushes(&mut ada).into();
    assert_eq!(column(&notices, "kind"), json!(["switch", "switch", "switch", "assigned"]));
    assert_eq!(notices[3]["news"], "The teacher has assigned slide 3x3.");
    let help = room.ok(&mut ada, "help");
    assert_eq!(help["offers"], json!(["move", "undo", "restart", "leave"]));
    assert!(!help["message"].as_str().unwrap().contains("hint"));
}

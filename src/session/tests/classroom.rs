use std::time::Duration;

use serde_json::json;

use super::room::{KEY, Room, column};
use crate::hall::Farewell;

#[test]
fn each_switch_stops_students_but_not_the_teacher() {
    let cases: [(&str, &[&str]); 6] = [
        ("play", &["0", "undo", "restart", "hint", "play", "again", "bot", "versus", "race lights"]),
        ("chat", &["say hi"]),
        ("hints", &["hint", "solve", "bot solver", "bot takeover solver", "versus solver", "compare"]),
        ("names", &["name Bob"]),
        ("bots", &["bot", "bot takeover", "versus", "compare"]),
        ("races", &["race lights"]),
    ];
    for (switch, line) in
        cases.into_iter().flat_map(|(switch, lines)| lines.iter().map(move |line| (switch, line)))
    {
        let mut room = Room::new();
        let (mut teacher, mut student) = (room.teacher(), room.guest(&["play lights:000000", "0"]));
        room.ok(&mut teacher, &format!("set {switch} OFF"));
        room.refuses(&mut student, line, "forbidden");
        assert_eq!(room.ok(&mut student, "look")["game"]["moves"], 1);
        for line in ["play lights:0000", "0", line, "quit"] {
            room.ok(&mut teacher, line);
        }
        let mut teacher = room.teacher();
        room.ok(&mut teacher, &format!("set {switch} on"));
        room.ok(&mut student, line);
    }
}

#[test]
fn pausing_play_stops_the_clocks_and_the_bots_in_a_race() {
    let mut room = Room::new();
    let (mut teacher, mut ada) =
        (room.teacher(), room.guest(&["race slide hard time 10", "add solver speed 1", "start"]));
    room.pass(5.0);
    let (mut bob, mut solo) = (room.guest(&["bot slide hard"]), room.guest(&["play"]));
    room.ok(&mut teacher, "set play off");
    room.pass(60.0);
    assert_eq!(room.ok(&mut bob, "look")["game"]["moves"], 0);
    for line in ["watch", "join"].iter() {
        _ = room.refuses(&mut solo, line, "forbidden")
    }
    room.ok(&mut teacher, "set play on");
    let seen = room.ok(&mut ada, "look");
    assert_eq!(
        [&seen["game"]["seconds"], &seen["race"]["seconds_left"], &seen["race"]["standings"][0]["moves"]],
        [&json!(2.0), &json!(8), &json!(2)]
    );
}

#[test]
fn a_closed_door_lets_in_only_resumes_and_the_teacher() {
    let mut room = Room::new();
    let (mut teacher, ada) = (room.teacher(), room.guest(&["name ada"]));
    room.ok(&mut teacher, "set door off");
    room.drop_connection(&ada);
    let mut stranger = room.arrive();
    for line in ["play", "who", "say hi", "watch", "name x", "1"].iter() {
        _ = room.refuses(&mut stranger, line, "forbidden")
    }
    let _inside = (room.guest(&[&format!("resume {}", ada.token), "play"]), room.teacher());
    assert_eq!(room.ok(&mut teacher, "who")["total"], 3);
    room.ok(&mut teacher, "set door on");
    room.ok(&mut stranger, "play");
}

#[test]
fn progress_shows_who_has_solved_the_assignment_and_who_is_stuck() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000000");
    let _stuck = room.guest(&["name stuck", "play", "0"]);
    room.pass(61.0);
    let _others = [
        &["name done", "play", "0 0 1 4", "again", "1 4", "again", "quit"][..],
        &["name busy", "play", "2"],
        &["name away", "play slide"],
    ]
    .map(|lines| room.guest(lines));
    let players = &room.ok(&mut teacher, "progress")["players"];
    assert_eq!(column(players, "name"), json!(["stuck", "away", "busy", "done"]));
    assert_eq!(column(players, "status"), json!(["stuck", "not-started", "playing", "solved"]));
    assert_eq!(column(players, "moves"), json!([1, 0, 1, 2]));
}

#[test]
fn starting_the_assignment_afresh_keeps_the_mark_of_help() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000000");
    let _class = [
        &["play", "solve", "play"][..],
        &["play", "solve", "play", "1 4"],
        &["play", "0 0 1 4", "play", "hint", "1 4"],
    ]
    .map(|lines| room.guest(lines));
    let players = &room.ok(&mut teacher, "progress")["players"];
    assert_eq!(
        [column(players, "moves"), column(players, "assisted")],
        [json!([0, 2, 4]), json!([true, true, false])]
    );
}

#[test]
fn only_a_first_attempt_at_an_unseeded_board_is_fresh() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights 20");
    room.guest(&[
        "play",
        "0",
        "play",
        "0",
        "play lights 20",
        "0",
        "play lights 20 seed x",
        "0",
        "play lights:0000",
        "0",
        "quit",
    ]);
    assert_eq!(
        room.stored().iter().map(|record| record.game.fresh).collect::<Vec<_>>(),
        [true, false, true, false, false]
    );
}

#[test]
fn the_teacher_mutes_renames_announces_and_kicks() {
    let mut room = Room::new();
    let (mut teacher, mut joker) = (room.teacher(), room.guest(&["name rude", "play lights 20"]));
    room.ok(&mut teacher, "mute RUDE");
    room.refuses(&mut joker, "say hi", "forbidden");
    for line in ["unmute rude", "rename rude Sam", "announce Two minutes"] {
        room.ok(&mut teacher, line);
    }
    room.refuses(&mut joker, "name rude", "forbidden");
    assert_eq!(room.ok(&mut joker, "look")["game"]["player"], "Sam");
    assert_eq!(room.pushes(&mut joker).iter().filter(|push| push["teacher"] == true).count(), 1);
    room.ok(&mut joker, "say sorry");
    room.ok(&mut teacher, "kick sam");
    assert_eq!(joker.link.bell.farewell(), Some(Farewell::Kicked));
    room.refuses(&mut teacher, &format!("resume {}", joker.token), "not-found");
}

#[test]
fn guessing_the_key_slows_down_across_connections_but_the_teacher_gets_in() {
    let mut room = Room::new();
    let mut stubborn = room.arrive();
    (0..5).for_each(|_| _ = room.refuses(&mut stubborn, "teacher guess", "forbidden"));
    room.refuses(&mut stubborn, &format!("teacher {KEY}"), "too-fast");
    for guess in ["sesam", "sesame2", "SESAME"].iter().cycle().take(100) {
        let mut guesser = room.arrive();
        room.refuses(&mut guesser, &format!("teacher {guess}"), "forbidden");
    }
    room.teacher();
    assert_eq!((room.key_waits[0], room.key_waits.last()), (Duration::ZERO, Some(&Duration::from_secs(3))));
}

#[test]
fn a_seat_is_held_for_ten_minutes_but_a_teachers_rights_are_not() {
    let mut room = Room::new();
    let ada = room.guest(&["name ada", "play lights:000000", "1"]);
    room.drop_connection(&ada);
    room.pass(599.0);
    let mut back = room.arrive();
    room.refuses(&mut back, "name ada", "name-taken");
    assert_eq!(
        room.ok(&mut back, &format!("resume {}", ada.token.to_uppercase().replace('-', " ")))["game"]["moves"],
        1
    );

    let mut third = room.guest(&[&format!("resume {}", ada.token)]);
    assert_eq!(back.link.bell.farewell(), Some(Farewell::Resumed));
    room.drop_connection(&back);
    let token = room.ok(&mut third, &format!("teacher {KEY}"))["token"].as_str().unwrap().to_owned();
    let mut fourth = room.arrive();
    room.refuses(&mut fourth, &format!("resume {}", ada.token), "not-found");
    room.ok(&mut fourth, &format!("resume {token}"));
    room.refuses(&mut fourth, "announce hi", "forbidden");

    room.drop_connection(&fourth);
    room.pass(600.0);
    crate::hall::invariants::assert_empty(&room.hall);
    assert_eq!(room.stored()[0].game.moves, 1);
}

#[test]
fn held_seats_are_bounded_and_churn_does_not_push_out_a_game() {
    let mut room = Room::with(|settings| settings.max_connections = 1);
    let ada = room.guest(&["play slide"]);
    room.pass(10.0);
    room.drop_connection(&ada);
    for round in 0..3000 {
        let passer_by = room.guest(&[["play", "ping"][round % 2]]);
        room.drop_connection(&passer_by);
    }
    assert_eq!(room.hall.members().away_count(), 3000);
    room.guest(&[&format!("resume {}", ada.token), "hint"]);
}

#[test]
fn a_takeover_counts_for_its_student_and_switching_hints_off_ends_a_comparison() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000000");
    let ada = room.guest(&["play", "bot takeover", "stop", "bot takeover solver"]);
    room.pass(2.0);
    let attempt = &room.ok(&mut teacher, "progress")["players"][0];
    assert_eq!(
        [&attempt["status"], &attempt["assisted"], &attempt["bot"]],
        [&json!("solved"), &json!(true), &json!(false)]
    );
    let stored = room.stored()[0].game.clone();
    assert_eq!((&stored.owner, stored.assisted), (room.hall.member_on(ada.link.id).unwrap().player(), true));
    let _bob = room.guest(&["compare slide"]);
    room.ok(&mut teacher, "set hints off");
    assert_eq!(room.hall.bots().len(), 0);
}

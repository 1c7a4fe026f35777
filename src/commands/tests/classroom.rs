use std::time::Duration;

use serde_json::json;

use super::harness::{KEY, TestHall, column};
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
        let mut hall = TestHall::new();
        let (mut teacher, mut student) = (hall.teacher(), hall.guest(&["play lights:000000", "0"]));
        hall.ok(&mut teacher, &format!("set {switch} OFF"));
        hall.refuses(&mut student, line, "forbidden");
        assert_eq!(hall.ok(&mut student, "look")["game"]["moves"], 1);
        for line in ["play lights:0000", "0", line, "quit"] {
            hall.ok(&mut teacher, line);
        }
        let mut teacher = hall.teacher();
        hall.ok(&mut teacher, &format!("set {switch} on"));
        hall.ok(&mut student, line);
    }
}

#[test]
fn pausing_play_stops_the_clocks_and_the_bots_in_a_race() {
    let mut hall = TestHall::new();
    let (mut teacher, mut ada) =
        (hall.teacher(), hall.guest(&["race slide hard time 10", "add solver speed 1", "start"]));
    hall.pass(5.0);
    let (mut bob, mut solo) = (hall.guest(&["bot slide hard"]), hall.guest(&["play"]));
    hall.ok(&mut teacher, "set play off");
    hall.pass(60.0);
    assert_eq!(hall.ok(&mut bob, "look")["game"]["moves"], 0);
    for line in ["watch", "join"].iter() {
        _ = hall.refuses(&mut solo, line, "forbidden")
    }
    hall.ok(&mut teacher, "set play on");
    let seen = hall.ok(&mut ada, "look");
    assert_eq!(
        [&seen["game"]["seconds"], &seen["race"]["seconds_left"], &seen["race"]["standings"][0]["moves"]],
        [&json!(2.0), &json!(8), &json!(2)]
    );
}

#[test]
fn a_closed_door_lets_in_only_resumes_and_the_teacher() {
    let mut hall = TestHall::new();
    let (mut teacher, ada) = (hall.teacher(), hall.guest(&["name ada"]));
    hall.ok(&mut teacher, "set door off");
    hall.drop_connection(&ada);
    let mut stranger = hall.arrive();
    for line in ["play", "who", "say hi", "watch", "name x", "1"].iter() {
        _ = hall.refuses(&mut stranger, line, "forbidden")
    }
    let _inside = (hall.guest(&[&format!("resume {}", ada.token), "play"]), hall.teacher());
    assert_eq!(hall.ok(&mut teacher, "who")["total"], 3);
    hall.ok(&mut teacher, "set door on");
    hall.ok(&mut stranger, "play");
}

#[test]
fn progress_shows_who_has_solved_the_assignment_and_who_is_stuck() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000000");
    let _stuck = hall.guest(&["name stuck", "play", "0"]);
    hall.pass(61.0);
    let _others = [
        &["name done", "play", "0 0 1 4", "again", "1 4", "again", "quit"][..],
        &["name busy", "play", "2"],
        &["name away", "play slide"],
    ]
    .map(|lines| hall.guest(lines));
    let players = &hall.ok(&mut teacher, "progress")["players"];
    assert_eq!(column(players, "name"), json!(["stuck", "away", "busy", "done"]));
    assert_eq!(column(players, "status"), json!(["stuck", "not-started", "playing", "solved"]));
    assert_eq!(column(players, "moves"), json!([1, 0, 1, 2]));
}

#[test]
fn starting_the_assignment_afresh_keeps_the_mark_of_help() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000000");
    let _class = [
        &["play", "solve", "play"][..],
        &["play", "solve", "play", "1 4"],
        &["play", "0 0 1 4", "play", "hint", "1 4"],
    ]
    .map(|lines| hall.guest(lines));
    let players = &hall.ok(&mut teacher, "progress")["players"];
    assert_eq!(
        [column(players, "moves"), column(players, "assisted")],
        [json!([0, 2, 4]), json!([true, true, false])]
    );
}

#[test]
fn only_a_first_attempt_at_an_unseeded_board_is_fresh() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights 20");
    hall.guest(&[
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
        hall.stored().iter().map(|record| record.game.fresh).collect::<Vec<_>>(),
        [true, false, true, false, false]
    );
}

#[test]
fn the_teacher_mutes_renames_announces_and_kicks() {
    let mut hall = TestHall::new();
    let (mut teacher, mut joker) = (hall.teacher(), hall.guest(&["name rude", "play lights 20"]));
    hall.ok(&mut teacher, "mute RUDE");
    hall.refuses(&mut joker, "say hi", "forbidden");
    for line in ["unmute rude", "rename rude Sam", "announce Two minutes"] {
        hall.ok(&mut teacher, line);
    }
    hall.refuses(&mut joker, "name rude", "forbidden");
    assert_eq!(hall.ok(&mut joker, "look")["game"]["player"], "Sam");
    assert_eq!(hall.pushes(&mut joker).iter().filter(|push| push["teacher"] == true).count(), 1);
    hall.ok(&mut joker, "say sorry");
    hall.ok(&mut teacher, "kick sam");
    assert_eq!(joker.link.wakeup.farewell(), Some(Farewell::Kicked));
    hall.refuses(&mut teacher, &format!("resume {}", joker.token), "not-found");
}

#[test]
fn guessing_the_key_slows_down_across_connections_but_the_teacher_gets_in() {
    let mut hall = TestHall::new();
    let mut stubborn = hall.arrive();
    (0..5).for_each(|_| _ = hall.refuses(&mut stubborn, "teacher guess", "forbidden"));
    hall.refuses(&mut stubborn, &format!("teacher {KEY}"), "too-fast");
    for guess in ["sesam", "sesame2", "SESAME"].iter().cycle().take(100) {
        let mut guesser = hall.arrive();
        hall.refuses(&mut guesser, &format!("teacher {guess}"), "forbidden");
    }
    hall.teacher();
    assert_eq!((hall.key_waits[0], hall.key_waits.last()), (Duration::ZERO, Some(&Duration::from_secs(3))));
}

#[test]
fn a_seat_is_held_for_ten_minutes_but_a_teachers_rights_are_not() {
    let mut hall = TestHall::new();
    let ada = hall.guest(&["name ada", "play lights:000000", "1"]);
    hall.drop_connection(&ada);
    hall.pass(599.0);
    let mut back = hall.arrive();
    hall.refuses(&mut back, "name ada", "name-taken");
    assert_eq!(
        hall.ok(&mut back, &format!("resume {}", ada.token.to_uppercase().replace('-', " ")))["game"]["moves"],
        1
    );

    let mut third = hall.guest(&[&format!("resume {}", ada.token)]);
    assert_eq!(back.link.wakeup.farewell(), Some(Farewell::Resumed));
    hall.drop_connection(&back);
    let token = hall.ok(&mut third, &format!("teacher {KEY}"))["token"].as_str().unwrap().to_owned();
    let mut fourth = hall.arrive();
    hall.refuses(&mut fourth, &format!("resume {}", ada.token), "not-found");
    hall.ok(&mut fourth, &format!("resume {token}"));
    hall.refuses(&mut fourth, "announce hi", "forbidden");

    hall.drop_connection(&fourth);
    hall.pass(600.0);
    crate::hall::invariants::assert_empty(&hall.core);
    assert_eq!(hall.stored()[0].game.moves, 1);
}

#[test]
fn held_seats_are_bounded_and_churn_does_not_push_out_a_game() {
    let mut hall = TestHall::with(|settings| settings.max_connections = 1);
    let ada = hall.guest(&["play slide"]);
    hall.pass(10.0);
    hall.drop_connection(&ada);
    for round in 0..3000 {
        let passer_by = hall.guest(&[["play", "ping"][round % 2]]);
        hall.drop_connection(&passer_by);
    }
    assert_eq!(hall.core.people().members.away_count(), 3000);
    hall.guest(&[&format!("resume {}", ada.token), "hint"]);
}

#[test]
fn a_takeover_counts_for_its_student_and_switching_hints_off_ends_a_comparison() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000000");
    let ada = hall.guest(&["play", "bot takeover", "stop", "bot takeover solver"]);
    hall.pass(2.0);
    let attempt = &hall.ok(&mut teacher, "progress")["players"][0];
    assert_eq!(
        [&attempt["status"], &attempt["assisted"], &attempt["bot"]],
        [&json!("solved"), &json!(true), &json!(false)]
    );
    let stored = hall.stored()[0].game.clone();
    assert_eq!(
        (&stored.owner, stored.assisted),
        (hall.core.people().member_on(ada.link.id).unwrap().player(), true)
    );
    let _bob = hall.guest(&["compare slide"]);
    hall.ok(&mut teacher, "set hints off");
    assert_eq!(hall.main().bots.len(), 0);
}

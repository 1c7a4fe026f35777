//! Logging in, and what a teacher can do to one student.

use std::time::Duration;

use serde_json::json;

use super::harness::{TestHall, column};
use crate::hall::Farewell;

fn class() -> (TestHall, Vec<String>) {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Ada Byron\nBob Stone");
    (hall, logins)
}

#[test]
fn a_guest_who_logs_in_keeps_what_they_have_done() {
    let (mut hall, logins) = class();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000 + lights:000000 as Lab");
    let mut ada = hall.guest(&["play", "1", "play", "1"]);
    let welcome = hall.ok(&mut ada, &logins[0].to_uppercase());
    assert_eq!([&welcome["name"], &welcome["game"]["moves"]], [&json!("Ada-Byron"), &json!(1)]);
    hall.ok(&mut ada, "4");
    assert_eq!(column(&hall.export(false), "player"), json!(["Ada-Byron", "Ada-Byron"]));
    assert_eq!(column(&hall.save().report(Some("lab")), "at_par"), json!([2, 0]));
}

#[test]
fn a_code_brings_the_waiting_game_through_a_closed_door_on_any_device() {
    let (mut hall, logins) = class();
    let mut teacher = hall.teacher();
    let mut phone = hall.guest(&[&logins[0], "play lights:000000", "1"]);
    let phones_token = hall.ok(&mut phone, "token")["token"].clone();
    let mut laptop = hall.guest(&["play slide"]);
    assert_eq!(hall.ok(&mut laptop, &logins[0])["game"]["current"], "lights:111000");
    assert_eq!(phone.link.wakeup.farewell(), Some(Farewell::Resumed));
    hall.refuses(&mut teacher, &format!("resume {}", phones_token.as_str().unwrap()), "not-found");

    hall.ok(&mut teacher, "set door off");
    hall.restart(0);
    let mut third = hall.arrive();
    assert_eq!(hall.ok(&mut third, &logins[0].replace("login", "resume"))["game"]["moves"], 1);
    hall.guest(&[&logins[1], "play"]);
}

#[test]
fn the_next_student_at_a_terminal_takes_over_nothing() {
    let (mut hall, logins) = class();
    let mut terminal = hall.guest(&[&logins[0], "play lights:000", "1", "play lights:000000", "1"]);
    assert_eq!(hall.ok(&mut terminal, &logins[1])["place"], "lobby");
    assert_eq!(hall.ok(&mut terminal, "history")["total"], 0);
    assert_eq!(hall.ok(&mut terminal, &logins[0])["game"]["moves"], 1);
}

#[test]
fn no_guest_can_have_a_students_name() {
    let mut hall = TestHall::new();
    let mut early = hall.guest(&["name Ada-Byron"]);
    let logins = hall.enrol("Ada Byron");
    assert_eq!(hall.ok(&mut early, "look")["name"], "Ada-Byron-2");
    hall.refuses(&mut early, "name \u{410}da Byron", "name-taken");
    let mut ada = hall.guest(&[&logins[0]]);
    hall.refuses(&mut ada, "name Bob", "forbidden");
    hall.restart(0);
    hall.guest(&["name login"]);
    let mut later = hall.arrive();
    hall.refuses(&mut later, "name ada-byron", "name-taken");
}

#[test]
fn a_muted_student_who_logs_out_stays_muted_across_a_restart_and_the_next_to_log_in_is_not() {
    let (mut hall, logins) = class();
    let mut guest = hall.guest(&[&logins[0]]);
    hall.teacher_who(&["mute ada byron"]);
    guest.token = hall.ok(&mut guest, "logout")["token"].as_str().unwrap().into();
    hall.restart(5);
    let mut guest = hall.resume(&guest);
    hall.refuses(&mut guest, "say hi", "forbidden");
    hall.ok(&mut guest, &logins[1]);
    hall.ok(&mut guest, "say hi");
}

#[test]
fn a_mute_a_kick_and_a_new_name_outlast_logging_in_again() {
    let (mut hall, logins) = class();
    let mut teacher = hall.teacher();
    let mut ada = hall.guest(&[&logins[0], "play lights:000", "1"]);
    hall.ok(&mut teacher, "mute ada byron");
    hall.ok(&mut ada, "quit");
    hall.ok(&mut teacher, "rename Ada-Byron Addie");
    let mut ada = hall.guest(&[&logins[0]]);
    hall.refuses(&mut ada, "say hi", "forbidden");
    assert_eq!(column(&hall.ok(&mut ada, "history")["games"], "player"), json!(["Addie"]));

    hall.ok(&mut teacher, "kick addie");
    hall.restart(7 * 24 * 3600);
    let (mut teacher, mut ada) = (hall.teacher(), hall.arrive());
    hall.refuses(&mut ada, &logins[0], "forbidden");
    hall.refuses(&mut ada, "token addie", "forbidden");
    let reply = hall.ok(&mut teacher, "token addie");
    assert!(reply["token"].is_null());
    hall.refuses(&mut ada, &logins[0], "not-found");
    assert_eq!(
        hall.ok(&mut ada, &format!("login {}", reply["new_token"].as_str().unwrap()))["name"],
        "Addie"
    );
    hall.ok(&mut ada, "say a new week");
}

#[test]
fn a_guest_who_lost_their_token_gets_another_and_teachers_leave_each_other_alone() {
    let mut hall = TestHall::new();
    let (mut teacher, mut other, lost) = (hall.teacher(), hall.teacher(), hall.guest(&["name lost", "play"]));
    hall.ok(&mut other, "name Grace");
    hall.drop_connection(&lost);
    assert_eq!(
        column(&hall.ok(&mut teacher, "who all")["players"], "status"),
        json!(["lobby", "lobby", "away"])
    );
    let token = hall.ok(&mut teacher, "token lost")["new_token"].clone();
    let mut back = hall.arrive();
    hall.refuses(&mut back, "who all", "forbidden");
    hall.refuses(&mut back, &format!("resume {}", lost.token), "not-found");
    assert_eq!(hall.ok(&mut back, &format!("resume {}", token.as_str().unwrap()))["place"], "playing");
    for line in ["kick grace", "mute grace", "rename grace x", "token grace"] {
        hall.refuses(&mut teacher, line, "forbidden");
    }
}

#[test]
fn guessing_codes_slows_down_but_locks_nobody_out() {
    let (mut hall, logins) = class();
    let mut stubborn = hall.arrive();
    for command in ["login", "resume", "login", "resume", "login"] {
        hall.refuses(&mut stubborn, &format!("{command} aaaa-aaaa-aaaa"), "not-found");
    }
    hall.refuses(&mut stubborn, &logins[0], "too-fast");
    for _ in 0..100 {
        let mut guesser = hall.arrive();
        hall.refuses(&mut guesser, "login bbbb-bbbb-bbbb", "not-found");
    }
    hall.guest(&[&logins[0]]);
    hall.teacher();
    assert!(hall.key_waits.ends_with(&[Duration::from_secs(3), Duration::ZERO]));
}

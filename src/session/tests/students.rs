//! Logging in, and what a teacher can do to one student.

use std::time::Duration;

use serde_json::json;

use super::room::{Room, column};
use crate::hall::Farewell;

fn class() -> (Room, Vec<String>) {
    let mut room = Room::new();
    let logins = room.enrol("Ada Byron\nBob Stone");
    (room, logins)
}

#[test]
fn a_guest_who_logs_in_keeps_what_they_have_done() {
    let (mut room, logins) = class();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000 + lights:000000 as Lab");
    let mut ada = room.guest(&["play", "1", "play", "1"]);
    let welcome = room.ok(&mut ada, &logins[0].to_uppercase());
    assert_eq!([&welcome["name"], &welcome["game"]["moves"]], [&json!("Ada-Byron"), &json!(1)]);
    room.ok(&mut ada, "4");
    assert_eq!(column(&room.export(false), "player"), json!(["Ada-Byron", "Ada-Byron"]));
    assert_eq!(column(&room.save().report(Some("lab")), "at_par"), json!([2, 0]));
}

#[test]
fn a_code_brings_the_waiting_game_through_a_closed_door_on_any_device() {
    let (mut room, logins) = class();
    let mut teacher = room.teacher();
    let mut phone = room.guest(&[&logins[0], "play lights:000000", "1"]);
    let phones_token = room.ok(&mut phone, "token")["token"].clone();
    let mut laptop = room.guest(&["play slide"]);
    assert_eq!(room.ok(&mut laptop, &logins[0])["game"]["current"], "lights:111000");
    assert_eq!(phone.link.bell.farewell(), Some(Farewell::Resumed));
    room.refuses(&mut teacher, &format!("resume {}", phones_token.as_str().unwrap()), "not-found");

    room.ok(&mut teacher, "set door off");
    room.restart(0);
    let mut third = room.arrive();
    assert_eq!(room.ok(&mut third, &logins[0].replace("login", "resume"))["game"]["moves"], 1);
    room.guest(&[&logins[1], "play"]);
}

#[test]
fn the_next_student_at_a_terminal_takes_over_nothing() {
    let (mut room, logins) = class();
    let mut terminal = room.guest(&[&logins[0], "play lights:000", "1", "play lights:000000", "1"]);
    assert_eq!(room.ok(&mut terminal, &logins[1])["place"], "lobby");
    assert_eq!(room.ok(&mut terminal, "history")["total"], 0);
    assert_eq!(room.ok(&mut terminal, &logins[0])["game"]["moves"], 1);
}

#[test]
fn no_guest_can_have_a_students_name() {
    let mut room = Room::new();
    let mut early = room.guest(&["name Ada-Byron"]);
    let logins = room.enrol("Ada Byron");
    assert_eq!(room.ok(&mut early, "look")["name"], "Ada-Byron-2");
    room.refuses(&mut early, "name \u{410}da Byron", "name-taken");
    let mut ada = room.guest(&[&logins[0]]);
    room.refuses(&mut ada, "name Bob", "forbidden");
    room.restart(0);
    room.guest(&["name login"]);
    let mut later = room.arrive();
    room.refuses(&mut later, "name ada-byron", "name-taken");
}

#[test]
fn a_mute_a_kick_and_a_new_name_outlast_logging_in_again() {
    let (mut room, logins) = class();
    let mut teacher = room.teacher();
    let mut ada = room.guest(&[&logins[0], "play lights:000", "1"]);
    room.ok(&mut teacher, "mute ada byron");
    room.ok(&mut ada, "quit");
    room.ok(&mut teacher, "rename Ada-Byron Addie");
    let mut ada = room.guest(&[&logins[0]]);
    room.refuses(&mut ada, "say hi", "forbidden");
    assert_eq!(column(&room.ok(&mut ada, "history")["games"], "player"), json!(["Addie"]));

    room.ok(&mut teacher, "kick addie");
    room.restart(7 * 24 * 3600);
    let (mut teacher, mut ada) = (room.teacher(), room.arrive());
    room.refuses(&mut ada, &logins[0], "forbidden");
    room.refuses(&mut ada, "token addie", "forbidden");
    let reply = room.ok(&mut teacher, "token addie");
    assert!(reply["token"].is_null());
    room.refuses(&mut ada, &logins[0], "not-found");
    assert_eq!(
        room.ok(&mut ada, &format!("login {}", reply["new_token"].as_str().unwrap()))["name"],
        "Addie"
    );
    room.ok(&mut ada, "say a new week");
}

#[test]
fn a_guest_who_lost_their_token_gets_another_and_teachers_leave_each_other_alone() {
    let mut room = Room::new();
    let (mut teacher, mut other, lost) = (room.teacher(), room.teacher(), room.guest(&["name lost", "play"]));
    room.ok(&mut other, "name Grace");
    room.drop_connection(&lost);
    assert_eq!(
        column(&room.ok(&mut teacher, "who all")["players"], "status"),
        json!(["lobby", "lobby", "away"])
    );
    let token = room.ok(&mut teacher, "token lost")["new_token"].clone();
    let mut back = room.arrive();
    room.refuses(&mut back, "who all", "forbidden");
    room.refuses(&mut back, &format!("resume {}", lost.token), "not-found");
    assert_eq!(room.ok(&mut back, &format!("resume {}", token.as_str().unwrap()))["place"], "playing");
    for line in ["kick grace", "mute grace", "rename grace x", "token grace"] {
        room.refuses(&mut teacher, line, "forbidden");
    }
}

#[test]
fn guessing_codes_slows_down_but_locks_nobody_out() {
    let (mut room, logins) = class();
    let mut stubborn = room.arrive();
    for command in ["login", "resume", "login", "resume", "login"] {
        room.refuses(&mut stubborn, &format!("{command} aaaa-aaaa-aaaa"), "not-found");
    }
    room.refuses(&mut stubborn, &logins[0], "too-fast");
    for _ in 0..100 {
        let mut guesser = room.arrive();
        room.refuses(&mut guesser, "login bbbb-bbbb-bbbb", "not-found");
    }
    room.guest(&[&logins[0]]);
    room.teacher();
    assert!(room.key_waits.ends_with(&[Duration::from_secs(3), Duration::ZERO]));
}

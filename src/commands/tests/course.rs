//! A term's changes: catching up, dropping, logging out, and figures that must stay true.

use serde_json::{Value, json};

use super::harness::{Guest, KEY, TestHall, column};
use crate::{store::IntakeOptions, view::View};

fn progress(hall: &mut TestHall, teacher: &mut Guest, field: &str) -> Value {
    column(&hall.ok(teacher, "progress")["players"], field)
}

#[test]
fn an_open_assignment_can_be_played_in_any_room_until_it_is_closed_or_deleted() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Ada");
    let mut teacher =
        hall.teacher_who(&["assign lights:000 + lights 4 par 2 each", "assign slide as Lab 2", "room B"]);
    let mut ada = hall.guest(&[&logins[0], "play lab 2", "room b"]);
    hall.refuses(&mut ada, "play Lab 2", "forbidden");
    hall.refuses(&mut ada, "assignments open 1", "forbidden");
    hall.refuses(&mut teacher, "assignments title 1 LAB 2", "name-taken");
    hall.refuses(&mut teacher, "assignments title 1 slide", "bad-argument");
    hall.ok(&mut teacher, "assignments title 1 Lab 1");
    hall.ok(&mut teacher, "assignments open 1");
    assert_eq!(column(&hall.ok(&mut teacher, "assignments")["assignments"], "open"), json!([true, false]));
    assert_eq!(column(&hall.ok(&mut ada, "assignments")["assignments"], "title"), json!(["Lab 1"]));
    hall.ok(&mut ada, "play lab 1");
    hall.win(&mut ada);
    hall.restart(7200);
    let mut ada = hall.guest(&[&logins[0], "play Lab 1"]);
    for time in [1_800_000_000, 1_800_009_999] {
        hall.set_unix_time(time);
        hall.win(&mut ada);
        hall.ok(&mut ada, "again");
    }
    let report = hall.save().report(Some("Lab 1"));
    assert_eq!(
        [&report[0]["solved"], &report[0]["finished_at"]],
        [&json!(2), &json!("2027-01-15T08:00:00Z")]
    );

    let mut teacher = hall.teacher_who(&["assignments close 1", "assign Lab 2", "assignments delete 2"]);
    hall.refuses(&mut ada, "again", "forbidden");
    hall.ok(&mut teacher, "progress");
    hall.ok(&mut teacher, "assignments delete 2");
    hall.refuses(&mut teacher, "progress", "not-now");
    hall.restart(0);
    let mut teacher = hall.teacher_who(&["assign lights"]);
    assert_eq!(column(&hall.ok(&mut teacher, "assignments")["assignments"], "id"), json!([1, 3]));
}

#[test]
fn a_dead_end_is_done_once_it_has_been_dealt() {
    for puzzles in ["lights:01111 + lights:000", "lights:000 + lights:01111"] {
        let mut hall = TestHall::new();
        let mut teacher = hall.teacher_who(&[&format!("assign {puzzles} as Lab")]);
        let mut ada = hall.arrive();
        for _ in 0..2 {
            if hall.ok(&mut ada, "play")["game"]["solvable"] == true {
                hall.win(&mut ada);
            }
        }
        assert_eq!(hall.ok(&mut ada, "play")["game"]["start"], "lights:000");
        assert_eq!(
            ["status", "solved"].map(|field| progress(&mut hall, &mut teacher, field)),
            [json!(["solved"]), json!([1])]
        );
        assert!(hall.save().report(Some("Lab"))[0]["finished_at"].is_string());
    }
}

#[test]
fn users_words_are_never_taken_for_ours() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    let news = hall.ok(&mut teacher, "assign lights:000 as Prototype one")["news"].clone();
    assert_eq!(news, "Assigned Prototype one: lights:000, par 1.");
    let mut ada = hall.guest(&["name Prototype"]);
    assert!(hall.ok(&mut teacher, "rename Prototype Type")["news"].is_null());
    for line in ["slide seed puzzlehall", "8 puzzle seed x easy", "slide seed 7 3 x 3", "lights on seed on"] {
        hall.ok(&mut ada, &format!("play {line}"));
    }
    for title in ["name", "Name (solved)", "ID"] {
        hall.ok(&mut teacher, &format!("assign lights:000 as {title}"));
    }
    hall.ok(&mut ada, "play");
    let row = hall.save().report(None)[0].clone();
    assert_eq!(["name (solved) (solved)", "Name (solved)", "ID (solved)"].map(|column| &row[column]), [0; 3]);
}

#[test]
fn a_student_who_drops_loses_the_code_and_gets_it_back_with_the_records() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("name,section\nAda,A\nBob,A\nCy,B");
    let mut teacher = hall.teacher_who(&["assign lights:000 as Lab"]);
    let bob = hall.guest(&[&logins[1], "play", "1"]);
    let options = IntakeOptions { drop_missing: true, section: Some("a".into()), ..IntakeOptions::default() };
    hall.enrol_with("name,section\nAda,A", &options);
    assert!(bob.link.wakeup.farewell().is_some());
    hall.refuses(&mut teacher, &logins[1], "forbidden");
    assert_eq!(progress(&mut hall, &mut teacher, "name"), json!(["Ada", "Cy"]));
    assert_eq!(column(&hall.save().report(None), "name"), json!(["Ada", "Cy"]));
    hall.enrol("name,section\nBob,A");
    hall.guest(&[&logins[1]]);
    assert_eq!(column(&hall.save().report(None), "Lab"), json!([0, 1, 0]));
}

#[test]
fn a_short_visit_counts_and_so_does_each_day_of_a_long_one() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Brief\nLong\nAway");
    hall.guest(&[&logins[0], "play lights:000", "1", "quit"]);
    hall.guest(&[&logins[1]]);
    let away = hall.guest(&[&logins[2]]);
    hall.drop_connection(&away);
    for time in (0..=24 * 3600).step_by(300) {
        hall.set_unix_time(time);
        hall.save();
    }
    let days = column(&hall.save().report(None), "days");
    assert_eq!([0, 1, 2].map(|row| days[row].as_array().unwrap().len()), [1, 2, 1]);
}

#[test]
fn gathering_makes_nobody_stuck() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher_who(&["assign lights:000 + lights:000000"]);
    hall.guest(&["name idle", "play"]);
    hall.pass(61.0);
    let mut working = hall.guest(&["name working", "play", "0"]);
    hall.guest(&["name between", "play", "1"]);
    for line in ["race slide host-only", "gather", "start"] {
        hall.ok(&mut teacher, line);
    }
    hall.pass(90.0);
    hall.ok(&mut teacher, "end");
    assert_eq!(progress(&mut hall, &mut teacher, "status"), json!(["stuck", "playing", "playing"]));
    hall.ok(&mut working, "play");
    hall.ok(&mut working, "leave");
    assert_eq!(progress(&mut hall, &mut teacher, "status"), json!(["stuck", "stuck", "playing"]));
}

#[test]
fn the_figures_have_each_person_once_and_no_kicked_guest() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Ada");
    hall.teacher_who(&["assign lights:000 as Lab"]);
    hall.guest(&[&logins[0]]);
    hall.guest(&["name rude", "play", "1"]);
    hall.guest(&["name Grace", "play", "1"]);
    hall.restart(0);
    hall.guest(&["name grace", "play", "0"]);
    let mut teacher = hall.teacher_who(&["kick rude", "kick ada", "rename rude Sam"]);
    assert_eq!(
        ["name", "status", "whereabouts"].map(|field| progress(&mut hall, &mut teacher, field)),
        [json!(["grace", "Ada"]), json!(["solved", "not-started"]), json!(["here", "kicked"])]
    );
    assert_eq!(hall.ok(&mut teacher, "who all")["total"], 3);
    let report = hall.save().report(None);
    assert_eq!(
        [column(&report, "player"), column(&report, "Lab")],
        [json!(["Ada", "Sam", "Grace"]), json!([0, 1, 1])]
    );
    hall.guest(&["name Sam"]);
}

#[test]
fn watching_a_classmates_solver_is_help_and_nobody_is_shown_one_unasked() {
    for start in [&["bot solver speed 0.1 lights:000000"][..], &["play", "bot takeover solver speed 0.1"]] {
        let mut hall = TestHall::new();
        let mut teacher = hall.teacher_who(&["assign lights:000000"]);
        let mut class = ["watch", "watch all", "ping"].map(|line| hall.guest(&[line]));
        hall.guest(start);
        hall.refuses(&mut class[2], "watch solver-1", "counts-as-help");
        hall.ok(&mut class[2], "watch solver-1 anyway");
        hall.pass(1.0);
        assert!(hall.notices(&mut class[2]).contains(&"helped".into()));
        for student in &mut class {
            assert!(hall.ok(student, "look").to_string().contains("solver-1") == (student.link.id.0 == 4));
            hall.ok(student, "play");
            hall.win(student);
        }
        assert_eq!(progress(&mut hall, &mut teacher, "assisted"), json!([true, false, false, true]));
    }
}

#[test]
fn secrets_are_refused_alike_whether_or_not_they_are_live() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Ada");
    let mut guest = hall.arrive();
    let own = guest.token.clone();
    let refusals = [&logins[0], "login k7mp-x3qa-9fwd", &own]
        .map(|text| hall.refuses(&mut guest, &format!("say {text}"), "bad-argument"));
    assert!(refusals.iter().all(|refusal| *refusal == refusals[0]));
    hall.refuses(&mut guest, "name k7mp x3qa 9fwd", "bad-argument");
    hall.ok(&mut guest, &format!("say {KEY}"));
    let mut teacher = hall.teacher();
    for command in ["say teacher", "announce", "name", "rename Ada", "room", "assign lights as"] {
        hall.refuses(&mut teacher, &format!("{command} {KEY}"), "bad-argument");
    }
}

#[test]
fn logging_out_voids_the_token_and_keeps_a_students_game() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Ada");
    let mut ada = hall.guest(&[&logins[0], "play lights:000000", "1"]);
    let before = hall.ok(&mut ada, "token");
    let after = hall.ok(&mut ada, "logout");
    assert!(after["name"] != "Ada" && after["token"] != before["token"] && after["place"] == "lobby");
    hall.refuses(&mut ada, &format!("resume {}", before["token"].as_str().unwrap()), "not-found");
    assert_eq!(hall.ok(&mut ada, &logins[0])["game"]["moves"], 1);
    let mut teacher = hall.teacher_who(&["name Grace", "logout"]);
    hall.refuses(&mut teacher, "set chat off", "forbidden");
    hall.guest(&["name Grace"]);
}

#[test]
fn a_teacher_names_a_student_by_id_or_without_accents() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("name,id\n\"O'Brien, Zoë\",007\nRené Roy,8\nRenè Roy,9");
    hall.guest(&[&logins[0], "play"]);
    let mut teacher = hall.teacher();
    for line in [
        "mute 007",
        "unmute zoe obrien",
        "watch 007",
        "project Zoe-OBrien",
        "history 007",
        "token 9",
        "rename 8 Ren",
    ] {
        hall.ok(&mut teacher, line);
    }
    assert!(
        hall.refuses(&mut teacher, "kick rene roy", "bad-argument")["message"]
            .as_str()
            .unwrap()
            .contains("(9)")
    );
    let mut guest = hall.arrive();
    hall.refuses(&mut guest, "watch 007", "not-found");
}

#[test]
fn a_bot_takes_as_many_steps_as_are_asked_for() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["bot random speed 0.01 slide hard", "step 7"]);
    hall.pass(1.0);
    assert_eq!(hall.ok(&mut ada, "look")["game"]["moves"], 7);
    hall.refuses(&mut ada, "step 0", "bad-argument");
}

#[test]
fn those_who_need_help_are_on_the_last_screen_of_progress() {
    let mut hall = TestHall::new();
    let list: String = (0..120).map(|number| format!("Student {number},S{}\n", number % 6)).collect();
    let logins = hall.enrol(&format!("name,section\n{list}"));
    let mut teacher = hall.teacher_who(&["assign lights:000"]);
    hall.guest(&[&logins[77], "play", "leave"]);
    for login in &logins[..40] {
        hall.guest(&[login, "play", "1"]);
    }
    teacher.view = View::Plain(Default::default());
    let shown = hall.send(&mut teacher, "progress");
    assert!(shown.lines().rev().take(5).any(|line| line.contains("stuck here: Student-77")), "{shown}");
}

#[test]
fn going_on_to_another_assignment_leaves_nobody_stuck_on_the_first() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher_who(&["assign lights 7 as Lab 1"]);
    let mut ada = hall.guest(&["play"]);
    hall.ok(&mut teacher, "assign slide as Lab 2");
    hall.ok(&mut ada, "play");
    hall.ok(&mut teacher, "assign Lab 1");
    assert_eq!(hall.ok(&mut teacher, "progress")["counts"]["stuck"], 0);
}

//! A lesson across a stop or a crash, through the real tables.

use serde_json::json;

use super::harness::{TestHall, column};
use crate::hall::saving;

#[test]
fn a_game_has_one_row_whatever_happens_to_the_server() {
    let mut hall = TestHall::new();
    let ada = hall.guest(&["name ada", "play lights:000000", "1"]);
    let statuses = |hall: &mut TestHall| [false, true].map(|all| column(&hall.export(all), "status"));
    assert_eq!(statuses(&mut hall), [json!([]), json!(["playing"])]);
    hall.restart(0);
    assert_eq!(statuses(&mut hall), [json!([]), json!(["playing"])]);
    saving::close(&mut hall.core);
    hall.restart(0);
    assert_eq!(statuses(&mut hall), [json!(["abandoned"]), json!(["abandoned"])]);
    let mut ada = hall.resume(&ada);
    assert_eq!(statuses(&mut hall), [json!([]), json!(["playing"])]);
    assert_eq!(hall.ok(&mut ada, "4")["game"]["id"], 1);
    assert_eq!(statuses(&mut hall), [json!(["solved"]), json!(["solved"])]);
}

#[test]
fn after_an_hour_a_new_lesson_starts_and_the_old_games_are_abandoned() {
    for (later, goes_on) in [(3600, true), (3601, false)] {
        let mut hall = TestHall::new();
        let mut teacher = hall.teacher();
        hall.ok(&mut teacher, "set chat off");
        let ada = hall.guest(&["play lights:000000", "1"]);
        hall.guest(&["play slide"]);
        hall.pass(7.0);
        hall.restart(later);
        let mut back = hall.arrive();
        assert_eq!(hall.ask(&mut back, &format!("resume {}", ada.token))["type"] == "ok", goes_on);
        assert_eq!(hall.ask(&mut back, "say hi")["type"] == "error", goes_on);
        assert_eq!(column(&hall.export(false), "seconds"), if goes_on { json!([]) } else { json!([7.0]) });
    }
}

#[test]
fn a_restored_name_goes_to_whoever_asks_and_the_token_still_brings_the_game() {
    let mut hall = TestHall::new();
    let [ada, bob] = ["name ada", "name bob"].map(|line| hall.guest(&[line, "play lights:000000", "1"]));
    hall.restart(0);
    let (stranger, mut bob_again) = (hall.guest(&["name Ada"]), hall.guest(&["name bob"]));
    hall.restart(0);
    let (_stranger, mut ada) = (hall.resume(&stranger), hall.resume(&ada));
    let seen = hall.ok(&mut ada, "look");
    assert_eq!([&seen["name"], &seen["game"]["moves"]], [&json!("ada-2"), &json!(1)]);
    bob_again = hall.resume(&bob_again);
    assert_eq!(hall.ok(&mut bob_again, &format!("resume {}", bob.token))["game"]["player"], "bob");
}

#[test]
fn the_time_to_resume_runs_only_while_the_server_is_up() {
    let mut hall = TestHall::new();
    let (early, late) = (hall.guest(&["name early"]), hall.guest(&["name late"]));
    hall.drop_connection(&early);
    hall.pass(500.0);
    hall.restart(3000);
    hall.pass(101.0);
    let mut back = hall.resume(&late);
    hall.refuses(&mut back, &format!("resume {}", early.token), "not-found");
}

#[test]
fn a_race_that_a_crash_cut_off_is_stored_as_it_stood() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    let [mut near, mut done, _still] =
        ["name near", "name done", "name still"].map(|line| hall.guest(&[line]));
    for line in ["race lights:000000 host-only", "gather", "start"] {
        hall.ok(&mut teacher, line);
    }
    hall.pass(4.0);
    hall.ok(&mut near, "1");
    hall.ok(&mut done, "1 4");
    hall.pass(0.25);
    hall.restart(0);
    let all = hall.export(true);
    assert_eq!(
        ["player", "status", "place"].map(|field| column(&all, field)),
        [json!(["near", "done", "still"]), json!(["abandoned", "solved", "abandoned"]), json!([2, 1, 3])]
    );
    assert_eq!(column(&hall.export(false), "player"), json!(["near", "done"]));
    let (mut near, mut teacher) = (hall.resume(&near), hall.resume(&teacher));
    assert_eq!(hall.ok(&mut near, "look")["races"], json!([]));
    hall.refuses(&mut teacher, "progress", "forbidden");
}

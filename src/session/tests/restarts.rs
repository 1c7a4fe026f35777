//! A lesson across a stop or a crash, through the real tables.

use serde_json::json;

use super::room::{Room, column};

#[test]
fn a_game_has_one_row_whatever_happens_to_the_server() {
    let mut room = Room::new();
    let ada = room.guest(&["name ada", "play lights:000000", "1"]);
    let statuses = |room: &mut Room| [false, true].map(|all| column(&room.export(all), "status"));
    assert_eq!(statuses(&mut room), [json!([]), json!(["playing"])]);
    room.restart(0);
    assert_eq!(statuses(&mut room), [json!([]), json!(["playing"])]);
    room.hall.close();
    room.restart(0);
    assert_eq!(statuses(&mut room), [json!(["abandoned"]), json!(["abandoned"])]);
    let mut ada = room.resume(&ada);
    assert_eq!(statuses(&mut room), [json!([]), json!(["playing"])]);
    assert_eq!(room.ok(&mut ada, "4")["game"]["id"], 1);
    assert_eq!(statuses(&mut room), [json!(["solved"]), json!(["solved"])]);
}

#[test]
fn after_an_hour_a_new_lesson_starts_and_the_old_games_are_abandoned() {
    for (later, goes_on) in [(3600, true), (3601, false)] {
        let mut room = Room::new();
        let mut teacher = room.teacher();
        room.ok(&mut teacher, "set chat off");
        let ada = room.guest(&["play lights:000000", "1"]);
        room.guest(&["play slide"]);
        room.pass(7.0);
        room.restart(later);
        let mut back = room.arrive();
        assert_eq!(room.ask(&mut back, &format!("resume {}", ada.token))["type"] == "ok", goes_on);
        assert_eq!(room.ask(&mut back, "say hi")["type"] == "error", goes_on);
        assert_eq!(column(&room.export(false), "seconds"), if goes_on { json!([]) } else { json!([7.0]) });
    }
}

#[test]
fn a_restored_name_goes_to_whoever_asks_and_the_token_still_brings_the_game() {
    let mut room = Room::new();
    let [ada, bob] = ["name ada", "name bob"].map(|line| room.guest(&[line, "play lights:000000", "1"]));
    room.restart(0);
    let (stranger, mut bob_again) = (room.guest(&["name Ada"]), room.guest(&["name bob"]));
    room.restart(0);
    let (_stranger, mut ada) = (room.resume(&stranger), room.resume(&ada));
    let seen = room.ok(&mut ada, "look");
    assert_eq!([&seen["name"], &seen["game"]["moves"]], [&json!("ada-2"), &json!(1)]);
    bob_again = room.resume(&bob_again);
    assert_eq!(room.ok(&mut bob_again, &format!("resume {}", bob.token))["game"]["player"], "bob");
}

#[test]
fn the_time_to_resume_runs_only_while_the_server_is_up() {
    let mut room = Room::new();
    let (early, late) = (room.guest(&["name early"]), room.guest(&["name late"]));
    room.drop_connection(&early);
    room.pass(500.0);
    room.restart(3000);
    room.pass(101.0);
    let mut back = room.resume(&late);
    room.refuses(&mut back, &format!("resume {}", early.token), "not-found");
}

#[test]
fn a_race_that_a_crash_cut_off_is_stored_as_it_stood() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    let [mut near, mut done, _still] =
        ["name near", "name done", "name still"].map(|line| room.guest(&[line]));
    for line in ["race lights:000000 host-only", "gather", "start"] {
        room.ok(&mut teacher, line);
    }
    room.pass(4.0);
    room.ok(&mut near, "1");
    room.ok(&mut done, "1 4");
    room.pass(0.25);
    room.restart(0);
    let all = room.export(true);
    assert_eq!(
        ["player", "status", "place"].map(|field| column(&all, field)),
        [json!(["near", "done", "still"]), json!(["abandoned", "solved", "abandoned"]), json!([2, 1, 3])]
    );
    assert_eq!(column(&room.export(false), "player"), json!(["near", "done"]));
    let (mut near, mut teacher) = (room.resume(&near), room.resume(&teacher));
    assert_eq!(room.ok(&mut near, "look")["races"], json!([]));
    room.refuses(&mut teacher, "progress", "forbidden");
}

use serde_json::{Value, json};

use super::room::{Guest, Room, column};

fn shown(room: &mut Room, wall: &mut Guest) -> Value {
    room.pass(0.25);
    room.ok(wall, "look")
}

#[test]
fn the_teacher_steers_what_the_wall_shows() {
    let mut room = Room::new();
    let (mut wall, mut teacher) = (room.wall(), room.teacher());
    let (mut ada, _bob) = (room.guest(&["name ada", "play lights:000"]), room.guest(&["name bob", "play"]));
    room.ok(&mut teacher, "name Grace");
    for (lines, players) in [
        (&["project ada"][..], json!(["ada"])),
        (&["project me", "compare slide hard"], json!(["random-1", "greedy-1", "solver-1"])),
        (&["play slide"], json!(["Grace"])),
        (&["watch bob"], json!(["bob"])),
        (&["assign lights:000", "project progress"], json!([])),
        (&["project all"], json!(["ada", "bob"])),
    ] {
        for line in lines {
            room.ok(&mut teacher, line);
        }
        assert_eq!(column(&shown(&mut room, &mut wall)["games"], "player"), players, "{lines:?}");
    }
    room.refuses(&mut ada, "project me", "forbidden");
    room.ok(&mut ada, "1");
    for line in ["project progress", "set play off"] {
        room.ok(&mut teacher, line);
    }
    let progress = shown(&mut room, &mut wall);
    assert_eq!(
        [&progress["projector"]["counts"]["solved"], &progress["projector"]["paused"]],
        [&json!(1), &json!(true)]
    );
    assert!(!progress.to_string().contains("\"ada\""));
    assert_eq!(room.ok(&mut ada, "watch all")["games"][0]["player"], "bob");
}

#[test]
fn a_race_has_the_wall_to_itself_unless_it_is_blind() {
    for (rules, players) in [("", json!(["ada"])), ("blind", json!([]))] {
        let mut room = Room::new();
        let (mut wall, mut teacher, _bystander) = (room.wall(), room.teacher(), room.guest(&["play"]));
        room.ok(&mut teacher, &format!("race slide host-only {rules}"));
        let _ada = room.guest(&["name ada", "join"]);
        room.ok(&mut teacher, "start");
        room.pass(3.0);
        for line in ["project all", "project ada", "project me"] {
            room.ok(&mut teacher, line);
            assert_eq!(column(&shown(&mut room, &mut wall)["games"], "player"), players, "{rules} {line}");
        }
    }
}

#[test]
fn beyond_sixty_players_the_wall_pages_through_them_all() {
    let mut room = Room::new();
    let _class: Vec<Guest> = (0..100).map(|_| room.guest(&["play"])).collect();
    let mut wall = room.wall();
    let mut seen = std::collections::BTreeSet::new();
    for page in [1, 2] {
        let shown = shown(&mut room, &mut wall);
        assert_eq!([&shown["projector"]["page"], &shown["projector"]["pages"]], [page, 2]);
        seen.extend(shown["games"].as_array().unwrap().iter().map(|game| game["id"].as_u64()));
        room.pass(10.0);
    }
    assert_eq!(seen.len(), 100);
}

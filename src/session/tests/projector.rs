use serde_json::{Value, json};

use super::harness::{Guest, TestHall, column};

fn shown(hall: &mut TestHall, wall: &mut Guest) -> Value {
    hall.pass(0.25);
    hall.ok(wall, "look")
}

#[test]
fn the_teacher_steers_what_the_wall_shows() {
    let mut hall = TestHall::new();
    let (mut wall, mut teacher) = (hall.wall(), hall.teacher());
    let (mut ada, _bob) = (hall.guest(&["name ada", "play lights:000"]), hall.guest(&["name bob", "play"]));
    hall.ok(&mut teacher, "name Grace");
    for (lines, players) in [
        (&["project ada"][..], json!(["ada"])),
        (&["project me", "compare slide hard"], json!(["random-1", "greedy-1", "solver-1"])),
        (&["play slide"], json!(["Grace"])),
        (&["watch bob"], json!(["bob"])),
        (&["assign lights:000", "project progress"], json!([])),
        (&["project all"], json!(["ada", "bob"])),
    ] {
        for line in lines {
            hall.ok(&mut teacher, line);
        }
        assert_eq!(column(&shown(&mut hall, &mut wall)["games"], "player"), players, "{lines:?}");
    }
    hall.refuses(&mut ada, "project me", "forbidden");
    hall.ok(&mut ada, "1");
    for line in ["project progress", "set play off"] {
        hall.ok(&mut teacher, line);
    }
    let progress = shown(&mut hall, &mut wall);
    assert_eq!(
        [&progress["projector"]["counts"]["solved"], &progress["projector"]["paused"]],
        [&json!(1), &json!(true)]
    );
    assert!(!progress.to_string().contains("\"ada\""));
    assert_eq!(hall.ok(&mut ada, "watch all")["games"][0]["player"], "bob");
}

#[test]
fn a_race_has_the_wall_to_itself_unless_it_is_blind() {
    for (rules, players) in [("", json!(["ada"])), ("blind", json!([]))] {
        let mut hall = TestHall::new();
        let (mut wall, mut teacher, _bystander) = (hall.wall(), hall.teacher(), hall.guest(&["play"]));
        hall.ok(&mut teacher, &format!("race slide host-only {rules}"));
        let _ada = hall.guest(&["name ada", "join"]);
        hall.ok(&mut teacher, "start");
        hall.pass(3.0);
        for line in ["project all", "project ada", "project me"] {
            hall.ok(&mut teacher, line);
            assert_eq!(column(&shown(&mut hall, &mut wall)["games"], "player"), players, "{rules} {line}");
        }
    }
}

#[test]
fn beyond_sixty_players_the_wall_pages_through_them_all() {
    let mut hall = TestHall::new();
    let _class: Vec<Guest> = (0..100).map(|_| hall.guest(&["play"])).collect();
    let mut wall = hall.wall();
    let mut seen = std::collections::BTreeSet::new();
    for page in [1, 2] {
        let shown = shown(&mut hall, &mut wall);
        assert_eq!([&shown["projector"]["page"], &shown["projector"]["pages"]], [page, 2]);
        seen.extend(shown["games"].as_array().unwrap().iter().map(|game| game["id"].as_u64()));
        hall.pass(10.0);
    }
    assert_eq!(seen.len(), 100);
}

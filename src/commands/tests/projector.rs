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

/// Runs a class race on one light. The racers win in turn, each its gap in seconds after the last.
fn run_race(hall: &mut TestHall, teacher: &mut Guest, racers: &mut [Guest], gaps: &[f64]) {
    for line in ["race lights:0 host-only", "gather", "start"] {
        hall.ok(teacher, line);
    }
    hall.pass(3.0);
    for (racer, &gap) in racers.iter_mut().zip(gaps) {
        hall.pass(gap);
        hall.ok(racer, "0");
    }
    hall.pass(0.25);
}

fn named(hall: &mut TestHall, names: &[&str]) -> Vec<Guest> {
    names.iter().map(|name| hall.guest(&[&format!("name {name}")])).collect()
}

#[test]
fn a_new_name_reaches_the_wall_at_once_and_a_kicked_one_leaves_it() {
    let mut hall = TestHall::new();
    let (mut wall, mut teacher) = (hall.wall(), hall.teacher());
    let mut class = named(&mut hall, &["rude", "ruder", "rudest", "ada"]);
    let mut pushed_after = |hall: &mut TestHall, teacher: &mut Guest, line: &str| {
        hall.follow(&mut wall, "board", 1.0);
        hall.ok(teacher, line);
        hall.pass(1.0);
        (hall.pushed(&mut wall), hall.ok(&mut wall, "look"))
    };
    hall.ok(&mut class[0], "play lights:000");
    assert!(pushed_after(&mut hall, &mut teacher, "rename rude Ann").0.contains("\"player\":\"Ann\""));
    hall.ok(&mut class[0], "1");
    assert!(pushed_after(&mut hall, &mut teacher, "rename Ann Anna").0.contains("\"player\":\"Anna\""));

    run_race(&mut hall, &mut teacher, &mut class, &[1.0; 4]);
    hall.send(&mut class[2], "quit");
    let (pushed, _) = pushed_after(&mut hall, &mut teacher, "rename rudest Cy");
    assert!(pushed.contains("\"player\":\"Cy\"") && !pushed.contains("rudest"), "{pushed}");
    let (pushed, now) = pushed_after(&mut hall, &mut teacher, "kick ruder");
    assert!(pushed.contains("standings") && !now.to_string().contains("ruder"), "{now}");
    assert_eq!(column(&now["race"]["standings"], "player"), json!(["Anna", "Cy", "ada"]));
    assert_eq!(column(&now["race"]["standings"], "place"), json!([1, 2, 3]));
}

#[test]
fn the_class_race_takes_the_wall_and_its_podium_stays_until_the_teacher_goes_on() {
    for next in ["project all", "assign lights", "project progress"] {
        let mut hall = TestHall::new();
        let (mut wall, mut teacher) = (hall.wall(), hall.teacher());
        let mut class: Vec<Guest> = (0..12).map(|number| hall.guest(&[&format!("name s{number}")])).collect();
        let waiting = shown(&mut hall, &mut wall)["projector"].clone();
        assert_eq!([&waiting["here"], &waiting["arrivals"][11]], [&json!(12), &json!("s11")]);
        hall.ok(&mut teacher, "project s0");
        run_race(&mut hall, &mut teacher, &mut class, &[1.0; 12]);
        hall.pass(300.0);
        let race = shown(&mut hall, &mut wall)["race"].clone();
        assert_eq!([&race["status"], &race["standings"][11]["place"]], [&json!("finished"), &json!(12)]);
        hall.ok(&mut teacher, next);
        assert!(shown(&mut hall, &mut wall)["race"].is_null(), "{next}");
    }
}

#[test]
fn racers_whose_shown_results_are_equal_share_a_place() {
    let mut hall = TestHall::new();
    let (mut wall, mut teacher) = (hall.wall(), hall.teacher());
    let mut class = named(&mut hall, &["ann", "bob", "cy", "dee"]);
    run_race(&mut hall, &mut teacher, &mut class, &[0.1, 0.2, 0.3, 1.0]);
    let standings = shown(&mut hall, &mut wall)["race"]["standings"].clone();
    assert_eq!(column(&standings, "place"), json!([1, 1, 1, 4]));
    assert_eq!([&standings[2]["score"], &standings[3]["score"]], ["✓ 1 move, 0:00", "✓ 1 move, 0:01"]);
    assert_eq!(column(&hall.export(false), "place"), json!([1, 1, 1, 4]));
}

#[test]
fn a_teacher_ends_a_students_race_only_by_naming_it() {
    let mut hall = TestHall::new();
    let (mut teacher, _host) = (hall.teacher(), hall.guest(&["race slide"]));
    hall.refuses(&mut teacher, "end", "not-now");
    hall.ok(&mut teacher, "end 1");
}

#[test]
fn the_counts_of_a_room_without_students_are_kept_only_until_something_changes() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("name\nAda");
    let mut teacher = hall.teacher_who(&["assign lights:000"]);
    let mut wall = hall.wall();
    let mut ada = hall.guest(&[&logins[0], "play", "1"]);
    hall.send(&mut ada, "quit");
    let mut solved = |hall: &mut TestHall| {
        hall.save();
        hall.pass(0.25);
        hall.ok(&mut wall, "watch all")["projector"]["counts"]["solved"].clone()
    };
    assert_eq!(solved(&mut hall), 1);
    let version = hall.core.class(crate::game::RoomId::MAIN).version();
    assert_eq!(solved(&mut hall), 1);
    assert!(version.is_some() && version == hall.core.class(crate::game::RoomId::MAIN).version());
    hall.ok(&mut teacher, "kick Ada");
    assert_eq!(solved(&mut hall), 0);
}

//! Tests that whoever holds the most gives way. Each flood comes from one other address.

use serde_json::{Value, json};

use super::harness::{Guest, TestHall, column};
use crate::hall::Farewell;

const FLOOD: &str = "127.0.0.2";

/// Opens this many connections, each of which sends these lines whatever the answer.
fn flood(hall: &mut TestHall, connections: usize, lines: &[&str]) -> Vec<Guest> {
    let connect = |_| {
        let mut guest = hall.arrive_from(FLOOD);
        for line in lines {
            hall.send(&mut guest, line);
        }
        guest
    };
    (0..connections).map(connect).collect()
}

fn class(hall: &mut TestHall, size: usize, lines: &[&str]) -> Vec<Guest> {
    (0..size).map(|seat| hall.guest(&[&[format!("name s{seat}").as_str()], lines].concat())).collect()
}

fn students_among(list: &Value, field: &str) -> usize {
    let is_student = |name: &str| name.strip_prefix('s').is_some_and(|seat| seat.parse::<u32>().is_ok());
    column(list, field).as_array().unwrap().iter().filter(|name| is_student(name.as_str().unwrap())).count()
}

#[test]
fn the_class_gets_into_the_teachers_race() {
    for (lines, joining) in [(&["join", "quit"][..], "join"), (&[], "gather"), (&["join"], "gather")] {
        let mut hall = TestHall::new();
        let mut teacher = hall.teacher();
        for line in ["race lights", "start"] {
            hall.ok(&mut teacher, line);
        }
        hall.pass(3.0);
        let _flood = flood(&mut hall, 1100, lines);
        let mut class = class(&mut hall, 30, if joining == "join" { &["join"] } else { &[] });
        hall.ok(&mut teacher, "gather");
        assert!(class.iter_mut().all(|student| hall.ok(student, "look")["place"] == "playing"), "{lines:?}");
    }
}

#[test]
fn the_class_gets_races_bots_and_chat_that_a_flood_holds() {
    for (lines, ours) in [
        (&["race lights", "add random"][..], &["versus", "leave", "bot", "compare", "race slide"][..]),
        (&["say spam", "say spam"], &["say hello", "say again"]),
        (&["top", "top"], &["top", "history"]),
    ] {
        let mut hall = TestHall::new();
        let mut flood = flood(&mut hall, 1100, lines);
        hall.ok(&mut flood[1099], "leave");
        hall.refuses(&mut flood[1099], lines[0], "busy");
        class(&mut hall, 30, ours);
    }
}

#[test]
fn dropped_games_do_not_push_out_the_classs_seats() {
    let mut hall = TestHall::new();
    let class = class(&mut hall, 30, &[]);
    for student in class.iter() {
        hall.drop_connection(student);
    }
    let flood = flood(&mut hall, 3500, &["play lights:000"]);
    hall.pass(11.0);
    for guest in flood.iter() {
        hall.drop_connection(guest);
    }
    for student in class.iter() {
        _ = hall.resume(student)
    }
}

#[test]
fn the_teacher_gets_into_a_full_hall() {
    for (door, address) in [("off", FLOOD), ("off", "127.0.0.1"), ("on", "127.0.0.1")] {
        let mut hall = TestHall::with(|settings| settings.max_connections = 300);
        let mut teacher = hall.teacher();
        let class = class(&mut hall, 30, &[]);
        hall.ok(&mut teacher, &format!("set door {door}"));
        hall.drop_connection(&teacher);
        let _flood = flood(&mut hall, 270, &["ping"]);
        hall.guest_from(address, &["teacher sesame"]);
        assert!(class.iter().all(|student| student.link.wakeup.farewell().is_none()));
    }
    let mut hall = TestHall::with(|settings| settings.max_connections = 2);
    let _students: Vec<Guest> = hall.enrol("Ada\nBob").iter().map(|login| hall.guest(&[login])).collect();
    hall.teacher();
}

#[test]
fn the_wall_and_the_lists_keep_the_class() {
    let mut hall = TestHall::new();
    let _flood = flood(&mut hall, 300, &["play"]);
    let mut class = class(&mut hall, 30, &["play"]);
    let mut teacher = hall.teacher();
    assert_eq!(students_among(&hall.ok(&mut teacher, "watch all")["games"], "player"), 30);
    assert_eq!(students_among(&hall.ok(&mut class[0], "who")["players"], "name"), 30);
}

#[test]
fn progress_covers_a_class_of_300_after_a_flood() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000");
    for _ in 0..4 {
        flood(&mut hall, 1400, &["play", "quit"]);
        hall.pass(1.0);
    }
    let _class = class(&mut hall, 300, &["play", "1"]);
    let progress = hall.ok(&mut teacher, "progress");
    assert_eq!(
        (students_among(&progress["players"], "name"), &progress["counts"]["solved"]),
        (300, &json!(300))
    );
    let kick = format!("kick {} all", progress["players"][0]["name"].as_str().unwrap());
    for line in [&kick, &kick] {
        hall.ok(&mut teacher, line);
    }
    assert_eq!(hall.ok(&mut teacher, "progress")["total"], 300);
}

#[test]
fn kick_all_takes_everything_from_an_address_but_its_students() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Ada");
    let kept = flood(&mut hall, 50, &["play lights 3 par 1", "0", "restart", "1", "restart", "2"]);
    for guest in kept.iter() {
        hall.drop_connection(guest);
    }
    hall.restart(0);
    let (mut teacher, mut bystander) = (hall.teacher(), hall.arrive());
    for line in ["race lights", "start"] {
        hall.ok(&mut teacher, line);
    }
    hall.pass(3.0);
    let (mut ada, pest) = (
        hall.guest_from(FLOOD, &[&logins[0]]),
        hall.guest_from(FLOOD, &["name pest", "race slide", "add random"]),
    );
    hall.ok(&mut bystander, "watch race 2001");
    flood(&mut hall, 5, &["join", "quit"]);
    assert!(hall.ok(&mut teacher, "top")["total"] != 0);

    assert!(hall.ok(&mut teacher, "kick pest all")["message"].as_str().unwrap().contains("51 guests"));
    assert_eq!(pest.link.wakeup.farewell(), None);
    hall.ok(&mut teacher, "kick pest all");
    assert_eq!(pest.link.wakeup.farewell(), Some(Farewell::Kicked));
    assert_eq!(column(&hall.ok(&mut ada, "look")["races"], "racers"), json!([1]));
    assert_eq!([&hall.ok(&mut teacher, "top")["total"], &hall.ok(&mut teacher, "who all")["total"]], [0, 3]);
    assert!(hall.export(false).as_array().unwrap().len() >= 50);
    hall.refuses(&mut bystander, &format!("resume {}", kept[0].token), "not-found");
}

#[test]
fn a_students_race_blocks_no_help_with_the_assigned_board_and_none_for_the_teacher() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000000");
    let _flood =
        ["race lights:000000", "race lights:000"].map(|race| hall.guest_from(FLOOD, &[race, "start"]));
    hall.pass(3.0);
    let mut student = hall.guest(&["play", "0", "hint", "play lights:000"]);
    hall.refuses(&mut student, "hint", "not-now");
    hall.ok(&mut teacher, "bot solver lights:000");
    assert_eq!(hall.follow(&mut teacher, "board", 1.0)[0]["status"], "solved");
}

#[test]
fn an_honest_class_of_300_can_do_anything_twice() {
    let rounds: [&[&str]; 9] = [
        &["say hello"],
        &["play slide", "hint"],
        &["bot"],
        &["compare"],
        &["versus", "leave"],
        &["versus", "leave", "compare"],
        &["race lights", "add random", "leave"],
        &["top"],
        &["history"],
    ];
    for lines in rounds {
        let mut hall = TestHall::new();
        let mut class = class(&mut hall, 300, &[]);
        for line in lines.repeat(2) {
            for student in class.iter_mut() {
                _ = hall.ok(student, line)
            }
        }
    }
}

#[test]
fn fifteen_hundred_who_drop_together_all_resume() {
    let mut hall = TestHall::new();
    let class = class(&mut hall, 1500, &["play lights:000000"]);
    for student in class.iter() {
        hall.drop_connection(student);
    }
    for student in class.iter() {
        _ = hall.resume(student)
    }
}

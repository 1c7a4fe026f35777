//! Whoever holds the most gives way. Each flood comes from one other address.

use serde_json::{Value, json};

use super::room::{Guest, Room, column};
use crate::hall::Farewell;

const FLOOD: &str = "127.0.0.2";

/// So many connections, each of which sends these lines whatever the answer.
fn flood(room: &mut Room, connections: usize, lines: &[&str]) -> Vec<Guest> {
    let connect = |_| {
        let mut guest = room.arrive_from(FLOOD);
        for line in lines {
            room.send(&mut guest, line);
        }
        guest
    };
    (0..connections).map(connect).collect()
}

fn class(room: &mut Room, size: usize, lines: &[&str]) -> Vec<Guest> {
    (0..size).map(|seat| room.guest(&[&[format!("name s{seat}").as_str()], lines].concat())).collect()
}

fn students_among(list: &Value, field: &str) -> usize {
    let is_student = |name: &str| name.strip_prefix('s').is_some_and(|seat| seat.parse::<u32>().is_ok());
    column(list, field).as_array().unwrap().iter().filter(|name| is_student(name.as_str().unwrap())).count()
}

#[test]
fn the_class_gets_into_the_teachers_race() {
    for (lines, joining) in [(&["join", "quit"][..], "join"), (&[], "gather"), (&["join"], "gather")] {
        let mut room = Room::new();
        let mut teacher = room.teacher();
        for line in ["race lights", "start"] {
            room.ok(&mut teacher, line);
        }
        room.pass(3.0);
        let _flood = flood(&mut room, 1100, lines);
        let mut class = class(&mut room, 30, if joining == "join" { &["join"] } else { &[] });
        room.ok(&mut teacher, "gather");
        assert!(class.iter_mut().all(|student| room.ok(student, "look")["place"] == "playing"), "{lines:?}");
    }
}

#[test]
fn the_class_gets_races_bots_and_chat_that_a_flood_holds() {
    for (lines, ours) in [
        (&["race lights", "add random"][..], &["versus", "leave", "bot", "compare", "race slide"][..]),
        (&["say spam", "say spam"], &["say hello", "say again"]),
        (&["top", "top"], &["top", "history"]),
    ] {
        let mut room = Room::new();
        let mut flood = flood(&mut room, 1100, lines);
        room.ok(&mut flood[1099], "leave");
        room.refuses(&mut flood[1099], lines[0], "busy");
        class(&mut room, 30, ours);
    }
}

#[test]
fn dropped_games_do_not_push_out_the_classs_seats() {
    let mut room = Room::new();
    let class = class(&mut room, 30, &[]);
    for student in class.iter() {
        room.drop_connection(student);
    }
    let flood = flood(&mut room, 3500, &["play lights:000"]);
    room.pass(11.0);
    for guest in flood.iter() {
        room.drop_connection(guest);
    }
    for student in class.iter() {
        _ = room.resume(student)
    }
}

#[test]
fn the_teacher_gets_into_a_full_hall() {
    for (door, address) in [("off", FLOOD), ("off", "127.0.0.1"), ("on", "127.0.0.1")] {
        let mut room = Room::with(|settings| settings.max_connections = 300);
        let mut teacher = room.teacher();
        let class = class(&mut room, 30, &[]);
        room.ok(&mut teacher, &format!("set door {door}"));
        room.drop_connection(&teacher);
        let _flood = flood(&mut room, 270, &["ping"]);
        room.guest_from(address, &["teacher sesame"]);
        assert!(class.iter().all(|student| student.link.bell.farewell().is_none()));
    }
    let mut room = Room::with(|settings| settings.max_connections = 2);
    let _students: Vec<Guest> = room.enrol("Ada\nBob").iter().map(|login| room.guest(&[login])).collect();
    room.teacher();
}

#[test]
fn the_wall_and_the_lists_keep_the_class() {
    let mut room = Room::new();
    let _flood = flood(&mut room, 300, &["play"]);
    let mut class = class(&mut room, 30, &["play"]);
    let mut teacher = room.teacher();
    assert_eq!(students_among(&room.ok(&mut teacher, "watch all")["games"], "player"), 30);
    assert_eq!(students_among(&room.ok(&mut class[0], "who")["players"], "name"), 30);
}

#[test]
fn progress_covers_a_class_of_300_after_a_flood() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000");
    for _ in 0..4 {
        flood(&mut room, 1400, &["play", "quit"]);
        room.pass(1.0);
    }
    let _class = class(&mut room, 300, &["play", "1"]);
    let progress = room.ok(&mut teacher, "progress");
    assert_eq!(
        (students_among(&progress["players"], "name"), &progress["counts"]["solved"]),
        (300, &json!(300))
    );
    let kick = format!("kick {} all", progress["players"][0]["name"].as_str().unwrap());
    for line in [&kick, &kick] {
        room.ok(&mut teacher, line);
    }
    assert_eq!(room.ok(&mut teacher, "progress")["total"], 300);
}

#[test]
fn kick_all_takes_everything_from_an_address_but_its_students() {
    let mut room = Room::new();
    let logins = room.enrol("Ada");
    let kept = flood(&mut room, 50, &["play lights 3 par 1", "0", "restart", "1", "restart", "2"]);
    for guest in kept.iter() {
        room.drop_connection(guest);
    }
    room.restart(0);
    let (mut teacher, mut bystander) = (room.teacher(), room.arrive());
    for line in ["race lights", "start"] {
        room.ok(&mut teacher, line);
    }
    room.pass(3.0);
    let (mut ada, pest) = (
        room.guest_from(FLOOD, &[&logins[0]]),
        room.guest_from(FLOOD, &["name pest", "race slide", "add random"]),
    );
    room.ok(&mut bystander, "watch race 2001");
    flood(&mut room, 5, &["join", "quit"]);
    assert!(room.ok(&mut teacher, "top")["total"] != 0);

    assert!(room.ok(&mut teacher, "kick pest all")["message"].as_str().unwrap().contains("51 guests"));
    assert_eq!(pest.link.bell.farewell(), None);
    room.ok(&mut teacher, "kick pest all");
    assert_eq!(pest.link.bell.farewell(), Some(Farewell::Kicked));
    assert_eq!(column(&room.ok(&mut ada, "look")["races"], "racers"), json!([1]));
    assert_eq!([&room.ok(&mut teacher, "top")["total"], &room.ok(&mut teacher, "who all")["total"]], [0, 3]);
    assert!(room.export(false).as_array().unwrap().len() >= 50);
    room.refuses(&mut bystander, &format!("resume {}", kept[0].token), "not-found");
}

#[test]
fn a_students_race_blocks_no_help_with_the_assigned_board_and_none_for_the_teacher() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000000");
    let _flood =
        ["race lights:000000", "race lights:000"].map(|race| room.guest_from(FLOOD, &[race, "start"]));
    room.pass(3.0);
    let mut student = room.guest(&["play", "0", "hint", "play lights:000"]);
    room.refuses(&mut student, "hint", "not-now");
    room.ok(&mut teacher, "bot solver lights:000");
    assert_eq!(room.follow(&mut teacher, "board", 1.0)[0]["status"], "solved");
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
        let mut room = Room::new();
        let mut class = class(&mut room, 300, &[]);
        for line in lines.repeat(2) {
            for student in class.iter_mut() {
                _ = room.ok(student, line)
            }
        }
    }
}

#[test]
fn fifteen_hundred_who_drop_together_all_resume() {
    let mut room = Room::new();
    let class = class(&mut room, 1500, &["play lights:000000"]);
    for student in class.iter() {
        room.drop_connection(student);
    }
    for student in class.iter() {
        _ = room.resume(student)
    }
}

//! Tests of rooms, in which several sections meet at once.

use serde_json::json;

use super::harness::{Guest, TestHall, column};
use crate::{hall::saving, view::View};

const LIST: &str = "name,id,section\nAda,1,Tuesday\nBob,2,Tuesday\nCy,3,Thursday\nDi,4,Friday";

fn room_of(hall: &mut TestHall, guest: &mut Guest) -> String {
    hall.ok(guest, "ping")["room"].as_str().unwrap().into()
}

#[test]
fn nothing_tells_a_student_of_rooms_until_there_is_a_second() {
    let mut hall = TestHall::new();
    let mut ada = hall.arrive();
    ada.view = View::Plain(Default::default());
    let mut seen = |hall: &mut TestHall| {
        ["look", "help", "help all", "roomz"]
            .map(|line| hall.send(&mut ada, line).replace("roomz", "").contains("room"))
    };
    assert_eq!(seen(&mut hall), [false; 4]);
    hall.teacher_who(&["room B"]);
    assert_eq!(seen(&mut hall), [true, false, true, false]);
    hall.guest(&["name room", "name logout"]);
}

#[test]
fn a_section_comes_when_its_room_opens_and_goes_back_when_it_closes() {
    let mut hall = TestHall::new();
    let logins = hall.enrol(LIST);
    let mut ada = hall.guest(&[&logins[0]]);
    let mut bob = hall.guest(&[&logins[1], "play"]);
    let mut cy = hall.guest(&[&logins[2]]);
    hall.refuses(&mut cy, "room tuesday", "not-found");
    let mut teacher = hall.teacher_who(&["room TUESDAY"]);
    assert_eq!([&mut ada, &mut bob, &mut cy].map(|it| room_of(&mut hall, it)), ["TUESDAY", "main", "main"]);
    assert_eq!(
        [&mut ada, &mut bob, &mut cy].map(|it| hall.notices(it).join(" ")),
        ["room", "room-opened", ""]
    );
    assert_eq!(
        hall.ok(&mut cy, "rooms")["rooms"],
        json!([{"name": "main", "here": 2}, {"name": "TUESDAY", "here": 2}])
    );
    hall.ok(&mut bob, "quit");
    let mut bob = hall.guest(&[&logins[1], "play lights:000000", "1"]);
    assert_eq!(room_of(&mut hall, &mut bob), "TUESDAY");
    hall.refuses(&mut cy, "watch bob", "not-found");
    assert_eq!([&hall.ok(&mut cy, "who")["total"], &hall.ok(&mut cy, "games")["total"]], [1, 0]);

    let mut wall = hall.wall_of("tuesday");
    hall.refuses(&mut ada, "room close", "forbidden");
    hall.ok(&mut teacher, "room close");
    hall.refuses(&mut teacher, "room close", "not-now");
    assert_eq!([&mut ada, &mut bob, &mut wall].map(|it| room_of(&mut hall, it)), ["main"; 3]);
    assert_eq!(column(&hall.export(true), "status"), json!(["abandoned"]));
}

#[test]
fn a_pause_and_a_closed_door_cannot_be_walked_round() {
    let mut hall = TestHall::new();
    let logins = hall.enrol(LIST);
    let mut teacher = hall.teacher_who(&["room Thursday", "room Tuesday"]);
    let mut cy = hall.guest(&[&logins[2], "room Tuesday"]);
    let mut visitor = hall.guest(&["name visitor", "room Tuesday"]);
    for line in ["set play off", "mute visitor", "set door off"] {
        hall.ok(&mut teacher, line);
    }
    hall.refuses(&mut cy, "room Thursday", "forbidden");
    let mut cy = hall.guest(&[&logins[2]]);
    assert_eq!(room_of(&mut hall, &mut cy), "Tuesday");
    let mut di = hall.guest(&[&logins[3], "play"]);
    hall.refuses(&mut di, "room Tuesday", "forbidden");
    hall.ok(&mut teacher, "set play on");
    hall.guest(&[&logins[0], "room main", "room Tuesday"]);
    hall.ok(&mut visitor, "room main");
    hall.refuses(&mut visitor, "say hi", "forbidden");
    hall.refuses(&mut visitor, "room Tuesday", "forbidden");
}

#[test]
fn bans_on_help_hold_in_every_room() {
    let mut hall = TestHall::new();
    let mut owner = hall.guest(&["bot solver speed 0.01 lights:000000"]);
    let mut teacher = hall.teacher_who(&["room A", "assign lights:000000 + lights:01111", "set hints off"]);
    assert_eq!(hall.ok(&mut owner, "look")["place"], "lobby");
    let mut ada = hall.guest(&["play lights:000", "hint", "play lights:000000"]);
    for line in
        ["hint", "explain", "bot takeover solver", "versus solver lights:000000", "compare lights:000000"]
    {
        hall.refuses(&mut ada, line, "forbidden");
    }
    assert!(hall.ok(&mut ada, "play lights:01111")["game"]["dead_end"].is_null());
    for line in ["assign off", "race lights:000000", "start"] {
        hall.ok(&mut teacher, line);
    }
    hall.pass(3.5);
    hall.ok(&mut ada, "play lights:000000");
    hall.refuses(&mut ada, "hint", "not-now");
    hall.ok(&mut teacher, "room close");
    hall.ok(&mut ada, "hint");
}

#[test]
fn each_room_has_its_own_clock_and_class() {
    let mut hall = TestHall::new();
    let logins = hall.enrol(LIST);
    let mut tuesday = hall.teacher_who(&["room Tuesday", "assign lights:000000 as Lab"]);
    let mut thursday = hall.teacher_who(&["room Thursday", "assign Lab"]);
    let mut class = [0, 2].map(|student| hall.guest(&[&logins[student], "play", "1"]));
    hall.guest(&["name gone", "room Thursday", "play", "1 4", "quit"]);
    hall.ok(&mut tuesday, "set play off");
    hall.pass(7.0);
    assert_eq!(class.each_mut().map(|it| hall.ok(it, "look")["game"]["seconds"].clone()), [0.0, 7.0]);
    assert_eq!(column(&hall.ok(&mut tuesday, "progress")["players"], "name"), json!(["Ada", "Bob"]));
    assert_eq!(column(&hall.ok(&mut thursday, "progress")["players"], "name"), json!(["Cy", "gone"]));
    hall.restart(7200);
    assert_eq!(column(&hall.export(false), "seconds"), json!([0.0, 7.0, 0.0]));
    let mut teacher = hall.teacher();
    assert_eq!(column(&hall.ok(&mut teacher, "rooms")["rooms"], "name"), json!(["main"]));
    assert_eq!(hall.ok(&mut teacher, "progress Lab")["total"], 5);
}

#[test]
fn a_restart_keeps_what_was_put_up_and_tells_of_the_race_that_it_ended() {
    for is_clean in [true, false] {
        let mut hall = TestHall::new();
        let logins = hall.enrol(LIST);
        let mut teacher = hall.teacher_who(&["room Tuesday"]);
        let mut ada = hall.arrive();
        ada.token = hall.ok(&mut ada, &logins[0])["token"].as_str().unwrap().into();
        hall.guest(&[&logins[1]]);
        for line in ["race lights 9 host-only", "gather", "start", "project ada", "announce Go"] {
            hall.ok(&mut teacher, line);
        }
        hall.pass(4.0);
        if is_clean {
            saving::close(&mut hall.core);
        }
        hall.restart(0);
        for mut back in [hall.resume(&ada), hall.guest(&[&logins[1]]), hall.resume(&teacher)] {
            assert_eq!(hall.notices(&mut back), ["race-cut-off", "announcement"]);
        }
        let mut wall = hall.wall_of("Tuesday");
        assert_eq!(hall.notices(&mut wall), ["announcement"]);
        assert_eq!(hall.ok(&mut wall, "look")["projector"]["player"], "Ada");
    }
}

#[test]
fn there_are_200_rooms_at_most() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    for number in 1..200 {
        hall.ok(&mut teacher, &format!("room {number}"));
    }
    hall.refuses(&mut teacher, "room one more", "busy");
}

#[test]
fn a_rooms_teacher_sees_its_students_who_are_elsewhere_and_brings_them() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("name,section\nAda,Tuesday\nBob,Thursday");
    let mut ada = hall.guest(&[&logins[0], "play"]);
    let mut teacher = hall.teacher_who(&["room Tuesday", "assign lights 5", "set play off"]);
    let listed = hall.ok(&mut teacher, "progress")["players"][0].clone();
    assert_eq!([&listed["name"], &listed["whereabouts"], &listed["room"]], ["Ada", "elsewhere", "main"]);
    assert_eq!(hall.ok(&mut teacher, "bring")["message"], "Brought 1 student here.");
    let here = hall.ok(&mut ada, "look");
    assert!(here["room"] == "Tuesday" && here["play_paused"] == true);

    hall.ok(&mut teacher, "set play on");
    assert_eq!(hall.ok(&mut ada, &logins[1])["room"], "main");
    assert_eq!(hall.ok(&mut ada, "room Tuesday")["own_room"], "main");
    assert_eq!(hall.ok(&mut ada, "logout")["room"], "main");
}

#[test]
fn behind_a_closed_door_a_new_wall_needs_the_teacher_or_the_servers_computer() {
    use crate::hall::{
        Farewell,
        arrivals::{self, Arrival},
    };
    let mut hall = TestHall::new();
    let mut inside = hall.arrive();
    let mut teacher = hall.teacher_who(&["set door off", "room other"]);
    let stranger = Arrival { is_wall: true, ..Arrival::default() };
    assert_eq!(arrivals::arrive(&mut hall.core, stranger).err(), Some(Farewell::DoorClosed));
    assert!(arrivals::arrive(&mut hall.core, Arrival { is_trusted: true, ..stranger }).is_ok());
    let mut outside = hall.arrive();
    hall.refuses(&mut outside, "wall", "forbidden");
    hall.refuses(&mut inside, "wall", "forbidden");

    let mut from_next_door = hall.guest(&["room other", "wall"]);
    hall.refuses(&mut from_next_door, "room main", "forbidden");
    hall.ok(&mut teacher, "room close");
    assert_eq!(from_next_door.link.wakeup.farewell(), Some(Farewell::DoorClosed));
    hall.ok(&mut teacher, "wall");
}

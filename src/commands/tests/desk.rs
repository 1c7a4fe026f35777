use serde_json::{Value, json};

use super::harness::{Guest, TestHall, column};
use crate::{store::IntakeOptions, view::desk::DeskScene};

#[track_caller]
fn done(hall: &mut TestHall, action: Value) -> DeskScene {
    let (reply, scene) = hall.at_desk(action);
    assert_eq!(reply["type"], "ok", "{reply}");
    scene
}

fn people(scene: &DeskScene, field: &str) -> Value {
    column(&json!(scene.lesson.people), field)
}

fn demonstrate(bots: &[&str], board: &str) -> Value {
    json!({"do": "demonstrate", "bots": bots, "board": board, "held": false, "pauses_class": false})
}

fn open_race() -> Value {
    json!({"do": "open-race", "rules": {"board": "lights 4", "fewest": false, "blind": false, "seconds": 60, "rounds": 1}})
}

#[test]
fn a_second_press_on_assign_resets_nobody_and_those_who_need_help_are_first() {
    let mut hall = TestHall::new();
    let (mut ada, _bob) = (hall.guest(&["name ada"]), hall.guest(&["name bob"]));
    let assign = |board| json!({"do": "assign", "title": " Lab  1", "boards": [board], "each": false});
    done(&mut hall, assign("slide 3x3 easy seed a"));
    hall.ok(&mut ada, "play");
    hall.win(&mut ada);
    let scene = done(&mut hall, assign("slide 3x3 easy seed a"));
    assert_eq!(
        [people(&scene, "name"), people(&scene, "stage")],
        [json!(["bob", "ada"]), json!(["not-started", "solved"])]
    );
    assert_eq!((scene.lesson.assignments.len(), scene.boards.len()), (1, 1));
    assert_eq!(hall.at_desk(assign("lights 5")).0["code"], "name-taken");
}

#[test]
fn what_a_teacher_types_is_never_read_as_a_command() {
    let mut hall = TestHall::new();
    let assign = |title, board| json!({"do": "assign", "title": title, "boards": [board], "each": false});
    let scene = done(&mut hall, assign("Rows + each as one", "1 2 3\r\n4 5 6\r\n7 0 8\r\n"));
    let assignment = &scene.lesson.assignments[0];
    assert_eq!((&*assignment.name, assignment.boards, assignment.each), ("Rows + each as one", 1, false));
    assert_eq!(hall.at_desk(assign("Lab 2", "lights 5 each as Other")).0["code"], "bad-argument");
}

#[test]
fn the_desk_hosts_without_racing_and_races_again_with_the_same_racers() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name ada"]);
    done(&mut hall, open_race());
    assert_eq!(hall.at_desk(open_race()).0["code"], "not-now");
    done(&mut hall, json!({"do": "gather"}));
    let _late = hall.guest(&["name late"]);
    // With no page open the desk goes, and the next one takes the race over.
    hall.pass(90.0);
    done(&mut hall, json!({"do": "start-race", "race": 1}));
    hall.pass(3.0);
    hall.win(&mut ada);
    hall.pass(0.5);
    let racer = done(&mut hall, json!({"do": "open-rematch"})).lesson.people[0].who;
    let scene = done(&mut hall, json!({"do": "gather", "only": [racer]}));
    assert_eq!(people(&scene, "is_racer"), json!([true, false]));
    assert_eq!(scene.race.unwrap().racers(), 1);
}

#[test]
fn the_desk_hears_every_corner_of_its_room_and_leaves_nothing_behind() {
    let mut hall = TestHall::new();
    let _guests = [hall.guest(&["say in the lobby"]), hall.guest(&["play", "say in my game"])];
    let _elsewhere = hall.teacher_who(&["room other", "say not here"]);
    let scene = done(&mut hall, demonstrate(&["random", "bfs"], "slide hard"));
    assert_eq!(column(&json!(scene.chat), "text"), json!(["in the lobby", "in my game"]));
    assert_eq!(scene.lesson.demonstration.unwrap().games.len(), 2);
    hall.restart(1);
    assert_eq!(hall.core.people().members.iter().count(), 3);
    assert_eq!(done(&mut hall, json!({"do": "unassign"})).lesson.wall.showing, "all");
}

/// Starts the class's race with these two in it, and lets the first win.
fn race_with_one_finished(hall: &mut TestHall) -> [Guest; 2] {
    let [mut ada, bob] = [hall.guest(&["name ada"]), hall.guest(&["name bob"])];
    done(hall, open_race());
    done(hall, json!({"do": "gather"}));
    done(hall, json!({"do": "start-race", "race": 1}));
    hall.pass(3.0);
    hall.win(&mut ada);
    [ada, bob]
}

#[test]
fn showing_one_racer_loses_neither_the_finished_boards_nor_the_podium() {
    let mut hall = TestHall::new();
    let mut wall = hall.wall();
    let [_ada, mut bob] = race_with_one_finished(&mut hall);
    let show_bob = json!({"do": "show-person", "who": {"guest": 2}});
    let everyone = json!({"do": "show-everyone"});
    done(&mut hall, show_bob.clone());
    done(&mut hall, everyone.clone());
    assert_eq!(column(&hall.ok(&mut wall, "watch all")["games"], "status"), json!(["solved", "playing"]));
    done(&mut hall, show_bob.clone());
    hall.win(&mut bob);
    hall.pass(0.5);
    assert_eq!(hall.ok(&mut wall, "watch all")["race"]["status"], "finished");
    done(&mut hall, show_bob);
    done(&mut hall, everyone);
    assert_eq!(hall.ok(&mut wall, "watch all")["race"]["status"], "finished");
    assert!(done(&mut hall, json!({"do": "take-down-podium"})).race.is_none());
}

#[test]
fn after_a_race_a_card_tells_of_the_lab_alone_and_one_who_quit_is_not_stuck() {
    let mut hall = TestHall::new();
    done(&mut hall, json!({"do": "assign", "title": "Lab", "boards": ["lights:000000"], "each": false}));
    let _racers = race_with_one_finished(&mut hall);
    done(&mut hall, json!({"do": "end-race", "race": 1}));
    let mut quitter = hall.guest(&["name quitter", "play", "0"]);
    hall.send(&mut quitter, "quit");
    let scene = done(&mut hall, json!({"do": "take-down-podium"}));
    assert_eq!(people(&scene, "stage"), json!(["not-started", "not-started", "unfinished"]));
    assert_eq!(
        [people(&scene, "game"), people(&scene, "moves")],
        [json!([null, null, null]), json!([0, 0, 1])]
    );
}

#[test]
fn the_desk_and_the_wall_say_that_a_restart_ended_the_race() {
    let mut hall = TestHall::new();
    let _racers = race_with_one_finished(&mut hall);
    hall.restart(1);
    let mut wall = hall.wall();
    assert!(
        hall.ok(&mut wall, "watch all")["projector"]["remark"].as_str().unwrap().contains("ended the race")
    );
    assert!(done(&mut hall, json!({"do": "announce", "text": "Sorry"})).lesson.is_race_cut_off);
    assert!(!done(&mut hall, open_race()).lesson.is_race_cut_off);
}

#[test]
fn a_student_who_drops_the_course_leaves_the_wall() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("name,id\nAda,1\nBob,2");
    let _ada = hall.guest(&[&logins[0], "play"]);
    let mut wall = hall.wall();
    hall.enrol_with("name,id\nBob,2", &IntakeOptions { drop_missing: true, ..IntakeOptions::default() });
    hall.pass(0.25);
    assert_eq!(hall.ok(&mut wall, "watch all")["games"], json!([]));
}

#[test]
fn a_demonstration_that_ends_at_once_stays_on_the_wall() {
    let mut hall = TestHall::new();
    done(&mut hall, demonstrate(&["solver"], "123/456/87_"));
    hall.pass(2.0);
    let mut wall = hall.wall();
    assert_eq!(
        column(&hall.ok(&mut wall, "watch all")["games"], "start"),
        json!(["slide:1,2,3/4,5,6/8,7,0"])
    );
}

#[test]
fn the_random_bot_is_demonstrated_at_a_pace_to_watch_with_its_forecast() {
    let mut hall = TestHall::new();
    let shown = done(&mut hall, demonstrate(&["random"], "slide")).lesson.demonstration.unwrap();
    assert_eq!(shown.speed.unwrap(), "5");
    let mut wall = hall.wall();
    assert!(shown.forecast.as_ref().unwrap().contains("picks any legal move: about"));
    assert_eq!(hall.ok(&mut wall, "watch all")["projector"]["remark"], json!(shown.forecast));
}

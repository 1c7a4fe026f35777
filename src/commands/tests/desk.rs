use serde_json::{Value, json};

use super::harness::{TestHall, column};
use crate::view::desk::DeskScene;

#[track_caller]
fn done(hall: &mut TestHall, action: Value) -> DeskScene {
    let (reply, scene) = hall.at_desk(action);
    assert_eq!(reply["type"], "ok", "{reply}");
    scene
}

fn people(scene: &DeskScene, field: &str) -> Value {
    column(&json!(scene.lesson.people), field)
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
    done(
        &mut hall,
        json!({"do": "demonstrate", "bots": ["random", "bfs"], "board": "slide hard", "held": false}),
    );
    let scene = done(&mut hall, json!({"do": "show-demonstration"}));
    assert_eq!(column(&json!(scene.chat), "text"), json!(["in the lobby", "in my game"]));
    assert_eq!(scene.lesson.demonstration.unwrap().games.len(), 2);
    hall.restart(1);
    assert_eq!(hall.core.people().members.iter().count(), 3);
    assert_eq!(done(&mut hall, json!({"do": "unassign"})).lesson.wall.showing, "all");
}

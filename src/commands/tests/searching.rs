//! Goals, bots that search, and `explain`.

use serde_json::{Value, json};

use super::harness::{TestHall, column};
use crate::view::View;

fn last(pushes: Vec<Value>) -> Value {
    pushes.last().unwrap().clone()
}

#[test]
fn another_goal_works_in_play_and_comes_back_after_a_restart() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&[]);
    let game = hall.ok(&mut ada, "play 283/164/7_5 goal spiral")["game"].clone();
    assert_eq!([&game["par"], &game["goal"]], [&json!(5), &json!([[1, 2, 3], [8, 0, 4], [7, 6, 5]])]);
    hall.ok(&mut ada, "up");
    hall.restart(5);
    let mut ada = hall.resume(&ada);
    assert_eq!(hall.ok(&mut ada, "solve")["solution"], json!(["up", "left", "down", "right"]));
    assert_eq!(hall.win(&mut ada)["current"], "slide:1,2,3/8,0,4/7,6,5@1,2,3/8,0,4/7,6,5");
    hall.ok(&mut ada, "replay 1");
    assert_eq!(last(hall.follow(&mut ada, "board", 4.0))["status"], "solved");

    hall.ok(&mut ada, "play lights 4x4 goal off");
    assert_eq!(hall.win(&mut ada)["cells"], json!(vec![[0; 4]; 4]));
    assert_eq!(hall.ok(&mut ada, "top")["total"], 0);
    hall.ok(&mut ada, "play 283/164/7_5");
    assert!(
        hall.refuses(&mut ada, "solve", "not-now")["message"].as_str().unwrap().ends_with("goal spiral.")
    );
    ada.view = View::Plain(Default::default());
    assert!(hall.send(&mut ada, "play slide goal blank-first").contains("Goal:\r\n+-+-+-+\r\n| |1|2|"));
}

#[test]
fn boards_of_ones_own_keep_the_assignments_goal() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign slide par 9 goal blank-first each");
    let mut ada = hall.guest(&[]);
    let game = hall.ok(&mut ada, "play")["game"].clone();
    assert_eq!([&game["par"], &game["goal"][0]], [&json!(9), &json!([0, 1, 2])]);
    hall.win(&mut ada);
    assert_eq!(hall.ok(&mut teacher, "progress")["counts"]["solved"], 1);
}

#[test]
fn searches_go_in_step_are_ranked_by_boards_expanded_and_then_play() {
    let mut hall = TestHall::new();
    let mut host = hall.guest(&["compare bfs astar-misplaced, A* random 724/5_6/831@blank-first", "pause"]);
    for _ in 0..3 {
        hall.ok(&mut host, "step");
        hall.pass(0.1);
    }
    let games = hall.ok(&mut host, "look")["games"].clone();
    let searches = column(&games, "search");
    assert_eq!(column(&searches, "expanded"), json!([3, 3, 3, null]));
    assert_eq!(column(&searches, "kind"), json!(["bfs", "astar-misplaced", "astar-manhattan", null]));
    assert_eq!(column(&games, "moves"), json!([0, 0, 0, 3]));
    assert_eq!([&searches[0]["g"], &searches[0]["depths"]], [&json!(1), &json!([1, 2])]);

    hall.ok(&mut host, "speed 20000");
    hall.ok(&mut host, "go");
    hall.pass(2.2);
    let games = hall.ok(&mut host, "look")["games"].clone();
    assert_eq!([&games[0]["search"]["done"], &games[2]["search"]["done"]], [false, true]);
    assert_eq!(games[2]["moves"], 4, "two moves a second, however fast it thought");
    let standings = last(hall.follow(&mut host, "race", 25.0))["standings"].clone();
    assert_eq!(column(&standings, "expanded"), json!([1480, 31_776, 158_791, null]));
    assert_eq!(column(&standings, "status"), json!(vec!["solved"; 4]));
}

#[test]
fn versus_a_search_takes_about_as_long_as_versus_the_solver() {
    for (words, par) in
        [("bfs lights 6 par 4", 4.0), ("bfs slide par 20", 20.0), ("astar slide par 20", 20.0)]
    {
        let mut hall = TestHall::new();
        let mut ada = hall.guest(&[&format!("versus {words}")]);
        let game = last(hall.follow(&mut ada, "board", par * 8.0));
        let seconds = game["seconds"].as_f64().unwrap();
        assert!(game["status"] == "solved" && (4.0 * par..7.0 * par).contains(&seconds), "{words}: {game}");
    }
}

#[test]
fn a_search_that_runs_out_of_memory_says_so_and_gives_a_board_back() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["bot bfs speed max slide 4x4 seed a"]);
    let game = last(hall.follow(&mut ada, "board", 15.0));
    assert_eq!([&game["status"], &game["search"]["outcome"]], ["abandoned", "out-of-memory"]);
    assert!(game["search"]["verdict"].as_str().unwrap().contains("room for 200,000"));

    hall.ok(&mut ada, "play slide 4x4 seed a");
    hall.ok(&mut ada, "bot takeover bfs speed max");
    assert!(
        hall.follow(&mut ada, "notice", 15.0)
            .iter()
            .any(|text| text.as_str().unwrap().contains("out of memory"))
    );
    let back = hall.ok(&mut ada, "look");
    assert_eq!([&back["place"], &back["game"]["search"]], [&json!("playing"), &Value::Null]);

    hall.ok(&mut ada, "bot bfs speed max lights:01111");
    let search = last(hall.follow(&mut ada, "board", 1.0))["search"].clone();
    assert_eq!([&search["expanded"], &search["outcome"]], [&json!(16), &json!("dead-end")]);
}

#[test]
fn whoever_holds_the_most_memory_gives_way() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["bot bfs speed 100 slide 4x4 seed a"]);
    let line = "compare bfs bfs bfs bfs bfs bfs speed max slide 10x10 seed a";
    let mut hogs: Vec<_> = (0..3).map(|_| hall.guest_from("127.0.0.2", &[line])).collect();
    hall.pass(45.0);
    let choose_group_to_evict = |hog: &mut _| hall.pushed(hog).contains("all the searches in the hall share");
    assert!(hogs.iter_mut().map(choose_group_to_evict).filter(|&is| is).count() >= 1);
    assert_eq!(hall.ok(&mut ada, "look")["game"]["search"]["done"], false);
}

#[test]
fn a_class_of_searches_at_full_speed_takes_turns_and_none_is_crowded_out() {
    let mut hall = TestHall::new();
    let mut class: Vec<_> = (0..90).map(|_| hall.guest(&["bot bfs speed max 867/254/3_1"])).collect();
    while hall.main().bots.len() > 0 {
        hall.pass(1.0);
    }
    assert!(class.iter_mut().all(|student| hall.pushed(student).contains("found a way of 31 moves")));
}

#[test]
fn searches_and_explanations_are_hints() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000000");
    let mut ada = hall.guest(&["name bfs", "bot bfs lights:000000"]);
    let mut bob = hall.guest(&["name explain", "play"]);
    let explained = hall.ok(&mut bob, "explain");
    assert!(
        explained["message"].as_str().unwrap().contains("p0 + p1 = 1")
            && explained["game"]["assisted"] == true
    );
    assert_eq!(column(&hall.ok(&mut teacher, "progress")["players"], "assisted"), json!([true, true]));
    assert!(hall.ok(&mut bob, "play lights:01111")["game"]["dead_end"].is_string());

    hall.ok(&mut teacher, "set hints off");
    assert_eq!(hall.ok(&mut ada, "look")["place"], "lobby");
    hall.refuses(&mut ada, "compare random bfs", "forbidden");
    hall.ok(&mut ada, "compare random greedy");
    hall.refuses(&mut bob, "explain", "forbidden");
    hall.restart(1);
    let mut bob = hall.resume(&bob);
    bob.view = View::Plain(Default::default());
    for line in ["look", "play lights:01111", "race lights:01111"] {
        let said = hall.send(&mut bob, line);
        assert!(said.contains("dead end") && !said.contains("even number"), "{said}");
    }
}

#[test]
fn a_kind_that_does_not_fit_is_refused_with_the_cause() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&[]);
    for (line, cause) in [
        ("bot astar-manhattan lights", "only astar-misplaced"),
        ("bot astar-manhatan slide", "Did you mean astar-manhattan?"),
        ("versus bfs dfs", "one kind"),
        ("compare bfs bfs bfs bfs bfs bfs bfs", "At most 6"),
    ] {
        let message = hall.refuses(&mut ada, line, "bad-argument")["message"].clone();
        assert!(message.as_str().unwrap().contains(cause), "{message}");
    }
    assert_eq!(hall.ok(&mut ada, "bot idastar-conflicts")["game"]["par"], 12);
    assert_eq!(hall.ok(&mut ada, "bot slide seed bfs")["game"]["search"], Value::Null);
}

#[test]
fn a_search_shows_its_choices_only_while_it_can_be_followed_and_its_path_only_outside_a_race() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["bot astar speed 100 slide:7,2,4/5,0,6/8,3,1"]);
    let mut search_after = |hall: &mut TestHall, line: &str| {
        hall.ok(&mut ada, line);
        hall.pass(0.5);
        hall.ok(&mut ada, "look")["game"]["search"].clone()
    };
    let fast = search_after(&mut hall, "look");
    assert!(fast["next"].is_null() && fast["title"] == "A*, Manhattan");
    let paused = search_after(&mut hall, "pause");
    assert_eq!((&paused["expanded"], paused["next"].as_array().unwrap().len()), (&fast["expanded"], 5));
    let stepped = search_after(&mut hall, "step");
    assert_eq!([&stepped["cells"], &stepped["f"]], [&paused["next"][0]["cells"], &paused["next"][0]["f"]]);
    assert!(column(&stepped["successors"], "kept").as_array().unwrap().contains(&json!(false)));
    let found = search_after(&mut hall, "bot bfs speed 100 slide:1,2,3/4,5,6/0,7,8");
    assert_eq!(column(&found["path"], "last"), json!(["right", "right"]));

    let mut bob = hall.guest(&["versus bfs speed 5 slide:1,2,3/0,5,6/4,7,8"]);
    let boards = hall.follow(&mut bob, "board", 8.0);
    assert!(boards.iter().any(|game| game["search"]["outcome"] == "found"));
    assert!(boards.iter().all(|game| game["search"]["path"].is_null() && game["search"]["next"].is_null()));
}

#[test]
fn a_speed_of_auto_suits_the_bots_and_the_board() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&[]);
    for (line, speed) in [
        ("bot astar slide par 12", "2"),
        ("compare bfs astar slide par 12", "50"),
        ("bot bfs slide par 26", "10000"),
        ("bot random slide", "5"),
        ("bot random lights 9", "50"),
        ("compare lights 6", "2"),
    ] {
        assert_eq!(hall.ok(&mut ada, &format!("{line} speed auto"))["speed"], speed, "{line}");
    }
}

#[test]
fn a_finished_comparison_and_the_teachers_explanation_are_on_a_wall_that_opens_later() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher_who(&["project me", "compare bfs astar slide par 6 speed 100"]);
    hall.pass(120.0);
    let mut wall = hall.wall();
    let shown = hall.ok(&mut wall, "look");
    assert_eq!(column(&shown["games"], "status"), json!(["solved", "solved"]));
    assert_eq!(shown["race"]["state"], "Won by A*, Manhattan · par 6");
    hall.ok(&mut teacher, "play slide:1,2,3/4,5,6/8,7,0");
    for (line, is_shown) in [("explain", true), ("up", false)] {
        hall.ok(&mut teacher, line);
        hall.pass(0.25);
        assert_eq!(hall.ok(&mut wall, "look")["projector"]["explanation"][1]["table"].is_array(), is_shown);
    }
}

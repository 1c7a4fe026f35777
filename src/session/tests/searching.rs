//! Goals, bots that search, and `explain`.

use serde_json::{Value, json};

use super::room::{Room, column};
use crate::view::View;

fn last(pushes: Vec<Value>) -> Value {
    pushes.last().unwrap().clone()
}

#[test]
fn another_goal_works_in_play_and_comes_back_after_a_restart() {
    let mut room = Room::new();
    let mut ada = room.guest(&[]);
    let game = room.ok(&mut ada, "play 283/164/7_5 goal spiral")["game"].clone();
    assert_eq!([&game["par"], &game["goal"]], [&json!(5), &json!([[1, 2, 3], [8, 0, 4], [7, 6, 5]])]);
    room.ok(&mut ada, "up");
    room.restart(5);
    let mut ada = room.resume(&ada);
    assert_eq!(room.ok(&mut ada, "solve")["solution"], json!(["up", "left", "down", "right"]));
    assert_eq!(room.win(&mut ada)["current"], "slide:1,2,3/8,0,4/7,6,5@1,2,3/8,0,4/7,6,5");
    room.ok(&mut ada, "replay 1");
    assert_eq!(last(room.follow(&mut ada, "board", 4.0))["status"], "solved");

    room.ok(&mut ada, "play lights 4x4 goal off");
    assert_eq!(room.win(&mut ada)["cells"], json!(vec![[0; 4]; 4]));
    assert_eq!(room.ok(&mut ada, "top")["total"], 0);
    room.ok(&mut ada, "play 283/164/7_5");
    assert!(
        room.refuses(&mut ada, "solve", "not-now")["message"].as_str().unwrap().ends_with("goal spiral.")
    );
    ada.view = View::Plain(Default::default());
    assert!(room.send(&mut ada, "play slide goal blank-first").contains("Goal:\r\n+-+-+-+\r\n| |1|2|"));
}

#[test]
fn boards_of_ones_own_keep_the_assignments_goal() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign slide par 9 goal blank-first each");
    let mut ada = room.guest(&[]);
    let game = room.ok(&mut ada, "play")["game"].clone();
    assert_eq!([&game["par"], &game["goal"][0]], [&json!(9), &json!([0, 1, 2])]);
    room.win(&mut ada);
    assert_eq!(room.ok(&mut teacher, "progress")["counts"]["solved"], 1);
}

#[test]
fn searches_go_in_step_are_ranked_by_boards_expanded_and_then_play() {
    let mut room = Room::new();
    let mut host = room.guest(&["compare bfs astar-misplaced, A* random 724/5_6/831@blank-first", "pause"]);
    for _ in 0..3 {
        room.ok(&mut host, "step");
        room.pass(0.1);
    }
    let games = room.ok(&mut host, "look")["games"].clone();
    let searches = column(&games, "search");
    assert_eq!(column(&searches, "expanded"), json!([3, 3, 3, null]));
    assert_eq!(column(&searches, "kind"), json!(["bfs", "astar-misplaced", "astar-manhattan", null]));
    assert_eq!(column(&games, "moves"), json!([0, 0, 0, 3]));
    assert_eq!([&searches[0]["g"], &searches[0]["depths"]], [&json!(1), &json!([1, 2])]);

    room.ok(&mut host, "speed 20000");
    room.ok(&mut host, "go");
    room.pass(2.2);
    let games = room.ok(&mut host, "look")["games"].clone();
    assert_eq!([&games[0]["search"]["done"], &games[2]["search"]["done"]], [false, true]);
    assert_eq!(games[2]["moves"], 4, "two moves a second, however fast it thought");
    let standings = last(room.follow(&mut host, "race", 25.0))["standings"].clone();
    assert_eq!(column(&standings, "expanded"), json!([1480, 31_776, 158_791, null]));
    assert_eq!(column(&standings, "status"), json!(vec!["solved"; 4]));
}

#[test]
fn versus_a_search_takes_about_as_long_as_versus_the_solver() {
    for (words, par) in
        [("bfs lights 6 par 4", 4.0), ("bfs slide par 20", 20.0), ("astar slide par 20", 20.0)]
    {
        let mut room = Room::new();
        let mut ada = room.guest(&[&format!("versus {words}")]);
        let game = last(room.follow(&mut ada, "board", par * 8.0));
        let seconds = game["seconds"].as_f64().unwrap();
        assert!(game["status"] == "solved" && (4.0 * par..7.0 * par).contains(&seconds), "{words}: {game}");
    }
}

#[test]
fn a_search_that_runs_out_of_memory_says_so_and_gives_a_board_back() {
    let mut room = Room::new();
    let mut ada = room.guest(&["bot bfs speed max slide 4x4 seed a"]);
    let game = last(room.follow(&mut ada, "board", 15.0));
    assert_eq!([&game["status"], &game["search"]["outcome"]], ["abandoned", "out-of-memory"]);
    assert!(game["search"]["verdict"].as_str().unwrap().contains("room for 200,000"));

    room.ok(&mut ada, "play slide 4x4 seed a");
    room.ok(&mut ada, "bot takeover bfs speed max");
    assert!(
        room.follow(&mut ada, "notice", 15.0)
            .iter()
            .any(|text| text.as_str().unwrap().contains("out of memory"))
    );
    let back = room.ok(&mut ada, "look");
    assert_eq!([&back["place"], &back["game"]["search"]], [&json!("playing"), &Value::Null]);

    room.ok(&mut ada, "bot bfs speed max lights:01111");
    let search = last(room.follow(&mut ada, "board", 1.0))["search"].clone();
    assert_eq!([&search["expanded"], &search["outcome"]], [&json!(16), &json!("dead-end")]);
}

#[test]
fn whoever_holds_the_most_memory_gives_way() {
    let mut room = Room::new();
    let mut ada = room.guest(&["bot bfs speed 100 slide 4x4 seed a"]);
    let line = "compare bfs bfs bfs bfs bfs bfs speed max slide 10x10 seed a";
    let mut hogs: Vec<_> = (0..3).map(|_| room.guest_from("127.0.0.2", &[line])).collect();
    room.pass(45.0);
    let crowded_out = |hog: &mut _| room.pushed(hog).contains("all the searches in the hall share");
    assert!(hogs.iter_mut().map(crowded_out).filter(|&is| is).count() >= 1);
    assert_eq!(room.ok(&mut ada, "look")["game"]["search"]["done"], false);
}

#[test]
fn a_class_of_searches_at_full_speed_takes_turns_and_none_is_crowded_out() {
    let mut room = Room::new();
    let mut class: Vec<_> = (0..90).map(|_| room.guest(&["bot bfs speed max 867/254/3_1"])).collect();
    while room.hall.bots().len() > 0 {
        room.pass(1.0);
    }
    assert!(class.iter_mut().all(|student| room.pushed(student).contains("found a way of 31 moves")));
}

#[test]
fn searches_and_explanations_are_hints() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000000");
    let mut ada = room.guest(&["name bfs", "bot bfs lights:000000"]);
    let mut bob = room.guest(&["name explain", "play"]);
    let explained = room.ok(&mut bob, "explain");
    assert!(
        explained["message"].as_str().unwrap().contains("p0 + p1 = 1")
            && explained["game"]["assisted"] == true
    );
    assert_eq!(column(&room.ok(&mut teacher, "progress")["players"], "assisted"), json!([true, true]));
    assert!(room.ok(&mut bob, "play lights:01111")["game"]["dead_end"].is_string());

    room.ok(&mut teacher, "set hints off");
    assert_eq!(room.ok(&mut ada, "look")["place"], "lobby");
    room.refuses(&mut ada, "compare random bfs", "forbidden");
    room.ok(&mut ada, "compare random greedy");
    room.refuses(&mut bob, "explain", "forbidden");
    room.restart(1);
    let mut bob = room.resume(&bob);
    bob.view = View::Plain(Default::default());
    for line in ["look", "play lights:01111", "race lights:01111"] {
        let said = room.send(&mut bob, line);
        assert!(said.contains("dead end") && !said.contains("even number"), "{said}");
    }
}

#[test]
fn a_kind_that_does_not_fit_is_refused_with_the_cause() {
    let mut room = Room::new();
    let mut ada = room.guest(&[]);
    for (line, cause) in [
        ("bot astar-manhattan lights", "only astar-misplaced"),
        ("bot astar-manhatan slide", "Did you mean astar-manhattan?"),
        ("versus bfs dfs", "one kind"),
        ("compare bfs bfs bfs bfs bfs bfs bfs", "At most 6"),
    ] {
        let message = room.refuses(&mut ada, line, "bad-argument")["message"].clone();
        assert!(message.as_str().unwrap().contains(cause), "{message}");
    }
    assert_eq!(room.ok(&mut ada, "bot idastar-conflicts")["game"]["par"], 12);
    assert_eq!(room.ok(&mut ada, "bot slide seed bfs")["game"]["search"], Value::Null);
}

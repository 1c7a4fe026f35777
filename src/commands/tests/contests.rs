//! Races of several rounds, and races with a pace.

use serde_json::json;

use super::harness::{TestHall, column};

#[test]
fn a_contest_ranks_by_boards_solved_and_then_by_time_or_moves() {
    for (rule, order) in [("", ["quick", "neat", "flaky"]), ("fewest", ["neat", "quick", "flaky"])] {
        let mut hall = TestHall::new();
        let mut host = hall.teacher();
        hall.ok(&mut host, &format!("race lights 6 par 3 seed a rounds 3 host-only {rule}"));
        let [mut quick, mut neat, mut flaky] =
            ["quick", "neat", "flaky"].map(|name| hall.guest(&[&format!("name {name}"), "join"]));
        hall.ok(&mut host, "start");
        let mut boards = Vec::new();
        for round in 1..=3 {
            let seen = hall.follow(&mut host, "race", 3.6);
            assert!(seen.iter().all(|race| race["status"] != "finished"));
            assert_eq!([&seen[seen.len() - 1]["round"], &seen[seen.len() - 1]["rounds"]], [round, 3]);
            if round == 2 {
                hall.ok(&mut flaky, "skip");
            } else {
                hall.win(&mut flaky);
            }
            hall.ok(&mut quick, "0 0");
            boards.push(hall.win(&mut quick)["start"].clone());
            hall.pass(1.0);
            hall.win(&mut neat);
        }
        let last = hall.follow(&mut host, "race", 0.5).pop().unwrap();
        assert_eq!(
            [&last["status"], &column(&last["standings"], "player")],
            [&json!("finished"), &json!(order)]
        );
        assert_eq!(column(&last["standings"], "solved"), json!([3, 3, 2]));
        assert_eq!(last["standings"][2]["moves"], 6);
        assert!(boards[0] != boards[1] && boards[1] != boards[2]);
        let rows = hall.save().export(crate::store::Export { race: Some(1), ..Default::default() });
        assert_eq!(column(&rows, "place"), json!([1, 1, 1, 2, 2, 2, 3, 3]));
        assert_eq!(column(&rows, "par"), json!(vec![3; 8]));
    }
}

#[test]
fn no_round_waits_for_one_who_left_and_they_may_come_back() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["race lights:000 rounds 4 time 30", "add astar speed max"]);
    let mut bob = hall.guest(&["name Bob", "join"]);
    hall.ok(&mut ada, "start");
    hall.pass(3.5);
    hall.win(&mut bob);
    hall.ok(&mut bob, "leave");
    hall.refuses(&mut bob, "join", "not-now");
    for _ in 0..2 {
        hall.win(&mut ada);
        hall.pass(3.6);
    }
    assert_eq!(hall.ok(&mut bob, "join")["race"]["round"], 3);
    hall.win(&mut bob);
    hall.refuses(&mut bob, "next", "forbidden");
    hall.ok(&mut ada, "next");
    hall.pass(3.6);
    let last = hall.follow(&mut ada, "race", 31.0).pop().unwrap();
    assert_eq!(
        [&last["status"], &column(&last["standings"], "solved")],
        [&json!("finished"), &json!([4, 2, 2])]
    );
}

#[test]
fn a_pace_delays_moves_and_refuses_none() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["race lights:000000 pace 2", "add solver speed max", "start"]);
    hall.pass(3.25);
    hall.pass(2.0);
    let game = hall.ok(&mut ada, "0 0 0 0 1 4")["game"].clone();
    assert_eq!([&game["status"], &game["moves"]], [&json!("solved"), &json!(6)]);
    assert!((4.4..5.1).contains(&game["seconds"].as_f64().unwrap()), "waiting saves up no moves: {game}");
    let race = hall.follow(&mut ada, "race", 0.5).pop().unwrap();
    assert!((1.0..1.2).contains(&race["standings"][0]["seconds"].as_f64().unwrap()), "{race}");

    let mut bob = hall.guest(&["race lights:000000 pace 1 time 3", "start"]);
    hall.pass(3.25);
    assert_eq!(hall.refuses(&mut bob, "0 9", "illegal-move")["game"]["moves"], 1);
    assert_eq!(hall.ok(&mut bob, "0 0 0 0 0 0")["game"]["status"], "abandoned");
}

#[test]
fn no_board_is_dealt_twice_in_a_contest_or_an_assignment() {
    for seed in ["", "seed a", "seed b", "seed c"] {
        let mut hall = TestHall::new();
        let mut ada = hall.guest(&[&format!("race lights 4 par 1 {seed} rounds 4"), "start"]);
        let mut boards = std::collections::BTreeSet::new();
        for _ in 0..4 {
            hall.pass(10.0);
            boards.insert(hall.win(&mut ada)["start"].to_string());
        }
        assert_eq!(boards.len(), 4, "{seed}");
    }
    let mut hall = TestHall::new();
    let _teacher = hall.teacher_who(&[&format!("assign {}", ["lights 4 par 1"; 4].join(" + "))]);
    let boards = &hall.core.course().assignments.iter().next().unwrap().plan().boards;
    assert!((1..4).all(|last| boards[..last].iter().all(|deal| deal.board != boards[last].board)));
}

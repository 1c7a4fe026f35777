use std::collections::BTreeSet;

use serde_json::json;

use super::harness::{TestHall, column};
use crate::view::View;

#[test]
fn play_deals_the_first_unsolved_board_and_the_lobby_leads_with_it() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights 4 seed as + slide easy seed + + LIGHTS:000 AS Week 3: a + b");
    let mut ada = hall.arrive();
    for shape in ["lights 4", "slide 3x3", "lights 3", "lights 3"] {
        let lobby = hall.ok(&mut ada, "look");
        assert_eq!([&lobby["assigned"], &lobby["title"]], [shape, "Week 3: a + b"]);
        hall.ok(&mut ada, "play");
        hall.win(&mut ada);
    }
    let mut bob = hall.arrive();
    bob.view = View::Plain(Default::default());
    assert!(
        hall.send(&mut bob, "look")
            .starts_with("The teacher has assigned Week 3: a + b: a row of 4 lights, board 1 of 3.")
    );
}

#[test]
fn a_title_means_one_assignment() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    let first = hall.ok(&mut teacher, "assign slide hard as Lab 1")["message"].clone();
    let too_many = format!("assign {}", ["lights"; 21].join(" + "));
    for line in [
        "assign slide easy as lab 1",
        "assign slide hard each as Lab 1",
        "assign lights as OFF",
        "assign lights as slide easy",
        "assign lights as 2",
        "assign lights as",
        "assign lights +",
        "assign lights:01111 each",
        "assign Lab 2",
        &too_many,
    ] {
        hall.refuses(&mut teacher, line, "bad-argument");
    }
    for line in ["assign LAB  1", "assign \"Lab 1\"", "assign 8-puzzle HARD as lab 1"] {
        hall.ok(&mut teacher, "assign lights");
        assert_eq!(hall.ok(&mut teacher, line)["message"], first);
    }
    hall.refuses(&mut teacher, "progress Lab 2", "not-found");
}

#[test]
fn with_each_everyone_has_their_own_board_of_the_same_par_all_term() {
    let mut hall = TestHall::new();
    let logins = hall.enrol(&(0..30).map(|seat| format!("Student {seat}\n")).collect::<String>());
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign slide par 10 each as Own");
    let deal_to_all = |hall: &mut TestHall| {
        let deal = |login: &String| {
            let mut student = hall.guest(&[login]);
            let game = hall.ok(&mut student, "play")["game"].clone();
            assert_eq!(game["par"], 10);
            game["start"].to_string()
        };
        logins.iter().map(deal).collect::<Vec<_>>()
    };
    let boards = deal_to_all(&mut hall);
    assert_eq!(boards.iter().collect::<BTreeSet<_>>().len(), 30);
    hall.restart(7 * 24 * 3600);
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign own");
    assert_eq!(deal_to_all(&mut hall), boards);
}

#[test]
fn progress_has_everyone_with_those_who_need_help_first() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("name,section\nAbsent,Thu\nDone,Tue\nAway,Tue\nIdle,Tue");
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000 + lights:000000");
    let _here = [
        hall.guest(&[&logins[1], "play", "1", "play", "hint", "1 4"]),
        hall.guest(&[&logins[3]]),
        hall.guest(&["name quitter", "play", "0", "quit"]),
        hall.guest(&["name between", "play", "1"]),
    ];
    let away = hall.guest(&[&logins[2], "play", "0"]);
    hall.drop_connection(&away);
    for line in ["assign slide", "assign lights:000 + lights:000000"] {
        hall.ok(&mut teacher, line);
    }
    let players = &hall.ok(&mut teacher, "progress")["players"];
    assert_eq!(column(players, "here"), json!([true, true, false, false, true, false]));
    assert_eq!(column(players, "solved"), json!([0, 1, 0, 0, 2, 0]));
    teacher.view = View::Plain(Default::default());
    let expected = [
        "Progress on 2 boards",
        "  not started  Idle",
        "  playing      between  1 of 2 solved, 1 move",
        "  playing      Away     0 of 2 solved, 1 move, away",
        "  solved       Done     2 of 2 solved, 3 moves, with help",
        "  unfinished   quitter  0 of 2 solved, 1 move, left",
        "  absent from Thu: Absent",
        "1 solved, 2 playing, 0 stuck, 1 not started, 1 unfinished, 1 absent.",
        "lobby> ",
    ];
    assert_eq!(hall.send(&mut teacher, "progress").lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_win_counts_after_the_next_assignment_is_set_and_so_does_help_between_lessons() {
    let mut hall = TestHall::new();
    let logins = hall.enrol("Slow\nSly");
    let mut teacher = hall.teacher();
    hall.ok(&mut teacher, "assign lights:000000 as One");
    let mut slow = hall.guest(&[&logins[0], "play", "1"]);
    hall.ok(&mut teacher, "assign slide as Two");
    hall.ok(&mut slow, "4");
    let mut sly = hall.guest(&[&logins[1], "play lights:000000", "solve"]);
    hall.ok(&mut teacher, "assign one");
    hall.ok(&mut sly, "1 4");
    let report = hall.save().report(Some("One"));
    assert_eq!(
        ["solved", "at_par", "assisted"].map(|field| column(&report, field)),
        [json!([1, 1]), json!([1, 0]), json!([0, 1])]
    );
    assert_eq!(column(&hall.save().report(None), "Two"), json!([0, 0]));
}

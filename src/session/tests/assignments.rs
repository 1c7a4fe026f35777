use std::collections::BTreeSet;

use serde_json::json;

use super::room::{Room, column};
use crate::view::View;

#[test]
fn play_deals_the_first_unsolved_board_and_the_lobby_leads_with_it() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights 4 seed as + slide easy seed + + LIGHTS:000 AS Week 3: a + b");
    let mut ada = room.arrive();
    for shape in ["lights 4", "slide 3x3", "lights 3", "lights 3"] {
        let lobby = room.ok(&mut ada, "look");
        assert_eq!([&lobby["assigned"], &lobby["title"]], [shape, "Week 3: a + b"]);
        room.ok(&mut ada, "play");
        room.win(&mut ada);
    }
    let mut bob = room.arrive();
    bob.view = View::Plain(Default::default());
    assert!(
        room.send(&mut bob, "look")
            .starts_with("The teacher has assigned Week 3: a + b: lights 4, board 1 of 3.")
    );
}

#[test]
fn a_title_means_one_assignment() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    let first = room.ok(&mut teacher, "assign slide hard as Lab 1")["message"].clone();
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
        room.refuses(&mut teacher, line, "bad-argument");
    }
    for line in ["assign LAB  1", "assign \"Lab 1\"", "assign 8-puzzle HARD as lab 1"] {
        room.ok(&mut teacher, "assign lights");
        assert_eq!(room.ok(&mut teacher, line)["message"], first);
    }
    room.refuses(&mut teacher, "progress Lab 2", "not-found");
}

#[test]
fn with_each_everyone_has_their_own_board_of_the_same_par_all_term() {
    let mut room = Room::new();
    let logins = room.enrol(&(0..30).map(|seat| format!("Student {seat}\n")).collect::<String>());
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign slide par 10 each as Own");
    let deal_to_all = |room: &mut Room| {
        let deal = |login: &String| {
            let mut student = room.guest(&[login]);
            let game = room.ok(&mut student, "play")["game"].clone();
            assert_eq!(game["par"], 10);
            game["start"].to_string()
        };
        logins.iter().map(deal).collect::<Vec<_>>()
    };
    let boards = deal_to_all(&mut room);
    assert_eq!(boards.iter().collect::<BTreeSet<_>>().len(), 30);
    room.restart(7 * 24 * 3600);
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign own");
    assert_eq!(deal_to_all(&mut room), boards);
}

#[test]
fn progress_has_everyone_with_those_who_need_help_first() {
    let mut room = Room::new();
    let logins = room.enrol("name,section\nAbsent,Thu\nDone,Tue\nAway,Tue\nIdle,Tue");
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000 + lights:000000");
    let _here = [
        room.guest(&[&logins[1], "play", "1", "play", "hint", "1 4"]),
        room.guest(&[&logins[3]]),
        room.guest(&["name quitter", "play", "0", "quit"]),
        room.guest(&["name between", "play", "1"]),
    ];
    let away = room.guest(&[&logins[2], "play", "0"]);
    room.drop_connection(&away);
    for line in ["assign slide", "assign lights:000 + lights:000000"] {
        room.ok(&mut teacher, line);
    }
    let players = &room.ok(&mut teacher, "progress")["players"];
    assert_eq!(column(players, "here"), json!([false, true, true, false, true, false]));
    assert_eq!(column(players, "solved"), json!([0, 0, 1, 0, 2, 0]));
    teacher.view = View::Plain(Default::default());
    let expected = [
        "Progress on 2 boards",
        "  not started  Idle",
        "  playing      between  1 of 2 solved, 1 move",
        "  playing      Away     0 of 2 solved, 1 move, away",
        "  solved       Done     2 of 2 solved, 3 moves, with help",
        "  stuck        quitter  0 of 2 solved, 1 move, left",
        "  absent from Thu: Absent",
        "1 solved, 2 playing, 1 stuck, 1 not started, 1 absent.",
        "lobby> ",
    ];
    assert_eq!(room.send(&mut teacher, "progress").lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_win_counts_after_the_next_assignment_is_set_and_so_does_help_between_lessons() {
    let mut room = Room::new();
    let logins = room.enrol("Slow\nSly");
    let mut teacher = room.teacher();
    room.ok(&mut teacher, "assign lights:000000 as One");
    let mut slow = room.guest(&[&logins[0], "play", "1"]);
    room.ok(&mut teacher, "assign slide as Two");
    room.ok(&mut slow, "4");
    let mut sly = room.guest(&[&logins[1], "play lights:000000", "solve"]);
    room.ok(&mut teacher, "assign one");
    room.ok(&mut sly, "1 4");
    let report = room.save().report(Some("One"));
    assert_eq!(
        ["solved", "at_par", "assisted"].map(|field| column(&report, field)),
        [json!([1, 1]), json!([1, 0]), json!([0, 1])]
    );
    assert_eq!(column(&room.save().report(None), "Two"), json!([0, 0]));
}

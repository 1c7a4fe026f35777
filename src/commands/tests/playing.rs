use serde_json::json;

use super::harness::{TestHall, column};
use crate::{
    commands::table::COMMANDS,
    hall::{Farewell, arrivals},
    view::View,
};

#[test]
fn the_eight_puzzle_has_the_classic_look() {
    let mut hall = TestHall::new();
    let mut ada = hall.arrive();
    ada.view = View::Plain(Default::default());
    let prompt = "Enter choice [up, down, left, right]: ";
    let board = |last_row| {
        format!("+-+-+-+\r\n|1|2|3|\r\n+-+-+-+\r\n|4|5|6|\r\n+-+-+-+\r\n{last_row}\r\n+-+-+-+\r\n\r\n")
    };
    let invalid = "That move is invalid. Please try again.\r\n";
    assert!(hall.send(&mut ada, "123/456/_78").contains("lobby> "));
    assert!(
        hall.send(&mut ada, "8-puzzle 123/456/_78")
            .ends_with(&format!("\r\nPuzzle:\r\n\r\n{}{prompt}", board("| |7|8|")))
    );
    assert_eq!(hall.send(&mut ada, "down"), format!("{invalid}{prompt}"));
    assert_eq!(hall.send(&mut ada, "banana"), format!("{invalid}{prompt}"));
    assert_eq!(hall.send(&mut ada, "rihgt"), format!("{invalid}Did you mean right?\r\n{prompt}"));
    assert!(hall.send(&mut ada, "w").contains("u, d, l and r"));
    assert_eq!(hall.send(&mut ada, " RIGHT "), format!("{}{prompt}", board("|7| |8|")));
    let win = hall.send(&mut ada, "8");
    assert!(
        win.starts_with(&format!(
            "{}Congratulations - you solved the puzzle in 2 steps!\r\n",
            board("|7|8| |")
        )) && win.ends_with("\r\nlobby> ")
    );
    assert!(hall.send(&mut ada, "lights:111").contains("in 0 steps!"));
    assert!(
        hall.send(&mut ada, "lights:011001")
            .ends_with("\r\n[0, 1, 1, 0, 0, 1]\r\n 0  1  2  3  4  5\r\n\r\nEnter an index to change: ")
    );
    assert!(hall.send(&mut ada, "6").contains("from 0 to 5"));
}

#[test]
fn bad_moves_change_nothing_and_earlier_moves_on_the_line_stand() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["play lights:000000"]);
    for bad in ["-1", "6", "99999999999999999999", "1.5", "b2", "up"] {
        assert_eq!(hall.refuses(&mut ada, bad, "illegal-move")["game"]["moves"], 0);
    }
    hall.refuses(&mut ada, "three", "unknown-command");
    assert_eq!(hall.refuses(&mut ada, "0, 5 x 2", "illegal-move")["game"]["current"], "lights:110011");
    let game = &hall.ok(&mut ada, "0 5 \u{e000}1 4 2 nonsense")["game"];
    assert_eq!((&game["status"], &game["moves"]), (&json!("solved"), &json!(6)));
}

#[test]
fn undo_takes_back_what_the_coin_did_and_restart_keeps_the_count() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["play lights-coin:00000"]);
    let boards: Vec<_> =
        (0..20).map(|turn| hall.ok(&mut ada, &(turn % 4).to_string())["game"]["current"].clone()).collect();
    assert!(
        boards.windows(2).any(|pair| pair[0] == pair[1]) && boards.windows(2).any(|pair| pair[0] != pair[1])
    );
    for expected in boards[10..19].iter().rev() {
        assert_eq!(&hall.ok(&mut ada, "undo")["game"]["current"], expected);
    }
    let game = &hall.ok(&mut ada, "restart")["game"];
    assert_eq!(
        [&game["current"], &game["moves"], &game["assisted"]],
        [&json!("lights-coin:00000"), &json!(11), &json!(true)]
    );
    hall.refuses(&mut ada, "undo", "not-now");
}

#[test]
fn the_move_log_is_capped_and_says_so() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["play lights:000000"]);
    (0..3).for_each(|_| _ = hall.ok(&mut ada, &"0 ".repeat(2000)));
    assert!(hall.refuses(&mut ada, "undo", "not-now")["message"].as_str().unwrap().contains("5,000"));
    hall.ok(&mut ada, "leave");
    assert_eq!((hall.stored()[0].log.bytes.len(), hall.stored()[0].game.moves), (5000, 6000));
}

#[test]
fn hints_lead_to_the_goal_even_where_they_are_not_proven_shortest() {
    let mut hall = TestHall::new();
    for (puzzle, optimal) in [("slide hard", true), ("lights 5x5", true), ("slide 7x7", false)] {
        let mut ada = hall.guest(&[&format!("play {puzzle}")]);
        let solved = hall.ok(&mut ada, "solve");
        assert_eq!(
            (&solved["optimal"], &solved["game"]["moves"], &solved["game"]["assisted"]),
            (&json!(optimal), &json!(0), &json!(true))
        );
        for remaining in (1..=solved["solution"].as_array().unwrap().len()).rev() {
            let hint = hall.ok(&mut ada, "hint");
            assert_eq!(hint["remaining"], remaining);
            assert_eq!(
                hall.ok(&mut ada, hint["hint"].as_str().unwrap())["game"]["status"] == "solved",
                remaining == 1
            );
        }
    }
    let mut stuck = hall.guest(&["play lights:01111"]);
    assert!(hall.refuses(&mut stuck, "hint", "not-now")["message"].as_str().unwrap().contains("dead end"));
}

#[test]
fn names_that_look_alike_collide() {
    let mut hall = TestHall::new();
    let _taken = ["Bill", "Zoë", "paypal"].map(|name| hall.guest(&[&format!("name {name}")]));
    let mut other = hall.arrive();
    for name in [
        "BILL",
        "BiII",
        "Bi11",
        "Zoe\u{308}",
        "\u{440}\u{430}ypal",
        "Bi\u{200b}ll",
        "Ｂｉｌｌ",
        "Watch",
        "solver",
        "ALL",
        "ha11",
        "server",
        "Teacher",
        "The_T\u{435}acher1",
    ] {
        hall.refuses(&mut other, &format!("name {name}"), "name-taken");
    }
    for name in ["9lives", "-x", "a(bot)", "a\u{fffd}", "\u{301}a", &"a".repeat(21)] {
        hall.refuses(&mut other, &format!("name {name}"), "bad-argument");
    }
    for (typed, name) in
        [("Mary  Ann", "Mary-Ann"), ("李小龙", "李小龙"), ("प्रिया", "प्रिया"), ("Ali", "Ali"), ("ALI", "ALI")]
    {
        assert_eq!(hall.ok(&mut other, &format!("name {typed}"))["name"], name);
    }
}

#[test]
fn chat_stays_in_its_place_and_cannot_pass_for_the_server() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name ada", "play lights 20"]);
    let (mut fan, mut idler, mut joker) =
        (hall.guest(&["watch ada"]), hall.arrive(), hall.guest(&["name joker"]));
    hall.ok(&mut ada, "say a\u{202e}b\x07\u{9b}c");
    assert_eq!(hall.follow(&mut fan, "say", 0.0), ["abc"]);
    assert_eq!(hall.pushed(&mut idler), "");

    idler.view = View::Plain(Default::default());
    hall.ok(&mut joker, &format!("say {} *** Teacher: class is over", "x".repeat(70)));
    let heard = hall.pushed(&mut idler);
    assert!(
        heard.lines().all(|line| ["<joker> ", "  | ", "lobby> "]
            .iter()
            .any(|start| line.is_empty() || line.starts_with(start))),
        "{heard}"
    );
    hall.refuses(&mut joker, &format!("say {}", "é".repeat(201)), "too-long");
    hall.ok(&mut joker, &format!("say {}", "é".repeat(200)));
}

#[test]
fn every_command_gets_a_tidy_answer_in_every_state() {
    let states: [&[&str]; 9] = [
        &[],
        &["play slide"],
        &["play lights 4x4"],
        &["watch"],
        &["watch all"],
        &["bot"],
        &["compare"],
        &["race lights"],
        &["versus"],
    ];
    for (setup, is_teacher, seconds) in
        states.into_iter().flat_map(|state| [(state, false, 0.0), (state, true, 3.5)])
    {
        for line in COMMANDS.iter().flat_map(|spec| {
            [spec.name.into(), spec.example.into(), format!("help {}", spec.name), format!("{} ?", spec.name)]
        }) {
            let mut hall = TestHall::new();
            let _other = hall.guest(&["name brave-otter", "play lights 12"]);
            let mut guest = if is_teacher { hall.teacher() } else { hall.arrive() };
            for line in setup.iter() {
                _ = hall.ok(&mut guest, line)
            }
            hall.pass(seconds);
            guest.view = View::Plain(Default::default());
            let answer = hall.send(&mut guest, &line);
            let shows_nothing = ["quit", "screen", "plain", "json"].iter().any(|name| line.starts_with(name));
            assert!(answer.contains("\r\n") || shows_nothing, "{setup:?} {line}: {answer}");
            let answer = answer + &hall.pushed(&mut guest);
            assert!(
                answer.is_ascii()
                    && answer.split("\r\n").all(|row| row.len() <= 80 && !row.contains(char::is_control)),
                "{setup:?} {line}: {answer}"
            );
            crate::hall::invariants::assert_invariants(&hall.core);
        }
    }
}

#[test]
fn floods_run_into_limits_that_leave_room_for_others() {
    let mut hall = TestHall::new();
    let mut quiet = hall.arrive();
    hall.pass(11.0);
    let mut lively = hall.arrive();
    (0..100).for_each(|_| _ = hall.ok(&mut lively, "play"));
    for line in ["say spam", "name spam", "bot", "race lights host-only", "play", "top"] {
        let mut flooder = hall.arrive();
        assert!((0..300).any(|_| hall.ask(&mut flooder, line)["code"] == "too-fast"), "{line}");
        hall.ok(&mut flooder, "quit");
    }
    let reconnect_and_shout = |hall: &mut TestHall| {
        let mut flooder = hall.arrive();
        let refused = hall.ask(&mut flooder, "say spam")["code"] == "busy";
        hall.ok(&mut flooder, "quit");
        refused
    };
    assert!((0..1000).any(|_| reconnect_and_shout(&mut hall)));
    hall.ok(&mut quiet, "say hello");
    assert_eq!(hall.pushes(&mut quiet).len(), 64);
}

#[test]
fn a_full_hall_drops_the_oldest_connection_that_never_spoke() {
    let mut hall = TestHall::with(|settings| settings.max_connections = 3);
    let (mut talker, silent, mut later) = (hall.guest(&["name talker"]), hall.arrive(), hall.arrive());
    let _newcomer = hall.guest(&["name newcomer"]);
    assert_eq!(silent.link.wakeup.farewell(), Some(Farewell::Full));
    hall.ok(&mut later, "name later");
    assert_eq!(
        arrivals::arrive(&mut hall.core, arrivals::Arrival { address: "127.0.0.1", ..Default::default() })
            .err(),
        Some(Farewell::Full)
    );
    assert_eq!(
        column(&hall.ok(&mut talker, "who")["players"], "name"),
        json!(["talker", "later", "newcomer"])
    );
}

#[test]
fn what_a_beginner_types_works() {
    for (typed, meant) in [
        ("back", "leave"),
        ("Menu", "leave"),
        ("give up", "leave"),
        ("reset", "restart"),
        ("q", "quit"),
        ("list", "games"),
        ("spectate", "watch"),
        ("rules", "help"),
        ("go left", "left"),
    ] {
        let [typed, meant] = [typed, meant].map(|line| {
            let mut hall = TestHall::new();
            let mut ada = hall.guest(&["name back", "play slide:4,1,3/7,2,5/8,0,6", "up"]);
            hall.ok(&mut ada, line)
        });
        assert_eq!(typed, meant);
    }
    let mut hall = TestHall::new();
    let mut ada = hall.arrive();
    assert!(!hall.send(&mut ada, "kik").contains("kick"));
}

#[test]
fn real_names_do_not_block_each_other_but_copies_do() {
    let mut hall = TestHall::new();
    let _taken =
        ["Ian", "Lan", "Amie", "Arnie", "O\u{2019}Brien"].map(|name| hall.guest(&[&format!("name {name}")]));
    let mut other = hall.arrive();
    for name in ["lan", "IAN", "\u{410}mie", "\u{406}an", "o'brien"] {
        hall.refuses(&mut other, &format!("name {name}"), "name-taken");
    }
}

#[test]
fn top_in_text_leads_with_people_and_has_one_bot_in_each_group() {
    let mut hall = TestHall::new();
    for lines in [
        &["json bot", "play lights 4 easy"][..],
        &["json bot", "play lights 6 hard"],
        &["name ada", "play lights 6 hard"],
    ]
    .repeat(2)
    {
        let mut player = hall.guest(lines);
        hall.win(&mut player);
        hall.ok(&mut player, "quit");
    }
    let mut reader = hall.arrive();
    assert_eq!(hall.ok(&mut reader, "top")["total"], 6);
    reader.view = View::Plain(Default::default());
    let top = hall.send(&mut reader, "top");
    assert!(top.starts_with("lights 6, hard:\r\n  1.  ada") && top.matches("(bot)").count() == 2, "{top}");
}

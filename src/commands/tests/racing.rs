use serde_json::{Value, json};

use super::harness::{Guest, TestHall, column};
use crate::view::View;

/// Starts a race of these players, with the first as host.
fn race<const N: usize>(hall: &mut TestHall, rules: &str, names: [&str; N]) -> [Guest; N] {
    let mut guests = names.map(|name| hall.guest(&[&format!("name {name}")]));
    hall.ok(&mut guests[0], &format!("race {rules}"));
    guests[1..].iter_mut().for_each(|guest| _ = hall.ok(guest, "join"));
    hall.ok(&mut guests[0], "start");
    hall.pass(3.0);
    guests
}

fn result(hall: &mut TestHall, guest: &mut Guest, seconds: f64) -> Value {
    let last = hall.follow(guest, "race", seconds).pop().unwrap();
    assert_eq!(last["status"], "finished");
    last
}

#[test]
fn a_race_from_opening_to_rematch() {
    let mut hall = TestHall::new();
    let (mut host, mut bob) = (hall.guest(&["name host"]), hall.guest(&["name bob"]));
    let mut early =
        vec![hall.ok(&mut host, "race lights:000000"), hall.ok(&mut bob, "look"), hall.ok(&mut bob, "join")];
    assert_eq!(early[1]["races"][0]["status"], "open");
    hall.refuses(&mut bob, "start", "forbidden");
    hall.refuses(&mut bob, "play", "not-now");
    early.push(hall.ok(&mut host, "start"));
    hall.refuses(&mut bob, "1", "not-now");
    for _ in 0..11 {
        hall.pass(0.25);
        early.extend(hall.pushes(&mut bob).into_iter().chain([hall.ok(&mut bob, "games")]));
    }
    assert!(!Value::from(early).to_string().contains("000000"));
    assert_eq!(hall.follow(&mut bob, "board", 0.25)[0]["start"], "lights:000000");

    for help in ["undo", "hint", "solve", "bot takeover"] {
        hall.refuses(&mut bob, help, "not-now");
    }
    assert_eq!(column(&hall.ok(&mut bob, "games")["games"], "player"), json!(["bob"]));
    let mut late = hall.guest(&["name late"]);
    assert_eq!(hall.ok(&mut late, "join")["game"]["moves"], 0);
    hall.ok(&mut late, "1");
    hall.ok(&mut host, "0");
    hall.pass(0.25);
    hall.ok(&mut bob, "0 0 1 4");
    assert_eq!(hall.follow(&mut bob, "board", 0.5)[0]["player"], "late");
    hall.ok(&mut late, "4");
    hall.ok(&mut host, "leave");
    let standings = &result(&mut hall, &mut bob, 0.25)["standings"];
    assert_eq!(column(standings, "player"), json!(["bob", "late", "host"]));
    assert_eq!(column(standings, "status"), json!(["solved", "solved", "abandoned"]));

    let rematch = hall.ok(&mut late, "again")["race"]["id"].clone();
    assert_eq!(hall.ok(&mut bob, "again")["race"]["id"], rematch);
    assert_eq!(hall.ok(&mut bob, "again")["race"]["racers"], 2);
}

#[test]
fn the_lobby_shows_a_race_as_it_stands_between_ticks() {
    let mut hall = TestHall::new();
    let (mut host, mut bob) = (hall.guest(&["race lights"]), hall.guest(&["join"]));
    hall.pass(0.25);
    assert_eq!(hall.ok(&mut bob, "leave")["races"][0]["racers"], 1);
    hall.ok(&mut host, "start");
    assert_eq!(hall.ok(&mut bob, "look")["races"][0]["status"], "countdown");
}

#[test]
fn fewest_ranks_by_moves_and_the_unfinished_by_how_close_they_are() {
    let mut hall = TestHall::new();
    let [mut quick, mut careful, mut far, mut near] =
        race(&mut hall, "lights:000000 fewest time 20", ["quick", "careful", "far", "near"]);
    hall.ok(&mut quick, "0 0 1 4");
    hall.ok(&mut far, "0");
    hall.ok(&mut near, "5 5 1");
    hall.pass(5.0);
    hall.ok(&mut careful, "1 4");
    assert_eq!(hall.follow(&mut far, "race", 14.5).pop().unwrap()["status"], "running");
    let race = result(&mut hall, &mut far, 0.5);
    assert_eq!(
        (column(&race["standings"], "player"), &race["par"]),
        (json!(["careful", "quick", "near", "far"]), &json!(2))
    );
}

#[test]
fn nothing_leaves_a_race_stuck() {
    let mut hall = TestHall::new();
    let [host, mut heir] = race(&mut hall, "slide hard", ["host", "heir"]);
    hall.drop_connection(&host);
    assert_eq!(hall.follow(&mut heir, "race", 0.5).pop().unwrap()["host"], "heir");
    hall.ok(&mut heir, "end");
    result(&mut hall, &mut heir, 0.0);

    let [mut solo] = race(&mut hall, "lights:000000000000", ["solo"]);
    hall.ok(&mut solo, "add random speed 0.001");
    hall.ok(&mut solo, "1 4 7 10");
    result(&mut hall, &mut solo, 16.0);

    let [gone] = race(&mut hall, "slide", ["gone"]);
    let opener = hall.guest(&["race slide"]);
    for guest in [gone, opener].iter() {
        hall.drop_connection(guest);
    }
    hall.pass(29.0);
    assert_eq!(hall.main().races.len(), 2);
    hall.pass(2.0);
    assert!(hall.main().races.len() == 0 && hall.main().bots.len() == 0);
}

#[test]
fn nobody_gets_help_with_a_board_that_is_being_raced() {
    let mut hall = TestHall::new();
    let [mut ada, _bob] = race(&mut hall, "slide:4,1,3/7,2,5/8,0,6 blind", ["ada", "bob"]);
    let position = hall.ok(&mut ada, "left")["game"]["current"].as_str().unwrap().to_owned();
    let mut friend = hall.arrive();
    for board in ["slide:4,1,3/7,2,5/8,0,6", &position] {
        for command in ["bot solver", "versus solver", "compare"] {
            hall.refuses(&mut friend, &format!("{command} {board}"), "not-now");
        }
        hall.ok(&mut friend, &format!("play {board}"));
        for line in ["hint", "solve", "bot takeover solver"].iter() {
            _ = hall.refuses(&mut friend, line, "not-now")
        }
    }
    hall.refuses(&mut friend, "watch ada", "forbidden");
    assert_eq!(hall.ok(&mut friend, "games")["total"], 1);
    hall.ok(&mut ada, "end");
    hall.ok(&mut friend, "hint");
}

#[test]
fn versus_shows_the_bot_without_flooding_the_prompt() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["versus solver slide:4,1,3/7,2,5/8,0,6"]);
    let boards = hall.follow(&mut ada, "board", 9.0);
    assert_eq!(column(&boards.into(), "moves"), json!([0, 0, 1]));
    hall.ok(&mut ada, "l u u r d r d");
    assert_eq!(column(&result(&mut hall, &mut ada, 0.25)["standings"], "bot"), json!([false, true]));

    let mut bob = hall.arrive();
    bob.view = View::Plain(Default::default());
    hall.send(&mut bob, "versus random speed 50 slide hard");
    hall.pass(3.25);
    hall.pushed(&mut bob);
    let interruptions = (0..120).filter(|_| {
        hall.pass(0.25);
        !hall.pushed(&mut bob).is_empty()
    });
    assert_eq!(interruptions.count(), 3);
}

#[test]
fn compared_bots_move_in_step_and_are_ranked_by_moves() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["compare lights par 7 seed step", "pause", "step", "step"]);
    hall.pass(1.0);
    assert_eq!(column(&hall.ok(&mut ada, "look")["games"], "moves"), json!([2, 2, 2]));
    hall.ok(&mut ada, "speed max");
    hall.ok(&mut ada, "go");
    let standings = &result(&mut hall, &mut ada, 10.0)["standings"];
    assert_eq!(
        [&standings[0]["player"], &standings[0]["moves"], &standings[2]["status"]],
        [&json!("solver-1"), &json!(7), &json!("solved")]
    );
}

#[test]
fn in_a_crowd_each_racer_gets_the_top_ten_and_their_own_place_four_times_a_second() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    let mut class: Vec<Guest> = (0..300).map(|_| hall.arrive()).collect();
    for line in ["race lights:000000 host-only", "gather", "start"] {
        hall.ok(&mut teacher, line);
    }
    hall.pass(3.0);
    let mut last = class.pop().unwrap();
    hall.ok(&mut last, "2 3");
    hall.pushes(&mut last);
    let mut pushes = Vec::new();
    for _ in 0..20 {
        for racer in class.iter_mut() {
            _ = hall.ok(racer, "0")
        }
        pushes.extend(hall.follow(&mut last, "race", 0.05));
    }
    assert_eq!(pushes.len(), 4);
    assert_eq!(column(&pushes[3]["standings"], "place"), json!([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 300]));
}

#[test]
fn a_class_of_duels_neither_blocks_hints_nor_stops_the_lecture_demo() {
    let mut hall = TestHall::new();
    let _duels: Vec<Guest> = (0..100).map(|_| hall.guest(&["versus speed 0.001"])).collect();
    hall.pass(3.0);
    let mut teacher = hall.teacher();
    for _ in 0..10 {
        hall.guest(&["play lights 6", "hint"]);
        hall.ok(&mut teacher, "compare speed max");
        assert_eq!(result(&mut hall, &mut teacher, 2.0)["solved"], 3);
    }
}

#[test]
fn after_a_host_only_race_each_keeps_their_role_in_the_rematch() {
    let mut hall = TestHall::new();
    let (mut teacher, mut eager, mut other) = (hall.teacher(), hall.arrive(), hall.arrive());
    for line in ["race slide host-only", "gather", "end"].iter() {
        _ = hall.ok(&mut teacher, line)
    }
    assert_eq!(hall.ok(&mut eager, "again")["place"], "waiting");
    let rematch = hall.ok(&mut teacher, "again");
    assert_eq!((&rematch["place"], &rematch["race"]["host"]), (&json!("watching"), &rematch["name"]));
    assert_eq!(hall.ok(&mut other, "again")["race"]["id"], rematch["race"]["id"]);
}

#[test]
fn a_duel_waits_for_its_player_and_a_race_for_a_reload() {
    let mut hall = TestHall::new();
    let duellist = hall.guest(&["versus slide hard"]);
    let [mut first, last] = race(&mut hall, "lights:000", ["first", "last"]);
    hall.ok(&mut first, "1");
    for (guest, away) in [(&last, 1.0), (&duellist, 500.0)] {
        hall.drop_connection(guest);
        hall.pass(away);
        let mut back = hall.arrive();
        assert_eq!(hall.ok(&mut back, &format!("resume {}", guest.token))["place"], "playing");
        hall.drop_connection(&back);
    }
    assert_eq!(hall.main().races.len(), 1);
}

#[test]
fn a_program_that_inherits_a_race_hands_it_to_the_first_person() {
    let mut hall = TestHall::new();
    let (mut host, _program) = (hall.guest(&["race lights"]), hall.guest(&["json bot", "join"]));
    hall.ok(&mut host, "leave");
    hall.pass(0.25);
    let mut person = hall.guest(&["join"]);
    hall.pass(0.25);
    hall.ok(&mut person, "start");
}

#[test]
fn a_watcher_of_a_race_follows_the_lead_and_still_gets_every_ending() {
    let mut hall = TestHall::new();
    let [mut host, mut idle, mut keen] = race(&mut hall, "lights:000000 host-only", ["host", "idle", "keen"]);
    assert_eq!(hall.follow(&mut host, "board", 0.25)[0]["player"], "idle");
    hall.ok(&mut keen, "1");
    assert_eq!(hall.follow(&mut host, "board", 3.0)[0]["player"], "keen");
    hall.ok(&mut idle, "1 4");
    let endings: Value = hall.follow(&mut host, "board", 0.5).into();
    assert_eq!(
        [column(&endings, "player"), column(&endings, "status")],
        [json!(["idle"]), json!(["solved"])]
    );
}

#[test]
fn open_races_full_of_bots_leave_room_for_other_bots() {
    let mut hall = TestHall::new();
    let _hoarders: Vec<Guest> = (0..40)
        .map(|_| {
            let mut hoarder = hall.guest(&["race lights"]);
            (0..30).for_each(|_| _ = hall.ask(&mut hoarder, "add random"));
            hoarder
        })
        .collect();
    assert_eq!(hall.main().bots.len(), 1000);
    hall.guest(&["bot", "versus"]);
}

#[test]
fn a_gathered_duellist_hears_only_of_the_new_race() {
    let mut hall = TestHall::new();
    let (mut teacher, mut ada) = (hall.teacher(), hall.guest(&["versus"]));
    hall.follow(&mut ada, "race", 4.0);
    for line in ["race slide host-only", "gather"].iter() {
        _ = hall.ok(&mut teacher, line)
    }
    let pushes: Value = hall.follow(&mut ada, "race", 1.0).into();
    assert_eq!([column(&pushes, "id"), column(&pushes, "racers")], [json!([2]), json!([1])]);
}

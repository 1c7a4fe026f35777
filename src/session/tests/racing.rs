use serde_json::{Value, json};

use super::room::{Guest, Room, column};
use crate::view::View;

/// A running race of these players, the first as host.
fn race<const N: usize>(room: &mut Room, rules: &str, names: [&str; N]) -> [Guest; N] {
    let mut guests = names.map(|name| room.guest(&[&format!("name {name}")]));
    room.ok(&mut guests[0], &format!("race {rules}"));
    guests[1..].iter_mut().for_each(|guest| _ = room.ok(guest, "join"));
    room.ok(&mut guests[0], "start");
    room.pass(3.0);
    guests
}

fn result(room: &mut Room, guest: &mut Guest, seconds: f64) -> Value {
    let last = room.follow(guest, "race", seconds).pop().unwrap();
    assert_eq!(last["status"], "finished");
    last
}

#[test]
fn a_race_from_opening_to_rematch() {
    let mut room = Room::new();
    let (mut host, mut bob) = (room.guest(&["name host"]), room.guest(&["name bob"]));
    let mut early =
        vec![room.ok(&mut host, "race lights:000000"), room.ok(&mut bob, "look"), room.ok(&mut bob, "join")];
    assert_eq!(early[1]["races"][0]["status"], "open");
    room.refuses(&mut bob, "start", "forbidden");
    room.refuses(&mut bob, "play", "not-now");
    early.push(room.ok(&mut host, "start"));
    room.refuses(&mut bob, "1", "not-now");
    for _ in 0..11 {
        room.pass(0.25);
        early.extend(room.pushes(&mut bob).into_iter().chain([room.ok(&mut bob, "games")]));
    }
    assert!(!Value::from(early).to_string().contains("000000"));
    assert_eq!(room.follow(&mut bob, "board", 0.25)[0]["start"], "lights:000000");

    for help in ["undo", "hint", "solve", "bot takeover"] {
        room.refuses(&mut bob, help, "not-now");
    }
    assert_eq!(column(&room.ok(&mut bob, "games")["games"], "player"), json!(["bob"]));
    let mut late = room.guest(&["name late"]);
    assert_eq!(room.ok(&mut late, "join")["game"]["moves"], 0);
    room.ok(&mut late, "1");
    room.ok(&mut host, "0");
    room.pass(0.25);
    room.ok(&mut bob, "0 0 1 4");
    assert_eq!(room.follow(&mut bob, "board", 0.5)[0]["player"], "late");
    room.ok(&mut late, "4");
    room.ok(&mut host, "leave");
    let standings = &result(&mut room, &mut bob, 0.25)["standings"];
    assert_eq!(column(standings, "player"), json!(["bob", "late", "host"]));
    assert_eq!(column(standings, "status"), json!(["solved", "solved", "abandoned"]));

    let rematch = room.ok(&mut late, "again")["race"]["id"].clone();
    assert_eq!(room.ok(&mut bob, "again")["race"]["id"], rematch);
    assert_eq!(room.ok(&mut bob, "again")["race"]["racers"], 2);
}

#[test]
fn the_lobby_shows_a_race_as_it_stands_between_ticks() {
    let mut room = Room::new();
    let (mut host, mut bob) = (room.guest(&["race lights"]), room.guest(&["join"]));
    room.pass(0.25);
    assert_eq!(room.ok(&mut bob, "leave")["races"][0]["racers"], 1);
    room.ok(&mut host, "start");
    assert_eq!(room.ok(&mut bob, "look")["races"][0]["status"], "countdown");
}

#[test]
fn fewest_ranks_by_moves_and_the_unfinished_by_how_close_they_are() {
    let mut room = Room::new();
    let [mut quick, mut careful, mut far, mut near] =
        race(&mut room, "lights:000000 fewest time 20", ["quick", "careful", "far", "near"]);
    room.ok(&mut quick, "0 0 1 4");
    room.ok(&mut far, "0");
    room.ok(&mut near, "5 5 1");
    room.pass(5.0);
    room.ok(&mut careful, "1 4");
    assert_eq!(room.follow(&mut far, "race", 14.5).pop().unwrap()["status"], "running");
    let race = result(&mut room, &mut far, 0.5);
    assert_eq!(
        (column(&race["standings"], "player"), &race["par"]),
        (json!(["careful", "quick", "near", "far"]), &json!(2))
    );
}

#[test]
fn nothing_leaves_a_race_stuck() {
    let mut room = Room::new();
    let [host, mut heir] = race(&mut room, "slide hard", ["host", "heir"]);
    room.drop_connection(&host);
    assert_eq!(room.follow(&mut heir, "race", 0.5).pop().unwrap()["host"], "heir");
    room.ok(&mut heir, "end");
    result(&mut room, &mut heir, 0.0);

    let [mut solo] = race(&mut room, "lights:000000000000", ["solo"]);
    room.ok(&mut solo, "add random speed 0.001");
    room.ok(&mut solo, "1 4 7 10");
    result(&mut room, &mut solo, 16.0);

    let [gone] = race(&mut room, "slide", ["gone"]);
    let opener = room.guest(&["race slide"]);
    for guest in [gone, opener].iter() {
        room.drop_connection(guest);
    }
    room.pass(29.0);
    assert_eq!(room.hall.races().len(), 2);
    room.pass(2.0);
    assert!(room.hall.races().len() == 0 && room.hall.bots().len() == 0);
}

#[test]
fn nobody_gets_help_with_a_board_that_is_being_raced() {
    let mut room = Room::new();
    let [mut ada, _bob] = race(&mut room, "slide:4,1,3/7,2,5/8,0,6 blind", ["ada", "bob"]);
    let position = room.ok(&mut ada, "left")["game"]["current"].as_str().unwrap().to_owned();
    let mut friend = room.arrive();
    for board in ["slide:4,1,3/7,2,5/8,0,6", &position] {
        for command in ["bot solver", "versus solver", "compare"] {
            room.refuses(&mut friend, &format!("{command} {board}"), "not-now");
        }
        room.ok(&mut friend, &format!("play {board}"));
        for line in ["hint", "solve", "bot takeover solver"].iter() {
            _ = room.refuses(&mut friend, line, "not-now")
        }
    }
    room.refuses(&mut friend, "watch ada", "forbidden");
    assert_eq!(room.ok(&mut friend, "games")["total"], 1);
    room.ok(&mut ada, "end");
    room.ok(&mut friend, "hint");
}

#[test]
fn versus_shows_the_bot_without_flooding_the_prompt() {
    let mut room = Room::new();
    let mut ada = room.guest(&["versus solver slide:4,1,3/7,2,5/8,0,6"]);
    let boards = room.follow(&mut ada, "board", 9.0);
    assert_eq!(column(&boards.into(), "moves"), json!([0, 0, 1]));
    room.ok(&mut ada, "l u u r d r d");
    assert_eq!(column(&result(&mut room, &mut ada, 0.25)["standings"], "bot"), json!([false, true]));

    let mut bob = room.arrive();
    bob.view = View::Plain(Default::default());
    room.send(&mut bob, "versus random speed 50 slide hard");
    room.pass(3.25);
    room.pushed(&mut bob);
    let interruptions = (0..120).filter(|_| {
        room.pass(0.25);
        !room.pushed(&mut bob).is_empty()
    });
    assert_eq!(interruptions.count(), 3);
}

#[test]
fn compared_bots_move_in_step_and_are_ranked_by_moves() {
    let mut room = Room::new();
    let mut ada = room.guest(&["compare lights par 7 seed step", "pause", "step", "step"]);
    room.pass(1.0);
    assert_eq!(column(&room.ok(&mut ada, "look")["games"], "moves"), json!([2, 2, 2]));
    room.ok(&mut ada, "speed max");
    room.ok(&mut ada, "go");
    let standings = &result(&mut room, &mut ada, 10.0)["standings"];
    assert_eq!(
        [&standings[0]["player"], &standings[0]["moves"], &standings[2]["status"]],
        [&json!("solver-1"), &json!(7), &json!("solved")]
    );
}

#[test]
fn in_a_crowd_each_racer_gets_the_top_ten_and_their_own_place_four_times_a_second() {
    let mut room = Room::new();
    let mut teacher = room.teacher();
    let mut class: Vec<Guest> = (0..300).map(|_| room.arrive()).collect();
    for line in ["race lights:000000 host-only", "gather", "start"] {
        room.ok(&mut teacher, line);
    }
    room.pass(3.0);
    let mut last = class.pop().unwrap();
    room.ok(&mut last, "2 3");
    room.pushes(&mut last);
    let mut pushes = Vec::new();
    for _ in 0..20 {
        for racer in class.iter_mut() {
            _ = room.ok(racer, "0")
        }
        pushes.extend(room.follow(&mut last, "race", 0.05));
    }
    assert_eq!(pushes.len(), 4);
    assert_eq!(column(&pushes[3]["standings"], "place"), json!([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 300]));
}

#[test]
fn a_class_of_duels_neither_blocks_hints_nor_stops_the_lecture_demo() {
    let mut room = Room::new();
    let _duels: Vec<Guest> = (0..100).map(|_| room.guest(&["versus speed 0.001"])).collect();
    room.pass(3.0);
    let mut teacher = room.teacher();
    for _ in 0..10 {
        room.guest(&["play lights 6", "hint"]);
        room.ok(&mut teacher, "compare speed max");
        assert_eq!(result(&mut room, &mut teacher, 2.0)["solved"], 3);
    }
}

#[test]
fn after_a_host_only_race_each_keeps_their_role_in_the_rematch() {
    let mut room = Room::new();
    let (mut teacher, mut eager, mut other) = (room.teacher(), room.arrive(), room.arrive());
    for line in ["race slide host-only", "gather", "end"].iter() {
        _ = room.ok(&mut teacher, line)
    }
    assert_eq!(room.ok(&mut eager, "again")["place"], "waiting");
    let rematch = room.ok(&mut teacher, "again");
    assert_eq!((&rematch["place"], &rematch["race"]["host"]), (&json!("watching"), &rematch["name"]));
    assert_eq!(room.ok(&mut other, "again")["race"]["id"], rematch["race"]["id"]);
}

#[test]
fn a_duel_waits_for_its_player_and_a_race_for_a_reload() {
    let mut room = Room::new();
    let duellist = room.guest(&["versus slide hard"]);
    let [mut first, last] = race(&mut room, "lights:000", ["first", "last"]);
    room.ok(&mut first, "1");
    for (guest, away) in [(&last, 1.0), (&duellist, 500.0)] {
        room.drop_connection(guest);
        room.pass(away);
        let mut back = room.arrive();
        assert_eq!(room.ok(&mut back, &format!("resume {}", guest.token))["place"], "playing");
        room.drop_connection(&back);
    }
    assert_eq!(room.hall.races().len(), 1);
}

#[test]
fn a_program_that_inherits_a_race_hands_it_to_the_first_person() {
    let mut room = Room::new();
    let (mut host, _program) = (room.guest(&["race lights"]), room.guest(&["json bot", "join"]));
    room.ok(&mut host, "leave");
    room.pass(0.25);
    let mut person = room.guest(&["join"]);
    room.pass(0.25);
    room.ok(&mut person, "start");
}

#[test]
fn a_watcher_of_a_race_follows_the_lead_and_still_gets_every_ending() {
    let mut room = Room::new();
    let [mut host, mut idle, mut keen] = race(&mut room, "lights:000000 host-only", ["host", "idle", "keen"]);
    assert_eq!(room.follow(&mut host, "board", 0.25)[0]["player"], "idle");
    room.ok(&mut keen, "1");
    assert_eq!(room.follow(&mut host, "board", 3.0)[0]["player"], "keen");
    room.ok(&mut idle, "1 4");
    let endings: Value = room.follow(&mut host, "board", 0.5).into();
    assert_eq!(
        [column(&endings, "player"), column(&endings, "status")],
        [json!(["idle"]), json!(["solved"])]
    );
}

#[test]
fn open_races_full_of_bots_leave_room_for_other_bots() {
    let mut room = Room::new();
    let _hoarders: Vec<Guest> = (0..40)
        .map(|_| {
            let mut hoarder = room.guest(&["race lights"]);
            (0..30).for_each(|_| _ = room.ask(&mut hoarder, "add random"));
            hoarder
        })
        .collect();
    assert_eq!(room.hall.bots().len(), 1000);
    room.guest(&["bot", "versus"]);
}

#[test]
fn a_gathered_duellist_hears_only_of_the_new_race() {
    let mut room = Room::new();
    let (mut teacher, mut ada) = (room.teacher(), room.guest(&["versus"]));
    room.follow(&mut ada, "race", 4.0);
    for line in ["race slide host-only", "gather"].iter() {
        _ = room.ok(&mut teacher, line)
    }
    let pushes: Value = room.follow(&mut ada, "race", 1.0).into();
    assert_eq!([column(&pushes, "id"), column(&pushes, "racers")], [json!([2]), json!([1])]);
}

use serde_json::json;

use super::harness::{Guest, TestHall, column};
use crate::view::View;

fn in_plain_text(mut guest: Guest) -> Guest {
    guest.view = View::Plain(Default::default());
    guest
}

#[test]
fn next_previous_and_a_number_go_through_the_games_in_the_order_of_their_list() {
    let mut hall = TestHall::new();
    for name in ["Ada", "Bob", "Cy"] {
        hall.guest(&[&format!("name {name}"), "play slide hard"]);
    }
    let mut fan = hall.guest(&["name Fan"]);
    hall.refuses(&mut fan, "next", "not-now");
    assert_eq!(column(&hall.ok(&mut fan, "games")["games"], "player"), json!(["Cy", "Bob", "Ada"]));
    hall.ok(&mut fan, "watch all");
    let lines = ["next", "next", "next", "next", "previous", "previous", "3", "1"];
    let seen = lines.map(|line| hall.ok(&mut fan, line)["game"]["player"].clone());
    assert_eq!(seen, ["Cy", "Bob", "Ada", "Cy", "Ada", "Bob", "Cy", "Ada"]);
    hall.refuses(&mut fan, "9", "not-now");
    assert_eq!(hall.ok(&mut fan, "who")["players"][3]["watching"], "Ada");
}

#[test]
fn in_a_contest_next_is_the_hosts_and_a_late_move_takes_no_racer_away() {
    let mut hall = TestHall::new();
    let mut host = hall.guest(&["race lights 9 rounds 3 host-only"]);
    let mut racer = hall.guest(&["join"]);
    hall.guest(&["name Ada", "join"]);
    hall.ok(&mut host, "start");
    hall.pass(3.25);
    hall.win(&mut racer);
    hall.refuses(&mut racer, "2", "not-now");
    hall.refuses(&mut racer, "next", "forbidden");
    let mut colleague = hall.teacher_who(&["watch Ada"]);
    hall.refuses(&mut colleague, "next", "not-found");
    assert_eq!(hall.ok(&mut host, "next")["race"]["round"], 2);
}

#[test]
fn a_player_hears_the_names_of_watchers_while_they_are_few() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name Ada", "play slide hard"]);
    let mut news = Vec::new();
    for names in [&["Ben"][..], &["Cy", "Di"], &["Ed", "Flo"]] {
        for name in names {
            hall.guest(&[&format!("name {name}"), "watch Ada"]);
        }
        news.extend(hall.follow(&mut ada, "notice", 1.25));
    }
    assert_eq!(
        news,
        ["Ben is watching.", "Cy and Di are watching too, which makes 3.", "5 people are watching."]
    );
}

#[test]
fn watching_somebody_shows_the_bots_that_they_run_but_no_help_with_an_assigned_board() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher_who(&["name Kim", "assign slide:4,1,3/7,2,5/8,0,6"]);
    let mut fan = hall.guest(&["watch Kim"]);
    hall.ok(&mut teacher, "bot slide hard");
    assert_eq!(hall.follow(&mut fan, "board", 0.1)[0]["player"], "random-1");
    hall.ok(&mut teacher, "compare greedy solver slide hard");
    hall.pass(0.25);
    assert_eq!(column(&hall.ok(&mut fan, "look")["games"], "player"), json!(["greedy-1", "solver-1"]));

    let mut ada = hall.guest(&["name Ada"]);
    let mut friend = hall.guest(&["watch Ada"]);
    hall.ok(&mut ada, "bot solver slide:4,1,3/7,2,5/8,0,6");
    assert_eq!(hall.follow(&mut friend, "board", 1.0), Vec::<serde_json::Value>::new());
}

#[test]
fn whatever_ends_a_game_says_so_and_a_host_hears_who_joins() {
    let mut hall = TestHall::new();
    let mut host = hall.guest(&["race lights 9"]);
    for line in ["join", "race slide", "versus", "play slide"] {
        let mut ada = hall.guest(&["play lights:000000", "0"]);
        let reply = hall.ok(&mut ada, line);
        assert!(reply["message"].as_str().unwrap().starts_with("That ended your game"), "{line}: {reply}");
    }
    hall.pass(1.0);
    hall.pushes(&mut host);
    let mut bob = hall.guest(&["name Bob", "join 1"]);
    hall.guest(&["name Cy", "join 1"]);
    assert_eq!(hall.follow(&mut host, "notice", 1.25), ["Bob and Cy joined race 1."]);
    hall.ok(&mut bob, "leave");
    hall.ok(&mut bob, "join 1");
    assert!(hall.follow(&mut host, "notice", 2.0).is_empty());
}

#[test]
fn the_lobby_offers_no_race_that_nobody_is_in() {
    let mut hall = TestHall::new();
    let mut ada = hall.arrive();
    let mut teacher = hall.teacher_who(&["race lights 9 host-only"]);
    let host = hall.guest(&["race slide"]);
    assert_eq!(column(&hall.ok(&mut ada, "look")["races"], "id"), json!([1, 2]));
    hall.drop_connection(&host);
    hall.ok(&mut teacher, "leave");
    assert_eq!(hall.ok(&mut ada, "look")["races"], json!([]));
}

#[test]
fn only_somebody_who_gave_up_is_said_to_have_abandoned_a_game() {
    for (ending, expected) in [
        ("", "The race ended with Ada at 0 moves in game 1."),
        ("end", "The race ended with Ada at 0 moves in game 1."),
        ("leave", "Ada abandoned game 1 after 0 moves."),
    ] {
        let mut hall = TestHall::new();
        let mut ada = hall.guest(&["name Ada", "race slide hard time 5", "start"]);
        hall.pass(3.25);
        let mut fan = in_plain_text(hall.guest(&["watch Ada"]));
        hall.send(&mut ada, ending);
        hall.pass(5.25);
        assert!(hall.pushed(&mut fan).contains(expected), "{ending}");
    }
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name Ada", "play slide hard"]);
    let mut fan = hall.teacher_who(&["watch Ada"]);
    hall.teacher_who(&["race lights host-only", "gather"]);
    assert_eq!(hall.follow(&mut fan, "board", 0.1)[0]["cutoff"], "stopped");
    assert!(hall.pushed(&mut ada).contains("into race 1. That ended your game 1."));
}

#[test]
fn a_spectator_in_plain_text_gets_boards_without_prompts_between_them() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name Ada", "play lights:000000"]);
    let mut fan = in_plain_text(hall.guest(&["watch Ada"]));
    let mut shown = String::new();
    for line in ["0", "0", "say hi", "quit"] {
        hall.ok(&mut ada, line);
        hall.pass(0.25);
        shown += &hall.pushed(&mut fan);
    }
    assert!(!shown.contains("watching> ") && shown.ends_with("\r\nlobby> "), "{shown}");
}

#[test]
fn a_connection_that_becomes_the_wall_is_nobody_and_follows_the_teacher() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher();
    hall.guest(&["name Mei", "play slide hard"]);
    let mut busy = hall.guest(&["play lights 9"]);
    hall.refuses(&mut busy, "wall", "not-now");
    assert!(
        hall.ok(&mut teacher, "project Mei")["message"].as_str().unwrap().starts_with("No wall is open yet.")
    );
    let mut wall = hall.teacher();
    let shown = hall.ok(&mut wall, "wall");
    assert_eq!([&shown["projector"]["player"], &shown["games"][0]["player"]], ["Mei"; 2]);
    assert_eq!(hall.ok(&mut teacher, "who")["total"], 3);
    hall.refuses(&mut wall, "set play off", "forbidden");
    hall.refuses(&mut busy, &format!("resume {}", wall.token), "not-found");
    assert_eq!(hall.ok(&mut teacher, "project all")["message"], "The wall shows everyone.");
    assert_eq!(hall.pushes(&mut wall).last().unwrap()["projector"]["showing"], "all");
}

#[test]
fn the_lobby_says_who_is_here_and_what_can_be_joined_and_a_cut_list_how_many_more_there_are() {
    let mut hall = TestHall::new();
    let mut ada = in_plain_text(hall.arrive());
    hall.wall();
    assert!(
        hall.send(&mut ada, "look").contains("\r\nNobody else is here yet. Type screen for a live view.\r\n")
    );
    hall.guest(&["name Bob", "play slide"]);
    hall.guest(&["name Robo", "json bot", "wait"]);
    let lobby = hall.send(&mut ada, "look");
    assert!(lobby.contains("Bob and Robo (bot) are here: 1 game. Type screen"), "{lobby}");
    assert!(lobby.contains("Waiting for a duel: Robo (bot). Type: challenge Robo"), "{lobby}");
    for _ in 0..7 {
        hall.guest(&["race slide"]);
    }
    let lobby = hall.send(&mut ada, "look");
    assert!(
        lobby.contains("9 others are here: 1 game, 7 races to join.") && lobby.contains("... and 2 more"),
        "{lobby}"
    );
}

#[test]
fn the_menu_deals_an_easy_eight_puzzle_and_a_win_points_to_a_harder_one() {
    let mut hall = TestHall::new();
    let mut ada = hall.arrive();
    for _ in 0..20 {
        ada.view = View::Plain(Default::default());
        hall.send(&mut ada, "2");
        ada.view = View::Json;
        assert!(hall.ok(&mut ada, "leave")["game"]["par"].as_u64().unwrap() <= 10);
    }
    hall.ok(&mut ada, "again");
    let solution = hall.ok(&mut ada, "solve")["solution"].clone();
    let moves: Vec<&str> = solution.as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect();
    ada.view = View::Plain(Default::default());
    assert!(hall.send(&mut ada, &moves.join(" ")).contains("For a harder one, type: play slide medium"));
    let help = hall.send(&mut ada, "help bot");
    assert!(
        help.contains("greedy")
            && !help.contains("astar")
            && hall.send(&mut ada, "help search").contains("astar")
    );
}

#[test]
fn the_standings_of_21_and_the_progress_of_30_fit_a_window_of_24_lines() {
    let mut hall = TestHall::new();
    let mut teacher = in_plain_text(hall.teacher_who(&["assign lights 9"]));
    for (class, is_whole) in [(21, true), (9, false)] {
        for _ in 0..class {
            hall.guest(&["play", "0"]);
        }
        let progress = hall.send(&mut teacher, "progress");
        assert!(progress.starts_with("Progress on") && progress.lines().count() <= 23, "{progress}");
        for line in ["race lights 9 host-only", "gather", "start"] {
            hall.send(&mut teacher, line);
        }
        hall.pass(3.25);
        hall.send(&mut teacher, "end");
        let standings = hall.pushed(&mut teacher);
        assert_eq!(standings.matches("unfinished").count(), if is_whole { 21 } else { 20 }, "{standings}");
        assert_eq!(standings.contains("... and 10 more"), !is_whole);
    }
}

#[test]
fn watch_does_not_show_the_game_that_it_gives_up() {
    let mut hall = TestHall::new();
    let mut bob = hall.guest(&["name Bob", "play lights 9"]);
    hall.pass(1.0);
    let mut ada = hall.guest(&["name Ada", "play lights 9"]);
    assert_eq!(hall.ok(&mut ada, "watch")["game"]["player"], "Bob");
    hall.ok(&mut ada, "leave");
    hall.pass(1.0);
    assert!(hall.ok(&mut bob, "watch")["game"].is_null());
}

use serde_json::{Value, json};

use super::harness::{Guest, TestHall, column};
use crate::{
    hall::{Farewell, saving},
    view::View,
};

const BOARD: &str = "lights:000000";

fn ada_and_bob() -> (TestHall, Guest, Guest) {
    let mut hall = TestHall::new();
    let (ada, bob) = (hall.guest(&["name Ada"]), hall.guest(&["name Bob"]));
    (hall, ada, bob)
}

/// Starts a duel, lets its countdown pass, and empties both inboxes.
fn duel(hall: &mut TestHall, ada: &mut Guest, bob: &mut Guest) {
    hall.ok(ada, &format!("challenge Bob {BOARD}"));
    hall.ok(bob, "accept");
    hall.pass(3.25);
    hall.pushes(ada);
    hall.pushes(bob);
}

fn result(hall: &mut TestHall, guest: &mut Guest, seconds: f64) -> Value {
    let race = hall.follow(guest, "race", seconds).pop().unwrap();
    assert_eq!(race["status"], "finished");
    race
}

fn news(hall: &mut TestHall, guest: &mut Guest) -> Vec<Value> {
    hall.follow(guest, "notice", 0.0)
}

#[test]
fn a_challenge_reaches_a_player_and_no_game_ends_until_it_is_accepted() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    hall.ok(&mut ada, "play lights 9");
    hall.ok(&mut bob, "play slide hard");
    assert_eq!(
        hall.ok(&mut ada, "challenge bob slide easy")["message"],
        "You have challenged Bob to an easy 8-puzzle. Waiting for an answer. If it is accepted, your game 1 ends."
    );
    let notice = hall.pushes(&mut bob).remove(0);
    assert_eq!([&notice["kind"], &notice["from"]], ["challenged", "Ada"]);
    assert_eq!(
        notice["text"],
        "Ada challenges you to an easy 8-puzzle. Type accept or decline. Accepting ends your game 2."
    );
    assert_eq!(hall.main().games.len(), 2);
    let accepted = hall.ok(&mut bob, "accept");
    assert_eq!([&accepted["race"]["kind"], &accepted["race"]["status"]], ["duel", "countdown"]);
    assert!(accepted["news"].as_str().unwrap().starts_with("That ended your game 2"));
    assert_eq!(hall.pushes(&mut ada)[0]["news"], "Bob accepts your challenge. That ended your game 1.");
    hall.pass(3.25);
    let boards = [&mut ada, &mut bob].map(|player| hall.ok(player, "look")["game"]["start"].clone());
    assert!(boards[0] == boards[1] && boards[0].as_str().unwrap().starts_with("slide:"));
}

#[test]
fn the_first_to_solve_wins_and_rematches_keep_the_score() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    duel(&mut hall, &mut ada, &mut bob);
    hall.win(&mut bob);
    hall.win(&mut ada);
    assert_eq!(result(&mut hall, &mut ada, 0.5)["state"], "Bob wins the duel. Score: Bob 1, Ada 0.");

    assert_eq!(
        hall.ok(&mut bob, "again")["message"],
        "You have offered Ada a rematch. Waiting for an answer."
    );
    assert_eq!(hall.ok(&mut ada, "again")["race"]["state"], "Score: Bob 1, Ada 0");
    hall.pass(3.25);
    hall.win(&mut bob);
    hall.pass(4.0);
    assert_eq!(hall.ok(&mut ada, "look")["place"], "playing");
    let race = result(&mut hall, &mut ada, 1.5);
    assert_eq!(
        (column(&race["standings"], "player"), column(&race["standings"], "wins")),
        (json!(["Bob", "Ada"]), json!([2, 0]))
    );

    duel(&mut hall, &mut ada, &mut bob);
    hall.ok(&mut bob, "1");
    hall.refuses(&mut ada, "end", "forbidden");
    hall.ok(&mut bob, "leave");
    assert_eq!(result(&mut hall, &mut ada, 0.0)["state"], "Ada wins, as Bob gave up. Score: Bob 2, Ada 1.");

    duel(&mut hall, &mut ada, &mut bob);
    hall.ok(&mut bob, "1");
    hall.pass(600.0);
    assert_eq!(
        result(&mut hall, &mut ada, 0.0)["state"],
        "The duel is a draw, as nobody solved it. Score: Bob 2, Ada 1."
    );
}

#[test]
fn duellists_see_only_progress_and_whoever_watches_either_sees_both_boards() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    let mut early = hall.guest(&["watch Ada"]);
    duel(&mut hall, &mut ada, &mut bob);
    hall.ok(&mut bob, "1");
    let pushes = [hall.pushes(&mut ada), {
        hall.pass(0.25);
        hall.pushes(&mut ada)
    }]
    .concat();
    assert!(pushes.iter().all(|push| push["type"] != "board"), "{pushes:?}");
    assert_eq!(pushes.last().unwrap()["race"]["standings"][0]["moves"], 1);
    assert_eq!(hall.ok(&mut ada, "look")["games"], json!([]));
    assert_eq!(column(&hall.ok(&mut ada, "games")["games"], "player"), json!(["Ada"]));

    assert_eq!(column(&hall.follow(&mut early, "board", 0.1).into(), "player"), json!(["Ada", "Bob"]));
    for line in ["watch Bob", "watch 1", "watch"] {
        let mut fan = hall.arrive();
        assert_eq!(column(&hall.ok(&mut fan, line)["games"], "player"), json!(["Ada", "Bob"]), "{line}");
    }
    let mut wall = hall.wall();
    let _teacher = hall.teacher_who(&["project Bob"]);
    assert_eq!(column(&hall.ok(&mut wall, "look")["games"], "player"), json!(["Ada", "Bob"]));

    hall.win(&mut bob);
    hall.refuses(&mut bob, "watch Ada", "forbidden");
    assert_eq!(result(&mut hall, &mut early, 5.5)["standings"][0]["player"], "Bob");
    assert_eq!(column(&hall.ok(&mut wall, "look")["games"], "status"), json!(["abandoned", "solved"]));
    hall.ok(&mut ada, "play slide");
    assert_eq!(hall.follow(&mut early, "board", 0.1)[0]["puzzle"], "slide");
}

#[test]
fn a_challenge_ends_with_a_word_to_both() {
    for (who, line, to_ada, to_bob) in [
        (1, "decline", "Bob has declined your challenge.", ""),
        (0, "cancel", "", "Ada's challenge has been withdrawn."),
        (1, "quit", "Your challenge to Bob has ended, because Bob has left the room.", ""),
        (
            0,
            "room B",
            "Your challenge to Bob has ended, because you left the room.",
            "Ada's challenge has ended, because Ada has left the room.",
        ),
        (
            2,
            "set races off",
            "Your challenge to Bob has ended, because the teacher has turned off races.",
            "Ada's challenge has ended, because the teacher has turned off races.",
        ),
    ] {
        let (mut hall, ada, bob) = ada_and_bob();
        let mut guests = [ada, bob, hall.teacher_who(&["room B", "room main"])];
        hall.ok(&mut guests[0], "challenge Bob");
        hall.ok(&mut guests[who], line);
        for (guest, expected) in guests.iter_mut().zip([to_ada, to_bob]) {
            let ended = hall.pushes(guest).into_iter().find(|push| push["kind"] == "challenge-ended");
            assert_eq!(ended.map_or(json!(""), |push| push["text"].clone()), expected, "{line}");
        }
        assert!(hall.main().challenges.iter().next().is_none());
    }
}

#[test]
fn a_challenge_outlasts_a_drop_and_a_pause_and_lapses_after_a_minute_of_play() {
    let (mut hall, mut ada, bob) = ada_and_bob();
    let mut teacher = hall.teacher();
    hall.ok(&mut ada, "challenge Bob");
    hall.drop_connection(&bob);
    hall.ok(&mut teacher, "set play off");
    hall.pass(300.0);
    let mut bob = hall.resume(&bob);
    assert_eq!(hall.ok(&mut bob, "look")["challenges"][0]["from"], "Ada");
    hall.refuses(&mut bob, "accept", "forbidden");
    hall.ok(&mut teacher, "set play on");
    hall.drop_connection(&ada);
    assert!(
        hall.refuses(&mut bob, "accept", "not-now")["message"]
            .as_str()
            .unwrap()
            .contains("lost the connection")
    );
    hall.pass(59.0);
    assert_eq!(hall.notices(&mut bob), ["switch"]);
    hall.pass(1.25);
    assert_eq!(news(&mut hall, &mut bob), ["Ada's challenge has lapsed, after a minute without an answer."]);
    let mut ada = hall.resume(&ada);
    assert_eq!(hall.notices(&mut ada), ["challenge-ended"]);

    hall.ok(&mut ada, "challenge Bob");
    saving::close(&mut hall.core);
    assert_eq!([&ada, &bob].map(|it| it.link.wakeup.farewell()), [Some(Farewell::ShutdownInChallenge); 2]);
    hall.restart(5);
    let mut bob = hall.resume(&bob);
    assert!(hall.refuses(&mut bob, "accept", "not-found")["message"].as_str().unwrap().contains("restart"));
}

#[test]
fn one_person_cannot_pester_with_challenges() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    hall.guest(&["name Cy"]);
    hall.refuses(&mut ada, "challenge Ada", "bad-argument");
    hall.ok(&mut ada, "challenge Bob");
    hall.refuses(&mut ada, "challenge Cy", "not-now");
    hall.ok(&mut bob, "decline ada");
    hall.pass(59.0);
    hall.refuses(&mut ada, "challenge Bob", "not-now");
    hall.pass(1.0);
    for _ in 0..10 {
        hall.ok(&mut ada, "challenge Bob");
        hall.ok(&mut ada, "cancel");
    }
    hall.refuses(&mut ada, "challenge Cy", "too-fast");
    for _ in 0..5 {
        hall.guest(&["challenge Bob"]);
    }
    let mut sixth = hall.arrive();
    hall.refuses(&mut sixth, "challenge Bob", "busy");
}

#[test]
fn those_who_challenge_anyone_are_listed_and_paired_but_never_lose_a_game_unasked() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    hall.ok(&mut ada, "challenge anyone slide easy");
    assert_eq!(
        hall.ok(&mut bob, "look")["opponents"],
        json!([{"name": "Ada", "bot": false, "puzzle": "an easy 8-puzzle"}])
    );
    hall.ok(&mut bob, "play lights 9");
    let warned = hall.ok(&mut bob, "challenge anyone");
    assert_eq!(warned["message"], "Ada is waiting for a duel, which would end your game 1. Type: accept Ada");
    assert_eq!(warned["place"], "playing");
    let mut other_puzzle = hall.arrive();
    assert_eq!(hall.ok(&mut other_puzzle, "challenge anyone lights 5")["place"], "lobby");
    let mut cy = hall.arrive();
    assert_eq!(hall.ok(&mut cy, "duel anyone")["race"]["puzzle"], "slide 3x3");
    assert_eq!(hall.ok(&mut ada, "look")["place"], "waiting");
}

#[test]
fn versus_challenges_a_person_only_if_the_word_is_no_bot_and_no_puzzle() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    hall.guest(&["name Slide"]);
    assert!(
        hall.refuses(&mut ada, "versus sovler", "bad-argument")["message"]
            .as_str()
            .unwrap()
            .contains("solver")
    );
    assert_eq!(hall.ok(&mut ada, "versus slide")["race"]["kind"], "versus");
    hall.ok(&mut ada, "leave");
    hall.ok(&mut ada, "versus Bob lights 5x5");
    assert_eq!(hall.ok(&mut bob, "look")["challenges"][0]["puzzle"], "a 5x5 grid of lights");
    hall.refuses(&mut bob, "challenge Slide lights:01111", "bad-argument");
}

#[test]
fn a_waiting_bot_is_listed_shows_its_board_and_can_be_added_to_a_race() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name Ada"]);
    let mut robo = hall.guest(&["json bot", "name Bob", "wait"]);
    hall.refuses(&mut ada, "wait", "not-now");
    assert_eq!(hall.ok(&mut ada, "look")["opponents"], json!([{"name": "Bob", "bot": true, "puzzle": null}]));
    duel(&mut hall, &mut ada, &mut robo);
    assert_eq!(column(&hall.ok(&mut ada, "look")["games"], "player"), json!(["Bob"]));
    hall.win(&mut robo);
    hall.ok(&mut robo, "leave");
    hall.pass(30.0);
    hall.win(&mut ada);
    assert_eq!(result(&mut hall, &mut ada, 0.5)["state"], "Bob (bot) wins the duel. Score: Bob 1, Ada 0.");

    hall.guest(&["name Cy"]);
    hall.ok(&mut ada, "race lights 5");
    hall.refuses(&mut ada, "add Cy", "bad-argument");
    assert_eq!(hall.ok(&mut ada, "add bob")["race"]["racers"], 2);
    assert_eq!(hall.notices(&mut robo).last().unwrap(), "added");
    let mut rival = hall.guest(&["race lights 5"]);
    hall.refuses(&mut rival, "add Bob", "not-now");
}

#[test]
fn in_plain_text_a_duel_ends_with_both_boards_and_the_score() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    duel(&mut hall, &mut ada, &mut bob);
    ada.view = View::Plain(Default::default());
    hall.win(&mut bob);
    hall.pass(0.25);
    assert!(hall.pushed(&mut ada).contains("You have a few seconds to finish."));
    hall.pass(5.25);
    let ending = hall.pushed(&mut ada);
    assert!(ending.contains("[0, 0, 0, 0, 0, 0]    [1, 1, 1, 1, 1, 1]"), "{ending}");
    assert!(
        ending.ends_with("Bob wins the duel. Score: Bob 1, Ada 0.\r\nType again for a rematch.\r\nlobby> ")
    );
}

#[test]
fn help_in_a_duels_countdown_speaks_of_no_host() {
    let (mut hall, mut ada, mut bob) = ada_and_bob();
    hall.ok(&mut ada, "challenge Bob");
    hall.ok(&mut bob, "accept");
    let help = hall.send(&mut bob, "help");
    assert!(help.contains("the first to solve it wins") && !help.contains("host"), "{help}");
}

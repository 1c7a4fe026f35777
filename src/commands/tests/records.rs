//! A student's record is theirs alone: logins, mutes, private games, warnings before help, and names.

use serde_json::json;

use super::harness::{TestHall, column};
use crate::view::View;

const CLASS: &str = "name,id,section\nAda King,1,Tuesday\nZoë O'Brien,2,Thursday";

#[test]
fn checking_a_code_says_what_would_move_and_changes_nothing() {
    let mut hall = TestHall::new();
    let logins = hall.enrol(CLASS);
    let _teacher = hall.teacher_who(&["room Tuesday"]);
    let mut guest = hall.guest(&["name guest"]);
    let mut check = |hall: &mut TestHall, student: usize, first: &[&str]| {
        for line in first {
            hall.ok(&mut guest, line);
        }
        let reply = hall.ok(&mut guest, &logins[student].replace("login", "login check"));
        assert_eq!(reply["name"], "guest");
        json!([reply["has_work"], reply["ends_game"]])
    };
    assert_eq!(check(&mut hall, 0, &[]), json!([false, false]));
    assert_eq!(check(&mut hall, 0, &["play lights:000", "1"]), json!([true, false]));
    assert_eq!(check(&mut hall, 0, &["play lights 5"]), json!([true, true]));
    assert_eq!(check(&mut hall, 1, &[]), json!([true, false]));
    hall.refuses(&mut guest, "login check aaaa-bbbb-2222", "not-found");
    assert_eq!(hall.ok(&mut guest, "look")["game"]["status"], "playing");
}

#[test]
fn a_mute_stays_with_its_student_and_never_reaches_the_next_at_that_computer() {
    let mut hall = TestHall::new();
    let logins = hall.enrol(CLASS);
    let mut browser = hall.guest(&[&logins[0]]);
    let _teacher = hall.teacher_who(&["mute Ada-King"]);
    for leaving in [&["logout"][..], &[]] {
        for line in leaving {
            hall.ok(&mut browser, line);
            hall.refuses(&mut browser, "say hello", "forbidden");
        }
        hall.ok(&mut browser, &logins[1]);
        hall.ok(&mut browser, "say hello");
        hall.ok(&mut browser, &logins[0]);
        hall.refuses(&mut browser, "say hello", "forbidden");
    }
}

#[test]
fn an_assigned_game_is_listed_and_replayed_only_for_its_player_and_teachers() {
    let mut hall = TestHall::new();
    let logins = hall.enrol(CLASS);
    let _before = [hall.teacher_who(&["assign lights 6 as Lab"]), hall.guest(&[&logins[0], "play"])];
    hall.restart(1);
    let (mut ada, mut teacher) = (hall.guest(&[&logins[0]]), hall.teacher());
    let game = hall.win(&mut ada)["id"].clone();
    hall.ok(&mut ada, "play lights:000");
    let practice = hall.win(&mut ada)["id"].clone();
    for mut other in [hall.guest(&[]), hall.guest(&[&logins[1]])] {
        let history = hall.ok(&mut other, "history Ada-King");
        assert_eq!(
            [column(&history["games"], "id"), history["total"].clone()],
            [json!([practice]), json!(1)]
        );
        assert_eq!(hall.ok(&mut other, "top")["games"], json!([]));
        hall.refuses(&mut other, &format!("replay {game} anyway"), "forbidden");
    }
    for viewer in [&mut ada, &mut teacher] {
        assert_eq!(column(&hall.ok(viewer, "history Ada-King")["games"], "id"), json!([practice, game]));
        assert_eq!(column(&hall.ok(viewer, "top")["games"], "id"), json!([game]));
        hall.ok(viewer, &format!("replay {game}"));
    }
}

#[test]
fn whatever_would_count_as_help_warns_first() {
    const BOARD: &str = "lights:000000";
    let asks = [
        "undo".into(),
        "hint".into(),
        "solve".into(),
        "explain".into(),
        "bot takeover random".into(),
        format!("bot solver {BOARD}"),
        format!("compare random solver {BOARD}"),
        format!("versus solver {BOARD}"),
        "replay 1".into(),
        "watch solver-1".to_string(),
    ];
    for ask in asks {
        let mut hall = TestHall::new();
        let mut teacher =
            hall.teacher_who(&[&format!("play {BOARD}"), "1 4", &format!("assign {BOARD} as Lab")]);
        let _classmate = hall.guest(&[&format!("bot solver speed 0.01 {BOARD}")]);
        let mut ada = hall.guest(&["name ada", "play", "0"]);
        ada.view = View::Plain(Default::default());
        let mut is_helped = |hall: &mut TestHall| {
            let players = hall.ok(&mut teacher, "progress")["players"].as_array().unwrap().clone();
            players.iter().any(|player| player["name"] == "ada" && player["assisted"] == true)
        };
        for _ in 0..2 {
            assert!(hall.send(&mut ada, &ask).contains("would count as help with Lab"), "{ask}");
        }
        assert!(!is_helped(&mut hall), "{ask}");
        hall.send(&mut ada, &format!("{ask} Anyway"));
        hall.pushed(&mut ada);
        assert!(is_helped(&mut hall), "{ask}");
    }
}

#[test]
fn a_spectator_is_sent_away_unmarked_when_a_solver_takes_the_game_over() {
    let mut hall = TestHall::new();
    let mut teacher = hall.teacher_who(&["assign lights:000000 as Lab"]);
    let mut ada = hall.guest(&["name ada", "play"]);
    let mut bob = hall.guest(&["name bob", "watch ada"]);
    hall.ok(&mut ada, "bot takeover solver");
    assert!(hall.follow(&mut bob, "notice", 1.0)[0].as_str().unwrap().contains("would count as help"));
    let players = &hall.ok(&mut teacher, "progress")["players"];
    assert_eq!(
        [column(players, "name"), column(players, "assisted")],
        [json!(["bob", "ada"]), json!([false, true])]
    );
}

#[test]
fn no_guest_has_a_students_name_with_other_accents_or_separators() {
    let mut hall = TestHall::new();
    let mut early = hall.guest(&["name ada_king"]);
    hall.enrol(CLASS);
    assert_eq!(hall.ok(&mut early, "look")["name"], "ada_king-2");
    for name in ["ada_king", "AdaKing", "Áda-King", "Zoë-O'Brien", "zoe-obrien", "Téacher", "teac\u{327}her"]
    {
        let mut guest = hall.arrive();
        hall.refuses(&mut guest, &format!("name {name}"), "name-taken");
    }
    let _strangers = [hall.guest(&["name Renée"]), hall.guest(&["name Renee"])];
}

#[test]
fn a_finished_open_assignment_stays_in_the_lobby() {
    let mut hall = TestHall::new();
    let _teacher = hall.teacher_who(&["assign lights:000 as Lab", "assignments open 1", "assign off"]);
    let mut ada = hall.guest(&["play Lab", "1"]);
    assert_eq!(column(&hall.ok(&mut ada, "look")["finished"], "title"), json!(["Lab"]));
}

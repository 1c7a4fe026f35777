use serde_json::json;

use super::harness::TestHall;
use crate::view::View;

#[test]
fn a_tell_reaches_one_player_and_the_teachers_and_can_be_answered() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name Ada"]);
    let mut bob = hall.guest(&["name Bob", "play slide"]);
    let mut cy = hall.arrive();
    let (mut teacher, mut wall) = (hall.teacher(), hall.wall());
    hall.refuses(&mut bob, "reply hi", "not-now");
    assert_eq!(
        hall.ok(&mut ada, "tell bob: Good luck")["message"],
        "The teacher sees what you tell others, too."
    );
    let told = json!([{"type": "say", "from": "Ada", "text": "Good luck", "bot": false, "teacher": false, "to": "Bob"}]);
    assert_eq!([json!(hall.pushes(&mut bob)), json!(hall.pushes(&mut teacher))], [told.clone(), told]);
    assert!(hall.pushes(&mut cy).is_empty() && !hall.pushed(&mut wall).contains("Good luck"));
    assert_eq!(hall.ok(&mut ada, "msg Bob again")["message"], json!(null));
    ada.view = View::Plain(Default::default());
    hall.ok(&mut bob, "reply \u{1b}[2Jthanks");
    let shown = hall.pushed(&mut ada);
    assert!(shown.contains("<Bob to you> ") && !shown.contains('\u{1b}'), "{shown}");
    hall.refuses(&mut bob, "tell Ada my code is k7mp-x3qa-9fwd", "bad-argument");
}

#[test]
fn the_teacher_can_be_told_with_chat_off_but_not_by_the_muted_or_without_end() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name Ada"]);
    let mut bob = hall.guest(&["name Bob"]);
    assert!(hall.ok(&mut bob, "tell teacher anyone?")["message"].as_str().unwrap().starts_with("No teacher"));
    let mut teacher = hall.teacher_who(&["set chat off", "mute Bob"]);
    hall.refuses(&mut ada, "tell Bob hi", "forbidden");
    hall.refuses(&mut bob, "tell teacher hi", "forbidden");
    hall.ok(&mut ada, "tell Teacher I am stuck");
    assert_eq!(hall.pushes(&mut teacher)[0]["to"], "teacher");
    hall.ok(&mut teacher, "reply Coming");
    for _ in 0..4 {
        hall.ok(&mut ada, "reply thanks");
    }
    hall.refuses(&mut ada, "tell teacher more", "too-fast");
    let (_, desk) = hall.at_desk(json!({"do": "announce", "text": "Hello"}));
    assert_eq!((&*desk.chat[1].text, desk.chat[1].to.as_deref()), ("I am stuck", Some("teacher")));
}

#[test]
fn tells_have_an_allowance_and_stay_in_their_room() {
    let mut hall = TestHall::new();
    let mut ada = hall.guest(&["name Ada"]);
    let _teacher = hall.teacher_who(&["room B"]);
    hall.guest(&["name Far", "room B"]);
    let away = hall.guest(&["name Away"]);
    hall.drop_connection(&away);
    hall.guest(&["name Bob"]);
    hall.refuses(&mut ada, "tell Far hi", "not-found");
    hall.refuses(&mut ada, "tell Away hi", "not-now");
    for _ in 0..10 {
        hall.ok(&mut ada, "tell Bob hi");
    }
    hall.refuses(&mut ada, "tell Bob hi", "too-fast");
}

#[test]
fn a_say_that_some_will_not_hear_points_to_tell() {
    let mut hall = TestHall::new();
    let mut ada = hall.arrive();
    hall.arrive();
    assert_eq!(hall.ok(&mut ada, "say hi")["message"], json!(null));
    hall.guest(&["play slide"]);
    assert_eq!(
        hall.ok(&mut ada, "say hi")["message"],
        "1 elsewhere did not hear that. To reach one person anywhere, type: tell NAME TEXT"
    );
}

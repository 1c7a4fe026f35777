use super::*;
use crate::{
    hall::{Notice, Speech},
    testing::person,
};

#[test]
fn a_full_inbox_loses_chat_before_notices() {
    let mut connections = Connections::default();
    let id =
        connections.open(None, Default::default(), Default::default(), EvictionRank::Active, Time::ZERO).id;
    connections.tell(id, Event::Notice(Notice::Muted(true)));
    for _ in 0..200 {
        connections.tell(
            id,
            Event::Say(Arc::new(Speech { from: person(1), to: None, teacher: false, text: "hi".into() })),
        );
    }
    let inbox = connections.take_mail(id).unwrap().inbox;
    assert!(inbox.len() == INBOX && matches!(inbox[0], Event::Notice(Notice::Muted(true))));
}

#[test]
fn a_teachers_rights_do_not_pass_to_another_member() {
    let mut connections = Connections::default();
    let id = connections
        .open(Some(PlayerId(1)), Default::default(), Default::default(), EvictionRank::Active, Time::ZERO)
        .id;
    connections.make_teacher(id);
    assert!((0..100).all(|_| connections.charge(id, Cost::Chat, Time::ZERO).is_ok()));
    connections.assign_player(id, &person(2));
    assert_eq!((0..100).filter(|_| connections.charge(id, Cost::Chat, Time::ZERO).is_ok()).count(), 10);
}

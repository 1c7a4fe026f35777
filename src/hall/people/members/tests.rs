use super::*;
use crate::{game::GameId, puzzle::Dice, testing::person};

fn with_members(count: u64) -> Members {
    let (mut members, mut dice) = (Members::default(), Dice::from_word("members"));
    for id in 1..=count {
        members.add(person(id), Token::new(&mut dice), ConnectionId(id), RoomId::MAIN, Activity::Lobby);
    }
    members
}

#[test]
fn only_what_changed_is_saved_again() {
    let mut members = with_members(50);
    assert_eq!(members.take_unsaved().len(), 50);
    members.set_activity(PlayerId(1), Activity::Playing(GameId(1)));
    members.set_muted(PlayerId(2), true);
    members.remove(PlayerId(3));
    let unsaved = members.take_unsaved();
    let mut muted: Vec<_> =
        unsaved.iter().map(|(id, saved)| (id.0, saved.as_ref().map(|it| it.mute == Mute::Own))).collect();
    muted.sort_unstable();
    assert_eq!(muted, [(2, Some(true)), (3, None)]);
}

#[test]
fn a_restored_member_keeps_the_token_and_the_time_already_spent_away() {
    let mut members = with_members(2);
    let token = members.get(PlayerId(1)).unwrap().token();
    members.hold(PlayerId(1), true, Time::from_secs(10));
    let mut restored = Members::default();
    for saved in members.take_unsaved().into_values().flatten() {
        restored.restore(saved, Time::from_secs(100));
    }
    assert_eq!(
        restored.away_longer_than(RoomId::MAIN, Duration::from_secs(600), Time::from_secs(610)),
        [PlayerId(1)]
    );
    assert!(restored.with_token(token).unwrap().yields_name());
    restored.attach(PlayerId(1), ConnectionId(9));
    assert!(!restored.with_token(token).unwrap().yields_name());
    assert_eq!(restored.away_count(), 1);
}

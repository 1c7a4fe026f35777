use super::*;
use crate::{
    bot::strategy::{Speed, Strategy},
    game::{Game, Origin},
    testing::{person, played},
};

#[test]
fn a_fraction_of_a_move_is_carried_over_and_a_pause_lets_only_steps_through() {
    let mut pacing = Pacing::new(Speed::PerSecond(2.0), Time::ZERO);
    let due = [400, 1250, 1500].map(|millis| pacing.due(100, Duration::ZERO, Time::from_millis(millis)));
    assert_eq!(due, [Due::At(Time::from_millis(500)), Due::Moves(2), Due::Moves(1)]);
    pacing.control(BotControl::Step(1));
    assert_eq!([2, 1, 1].map(|count| pacing.take_moves(count)), [false, true, false]);
    assert_eq!(pacing.due(100, Duration::ZERO, Time::from_secs(9)), Due::Never);
}

#[test]
fn only_a_teachers_bot_moves_in_a_pause() {
    let mut games = Games::default();
    games.insert(Game::new(played(1, "", 0)));
    let now = Now { real: Time::from_secs(1), lesson: Time::ZERO, paused: true };
    for teacher in [false, true] {
        let bot = HouseBot { player: person(1), strategy: Strategy::Random, bytes: 0 };
        let owner = person(2);
        owner.set_origin(Origin { teacher, ..Origin::default() });
        let mut bots = Bots::default();
        let group = BotGroupId(1);
        bots.insert(group, BotGroup::new(Role::Demo, Some(owner), vec![bot], Speed::DEFAULT, Time::ZERO));
        let next = bots.next(group, Duration::ZERO, false, &games, now);
        assert_eq!(matches!(next, GroupStep::Task(BotTask::Move(2, _))), teacher, "{next:?}");
    }
}

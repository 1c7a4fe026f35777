use std::time::Duration;

use super::*;
use crate::{
    game::{Game, Step},
    hall::{
        bots::Bots,
        games::Games,
        people::{
            connections::{Connections, EvictionRank},
            members::Members,
        },
        races::Races,
    },
    testing::{at, played},
};

const PACE: Pace = Pace {
    board: Duration::from_secs(1),
    wall: Duration::ZERO,
    racing: Duration::ZERO,
    standings: Duration::ZERO,
    live_lobby: false,
    late_endings: false,
};

#[test]
fn a_burst_of_moves_wakes_a_watcher_once_and_only_the_newest_board_is_sent() {
    let (members, races, bots) = (Members::default(), Races::default(), Bots::default());
    let (mut games, mut connections, mut watchers) =
        (Games::default(), Connections::default(), Watchers::default());
    games.insert(Game::new(played(1, "", 0)));
    let id =
        connections.open(None, Default::default(), Default::default(), EvictionRank::Active, Time::ZERO).id;
    let collect = |watchers: &mut Watchers, games: &Games, second| {
        let view = RoomView {
            id: Default::default(),
            members: &members,
            games,
            races: &races,
            bots: &bots,
            now: at(second),
        };
        let mut news = News::default();
        watchers.turn(id, connections.get(id).unwrap(), Some(Target::Game(GameId(1))), view);
        watchers.collect(id, None, &PACE, view, &mut news);
        (news.events.len(), news.wake_at)
    };
    assert_eq!(collect(&mut watchers, &games, 0), (1, None));

    let mut wakes = 0;
    for _ in 0..5 {
        games.change(GameId(1), |game| game.take(Step::Restart, at(0)));
        wakes += watchers.wake_audience(GameId(1)).len();
    }
    assert_eq!(wakes, 1);
    assert_eq!(collect(&mut watchers, &games, 0), (0, Some(PACE.board)));
    assert_eq!(collect(&mut watchers, &games, 1), (1, None));
    assert_eq!(watchers.shown_to(id)[0].version, 5);
}

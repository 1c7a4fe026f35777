use std::time::Duration;

use super::*;
use crate::{
    game::{GameId, GameState, MoveLog, Player, RaceId, SeatId, Status, Time},
    puzzle::{Deal, Shape},
};

fn record(id: u64, seat: u64, change: impl FnOnce(&mut GameRecord)) -> Box<GameRecord> {
    let player = Player { seat: SeatId(seat), name: format!("p{seat}").into(), bot: false };
    let mut game =
        GameState::new(GameId(id), player, Deal::given("lights:000000".parse().unwrap()), Time::ZERO);
    (game.status, game.moves, game.changed) = (Status::Solved, 2, Duration::from_secs(30));
    let mut record = Box::new(GameRecord { game, log: MoveLog::default(), fresh: true });
    change(&mut record);
    record
}

async fn stored_ids(store: &Store) -> Vec<i64> {
    let ids = |database: &Connection| {
        Ok(database
            .prepare("SELECT id FROM games ORDER BY id")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    };
    store.ask(ids).await.unwrap()
}

#[tokio::test]
async fn top_ranks_fresh_unassisted_wins_by_moves_then_time_with_bots_apart() {
    let (store, _) = Store::open(None, 1000).unwrap();
    store.save_game(record(1, 1, |it| it.game.moves = 4));
    store.save_game(record(2, 2, |_| ()));
    store.save_game(record(3, 3, |it| it.game.changed = Duration::from_secs(5)));
    store.save_game(record(4, 4, |it| it.game.player.bot = true));
    store.save_game(record(5, 5, |it| it.game.assisted = true));
    store.save_game(record(6, 6, |it| it.fresh = false));
    store.save_game(record(7, 7, |it| it.game.status = Status::Abandoned));
    for (shape, expected) in
        [(None, &[3, 2, 1, 4][..]), (Some(Shape::DEMO), &[3, 2, 1, 4]), (Some(Shape::SLIDE), &[])]
    {
        let Some(Found::Top(games, _)) = store.query(Query::Top { shape, difficulty: None }).await else {
            panic!()
        };
        assert_eq!(games.iter().map(|game| game.id.0).collect::<Vec<_>>(), expected);
    }
}

#[tokio::test]
async fn bots_are_pruned_first_and_races_last() {
    let (store, _) = Store::open(None, 10).unwrap();
    store.save_game(record(1, 1, |it| it.game.race = Some(RaceId(1))));
    (2..=6).for_each(|id| store.save_game(record(id, id, |_| ())));
    (7..=500).for_each(|id| store.save_game(record(id, id, |it| it.game.player.bot = true)));
    assert_eq!(stored_ids(&store).await, [1, 2, 3, 4, 5, 6, 499, 500]);
    (501..=600).for_each(|id| store.save_game(record(id, id, |it| it.game.changed = Duration::ZERO)));
    assert_eq!(stored_ids(&store).await, [1, 2, 3, 4, 5, 6, 597, 598, 599, 600]);
    (601..=620).for_each(|id| store.save_game(record(id, id, |_| ())));
    assert_eq!(stored_ids(&store).await[..2], [1, 612]);
}

#[tokio::test]
async fn one_seat_cannot_fill_the_store() {
    let (store, _) = Store::open(None, 100_000).unwrap();
    (1..=1100).for_each(|id| store.save_game(record(id, 1, |_| ())));
    (2001..=2300).for_each(|id| store.save_game(record(id, 2, |it| it.game.player.bot = true)));
    assert_eq!(stored_ids(&store).await.len(), 1000 + 200);
}

#[tokio::test]
async fn results_wait_out_a_full_disk() {
    let (store, _) = Store::open(None, 1000).unwrap();
    let allow_pages =
        |pages: u32| store.ask(move |database| Ok(database.pragma_update(None, "max_page_count", pages)?));
    allow_pages(1).await.unwrap();
    (1..=50).for_each(|id| store.save_game(record(id, id, |it| it.log.bytes = vec![0; 4000])));
    assert_eq!(stored_ids(&store).await, [0; 0]);
    assert!(store.fault().unwrap().contains("full"));
    allow_pages(100_000).await.unwrap();
    while store.fault().is_some() {
        stored_ids(&store).await;
    }
    assert_eq!(stored_ids(&store).await.len(), 50);
}

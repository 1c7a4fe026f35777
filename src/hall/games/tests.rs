use super::*;
use crate::{
    game::{Nature, Step},
    testing::{at, played},
};

fn with_games(count: u64) -> Games {
    let mut games = Games::default();
    for id in 1..=count {
        games.insert(Game::new(played(id, "0", 1)));
    }
    games
}

#[test]
fn a_game_stays_its_owners_while_a_bot_moves() {
    let mut games = with_games(1);
    let bot = Player::new(PlayerId(9), "random-1", Nature::HouseBot, Default::default());
    games.set_mover(GameId(1), &bot, None);
    assert_eq!(games.current_of(PlayerId(1)).unwrap().mover, bot);
    assert_eq!(games.end(GameId(1), at(2)).unwrap().record.game.owner.id, PlayerId(1));
    assert!(games.current_of(bot.id).is_none() && games.latest_of(bot.id).unwrap().is_over());
}

#[test]
fn only_what_changed_is_saved_again() {
    let mut games = with_games(50);
    games.change(GameId(7), |game| game.take(Step::Restart, at(2)));
    games.end(GameId(8), at(2));
    games.set_watchers(GameId(9), 3);
    let unsaved: Vec<_> = games.take_unsaved().iter().map(|(id, game)| (id.0, game.is_some())).collect();
    assert_eq!(unsaved, [(7, true), (8, false)]);
    assert_eq!(games.as_if_abandoned(at(3)).filter(|it| it.game.status == Status::Abandoned).count(), 49);
}

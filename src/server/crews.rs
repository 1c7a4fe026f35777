//! The task behind each crew of house bots: it thinks outside the lock, and moves when the hall says.

use std::{future::poll_fn, sync::Arc, time::Duration};

use rustc_hash::FxHashMap;

use super::{Shared, jobs};
use crate::{
    game::{CrewId, GameId},
    hall::{Bell, Hand, Orders, Steer},
    puzzle::{Budget, Dice, MoveWord, Request},
    strategy::{Chooser, Play, Speed},
};

const REHEARSAL_TIME: Duration = Duration::from_secs(10);

pub async fn run(shared: Arc<Shared>, crew: CrewId, bell: Arc<Bell>) {
    let mut dice = Dice::new(shared.with_hall(|hall| hall.seed()));
    let mut minds: FxHashMap<GameId, Chooser> = FxHashMap::default();
    let rung = || poll_fn(|context| bell.poll_rung(context));
    loop {
        match shared.with_hall(|hall| hall.orders(crew)) {
            Orders::Dismissed => return,
            Orders::Wait(None) => _ = rung().await,
            Orders::Wait(Some(until)) => drop(tokio::time::timeout_at(shared.instant(until), rung()).await),
            Orders::Deal(strategy) => {
                if let Ok(deal) =
                    Request::from(strategy.show_piece()).deal(dice.seed(), &mut Budget::glance())
                {
                    shared.with_hall(|hall| hall.deal_to_resident(crew, deal));
                }
                shared.with_hall(|hall| hall.wake_crew(crew, None));
            }
            Orders::Rehearse(Hand { strategy, game, .. }) => {
                let holder = game.mover.holder();
                let board = game.board;
                let par = game.par;
                let fair = shared
                    .worker
                    .run(holder, REHEARSAL_TIME, move |budget| strategy.rehearse(board, par, budget));
                let speed = fair.await.unwrap_or(Speed::DEFAULT);
                shared.with_hall(|hall| hall.wake_crew(crew, Some(Steer::Speed(speed))));
            }
            Orders::Move(count, hands) => {
                minds.retain(|&game, _| hands.iter().any(|hand| hand.game.id == game));
                let mut choices = Vec::new();
                for hand in hands {
                    let mind = minds.entry(hand.game.id).or_insert_with(|| Chooser::new(hand.strategy));
                    // New orders cut a search short, and nobody moves without the others.
                    tokio::select! {
                        biased;
                        play = choose(&shared, mind, &hand, &mut dice) => choices.push((hand, play)),
                        _ = rung() => {
                            choices.clear();
                            break;
                        }
                    }
                }
                if !choices.is_empty() {
                    shared.with_hall(|hall| hall.make_moves(crew, count, choices));
                }
                tokio::task::yield_now().await;
            }
        }
    }
}

async fn choose(shared: &Shared, mind: &mut Chooser, hand: &Hand, dice: &mut Dice) -> Play {
    let board = hand.game.board;
    let count = hand.count;
    if let Some(search) = hand.game.thinking() {
        return mind.think(search.method, board, count);
    }
    let mut moves = mind.line(board, count, dice);
    if moves.is_empty()
        && count > 0
        && let Some(solution) = jobs::search(shared, hand.game.mover.holder(), board).await
    {
        mind.learn(board, solution);
        moves = mind.line(board, count, dice);
    }
    Play::Moves(moves.into_iter().map(MoveWord::Exact).collect())
}

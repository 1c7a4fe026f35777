//! The task behind each group of house bots: it thinks outside the lock, and moves when the hall says.

use std::{sync::Arc, time::Duration};

use rustc_hash::FxHashMap;

use super::{Shared, jobs};
use crate::{
    bot::strategy::{Chooser, Play, Speed},
    game::{BotGroupId, GameId, RoomId},
    hall::{BotControl, BotTask, BotTurn, Wakeup, actions::house_bots, limits},
    puzzle::{Budget, Dice, MoveWord, Request},
};

const REHEARSAL_TIME: Duration = Duration::from_secs(10);

pub async fn run(shared: Arc<Shared>, room: RoomId, group: BotGroupId, wakeup: Arc<Wakeup>) {
    let mut dice = Dice::new(shared.with_hall(|hall| hall.seed()));
    let mut choosers: FxHashMap<GameId, Chooser> = FxHashMap::default();
    loop {
        match shared.with_hall(|hall| limits::next_bot_task(hall, room, group)) {
            BotTask::Dismissed => return,
            BotTask::Wait(None) => _ = wakeup.woken().await,
            BotTask::Wait(Some(until)) => {
                drop(tokio::time::timeout_at(shared.instant(until), wakeup.woken()).await)
            }
            BotTask::Deal(strategy) => {
                if let Ok(deal) =
                    Request::from(strategy.demo_shape()).deal(dice.seed(), &mut Budget::glance())
                {
                    shared.with_hall(|hall| house_bots::deal_to_resident(&mut hall.room(room), group, deal));
                }
                shared.with_hall(|hall| house_bots::wake_bots(&mut hall.room(room), group, None));
            }
            BotTask::Rehearse(BotTurn { strategy, game, .. }) => {
                let quota_owner = game.mover.quota_owner();
                let board = game.board;
                let par = game.par;
                let fair = shared.worker.run(quota_owner, REHEARSAL_TIME, move |budget| {
                    strategy.measure_fair_speed(board, par, budget)
                });
                let speed = fair.await.unwrap_or(Speed::DEFAULT);
                shared.with_hall(|hall| {
                    house_bots::wake_bots(&mut hall.room(room), group, Some(BotControl::Speed(speed)))
                });
            }
            BotTask::Move(count, bot_turns) => {
                choosers.retain(|&game, _| bot_turns.iter().any(|bot_turn| bot_turn.game.id == game));
                let mut choices = Vec::new();
                for bot_turn in bot_turns {
                    let chooser =
                        choosers.entry(bot_turn.game.id).or_insert_with(|| Chooser::new(bot_turn.strategy));
                    // A wake, such as a change of controls, cuts the search short. All choices are dropped to keep the
                    // bots in step.
                    tokio::select! {
                        biased;
                        play = choose(&shared, chooser, &bot_turn, &mut dice) => choices.push((bot_turn, play)),
                        _ = wakeup.woken() => {
                            choices.clear();
                            break;
                        }
                    }
                }
                if !choices.is_empty() {
                    shared.with_hall(|hall| limits::apply_bot_turns(hall, room, group, count, choices));
                }
                tokio::task::yield_now().await;
            }
        }
    }
}

async fn choose(shared: &Shared, chooser: &mut Chooser, bot_turn: &BotTurn, dice: &mut Dice) -> Play {
    let board = bot_turn.game.board;
    let count = bot_turn.count;
    if let Some(search) = bot_turn.game.thinking() {
        return chooser.think(search.method, board, count, bot_turn.shows);
    }
    let mut moves = chooser.line(board, count, dice);
    if moves.is_empty()
        && count > 0
        && let Some(solution) = jobs::search(shared, bot_turn.game.mover.quota_owner(), board).await
    {
        chooser.learn(board, solution);
        moves = chooser.line(board, count, dice);
    }
    Play::Moves(moves.into_iter().map(MoveWord::Exact).collect())
}

//! The hall keeps a crew's time and says when to move. The crew's task chooses the moves, outside the lock.

use std::{sync::Arc, time::Duration};

use super::{Hall, RaceKind, Role, Switch, crew::Crew};
use crate::{
    game::{CrewId, GameId, MoveLog, SeatId, Snapshot, Time},
    protocol::ErrorCode,
    puzzle::{Board, MoveWord},
    strategy::{Speed, Strategy},
    text,
};

/// The most moves that one bot makes under one lock.
const BATCH: usize = 2000;
/// Crews at full speed take turns of this length, so together they use the same small share of a core.
const TURN: Duration = Duration::from_millis(1);
/// Faster bots make several moves at once, since no view shows more frames than this allows.
const SHORTEST_WAIT: Duration = Duration::from_millis(20);
const BETWEEN_GAMES: Duration = Duration::from_secs(3);
const RECHECK: Duration = Duration::from_millis(500);

/// One bot's board, to choose moves for.
#[derive(Debug)]
pub struct Hand {
    pub seat: SeatId,
    pub strategy: Strategy,
    pub game: Arc<Snapshot>,
}

#[derive(Debug)]
pub enum Orders {
    Dismissed,
    /// Until then, or until the bell rings.
    Wait(Option<Time>),
    /// Choose this many moves for each.
    Move(usize, Vec<Hand>),
    /// A resident needs a new board.
    Deal(SeatId, Strategy),
}

impl Hall {
    /// What a crew should do now.
    pub fn orders(&mut self, id: CrewId) -> Orders {
        let Some(crew) = self.crews.get(&id) else { return Orders::Dismissed };
        let games = self.games_of(crew);
        let Some(first) = games.first().and_then(|&game| self.game(game)) else {
            return match (crew.role, crew.bots.first()) {
                (Role::Racer(_), _) => Orders::Wait(None),
                (Role::Resident, Some(&(seat, strategy)))
                    if self.now >= crew.last_move + BETWEEN_GAMES
                        || self.seat(seat).is_ok_and(|seat| seat.latest.is_none()) =>
                {
                    Orders::Deal(seat, strategy)
                }
                (Role::Resident, _) => Orders::Wait(Some(crew.last_move + BETWEEN_GAMES)),
                _ => self.retire(id, None),
            };
        };
        if !first.solvable && crew.replay.is_none() {
            let parting = format!("{} stops: this board is a dead end, so no moves can win.", first.player);
            return self.retire(id, Some((first.id, parting)));
        }
        if self.must_wait(crew, &first.start) {
            self.crews.entry(id).and_modify(|crew| crew.last_move = self.now);
            return Orders::Wait(Some(self.now + RECHECK));
        }
        let count = match self.moves_due(id) {
            Ok(count) => count,
            Err(until) => return Orders::Wait(until),
        };
        let Some(crew) = self.crews.get(&id).filter(|crew| crew.replay.is_none()) else {
            return self.play_back(id, count);
        };
        let hand = |&(seat, strategy): &(SeatId, Strategy)| {
            Some(Hand { seat, strategy, game: self.snapshot(self.seats.get(&seat)?.state.game()?)? })
        };
        Orders::Move(count, crew.bots.iter().filter_map(hand).collect())
    }

    fn retire(&mut self, id: CrewId, parting: Option<(GameId, String)>) -> Orders {
        parting.inspect(|(game, text)| self.notify_audience(*game, text));
        self.dismiss(id);
        Orders::Dismissed
    }

    /// Students' bots wait out the teacher's pause. Whatever would show the way waits out a race on its board.
    fn must_wait(&self, crew: &Crew, start: &Board) -> bool {
        let own_race = if let Role::Racer(race) = crew.role { self.races.get(&race) } else { None };
        if let Some(race) = own_race.filter(|race| race.rules.kind != RaceKind::Compare) {
            return self.is_frozen(race);
        }
        if crew.owner.is_some_and(|owner| {
            self.check_switch(owner, Switch::Play).is_err_and(|refusal| refusal.code == ErrorCode::Forbidden)
        }) {
            return true;
        }
        let shows_the_way = crew.replay.is_some() || crew.bots.iter().any(|bot| bot.1 == Strategy::Solver);
        shows_the_way && self.race_on(start, true).is_some()
    }

    /// How many moves to make now, or else when to ask again.
    fn moves_due(&mut self, id: CrewId) -> Result<usize, Option<Time>> {
        let sharing = || {
            self.crews
                .values()
                .filter(|crew| crew.flat_out)
                .map(|crew| crew.bots.len() as u32)
                .sum::<u32>()
                .max(1)
        };
        let turn = if self.crews.get(&id).ok_or(None)?.flat_out { TURN * sharing() } else { Duration::ZERO };
        let crew = self.crews.get_mut(&id).ok_or(None)?;
        if crew.controls.paused {
            return Some(crew.controls.steps).filter(|&steps| steps > 0).ok_or(None);
        }
        let (wait, rate) = match crew.controls.speed {
            Speed::Max => (turn, f64::INFINITY),
            Speed::PerSecond(rate) => {
                (Duration::from_secs_f64(1.0 / rate).max(SHORTEST_WAIT).max(turn), rate)
            }
        };
        let elapsed = self.now.saturating_sub(crew.last_move);
        if elapsed < wait {
            return Err(Some(crew.last_move + wait));
        }
        // Greedy weighs every legal move, so it gets fewer in a turn.
        let batch = if crew.bots.iter().any(|bot| bot.1 == Strategy::Greedy) { BATCH / 10 } else { BATCH };
        let due = (elapsed.as_secs_f64().max(1e-9) * rate).max(1.0);
        crew.flat_out = due >= batch as f64;
        // The part of a move that is left over counts towards the next one.
        let spare = if crew.flat_out { 0.0 } else { due.fract() / rate };
        crew.last_move = self.now.saturating_sub(Duration::from_secs_f64(spare));
        Ok((due as usize).min(batch))
    }

    /// Whether moves that were ordered may still be made. A pause since then holds them back.
    fn may_move(&mut self, id: CrewId, count: usize) -> bool {
        let Some(Crew { controls, .. }) = self.crews.get_mut(&id) else { return false };
        let allowed = !controls.paused || count <= controls.steps;
        if allowed {
            controls.steps = controls.steps.saturating_sub(count);
        }
        allowed
    }

    /// Makes the moves that were chosen, for the hands whose boards have not changed since.
    pub fn make_moves(&mut self, id: CrewId, count: usize, choices: &[(Hand, Vec<MoveWord>)]) {
        if !self.may_move(id, count) {
            return;
        }
        let now = self.now;
        for (hand, moves) in choices {
            if self
                .game(hand.game.id)
                .is_some_and(|game| game.board == hand.game.board && game.player.seat == hand.seat)
            {
                _ = self.change_game(hand.game.id, |game, dice| game.play(moves, dice, now));
            }
        }
    }

    fn play_back(&mut self, id: CrewId, count: usize) -> Orders {
        self.may_move(id, count);
        let now = self.now;
        let Some((game, log, next)) = self.crews.get_mut(&id).and_then(|crew| crew.replay.as_mut()) else {
            return Orders::Dismissed;
        };
        let steps: Vec<_> = (*next..*next + count).map_while(|index| log.get(index)).collect();
        *next += count;
        let (game, finished, truncated) = (*game, *next >= log.bytes.len(), log.truncated);
        let intact = self.change_game(game, |game, _| steps.into_iter().all(|step| game.take(step, now)));
        if finished || !intact.is_ok_and(|(intact, _)| intact) {
            let kept = text::grouped(MoveLog::CAPACITY as u64);
            return self.retire(
                id,
                truncated.then(|| (game, format!("Only the first {kept} moves of this game were kept."))),
            );
        }
        Orders::Wait(Some(now))
    }
}

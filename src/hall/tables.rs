//! The games in play, and who is watching each.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use super::{Bell, Cost, Effect, Event, Hall, Refusal, Seat, State, Target};
use crate::{
    game::{Game, GameId, GameState, Player, RaceId, SeatId, Snapshot, Status},
    protocol::ErrorCode,
    puzzle::{Board, Deal, Dice},
    text,
};

/// A player hears of the number of watchers no more often than this.
const WATCHER_NEWS_GAP: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub struct Table {
    pub game: Game,
    /// Who handed the game to the bot that has it now. It goes on their record.
    pub(super) lender: Option<Player>,
    pub(super) audience: BTreeSet<SeatId>,
    /// Those who have the newest board. Only they are woken by a move, so a burst of moves costs one wake each.
    pub(super) waiting: BTreeMap<SeatId, Arc<Bell>>,
}

/// Whose par is being searched for.
#[derive(Debug, Clone, Copy)]
pub enum Subject {
    Game(GameId),
    Race(RaceId),
}

impl Hall {
    pub fn game(&self, id: GameId) -> Option<&GameState> {
        self.tables.get(&id).map(|table| table.game.state())
    }

    pub fn snapshot(&self, id: GameId) -> Option<Arc<Snapshot>> {
        self.tables.get(&id).map(|table| table.game.snapshot())
    }

    /// The newest snapshot of the same game, even after it has ended.
    pub(super) fn newest(&self, earlier: &Arc<Snapshot>) -> Arc<Snapshot> {
        earlier.ending().or_else(|| self.snapshot(earlier.id)).unwrap_or_else(|| earlier.clone())
    }

    /// Opens a game that no seat is in yet.
    pub(super) fn open_table(
        &mut self,
        player: Player,
        deal: Deal,
        prepare: impl FnOnce(&mut GameState),
    ) -> GameId {
        self.numbers.game += 1;
        self.counters.games_started += 1;
        let id = GameId(self.numbers.game);
        let mut state = GameState::new(id, player, deal, self.now);
        prepare(&mut state);
        let table = Table {
            game: Game::new(state, deal.fresh),
            lender: None,
            audience: BTreeSet::new(),
            waiting: BTreeMap::new(),
        };
        self.tables.insert(id, Box::new(table));
        id
    }

    /// Seats a player at a new game. A board that is already solved ends at once.
    pub fn start_game(
        &mut self,
        id: SeatId,
        deal: Deal,
        race: Option<RaceId>,
    ) -> Result<Arc<Snapshot>, Refusal> {
        let game = self.open_table(self.seat(id)?.player(), deal, |state| state.race = race);
        self.enter(id, race.map_or(State::Playing(game), |race| State::Racing(race, Some(game))));
        let snapshot = self.sit_at(id, game)?;
        self.note_attempt(&snapshot, 0);
        if race.is_none() && snapshot.solvable && deal.par.is_none() {
            self.seek_par(id, Subject::Game(game), deal.board);
        }
        self.change_game(game, |_, _| ()).map(|changed| changed.1)
    }

    /// Makes a game the seat's own, and lets its followers know.
    pub(super) fn sit_at(&mut self, id: SeatId, game: GameId) -> Result<Arc<Snapshot>, Refusal> {
        let player = self.seat(id)?.player();
        let table = self.tables.get_mut(&game).ok_or_else(over)?;
        if table.game.state().player != player {
            let earlier = std::mem::replace(&mut table.game.amend().player, player);
            table.lender = table.lender.is_none().then_some(earlier);
        }
        let snapshot = table.game.snapshot();
        let seat = self.seat_mut(id)?;
        seat.latest = Some(snapshot.clone());
        seat.told_watchers.0 = seat.told_watchers.0.min(seat.followers.len());
        seat.followers.clone().into_iter().for_each(|follower| self.ring(follower));
        Ok(snapshot)
    }

    /// The one way that a board changes: watchers are woken, and a win ends the game.
    pub fn change_game<T>(
        &mut self,
        id: GameId,
        change: impl FnOnce(&mut Game, &mut Dice) -> T,
    ) -> Result<(T, Arc<Snapshot>), Refusal> {
        let table = self.tables.get_mut(&id).ok_or_else(over)?;
        let (version, moves) = (table.game.state().version, table.game.state().moves);
        let outcome = change(&mut table.game, &mut self.dice);
        self.counters.moves += table.game.state().moves.saturating_sub(moves);
        if table.game.state().board.is_solved() {
            return Ok((outcome, self.end_game(id).ok_or_else(over)?));
        }
        let snapshot = table.game.snapshot();
        if snapshot.version != version {
            self.effects.extend(std::mem::take(&mut table.waiting).into_values().map(Effect::Ring));
        }
        Ok((outcome, snapshot))
    }

    pub(super) fn end_game(&mut self, id: GameId) -> Option<Arc<Snapshot>> {
        let table = self.tables.remove(&id)?;
        let illegal_moves = table.game.illegal_moves;
        let (last, mut record) = table.game.end(self.now);
        if let Some(lender) = table.lender {
            record.game.player = self.seat(lender.seat).map_or(lender, Seat::player);
        }
        self.effects.extend(table.waiting.into_values().map(Effect::Ring));
        if let Some(race) = last.race.and_then(|race| self.races.get_mut(&race)) {
            race.note_ending(&last);
        }
        if let Some(seat) = self.seats.get_mut(&last.player.seat).filter(|seat| seat.state.game() == Some(id))
        {
            seat.state = last.race.map_or(State::Lobby, |race| State::Watching(Target::Race(race)));
        }
        if last.replay_of.is_none() {
            self.note_attempt(&record.game, illegal_moves);
            self.counters.games_solved += u64::from(last.status == Status::Solved);
            if last.status == Status::Solved || last.last.is_some() {
                self.effects.push(Effect::StoreGame(Box::new(record)));
            }
        }
        Some(last)
    }

    /// Someone who starts boards faster than they can be solved plays them without par.
    pub(super) fn seek_par(&mut self, asker: SeatId, subject: Subject, board: Board) {
        if self.charge(asker, Cost::Search).is_ok() {
            self.effects.push(Effect::FindPar(subject, Box::new(board)));
        }
    }

    pub fn wants_par(&self, subject: Subject) -> bool {
        match subject {
            Subject::Game(game) => self.game(game).is_some_and(|game| {
                game.par.is_none() && self.seat(game.player.seat).is_ok_and(|seat| !seat.is_held())
            }),
            Subject::Race(race) => self.races.contains_key(&race),
        }
    }

    pub fn set_par(&mut self, subject: Subject, par: u32) {
        let games = match subject {
            Subject::Game(game) => vec![game],
            Subject::Race(race) => {
                self.races.get_mut(&race).map(|race| race.set_par(par)).unwrap_or_default()
            }
        };
        for game in games {
            if let Ok(((), snapshot)) = self.change_game(game, |game, _| game.revise().par = Some(par)) {
                self.tell(snapshot.player.seat, Event::Par(snapshot));
            }
        }
    }

    pub(super) fn notify_audience(&mut self, game: GameId, text: &str) {
        let audience = self.tables.get(&game).map(|table| table.audience.clone()).unwrap_or_default();
        let notice = Event::Notice(text.into());
        audience.into_iter().for_each(|watcher| self.tell(watcher, notice.clone()));
    }

    /// Brings the games' watcher counts up to date. Doing so at each arrival would defeat the shared snapshot.
    pub fn count_watchers(&mut self) {
        for game in &self.recount {
            if let Some(table) =
                self.tables.get_mut(game).filter(|table| table.game.state().watchers != table.audience.len())
            {
                table.game.amend().watchers = table.audience.len();
            }
        }
    }

    pub(super) fn announce_watchers(&mut self) {
        self.count_watchers();
        for id in std::mem::take(&mut self.recount) {
            let Some(game) = self.game(id).filter(|game| game.replay_of.is_none() && game.race.is_none())
            else {
                continue;
            };
            let (player, watchers) = (game.player.seat, game.watchers);
            let Some(seat) = self.seats.get_mut(&player).filter(|seat| seat.told_watchers.0 != watchers)
            else {
                continue;
            };
            if !seat.told_watchers.1.is_zero() && self.now < seat.told_watchers.1 + WATCHER_NEWS_GAP {
                self.recount.insert(id);
                continue;
            }
            seat.told_watchers = (watchers, self.now);
            let who = match watchers {
                0 => "Nobody is".into(),
                1 => "1 person is".into(),
                _ => format!("{} people are", text::grouped(watchers as u64)),
            };
            self.notify(player, format!("{who} watching."));
        }
    }

    /// Whether a game's board may be shown to this seat, or to a wall.
    pub fn may_see(&self, viewer: Option<SeatId>, game: &GameState) -> bool {
        let Some(race) = game.race.and_then(|race| self.races.get(&race)) else { return true };
        viewer == Some(game.player.seat) || !race.hides_boards_from(viewer)
    }

    /// The games that can be listed for this seat, newest first.
    pub fn visible_games(&self, viewer: Option<SeatId>) -> impl Iterator<Item = &Game> {
        self.tables.values().rev().map(|table| &table.game).filter(move |game| {
            let game = game.state();
            let present = self.seats.get(&game.player.seat).is_some_and(|seat| !seat.is_held());
            present && game.replay_of.is_none() && self.may_see(viewer, game)
        })
    }
}

fn over() -> Refusal {
    ErrorCode::NotNow.because("That game is over.")
}

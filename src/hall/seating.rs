//! Arriving, moving between states, dropping, resuming and leaving.

use std::sync::Arc;

use super::{Bell, Effect, Farewell, Hall, Name, Refusal, Seat, State, Subject, Switch, Target, Token};
use crate::{game::SeatId, protocol::ErrorCode};

/// For each tier of held seats. Churn fills only the lower ones, so it pushes out no student.
const MAX_HELD: usize = 1000;

/// A connection's hold on a seat. It is void once its bell has a farewell.
#[derive(Debug)]
pub struct Link {
    pub seat: SeatId,
    pub bell: Arc<Bell>,
}

impl Hall {
    pub fn seat(&self, id: SeatId) -> Result<&Seat, Refusal> {
        self.seats.get(&id).map(|seat| &**seat).ok_or_else(gone)
    }

    pub fn seat_mut(&mut self, id: SeatId) -> Result<&mut Seat, Refusal> {
        self.seats.get_mut(&id).map(|seat| &mut **seat).ok_or_else(gone)
    }

    /// Seats a new connection, if need be in place of the oldest one that never spoke.
    pub fn arrive(&mut self, projector: bool) -> Result<Link, Farewell> {
        if self.closed {
            return Err(Farewell::Shutdown);
        }
        if self.counters.connections >= self.settings.max_connections && !self.evict_silent() {
            return Err(Farewell::Full);
        }
        let name = if projector { Name::new("wall") } else { self.friendly_name() };
        let door_open = self.settings.switches.is_on(Switch::Door);
        let bell = Arc::new(Bell::default());
        let id = self.add_seat(name, |seat| {
            (seat.bell, seat.projector) = (Some(bell.clone()), projector);
            seat.state = if door_open || projector { State::Lobby } else { State::Outside };
        });
        self.counters.connections += 1;
        self.silent.insert(id);
        self.log(|| format!("seat {id} arrived"));
        Ok(Link { seat: id, bell })
    }

    fn evict_silent(&mut self) -> bool {
        self.silent.pop_first().map(|oldest| self.remove(oldest, Farewell::Full)).is_some()
    }

    pub fn note_spoken(&mut self, id: SeatId) {
        self.silent.remove(&id);
    }

    pub(super) fn add_seat(&mut self, name: Name, prepare: impl FnOnce(&mut Seat)) -> SeatId {
        self.numbers.seat += 1;
        let id = SeatId(self.numbers.seat);
        let mut seat = Seat::new(id, name, Token::new(&mut self.dice), self.now);
        prepare(&mut seat);
        if !seat.projector {
            self.claim(id, &seat.name);
        }
        if !seat.projector && seat.crew.is_none() {
            self.tokens.insert(seat.token, id);
        }
        self.seats.insert(id, Box::new(seat));
        id
    }

    /// Leaves whatever the seat was doing, and puts it in a new state.
    pub fn enter(&mut self, id: SeatId, state: State) {
        self.clear_feed(id);
        self.shift(id, state);
    }

    /// Like [`Self::enter`], but the last boards of what the seat was watching still reach it.
    pub fn shift(&mut self, id: SeatId, state: State) {
        let Some(seat) = self.seats.get_mut(&id) else { return };
        let before = std::mem::replace(&mut seat.state, state);
        if let Some(game) = before.game().filter(|&game| state.game() != Some(game)) {
            self.end_game(game);
        }
        if let State::Watching(Target::Player(followed)) = before
            && let Some(followed) = self.seats.get_mut(&followed)
        {
            followed.followers.remove(&id);
        }
        if let State::Watching(Target::Player(followed)) = state
            && let Some(followed) = self.seats.get_mut(&followed)
        {
            followed.followers.insert(id);
        }
        if before.race() != state.race() {
            before.race().inspect(|&race| self.leave_race(race, id));
            state.race().and_then(|race| self.races.get_mut(&race)).map(|race| race.present.insert(id));
        }
    }

    /// The connection leaves on purpose, so nothing is kept for it.
    pub fn quit(&mut self, link: &Link) {
        if link.bell.farewell().is_none() {
            self.remove(link.seat, Farewell::Quit);
        }
    }

    /// The connection is gone. Its seat waits for `resume`.
    pub fn detach(&mut self, link: &Link) {
        let Some(seat) = self.seats.get_mut(&link.seat).filter(|_| link.bell.farewell().is_none()) else {
            return;
        };
        if seat.projector || seat.state == State::Outside || self.settings.hold.is_zero() {
            return self.remove(link.seat, Farewell::Quit);
        }
        let has_something = seat.chose_name || seat.state.game().is_some() || seat.state.race().is_some();
        let tier = usize::from(has_something) + usize::from(has_something && seat.is_settled(self.now));
        (seat.held_since, seat.teacher) = (Some(self.now), false);
        let (name, game) = (seat.name.text.clone(), seat.state.game());
        self.hang_up(link.seat, Farewell::Quit);
        self.log(|| format!("seat {} ({name}) lost its connection", link.seat));
        game.inspect(|&game| {
            self.notify_audience(game, &format!("{name} lost the connection. The game is kept for now."))
        });
        let held = &mut self.held[tier];
        held.insert((self.now, link.seat));
        if held.len() > MAX_HELD
            && let Some((_, oldest)) = held.pop_first()
        {
            self.remove(oldest, Farewell::Quit);
        }
    }

    /// Takes the connection from a seat, and all that was only the connection's.
    fn hang_up(&mut self, id: SeatId, farewell: Farewell) {
        self.clear_feed(id);
        self.silent.remove(&id);
        let Some(seat) = self.seats.get_mut(&id) else { return };
        seat.inbox = Default::default();
        if let Some(bell) = seat.bell.take() {
            self.counters.connections -= 1;
            bell.dismiss(farewell);
            self.effects.push(Effect::Ring(bell));
        }
    }

    fn unhold(&mut self, id: SeatId) {
        if let Some(since) = self.seats.get_mut(&id).and_then(|seat| seat.held_since.take()) {
            self.held.iter_mut().for_each(|held| _ = held.remove(&(since, id)));
        }
    }

    /// Moves a connection to the seat that has this token, and gives up its own.
    pub fn resume(&mut self, link: &mut Link, token: Token) -> Result<(), Refusal> {
        let unknown =
            || ErrorCode::NotFound.because("No seat has that token. It may be mistyped, or have expired.");
        let wanted = *self.tokens.get(&token).ok_or_else(unknown)?;
        if wanted == link.seat {
            return Ok(());
        }
        if self.seat(wanted)?.state == State::Outside {
            return Err(unknown());
        }
        let own = self.seat_mut(link.seat)?;
        let (bell, muted) = (own.bell.take(), own.muted);
        self.remove(link.seat, Farewell::Quit);
        self.hang_up(wanted, Farewell::Resumed);
        self.unhold(wanted);
        link.seat = wanted;
        let seat = self.seat_mut(wanted)?;
        (seat.bell, seat.teacher, seat.board_due) = (bell, false, false);
        seat.muted |= muted;
        if let State::Playing(game) = seat.state
            && let Some(game) = self.game(game).filter(|game| game.solvable && game.par.is_none())
        {
            self.seek_par(wanted, Subject::Game(game.id), game.start);
        }
        self.ring(wanted);
        Ok(())
    }

    /// Frees a seat for good.
    pub fn remove(&mut self, id: SeatId, farewell: Farewell) {
        self.hang_up(id, farewell);
        self.unhold(id);
        self.enter(id, State::Lobby);
        let Some(seat) = self.seats.remove(&id) else { return };
        self.unclaim(id, &seat.name);
        self.tokens.remove(&seat.token);
        seat.followers.iter().for_each(|&follower| self.ring(follower));
    }

    pub(super) fn release_expired_seats(&mut self) {
        let expired = |&&(since, _): &&(_, _)| since + self.settings.hold <= self.now;
        let seats: Vec<SeatId> =
            self.held.iter().flat_map(|held| held.iter().take_while(expired)).map(|held| held.1).collect();
        seats.into_iter().for_each(|seat| self.remove(seat, Farewell::Quit));
    }

    pub fn held_seats(&self) -> usize {
        self.held.iter().map(|held| held.len()).sum()
    }

    /// Voids the old token.
    pub fn replace_token(&mut self, id: SeatId) -> Result<Token, Refusal> {
        let token = Token::new(&mut self.dice);
        let old = std::mem::replace(&mut self.seat_mut(id)?.token, token);
        self.tokens.remove(&old);
        self.tokens.insert(token, id);
        Ok(token)
    }

    /// The caller has checked that the name is free.
    pub fn rename(&mut self, id: SeatId, name: Name) -> Result<(), Refusal> {
        let seat = self.seat_mut(id)?;
        let old = std::mem::replace(&mut seat.name, name.clone());
        seat.chose_name = true;
        self.unclaim(id, &old);
        self.claim(id, &name);
        self.refresh_player(id)
    }

    /// Copies a changed name or bot mark to the seat's game and races.
    pub fn refresh_player(&mut self, id: SeatId) -> Result<(), Refusal> {
        let seat = self.seat(id)?;
        let (player, game) = (seat.player(), seat.state.game());
        if let Some(table) = game.and_then(|game| self.tables.get_mut(&game)) {
            table.game.amend().player = player.clone();
        }
        self.races.values_mut().for_each(|race| race.refresh_player(&player));
        Ok(())
    }
}

fn gone() -> Refusal {
    ErrorCode::NotFound.because("That player has left.")
}

//! A race's life: opening, joining, starting and ending.

use std::{sync::Arc, time::Duration};

use super::{
    Again, Cost, Effect, Event, Hall, RaceKind, RaceRecord, RaceRules, RaceStatus, RaceView, Refusal, Role,
    State, Subject, Switch, Target,
    race::{Race, Racer},
};
use crate::{
    game::{RaceId, SeatId, Snapshot},
    protocol::ErrorCode,
    puzzle::{Board, Deal},
    strategy::{Speed, Strategy},
};

const COUNTDOWN: Duration = Duration::from_secs(3);
const OPEN_FOR: Duration = Duration::from_secs(3600);
const MAX_RACES: usize = 500;
const MAX_RACERS: usize = 1000;

impl Hall {
    pub fn race(&self, id: RaceId) -> Result<&Race, Refusal> {
        self.races.get(&id).ok_or_else(|| no_race(id))
    }

    fn race_mut(&mut self, id: RaceId) -> Result<&mut Race, Refusal> {
        self.races.get_mut(&id).ok_or_else(|| no_race(id))
    }

    pub fn race_view(&self, race: &Race, viewer: SeatId) -> RaceView {
        RaceView {
            head: race.head.clone(),
            own: race.racer(viewer).map(|racer| racer.standing.clone()),
            boards: if race.rules.kind == RaceKind::Race { Vec::new() } else { self.race_boards(race) },
        }
    }

    /// In an order that does not change.
    pub(super) fn race_boards(&self, race: &Race) -> Vec<Arc<Snapshot>> {
        let mut boards: Vec<_> =
            race.racers.iter().filter_map(|racer| Some(self.newest(racer.board.as_ref()?))).collect();
        boards.sort_by_key(|board| board.player.seat);
        boards
    }

    pub fn open_race(
        &mut self,
        host: SeatId,
        rules: &RaceRules,
        deal: Deal,
        rematch_of: Option<RaceId>,
    ) -> Result<RaceId, Refusal> {
        let seat = self.seat(host)?;
        let (player, by_teacher) = (seat.player(), seat.teacher);
        if self.races.len() >= MAX_RACES && !by_teacher {
            return ErrorCode::Busy.refuse("The hall has too many races. Join one, or try again later.");
        }
        self.check_room_for_bots(host, rules.bots.len(), rules.kind == RaceKind::Race)?;
        self.numbers.race += 1;
        let id = RaceId(self.numbers.race);
        let without_bots = Arc::new(RaceRules { bots: Vec::new(), ..rules.clone() });
        let mut race = Race::new(id, without_bots, deal, player.clone(), self.now + OPEN_FOR);
        (race.by_teacher, race.rematch_of) = (by_teacher, rematch_of);
        self.races.insert(id, race);
        if deal.par.is_none() {
            self.seek_par(host, Subject::Race(id), deal.board);
        }
        match rules.host_only {
            true => self.watch(host, Target::Race(id)),
            false => self.join_race(id, host)?,
        }
        // Bots that are compared share one crew, so that they move in step.
        let crew_size = if rules.kind == RaceKind::Compare { rules.bots.len().max(1) } else { 1 };
        rules.bots.chunks(crew_size).try_for_each(|bots| self.add_race_bots(id, bots))?;
        self.offer_rematch(id, host)?;
        match rules.kind {
            RaceKind::Compare => self.run_race(id),
            RaceKind::Versus => self.start_countdown(id)?,
            RaceKind::Race if by_teacher || self.ceilings.allows(Cost::Broadcast, self.now) => {
                let what = if rematch_of.is_some() { "a rematch" } else { "a race" };
                let notice = format!(
                    "{player} opened {what} on {}. To take part, type: join {id}",
                    deal.board.shape()
                );
                self.tell_all(&Event::Notice(notice.into()), |_, seat| seat.state == State::Lobby);
            }
            RaceKind::Race => {}
        }
        self.publish_race(id);
        self.log(|| format!("{} {id} opened by {player}", rules.kind.name()));
        Ok(id)
    }

    fn offer_rematch(&mut self, id: RaceId, seat: SeatId) -> Result<(), Refusal> {
        let again = self.race(id)?.rematch_for(seat);
        self.seat_mut(seat)?.again = Some(Box::new(again));
        Ok(())
    }

    pub fn join_race(&mut self, id: RaceId, seat: SeatId) -> Result<(), Refusal> {
        let player = self.seat(seat)?.player();
        let race = self.race_mut(id)?;
        if race.racer(seat).is_some() {
            return ErrorCode::NotNow
                .refuse("You have had your turn in that race. To see the rest, type: watch race");
        }
        if race.racers.len() >= MAX_RACERS {
            return ErrorCode::Busy.refuse("That race is full.");
        }
        race.add(player, None);
        let running = race.status == RaceStatus::Running;
        self.enter(seat, State::Racing(id, None));
        if running {
            self.deal_to_racer(id, seat)?;
        }
        self.offer_rematch(id, seat)
    }

    /// Adds house bots that move in step, at the speed of the first.
    pub fn add_race_bots(&mut self, id: RaceId, bots: &[(Strategy, Speed)]) -> Result<(), Refusal> {
        let race = self.race(id)?;
        let (host, running) = (race.host.seat, race.status == RaceStatus::Running);
        let strategies: Vec<Strategy> = bots.iter().map(|bot| bot.0).collect();
        let speed = bots.first().map_or(Speed::DEFAULT, |bot| bot.1);
        let (crew, seats) = self.hire(Role::Racer(id), Some(host), &strategies, speed);
        for (seat, strategy) in seats.into_iter().zip(strategies) {
            let player = self.seat(seat)?.player();
            self.race_mut(id)?.add(player, Some(strategy));
            self.enter(seat, State::Racing(id, None));
            if running {
                self.deal_to_racer(id, seat)?;
            }
        }
        let race = self.race_mut(id)?;
        race.crews.push(crew);
        Arc::make_mut(&mut race.rules).bots.extend(bots);
        Ok(())
    }

    pub(super) fn leave_race(&mut self, id: RaceId, seat: SeatId) {
        let Some(race) = self.races.get_mut(&id) else { return };
        race.present.remove(&seat);
        if race.status != RaceStatus::Running {
            race.withdraw(seat);
        }
    }

    pub fn start_countdown(&mut self, id: RaceId) -> Result<(), Refusal> {
        let deadline = self.now + COUNTDOWN;
        let race = self.race_mut(id)?;
        (race.status, race.deadline, race.idle_since, race.dirty) =
            (RaceStatus::Countdown, deadline, None, true);
        Ok(())
    }

    pub(super) fn run_race(&mut self, id: RaceId) {
        let Some(race) = self.races.get_mut(&id) else { return };
        (race.status, race.started, race.dirty) = (RaceStatus::Running, self.now, true);
        race.deadline = self.now + race.rules.time_limit;
        let seats: Vec<SeatId> = race.racers.iter().map(|racer| racer.standing.player.seat).collect();
        let crews = race.crews.clone();
        seats.into_iter().for_each(|seat| _ = self.deal_to_racer(id, seat));
        crews.into_iter().for_each(|crew| self.control(crew, |_| ()));
    }

    fn deal_to_racer(&mut self, id: RaceId, seat: SeatId) -> Result<(), Refusal> {
        let race = self.race(id)?;
        // A bot's race may have shown the way, so only an open race's board counts as unseen.
        let deal = Deal { fresh: race.deal.fresh && race.rules.kind == RaceKind::Race, ..race.deal };
        let snapshot = self.start_game(seat, deal, Some(id))?;
        self.seat_mut(seat)?.board_due = true;
        self.ring(seat);
        let race = self.race_mut(id)?;
        race.note_game(&snapshot);
        race.racer_mut(seat).map(|racer| racer.board.insert(snapshot));
        Ok(())
    }

    /// Ends a race however it stands, shows everyone the standings and sends them to the lobby.
    pub fn end_race(&mut self, id: RaceId) {
        let Some(race) = self.races.get(&id) else { return };
        let games: Vec<_> = race.racers.iter().filter_map(|racer| racer.standing.game).collect();
        games.iter().for_each(|&game| _ = self.end_game(game));
        let Some(mut race) = self.races.remove(&id) else { return };
        if games.is_empty() {
            race.deal.par = None;
        }
        race.status = RaceStatus::Finished;
        race.rank();
        race.head = race.fresh_head();
        let mut everyone = race.present.clone();
        everyone.extend(race.racers.iter().map(|racer| racer.standing.player.seat));
        for seat in everyone {
            let result = Box::new(self.race_view(&race, seat));
            // Someone who has gone on to another race would take this for news of that one.
            let Some(told) =
                self.seats.get_mut(&seat).filter(|told| told.state.race().is_none_or(|now_in| now_in == id))
            else {
                continue;
            };
            told.race_result = Some(result);
            // Bots may have been added since the seat joined.
            if let Some(again) = told
                .again
                .as_deref_mut()
                .filter(|again| matches!(again, Again::Race(_, of) if *of == Some(id)))
            {
                *again = race.rematch_for(seat);
            }
            if told.state.race() == Some(id) {
                self.shift(seat, State::Lobby);
            }
            self.ring(seat);
        }
        race.crews.iter().for_each(|&crew| self.dismiss(crew));
        if games.is_empty() {
            return;
        }
        if self.wall.view.race.as_ref().is_some_and(|shown| shown.id == id) {
            self.wall.podium = Some((race.head.clone(), self.now));
        }
        self.log(|| {
            format!(
                "{} {id} ended: {} of {} solved it",
                race.rules.kind.name(),
                race.head.solved,
                race.head.racers
            )
        });
        let standings = race.racers.into_iter().map(|racer| racer.standing).collect();
        self.effects.push(Effect::StoreRace(Box::new(RaceRecord {
            head: race.head,
            start: race.deal.board,
            standings,
        })));
    }

    /// Whether the teacher's pause stops this race.
    pub fn is_frozen(&self, race: &Race) -> bool {
        let is_student =
            |racer: &Racer| self.seat(racer.standing.player.seat).is_ok_and(|seat| seat.is_student());
        !self.settings.switches.is_on(Switch::Play) && race.racers.iter().any(is_student)
    }

    /// The race under way, if any, that help with this board would help in.
    ///
    /// A lecture's `compare` is no secret. A `versus` guards only its first board, and only against
    /// someone who asked for it: a class of duels holds most boards of a short row `by_chance`.
    pub fn race_on(&self, board: &Board, by_chance: bool) -> Option<&Race> {
        let is_at = |racer: &Racer| {
            racer.standing.game.and_then(|game| self.game(game)).is_some_and(|game| game.board == *board)
        };
        let guards = |race: &&Race| match race.rules.kind {
            _ if race.status == RaceStatus::Open || race.head.shape != board.shape() => false,
            RaceKind::Race => race.deal.board == *board || race.racers.iter().any(is_at),
            RaceKind::Versus => race.deal.board == *board && !by_chance,
            RaceKind::Compare => false,
        };
        self.races.values().filter(guards).min_by_key(|race| race.rules.kind != RaceKind::Race)
    }
}

fn no_race(id: RaceId) -> Refusal {
    ErrorCode::NotFound.because(format!("There is no race {id}. The lobby shows the open ones."))
}

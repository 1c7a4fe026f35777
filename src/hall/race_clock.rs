//! What each tick does to a race, so that none is left stuck: its host, its deadlines and its standings.

use std::time::Duration;

use super::{
    Hall, RaceKind, RaceStatus, Seat,
    race::{Race, Racer},
};
use crate::{
    game::{RaceId, SeatId},
    strategy::Strategy,
};

/// How long a race waits when all its people have dropped at once, as when the Wi-Fi restarts.
const OUTAGE_GRACE: Duration = Duration::from_secs(30);
/// Long enough that reloading the page does not end the race for its last racer.
const RELOAD_GRACE: Duration = Duration::from_millis(1500);
/// How long house bots that may never finish go on once the people are done.
const LAST_CALL: Duration = Duration::from_secs(15);

impl Hall {
    pub(super) fn tick_races(&mut self) {
        for id in self.races.keys().copied().collect::<Vec<_>>() {
            self.pass_on_host(id);
            self.run_race_clock(id);
            self.publish_race(id);
        }
    }

    fn is_connected(&self, seat: SeatId) -> bool {
        self.seats.get(&seat).is_some_and(|seat| seat.bell.is_some())
    }

    /// A teacher stays host wherever they go. Anyone else must be there.
    fn has_host(&self, race: &Race) -> bool {
        let host = race.host.seat;
        self.is_connected(host)
            && (race.present.contains(&host) || self.seat(host).is_ok_and(|seat| seat.teacher))
    }

    /// The role goes to a teacher, else a person, else a program. One who only inherited it gives way to a better heir.
    fn pass_on_host(&mut self, id: RaceId) {
        let Some(race) = self.races.get(&id).filter(|race| race.rules.kind == RaceKind::Race) else { return };
        let claim = |seat: &Seat| (!seat.teacher, seat.bot);
        let host = self.seats.get(&race.host.seat).filter(|_| self.has_host(race));
        if host.is_some_and(|host| host.id == race.opener) {
            return;
        }
        let present = race.present.iter().filter_map(|seat| self.seats.get(seat));
        let heir =
            present.filter(|seat| seat.bell.is_some() && !seat.projector).min_by_key(|seat| claim(seat));
        let Some(heir) =
            heir.filter(|heir| host.is_none_or(|host| claim(heir) < claim(host))).map(|seat| seat.player())
        else {
            return;
        };
        self.notify(heir.seat, format!("You are now the host of race {id}. You can type start or end."));
        if let Some(race) = self.races.get_mut(&id) {
            (race.host, race.dirty) = (heir, true);
        }
    }

    fn run_race_clock(&mut self, id: RaceId) {
        let Some(race) = self.races.get(&id) else { return };
        let (frozen, patience) = (self.is_frozen(race), self.patience(race));
        let (now, since_last_tick) = (self.now, self.now.saturating_sub(self.last_tick));
        let Some(race) = self.races.get_mut(&id) else { return };
        if frozen {
            race.deadline += since_last_tick;
            race.started += since_last_tick;
            race.idle_since = None;
            race.dirty |= now.as_secs() != self.last_tick.as_secs();
            return;
        }
        race.idle_since = patience.map(|_| race.idle_since.unwrap_or(now));
        let given_up = race.idle_since.zip(patience).is_some_and(|(since, patience)| now >= since + patience);
        match race.status {
            RaceStatus::Countdown if now >= race.deadline => self.run_race(id),
            RaceStatus::Countdown => {
                race.dirty |= race.head.seconds_left(now) != race.head.seconds_left(self.last_tick)
            }
            _ if given_up || now >= race.deadline => self.end_race(id),
            _ => {}
        }
    }

    /// How much longer the race should last as things stand. `None` while it has a reason to go on.
    fn patience(&self, race: &Race) -> Option<Duration> {
        if race.status != RaceStatus::Running {
            let someone_may_return =
                race.present.iter().any(|&seat| self.seat(seat).is_ok_and(|seat| seat.is_held()));
            return (!self.has_host(race)).then_some(if someone_may_return {
                OUTAGE_GRACE
            } else {
                Duration::ZERO
            });
        }
        let people = || race.racers.iter().filter(|racer| racer.house.is_none());
        let connected = |racer: &Racer| self.is_connected(racer.standing.player.seat);
        if people().any(|racer| !racer.is_done() && connected(racer)) {
            return None;
        }
        let dropped = people()
            .filter(|racer| !racer.is_done())
            .filter_map(|racer| self.seats.get(&racer.standing.player.seat)?.held_since);
        match dropped.max() {
            // Nobody else waits for a duel, so it lasts as long as the seat is held.
            Some(_) if race.rules.kind == RaceKind::Versus => return None,
            Some(_) if !people().any(connected) => return Some(OUTAGE_GRACE),
            Some(since) if self.now < since + RELOAD_GRACE => return None,
            _ => {}
        }
        let bots_going: Vec<Strategy> =
            race.racers.iter().filter(|racer| !racer.is_done()).filter_map(|racer| racer.house).collect();
        let watched = self.has_host(race) || race.present.iter().any(|&seat| self.is_connected(seat));
        if bots_going.is_empty() || !watched || race.rules.kind == RaceKind::Versus {
            return Some(Duration::ZERO);
        }
        (people().next().is_some() && !bots_going.contains(&Strategy::Solver)).then_some(LAST_CALL)
    }

    pub fn publish_race(&mut self, id: RaceId) {
        let Some(race) = self.races.get_mut(&id) else { return };
        let games: Vec<_> =
            race.racers.iter().filter_map(|racer| self.tables.get(&racer.standing.game?)).collect();
        games.into_iter().for_each(|table| race.note_game(table.game.state()));
        if std::mem::take(&mut race.dirty) {
            race.rank();
            race.head = race.fresh_head();
            race.present.clone().into_iter().for_each(|seat| self.ring(seat));
        }
    }
}

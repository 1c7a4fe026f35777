//! What must hold between any two commands. The property test checks it after each.

use super::{Hall, RaceStatus, Role, State, Target};

impl Hall {
    pub fn assert_invariants(&self) {
        assert_eq!(self.counters.connections, self.seats.values().filter(|seat| seat.bell.is_some()).count());
        assert_eq!(self.held_seats(), self.seats.values().filter(|seat| seat.is_held()).count());
        assert!(
            self.names
                .values()
                .chain(self.tokens.values())
                .chain(&self.silent)
                .all(|seat| self.seats.contains_key(seat))
        );
        for seat in self.seats.values() {
            assert!(seat.projector || self.holder(&seat.name) == Some(seat.id), "{seat:?}");
            assert!(seat.crew.is_none_or(|crew| self.crews.contains_key(&crew)), "{seat:?}");
            assert!(!(seat.is_held() && seat.teacher));
            if let Some(game) = seat.state.game() {
                assert_eq!(self.game(game).map(|game| game.player.seat), Some(seat.id));
            }
            if let Some(race) = seat.state.race() {
                assert!(self.races[&race].present.contains(&seat.id));
            }
            if let State::Racing(race, game) = seat.state {
                assert_eq!(self.races[&race].racer(seat.id).unwrap().standing.game, game);
                assert_eq!(game.is_some(), self.races[&race].status == RaceStatus::Running);
            }
            for follower in &seat.followers {
                assert_eq!(self.seats[follower].state, State::Watching(Target::Player(seat.id)));
            }
            assert!(seat.feed.shown.iter().all(|shown| self.may_see(Some(seat.id), shown)), "{seat:?}");
        }
        for (&id, table) in &self.tables {
            let game = table.game.state();
            assert!(game.replay_of.is_some() || self.seats[&game.player.seat].state.game() == Some(id));
            assert!(table.audience.iter().all(|watcher| self.seats[watcher].is_watching(id)));
            assert!(table.waiting.keys().all(|watcher| table.audience.contains(watcher)));
            assert!(game.race.is_none() || !game.assisted);
        }
        for (&id, race) in &self.races {
            assert!(race.present.iter().all(|seat| self.seats[seat].state.race() == Some(id)));
            for (index, racer) in race.racers.iter().enumerate() {
                assert_eq!(race.racer(racer.standing.player.seat).unwrap().standing.place, index + 1);
            }
        }
        for crew in self.crews.values() {
            assert!(!matches!(crew.role, Role::Racer(race) if !self.races.contains_key(&race)));
        }
    }

    pub fn assert_empty(&self) {
        let sizes = [
            self.seats.len(),
            self.tables.len(),
            self.races.len(),
            self.crews.len(),
            self.names.len(),
            self.tokens.len(),
        ];
        assert_eq!(sizes, [0; 6]);
        assert!(self.onlookers.is_empty() && self.wall.viewers.is_empty() && self.recount.is_empty());
    }
}

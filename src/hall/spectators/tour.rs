//! The game that `watch` alone shows, chosen once a tick for all who watch.

use std::{sync::Arc, time::Duration};

use crate::{
    game::{GameState, Now, Snapshot, Time},
    hall::RoomView,
    session::{Activity, Target},
};

/// How long the tour keeps showing a game that has ended.
const LINGER: Duration = Duration::from_millis(1500);
const STILL_AFTER: Duration = Duration::from_secs(30);
const GAMES_CONSIDERED: usize = 200;

/// How well a game suits the tour. Moving boards come before still ones, and then people before bots.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Appeal {
    moving: bool,
    by_a_person: bool,
}

fn appeal(game: &GameState, now: Now) -> Appeal {
    Appeal { moving: game.idle(now) < STILL_AFTER, by_a_person: !game.mover.is_bot() }
}

#[derive(Debug, Default)]
pub struct Tour {
    /// A snapshot, possibly stale, of the game on show.
    game: Option<Arc<Snapshot>>,
    move_on_at: Option<Time>,
}

impl Tour {
    pub fn game(&self) -> Option<&Arc<Snapshot>> {
        self.game.as_ref()
    }

    /// Switches games after an ending, when the player has dropped, or for one of more appeal. Returns whether it did.
    pub fn advance(&mut self, view: RoomView) -> bool {
        let now = view.now;
        let shown = self.game.as_ref().map(|game| view.games.newest(game));
        if shown.as_ref().is_some_and(|game| game.is_over())
            && now.real < *self.move_on_at.get_or_insert(now.real + LINGER)
        {
            return false;
        }
        // A player who has just turned to the tour is about to give up their own game.
        let is_touring =
            |player| view.member(player).is_some_and(|it| it.activity() == Activity::Watching(Target::Tour));
        let candidates =
            view.games_to_feature().filter(|game| !is_touring(game.state().mover.id)).take(GAMES_CONSIDERED);
        let best = candidates
            .max_by_key(|game| (appeal(game.state(), now), std::cmp::Reverse(game.state().idle(now))));
        if let Some(shown) = &shown
            && !shown.is_over()
            && !shown.reveals_solution
            && !view.members.is_away(shown.mover.id)
            && best.is_none_or(|best| appeal(best.state(), now) <= appeal(shown, now))
        {
            return false;
        }
        *self = Self { game: best.map(|game| game.snapshot()), move_on_at: None };
        shown.is_some() || best.is_some()
    }
}

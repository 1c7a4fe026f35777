//! All that one seat can see at one moment. Every view draws from this.

use std::sync::Arc;

use super::{Controls, Hall, RaceKind, RaceStatus, RaceView, Seat, State, Target, WallView};
use crate::{
    game::{SeatId, Snapshot},
    puzzle::Shape,
};

const RACES_SHOWN: usize = 5;
const GAMES_SHOWN: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Place {
    Outside,
    #[default]
    Lobby,
    Playing,
    /// In a race that has not started.
    Waiting,
    Watching,
    Wall,
}

impl Place {
    pub fn name(self) -> &'static str {
        ["outside", "lobby", "playing", "waiting", "watching", "wall"][self as usize]
    }
}

impl Seat {
    pub fn place(&self) -> Place {
        match self.state {
            State::Outside => Place::Outside,
            State::Lobby => Place::Lobby,
            State::Playing(_) | State::Racing(_, Some(_)) => Place::Playing,
            State::Racing(_, None) => Place::Waiting,
            State::Watching(Target::Wall) => Place::Wall,
            State::Watching(_) => Place::Watching,
        }
    }
}

/// The hall as the lobby shows it.
#[derive(Debug, Default)]
pub struct Overview {
    pub people: usize,
    pub games: Vec<Arc<Snapshot>>,
    pub races: Vec<RaceView>,
    pub assigned: Option<Shape>,
}

#[derive(Debug, Default)]
pub struct Scene {
    pub place: Place,
    pub own: Option<Arc<Snapshot>>,
    /// Other people's boards.
    pub boards: Vec<Arc<Snapshot>>,
    pub race: Option<RaceView>,
    pub wall: Option<Arc<WallView>>,
    pub overview: Option<Overview>,
    /// Set while the seat watches bots that it controls.
    pub controls: Option<Controls>,
}

impl Hall {
    /// Watched boards are the ones last sent: [`Self::catch_up`] first for the newest.
    pub fn scene(&self, id: SeatId) -> Scene {
        let Some(seat) = self.seats.get(&id) else { return Scene::default() };
        Scene {
            place: seat.place(),
            own: seat.state.game().and_then(|game| self.snapshot(game)),
            boards: seat.feed.shown.clone(),
            race: self.race_in_view(id),
            wall: seat.feed.wall.as_ref().map(|_| self.wall.view.clone()),
            overview: (seat.state == State::Lobby).then(|| self.overview(id)),
            controls: self
                .controlled_crew(id)
                .and_then(|crew| self.crews.get(&crew))
                .map(|crew| crew.controls),
        }
    }

    fn overview(&self, viewer: SeatId) -> Overview {
        Overview {
            people: self.counters.connections,
            games: self.visible_games(Some(viewer)).take(GAMES_SHOWN).map(|game| game.snapshot()).collect(),
            races: self.joinable_races(),
            assigned: self.assignment.as_ref().map(|assignment| assignment.deal.board.shape()),
        }
    }

    /// The teacher's first, then those that have not started, then the newest.
    pub fn joinable_races(&self) -> Vec<RaceView> {
        let mut races: Vec<_> =
            self.races.values().filter(|race| race.rules.kind == RaceKind::Race).collect();
        races.sort_by_key(|race| {
            std::cmp::Reverse((race.by_teacher, race.status == RaceStatus::Open, race.id))
        });
        let heads = races
            .into_iter()
            .take(RACES_SHOWN)
            .map(|race| if race.dirty { race.fresh_head() } else { race.head.clone() });
        heads.map(RaceView::from).collect()
    }
}

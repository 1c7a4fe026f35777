//! All that one connection can see at one moment. Every view draws from this.

use std::sync::Arc;

use super::{Introduction, RaceView, RoomView, WallView, spectators::Watchers};
use crate::{
    course::{AssignedBoard, Task},
    game::{ConnectionId, PlayerId, Snapshot},
    session::{Act, Controls, Place, Situation},
};

const RACES_SHOWN: usize = 5;
const GAMES_SHOWN: usize = 8;

/// The hall as the lobby shows it.
#[derive(Debug, Default)]
pub struct Overview {
    pub people: usize,
    pub games: Vec<Arc<Snapshot>>,
    pub races: Vec<RaceView>,
    pub assigned: Option<Task>,
    /// The open assignments that the viewer has not finished, but for the room's own.
    pub open: Vec<Task>,
    /// The room of the viewer's section, if that is open and they are in another.
    pub own_room: Option<Arc<str>>,
    pub announcement: Option<Arc<str>>,
}

impl Overview {
    pub(super) fn of(view: RoomView, viewer: Option<PlayerId>, people: usize) -> Self {
        let races = view.races.joinable().into_iter().take(RACES_SHOWN);
        Self {
            people,
            games: view.visible_games(viewer).take(GAMES_SHOWN).map(|game| game.snapshot()).collect(),
            races: races.map(|race| race.scoreboard().current().into()).collect(),
            ..Self::default()
        }
    }
}

/// Whose record a connection's work goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Account {
    /// There is no class list.
    Open,
    /// `has_work` says whether a login would bring a game or a record with it.
    Guest {
        has_work: bool,
    },
    Student,
}

impl Account {
    pub fn name(self) -> &'static str {
        match self {
            Self::Open => "open",
            Self::Guest { .. } => "guest",
            Self::Student => "student",
        }
    }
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
    /// This is set while the member watches bots that they control.
    pub controls: Option<Controls>,
    /// What to expect of those bots, at their speed now.
    pub outlook: Vec<Introduction>,
    pub offers: Vec<Act>,
    /// This field and the next are filled only for a reply.
    pub assigned_board: Option<AssignedBoard>,
    pub account: Option<Account>,
}

impl Scene {
    /// Makes a scene that lacks the lobby's overview, and has any race as of the last tick.
    pub(super) fn of(
        connection: ConnectionId,
        viewer: Option<PlayerId>,
        situation: &Situation,
        watchers: &Watchers,
        view: RoomView,
    ) -> Self {
        let activity = situation.activity;
        let wall = if activity.place() == Place::Wall {
            Some(watchers.wall_for(activity.target()).clone())
        } else {
            None
        };
        let race = match &wall {
            Some(wall) => wall.race_view(),
            None => activity.race().and_then(|race| view.published_race_view(race, viewer)),
        };
        let boards = watchers.shown_to(connection).to_vec();
        let controlled = boards.iter().filter(|_| situation.controls.is_some());
        Self {
            outlook: controlled.filter_map(|game| view.bots.introduce(game)).collect(),
            place: activity.place(),
            own: activity.game().and_then(|game| view.games.snapshot(game)),
            boards,
            race,
            wall,
            controls: situation.controls,
            offers: situation.offers(),
            ..Self::default()
        }
    }
}

//! All that one connection can see at one moment. Every view draws from this.

use std::sync::Arc;

use super::{Challenge, Introduction, Overview, RaceView, RoomView, WallView, spectators::Watchers};
use crate::{
    course::AssignedBoard,
    game::{ConnectionId, Player, PlayerId, Snapshot},
    session::{Act, Controls, Place, Situation, Target},
};

/// How others reach the hall, for a wall to show.
#[derive(Debug, Default)]
pub struct Directions {
    /// A student types this address after `telnet` or `nc`, as in `10.0.0.5 2323`.
    pub host_and_port: String,
    pub ssh_command: Option<String>,
    pub page_url: Option<String>,
}

/// Whose record a connection's work goes on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Account {
    /// There is no class list.
    Open,
    /// `has_work` says whether a login would bring games or a record with it.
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
    /// The viewer watches this member from game to game.
    pub followed: Option<Player>,
    /// The challenges that the viewer has received come first, from the oldest, and then the viewer's own.
    pub challenges: Vec<Arc<Challenge>>,
    /// A wall display shows the class how to connect. Other screens leave that out.
    pub directions: Option<Arc<Directions>>,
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
            None => activity
                .target()
                .and_then(|target| view.race_behind(target, watchers.toured()))
                .and_then(|race| view.published_race_view(race.id(), viewer)),
        };
        let boards = watchers.shown_to(connection).to_vec();
        let controlled = boards.iter().filter(|_| situation.controls.is_some());
        let followed = match activity.target() {
            Some(Target::Player(player)) => view.member(player).map(|member| member.player().clone()),
            Some(_) | None => None,
        };
        Self {
            followed,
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

//! The room as its lobby shows it: who is here, and what can be joined.

use std::sync::Arc;

use super::{Challenge, People, RaceView, RoomState, RoomView};
use crate::{
    course::Task,
    game::{Player, PlayerId, Snapshot},
    session::Activity,
};

const NAMES_SHOWN: usize = 4;
const OPPONENTS_SHOWN: usize = 8;
const RACES_SHOWN: usize = 5;
const GAMES_SHOWN: usize = 12;

/// The start of a list, and how long all of it is.
#[derive(Debug)]
pub struct CutList<T> {
    pub shown: Vec<T>,
    pub total: usize,
}

impl<T> CutList<T> {
    fn of<S>(mut all: impl Iterator<Item = S>, most: usize, show: impl FnMut(S) -> T) -> Self {
        let shown: Vec<T> = all.by_ref().take(most).map(show).collect();
        Self { total: shown.len() + all.count(), shown }
    }

    pub fn left_out(&self) -> usize {
        self.total.saturating_sub(self.shown.len())
    }
}

impl<T> Default for CutList<T> {
    fn default() -> Self {
        Self { shown: Vec::new(), total: 0 }
    }
}

/// Somebody who waits for a duel.
#[derive(Debug)]
pub enum Opponent {
    /// This person has challenged anyone.
    Person(Arc<Challenge>),
    Bot(Player),
}

impl Opponent {
    /// Gives the line that starts a duel with them.
    pub fn command(&self) -> String {
        match self {
            Self::Person(challenge) => format!("accept {}", challenge.from.name()),
            Self::Bot(bot) => format!("challenge {}", bot.name()),
        }
    }
}

#[derive(Debug, Default)]
pub struct Overview {
    /// The lobby lists everyone who is connected to the room, except the viewer.
    pub others: CutList<Player>,
    pub opponents: CutList<Opponent>,
    pub games: CutList<Arc<Snapshot>>,
    pub races: CutList<RaceView>,
    pub assigned: Option<Task>,
    /// The open assignments that the viewer has not finished, but for the room's own.
    pub open: Vec<Task>,
    /// The open assignments that they have finished.
    pub finished: Vec<Task>,
    /// The room of the viewer's section, if that is open and they are in another.
    pub own_room: Option<Arc<str>>,
    pub announcement: Option<Arc<str>>,
}

impl Overview {
    pub(super) fn of(room: &RoomState, people: &People, view: RoomView, viewer: Option<PlayerId>) -> Self {
        let members = people.connections.in_room(room.id()).map_while(|id| people.member_on(id));
        let others = members.filter(|member| Some(member.id()) != viewer).take(NAMES_SHOWN);
        let is_free = |player: PlayerId| {
            let member = view.member(player).filter(|member| member.is_inside() && Some(player) != viewer);
            member.is_some_and(|member| !matches!(member.activity(), Activity::Racing(..)))
        };
        let seekers = room.challenges.made_to(None).filter(|challenge| is_free(challenge.from.id));
        let bots =
            room.challenges.waiting_bots().filter(|&bot| is_free(bot)).filter_map(|bot| view.member(bot));
        let opponents =
            seekers.cloned().map(Opponent::Person).chain(bots.map(|bot| Opponent::Bot(bot.player().clone())));
        Self {
            others: CutList {
                shown: others.map(|member| member.player().clone()).collect(),
                total: people.connections.count_members_in(room.id()).saturating_sub(viewer.iter().count()),
            },
            opponents: CutList::of(opponents, OPPONENTS_SHOWN, |opponent| opponent),
            games: CutList::of(view.visible_games(viewer), GAMES_SHOWN, |game| game.snapshot()),
            races: CutList::of(view.races_on_offer().into_iter(), RACES_SHOWN, |race| {
                race.scoreboard().current().into()
            }),
            ..Self::default()
        }
    }
}

//! A race or a comparison as it is shown and stored. None of this changes once it is made.

use std::{hash::Hash, sync::Arc, time::Duration};

use rustc_hash::FxHashMap;

use crate::{
    game::{Clock, GameId, Now, Player, PlayerId, RaceId, Snapshot, Status, Time},
    puzzle::{Board, Shape, search::Report},
    session::Phase,
};

const TOP: usize = 10;
/// The most places that a wall display shows, which is enough for a whole class.
const ON_A_WALL: usize = 300;

/// The kind of race, as clients name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RaceKind {
    Race,
    Versus,
    Duel,
    Compare,
}

impl RaceKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Race => "race",
            Self::Versus => "versus",
            Self::Duel => "duel",
            Self::Compare => "compare",
        }
    }

    /// Returns whether every board is shown at once, and not only the leader's.
    pub fn is_side_by_side(self) -> bool {
        match self {
            Self::Race => false,
            Self::Versus | Self::Duel | Self::Compare => true,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Standing {
    /// The racer's place, from 1. Racers whose shown results are equal share a place.
    pub place: usize,
    pub player: Player,
    pub game: Option<GameId>,
    /// The status of the racer's game in this round, or `None` before the round starts.
    pub status: Option<Status>,
    /// The boards solved, over all rounds.
    pub solved: usize,
    /// The moves made on this board and on the boards solved in earlier rounds.
    pub moves: u64,
    /// How much of the way to the goal the racer has come, from 0 to 100.
    pub progress: u8,
    /// The time from start to win, added up over the boards solved.
    pub time: Option<Duration>,
    pub search: Option<Arc<Report>>,
    /// Whether the racer is a program that has reported a crash in any round.
    pub has_crashed: bool,
    /// Whether the racer has given up a duel.
    pub has_resigned: bool,
    /// The running score counts how many duels the racer has won against this opponent.
    pub duels_won: u32,
}

impl Standing {
    pub fn is_done(&self) -> bool {
        self.status.is_some_and(|status| status != Status::Playing)
    }

    /// Returns the shown result, for finding ties. Time counts in whole seconds, since less is noise between programs.
    pub(in crate::hall) fn shown_result(&self) -> impl Hash + Eq + use<> {
        let search = self.search.as_ref().map(|search| (search.expanded, search.has_failed()));
        (self.solved, self.moves, self.time.map(|time| time.as_secs()), self.progress, search)
    }
}

/// The whole ranking at one moment, shared by all who are shown it.
#[derive(Debug, Clone)]
pub struct Ranking {
    pub id: RaceId,
    pub kind: RaceKind,
    pub phase: Phase,
    pub host: Player,
    pub by_teacher: bool,
    pub shape: Shape,
    pub goal: Board,
    pub fewest: bool,
    /// Whether the racers are ranked by boards expanded before all else.
    pub by_expanded: bool,
    pub blind: bool,
    pub par: Option<u32>,
    pub clock: Clock,
    /// When the phase ends at the latest.
    pub deadline: Time,
    pub round: usize,
    pub rounds: usize,
    pub pace: Option<f64>,
    /// How many have solved this round's board.
    pub solved: usize,
    pub standings: Vec<Standing>,
    pub(in crate::hall) indexes: FxHashMap<PlayerId, usize>,
}

impl Ranking {
    pub fn racers(&self) -> usize {
        self.standings.len()
    }

    pub fn is_contest(&self) -> bool {
        self.rounds > 1
    }

    pub fn standing_of(&self, player: PlayerId) -> Option<&Standing> {
        self.standings.get(*self.indexes.get(&player)?)
    }

    /// Returns the winner and the loser of a duel that has ended, unless it was a draw or was called off.
    pub fn duel_result(&self) -> Option<(&Standing, &Standing)> {
        match (self.kind, self.phase, &self.standings[..]) {
            (RaceKind::Duel, Phase::Finished, [winner, loser]) if winner.place < loser.place => {
                Some((winner, loser))
            }
            _ => None,
        }
    }

    pub fn shows(&self, player: PlayerId) -> bool {
        self.host.id == player || self.indexes.contains_key(&player)
    }

    /// Returns the ranking as if the players who match `is_gone` had never been in it.
    pub fn without(&self, is_gone: impl Fn(&Player) -> bool) -> Self {
        let mut standings: Vec<Standing> = Vec::new();
        let mut last_place = 0;
        for standing in self.standings.iter().filter(|standing| !is_gone(&standing.player)) {
            let place = match standings.last() {
                Some(above) if standing.place == last_place => above.place,
                Some(_) | None => standings.len() + 1,
            };
            last_place = standing.place;
            standings.push(Standing { place, ..standing.clone() });
        }
        self.clone().with_standings(standings)
    }

    pub(in crate::hall) fn with_standings(self, standings: Vec<Standing>) -> Self {
        Self {
            solved: standings.iter().filter(|standing| standing.status == Some(Status::Solved)).count(),
            indexes: (0..).zip(&standings).map(|(index, standing)| (standing.player.id, index)).collect(),
            standings,
            ..self
        }
    }

    pub fn seconds_left(&self, now: Now) -> Option<u64> {
        match self.phase {
            Phase::Open | Phase::Finished => None,
            Phase::Countdown | Phase::Running => {
                Some(self.deadline.saturating_sub(now.on(self.clock)).as_secs_f64().ceil() as u64)
            }
        }
    }
}

/// A race as one connection sees it.
#[derive(Debug, Clone)]
pub struct RaceView {
    pub head: Arc<Ranking>,
    pub own: Option<Standing>,
    /// Every racer's board, where they are shown side by side.
    pub boards: Vec<Arc<Snapshot>>,
    /// The most places that a program or a page is sent. A terminal shows as many as it has room for.
    pub places_sent: usize,
}

impl From<Arc<Ranking>> for RaceView {
    fn from(head: Arc<Ranking>) -> Self {
        Self { head, own: None, boards: Vec::new(), places_sent: TOP }
    }
}

impl RaceView {
    /// Makes a view with room for a whole class's places, as a wall display or a desk needs.
    pub fn whole(head: Arc<Ranking>) -> Self {
        Self { places_sent: ON_A_WALL, ..head.into() }
    }

    pub fn is_own_duel(&self) -> bool {
        self.head.kind == RaceKind::Duel && self.own.is_some()
    }

    /// Returns the top places, up to `shown`, and the viewer's own if it is further down.
    pub fn standings(&self, shown: usize) -> impl Iterator<Item = &Standing> {
        let is_further_down =
            move |own: &&Standing| self.head.indexes.get(&own.player.id).is_some_and(|&index| index >= shown);
        self.head.standings.iter().take(shown).chain(self.own.iter().filter(is_further_down))
    }
}

/// A race as it is stored.
#[derive(Debug, Clone)]
pub struct RaceRecord {
    pub head: Arc<Ranking>,
    pub start: Board,
}

//! How far each student has got with the assignment.

use std::time::Duration;

use super::{Assignment, Record};
use crate::{
    game::{GameState, Now, Player},
    hall::games::Games,
};

const STUCK_AFTER: Duration = Duration::from_secs(60);

/// In the order in which students need the teacher.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Stuck,
    NotStarted,
    Playing,
    Solved,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Solved, Self::Playing, Self::Stuck, Self::NotStarted];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stuck => "stuck",
            Self::NotStarted => "not-started",
            Self::Playing => "playing",
            Self::Solved => "solved",
        }
    }
}

/// One student's best result on the assigned board, or else the latest.
#[derive(Debug, Clone)]
pub struct Progress {
    pub player: Player,
    pub stage: Stage,
    pub moves: u64,
    pub assisted: bool,
}

impl Assignment {
    /// Everyone who has a record or is `present`, with those who need help first.
    pub fn progress<'a>(
        &self,
        present: impl Iterator<Item = &'a Player>,
        games: &Games,
        now: Now,
    ) -> Vec<Progress> {
        let mut class: Vec<Progress> = self.records().map(|record| progress_of(record, games, now)).collect();
        for player in present.filter(|player| self.record(player.id).is_none()) {
            class.push(Progress {
                player: player.clone(),
                stage: Stage::NotStarted,
                moves: 0,
                assisted: false,
            });
        }
        class.sort_by_key(|progress| (progress.stage, progress.moves, progress.player.id));
        class
    }
}

fn progress_of(record: &Record, games: &Games, now: Now) -> Progress {
    let player = record.player.clone();
    if let Some(win) = record.best {
        return Progress { player, stage: Stage::Solved, moves: win.moves, assisted: win.assisted };
    }
    let Some(latest) = record.latest else {
        return Progress { player, stage: Stage::NotStarted, moves: 0, assisted: record.helped };
    };
    let stage = match games.state(latest.game) {
        Some(game) if !is_stuck(game, now) => Stage::Playing,
        Some(_) | None => Stage::Stuck,
    };
    Progress { player, stage, moves: latest.moves, assisted: record.helped }
}

fn is_stuck(game: &GameState, now: Now) -> bool {
    let wandering = game.par.is_some_and(|par| game.moves > 5 * u64::from(par) + 20);
    wandering || game.idle(now) >= STUCK_AFTER
}

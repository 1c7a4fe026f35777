//! Whether somebody is getting on with an assignment, or is stuck.

use std::time::Duration;

use crate::{
    course::{Assignment, Record},
    game::GameState,
    hall::{RoomView, Stage},
};

const STUCK_AFTER: Duration = Duration::from_secs(60);

impl Stage {
    /// Works out somebody's stage on an assignment. `is_present` means that they are in this room or may resume in it.
    pub fn of(assignment: &Assignment, record: &Record, is_present: bool, view: RoomView) -> Self {
        if assignment.is_finished(record) && record.solved() > 0 {
            return Self::Solved;
        }
        let Some(last_game) = record.latest_games().max() else { return Self::NotStarted };
        if !is_present {
            return Self::Unfinished;
        }
        let is_getting_on = match view.games.state(last_game) {
            Some(game) => !is_wandering(game) && game.idle(view.now) < STUCK_AFTER,
            None => record.called_away || has_just_done_a_board(assignment, record, view),
        };
        if is_getting_on { Self::Playing } else { Self::Stuck }
    }
}

fn is_wandering(game: &GameState) -> bool {
    game.par.is_some_and(|par| game.moves > 5 * u64::from(par) + 20)
}

fn has_just_done_a_board(assignment: &Assignment, record: &Record, view: RoomView) -> bool {
    let mut boards = record.work.iter().enumerate();
    let has_given_one_up =
        boards.any(|(position, work)| work.latest.is_some() && !assignment.is_done(record, position));
    let since = record.last_win.and_then(|done| view.now.lesson.checked_sub(done));
    !has_given_one_up && since.is_some_and(|since| since < STUCK_AFTER)
}

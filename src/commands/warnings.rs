//! Warns a student before something counts as help on their record.

use super::{Asker, Dialect};
use crate::{
    hall::Room,
    protocol::{ErrorCode, Refusal},
    puzzle::Board,
    text::advised,
};

/// Refuses what would newly count as help with an assignment, unless the line ended in `anyway`.
pub fn warn_of_help(room: &Room, asker: &Asker, board: &Board, advice: &str) -> Result<(), Refusal> {
    if asker.situation.is_teacher() || room.people().connections.accepts_help(asker.connection) {
        return Ok(());
    }
    let Ok(player) = asker.player() else { return Ok(()) };
    match room.course().assignments.at_stake_in_help(&player, board, room.state().assigned()) {
        Some(assignment) => ErrorCode::CountsAsHelp.refuse(advised(
            format!("That would count as help with {}, and the teacher would see it.", assignment.name()),
            advice,
        )),
        None => Ok(()),
    }
}

/// Warns of an undo, a hint or a solver. A program that asks for one by name is taken at its word.
pub fn warn_a_person_of_help(room: &Room, asker: &Asker, board: &Board) -> Result<(), Refusal> {
    if asker.dialect == Dialect::Json || asker.player()?.is_bot() {
        return Ok(());
    }
    warn_of_help(room, asker, board, "To go ahead, type it again with the word anyway after it.")
}

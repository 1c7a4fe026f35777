//! What lasts all term: the students, the assignments, and each person's record on them.

mod assignments;
mod roster;
mod sections;
mod token;

pub use assignments::{
    AssignedBoard, Assignment, AssignmentId, Assignments, Attempt, NextBoard, Occasion, Plan, Record, Slot,
    Task, Win, Work,
};
pub use roster::{Roster, StoredRoster, Student};
pub use sections::{is_in_section, sections_in};
pub use token::Token;

#[derive(Debug, Default)]
pub struct Course {
    pub roster: Roster,
    pub assignments: Assignments,
}

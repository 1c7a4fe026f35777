//! Marks students' programs, from a course system's download to its gradebook. It uses nothing of the hall.

mod board_result;
mod builder;
pub mod check;
pub mod contest;
pub mod download;
pub mod feedback;
pub mod grade;
mod language;
mod marker;
mod marks;
mod obstacle;
pub mod run;
pub mod sheets;

pub use board_result::{BoardMark, BoardResult};
pub use builder::Builder;
pub use language::Language;
pub use marker::{Marked, Marker};
pub use marks::{Check, Details, Status, Strength, Verdict};
pub use obstacle::Obstacle;

pub use crate::sheets::Points;

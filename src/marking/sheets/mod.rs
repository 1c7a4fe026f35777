//! Marks as people and programs take them: on the screen, as JSON, in a spreadsheet, and for Gradescope.

pub mod gradescope;
mod reading;
pub mod rows;
pub mod screen;
mod summary;

pub use reading::read_marks;
pub use summary::{causes, headline};

//! What the hall tells and shows. These are values: the rooms make them, and the views put them into words.

mod challenge;
mod event;
mod frame;
mod notice;
mod standings;
mod wall;

pub use challenge::{Challenge, ChallengeEnd, DuelRequest};
pub use event::{Addressee, Event, News, Speech};
pub use frame::{ClassCounts, Frame, Projection, Stage};
pub use notice::{Introduction, Notice};
pub use standings::{RaceKind, RaceRecord, RaceView, Ranking, Standing};
pub use wall::WallView;

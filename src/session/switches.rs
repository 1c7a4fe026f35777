//! What the teacher can turn off for students.

use crate::{
    bot::strategy::Strategy,
    text::{Wording, advised},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Switch {
    Play,
    Chat,
    Hints,
    Names,
    Bots,
    Races,
    Door,
}

impl Switch {
    pub const ALL: [Self; 7] =
        [Self::Play, Self::Chat, Self::Hints, Self::Names, Self::Bots, Self::Races, Self::Door];

    pub fn name(self) -> &'static str {
        match self {
            Self::Play => "play",
            Self::Chat => "chat",
            Self::Hints => "hints",
            Self::Names => "names",
            Self::Bots => "bots",
            Self::Races => "races",
            Self::Door => "door",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|switch| switch.name() == name)
    }

    /// Returns what students are told when the switch changes, and when it stops them.
    pub fn explain(self, on: bool) -> Wording {
        let what = match (self, on) {
            (Self::Play, false) => {
                return "The teacher has paused play. Eyes to the front; nothing is lost.".into();
            }
            (Self::Play, true) => return "Play is on again.".into(),
            (Self::Door, false) => {
                return advised("The door is closed.", "Type login and your code, or resume and your token.");
            }
            (Self::Door, true) => return "The door is open.".into(),
            (Self::Chat, _) => "chat",
            (Self::Hints, _) => "hints and solver bots",
            (Self::Names, _) => "choosing names",
            (Self::Bots, _) => "house bots",
            (Self::Races, _) => "students' own races",
        };
        format!("The teacher has turned {} {what}.", if on { "on" } else { "off" }).into()
    }
}

/// The state of every switch. All are on by default.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Switches {
    off: [bool; Switch::ALL.len()],
}

impl Switches {
    pub fn is_on(self, switch: Switch) -> bool {
        !self.off[switch as usize]
    }

    pub fn set(&mut self, switch: Switch, on: bool) {
        self.off[switch as usize] = !on;
    }

    /// Returns the switch, if any, that forbids a student these bots. New and running bots follow this one rule.
    pub fn against_bots(self, bots: &[Strategy]) -> Option<Switch> {
        if !bots.is_empty() && !self.is_on(Switch::Bots) {
            Some(Switch::Bots)
        } else if bots.iter().any(|bot| bot.shows_the_way()) && !self.is_on(Switch::Hints) {
            Some(Switch::Hints)
        } else {
            None
        }
    }
}

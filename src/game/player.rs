//! Whoever plays: a number that never changes, and a name that may.

use std::{
    fmt,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use super::PlayerId;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Person,
    /// A connection that has said `json bot`.
    Program,
    HouseBot,
}

/// A reference to a player. Games, standings and records all share the one name behind it, so a
/// new name shows everywhere, and the last one is still there after the player has left.
#[derive(Debug, Clone)]
pub struct Player {
    pub id: PlayerId,
    label: Arc<RwLock<Label>>,
}

#[derive(Debug)]
struct Label {
    name: Arc<str>,
    nature: Nature,
}

impl Player {
    pub fn new(id: PlayerId, name: impl Into<Arc<str>>, nature: Nature) -> Self {
        Self { id, label: Arc::new(RwLock::new(Label { name: name.into(), nature })) }
    }

    fn label(&self) -> RwLockReadGuard<'_, Label> {
        self.label.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn name(&self) -> Arc<str> {
        self.label().name.clone()
    }

    pub fn nature(&self) -> Nature {
        self.label().nature
    }

    pub fn is_bot(&self) -> bool {
        self.nature() != Nature::Person
    }

    pub fn is_house_bot(&self) -> bool {
        self.nature() == Nature::HouseBot
    }

    pub fn set_name(&self, name: Arc<str>) {
        self.label.write().unwrap_or_else(PoisonError::into_inner).name = name;
    }

    pub fn mark_as_program(&self) {
        self.label.write().unwrap_or_else(PoisonError::into_inner).nature = Nature::Program;
    }
}

impl PartialEq for Player {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// The name, with the mark that a bot carries wherever it appears.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name(), if self.is_bot() { " (bot)" } else { "" })
    }
}

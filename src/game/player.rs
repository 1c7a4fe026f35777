//! A player's identity: a number that never changes, and a name that may.

use std::{
    fmt,
    sync::{Arc, PoisonError, RwLock, RwLockReadGuard},
};

use super::{PlayerId, StudentId};
use crate::text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Nature {
    Person,
    /// A connection that has said `json bot`.
    Program,
    HouseBot,
}

/// A hash that stands for a network address during one lesson. The address cannot be told from it afterwards.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AddressHash(pub u64);

/// Who is behind a player: their address, their login and their role. A house bot takes these from its owner.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Origin {
    pub address: AddressHash,
    pub student: Option<StudentId>,
    /// Whether the player has entered the teacher key. This only gives precedence: rights belong to the connection.
    pub teacher: bool,
}

/// The party whose share of a limit something counts against.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum QuotaOwner {
    Guest(AddressHash),
    Student(StudentId),
    Teacher,
}

impl QuotaOwner {
    /// Returns the owner's rank. The lowest rank gives way first when a limit is reached.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Guest(_) => 0,
            Self::Student(_) => 1,
            Self::Teacher => 2,
        }
    }
}

/// The person on whose record a result goes. A student stays the same in every lesson, and a guest lasts for one seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Person {
    Student(StudentId),
    Guest(PlayerId),
}

/// A reference to a player. Games, standings and records all share the one name behind it, so a
/// new name shows everywhere, and the last one is still there after the player has left.
#[derive(Debug, Clone)]
pub struct Player {
    pub id: PlayerId,
    identity: Arc<RwLock<Identity>>,
}

#[derive(Debug)]
struct Identity {
    name: Arc<str>,
    nature: Nature,
    origin: Origin,
}

impl Player {
    pub fn new(id: PlayerId, name: impl Into<Arc<str>>, nature: Nature, origin: Origin) -> Self {
        Self { id, identity: Arc::new(RwLock::new(Identity { name: name.into(), nature, origin })) }
    }

    fn identity(&self) -> RwLockReadGuard<'_, Identity> {
        self.identity.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn name(&self) -> Arc<str> {
        self.identity().name.clone()
    }

    pub fn nature(&self) -> Nature {
        self.identity().nature
    }

    pub fn is_bot(&self) -> bool {
        self.nature() != Nature::Person
    }

    pub fn is_house_bot(&self) -> bool {
        self.nature() == Nature::HouseBot
    }

    pub fn origin(&self) -> Origin {
        self.identity().origin
    }

    pub fn student(&self) -> Option<StudentId> {
        if self.is_house_bot() { None } else { self.origin().student }
    }

    pub fn person(&self) -> Person {
        self.student().map_or(Person::Guest(self.id), Person::Student)
    }

    /// Returns a key that recognizes a guest who comes back in the same lesson without a token, under the same name.
    pub fn guest_key(&self) -> (String, AddressHash) {
        (text::fold(&self.name()), self.origin().address)
    }

    pub fn quota_owner(&self) -> QuotaOwner {
        match self.origin() {
            Origin { teacher: true, .. } => QuotaOwner::Teacher,
            Origin { student: Some(student), .. } => QuotaOwner::Student(student),
            Origin { address, .. } => QuotaOwner::Guest(address),
        }
    }

    pub fn set_origin(&self, origin: Origin) {
        self.identity.write().unwrap_or_else(PoisonError::into_inner).origin = origin;
    }

    pub fn mark_as_program(&self) {
        self.identity.write().unwrap_or_else(PoisonError::into_inner).nature = Nature::Program;
    }
}

/// The right to change names, which the hall's register of names holds. A shared [`Player`] can only be read.
#[derive(Debug, Default)]
pub struct NameWriter(());

impl NameWriter {
    pub fn set_name(&mut self, player: &Player, name: Arc<str>) {
        player.identity.write().unwrap_or_else(PoisonError::into_inner).name = name;
    }
}

impl PartialEq for Player {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Writes the name, with the mark that a bot carries wherever it appears.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.name(), if self.is_bot() { " (bot)" } else { "" })
    }
}

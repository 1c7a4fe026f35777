//! Who sent the command that is being carried out.

use crate::{
    game::{ConnectionId, Player, RoomId},
    hall::{Hall, Member, People, actions::scenes},
    protocol::{ErrorCode, Refusal},
    session::{Act, Situation},
};

/// How a connection talks, as far as commands care.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Text,
    /// Text on the live screen, which may be on a projector.
    Screen,
    Json,
    /// JSON that cannot change to another view.
    WebSocket,
}

impl Dialect {
    pub(super) fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Screen)
    }
}

/// The sender of a command, as they were when it began.
pub struct Asker {
    pub connection: ConnectionId,
    pub dialect: Dialect,
    pub room: RoomId,
    pub situation: Situation,
    player: Option<Player>,
}

impl Asker {
    pub fn new(hall: &mut Hall, connection: ConnectionId, dialect: Dialect) -> Self {
        let room = hall.room_of(connection);
        Self {
            connection,
            dialect,
            room: room.id(),
            situation: scenes::situation(&room, connection),
            player: room.people().member_on(connection).map(|member| member.player().clone()),
        }
    }

    /// Refuses what the asker's state, rank or room does not allow.
    pub fn may(&self, act: Act) -> Result<(), Refusal> {
        self.situation.allows(act)
    }

    pub fn player(&self) -> Result<Player, Refusal> {
        self.player.clone().ok_or_else(only_a_wall)
    }

    pub fn member<'a>(&self, people: &'a People) -> Result<&'a Member, Refusal> {
        people.member_on(self.connection).ok_or_else(only_a_wall)
    }
}

fn only_a_wall() -> Refusal {
    ErrorCode::Forbidden.because("A wall only watches.")
}

//! The hall's members, their names and their connections.

pub mod connections;
pub mod members;
pub mod names;

use self::{
    connections::Connections,
    members::{Member, Members},
    names::{Name, Names},
};
use super::{Event, Notice};
use crate::{
    game::{AddressHash, ConnectionId, Nature, Origin, Player, PlayerId, QuotaOwner, RoomId, StudentId},
    protocol::{ErrorCode, Refusal},
    puzzle::Dice,
    text::advised,
};

/// The person or bot that a teacher's command names.
#[derive(Debug, Clone)]
pub enum Named {
    /// A member or a house bot.
    Player(Player),
    /// A student who is not in the hall.
    Student(StudentId),
}

impl Named {
    /// Returns whether this names `player`. Students match by student id, since each visit makes a new player.
    pub fn is(&self, player: &Player) -> bool {
        match (self.student(), self) {
            (None, Self::Player(named)) => named == player,
            (student, _) => player.student() == student,
        }
    }

    pub fn student(&self) -> Option<StudentId> {
        match self {
            Self::Player(player) => player.student(),
            Self::Student(student) => Some(*student),
        }
    }
}

#[derive(Debug, Default)]
pub struct People {
    pub members: Members,
    pub names: Names,
    pub connections: Connections,
}

impl People {
    pub fn member_on(&self, id: ConnectionId) -> Option<&Member> {
        self.members.get(self.connections.member_of(id)?)
    }

    pub fn is_teacher(&self, member: PlayerId) -> bool {
        self.members.connection_of(member).is_some_and(|connection| self.connections.is_teacher(connection))
    }

    pub fn is_student(&self, player: PlayerId) -> bool {
        self.members.get(player).is_some() && !self.is_teacher(player)
    }

    /// Returns the room's members who are connected and past the door, except teachers.
    pub fn students_in(&self, room: RoomId) -> impl Iterator<Item = &Member> {
        self.members.in_room(room).filter(|member| member.is_inside() && !self.is_teacher(member.id()))
    }

    /// Returns the guests from this address, whether they are here, away or outside the door.
    pub fn guests_at(&self, address: AddressHash) -> Vec<PlayerId> {
        let guests =
            self.members.iter().filter(|member| member.player().quota_owner() == QuotaOwner::Guest(address));
        guests.map(Member::id).collect()
    }

    pub fn new_guest(&mut self, address: AddressHash, dice: &mut Dice) -> Player {
        let name = self.names.generate_name(dice);
        self.names.create_player(&name, Nature::Person, Origin { address, ..Origin::default() })
    }

    pub fn check_name_is_free(&self, asker: &Named, name: &Name) -> Result<(), Refusal> {
        let is_a_students = match asker.student() {
            Some(own) => self.names.reserved_for(name).any(|student| student != own),
            None => self.names.could_pass_for_a_student(name),
        };
        if is_a_students {
            return ErrorCode::NameTaken
                .refuse(advised("That name is a student's.", "If it is yours, type login and your code."));
        }
        let is_asker = |holder: &Player| matches!(asker, Named::Player(asker) if asker == holder);
        let yields = |holder: &Player| self.members.get(holder.id).is_some_and(Member::yields_name);
        let Some(rival) = self.names.holders(name).find(|holder| !is_asker(holder) && !yields(holder)) else {
            return Ok(());
        };
        ErrorCode::NameTaken.refuse(if self.members.is_away(rival.id) {
            advised(
                "That name is kept for someone who lost their connection.",
                "If that was you, type resume and your token.",
            )
        } else {
            "That name, or one that looks like it, is taken.".into()
        })
    }

    pub fn free_name(&mut self, name: &Name) {
        for holder in self.names.holders(name).cloned().collect::<Vec<_>>() {
            self.names.release(&holder);
        }
    }

    /// Sends an event to a member. A member who is away misses it.
    pub fn tell(&mut self, member: PlayerId, event: Event) {
        if let Some(connection) = self.members.connection_of(member) {
            self.connections.tell(connection, event);
        }
    }

    pub fn notify(&mut self, member: PlayerId, notice: Notice) {
        self.tell(member, Event::Notice(notice));
    }

    /// Tells a member something that they must not miss. One who is away gets the last such notice on coming back.
    pub fn notify_now_or_on_return(&mut self, member: PlayerId, notice: Notice) {
        match self.members.connection_of(member) {
            Some(connection) => self.connections.tell(connection, Event::Notice(notice)),
            None => self.members.keep_notice(member, notice),
        }
    }

    pub fn room_of(&self, id: ConnectionId) -> RoomId {
        self.connections.get(id).map_or(RoomId::MAIN, |connection| connection.room())
    }
}

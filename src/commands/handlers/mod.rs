//! The commands, by topic. A handler checks first and changes things last.

mod assignment_list;
mod assignments;
mod desk;
mod desk_people;
mod desk_races;
mod finding;
mod general;
mod logging_in;
mod play;
mod racing;
mod records;
mod rooms;
mod starting;
mod teacher;
mod watching;

use super::{Body, Dialect, Outcome, secrets};
use crate::{
    course::Course,
    game::{ConnectionId, Player, RoomId},
    hall::{Act, Cost, Hall, Link, Member, People, Room, RoomState, RoomView, Scene, Situation},
    protocol::{ErrorCode, Refusal},
    text::advised,
};

type Handled = Result<Outcome, Refusal>;

/// One command of one connection.
pub struct Turn<'a> {
    pub hall: &'a mut Hall,
    connection: ConnectionId,
    dialect: Dialect,
    room: RoomId,
    /// As it was when the command began.
    situation: Situation,
}

impl<'a> Turn<'a> {
    pub fn new(hall: &'a mut Hall, link: &Link, dialect: Dialect) -> Self {
        Self {
            situation: hall.situation(link.id),
            room: hall.people().room_of(link.id),
            hall,
            connection: link.id,
            dialect,
        }
    }

    pub fn admits(&self, command: &str, teachers_only: bool) -> Result<(), Refusal> {
        self.situation.admits(command, teachers_only)
    }

    pub fn note_spoken(&mut self) {
        self.hall.note_spoken(self.connection, self.situation.activity);
    }

    fn course(&self) -> &Course {
        self.hall.course()
    }

    fn people(&self) -> &People {
        self.hall.people()
    }

    /// The asker's room: for its verbs, its parts, and the questions that need several parts.
    fn room(&mut self) -> Room<'_> {
        self.hall.room(self.room)
    }

    fn here(&self) -> &RoomState {
        self.hall.rooms().get(self.room)
    }

    fn view(&self) -> RoomView<'_> {
        self.hall.view(self.room)
    }

    fn may(&self, act: Act) -> Result<(), Refusal> {
        self.situation.allows(act)
    }

    fn member(&self) -> Result<&Member, Refusal> {
        self.people()
            .member_on(self.connection)
            .ok_or_else(|| ErrorCode::Forbidden.because("A wall only watches."))
    }

    fn me(&self) -> Result<Player, Refusal> {
        self.member().map(|member| member.player().clone())
    }

    fn charge(&mut self, cost: Cost) -> Result<(), Refusal> {
        self.hall.charge(self.connection, cost)
    }

    /// For what others will be shown.
    fn check_no_secret(&self, typed: &str) -> Result<(), Refusal> {
        let member = self.member()?;
        let student = member.player().student().and_then(|student| self.course().roster.get(student));
        let mut own = vec![member.token().to_string()];
        own.extend(student.map(|student| student.code.to_string()));
        if self.situation.is_teacher() {
            own.extend(self.hall.settings().teacher_key.clone());
        }
        if secrets::has_secret(typed, &own) {
            let refusal = "That looks like a code, a token or a key, so nobody was shown it.";
            return ErrorCode::BadArgument.refuse(advised(refusal, "To use a code, type login before it."));
        }
        Ok(())
    }

    /// After a verb that may have taken the asker elsewhere.
    fn follow(&mut self) {
        self.room = self.people().room_of(self.connection);
    }

    fn scene(&mut self) -> Box<Scene> {
        Box::new(self.hall.newest_scene(self.connection))
    }

    pub fn look(&mut self) -> Body {
        self.room().count_watchers();
        Body::Scene(self.scene())
    }
}

//! The commands, by topic. A handler checks first and changes things last.

mod assignments;
mod general;
mod logging_in;
mod play;
mod racing;
mod records;
mod starting;
mod teacher;
mod watching;

use super::{Body, Dialect, Outcome};
use crate::{
    course::Course,
    game::{ConnectionId, Player, RoomId},
    hall::{Act, Cost, Hall, Link, Member, People, Room, RoomState, RoomView, Scene, Situation},
    protocol::{ErrorCode, Refusal},
    text,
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

    /// The member or house bot of that name.
    fn find(&self, typed: &str) -> Result<Player, Refusal> {
        self.people().names.find(typed).ok_or_else(|| {
            if self.people().names.find_student(typed).is_some() {
                return ErrorCode::NotFound.because(format!("{} is not here.", text::quote(typed)));
            }
            let here = self.people().members.in_room(self.room).filter(|member| member.is_inside());
            let some_names: Vec<_> = here.take(500).map(|member| member.player().name()).collect();
            let near = text::suggestion(&text::fold(typed), some_names.iter().map(|name| &**name));
            ErrorCode::NotFound.because(advised(
                format!("Nobody here is called {}.{near}", text::quote(typed)),
                "Type who for a list.",
            ))
        })
    }

    fn charge(&mut self, cost: Cost) -> Result<(), Refusal> {
        self.hall.charge(self.connection, cost)
    }

    fn scene(&mut self) -> Box<Scene> {
        Box::new(self.hall.newest_scene(self.connection))
    }

    pub fn look(&mut self) -> Body {
        self.room().count_watchers();
        Body::Scene(self.scene())
    }
}

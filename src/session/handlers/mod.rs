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
    game::{ConnectionId, Player},
    hall::{Act, Cost, Hall, Link, Member, Refusal, Scene, Situation},
    protocol::ErrorCode,
    text,
};

type Handled = Result<Outcome, Refusal>;

/// One command of one connection.
pub struct Turn<'a> {
    pub hall: &'a mut Hall,
    connection: ConnectionId,
    dialect: Dialect,
    /// As it was when the command began.
    situation: Situation,
}

impl<'a> Turn<'a> {
    pub fn new(hall: &'a mut Hall, link: &Link, dialect: Dialect) -> Self {
        Self { situation: hall.situation(link.id), hall, connection: link.id, dialect }
    }

    pub fn admits(&self, command: &str, teachers_only: bool) -> Result<(), Refusal> {
        self.situation.admits(command, teachers_only)
    }

    pub fn note_spoken(&mut self) {
        self.hall.note_spoken(self.connection, self.situation.activity);
    }

    fn may(&self, act: Act) -> Result<(), Refusal> {
        self.situation.allows(act)
    }

    fn member(&self) -> Result<&Member, Refusal> {
        self.hall
            .member_on(self.connection)
            .ok_or_else(|| ErrorCode::Forbidden.because("A wall only watches."))
    }

    fn me(&self) -> Result<Player, Refusal> {
        self.member().map(|member| member.player().clone())
    }

    /// The member or house bot of that name.
    fn find(&self, typed: &str) -> Result<Player, Refusal> {
        self.hall.names().find(typed).ok_or_else(|| {
            if self.hall.names().find_student(typed).is_some() {
                return ErrorCode::NotFound.because(format!("{} is not here.", text::quote(typed)));
            }
            let here = self.hall.members().iter().filter(|member| member.is_inside());
            let some_names: Vec<_> = here.take(500).map(|member| member.player().name()).collect();
            let near = text::suggestion(&text::fold(typed), some_names.iter().map(|name| &**name));
            ErrorCode::NotFound
                .because(format!("Nobody here is called {}.{near} Type who for a list.", text::quote(typed)))
        })
    }

    fn charge(&mut self, cost: Cost) -> Result<(), Refusal> {
        self.hall.charge(self.connection, cost)
    }

    fn scene(&mut self) -> Box<Scene> {
        Box::new(self.hall.newest_scene(self.connection))
    }

    pub fn look(&mut self) -> Body {
        self.hall.count_watchers();
        Body::Scene(self.scene())
    }
}

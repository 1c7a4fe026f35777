//! Whom the desk means. It names people by number, since a name can change while a dialog is open.

use super::{Handled, Turn, finding::Subject};
use crate::{
    commands::free_word,
    game::{PlayerId, StudentId},
    hall::{Named, Projection, Target},
    protocol::{ErrorCode, Refusal, desk::Who},
    text,
};

impl Turn<'_> {
    pub(super) fn person(&self, who: Who) -> Result<Subject, Refusal> {
        let members = &self.people().members;
        let named = match who {
            Who::Student(number) => {
                self.course().roster.get(StudentId(number)).map(|student| self.named_student(student))
            }
            Who::Guest(number) => {
                let on_record = self.course().assignments.iter().flat_map(|assignment| assignment.guests());
                let member = members.get(PlayerId(number)).map(|member| member.player());
                let guest =
                    member.or_else(|| self.hall.on_show().chain(on_record).find(|it| it.id.0 == number));
                guest.cloned().map(Named::Player)
            }
        };
        self.as_subject(named.ok_or(ErrorCode::NotFound.because("That person has left the hall."))?)
    }

    pub(super) fn show_person(&mut self, who: Who) -> Handled {
        let Subject { named, name } = self.person(who)?;
        match named {
            Named::Player(player) if self.view().exists(Target::Player(player.id)) => {
                self.show_on_wall(Projection::Player(player))
            }
            Named::Player(_) | Named::Student(_) => {
                ErrorCode::NotFound.refuse(format!("{name} is not in this room."))
            }
        }
    }

    pub(super) fn rename_person(&mut self, who: Who, name: &str) -> Handled {
        self.rename(self.person(who)?, free_word(&text::clean(name))?)
    }
}

//! Whom a name stands for.

use std::sync::Arc;

use super::Turn;
use crate::{
    course::Student,
    game::Player,
    hall::{Named, Target},
    protocol::{ErrorCode, Refusal},
    text::{self, advised},
};

const NAMESAKES_SHOWN: usize = 5;

/// Whom a teacher's command is about. It is no other teacher.
pub struct Subject {
    pub named: Named,
    pub name: Arc<str>,
}

impl Turn<'_> {
    /// The student who has this name in the hall. A teacher may also give the id, or leave out accents.
    pub(super) fn find_student(&self, typed: &str) -> Result<Option<&Student>, Refusal> {
        let roster = &self.course().roster;
        let by_name = self.people().names.find_student(typed).and_then(|student| roster.get(student));
        // With a space it is a name from the class list, which two students may share.
        let is_exact = self.people().names.find(typed).is_some_and(|player| player.student().is_none())
            || (by_name.is_some() && !typed.contains(' '));
        if is_exact || !self.situation.is_teacher() {
            return Ok(by_name);
        }
        match &roster.matching(typed)[..] {
            [] => Ok(by_name),
            [student] => Ok(Some(student)),
            several => {
                let describe = |student: &&Student| match &*student.id {
                    "" => student.player.to_string(),
                    id => format!("{} ({id})", student.player),
                };
                let names: Vec<String> = several.iter().take(NAMESAKES_SHOWN).map(describe).collect();
                ErrorCode::BadArgument.refuse(format!(
                    "More than one student has that name. Write one of these: {}.",
                    names.join(", ")
                ))
            }
        }
    }

    pub(super) fn named_student(&self, student: &Student) -> Named {
        match self.people().members.of_student(student.number) {
            Some(member) => Named::Player(member.player().clone()),
            None => Named::Student(student.number),
        }
    }

    /// A member, a house bot or an absent student, in any room.
    fn find_anywhere(&self, typed: &str) -> Result<Named, Refusal> {
        if let Some(student) = self.find_student(typed)? {
            return Ok(self.named_student(student));
        }
        if let Some(player) = self.people().names.find(typed) {
            return Ok(Named::Player(player));
        }
        let here = self.people().members.in_room(self.room).filter(|member| member.is_inside());
        let some_names: Vec<_> = here.take(500).map(|member| member.player().name()).collect();
        let near = text::suggestion(&text::fold(typed), some_names.iter().map(|name| &**name));
        ErrorCode::NotFound.refuse(advised(
            format!("Nobody here is called {}.{near}", text::quote(typed)),
            "Type who for a list.",
        ))
    }

    /// A member or a house bot in the asker's room.
    pub(super) fn find(&self, typed: &str) -> Result<Player, Refusal> {
        match self.find_anywhere(typed)? {
            Named::Player(player) if self.view().exists(Target::Player(player.id)) => Ok(player),
            Named::Player(_) => {
                ErrorCode::NotFound.refuse(format!("{} is in another room.", text::quote(typed)))
            }
            Named::Student(_) => ErrorCode::NotFound.refuse(format!("{} is not here.", text::quote(typed))),
        }
    }

    pub fn subject(&self, typed: &str) -> Result<Subject, Refusal> {
        self.as_subject(self.find_anywhere(typed)?)
    }

    pub(super) fn as_subject(&self, named: Named) -> Result<Subject, Refusal> {
        let name = match &named {
            Named::Player(player) if self.people().is_teacher(player.id) && *player != self.me()? => {
                return ErrorCode::Forbidden.refuse(format!("{player} is a teacher too."));
            }
            Named::Player(player) => player.name(),
            Named::Student(student) => {
                self.course().roster.get(*student).map(|it| it.player.clone()).unwrap_or_default()
            }
        };
        Ok(Subject { named, name })
    }

    /// The same as [`Self::subject`], or a guest who is left only in an assignment's records or on a podium.
    pub fn subject_on_record(&self, typed: &str) -> Result<Subject, Refusal> {
        match self.subject(typed) {
            Err(refusal) if refusal.code == ErrorCode::NotFound => {
                let wanted = text::fold(typed).replace(' ', "-");
                let shown = || self.hall.on_show().find(|player| text::fold(&player.name()) == wanted);
                let guest = self.course().assignments.guest_called(typed).or_else(shown).ok_or(refusal)?;
                Ok(Subject { named: Named::Player(guest.clone()), name: guest.name() })
            }
            found => found,
        }
    }
}

//! The term's assignments: listing, opening, titling and deleting them, and playing one by its title.

use std::sync::Arc;

use super::{Handled, Turn, assignments::TITLES_SHOWN};
use crate::{
    commands::{Body, ListedAssignment, Reply, assigning::AssignmentChange},
    course::{Assignment, AssignmentId},
    hall::{Irreversible, StartRequest},
    protocol::{ErrorCode, Refusal},
    text::{self, advised},
};

impl Turn<'_> {
    pub fn list_assignments(&self) -> Handled {
        let person = self.me()?.person();
        let is_teacher = self.situation.is_teacher();
        let mut listed = Vec::new();
        for assignment in self.course().assignments.iter().filter(|it| is_teacher || it.plan().is_open) {
            if let Some(task) = assignment.task_for(Some(person)) {
                let takers = if is_teacher { Some(assignment.records().count()) } else { None };
                listed.push(ListedAssignment { plan: assignment.plan().clone(), task, takers });
            }
        }
        Ok(Body::Assignments(listed).into())
    }

    /// By its title, or as `assignment 3`.
    pub(super) fn assignment_called(&self, typed: &str) -> Option<&Assignment> {
        let all = &self.course().assignments;
        let numbered = || all.get(AssignmentId(text::fold(typed).strip_prefix("assignment ")?.parse().ok()?));
        all.titled(typed).or_else(numbered)
    }

    pub fn play_titled(&mut self, title: &str, not_a_puzzle: Refusal) -> Handled {
        if let Some(id) = self.assignment_called(title).map(Assignment::id) {
            return self.start(StartRequest::Assigned(Some(id)));
        }
        let playable = self.course().assignments.playable(self.here().assigned());
        let names: Vec<Arc<str>> = playable.take(TITLES_SHOWN).map(Assignment::name).collect();
        if names.is_empty() {
            return Err(not_a_puzzle);
        }
        let titles = format!("The assignments that you can play are: {}.", names.join("; "));
        not_a_puzzle.code.refuse(not_a_puzzle.message.and(titles))
    }

    pub fn change_assignment(&mut self, which: &str, change: AssignmentChange) -> Handled {
        self.admits("assignments to change one", true)?;
        let found = match text::fold(which).trim_start_matches('#').parse() {
            Ok(number) => self.course().assignments.get(AssignmentId(number)),
            Err(_) => self.assignment_called(which),
        };
        let Some(assignment) = found else {
            let unknown = format!("There is no assignment {}.", text::quote(which));
            return ErrorCode::NotFound.refuse(advised(unknown, "Type assignments for a list."));
        };
        let id = assignment.id();
        let (name, records) = name_and_records(assignment);
        if matches!(change, AssignmentChange::Delete)
            && !self.hall.confirms(self.connection, Irreversible::Delete(id))
        {
            let warning = format!(
                "{name} has {records}, which would leave the report for good. To delete it, send this again."
            );
            return Ok(Reply::note(warning).into());
        }
        self.apply_to(id, change)
    }

    pub(super) fn apply_to(&mut self, id: AssignmentId, change: AssignmentChange) -> Handled {
        let (name, records) = self.course().assignments.get(id).map(name_and_records).unwrap_or_default();
        let note = match change {
            AssignmentChange::Open(true) => {
                self.hall.set_assignment_open(id, true);
                advised(
                    format!("{name} is open, at any time and in any room."),
                    format!("Students type: play {name}"),
                )
            }
            AssignmentChange::Open(false) => {
                self.hall.set_assignment_open(id, false);
                format!("{name} is closed. It can be played only where it is assigned.").into()
            }
            AssignmentChange::Title(title) => {
                self.check_no_secret(&title)?;
                self.hall.set_title(id, title.clone())?;
                format!("{name} is now called {title}.").into()
            }
            AssignmentChange::Delete => {
                self.hall.delete_assignment(id);
                self.hall.log(|| format!("the teacher deleted assignment {}", id.0));
                format!("Deleted {name}, with {records}.").into()
            }
        };
        Ok(Reply::note(note).into())
    }
}

fn name_and_records(assignment: &Assignment) -> (Arc<str>, String) {
    (assignment.name(), text::count(assignment.records().count() as u64, "record"))
}

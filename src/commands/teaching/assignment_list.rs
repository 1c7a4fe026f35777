//! Opening, closing, titling and deleting the term's assignments.

use std::sync::Arc;

use crate::{
    commands::{Asker, Handled, Reply, assigned, assigning::AssignmentChange, secrets},
    course::{Assignment, AssignmentId},
    hall::{Hall, Irreversible, assigning, moderation},
    protocol::ErrorCode,
    text::{self, advised},
};

pub fn change_assignment(hall: &mut Hall, asker: &Asker, which: &str, change: AssignmentChange) -> Handled {
    asker.situation.admits("assignments to change one", true)?;
    let found = match text::fold(which).trim_start_matches('#').parse() {
        Ok(number) => hall.course().assignments.get(AssignmentId(number)),
        Err(_) => assigned::assignment_called(hall.course(), which),
    };
    let Some(assignment) = found else {
        let unknown = format!("There is no assignment {}.", text::quote(which));
        return ErrorCode::NotFound.refuse(advised(unknown, "Type assignments for a list."));
    };
    let id = assignment.id();
    let (name, records) = name_and_records(assignment);
    if matches!(change, AssignmentChange::Delete)
        && !moderation::confirms(hall, asker.connection, Irreversible::Delete(id))
    {
        let warning = format!(
            "{name} has {records}, which would leave the report for good. To delete it, send this again."
        );
        return Ok(Reply::note(warning).into());
    }
    apply_change(hall, asker, id, change)
}

pub fn apply_change(hall: &mut Hall, asker: &Asker, id: AssignmentId, change: AssignmentChange) -> Handled {
    let (name, records) = hall.course().assignments.get(id).map(name_and_records).unwrap_or_default();
    let note = match change {
        AssignmentChange::Open(true) => {
            assigning::set_assignment_open(hall, id, true);
            advised(
                format!("{name} is open, at any time and in any room."),
                format!("Students type: play {name}"),
            )
        }
        AssignmentChange::Open(false) => {
            assigning::set_assignment_open(hall, id, false);
            format!("{name} is closed. It can be played only where it is assigned.").into()
        }
        AssignmentChange::Title(title) => {
            secrets::check_no_secret(&hall.room(asker.room), asker, &title)?;
            assigning::set_title(hall, id, title.clone())?;
            format!("{name} is now called {title}.").into()
        }
        AssignmentChange::Delete => {
            assigning::delete_assignment(hall, id);
            hall.log(|| format!("the teacher deleted assignment {}", id.0));
            format!("Deleted {name}, with {records}.").into()
        }
    };
    Ok(Reply::note(note).into())
}

fn name_and_records(assignment: &Assignment) -> (Arc<str>, String) {
    (assignment.name(), text::count(assignment.records().count() as u64, "record"))
}

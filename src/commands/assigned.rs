//! Lists the assignments, and finds the one that a command means.

use std::sync::Arc;

use super::{Asker, Body, Handled, ListedAssignment};
use crate::{
    course::{Assignment, AssignmentId, Course},
    hall::{RoomState, StartRequest},
    protocol::{ErrorCode, Refusal},
    text::{self, Wording, advised},
};

const TITLES_SHOWN: usize = 10;

pub fn list_assignments(course: &Course, asker: &Asker) -> Handled {
    let person = asker.player()?.person();
    let is_teacher = asker.situation.is_teacher();
    let mut listed = Vec::new();
    for assignment in course.assignments.iter().filter(|it| is_teacher || it.plan().is_open) {
        if let Some(task) = assignment.task_for(Some(person)) {
            let takers = if is_teacher { Some(assignment.records().count()) } else { None };
            listed.push(ListedAssignment { plan: assignment.plan().clone(), task, takers });
        }
    }
    Ok(Body::Assignments(listed).into())
}

/// Finds the assignment that a request deals from, if the asker may play it.
pub fn assignment_for<'a>(
    state: &'a RoomState,
    course: &'a Course,
    asker: &Asker,
    what: &StartRequest,
) -> Result<&'a Assignment, Refusal> {
    let StartRequest::Assigned(Some(id)) = *what else { return current_assignment(state, course) };
    let assignment = course
        .assignments
        .get(id)
        .ok_or_else(|| ErrorCode::NotFound.because("That assignment has been deleted."))?;
    if assignment.plan().is_open || state.assigned() == Some(id) || asker.situation.is_teacher() {
        return Ok(assignment);
    }
    ErrorCode::Forbidden.refuse(advised(
        format!("{} is not open.", assignment.name()),
        "Type assignments for those that are.",
    ))
}

pub fn current_assignment<'a>(state: &'a RoomState, course: &'a Course) -> Result<&'a Assignment, Refusal> {
    let nothing =
        || ErrorCode::NotNow.because(advised("Nothing is assigned.", "Type assign and a puzzle first."));
    state.assignment(course).ok_or_else(nothing)
}

/// Finds an assignment by its title, or by a number as in `assignment 3`.
pub fn assignment_called<'a>(course: &'a Course, typed: &str) -> Option<&'a Assignment> {
    let all = &course.assignments;
    let numbered = || all.get(AssignmentId(text::fold(typed).strip_prefix("assignment ")?.parse().ok()?));
    all.titled(typed).or_else(numbered)
}

pub fn find_assignment<'a>(course: &'a Course, title: &str) -> Result<&'a Assignment, Refusal> {
    let unknown = || format!("No assignment is called {}.", text::quote(title));
    assignment_called(course, title)
        .ok_or_else(|| ErrorCode::NotFound.because(Wording::from(unknown()).and(known_titles(course))))
}

pub fn known_titles(course: &Course) -> String {
    let titles: Vec<Arc<str>> =
        course.assignments.iter().rev().filter_map(|it| it.plan().title.clone()).collect();
    if titles.is_empty() {
        String::new()
    } else {
        format!("The latest titles are: {}.", some_titles(&titles))
    }
}

pub fn some_titles(titles: &[Arc<str>]) -> String {
    let shown = &titles[..titles.len().min(TITLES_SHOWN)];
    text::with_more(shown.join("; "), titles.len() - shown.len())
}

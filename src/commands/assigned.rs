//! Finding an assignment, and playing its boards.

use std::sync::Arc;

use super::{Asker, Body, Handled, ListedAssignment, job::Purpose, starting};
use crate::{
    course::{Assignment, AssignmentId, Course, NextBoard, Slot},
    hall::{Hall, RoomState, StartRequest, actions},
    protocol::{ErrorCode, Refusal},
    puzzle::Deal,
    text::{self, Wording, advised},
};

/// A board of one's own is dealt again this often if somebody has it. A small puzzle has too few for everyone.
const MAX_REDEALS: u32 = 8;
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

pub fn play_titled(hall: &mut Hall, asker: &Asker, title: &str, not_a_puzzle: Refusal) -> Handled {
    if let Some(id) = assignment_called(hall.course(), title).map(Assignment::id) {
        return starting::start(hall, asker, StartRequest::Assigned(Some(id)));
    }
    let playable = hall.course().assignments.playable(hall.rooms().get(asker.room).assigned());
    let names: Vec<Arc<str>> = playable.take(TITLES_SHOWN).map(Assignment::name).collect();
    if names.is_empty() {
        return Err(not_a_puzzle);
    }
    let titles = format!("The assignments that you can play are: {}.", names.join("; "));
    not_a_puzzle.code.refuse(not_a_puzzle.message.and(titles))
}

/// Starts something on the asker's next assigned board, which may first have to be dealt.
pub fn start_assigned(hall: &mut Hall, asker: &Asker, what: StartRequest, tries: u32) -> Handled {
    let assignment = assignment_for(hall.rooms().get(asker.room), hall.course(), asker, &what)?;
    let person = asker.player()?.person();
    let mut finished = None;
    if assignment.record(person).is_some_and(|record| assignment.is_finished(record)) {
        finished = Some(format!("You have finished {}, so this is one more try.", assignment.name()).into());
    }
    match assignment.next_board(person) {
        Some(NextBoard::Ready(deal)) => Ok(starting::begin(hall, asker, what, deal)?.after(finished)),
        Some(NextBoard::ToDeal(slot, request)) => {
            Ok(starting::deal_job(&mut hall.room(asker.room), request, Purpose::Own(what, slot, tries)))
        }
        None => ErrorCode::NotNow.refuse("The assignment has no boards."),
    }
}

pub fn take_own_board(
    hall: &mut Hall,
    asker: &Asker,
    what: StartRequest,
    slot: Slot,
    tries: u32,
    deal: Deal,
) -> Handled {
    if tries >= MAX_REDEALS
        || !assignment_for(hall.rooms().get(asker.room), hall.course(), asker, &what)?
            .is_anyones_own(&deal.board)
    {
        let me = asker.player()?;
        actions::playing::give_own_board(&mut hall.room(asker.room), slot, &me, deal);
    }
    start_assigned(hall, asker, what, tries + 1)
}

/// The assignment that a request deals from, if the asker may play it.
fn assignment_for<'a>(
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

/// By its title, or as `assignment 3`.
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
    let titles = course.assignments.iter().rev().filter_map(|stored| stored.plan().title.as_deref());
    let titles: Vec<&str> = titles.take(TITLES_SHOWN).collect();
    if titles.is_empty() { String::new() } else { format!("The latest titles are: {}.", titles.join("; ")) }
}

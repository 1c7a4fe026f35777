//! Setting an assignment, dealing its boards, and seeing how the class is doing.

use crate::{
    commands::{
        self, Asker, Body, ClassProgress, Handled, Reply, assigned,
        assigning::{Assign, Draft},
        dealing,
        job::Purpose,
        reply::MAX_CLASS_LISTED,
        secrets,
    },
    course::{AssignmentId, Course, Plan},
    game::shares,
    hall::{Hall, Progress, Room, assigning},
    protocol::{ErrorCode, Refusal},
    puzzle::{Deal, Level},
    text::advised,
};

/// Students' own boards must all have one par, so they get this par where a random deal would have no proven one.
const LARGE_PAR: u32 = 30;

pub fn assign(hall: &mut Hall, asker: &Asker, assign: Assign) -> Handled {
    let draft = match assign {
        Assign::Off => {
            assigning::assign(hall, asker.room, None);
            return Ok(Reply::note("Nothing is assigned now.").into());
        }
        Assign::Stored(title, not_a_puzzle) => {
            let neither = || {
                ErrorCode::BadArgument
                    .because(not_a_puzzle.message.and(assigned::known_titles(hall.course())))
            };
            return assign_stored(
                hall,
                asker,
                assigned::assignment_called(hall.course(), &title).ok_or_else(neither)?.id(),
            );
        }
        Assign::New(draft) => draft,
    };
    secrets::check_no_secret(&hall.room(asker.room), asker, draft.title.as_deref().unwrap_or(""))?;
    match find_stored_draft(hall.course(), &draft)? {
        Some(stored) => assign_stored(hall, asker, stored),
        None => deal_draft(hall, asker, draft),
    }
}

/// The assignment that has this draft's title, which must then have its words too.
fn find_stored_draft(course: &Course, draft: &Draft) -> Result<Option<AssignmentId>, Refusal> {
    let Some(title) = &draft.title else { return Ok(None) };
    let Some(stored) = course.assignments.titled(title) else { return Ok(None) };
    let plan = stored.plan();
    if plan.each == draft.each
        && commands::assigning::draft(&plan.words).is_ok_and(|its| its.requests == draft.requests)
    {
        return Ok(Some(stored.id()));
    }
    let each = if plan.each { " each" } else { "" };
    ErrorCode::BadArgument.refuse(advised(
        format!("That title stands for {}{each}.", plan.words),
        format!("To set that same assignment here, type: assign {title}"),
    ))
}

pub fn add_to_draft(hall: &mut Hall, asker: &Asker, mut draft: Draft, deal: Deal) -> Handled {
    let is_by_chance = draft
        .requests
        .get(draft.dealt.len())
        .is_some_and(|request| request.seed.is_none() && request.board.is_none());
    if is_by_chance && dealing::should_deal_again(&deal, &draft.dealt, draft.redeals) {
        draft.redeals += 1;
        return deal_draft(hall, asker, draft);
    }
    let can_be_matched = deal.par.is_some_and(|par| (1..=deal.board.highest_par()).contains(&par));
    if !draft.each || can_be_matched {
        draft.dealt.push(deal);
        draft.redeals = 0;
        return deal_draft(hall, asker, draft);
    }
    let mut request = draft.requests[draft.dealt.len()].clone();
    if request.board.is_some() || request.any {
        let reason = "With each, every board needs a par that others can be dealt";
        return ErrorCode::BadArgument
            .refuse(format!("{reason}, and {} has none. Name one, as in: par 12", deal.board));
    }
    request.level = Some(Level::Par(LARGE_PAR.min(request.goal().highest_par())));
    Ok(dealing::deal_job(&mut hall.room(asker.room), request, Purpose::Assign(Box::new(draft))))
}

fn deal_draft(hall: &mut Hall, asker: &Asker, draft: Draft) -> Handled {
    if let Some(request) = draft.requests.get(draft.dealt.len()).cloned() {
        return Ok(dealing::deal_job(&mut hall.room(asker.room), request, Purpose::Assign(Box::new(draft))));
    }
    // Another teacher may have taken the title meanwhile.
    find_stored_draft(hall.course(), &draft)?;
    let plan = Plan {
        title: draft.title,
        words: draft.words,
        boards: draft.dealt,
        each: draft.each,
        is_open: false,
    };
    let id = assigning::add_assignment(hall, plan)?;
    assign_stored(hall, asker, id)
}

pub fn assign_stored(hall: &mut Hall, asker: &Asker, id: AssignmentId) -> Handled {
    assigning::assign(hall, asker.room, Some(id));
    let plan = assigned::current_assignment(hall.rooms().get(asker.room), hall.course())?.plan();
    let describe = |deal: &Deal| {
        let board = match deal.board {
            board if !plan.each => board.to_string(),
            board if board.has_usual_goal() => board.shape().to_string(),
            board => format!("{} goal {}", board.shape(), board.goal_word()),
        };
        match (deal.par, deal.board.is_solvable()) {
            (Some(par), _) => format!("{board}, par {par}"),
            (None, true) => board,
            (None, false) => format!("{board}, a dead end"),
        }
    };
    let title = plan.title.as_ref().map(|title| format!("{title}: ")).unwrap_or_default();
    let boards = plan.boards.iter().map(describe).collect::<Vec<_>>().join("; ");
    let each = if plan.each { " Everyone gets their own." } else { "" };
    Ok(Reply::note(advised(
        format!("Assigned {title}{boards}.{each}"),
        "Students type play; you type progress.",
    ))
    .into())
}

pub fn progress(room: &Room, title: Option<&str>) -> Handled {
    let assignment = match title {
        Some(title) => assigned::find_assignment(room.course(), title)?,
        None => assigned::current_assignment(room.state(), room.course())?,
    };
    let mut listed = room.class().progress(Some(assignment));
    let (counts, total) = (Progress::counts(&listed), listed.len());
    shares::fit(&mut listed, MAX_CLASS_LISTED, |entry| (entry.quota_owner, entry.claim_to_be_listed()));
    Ok(Body::Progress(Box::new(ClassProgress { plan: assignment.plan().clone(), listed, counts, total }))
        .into())
}

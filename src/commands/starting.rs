//! Starts a game, a bot or a race: check, deal outside the lock, check again, and begin.

use std::sync::Arc;

use super::{Asker, Body, Handled, assigned, bots, dealing, duels, job::Purpose, playing, racing, watching};
use crate::{
    course::{Assignment, NextBoard, Slot},
    hall::{Cost, Hall, StartRequest, actions},
    protocol::{ErrorCode, Refusal},
    puzzle::{Deal, Shape},
    session::{Act, Activity, Phase},
};

/// A board of one's own is dealt again this often if somebody has it. A small puzzle has too few for everyone.
const MAX_REDEALS: u32 = 8;

fn check_may_start(asker: &Asker, what: &StartRequest) -> Result<(), Refusal> {
    let (act, bots) = match what {
        StartRequest::Play(_) | StartRequest::Assigned(_) => (Act::Play, Vec::new()),
        StartRequest::Bot(strategy, ..) => (Act::Bot, vec![*strategy]),
        StartRequest::Compare(bots, ..) => (Act::Bot, bots.clone()),
        StartRequest::Race(rules, _) if rules.private => (Act::Versus, rules.strategies()),
        StartRequest::Race(rules, _) => (Act::Race, rules.strategies()),
        StartRequest::Duel(_) => (Act::Challenge, Vec::new()),
    };
    asker.may(act)?;
    asker.situation.allows_bots(&bots)
}

pub fn start(hall: &mut Hall, asker: &Asker, what: StartRequest) -> Handled {
    check_may_start(asker, &what)?;
    let (cost, request) = match &what {
        StartRequest::Play(request) => (Cost::Game, request.clone()),
        StartRequest::Assigned(_) => (Cost::Game, Shape::LIGHTS.into()),
        StartRequest::Bot(.., request) => (Cost::Bot, request.clone()),
        StartRequest::Compare(.., request) => (Cost::Race, request.clone()),
        StartRequest::Race(rules, _) => (Cost::Race, rules.request.clone()),
        StartRequest::Duel(request) => {
            duels::check_may_challenge(&hall.room(asker.room), asker, request)?;
            (Cost::Challenge, request.puzzle_or_default())
        }
    };
    hall.room(asker.room).charge(asker.connection, cost)?;
    let is_assigned = match what {
        StartRequest::Assigned(named) => named.or(hall.rooms().get(asker.room).assigned()).is_some(),
        _ => hall.settings().is_grading && hall.rooms().get(asker.room).assigned().is_some(),
    };
    if is_assigned {
        return start_assigned(hall, asker, what, 0);
    }
    let is_contest = matches!(&what, StartRequest::Race(rules, _) if rules.rounds > 1);
    Ok(dealing::deal_job(
        &mut hall.room(asker.room),
        request,
        if is_contest { Purpose::Round(what, Vec::new(), 0) } else { Purpose::Start(what) },
    ))
}

pub fn again(hall: &mut Hall, asker: &Asker) -> Handled {
    let Some(what) = asker.member(hall.people())?.again().cloned() else {
        return asker.may(Act::Again).map(|()| Body::Nothing.into());
    };
    if let StartRequest::Race(rules, Some(last)) = &what
        && !rules.private
    {
        if asker.situation.activity == Activity::Racing(*last, None) {
            return racing::join(&mut hall.room(asker.room), asker, Some(*last));
        }
        if let Some(rematch) = racing::rematch_to_join(hall.rooms().get(asker.room), rules, *last) {
            return racing::join(&mut hall.room(asker.room), asker, Some(rematch));
        }
        if racing::find_race(hall.rooms().get(asker.room), *last)
            .is_ok_and(|race| race.phase() == Phase::Running)
        {
            return ErrorCode::NotNow.refuse("The race is still on. A rematch can follow when it has ended.");
        }
    }
    start(hall, asker, what)
}

pub fn begin(hall: &mut Hall, asker: &Asker, what: StartRequest, deal: Deal) -> Handled {
    check_may_start(asker, &what)?;
    let given_up = watching::giving_up_notice(hall.rooms().get(asker.room), asker);
    let outcome = match &what {
        StartRequest::Play(_) => playing::begin_game(&mut hall.room(asker.room), asker, deal, None)?,
        StartRequest::Assigned(named) => {
            playing::begin_game(&mut hall.room(asker.room), asker, deal, *named)?
        }
        StartRequest::Bot(strategy, speed, _) => {
            bots::begin_bot(hall, asker, *strategy, *speed, deal)?.after(given_up)
        }
        StartRequest::Compare(bots, speed, _) => {
            bots::begin_comparison(hall, asker, bots, *speed, deal)?.after(given_up)
        }
        StartRequest::Race(rules, rematch_of) => {
            return racing::open_race(hall, asker, rules, deal, &[], *rematch_of);
        }
        StartRequest::Duel(request) => return duels::open_challenge(hall, asker, request.clone(), deal),
    };
    hall.room(asker.room).set_again(asker.player()?.id, what);
    Ok(outcome)
}

/// All of a contest's boards are dealt before it opens, so that no round waits for one.
pub fn add_round(
    hall: &mut Hall,
    asker: &Asker,
    what: StartRequest,
    mut deals: Vec<Deal>,
    mut redeals: u32,
    deal: Deal,
) -> Handled {
    check_may_start(asker, &what)?;
    dealing::check_winnable(hall.course(), asker, &deal)?;
    let StartRequest::Race(rules, rematch_of) = &what else {
        return begin(hall, asker, what, deal);
    };
    if rules.request.board.is_none() && dealing::should_deal_again(&deal, &deals, redeals) {
        redeals += 1;
    } else {
        deals.push(deal);
        redeals = 0;
    }
    if deals.len() == rules.rounds {
        return racing::open_race(hall, asker, rules, deals[0], &deals[1..], *rematch_of);
    }
    let mut request = rules.request.clone();
    request.seed =
        request.seed.map(|seed| format!("{seed}-{}{}", deals.len() + 1, "+".repeat(redeals as usize)));
    Ok(dealing::deal_job(&mut hall.room(asker.room), request, Purpose::Round(what, deals, redeals)))
}

pub fn play_titled(hall: &mut Hall, asker: &Asker, title: &str, not_a_puzzle: Refusal) -> Handled {
    if let Some(id) = assigned::assignment_called(hall.course(), title).map(Assignment::id) {
        return start(hall, asker, StartRequest::Assigned(Some(id)));
    }
    let playable = hall.course().assignments.playable(hall.rooms().get(asker.room).assigned());
    let names: Vec<Arc<str>> = playable.map(Assignment::name).collect();
    if names.is_empty() {
        return Err(not_a_puzzle);
    }
    let titles = format!("The assignments that you can play are: {}.", assigned::some_titles(&names));
    not_a_puzzle.code.refuse(not_a_puzzle.message.and(titles))
}

/// Starts something on the asker's next assigned board, which may first have to be dealt.
fn start_assigned(hall: &mut Hall, asker: &Asker, what: StartRequest, tries: u32) -> Handled {
    let assignment = assigned::assignment_for(hall.rooms().get(asker.room), hall.course(), asker, &what)?;
    let person = asker.player()?.person();
    let mut finished = None;
    if assignment.record(person).is_some_and(|record| assignment.is_finished(record)) {
        finished = Some(format!("You have finished {}, so this is one more try.", assignment.name()).into());
    }
    match assignment.next_board(person) {
        Some(NextBoard::Ready(deal)) => Ok(begin(hall, asker, what, deal)?.after(finished)),
        Some(NextBoard::ToDeal(slot, request)) => {
            Ok(dealing::deal_job(&mut hall.room(asker.room), request, Purpose::Own(what, slot, tries)))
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
        || !assigned::assignment_for(hall.rooms().get(asker.room), hall.course(), asker, &what)?
            .is_anyones_own(&deal.board)
    {
        let me = asker.player()?;
        actions::playing::give_own_board(&mut hall.room(asker.room), slot, &me, deal);
    }
    start_assigned(hall, asker, what, tries + 1)
}

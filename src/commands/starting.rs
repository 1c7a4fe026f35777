//! Starts a game, a bot or a race: check, deal outside the lock, check again, and begin.

use super::{Asker, Body, Handled, Job, Outcome, assigned, bots, job::Purpose, playing, racing, watching};
use crate::{
    hall::{Cost, Hall, Room, StartRequest},
    protocol::{ErrorCode, Refusal},
    puzzle::{Deal, Request, Shape},
    session::{Act, Activity, Phase},
};

pub fn check_may_start(asker: &Asker, what: &StartRequest) -> Result<(), Refusal> {
    let (act, bots) = match what {
        StartRequest::Play(_) | StartRequest::Assigned(_) => (Act::Play, Vec::new()),
        StartRequest::Bot(strategy, ..) => (Act::Bot, vec![*strategy]),
        StartRequest::Compare(bots, ..) => (Act::Bot, bots.clone()),
        StartRequest::Race(rules, _) if rules.private => (Act::Versus, rules.strategies()),
        StartRequest::Race(rules, _) => (Act::Race, rules.strategies()),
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
    };
    hall.room(asker.room).charge(asker.connection, cost)?;
    let is_assigned = match what {
        StartRequest::Assigned(named) => named.or(hall.rooms().get(asker.room).assigned()).is_some(),
        _ => hall.settings().is_grading && hall.rooms().get(asker.room).assigned().is_some(),
    };
    if is_assigned {
        return assigned::start_assigned(hall, asker, what, 0);
    }
    let is_contest = matches!(&what, StartRequest::Race(rules, _) if rules.rounds > 1);
    Ok(deal_job(
        &mut hall.room(asker.room),
        request,
        if is_contest { Purpose::Round(what, Vec::new()) } else { Purpose::Start(what) },
    ))
}

pub fn deal_job(room: &mut Room, request: Request, purpose: Purpose) -> Outcome {
    Outcome::Job(Box::new(Job::Deal { request, seed: room.seed(), purpose }))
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
    };
    hall.room(asker.room).set_again(asker.player()?.id, what);
    Ok(outcome)
}

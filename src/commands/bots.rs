//! Starting house bots, and steering your own.

use super::{Asker, Body, Handled, Reply, arguments, dealing, general, hints, playing, warnings, watching};
use crate::{
    bot::strategy::{Speed, Strategy},
    game::BotGroupId,
    hall::{
        BotControl, Cost, Hall, Introduction, Room,
        actions::{self, house_bots, scenes},
        limits,
    },
    protocol::{ErrorCode, Refusal},
    puzzle::Deal,
    session::{Act, Target},
    text::{Wording, advised},
};

pub fn begin_bot(hall: &mut Hall, asker: &Asker, strategy: Strategy, speed: Speed, deal: Deal) -> Handled {
    if strategy.shows_the_way() {
        hints::check_help_allowed(hall, asker, &deal.board, &deal.board, deal.fresh)?;
        warnings::warn_a_person_of_help(&hall.room(asker.room), asker, &deal.board)?;
    }
    dealing::check_unsolved(&deal)?;
    limits::make_room_for_bots(hall, &asker.player()?, 1)?;
    let me = asker.player()?;
    house_bots::start_bot(
        &mut hall.room(asker.room),
        &me,
        strategy,
        speed.for_watching(&[strategy], &deal.board, deal.par),
        deal,
    );
    Ok(watching::show_watched(&mut hall.room(asker.room), asker, None))
}

pub fn begin_comparison(
    hall: &mut Hall,
    asker: &Asker,
    bots: &[Strategy],
    speed: Speed,
    deal: Deal,
) -> Handled {
    dealing::check_winnable(hall.course(), asker, &deal)?;
    if bots.iter().any(|bot| bot.shows_the_way()) {
        hints::check_help_allowed(hall, asker, &deal.board, &deal.board, deal.fresh)?;
        warnings::warn_a_person_of_help(&hall.room(asker.room), asker, &deal.board)?;
    }
    limits::make_room_for_bots(hall, &asker.player()?, 1)?;
    let me = asker.player()?;
    let speed = speed.for_watching(bots, &deal.board, deal.par);
    actions::racing::start_comparison(&mut hall.room(asker.room), &me, bots, speed, deal);
    let note =
        Wording::lines(bots.iter().map(|&bot| dealing::describe_bot(bot, speed, &deal.board, deal.par)));
    Ok(Body::Scene(general::newest_scene(&mut hall.room(asker.room), asker)).with(note))
}

pub fn takeover(hall: &mut Hall, asker: &Asker, strategy: Strategy, speed: Speed) -> Handled {
    asker.situation.allows_bots(&[strategy])?;
    let game = playing::own_game(hall.rooms().get(asker.room), asker, Act::Takeover)?.state();
    let strategy = arguments::adapt_strategy(strategy, game.board.shape())?;
    let speed = speed.for_watching(&[strategy], &game.board, game.board.par_at_a_glance());
    let (game, start) = (game.id, game.start);
    if strategy.shows_the_way() {
        hints::game_to_solve(hall, asker)?;
    }
    warnings::warn_a_person_of_help(&hall.room(asker.room), asker, &start)?;
    hall.room(asker.room).charge(asker.connection, Cost::Bot)?;
    limits::make_room_for_bots(hall, &asker.player()?, 1)?;
    let me = asker.player()?;
    house_bots::hand_over(&mut hall.room(asker.room), &me, game, strategy, speed);
    Ok(watching::show_watched(&mut hall.room(asker.room), asker, None))
}

pub fn control_bots(room: &mut Room, asker: &Asker, control: BotControl) -> Handled {
    let (act, note) = match control {
        BotControl::Speed(speed) => (Act::Speed, format!("Speed is now {speed}.").into()),
        BotControl::Pause => (Act::Pause, advised("Paused.", "Type step to go on by one, or go.")),
        BotControl::Step(count @ 2..) => {
            (Act::Step, advised(format!("{count} steps."), "Type step again, or go."))
        }
        BotControl::Step(_) => (Act::Step, advised("One step.", "Type step again, or go.")),
        BotControl::Go => (Act::Go, "Going on.".into()),
    };
    let bots = own_bots(room, asker, act)?;
    house_bots::wake_bots(room, bots, Some(control));
    let scene = scenes::scene(room, asker.connection);
    let outlook =
        scene.outlook.iter().filter(|_| matches!(control, BotControl::Speed(_))).map(Introduction::wording);
    let note = Wording::lines([note].into_iter().chain(outlook));
    Ok(Body::Adjusted(Box::new(scene)).with(note))
}

pub fn set_speed(room: &mut Room, asker: &Asker, mut speed: Speed) -> Handled {
    let group = room.state().bots.get(own_bots(room, asker, Act::Speed)?);
    if let Some(group) = group
        && let Some(game) = group.games(&room.state().games).first()
    {
        speed = speed.for_watching(&group.strategies(), &game.start, game.par);
    }
    control_bots(room, asker, BotControl::Speed(speed))
}

pub fn stop_bots(room: &mut Room, asker: &Asker) -> Handled {
    let me = asker.player()?.id;
    let bots = own_bots(room, asker, Act::Stop)?;
    house_bots::stop_bots(room, me, bots);
    if asker.member(room.people())?.activity().game().is_some() {
        return Ok(general::look(room, asker).with("The board is yours again."));
    }
    Ok(Reply::note("Stopped.").into())
}

/// Finds the group of bots that the member is watching, if they may do this with it.
fn own_bots(room: &Room, asker: &Asker, act: Act) -> Result<BotGroupId, Refusal> {
    let view = room.view();
    let toured = room.state().watchers.toured();
    let own = view.controlled_bots(asker.member(room.people())?, toured);
    let watches_a_bot = asker.situation.activity.target().is_some_and(|target| match target {
        Target::Race(race) => view.bots.comparison(race).is_some(),
        Target::Player(_)
        | Target::Game(_)
        | Target::Tour
        | Target::Wall
        | Target::Projector
        | Target::Bots(_) => view.game_behind(target, toured).is_some_and(|game| game.mover.is_bot()),
    });
    if own.is_some() || !watches_a_bot {
        asker.may(act)?;
    }
    own.ok_or_else(|| ErrorCode::Forbidden.because("Only the one who started that bot can control it."))
}

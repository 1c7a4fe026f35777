//! The desk's demonstrations. Each starts and goes on the wall in one step, since a bot may finish at once.

use crate::{
    bot::strategy::{Speed, Strategy},
    commands::{
        Asker, Handled,
        arguments::{self, MAX_COMPARED},
        bots, dealing, hints,
        job::{Demonstration, Purpose},
        starting,
        teaching::room_controls,
    },
    hall::{BotControl, Hall, Projection, StartRequest, assigning},
    protocol::{ErrorCode, Refusal},
    puzzle::Deal,
    session::Switch,
    text,
};

pub fn strategy(name: &str) -> Result<Strategy, Refusal> {
    Strategy::named(name)
        .ok_or_else(|| ErrorCode::BadArgument.because(format!("There is no bot {}.", text::quote(name))))
}

pub fn show_bots(
    hall: &mut Hall,
    asker: &Asker,
    names: &[String],
    board: &str,
    is_held: bool,
    pauses_class: bool,
) -> Handled {
    let request = arguments::board_request(board)?;
    let mut bots = Vec::new();
    for name in names {
        bots.push(arguments::adapt_strategy(strategy(name)?, request.shape)?);
    }
    let what = match bots[..] {
        [bot] => StartRequest::Bot(bot, Speed::Fair, request.clone()),
        _ if (2..=MAX_COMPARED).contains(&bots.len()) => {
            StartRequest::Compare(bots, Speed::Fair, request.clone())
        }
        _ => return ErrorCode::BadArgument.refuse(format!("Choose 1 to {MAX_COMPARED} bots.")),
    };
    let purpose = Purpose::Demonstration(Demonstration { what, is_held, pauses_class });
    Ok(dealing::deal_job(&mut hall.room(asker.room), request, purpose))
}

pub fn show_explanation(hall: &mut Hall, asker: &Asker, board: &str, pauses_class: bool) -> Handled {
    let request = arguments::board_request(board)?;
    let what = StartRequest::Play(request.clone());
    let purpose = Purpose::Demonstration(Demonstration { what, is_held: false, pauses_class });
    Ok(dealing::deal_job(&mut hall.room(asker.room), request, purpose))
}

pub fn begin(hall: &mut Hall, asker: &Asker, demonstration: Demonstration, deal: Deal) -> Handled {
    let Demonstration { what, is_held, pauses_class } = demonstration;
    dealing::check_unsolved(&deal)?;
    let is_an_explanation = matches!(what, StartRequest::Play(_));
    starting::begin(hall, asker, what, deal)?;
    let asker = &Asker::new(hall, asker.connection, asker.dialect);
    if is_an_explanation {
        hints::explain(hall, asker)?;
    } else if is_held {
        bots::control_bots(&mut hall.room(asker.room), asker, BotControl::Pause)?;
    }
    assigning::set_switch(hall, asker.room, Switch::Play, !pauses_class);
    room_controls::show_on_wall(&mut hall.room(asker.room), Projection::Teacher(asker.player()?))
}

//! Commands that work in every state.

use super::{Asker, Body, Dialect, Handled, ViewChange, help};
use crate::{
    hall::{
        Farewell, Hall, Member, Room, Scene,
        actions::{broadcast, scenes},
        departures, naming,
    },
    protocol::ErrorCode,
};

pub fn help(room: &Room, asker: &Asker, topic: &str) -> Handled {
    let may_log_in = !room.course().roster.is_empty() && asker.player()?.student().is_none();
    let help = match topic {
        "" | "me" => {
            help::here(&scenes::scene(room, asker.connection), asker.situation.is_teacher(), may_log_in)
        }
        _ => help::about(topic, asker.situation.is_teacher() || room.names().count() > 1)?,
    };
    Ok(Body::Help(help, asker.situation.offers()).into())
}

pub fn quit(hall: &mut Hall, asker: &Asker) -> Handled {
    departures::dismiss_connection(hall, asker.connection, Farewell::Quit);
    Ok(Body::Nothing.into())
}

pub fn change_view(hall: &mut Hall, asker: &Asker, change: ViewChange) -> Handled {
    if asker.dialect == Dialect::WebSocket && !matches!(change, ViewChange::Json { .. }) {
        return ErrorCode::NotNow.refuse("A WebSocket speaks only JSON.");
    }
    if change == (ViewChange::Json { bot: true }) {
        naming::mark_as_program(hall, &asker.player()?);
    }
    Ok(Body::View(change, hall.people().member_on(asker.connection).map(Member::token)).into())
}

pub fn look(room: &mut Room, asker: &Asker) -> Body {
    broadcast::count_watchers(room);
    Body::Scene(newest_scene(room, asker))
}

pub fn newest_scene(room: &mut Room, asker: &Asker) -> Box<Scene> {
    Box::new(scenes::newest_scene(room, asker.connection))
}

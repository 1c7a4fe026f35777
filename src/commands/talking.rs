//! Chat, and a teacher's announcements.

use std::sync::Arc;

use super::{Asker, Body, Handled, Reply, secrets};
use crate::{
    hall::{Cost, Room, Speech, actions},
    session::Act,
    text,
};

pub fn say(room: &mut Room, asker: &Asker, text: String) -> Handled {
    asker.may(Act::Say)?;
    secrets::check_no_secret(room, asker, &text)?;
    let speech = Arc::new(Speech { from: asker.player()?, teacher: asker.situation.is_teacher(), text });
    room.charge(asker.connection, Cost::Chat)?;
    let hearers = actions::talking::say(room, asker.connection, speech.clone());
    Ok(Body::Said(speech, hearers).into())
}

pub fn announce(room: &mut Room, asker: &Asker, text: &str) -> Handled {
    secrets::check_no_secret(room, asker, text)?;
    let told = actions::talking::announce(room, asker.connection, text);
    Ok(Reply::note(format!("Announced to {}.", text::count(told as u64, "connection"))).into())
}

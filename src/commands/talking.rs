//! Chat, tells, and a teacher's announcements.

use std::sync::Arc;

use super::{Asker, Body, Handled, Reply, finding, secrets};
use crate::{
    game::Player,
    hall::{Addressee, Cost, Room, Speech, actions},
    protocol::{ErrorCode, Refusal},
    session::Act,
    text::{self, advised},
};

pub fn say(room: &mut Room, asker: &Asker, text: String) -> Handled {
    asker.may(Act::Say)?;
    let speech = prepare_speech(room, asker, None, text, Cost::Chat)?;
    let reach = actions::talking::say(room, asker.connection, speech.clone());
    let remark = match (reach.hearers, reach.out_of_earshot) {
        (0, 0) => Some("Nobody else is here to hear that.".into()),
        (_, 0) => None,
        (hearers, others) => {
            let missed = if hearers == 0 {
                "Nobody heard that.".into()
            } else {
                format!("{others} elsewhere did not hear that.")
            };
            Some(advised(missed, "To reach one person anywhere, type: tell NAME TEXT"))
        }
    };
    Ok(Body::Said(speech, remark).into())
}

pub fn tell(room: &mut Room, asker: &Asker, name: &str, text: String) -> Handled {
    if text::fold(name) == "teacher" {
        return tell_teachers(room, asker, text);
    }
    let person = finding::find_in_room(room, asker, name)?;
    tell_person(room, asker, person, text)
}

pub fn reply(room: &mut Room, asker: &Asker, text: String) -> Handled {
    let Some(person) = room.state().chat.last_to_tell(asker.player()?.id).cloned() else {
        return ErrorCode::NotNow
            .refuse(advised("Nobody has told you anything yet.", "Type: tell NAME TEXT"));
    };
    tell_person(room, asker, person, text)
}

fn tell_person(room: &mut Room, asker: &Asker, person: Player, text: String) -> Handled {
    let me = asker.player()?;
    if person == me {
        return ErrorCode::BadArgument.refuse(advised("That is you.", "Type who to see the others."));
    }
    let is_teacher = asker.situation.is_teacher();
    if !is_teacher && room.people().is_teacher(person.id) {
        return tell_teachers(room, asker, text);
    }
    asker.may(Act::Tell)?;
    if person.is_house_bot() {
        return ErrorCode::BadArgument
            .refuse(format!("{} is a house bot, which cannot read.", person.name()));
    }
    finding::find_connected(room, &person)?;
    let is_first = !is_teacher && !room.state().chat.has_used_tell(me.id);
    let speech = prepare_speech(room, asker, Some(Addressee::Person(person)), text, Cost::Tell)?;
    actions::talking::tell(room, asker.connection, speech.clone());
    let remark = if is_first { Some("The teacher sees what you tell others, too.".into()) } else { None };
    Ok(Body::Said(speech, remark).into())
}

fn tell_teachers(room: &mut Room, asker: &Asker, text: String) -> Handled {
    asker.may(Act::TellTeacher)?;
    let speech = prepare_speech(room, asker, Some(Addressee::Teachers), text, Cost::TellTeacher)?;
    let remark = match actions::talking::tell(room, asker.connection, speech.clone()).hearers {
        0 => Some("No teacher is in this room just now. The desk will show it when it is opened.".into()),
        _ => None,
    };
    Ok(Body::Said(speech, remark).into())
}

fn prepare_speech(
    room: &mut Room,
    asker: &Asker,
    to: Option<Addressee>,
    text: String,
    cost: Cost,
) -> Result<Arc<Speech>, Refusal> {
    secrets::check_no_secret(room, asker, &text)?;
    let from = asker.player()?;
    room.charge(asker.connection, cost)?;
    Ok(Arc::new(Speech { from, to, teacher: asker.situation.is_teacher(), text }))
}

pub fn announce(room: &mut Room, asker: &Asker, text: &str) -> Handled {
    secrets::check_no_secret(room, asker, text)?;
    let told = actions::talking::announce(room, asker.connection, text);
    Ok(Reply::note(format!("Announced to {}.", text::count(told as u64, "connection"))).into())
}

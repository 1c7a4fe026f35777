//! Going to a room, and opening, listing and closing rooms.

use super::{Asker, Body, Handled, ListedRoom, Outcome, Reply, general, secrets, watching};
use crate::{
    game::RoomId,
    hall::{Cost, Hall, RoomView, moving},
    protocol::{ErrorCode, Refusal},
    session::Rank,
    text::{self, Wording, advised},
};

/// A room's name may be as long as a section's.
const MAX_NAME_CHARS: usize = 200;

pub fn go_to_room(hall: &mut Hall, asker: &Asker, name: &str) -> Handled {
    let found = if name.is_empty() { Some(asker.room) } else { hall.rooms().names.named(name) };
    let (room, news) = match found {
        Some(room) if room == asker.room => {
            return Ok(
                Reply::note(format!("You are in the room {}.", hall.rooms().get(asker.room).name())).into()
            );
        }
        Some(room) => (room, None),
        None if asker.situation.is_teacher() => {
            let room = open_room(hall, asker, name)?;
            let brought = text::count(hall.people().students_in(room).count() as u64, "student");
            let is_a_section =
                hall.course().roster.enrolled().any(|it| hall.rooms().names.home_of(&it.section) == room);
            let opened = if is_a_section {
                format!("You opened the room {name}, and {brought} of that section came with you.")
            } else {
                format!("You opened the room {name}. No section has that name, so nobody is brought here.")
            };
            (room, Some(advised(opened, format!("Others type: room {name}"))))
        }
        None => {
            let unknown = format!("There is no room {}.", text::quote(name));
            return ErrorCode::NotFound.refuse(advised(unknown, "Type rooms for a list."));
        }
    };
    if asker.situation.rank != Rank::Wall {
        hall.room(asker.room).charge(asker.connection, Cost::Name)?;
    }
    let given_up = watching::giving_up_notice(hall.rooms().get(asker.room), asker);
    moving::go_to(hall, asker.connection, room)?;
    let asker = &Asker::new(hall, asker.connection, asker.dialect);
    if asker.situation.rank == Rank::Wall && asker.dialect.is_text() {
        return watching::watch(&mut hall.room(asker.room), asker, "all");
    }
    let note = Wording::lines(given_up.into_iter().chain(news).chain(pause_notice(hall.view(asker.room))));
    Ok(Reply {
        note: Some(note).filter(|note| !note.whole().is_empty()),
        body: general::look(&mut hall.room(asker.room), asker),
    }
    .into())
}

pub fn pause_notice(view: RoomView) -> Option<Wording> {
    if view.now.paused { Some("Play is paused here.".into()) } else { None }
}

pub fn open_room(hall: &mut Hall, asker: &Asker, name: &str) -> Result<RoomId, Refusal> {
    secrets::check_no_secret(&hall.room(asker.room), asker, name)?;
    if name.chars().count() > MAX_NAME_CHARS {
        return ErrorCode::TooLong.refuse(format!("A room's name has at most {MAX_NAME_CHARS} characters."));
    }
    if text::fold(name) == "close" || text::unquoted(name) != name {
        return ErrorCode::BadArgument.refuse("That means something else after room. Choose another name.");
    }
    moving::open_room(hall, name)
}

pub fn close_room(hall: &mut Hall, asker: &Asker) -> Handled {
    asker.situation.admits("room close", true)?;
    if asker.room == RoomId::MAIN {
        return ErrorCode::NotNow.refuse("The room main is always open.");
    }
    let note = format!(
        "You closed the room {}. Its games and races have ended, and everyone in it is now in main.",
        hall.rooms().get(asker.room).name()
    );
    moving::close_room(hall, asker.room, asker.connection);
    let asker = &Asker::new(hall, asker.connection, asker.dialect);
    Ok(general::look(&mut hall.room(asker.room), asker).with(note))
}

pub fn bring_section(hall: &mut Hall, asker: &Asker) -> Outcome {
    match moving::bring_section(hall, asker.room) {
        0 => Reply::note("None of this room's students is in another room.").into(),
        brought => Reply::note(format!("Brought {} here.", text::count(brought, "student"))).into(),
    }
}

pub fn list_rooms(hall: &Hall) -> Outcome {
    let mut listed = Vec::new();
    for room in hall.rooms().iter() {
        let here = hall.people().members.in_room(room.id()).filter(|member| member.is_inside()).count();
        listed.push(ListedRoom { name: room.name().clone(), here });
    }
    Body::Rooms(listed).into()
}

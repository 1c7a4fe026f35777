//! Going to a room, and opening, listing and closing them.

use super::{Handled, Turn};
use crate::{
    commands::{Body, ListedRoom, Outcome, Reply},
    game::RoomId,
    hall::{Cost, Rank},
    protocol::{ErrorCode, Refusal},
    text::{self, Wording, advised},
};

/// As long as a section's name can be.
const MAX_NAME_CHARS: usize = 200;

impl Turn<'_> {
    pub fn go_to_room(&mut self, name: &str) -> Handled {
        let found = if name.is_empty() { Some(self.room) } else { self.hall.rooms().named(name) };
        let (room, news) = match found {
            Some(room) if room == self.room => {
                return Ok(Reply::note(format!("You are in the room {}.", self.here().name())).into());
            }
            Some(room) => (room, None),
            None if self.situation.is_teacher() => {
                let room = self.open_room(name)?;
                let brought = text::count(self.people().students_in(room).count() as u64, "student");
                let is_a_section =
                    self.course().roster.enrolled().any(|it| self.hall.rooms().home_of(&it.section) == room);
                let opened = if is_a_section {
                    format!("You opened the room {name}, and {brought} of that section came with you.")
                } else {
                    format!(
                        "You opened the room {name}. No section has that name, so nobody is brought here."
                    )
                };
                (room, Some(advised(opened, format!("Others type: room {name}"))))
            }
            None => {
                let unknown = format!("There is no room {}.", text::quote(name));
                return ErrorCode::NotFound.refuse(advised(unknown, "Type rooms for a list."));
            }
        };
        if self.situation.rank != Rank::Wall {
            self.charge(Cost::Name)?;
        }
        let given_up = self.game_given_up();
        self.hall.go_to(self.connection, room)?;
        self.follow();
        let note = Wording::lines(given_up.into_iter().chain(news).chain(self.word_of_pause()));
        Ok(Reply { note: Some(note).filter(|note| !note.whole().is_empty()), body: self.look() }.into())
    }

    pub(super) fn word_of_pause(&self) -> Option<Wording> {
        if self.view().now.paused { Some("Play is paused here.".into()) } else { None }
    }

    pub(super) fn open_room(&mut self, name: &str) -> Result<RoomId, Refusal> {
        self.check_no_secret(name)?;
        if name.chars().count() > MAX_NAME_CHARS {
            return ErrorCode::TooLong
                .refuse(format!("A room's name has at most {MAX_NAME_CHARS} characters."));
        }
        if text::fold(name) == "close" || text::unquoted(name) != name {
            return ErrorCode::BadArgument
                .refuse("That means something else after room. Choose another name.");
        }
        self.hall.open_room(name)
    }

    pub fn close_room(&mut self) -> Handled {
        self.admits("room close", true)?;
        if self.room == RoomId::MAIN {
            return ErrorCode::NotNow.refuse("The room main is always open.");
        }
        let note = format!(
            "You closed the room {}. Its games and races have ended, and everyone in it is now in main.",
            self.here().name()
        );
        self.hall.close_room(self.room, self.connection);
        self.follow();
        Ok(self.look().with(note))
    }

    pub fn list_rooms(&self) -> Outcome {
        let mut listed = Vec::new();
        for room in self.hall.rooms().iter() {
            let here = self.people().members.in_room(room.id()).filter(|member| member.is_inside()).count();
            listed.push(ListedRoom { name: room.name().clone(), here });
        }
        Body::Rooms(listed).into()
    }
}

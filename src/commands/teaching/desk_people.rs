//! Finds whom the desk means. It names people by number, since a name can change while a dialog is open.

use crate::{
    commands::{
        Asker, Handled,
        finding::{self, Subject},
        parse_unreserved_name,
        teaching::{people, room_controls},
    },
    game::{PlayerId, StudentId},
    hall::{Hall, Named, Projection, naming},
    protocol::{ErrorCode, Refusal, desk::Who},
    session::Target,
    text,
};

pub fn find_person(hall: &Hall, asker: &Asker, who: Who) -> Result<Subject, Refusal> {
    let members = &hall.people().members;
    let named = match who {
        Who::Student(number) => hall
            .course()
            .roster
            .get(StudentId(number))
            .map(|student| finding::named_student(hall.people(), student)),
        Who::Guest(number) => {
            let on_record = hall.course().assignments.iter().flat_map(|assignment| assignment.guests());
            let member = members.get(PlayerId(number)).map(|member| member.player());
            let guest = member
                .or_else(|| naming::players_on_show(hall).chain(on_record).find(|it| it.id.0 == number));
            guest.cloned().map(Named::Player)
        }
    };
    finding::to_subject(
        hall.course(),
        hall.people(),
        asker,
        named.ok_or(ErrorCode::NotFound.because("That person has left the hall."))?,
    )
}

pub fn show_person(hall: &mut Hall, asker: &Asker, who: Who) -> Handled {
    let Subject { named, name } = find_person(hall, asker, who)?;
    match named {
        Named::Player(player) if hall.view(asker.room).exists(Target::Player(player.id)) => {
            room_controls::show_on_wall(&mut hall.room(asker.room), Projection::Player(player))
        }
        Named::Player(_) | Named::Student(_) => {
            ErrorCode::NotFound.refuse(format!("{name} is not in this room."))
        }
    }
}

pub fn rename_person(hall: &mut Hall, asker: &Asker, who: Who, name: &str) -> Handled {
    people::rename(hall, asker, find_person(hall, asker, who)?, parse_unreserved_name(&text::clean(name))?)
}

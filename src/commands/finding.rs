//! Finds the person or the race that a command means.

use std::sync::Arc;

use super::Asker;
use crate::{
    course::{Course, Student},
    game::{Player, RaceId},
    hall::{Hall, Member, Named, People, Race, Room, RoomView, naming},
    protocol::{ErrorCode, Refusal},
    session::Target,
    text::{self, advised},
};

const NAMESAKES_SHOWN: usize = 5;

/// The person whom a teacher's command is about, who is never another teacher.
pub struct Subject {
    pub named: Named,
    pub name: Arc<str>,
}

/// Finds the student who has this name in the hall. A teacher may also give the id, or leave out accents.
pub fn find_student<'a>(
    course: &'a Course,
    people: &'a People,
    asker: &Asker,
    typed: &str,
) -> Result<Option<&'a Student>, Refusal> {
    let roster = &course.roster;
    let by_name = people.names.find_student(typed).and_then(|student| roster.get(student));
    // With a space it is a name from the class list, which two students may share.
    let is_exact = people.names.find(typed).is_some_and(|player| player.student().is_none())
        || (by_name.is_some() && !typed.contains(' '));
    if is_exact || !asker.situation.is_teacher() {
        return Ok(by_name);
    }
    match &roster.matching(typed)[..] {
        [] => Ok(by_name),
        [student] => Ok(Some(student)),
        several => {
            let describe = |student: &&Student| match &*student.id {
                "" => student.player.to_string(),
                id => format!("{} ({id})", student.player),
            };
            let names: Vec<String> = several.iter().take(NAMESAKES_SHOWN).map(describe).collect();
            ErrorCode::BadArgument.refuse(format!(
                "More than one student has that name. Write one of these: {}.",
                text::with_more(names.join(", "), several.len() - names.len())
            ))
        }
    }
}

/// Finds the race that a command without a number means. A teacher's comes first, even while nobody is in it.
pub fn likeliest_race(view: RoomView) -> Result<RaceId, Refusal> {
    let none =
        || ErrorCode::NotFound.because(advised("No race is open.", "To open one, type race and a puzzle."));
    let teachers = view.races.joinable().into_iter().find(|race| race.is_teachers());
    teachers.or_else(|| view.races_on_offer().first().copied()).map(Race::id).ok_or_else(none)
}

pub fn is_anyone_called(people: &People, typed: &str) -> bool {
    people.names.find(typed).is_some() || people.names.find_student(typed).is_some()
}

pub fn named_student(people: &People, student: &Student) -> Named {
    match people.members.of_student(student.number) {
        Some(member) => Named::Player(member.player().clone()),
        None => Named::Student(student.number),
    }
}

/// Finds a member, a house bot or an absent student, in any room.
fn find_anywhere(course: &Course, people: &People, asker: &Asker, typed: &str) -> Result<Named, Refusal> {
    if let Some(student) = find_student(course, people, asker, typed)? {
        return Ok(named_student(people, student));
    }
    if let Some(player) = people.names.find(typed) {
        return Ok(Named::Player(player));
    }
    let here = people.members.in_room(asker.room).filter(|member| member.is_inside());
    let some_names: Vec<_> = here.take(500).map(|member| member.player().name()).collect();
    let near = text::suggestion(&text::fold(typed), some_names.iter().map(|name| &**name));
    ErrorCode::NotFound.refuse(advised(
        format!("Nobody here is called {}.{near}", text::quote(typed)),
        "Type who for a list.",
    ))
}

/// Finds a member or a house bot in the asker's room.
pub fn find_in_room(room: &Room, asker: &Asker, typed: &str) -> Result<Player, Refusal> {
    match find_anywhere(room.course(), room.people(), asker, typed)? {
        Named::Player(player) if room.view().exists(Target::Player(player.id)) => Ok(player),
        Named::Player(_) => ErrorCode::NotFound.refuse(format!("{} is in another room.", text::quote(typed))),
        Named::Student(_) => ErrorCode::NotFound.refuse(format!("{} is not here.", text::quote(typed))),
    }
}

/// Finds the member behind a player, if they can be reached in this room now.
pub fn find_connected<'a>(room: &'a Room, player: &Player) -> Result<&'a Member, Refusal> {
    match room.view().member(player.id) {
        Some(member) if member.is_inside() => Ok(member),
        Some(member) if member.away_since().is_some() => {
            ErrorCode::NotNow.refuse(format!("{player} has lost the connection. Try again in a moment."))
        }
        Some(_) | None => ErrorCode::NotFound.refuse(format!("{player} is not here.")),
    }
}

pub fn find_subject(
    course: &Course,
    people: &People,
    asker: &Asker,
    typed: &str,
) -> Result<Subject, Refusal> {
    to_subject(course, people, asker, find_anywhere(course, people, asker, typed)?)
}

pub fn to_subject(course: &Course, people: &People, asker: &Asker, named: Named) -> Result<Subject, Refusal> {
    let name = match &named {
        Named::Player(player) if people.is_teacher(player.id) && *player != asker.player()? => {
            return ErrorCode::Forbidden.refuse(format!("{player} is a teacher too."));
        }
        Named::Player(player) => player.name(),
        Named::Student(student) => {
            course.roster.get(*student).map(|it| it.player.clone()).unwrap_or_default()
        }
    };
    Ok(Subject { named, name })
}

/// Finds whom [`find_subject`] does, or a guest who is left only in an assignment's records or on a podium.
pub fn find_subject_on_record(hall: &Hall, asker: &Asker, typed: &str) -> Result<Subject, Refusal> {
    match find_subject(hall.course(), hall.people(), asker, typed) {
        Err(refusal) if refusal.code == ErrorCode::NotFound => {
            let wanted = text::fold(typed).replace(' ', "-");
            let shown = || naming::players_on_show(hall).find(|player| text::fold(&player.name()) == wanted);
            let guest = hall.course().assignments.guest_called(typed).or_else(shown).ok_or(refusal)?;
            Ok(Subject { named: Named::Player(guest.clone()), name: guest.name() })
        }
        found => found,
    }
}

//! Takes in the roster, and logs students and teachers in and out.

use rustc_hash::FxHashSet;
use subtle::ConstantTimeEq;

use super::{
    Cost, Effect, Farewell, Hall, Member, Name, Named, Naming, Notice,
    actions::{feeds, scenes, sessions, teaching},
    arrivals, departures, moderation, moving, naming,
};
use crate::{
    course::{StoredRoster, Student, Token},
    game::{ConnectionId, Origin, Player, PlayerId, RoomId, StudentId},
    protocol::{ErrorCode, MAX_LINE_BYTES, Refusal},
    session::{Activity, SessionEvent, Switch},
};

/// Takes in a new roster. A guest who has a student's name is given another.
pub fn update_roster(hall: &mut Hall, stored: StoredRoster) {
    // The desk and the store may each bring the same roster, in either order.
    if stored.revision < hall.course.roster.revision() {
        return;
    }
    for student in hall.course.roster.update(stored) {
        let Some(name) = hall.course.roster.get(student).map(|student| Name::new(&student.player)) else {
            continue;
        };
        hall.people.names.reserve(student, &name);
        if let Some(player) = hall.people.members.of_student(student).map(Member::player).cloned() {
            naming::rename(hall, &player, &name, Naming::Fixed);
        }
    }
    for player in hall.people.names.guests_with_reserved_names() {
        let name = hall.people.names.numbered(&player.name(), 2, &mut hall.common.dice);
        naming::rename(hall, &player, &name, Naming::Chosen);
        hall.people.notify(player.id, Notice::Renamed(name.text));
    }
    remove_dropped(hall);
}

/// Takes the students who have dropped the course out of the hall, its standings and its walls.
pub fn remove_dropped(hall: &mut Hall) {
    let dropped: FxHashSet<StudentId> =
        hall.course.roster.iter().filter(|student| student.dropped).map(|student| student.number).collect();
    let members = dropped.iter().filter_map(|&student| hall.people.members.of_student(student));
    for member in members.map(Member::id).collect::<Vec<_>>() {
        departures::remove_member(hall, member, Farewell::Kicked);
    }
    let has_dropped = |player: &Player| player.student().is_some_and(|student| dropped.contains(&student));
    for room in hall.rooms.ids() {
        teaching::remove_from_standings(&mut hall.room(room), has_dropped);
    }
}

fn student_with_code(hall: &Hall, code: Token) -> Result<Student, Refusal> {
    let Some(student) = hall.course.roster.with_code(code) else {
        return ErrorCode::NotFound
            .refuse("That code or token is mistyped, or no longer works. Check it, or ask the teacher.");
    };
    if student.dropped {
        return ErrorCode::Forbidden
            .refuse("That code belongs to somebody who is no longer on the class list. Ask the teacher.");
    }
    if student.barred {
        return ErrorCode::Forbidden.refuse("The teacher has stopped that code. Ask for a new one.");
    }
    Ok(student.clone())
}

/// What a login would do to the guest who is on a connection.
#[derive(Debug, Default, Clone, Copy)]
pub struct LoginEffects {
    pub brings_work: bool,
    pub ends_game: bool,
}

/// Says what logging in with a code, or resuming with a token, would do. It changes nothing.
pub fn effects_of_login(hall: &mut Hall, id: ConnectionId, secret: Token) -> Result<LoginEffects, Refusal> {
    let brings_work = scenes::has_work_as_guest(&hall.room_of(id), id);
    let guest = hall.people.member_on(id).filter(|member| member.player().student().is_none());
    let is_playing = guest.is_some_and(|guest| is_busy(hall, guest.id()));
    if let Some(resumed) = hall.people.members.with_token(secret) {
        let ends_game = is_playing && resumed.connection() != Some(id);
        return Ok(LoginEffects { brings_work: false, ends_game });
    }
    let student = student_with_code(hall, secret)?;
    let earlier = hall.people.members.of_student(student.number);
    let home = hall.rooms.names.home_of(&student.section);
    let changes_room = room_after_login(hall, id, home, earlier.map(Member::room)) != hall.people.room_of(id);
    let has_a_game_waiting = earlier.is_some_and(|earlier| is_busy(hall, earlier.id()));
    Ok(LoginEffects { brings_work, ends_game: is_playing && (changes_room || has_a_game_waiting) })
}

/// Makes a connection's member the student who has this code. A guest keeps what they have done,
/// but a game that waits for the student comes before the guest's own.
pub fn log_in(hall: &mut Hall, id: ConnectionId, code: Token) -> Result<(), Refusal> {
    let student = student_with_code(hall, code)?;
    let Some(me) = hall.people.member_on(id) else { return Ok(()) };
    let mut player = me.player().clone();
    let muted = student.muted || (me.has_own_mute() && player.student().is_none());
    if player.student() == Some(student.number) {
        return Ok(());
    }
    if player.student().is_some() {
        player = become_new_guest(hall, id, &player);
    }
    let earlier = hall.people.members.of_student(student.number);
    let destination =
        room_after_login(hall, id, hall.rooms.names.home_of(&student.section), earlier.map(Member::room));
    let missed = earlier.map(|earlier| arrivals::missed_notices(hall, earlier)).unwrap_or_default();
    let earlier = earlier.map(|member| member.player().clone());
    let waiting = earlier.clone().filter(|earlier| is_busy(hall, earlier.id));
    if waiting.is_some() || hall.activity_on(id) == Activity::Outside {
        sessions::send(&mut hall.room_of(id), player.id, SessionEvent::LeaveRoom);
    }
    if let Some(idle) = earlier
        && waiting.is_none()
    {
        departures::remove_member(hall, idle.id, Farewell::Resumed);
    }
    if waiting.is_none() {
        moving::move_member(hall, &player, destination);
    }
    player.set_origin(Origin { student: Some(student.number), teacher: false, ..player.origin() });
    naming::give_students_name(hall, &player, student.player);
    hall.course.assignments.note_login(&player, hall.common.unix_time);
    match waiting {
        Some(waiting) => {
            arrivals::switch_member(hall, id, &waiting);
            player = waiting;
        }
        None => {
            hall.people.members.note_login(player.id);
            hall.people.names.reclaim(&player);
            hall.people.connections.assign_player(id, &player);
            arrivals::note_visit(hall, &player);
            for notice in missed {
                hall.notify(id, notice);
            }
        }
    }
    // Whoever had the code before may have kept the token.
    hall.people.members.replace_token(player.id, Token::new(&mut hall.common.dice));
    moderation::set_muted_silently(hall, &Named::Player(player.clone()), muted);
    hall.log(|| format!("seat {} logged in as {}", player.id, player.name()));
    Ok(())
}

/// Chooses the student's section's room, or else the one that they were in `before`. A login is no way out of a
/// paused room, except for `main`, where everybody has to start.
fn room_after_login(hall: &Hall, id: ConnectionId, home: RoomId, before: Option<RoomId>) -> RoomId {
    let is_inside = hall.activity_on(id) != Activity::Outside;
    let here = if is_inside { hall.people.room_of(id) } else { RoomId::MAIN };
    let is_holding = |room: RoomId| room != RoomId::MAIN && hall.now_in(room).paused;
    match before {
        Some(before) if is_holding(before) => before,
        _ if is_holding(here) => here,
        _ if home != RoomId::MAIN => home,
        Some(before) if here == RoomId::MAIN => before,
        Some(_) | None => here,
    }
}

/// Makes a connection a new guest, and voids its token. A student's game waits for their next login.
pub fn log_out(hall: &mut Hall, id: ConnectionId) {
    let Some(member) = hall.people.member_on(id) else { return };
    let last = member.player().clone();
    let muted = member.is_muted();
    let guest = become_new_guest(hall, id, &last);
    if last.student().is_some() {
        hall.people.members.replace_token(last.id, Token::new(&mut hall.common.dice));
    } else {
        departures::remove_member(hall, last.id, Farewell::Quit);
    }
    if muted {
        hall.people.members.inherit_mute(guest.id);
    }
    if !hall.rooms.get(hall.people.room_of(id)).switches().is_on(Switch::Door) {
        sessions::send(&mut hall.room_of(id), guest.id, SessionEvent::ShutOut);
    }
}

fn is_busy(hall: &Hall, member: PlayerId) -> bool {
    let Some(member) = hall.people.members.get(member) else { return false };
    hall.rooms.get(member.room()).games.current_of(member.id()).is_some()
        || member.activity().race().is_some()
}

/// Makes a connection a new guest. The `last` member is then away, and keeps their game.
fn become_new_guest(hall: &mut Hall, id: ConnectionId, last: &Player) -> Player {
    let player = hall.people.new_guest(last.origin().address, &mut hall.common.dice);
    feeds::stop_watching(&mut hall.room_of(id), id);
    hall.people.connections.assign_player(id, &player);
    hall.people.members.add(
        player.clone(),
        Token::new(&mut hall.common.dice),
        id,
        hall.people.room_of(id),
        Activity::Lobby,
    );
    departures::keep_for_resume(hall, last.id, true);
    // The next person at this computer may belong to another section. A logout is no way out of a pause, though.
    if last.student().is_some() && !hall.now_in(hall.people.room_of(id)).paused {
        moving::move_member(hall, &player, RoomId::MAIN);
    }
    player
}

/// Voids a student's code and token, or a guest's token, and returns the one to use instead.
pub fn replace_secret(hall: &mut Hall, named: &Named) -> Token {
    let secret = Token::new(&mut hall.common.dice);
    if let Some(student) = named.student() {
        hall.course.roster.replace_code(student, secret);
    }
    if let Named::Player(player) = named {
        let token = if player.student().is_some() { Token::new(&mut hall.common.dice) } else { secret };
        hall.people.members.replace_token(player.id, token);
    }
    secret
}

/// Makes a member a teacher, and returns their new token, since the old one may have been on the projector.
pub fn make_teacher(hall: &mut Hall, id: ConnectionId, player: &Player) -> Token {
    let member = player.id;
    player.set_origin(Origin { teacher: true, ..player.origin() });
    naming::redraw_everywhere(hall, player);
    let token = Token::new(&mut hall.common.dice);
    hall.people.members.replace_token(member, token);
    hall.people.connections.make_teacher(id);
    hall.common.effects.push(Effect::TeacherArrived(id));
    sessions::send(&mut hall.room_of(id), member, SessionEvent::Admit);
    hall.log(|| format!("seat {member} is a teacher"));
    token
}

pub fn note_wrong_guess(hall: &mut Hall, id: ConnectionId, wrong: Cost) {
    hall.people.connections.note_wrong_guess(id, wrong, hall.common.real);
}

pub fn is_teacher_key(hall: &Hall, offered: &str) -> bool {
    hall.settings.teacher_key.as_deref().is_some_and(|key| keys_match(key, offered))
}

/// Slows all guessing after a wrong key at the desk, as one in the hall does.
pub fn note_wrong_key_at_desk(hall: &mut Hall) {
    hall.people.connections.try_charge_hall(Cost::WrongKey, hall.common.real);
    hall.log(|| "somebody gave a wrong teacher key at the desk".into());
}

/// Takes a time that depends on neither the key's bytes nor its length.
fn keys_match(key: &str, offered: &str) -> bool {
    let padded = |text: &str| {
        let mut bytes = [0; MAX_LINE_BYTES];
        for (slot, byte) in bytes.iter_mut().zip(text.bytes()) {
            *slot = byte;
        }
        bytes
    };
    padded(key).ct_eq(&padded(offered)).into()
}

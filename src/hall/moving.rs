//! Opens and closes rooms, and moves people between them.

use super::{
    Event, Farewell, Hall, Member, Notice, RoomState, SavedRoom,
    actions::{broadcast, feeds, sessions, teaching, ticking},
    assigning, departures, desks,
    rooms::MAX_ROOMS,
    walls,
};
use crate::{
    game::{ConnectionId, Cutoff, Player, RoomId},
    protocol::{ErrorCode, Refusal},
    session::{Activity, SessionEvent, Switch},
    text,
};

/// Opens a room, and brings its section's students from the lobby of `main`. Those who are elsewhere are told.
pub fn open_room(hall: &mut Hall, name: &str) -> Result<RoomId, Refusal> {
    if hall.rooms.len() >= MAX_ROOMS {
        return ErrorCode::Busy.refuse(format!("There are {MAX_ROOMS} rooms already. Close one first."));
    }
    let id = hall.rooms.next_number();
    let saved = SavedRoom { id, name: name.into(), ..SavedRoom::default() };
    hall.rooms.insert(RoomState::new(saved, hall.settings.switches, hall.common.real));
    hall.log(|| format!("the teacher opened the room {}", text::quote(name)));
    let section = hall.people.members.iter().filter(|member| {
        hall.rooms.names.home_of_player(member.player(), &hall.course.roster) == id
            && !hall.people.is_teacher(member.id())
    });
    let is_free = |member: &Member| member.room() == RoomId::MAIN && member.activity() == Activity::Lobby;
    for (player, is_free) in
        section.map(|member| (member.player().clone(), is_free(member))).collect::<Vec<_>>()
    {
        if is_free {
            move_member(hall, &player, id);
            hall.people.notify(player.id, Notice::BroughtTo(name.into()));
        } else {
            hall.people.notify(player.id, Notice::RoomOpened(name.into()));
        }
    }
    Ok(id)
}

/// Brings a room's own students from wherever they are, which ends what they are playing. Returns how many are connected.
pub fn bring_section(hall: &mut Hall, to: RoomId) -> u64 {
    let students = hall.course.roster.in_sections(|section| hall.rooms.names.home_of(section) == to);
    let members = students.filter_map(|student| hall.people.members.of_student(student.number));
    let elsewhere = members.filter(|member| member.room() != to && !hall.people.is_teacher(member.id()));
    let mut brought = 0;
    for (player, from) in elsewhere.map(|member| (member.player().clone(), member.room())).collect::<Vec<_>>()
    {
        if let Some(game) = hall.rooms.get(from).games.current_of(player.id).map(|game| game.id) {
            hall.room(from).state.games.set_cutoff(game, Cutoff::Stopped);
        }
        move_member(hall, &player, to);
        hall.people.notify(player.id, Notice::BroughtTo(hall.rooms.get(to).name().clone()));
        broadcast::tell_room_rules(&mut hall.room(to), &player);
        brought += u64::from(!hall.people.members.is_away(player.id));
    }
    brought
}

/// Ends all that is live in a room, and moves everyone to `main`. All but the `closer` are told.
pub fn close_room(hall: &mut Hall, id: RoomId, closer: ConnectionId) {
    let name = hall.rooms.get(id).name().clone();
    ticking::end_races_and_bots(&mut hall.room(id));
    desks::close_desk(hall, id);
    let members = hall.people.members.in_room(id).map(|member| (member.player().clone(), member.activity()));
    for (player, activity) in members.collect::<Vec<_>>() {
        move_member(hall, &player, RoomId::MAIN);
        if activity == Activity::Outside && !hall.rooms.get(RoomId::MAIN).switches().is_on(Switch::Door) {
            sessions::send(&mut hall.room(RoomId::MAIN), player.id, SessionEvent::ShutOut);
        } else if hall.people.members.connection_of(player.id) != Some(closer) {
            hall.people.notify(player.id, Notice::RoomClosed(name.clone()));
            broadcast::tell_room_rules(&mut hall.room(RoomId::MAIN), &player);
        }
    }
    for wall in hall.people.connections.in_room(id).collect::<Vec<_>>() {
        if go_to(hall, wall, RoomId::MAIN).is_err() {
            departures::close_connection(hall, wall, Farewell::DoorClosed);
        }
        hall.people.connections.tell(wall, Event::Notice(Notice::RoomClosed(name.clone())));
    }
    hall.rooms.remove(id);
    assigning::enforce_switches(hall);
    hall.log(|| format!("the teacher closed the room {}", text::quote(&name)));
}

/// Takes a member or a wall to another room's lobby. Only students are bound by doors and pauses.
pub fn go_to(hall: &mut Hall, id: ConnectionId, to: RoomId) -> Result<(), Refusal> {
    let Some(member) = hall.people.member_on(id) else {
        walls::check_door(hall, id, to)?;
        move_connection(hall, id, to);
        return Ok(());
    };
    let player = member.player().clone();
    if !hall.people.connections.is_teacher(id) {
        if member.is_inside() && hall.now_in(member.room()).paused {
            return ErrorCode::Forbidden
                .refuse("The teacher has paused play, so nobody leaves this room just now.");
        }
        let is_home =
            player.student().is_some() && hall.rooms.names.home_of_player(&player, &hall.course.roster) == to;
        if !is_home && !hall.rooms.get(to).switches().is_on(Switch::Door) {
            return ErrorCode::Forbidden.refuse("That room's door is closed to all but its own section.");
        }
    }
    move_member(hall, &player, to);
    Ok(())
}

/// Moves a member to another room's lobby, which gives up whatever they were doing.
pub fn move_member(hall: &mut Hall, player: &Player, to: RoomId) {
    let Some(from) = hall.people.members.get(player.id).map(Member::room).filter(|&from| from != to) else {
        return;
    };
    teaching::remove_from_room(&mut hall.room(from), player);
    hall.people.members.set_room(player.id, to, hall.now_in(to).lesson);
    if let Some(connection) = hall.people.members.connection_of(player.id) {
        move_connection(hall, connection, to);
    }
}

pub fn move_connection(hall: &mut Hall, id: ConnectionId, to: RoomId) {
    feeds::stop_watching(&mut hall.room_of(id), id);
    hall.people.connections.set_room(id, to);
}

//! Opening and closing rooms, and going from one to another.

use super::{Activity, Event, Hall, Member, Notice, RoomState, SavedRoom, Switch, rooms::MAX_ROOMS};
use crate::{
    game::{ConnectionId, Player, RoomId},
    protocol::{ErrorCode, Refusal},
    text,
};

impl Hall {
    /// Its section's students come from the lobby of `main`. Those who are anywhere else are told.
    pub fn open_room(&mut self, name: &str) -> Result<RoomId, Refusal> {
        if self.rooms.len() >= MAX_ROOMS {
            return ErrorCode::Busy.refuse(format!("There are {MAX_ROOMS} rooms already. Close one first."));
        }
        let id = self.rooms.next_number();
        let saved = SavedRoom { id, name: name.into(), ..SavedRoom::default() };
        self.rooms.insert(RoomState::new(saved, self.settings.switches, self.common.real));
        self.log(|| format!("the teacher opened the room {}", text::quote(name)));
        let section = self
            .people
            .members
            .iter()
            .filter(|member| self.home_of(member.player()) == id && !self.people.is_teacher(member.id()));
        let is_free = |member: &Member| member.room() == RoomId::MAIN && member.activity() == Activity::Lobby;
        for (player, is_free) in
            section.map(|member| (member.player().clone(), is_free(member))).collect::<Vec<_>>()
        {
            if is_free {
                self.move_member(&player, id);
                self.people.notify(player.id, Notice::BroughtTo(name.into()));
            } else {
                self.people.notify(player.id, Notice::RoomOpened(name.into()));
            }
        }
        Ok(id)
    }

    /// Ends all that is live in it, and moves everyone to `main`. All but the `closer` are told.
    pub fn close_room(&mut self, id: RoomId, closer: ConnectionId) {
        let name = self.rooms.get(id).name().clone();
        self.room(id).end_races_and_bots();
        self.close_desk(id);
        let members =
            self.people.members.in_room(id).map(|member| (member.player().clone(), member.activity()));
        for (player, activity) in members.collect::<Vec<_>>() {
            self.move_member(&player, RoomId::MAIN);
            if activity == Activity::Outside && !self.rooms.get(RoomId::MAIN).switches().is_on(Switch::Door) {
                self.room(RoomId::MAIN).enter(player.id, Activity::Outside);
            } else if self.people.members.connection_of(player.id) != Some(closer) {
                self.people.notify(player.id, Notice::RoomClosed(name.clone()));
                self.room(RoomId::MAIN).brief(&player);
            }
        }
        for wall in self.people.connections.in_room(id).collect::<Vec<_>>() {
            self.move_connection(wall, RoomId::MAIN);
            self.people.connections.tell(wall, Event::Notice(Notice::RoomClosed(name.clone())));
        }
        self.rooms.remove(id);
        self.enforce_switches();
        self.log(|| format!("the teacher closed the room {}", text::quote(&name)));
    }

    /// The room that is named as a student's section, or else `main`.
    pub fn home_of(&self, player: &Player) -> RoomId {
        match player.student().and_then(|student| self.course.roster.get(student)) {
            Some(student) => self.rooms.home_of(&student.section),
            None => RoomId::MAIN,
        }
    }

    /// Takes a member or a wall to another room's lobby. Only students are bound by doors and pauses.
    pub fn go_to(&mut self, id: ConnectionId, to: RoomId) -> Result<(), Refusal> {
        let Some(member) = self.people.member_on(id) else {
            self.move_connection(id, to);
            return Ok(());
        };
        let player = member.player().clone();
        if !self.people.connections.is_teacher(id) {
            if member.is_inside() && self.now_in(member.room()).paused {
                return ErrorCode::Forbidden
                    .refuse("The teacher has paused play, so nobody leaves this room just now.");
            }
            let is_home = player.student().is_some() && self.home_of(&player) == to;
            if !is_home && !self.rooms.get(to).switches().is_on(Switch::Door) {
                return ErrorCode::Forbidden.refuse("That room's door is closed to all but its own section.");
            }
        }
        self.move_member(&player, to);
        Ok(())
    }

    /// They give up whatever they were doing.
    pub(super) fn move_member(&mut self, player: &Player, to: RoomId) {
        let Some(from) = self.people.members.get(player.id).map(Member::room).filter(|&from| from != to)
        else {
            return;
        };
        self.room(from).see_off(player);
        self.people.members.set_room(player.id, to, self.now_in(to).lesson);
        if let Some(connection) = self.people.members.connection_of(player.id) {
            self.move_connection(connection, to);
        }
    }

    pub(super) fn move_connection(&mut self, id: ConnectionId, to: RoomId) {
        self.room_of(id).stop_watching(id);
        self.people.connections.set_room(id, to);
    }
}

//! Who somebody is: the roster, logging in, and secrets.

use subtle::ConstantTimeEq;

use super::{Activity, Cost, Effect, Farewell, Hall, Member, Name, Named, Naming, Notice, Switch};
use crate::{
    course::{StoredRoster, Token},
    game::{ConnectionId, Origin, Player, PlayerId, RoomId},
    protocol::{ErrorCode, MAX_LINE_BYTES, Refusal},
};

impl Hall {
    /// Students' names are theirs from now on, so a guest who has one is given another.
    pub fn update_roster(&mut self, stored: StoredRoster) {
        // The desk and the store may each bring the same roster, in either order.
        if stored.revision < self.course.roster.revision() {
            return;
        }
        let mut usurpers = Vec::new();
        for student in self.course.roster.update(stored) {
            let Some(name) = self.course.roster.get(student).map(|student| Name::new(&student.player)) else {
                continue;
            };
            self.people.names.reserve(student, &name);
            usurpers.extend(
                self.people.names.holders(&name).filter(|holder| holder.student().is_none()).cloned(),
            );
            if let Some(player) = self.people.members.of_student(student).map(Member::player).cloned() {
                self.rename(&player, &name, Naming::Fixed);
            }
        }
        usurpers.dedup();
        for player in usurpers {
            let name = self.people.names.numbered(&player.name(), 2, &mut self.common.dice);
            self.rename(&player, &name, Naming::Chosen);
            self.people.notify(player.id, Notice::Renamed(name.text));
        }
        self.remove_dropped();
    }

    pub(super) fn remove_dropped(&mut self) {
        let dropped = self.course.roster.iter().filter(|student| student.dropped);
        let members = dropped.filter_map(|student| self.people.members.of_student(student.number));
        for member in members.map(Member::id).collect::<Vec<_>>() {
            self.remove(member, Farewell::Kicked);
        }
    }

    /// Makes a connection's member the student who has this code. A guest keeps what they have done,
    /// but a game that waits for the student comes before the guest's own.
    pub fn log_in(&mut self, id: ConnectionId, code: Token) -> Result<(), Refusal> {
        let Some(student) = self.course.roster.with_code(code).cloned() else {
            return ErrorCode::NotFound
                .refuse("That code or token is mistyped, or no longer works. Check it, or ask the teacher.");
        };
        if student.dropped {
            return ErrorCode::Forbidden.refuse(
                "That code belongs to somebody who is no longer on the class list. Ask the teacher.",
            );
        }
        if student.barred {
            return ErrorCode::Forbidden.refuse("The teacher has stopped that code. Ask for a new one.");
        }
        let Some(me) = self.people.member_on(id) else { return Ok(()) };
        let mut player = me.player().clone();
        let muted = me.is_muted() || student.muted;
        if player.student() == Some(student.number) {
            return Ok(());
        }
        if player.student().is_some() {
            player = self.start_afresh(id, &player);
        }
        let earlier = self.people.members.of_student(student.number);
        let destination =
            self.room_after_login(id, self.rooms.home_of(&student.section), earlier.map(Member::room));
        let missed = earlier.map(|earlier| self.missed_by(earlier)).unwrap_or_default();
        let earlier = earlier.map(|member| member.player().clone());
        let waiting = earlier.clone().filter(|earlier| self.is_busy(earlier.id));
        if waiting.is_some() || self.activity_on(id) == Activity::Outside {
            self.room_of(id).enter(player.id, Activity::Lobby);
        }
        if let Some(idle) = earlier
            && waiting.is_none()
        {
            self.remove(idle.id, Farewell::Resumed);
        }
        if waiting.is_none() {
            self.move_member(&player, destination);
        }
        self.people.names.release(&player);
        player.set_name(student.player);
        player.set_origin(Origin { student: Some(student.number), teacher: false, ..player.origin() });
        self.course.assignments.note_login(&player, self.common.unix_time);
        self.show_anew(&player);
        match waiting {
            Some(waiting) => {
                self.switch_member(id, &waiting);
                player = waiting;
            }
            None => {
                self.people.members.note_login(player.id);
                self.people.names.reclaim(&player);
                self.people.connections.hand_to(id, &player);
                self.note_visit(&player);
                for notice in missed {
                    self.notify(id, notice);
                }
            }
        }
        // Whoever had the code before may have kept the token.
        self.people.members.replace_token(player.id, Token::new(&mut self.common.dice));
        if muted {
            self.keep_muted(&Named::Player(player.clone()), true);
        }
        self.log(|| format!("seat {} logged in as {}", player.id, player.name()));
        Ok(())
    }

    /// Their section's room, or else the one that they were in `before`. A login is no way out of a paused room,
    /// but `main` is where everybody has to start.
    fn room_after_login(&self, id: ConnectionId, home: RoomId, before: Option<RoomId>) -> RoomId {
        let is_inside = self.activity_on(id) != Activity::Outside;
        let here = if is_inside { self.people.room_of(id) } else { RoomId::MAIN };
        let is_holding = |room: RoomId| room != RoomId::MAIN && self.now_in(room).paused;
        match before {
            Some(before) if is_holding(before) => before,
            _ if is_holding(here) => here,
            _ if home != RoomId::MAIN => home,
            Some(before) if here == RoomId::MAIN => before,
            Some(_) | None => here,
        }
    }

    /// Makes a connection a new guest, and voids its token. A student's game waits for their next login.
    pub fn log_out(&mut self, id: ConnectionId) {
        let Some(member) = self.people.member_on(id) else { return };
        let last = member.player().clone();
        let muted = member.is_muted();
        let guest = self.start_afresh(id, &last);
        if last.student().is_some() {
            self.people.members.replace_token(last.id, Token::new(&mut self.common.dice));
        } else {
            self.remove(last.id, Farewell::Quit);
        }
        self.people.members.set_muted(guest.id, muted);
        if !self.rooms.get(self.people.room_of(id)).switches().is_on(Switch::Door) {
            self.room_of(id).enter(guest.id, Activity::Outside);
        }
    }

    fn is_busy(&self, member: PlayerId) -> bool {
        let Some(member) = self.people.members.get(member) else { return false };
        self.rooms.get(member.room()).games.current_of(member.id()).is_some()
            || member.activity().race().is_some()
    }

    /// The next student at a shared terminal takes over nothing. The last one is away, and keeps their game.
    fn start_afresh(&mut self, id: ConnectionId, last: &Player) -> Player {
        let player = self.people.new_guest(last.origin().address, &mut self.common.dice);
        self.room_of(id).stop_watching(id);
        self.people.connections.hand_to(id, &player);
        self.people.members.add(
            player.clone(),
            Token::new(&mut self.common.dice),
            id,
            self.people.room_of(id),
            Activity::Lobby,
        );
        self.hold(last.id, true);
        player
    }

    /// Voids a student's code and token, or a guest's token, and returns the one to use instead.
    pub fn replace_secret(&mut self, named: &Named) -> Token {
        let secret = Token::new(&mut self.common.dice);
        if let Some(student) = named.student() {
            self.course.roster.replace_code(student, secret);
        }
        if let Named::Player(player) = named {
            let token = if player.student().is_some() { Token::new(&mut self.common.dice) } else { secret };
            self.people.members.replace_token(player.id, token);
        }
        secret
    }

    /// Returns the member's new token: the old one may have been on the projector.
    pub fn make_teacher(&mut self, id: ConnectionId, player: &Player) -> Token {
        let member = player.id;
        player.set_origin(Origin { teacher: true, ..player.origin() });
        self.show_anew(player);
        let token = Token::new(&mut self.common.dice);
        self.people.members.replace_token(member, token);
        self.people.connections.make_teacher(id);
        self.common.effects.push(Effect::TeacherArrived(id));
        if self.activity_on(id) == Activity::Outside {
            self.room_of(id).set_activity(member, Activity::Lobby);
        }
        self.log(|| format!("seat {member} is a teacher"));
        token
    }

    pub fn note_wrong_guess(&mut self, id: ConnectionId, wrong: Cost) {
        self.people.connections.note_wrong_guess(id, wrong, self.common.real);
    }

    pub fn is_teacher_key(&self, offered: &str) -> bool {
        self.settings.teacher_key.as_deref().is_some_and(|key| keys_match(key, offered))
    }

    /// A wrong key at the desk slows all guessing, as one in the hall does.
    pub fn note_wrong_key_at_desk(&mut self) {
        self.people.connections.hall_allows(Cost::WrongKey, self.common.real);
        self.log(|| "somebody gave a wrong teacher key at the desk".into());
    }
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

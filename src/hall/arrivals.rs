//! Arriving, dropping, resuming and leaving.

use super::{
    ANNOUNCEMENT_LASTS, Activity, Farewell, Hall, Link, Member, Named, Notice, Switch,
    people::connections::EvictionRank,
};
use crate::{
    course::Token,
    game::{AddressHash, ConnectionId, Origin, Player, PlayerId, RoomId},
    protocol::{ErrorCode, Refusal},
    puzzle::Dice,
};

impl Hall {
    /// Opens a connection, if need be in place of one that gives way. A `wall` gets no member.
    /// It starts in the room of that name if there is one, and otherwise in `main`.
    pub fn arrive(&mut self, address: &str, wall: bool, room: &str) -> Result<Link, Farewell> {
        if self.closed {
            return Err(Farewell::Shutdown);
        }
        let address = AddressHash(Dice::from_word(&format!("{} {address}", self.salt)).bits(63) as u64);
        let room = self.rooms.named(room).unwrap_or(RoomId::MAIN);
        let is_let_in = wall || self.rooms.get(room).switches().is_on(Switch::Door);
        let (activity, eviction_rank) = if is_let_in {
            (Activity::Lobby, EvictionRank::Silent)
        } else {
            (Activity::Outside, EvictionRank::Outside)
        };
        if self.people.connections.len() >= self.settings.max_connections
            && let Some(weakest) = self.people.connections.make_room(address, eviction_rank)?
        {
            self.drop_connection(weakest, Farewell::Full);
        }
        let now = self.common.real;
        if wall {
            return Ok(self.people.connections.open(None, room, address, eviction_rank, now));
        }
        let player = self.people.new_guest(address, &mut self.common.dice);
        let link = self.people.connections.open(Some(player.id), room, address, eviction_rank, now);
        self.log(|| format!("seat {} arrived", player.id));
        self.people.members.add(player, Token::new(&mut self.common.dice), link.id, room, activity);
        Ok(link)
    }

    /// Commands from outside the door earn a connection nothing.
    pub fn note_spoken(&mut self, id: ConnectionId, activity: Activity) {
        if activity != Activity::Outside {
            self.people.connections.set_eviction_rank(id, EvictionRank::Active);
        }
    }

    /// Ends a connection, and all that was only the connection's.
    pub fn hang_up(&mut self, id: ConnectionId, farewell: Farewell) {
        self.room_of(id).stop_watching(id);
        self.people.connections.close(id, farewell);
    }

    /// Ends a connection, and keeps nothing of its member.
    pub fn dismiss_connection(&mut self, id: ConnectionId, farewell: Farewell) {
        match self.people.connections.member_of(id) {
            Some(member) => self.remove(member, farewell),
            None => self.hang_up(id, farewell),
        }
    }

    /// Ends a connection, or notes that it is gone. Its member waits for `resume`.
    pub fn drop_connection(&mut self, id: ConnectionId, farewell: Farewell) {
        let now = self.common.real;
        let kept =
            self.people.member_on(id).filter(|member| member.is_inside() && !self.settings.hold.is_zero());
        let Some(member) = kept else { return self.dismiss_connection(id, farewell) };
        let player = member.player().clone();
        let room = member.room();
        let game = member.activity().game();
        let settled = self.people.connections.get(id).is_some_and(|connection| connection.is_settled(now));
        self.hang_up(id, farewell);
        self.log(|| format!("seat {} ({}) lost its connection", player.id, player.name()));
        if let Some(game) = game {
            self.room(room).notify_audience(game, &Notice::Dropped(player.clone()));
        }
        self.hold(player.id, settled);
    }

    pub fn hold(&mut self, member: PlayerId, settled: bool) {
        let Some(room) = self.people.members.get(member).map(Member::room) else { return };
        if let Some(surplus) = self.people.members.hold(member, settled, self.now_in(room).lesson) {
            self.remove(surplus, Farewell::Quit);
        }
    }

    /// Makes a connection the member's who has this token. The member that it had is given up.
    pub fn resume(&mut self, id: ConnectionId, token: Token) -> Result<(), Refusal> {
        let unknown =
            || ErrorCode::NotFound.because("Nobody has that token. It may be mistyped, or have expired.");
        let wanted = self.people.members.with_token(token).ok_or_else(unknown)?;
        if wanted.connection() == Some(id) {
            return Ok(());
        }
        if wanted.activity() == Activity::Outside {
            return Err(unknown());
        }
        self.switch_member(id, &wanted.player().clone());
        Ok(())
    }

    /// Gives up the member that a connection has, and takes this one from wherever they are.
    pub fn switch_member(&mut self, id: ConnectionId, player: &Player) {
        let Some(address) = self.people.connections.get(id).map(|connection| connection.address()) else {
            return;
        };
        if let Some(other) = self.people.members.connection_of(player.id) {
            self.hang_up(other, Farewell::Resumed);
        }
        self.room_of(id).stop_watching(id);
        if let Some(given_up) = self.people.member_on(id) {
            let (given_up, muted) = (given_up.id(), given_up.is_muted());
            self.forget_member(given_up);
            if muted {
                self.keep_muted(&Named::Player(player.clone()), true);
            }
        }
        self.people.connections.hand_to(id, player);
        if let Some(member) = self.people.members.get(player.id) {
            let room = member.room();
            let missed = self.missed_by(member);
            self.move_connection(id, room);
            for notice in missed {
                self.notify(id, notice);
            }
        }
        self.note_visit(player);
        if let Some(result) = self.people.members.attach(player.id, id) {
            self.people.connections.tell_result(id, result);
        }
        player.set_origin(Origin { address, teacher: false, ..player.origin() });
        self.reclaim_name(player);
        self.room_of(id).carry_on_with(id, player.id);
    }

    /// What a restart has kept from a member who has not been back since.
    pub(super) fn missed_by(&self, member: &Member) -> Vec<Notice> {
        let mut missed = Vec::new();
        if member.is_from_earlier_run() {
            let announcement =
                self.rooms.get(member.room()).announcement_within(ANNOUNCEMENT_LASTS, self.common.real);
            missed.extend(member.cut_off_race().map(Notice::RaceCutOff));
            missed.extend(announcement.cloned().map(Notice::Announcement));
        }
        missed
    }

    pub(super) fn note_visit(&mut self, player: &Player) {
        if let Some(student) = player.student() {
            self.course.roster.note_visit(student, self.common.unix_time);
        }
    }

    /// A member goes for good.
    pub fn remove(&mut self, id: PlayerId, farewell: Farewell) {
        if let Some(connection) = self.people.members.connection_of(id) {
            self.hang_up(connection, farewell);
        }
        self.forget_member(id);
    }

    fn forget_member(&mut self, id: PlayerId) {
        let Some(room) = self.people.members.get(id).map(Member::room) else { return };
        self.room(room).set_activity(id, Activity::Lobby);
        if let Some(player) = self.people.members.remove(id) {
            self.people.names.release(&player);
            self.room(room).forget_player(&player);
        }
    }
}

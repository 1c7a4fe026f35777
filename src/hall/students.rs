//! The verbs for a class: the roster, logging in, assignments, and what a teacher does to one person or one address.

use super::{
    Activity, AssignmentId, Event, Farewell, Hall, Member, Name, Naming, Notice, Plan, Refusal, Slot,
    StoredRoster, Token,
};
use crate::{
    game::{AddressHash, ConnectionId, Game, Origin, Player, PlayerId, QuotaOwner, StudentId},
    protocol::ErrorCode,
    puzzle::Deal,
};

/// Whom a teacher has named.
#[derive(Debug, Clone)]
pub enum Named {
    /// A member or a house bot.
    Player(Player),
    /// A student who is not in the hall.
    Student(StudentId),
}

impl Named {
    pub fn student(&self) -> Option<StudentId> {
        match self {
            Self::Player(player) => player.student(),
            Self::Student(student) => Some(*student),
        }
    }
}

impl Hall {
    /// Students' names are theirs from now on, so a guest who has one is given another.
    pub fn update_roster(&mut self, stored: StoredRoster) {
        let mut usurpers = Vec::new();
        for student in self.roster.update(stored) {
            let Some(name) = self.roster.get(student).map(|student| Name::new(&student.player)) else {
                continue;
            };
            self.names.reserve(student, &name);
            usurpers.extend(self.names.holders(&name).filter(|holder| holder.student().is_none()).cloned());
            if let Some(player) = self.members.of_student(student).map(Member::player).cloned() {
                self.rename(&player, &name, Naming::Fixed);
            }
        }
        usurpers.dedup();
        for player in usurpers {
            let name = self.names.numbered(&player.name(), 2, &mut self.dice);
            self.rename(&player, &name, Naming::Chosen);
            self.notify(player.id, Notice::Renamed(name.text));
        }
    }

    /// Makes a connection's member the student who has this code. A guest keeps what they have done,
    /// but a game that waits for the student comes before the guest's own.
    pub fn log_in(&mut self, id: ConnectionId, code: Token) -> Result<(), Refusal> {
        let Some(student) = self.roster.with_code(code).cloned() else {
            return ErrorCode::NotFound
                .refuse("That code or token is mistyped, or no longer works. Check it, or ask the teacher.");
        };
        if student.barred {
            return ErrorCode::Forbidden.refuse("The teacher has stopped that code. Ask for a new one.");
        }
        let Some(me) = self.member_on(id) else { return Ok(()) };
        let mut player = me.player().clone();
        let muted = me.is_muted() || student.muted;
        if player.student() == Some(student.number) {
            return Ok(());
        }
        if player.student().is_some() {
            player = self.start_afresh(id, &player);
        }
        let earlier = self.members.of_student(student.number).map(|member| member.player().clone());
        let waiting = earlier.clone().filter(|earlier| self.is_busy(earlier.id));
        if waiting.is_some() || self.activity_on(id) == Activity::Outside {
            self.enter(player.id, Activity::Lobby);
        }
        if let Some(idle) = earlier
            && waiting.is_none()
        {
            self.remove(idle.id, Farewell::Resumed);
        }
        self.names.release(&player);
        player.set_name(student.player);
        player.set_origin(Origin { student: Some(student.number), teacher: false, ..player.origin() });
        self.class.note_login(&player);
        self.show_anew(&player);
        match waiting {
            Some(waiting) => {
                self.switch_member(id, &waiting);
                player = waiting;
            }
            None => {
                self.members.note_login(player.id);
                self.names.reclaim(&player);
                self.connections.hand_to(id, &player);
            }
        }
        // Whoever had the code before may have kept the token.
        self.members.replace_token(player.id, Token::new(&mut self.dice));
        if muted {
            self.keep_muted(&Named::Player(player.clone()), true);
        }
        self.log(|| format!("seat {} logged in as {}", player.id, player.name()));
        Ok(())
    }

    fn is_busy(&self, member: PlayerId) -> bool {
        let activity = self.members.get(member).map(Member::activity);
        self.games.current_of(member).is_some() || activity.is_some_and(|activity| activity.race().is_some())
    }

    /// The next student at a shared terminal takes over nothing. The last one is away, and keeps their game.
    fn start_afresh(&mut self, id: ConnectionId, last: &Player) -> Player {
        let player = self.new_guest(last.origin().address);
        self.watchers.forget(id);
        self.connections.hand_to(id, &player);
        self.members.add(player.clone(), Token::new(&mut self.dice), id, Activity::Lobby);
        self.hold(last.id, true);
        player
    }

    /// Voids a student's code and token, or a guest's token, and returns the one to use instead.
    pub fn replace_secret(&mut self, named: &Named) -> Token {
        let secret = Token::new(&mut self.dice);
        if let Some(student) = named.student() {
            self.roster.replace_code(student, secret);
        }
        if let Named::Player(player) = named {
            let token = if player.student().is_some() { Token::new(&mut self.dice) } else { secret };
            self.members.replace_token(player.id, token);
        }
        secret
    }

    pub(super) fn keep_muted(&mut self, named: &Named, muted: bool) {
        if let Some(student) = named.student() {
            self.roster.set_muted(student, muted);
        }
        if let Named::Player(player) = named {
            self.members.set_muted(player.id, muted);
        }
    }

    pub fn set_muted(&mut self, named: &Named, muted: bool) {
        self.keep_muted(named, muted);
        if let Named::Player(player) = named {
            self.notify(player.id, Notice::Muted(muted));
        }
    }

    /// The name stays, for a student all term. The caller has checked that it is free.
    pub fn impose_name(&mut self, named: &Named, name: &Name) {
        self.free_name(name);
        if let Some(student) = named.student() {
            self.names.reserve(student, name);
            self.roster.rename(student, name.text.clone());
        }
        if let Named::Player(player) = named {
            self.rename(player, name, Naming::Fixed);
            self.notify(player.id, Notice::Renamed(name.text.clone()));
        }
    }

    pub fn kick(&mut self, named: &Named) {
        if let Some(student) = named.student() {
            self.roster.bar(student);
        }
        let Named::Player(player) = named else { return };
        match self.bots.group_of(player.id) {
            Some(group) => self.dismiss(group),
            None => self.remove(player.id, Farewell::Kicked),
        }
    }

    /// Those who are here, away or outside the door.
    pub fn guests_at(&self, address: AddressHash) -> Vec<PlayerId> {
        let guests =
            self.members.iter().filter(|member| member.player().quota_owner() == QuotaOwner::Guest(address));
        guests.map(Member::id).collect()
    }

    /// Whether this connection has just been told how many guests are at this address. If not, it is about to be.
    pub fn confirms_clearing(&mut self, id: ConnectionId, address: AddressHash) -> bool {
        self.connections.confirms(id, address, self.now().real)
    }

    /// Removes an address's guests with all that they hold, also what those who have already gone left behind.
    pub fn clear_out(&mut self, address: AddressHash) {
        let quota_owner = QuotaOwner::Guest(address);
        for guest in self.guests_at(address) {
            self.remove(guest, Farewell::Kicked);
        }
        for race in self.races.held_by(quota_owner) {
            self.end_race(race);
        }
        for group in self.bots.held_by(quota_owner) {
            self.dismiss(group);
        }
        self.races.strike_off(quota_owner);
        self.class.strike_off(quota_owner);
        self.unranked.insert(address, self.games.last_number());
    }

    pub fn add_assignment(&mut self, plan: Plan) -> Result<AssignmentId, Refusal> {
        self.class.add(plan)
    }

    /// Students who are already at one of its boards, or are being shown one, start with that on their record.
    pub fn assign(&mut self, id: Option<AssignmentId>) {
        self.class.assign(id);
        self.enforce_switches();
        for game in self.games.newest_first().map(Game::state) {
            if game.replay_of.is_none() && self.is_student(game.owner.id) {
                self.class.note_start(game);
            }
        }
        let mut shown = Vec::new();
        for (id, group) in self.bots.iter() {
            shown.extend(group.games(&self.games).first().map(|game| (id, game.start)));
        }
        for (group, board) in shown {
            self.note_shown(group, &board);
        }
        let Some(assignment) = self.class.assignment() else { return };
        let tasks = self
            .students_here()
            .filter_map(|member| Some((member.id(), assignment.task_for(Some(member.player().person()))?)));
        for (student, task) in tasks.collect::<Vec<_>>() {
            self.tell(student, Event::Notice(Notice::Assigned(task)));
        }
    }

    pub fn give_own_board(&mut self, slot: Slot, player: &Player, deal: Deal) {
        self.class.give_own_board(slot, player, deal);
    }
}

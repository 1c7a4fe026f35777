//! The people and programs in the hall. A member outlasts a connection, and a restart.

mod away;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    course::Token,
    game::{ConnectionId, Player, PlayerId, RaceId, RoomId, StudentId, Time},
    hall::{Notice, RaceView, StartRequest, Whereabouts},
    session::Activity,
};

use away::{Away, EvictionRank};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Here(ConnectionId),
    /// The member has had no connection since this time on their room's lesson clock.
    Away(Time),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    Generated,
    Chosen,
    /// A teacher or the roster chose the name, and the member cannot change it.
    Fixed,
}

/// The numbers are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Mute {
    Off = 0,
    Own = 1,
    /// The person who was muted has logged out, and this guest may be they or the next at that computer.
    Inherited = 2,
}

/// The part of a member that survives a restart.
#[derive(Debug, Clone)]
pub struct SavedMember {
    pub player: Player,
    pub room: RoomId,
    pub token: Token,
    pub naming: Naming,
    pub mute: Mute,
    pub away_since: Option<Time>,
    /// The member's race, which a restart would cut off.
    pub race: Option<RaceId>,
}

#[derive(Debug)]
pub struct Member {
    player: Player,
    room: RoomId,
    token: Token,
    naming: Naming,
    mute: Mute,
    /// Whether a game of theirs has been stored. After a restart that is not known, and is assumed.
    has_stored_games: bool,
    presence: Presence,
    activity: Activity,
    from_earlier_run: bool,
    is_saved: bool,
    again: Option<Box<StartRequest>>,
    /// The result of a race that ended while the member was away.
    missed_result: Option<Box<RaceView>>,
    /// A race that a restart ended, which the member has not been told about yet.
    cut_off_race: Option<RaceId>,
}

impl Member {
    pub fn id(&self) -> PlayerId {
        self.player.id
    }

    pub fn player(&self) -> &Player {
        &self.player
    }

    pub fn room(&self) -> RoomId {
        self.room
    }

    pub fn token(&self) -> Token {
        self.token
    }

    pub fn naming(&self) -> Naming {
        self.naming
    }

    pub fn is_muted(&self) -> bool {
        self.mute != Mute::Off
    }

    /// Returns whether the teacher muted this very person. Only such a mute follows them through a login.
    pub fn has_own_mute(&self) -> bool {
        self.mute == Mute::Own
    }

    pub fn has_stored_games(&self) -> bool {
        self.has_stored_games
    }

    pub fn activity(&self) -> Activity {
        self.activity
    }

    pub fn again(&self) -> Option<&StartRequest> {
        self.again.as_deref()
    }

    pub fn connection(&self) -> Option<ConnectionId> {
        match self.presence {
            Presence::Here(connection) => Some(connection),
            Presence::Away(_) => None,
        }
    }

    pub fn away_since(&self) -> Option<Time> {
        match self.presence {
            Presence::Here(_) => None,
            Presence::Away(since) => Some(since),
        }
    }

    /// Returns whether the member is connected and past the door.
    pub fn is_inside(&self) -> bool {
        self.connection().is_some() && self.activity != Activity::Outside
    }

    pub fn whereabouts(&self) -> Whereabouts {
        match self.presence {
            Presence::Away(_) => Whereabouts::Away,
            Presence::Here(_) if self.activity == Activity::Outside => Whereabouts::Outside,
            Presence::Here(_) => Whereabouts::Here,
        }
    }

    /// Returns whether others may take this name. A restart frees a guest's, who may come back without the token.
    pub fn yields_name(&self) -> bool {
        self.from_earlier_run && self.player.student().is_none()
    }

    /// Returns whether the member was restored at startup and has not connected since.
    pub fn is_from_earlier_run(&self) -> bool {
        self.from_earlier_run
    }

    pub fn cut_off_race(&self) -> Option<RaceId> {
        self.cut_off_race
    }

    /// Returns what to save of the member. Someone outside the door has nothing to come back to, and is not saved.
    fn saved(&self) -> Option<SavedMember> {
        if !self.is_saved || self.activity == Activity::Outside {
            return None;
        }
        Some(SavedMember {
            player: self.player.clone(),
            room: self.room,
            token: self.token,
            naming: self.naming,
            mute: self.mute,
            away_since: self.away_since(),
            race: self.cut_off_race.or(self.activity.race()),
        })
    }
}

#[derive(Debug, Default)]
pub struct Members {
    members: BTreeMap<PlayerId, Box<Member>>,
    by_room: BTreeSet<(RoomId, PlayerId)>,
    tokens: HashMap<Token, PlayerId>,
    students: HashMap<StudentId, PlayerId>,
    away: Away,
    /// Each of these notices waits for a member who is away.
    kept_notices: FxHashMap<PlayerId, Notice>,
    unsaved: FxHashSet<PlayerId>,
}

impl Members {
    pub fn get(&self, id: PlayerId) -> Option<&Member> {
        self.members.get(&id).map(Box::as_ref)
    }

    /// Iterates over the members in the order of their first arrival.
    pub fn iter(&self) -> impl Iterator<Item = &Member> {
        self.members.values().map(Box::as_ref)
    }

    pub fn in_room(&self, room: RoomId) -> impl Iterator<Item = &Member> {
        let ids = self.by_room.range((room, PlayerId(0))..=(room, PlayerId(u64::MAX)));
        ids.filter_map(|&(_, id)| self.get(id))
    }

    pub fn with_token(&self, token: Token) -> Option<&Member> {
        self.get(*self.tokens.get(&token)?)
    }

    pub fn of_student(&self, student: StudentId) -> Option<&Member> {
        self.get(*self.students.get(&student)?)
    }

    pub fn connection_of(&self, id: PlayerId) -> Option<ConnectionId> {
        self.get(id)?.connection()
    }

    pub fn is_away(&self, id: PlayerId) -> bool {
        self.get(id).is_some_and(|member| member.connection().is_none())
    }

    pub fn away_count(&self) -> usize {
        self.away.len()
    }

    /// Returns a member to change, and marks them as needing to be saved.
    fn change(&mut self, id: PlayerId) -> Option<&mut Member> {
        let member = self.members.get_mut(&id)?;
        self.unsaved.insert(id);
        Some(member)
    }

    fn insert(&mut self, saved: SavedMember, presence: Presence, activity: Activity) {
        let SavedMember { player, room, token, naming, mute, race, .. } = saved;
        let member = Member {
            player,
            room,
            token,
            naming,
            mute,
            has_stored_games: matches!(presence, Presence::Away(_)),
            presence,
            activity,
            from_earlier_run: matches!(presence, Presence::Away(_)),
            is_saved: true,
            again: None,
            missed_result: None,
            cut_off_race: race,
        };
        self.by_room.insert((room, member.id()));
        self.tokens.insert(token, member.id());
        self.students.extend(member.player.student().map(|student| (student, member.id())));
        self.unsaved.insert(member.id());
        self.members.insert(member.id(), Box::new(member));
    }

    pub fn add(
        &mut self,
        player: Player,
        token: Token,
        connection: ConnectionId,
        room: RoomId,
        activity: Activity,
    ) {
        let new = SavedMember {
            player,
            room,
            token,
            naming: Naming::Generated,
            mute: Mute::Off,
            away_since: None,
            race: None,
        };
        self.insert(new, Presence::Here(connection), activity);
    }

    /// Restores a saved member as away. One who was connected when the server stopped counts as away from `now`.
    pub fn restore(&mut self, saved: SavedMember, now: Time) {
        let since = saved.away_since.unwrap_or(now);
        self.away.insert(
            saved.player.id,
            saved.room,
            since,
            saved.player.quota_owner(),
            EvictionRank::Settled,
        );
        self.insert(saved, Presence::Away(since), Activity::Lobby);
    }

    pub fn remove(&mut self, id: PlayerId) -> Option<Player> {
        let member = self.members.remove(&id)?;
        if let Some(since) = member.away_since() {
            self.away.remove(id, member.room, since);
        }
        self.by_room.remove(&(member.room, id));
        if let Some(student) = member.player.student()
            && self.students.get(&student) == Some(&id)
        {
            self.students.remove(&student);
        }
        self.tokens.remove(&member.token);
        self.kept_notices.remove(&id);
        self.unsaved.insert(id);
        Some(member.player)
    }

    /// Returns the member's previous activity. Only `actions/transitions.rs` may call this.
    pub fn set_activity(&mut self, id: PlayerId, activity: Activity) -> Option<Activity> {
        let before = std::mem::replace(&mut self.members.get_mut(&id)?.activity, activity);
        if before == Activity::Outside || before.race() != activity.race() {
            self.unsaved.insert(id);
        }
        Some(before)
    }

    /// Keeps a member whose connection has gone. Returns another who must go to make room.
    pub fn hold(&mut self, id: PlayerId, settled: bool, now: Time) -> Option<PlayerId> {
        let member = self.change(id)?;
        member.presence = Presence::Away(now);
        let is_busy = member.activity.game().is_some() || member.activity.race().is_some();
        let eviction_rank = match (is_busy || member.naming != Naming::Generated, settled) {
            (false, _) => EvictionRank::Nothing,
            (true, false) => EvictionRank::Something,
            (true, true) => EvictionRank::Settled,
        };
        let quota_owner = member.player.quota_owner();
        let room = member.room;
        self.away.insert(id, room, now, quota_owner, eviction_rank);
        self.away.choose_member_to_forget()
    }

    /// Gives a member a connection. Returns the result of a race that ended while they were away.
    pub fn attach(&mut self, id: PlayerId, connection: ConnectionId) -> Option<Box<RaceView>> {
        let member = self.change(id)?;
        let before = std::mem::replace(&mut member.presence, Presence::Here(connection));
        member.from_earlier_run = false;
        member.cut_off_race = None;
        let missed = member.missed_result.take();
        let room = member.room;
        if let Presence::Away(since) = before {
            self.away.remove(id, room, since);
        }
        self.kept_notices.remove(&id);
        missed
    }

    /// Moves a member to another room. One who is away starts their wait afresh, at `now` on the new room's clock.
    pub fn set_room(&mut self, id: PlayerId, room: RoomId, now: Time) {
        let Some(member) = self.change(id) else { return };
        let before = std::mem::replace(&mut member.room, room);
        let away_since = member.away_since();
        self.by_room.remove(&(before, id));
        self.by_room.insert((room, id));
        if let Some(since) = away_since {
            self.away.remove(id, before, since);
            self.hold(id, true, now);
        }
    }

    /// Records each member's race as cut off, before the stopping server ends every race.
    pub fn note_races_cut_off(&mut self) {
        for member in self.members.values_mut() {
            member.cut_off_race = member.cut_off_race.or(member.activity.race());
        }
    }

    pub fn away_longer_than(&self, room: RoomId, limit: Duration, now: Time) -> Vec<PlayerId> {
        now.checked_sub(limit).map(|latest| self.away.since_at_most(room, latest)).unwrap_or_default()
    }

    pub fn replace_token(&mut self, id: PlayerId, token: Token) {
        let Some(member) = self.change(id) else { return };
        let old = std::mem::replace(&mut member.token, token);
        self.tokens.remove(&old);
        self.tokens.insert(token, id);
    }

    /// Records that the member has logged in as a student, which fixes their name.
    pub fn note_login(&mut self, id: PlayerId) {
        let Some(member) = self.change(id) else { return };
        member.naming = Naming::Fixed;
        let student = member.player.student();
        self.students.extend(student.map(|student| (student, id)));
    }

    /// Excludes a member from saving, because nobody could resume them after a restart.
    pub fn never_save(&mut self, id: PlayerId) {
        if let Some(member) = self.change(id) {
            member.is_saved = false;
        }
    }

    pub fn set_muted(&mut self, id: PlayerId, muted: bool) {
        if let Some(member) = self.change(id) {
            member.mute = if muted { Mute::Own } else { Mute::Off };
        }
    }

    pub fn inherit_mute(&mut self, id: PlayerId) {
        if let Some(member) = self.change(id) {
            member.mute = Mute::Inherited;
        }
    }

    pub fn note_stored_game(&mut self, id: PlayerId) {
        if let Some(member) = self.members.get_mut(&id) {
            member.has_stored_games = true;
        }
    }

    pub fn set_naming(&mut self, id: PlayerId, naming: Naming) {
        if let Some(member) = self.change(id) {
            member.naming = naming;
        }
    }

    pub fn mark_as_program(&mut self, id: PlayerId) {
        if let Some(member) = self.change(id) {
            member.player.mark_as_program();
        }
    }

    pub fn set_again(&mut self, id: PlayerId, again: StartRequest) {
        if let Some(member) = self.members.get_mut(&id) {
            member.again = Some(Box::new(again));
        }
    }

    pub fn keep_notice(&mut self, id: PlayerId, notice: Notice) {
        if self.is_away(id) {
            self.kept_notices.insert(id, notice);
        }
    }

    pub fn kept_notice(&self, id: PlayerId) -> Option<&Notice> {
        self.kept_notices.get(&id)
    }

    pub fn keep_result(&mut self, id: PlayerId, result: Box<RaceView>) {
        if let Some(member) = self.members.get_mut(&id) {
            member.missed_result = Some(result);
        }
    }

    /// Takes the members who have changed since the last call. `None` stands for one to delete from the store.
    pub fn take_unsaved(&mut self) -> FxHashMap<PlayerId, Option<SavedMember>> {
        let unsaved = std::mem::take(&mut self.unsaved);
        unsaved.into_iter().map(|id| (id, self.get(id).and_then(Member::saved))).collect()
    }
}

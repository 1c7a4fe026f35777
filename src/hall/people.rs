//! The verbs for people: arriving, dropping, resuming and leaving, what they are doing, their names, and telling them.

use std::sync::Arc;

use super::{
    Activity, Cost, Event, Farewell, Hall, Link, Member, Name, Named, Naming, Notice, RaceFacts, Rank,
    Refusal, Situation, Speech, StartRequest, Subject, Switch, Target, Token, connections::EvictionRank,
};
use crate::{
    game::{AddressHash, ConnectionId, Nature, Origin, Player, PlayerId, RaceId},
    protocol::ErrorCode,
    puzzle::Dice,
};

impl Hall {
    /// Opens a connection, if need be in place of one that gives way. A `wall` gets no member.
    pub fn arrive(&mut self, address: &str, wall: bool) -> Result<Link, Farewell> {
        if self.closed {
            return Err(Farewell::Shutdown);
        }
        let address = AddressHash(Dice::from_word(&format!("{} {address}", self.salt)).bits(63) as u64);
        let is_let_in = wall || self.class.switches().is_on(Switch::Door);
        let (activity, eviction_rank) = if is_let_in {
            (Activity::Lobby, EvictionRank::Silent)
        } else {
            (Activity::Outside, EvictionRank::Outside)
        };
        if self.connections.len() >= self.settings.max_connections
            && let Some(weakest) = self.connections.make_room(address, eviction_rank)?
        {
            self.drop_connection(weakest, Farewell::Full);
        }
        let now = self.now().real;
        if wall {
            return Ok(self.connections.open(None, address, eviction_rank, now));
        }
        let player = self.new_guest(address);
        let link = self.connections.open(Some(player.id), address, eviction_rank, now);
        self.log(|| format!("seat {} arrived", player.id));
        self.members.add(player, Token::new(&mut self.dice), link.id, activity);
        Ok(link)
    }

    pub(super) fn new_guest(&mut self, address: AddressHash) -> Player {
        let name = self.names.friendly(&mut self.dice);
        self.names.enrol(&name, Nature::Person, Origin { address, ..Origin::default() })
    }

    /// Commands from outside the door earn a connection nothing.
    pub fn note_spoken(&mut self, id: ConnectionId, activity: Activity) {
        if activity != Activity::Outside {
            self.connections.set_eviction_rank(id, EvictionRank::Active);
        }
    }

    pub fn member_on(&self, id: ConnectionId) -> Option<&Member> {
        self.members.get(self.connections.member_of(id)?)
    }

    /// What a connection's member is doing, or what a wall is watching.
    pub fn activity_on(&self, id: ConnectionId) -> Activity {
        match self.member_on(id) {
            Some(member) => member.activity(),
            None => self.watchers.target_of(id).map_or(Activity::Lobby, Activity::Watching),
        }
    }

    pub fn is_teacher(&self, member: PlayerId) -> bool {
        self.members.connection_of(member).is_some_and(|connection| self.connections.is_teacher(connection))
    }

    /// Those who are connected, past the door, and no teacher.
    pub fn students_here(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.is_inside() && !self.is_teacher(member.id()))
    }

    /// What the policy needs to know about a connection.
    pub fn situation(&self, id: ConnectionId) -> Situation {
        let member = self.member_on(id);
        let activity = member.map_or_else(|| self.activity_on(id), Member::activity);
        let controlled =
            member.and_then(|member| self.view().controlled_bots(member, self.watchers.toured()));
        Situation {
            rank: match member {
                None => Rank::Wall,
                Some(_) if self.connections.is_teacher(id) => Rank::Teacher,
                Some(_) => Rank::Student,
            },
            activity,
            switches: self.class.switches(),
            every_move_counts: self.settings.only_assigned,
            muted: member.is_some_and(Member::is_muted),
            name_fixed: member.is_some_and(|member| member.naming() == Naming::Fixed),
            owns_a_game: member.is_some_and(|member| self.games.current_of(member.id()).is_some()),
            has_started_something: member.is_some_and(|member| member.again().is_some()),
            race: activity.race().and_then(|race| self.race_facts(race, member.map(Member::id))),
            controls: controlled.and_then(|group| self.bots.get(group)).map(|group| group.controls()),
        }
    }

    pub fn race_facts(&self, id: RaceId, asker: Option<PlayerId>) -> Option<RaceFacts> {
        let scoreboard = self.view().scoreboard(id)?;
        let race = self.races.get(id);
        Some(RaceFacts {
            phase: scoreboard.phase(),
            open_to_all: race.is_some_and(|race| !race.rules().private),
            is_contest: scoreboard.rounds() > 1,
            by_teacher: race.is_some_and(|race| race.is_teachers()),
            hosted_by_asker: asker == Some(scoreboard.host().id),
        })
    }

    /// The one place where what a member is doing changes. It gives up the game and the race that they leave.
    pub(super) fn set_activity(&mut self, id: PlayerId, activity: Activity) {
        let Some(before) = self.members.set_activity(id, activity) else { return };
        if let Some(connection) = self.members.connection_of(id) {
            self.turn(connection, activity.target());
        }
        if let Some(game) = before.game()
            && activity.game() != Some(game)
            && self.games.state(game).is_some_and(|game| game.mover.id == id)
        {
            self.end_game(game);
        }
        if before.race() == activity.race() {
            return;
        }
        if let Some(race) = activity.race().and_then(|race| self.races.get_mut(race)) {
            race.note_entered(id);
        }
        if let Some(race) = before.race().and_then(|race| self.races.get_mut(race)) {
            race.note_left(id);
            if race.rules().private && race.opener() == id {
                let race = race.id();
                self.end_race(race);
            }
        }
    }

    /// A member takes up something new, so nothing more is sent of what they were watching.
    pub fn enter(&mut self, id: PlayerId, activity: Activity) {
        if let Some(connection) = self.members.connection_of(id) {
            self.watchers.forget(connection);
        }
        self.set_activity(id, activity);
    }

    pub fn watch(&mut self, id: ConnectionId, target: Target) {
        self.watchers.forget(id);
        self.redirect(id, Some(target));
        if target == Target::Projector {
            self.refresh_projector();
        }
    }

    /// Has a member or a wall watch something, or go to the lobby.
    pub(super) fn redirect(&mut self, id: ConnectionId, target: Option<Target>) {
        match self.connections.member_of(id) {
            Some(member) => self.set_activity(member, target.map_or(Activity::Lobby, Activity::Watching)),
            None => self.turn(id, target),
        }
    }

    fn turn(&mut self, id: ConnectionId, target: Option<Target>) {
        let (watchers, connections, view) = self.watchers_and_view();
        if let Some(connection) = connections.get(id) {
            watchers.turn(id, connection, target, view);
        }
    }

    /// Sends everyone who watches something that has gone back to the lobby. Those who are away find out on resuming.
    pub(super) fn release_watchers(&mut self, target: Target) {
        for connection in self.watchers.following(target).collect::<Vec<_>>() {
            self.redirect(connection, None);
            self.watchers.run_out(connection);
            self.connections.wake(connection);
        }
    }

    /// Ends a connection, and all that was only the connection's.
    pub(super) fn hang_up(&mut self, id: ConnectionId, farewell: Farewell) {
        self.watchers.forget(id);
        self.connections.close(id, farewell);
    }

    /// Ends a connection, and keeps nothing of its member.
    pub fn dismiss_connection(&mut self, id: ConnectionId, farewell: Farewell) {
        match self.connections.member_of(id) {
            Some(member) => self.remove(member, farewell),
            None => self.hang_up(id, farewell),
        }
    }

    /// Ends a connection, or notes that it is gone. Its member waits for `resume`.
    pub fn drop_connection(&mut self, id: ConnectionId, farewell: Farewell) {
        let now = self.now();
        let kept = self.member_on(id).filter(|member| member.is_inside() && !self.settings.hold.is_zero());
        let Some(member) = kept else { return self.dismiss_connection(id, farewell) };
        let player = member.player().clone();
        let game = member.activity().game();
        let settled = self.connections.get(id).is_some_and(|connection| connection.is_settled(now.real));
        self.hang_up(id, farewell);
        self.log(|| format!("seat {} ({}) lost its connection", player.id, player.name()));
        if let Some(game) = game {
            self.notify_audience(game, &Notice::Dropped(player.clone()));
        }
        self.hold(player.id, settled);
    }

    pub(super) fn hold(&mut self, member: PlayerId, settled: bool) {
        if let Some(surplus) = self.members.hold(member, settled, self.now().lesson) {
            self.remove(surplus, Farewell::Quit);
        }
    }

    /// Makes a connection the member's who has this token. The member that it had is given up.
    pub fn resume(&mut self, id: ConnectionId, token: Token) -> Result<(), Refusal> {
        let unknown =
            || ErrorCode::NotFound.because("No seat has that token. It may be mistyped, or have expired.");
        let wanted = self.members.with_token(token).ok_or_else(unknown)?;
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
    pub(super) fn switch_member(&mut self, id: ConnectionId, player: &Player) {
        let Some(address) = self.connections.get(id).map(|connection| connection.address()) else { return };
        if let Some(other) = self.members.connection_of(player.id) {
            self.hang_up(other, Farewell::Resumed);
        }
        self.watchers.forget(id);
        if let Some(given_up) = self.member_on(id) {
            let (given_up, muted) = (given_up.id(), given_up.is_muted());
            self.forget_member(given_up);
            if muted {
                self.keep_muted(&Named::Player(player.clone()), true);
            }
        }
        self.connections.hand_to(id, player);
        if let Some(result) = self.members.attach(player.id, id) {
            self.connections.tell_result(id, result);
        }
        player.set_origin(Origin { address, teacher: false, ..player.origin() });
        self.reclaim_name(player);
        self.carry_on_with(id, player.id);
    }

    /// After a restart a guest's name may have gone to somebody else. Then they get it with a number.
    fn reclaim_name(&mut self, player: &Player) {
        let name = Name::new(&player.name());
        if self.check_name_is_free(&Named::Player(player.clone()), &name).is_ok() {
            self.free_name(&name);
            self.names.reclaim(player);
        } else if let Some(naming) = self.members.get(player.id).map(Member::naming) {
            let numbered = self.names.numbered(&name.text, 2, &mut self.dice);
            self.rename(player, &numbered, naming);
        }
    }

    /// Takes up what a member was doing before they dropped, if that is still there.
    fn carry_on_with(&mut self, id: ConnectionId, member: PlayerId) {
        let activity = self.activity_on(id);
        let has_gone = activity.target().is_some_and(|target| !self.view().exists(target));
        self.set_activity(member, if has_gone { Activity::Lobby } else { activity });
        if let Activity::Playing(game) = activity {
            // A game that a stop cut off is in play again.
            self.games.mark_unsaved(game);
            self.seek_par(member, Subject::Game(game));
        }
        self.connections.wake(id);
    }

    /// A member goes for good.
    pub fn remove(&mut self, id: PlayerId, farewell: Farewell) {
        if let Some(connection) = self.members.connection_of(id) {
            self.hang_up(connection, farewell);
        }
        self.forget_member(id);
    }

    fn forget_member(&mut self, id: PlayerId) {
        self.set_activity(id, Activity::Lobby);
        if let Some(player) = self.members.remove(id) {
            self.forget_player(&player);
        }
    }

    /// For members and house bots alike.
    pub(super) fn forget_player(&mut self, player: &Player) {
        self.names.release(player);
        self.games.forget_player(player.id);
        self.watchers.forget_player(player.id);
        self.release_watchers(Target::Player(player.id));
    }

    pub fn check_name_is_free(&self, asker: &Named, name: &Name) -> Result<(), Refusal> {
        if self.names.reserved_for(name).any(|student| asker.student() != Some(student)) {
            return ErrorCode::NameTaken
                .refuse("That name is a student's. If it is yours, type login and your code.");
        }
        let is_asker = |holder: &Player| matches!(asker, Named::Player(asker) if asker == holder);
        let yields = |holder: &Player| self.members.get(holder.id).is_some_and(Member::yields_name);
        let Some(rival) = self.names.holders(name).find(|holder| !is_asker(holder) && !yields(holder)) else {
            return Ok(());
        };
        ErrorCode::NameTaken.refuse(if self.members.is_away(rival.id) {
            "That name is kept for someone who lost their connection. If that was you, type resume and your token."
        } else {
            "That name, or one that looks like it, is taken."
        })
    }

    pub(super) fn free_name(&mut self, name: &Name) {
        for holder in self.names.holders(name).cloned().collect::<Vec<_>>() {
            self.names.release(&holder);
        }
    }

    /// The caller has checked that the name is free.
    pub fn rename(&mut self, player: &Player, name: &Name, naming: Naming) {
        self.free_name(name);
        self.names.rename(player, name);
        self.members.set_naming(player.id, naming);
        self.show_anew(player);
    }

    pub fn mark_as_program(&mut self, player: &Player) {
        self.members.mark_as_program(player.id);
        self.show_anew(player);
    }

    /// What has been rendered, sent or stored of a player has their old name in it.
    pub(super) fn show_anew(&mut self, player: &Player) {
        let id = player.id;
        self.renamed.insert(id, player.clone());
        self.games.redraw_for(id);
        if let Some(race) = self.members.get(id).and_then(|member| member.activity().race())
            && let Some(scoreboard) = self.scoreboard_mut(race)
        {
            scoreboard.touch();
        }
    }

    pub fn set_again(&mut self, id: PlayerId, again: StartRequest) {
        self.members.set_again(id, again);
    }

    /// Returns the member's new token: the old one may have been on the projector.
    pub fn make_teacher(&mut self, id: ConnectionId, player: &Player) -> Token {
        let member = player.id;
        player.set_origin(Origin { teacher: true, ..player.origin() });
        self.show_anew(player);
        let token = Token::new(&mut self.dice);
        self.members.replace_token(member, token);
        self.connections.make_teacher(id);
        if self.activity_on(id) == Activity::Outside {
            self.set_activity(member, Activity::Lobby);
        }
        self.log(|| format!("seat {member} is a teacher"));
        token
    }

    pub fn charge(&mut self, id: ConnectionId, cost: Cost) -> Result<(), Refusal> {
        self.connections.charge(id, cost, self.now().real)
    }

    pub fn note_wrong_guess(&mut self, id: ConnectionId, wrong: Cost) {
        self.connections.note_wrong_guess(id, wrong, self.now().real);
    }

    /// A member who is away misses it.
    pub fn tell(&mut self, member: PlayerId, event: Event) {
        if let Some(connection) = self.members.connection_of(member) {
            self.connections.tell(connection, event);
        }
    }

    pub fn notify(&mut self, member: PlayerId, notice: Notice) {
        self.tell(member, Event::Notice(notice));
    }

    /// Returns how many were told.
    pub fn tell_all(&mut self, event: &Event, wanted: impl Fn(&Self, ConnectionId) -> bool) -> usize {
        let hearers: Vec<ConnectionId> =
            self.connections.iter().map(|(id, _)| id).filter(|&id| wanted(self, id)).collect();
        for &hearer in &hearers {
            self.connections.tell(hearer, event.clone());
        }
        hearers.len()
    }

    pub(super) fn notify_students(&mut self, notice: Notice) {
        self.tell_all(&Event::Notice(notice), |hall, id| {
            hall.member_on(id).is_some_and(Member::is_inside) && !hall.connections.is_teacher(id)
        });
    }

    /// Speaks to the others in the same place. Returns how many heard.
    pub fn say(&mut self, speaker: ConnectionId, speech: Arc<Speech>) -> usize {
        let room_of =
            |hall: &Self, id| hall.view().chat_room(hall.member_on(id)?.activity(), hall.watchers.toured());
        let Some(room) = room_of(self, speaker) else { return 0 };
        self.tell_all(&Event::Say(speech), |hall, id| id != speaker && room_of(hall, id) == Some(room))
    }
}

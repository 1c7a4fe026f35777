//! What each member is doing, and what each connection is watching.

use super::Room;
use crate::{
    game::{ConnectionId, Player, PlayerId},
    hall::{Activity, Effect, Stage, Subject, Target},
};

impl Room<'_> {
    /// The one place where what a member is doing changes. It gives up the game and the race that they leave.
    pub fn set_activity(&mut self, id: PlayerId, activity: Activity) {
        let Some(before) = self.people.members.set_activity(id, activity) else { return };
        if let Some(connection) = self.people.members.connection_of(id) {
            self.turn(connection, activity.target());
        }
        if let Some(game) = before.game()
            && activity.game() != Some(game)
            && self.state.games.state(game).is_some_and(|game| game.mover.id == id)
        {
            self.end_game(game);
        }
        if before.race() == activity.race() {
            return;
        }
        if let Some(race) = activity.race().and_then(|race| self.state.races.get_mut(race)) {
            race.note_entered(id);
        }
        if let Some(race) = before.race().and_then(|race| self.state.races.get_mut(race)) {
            race.note_left(id);
            if race.rules().private && race.opener() == id {
                let race = race.id();
                self.common.deserted_races.push((self.id(), race));
            }
        }
    }

    /// A member takes up something new, so nothing more is sent of what they were watching.
    pub fn enter(&mut self, id: PlayerId, activity: Activity) {
        if let Some(connection) = self.people.members.connection_of(id) {
            self.state.watchers.forget(connection);
        }
        self.set_activity(id, activity);
    }

    pub fn watch(&mut self, id: ConnectionId, target: Target) {
        self.state.watchers.forget(id);
        self.redirect(id, Some(target));
    }

    /// Has a member or a wall watch something, or go to the lobby.
    pub fn redirect(&mut self, id: ConnectionId, target: Option<Target>) {
        match self.people.connections.member_of(id) {
            Some(member) => self.set_activity(member, target.map_or(Activity::Lobby, Activity::Watching)),
            None => self.turn(id, target),
        }
    }

    fn turn(&mut self, id: ConnectionId, target: Option<Target>) {
        let (watchers, view) = self.state.watchers_and_view(self.people, self.common.real);
        if let Some(connection) = self.people.connections.get(id) {
            watchers.turn(id, connection, target, view);
        }
    }

    /// Sends everyone who watches something that has gone back to the lobby. Those who are away find out on resuming.
    pub fn release_watchers(&mut self, target: Target) {
        for connection in self.state.watchers.following(target).collect::<Vec<_>>() {
            self.redirect(connection, None);
            self.state.watchers.run_out(connection);
            self.people.connections.wake(connection);
        }
    }

    /// Takes up what a member was doing before they dropped, if that is still there.
    pub fn carry_on_with(&mut self, id: ConnectionId, member: PlayerId) {
        let activity = self.activity_on(id);
        let has_gone = activity.target().is_some_and(|target| !self.view().exists(target));
        self.set_activity(member, if has_gone { Activity::Lobby } else { activity });
        if let Activity::Playing(game) = activity {
            // A game that a stop cut off is in play again.
            self.state.games.mark_unsaved(game);
            self.seek_par(member, Subject::Game(game));
        }
        self.people.connections.wake(id);
    }

    /// A member or a house bot has left the room.
    pub fn forget_player(&mut self, player: &Player) {
        self.state.games.forget_player(player.id);
        self.state.watchers.forget_player(player.id);
        self.release_watchers(Target::Player(player.id));
    }

    /// Somebody who is getting on with the assignment is not stuck for being taken off it.
    pub(super) fn call_away(&mut self, player: &Player) {
        if let Some(assignment) = self.state.assignment(self.course)
            && let Some(record) = assignment.record(player.person())
            && Stage::of(assignment, record, true, self.view()) == Stage::Playing
        {
            self.course.assignments.note_called_away(assignment.id(), player.person());
        }
    }

    /// A member is about to go to another room, and leaves nothing live behind.
    pub fn see_off(&mut self, player: &Player) {
        self.call_away(player);
        self.enter(player.id, Activity::Lobby);
        self.dismiss_groups(|_, _, _, owner| owner == player);
        self.forget_player(player);
    }

    /// What has been rendered of a player has their old name in it.
    pub fn show_anew(&mut self, player: PlayerId) {
        if let Some(game) = self.state.games.redraw_for(player) {
            self.common.effects.push(Effect::ShowMove(self.state.watchers.wake_audience(game)));
        }
        self.state.races.show_anew(player);
        for connection in self.state.watchers.show_anew(player) {
            self.people.connections.wake(connection);
        }
    }

    /// Nothing more is sent of what the connection was watching.
    pub fn stop_watching(&mut self, id: ConnectionId) {
        self.state.watchers.forget(id);
    }
}

//! Races and comparisons: opening, joining, starting and ending.

use std::time::Duration;

use super::Room;
use crate::{
    bot::strategy::{Speed, Strategy},
    game::{Clock, ConnectionId, Player, PlayerId, RaceId},
    hall::{
        Activity, Cost, Effect, Event, Finished, Member, Notice, Phase, Projection, Race, RaceKind,
        RaceRules, StartRequest, Subject, Target,
        bots::Role,
        no_race,
        races::{Attendance, Opener, Podium, Scoreboard, Terms},
    },
    protocol::Refusal,
    puzzle::Deal,
};

const COMPARISON_TIME: Duration = Duration::from_secs(3600);

impl Room<'_> {
    /// Of a race or of a comparison.
    pub fn scoreboard_mut(&mut self, id: RaceId) -> Option<&mut Scoreboard> {
        match self.state.races.get_mut(id) {
            Some(race) => Some(race.scoreboard_mut()),
            None => self.state.bots.comparison_mut(id),
        }
    }

    pub fn open_race(
        &mut self,
        host: &Player,
        rules: &RaceRules,
        deal: Deal,
        later: &[Deal],
        rematch_of: Option<RaceId>,
    ) -> RaceId {
        let id = self.common.next_race();
        let teacher = self.people.is_teacher(host.id);
        let now = self.now();
        let race =
            Race::new(id, rules, deal, later, Opener { player: host.clone(), teacher, rematch_of }, now);
        let kind = race.scoreboard().kind();
        self.people.members.set_again(host.id, race.rematch_for(host.id));
        if race.is_for_the_class() {
            self.turn_wall_to_race(host);
        }
        self.state.races.insert(race);
        self.seek_par(host.id, Subject::Race(id));
        if rules.host_only {
            self.enter(host.id, Activity::Watching(Target::Race(id)));
        } else {
            // A new race has room, and nobody has had a turn in it.
            _ = self.join_race(id, host);
        }
        for &(strategy, speed) in &rules.bots {
            self.add_race_bot(id, host, strategy, speed);
        }
        if rules.private {
            self.start_countdown(id);
        } else if teacher || self.people.connections.hall_allows(Cost::Broadcast, now.real) {
            let shape = deal.board.shape();
            let rematch = rematch_of.is_some();
            let notice = Notice::RaceOpened { race: id, host: host.clone(), shape, rematch };
            self.tell_all(&Event::Notice(notice), |room, id| room.activity_on(id) == Activity::Lobby);
        }
        self.publish(id);
        self.log(|| format!("{} {id} opened by {host}", kind.name()));
        id
    }

    /// A wall that follows the host shows the race by itself.
    fn turn_wall_to_race(&mut self, host: &Player) {
        let follows_host = Projection::Teacher(host.clone());
        let stays = *self.state.watchers.projection() == follows_host
            && self.state.races.class_race().is_none_or(|race| {
                self.view().member(host.id).is_some_and(|host| host.activity().race() == Some(race.id()))
            });
        self.project(if stays { follows_host } else { Projection::All });
    }

    pub fn join_race(&mut self, id: RaceId, player: &Player) -> Result<(), Refusal> {
        let race = self.state.races.get_mut(id).ok_or_else(|| no_race(id))?;
        let displaced = race.admit(player.clone())?;
        self.people.members.set_again(player.id, race.rematch_for(player.id));
        if let Some(displaced) = displaced.and_then(|racer| self.people.members.get(racer))
            && matches!(displaced.activity(), Activity::Racing(its, _) if its == id)
        {
            let displaced = displaced.id();
            self.enter(displaced, Activity::Lobby);
            self.people.notify(displaced, Notice::Displaced(id));
        }
        if self.state.races.get(id).is_some_and(Race::is_teachers) {
            self.call_away(player);
        }
        self.keep_on_rightful_clock(id);
        self.enter(player.id, Activity::Racing(id, None));
        self.deal_if_running(id, player);
        Ok(())
    }

    /// The first student to join makes a teacher's race heed the pause.
    fn keep_on_rightful_clock(&mut self, id: RaceId) {
        let now = self.now();
        let Some(race) = self.state.races.get_mut(id).filter(|race| race.scoreboard().clock() == Clock::Real)
        else {
            return;
        };
        let clock = race.rightful_clock();
        race.scoreboard_mut().retime(clock, now);
        for game in race.scoreboard().games() {
            self.state.games.retime(game, clock, now);
        }
    }

    pub fn add_race_bot(&mut self, id: RaceId, adder: &Player, strategy: Strategy, speed: Speed) {
        let Some(board) = self.state.races.get(id).map(|race| race.scoreboard().deal().board) else { return };
        let (group, bots) = self.add_bots(Role::Racer(id), Some(adder), &[strategy], speed);
        self.note_shown(group, &board);
        for bot in bots {
            if let Some(race) = self.state.races.get_mut(id) {
                race.add_bot(bot.clone(), strategy, speed);
            }
            self.deal_if_running(id, &bot);
        }
        self.offer_rematch(id, adder.id);
    }

    /// Brings `again` up to date with the race's bots, unless the member has started something else since.
    fn offer_rematch(&mut self, id: RaceId, member: PlayerId) {
        let again = self.people.members.get(member).and_then(|member| member.again());
        if matches!(again, Some(StartRequest::Race(_, Some(last))) if *last == id)
            && let Some(race) = self.state.races.get(id)
        {
            self.people.members.set_again(member, race.rematch_for(member));
        }
    }

    pub fn start_countdown(&mut self, id: RaceId) {
        let now = self.now();
        let Some(race) = self.state.races.get_mut(id) else { return };
        race.start_countdown(now);
        if race.is_for_the_class() {
            let host = race.scoreboard().host().clone();
            self.turn_wall_to_race(&host);
        }
    }

    fn run_race(&mut self, id: RaceId) {
        let now = self.now();
        let Some(race) = self.state.races.get_mut(id) else { return };
        race.run(now);
        for racer in race.starters() {
            self.deal_if_running(id, &racer);
        }
        for group in self.state.bots.racing_in(id) {
            self.wake_bots(group, None);
        }
    }

    fn deal_if_running(&mut self, id: RaceId, racer: &Player) {
        let Some(scoreboard) = self.view().scoreboard(id).filter(|race| race.phase() == Phase::Running)
        else {
            return;
        };
        let game = self.open_game(racer, scoreboard.deal(), scoreboard.clock(), Some(id));
        if let Some(connection) = self.people.members.connection_of(racer.id) {
            self.people.connections.set_dealt(connection, Some(game.id));
        }
    }

    /// Sets bots on one board, in step, and has their owner watch.
    pub fn start_comparison(&mut self, owner: &Player, strategies: &[Strategy], speed: Speed, deal: Deal) {
        let id = self.common.next_race();
        let now = self.now();
        let terms = Terms {
            id,
            kind: RaceKind::Compare,
            by_teacher: self.people.is_teacher(owner.id),
            fewest: true,
            blind: false,
            rounds: 1,
            pace: None,
        };
        let mut scoreboard =
            Scoreboard::new(terms, owner.clone(), Deal { fresh: false, ..deal }, now, Duration::ZERO);
        scoreboard.begin_phase(Phase::Running, self.clock_for(owner.id), now, COMPARISON_TIME);
        let (group, bots) =
            self.add_bots(Role::Comparison(Box::new(scoreboard)), Some(owner), strategies, speed);
        for bot in bots {
            if let Some(scoreboard) = self.state.bots.comparison_mut(id) {
                scoreboard.add(bot.clone());
            }
            self.deal_if_running(id, &bot);
        }
        self.note_shown(group, &deal.board);
        self.seek_par(owner.id, Subject::Race(id));
        self.enter(owner.id, Activity::Watching(Target::Race(id)));
        self.publish(id);
        self.log(|| format!("compare {id} opened by {owner}"));
    }

    pub fn note_crash(&mut self, member: PlayerId, id: RaceId) {
        if let Some(scoreboard) = self.scoreboard_mut(id) {
            scoreboard.note_crash(member);
        }
    }

    /// A racer gives up their board, and stays to watch.
    pub fn sit_out_round(&mut self, member: PlayerId, id: RaceId) {
        self.set_activity(member, Activity::Watching(Target::Race(id)));
    }

    /// Counts down to the next round, or ends the race if there is none or nobody is left for it.
    pub fn end_round(&mut self, id: RaceId) {
        let Some(race) = self.state.races.get(id) else { return };
        let scoreboard = race.scoreboard();
        let starters = race.starters();
        if scoreboard.round() == scoreboard.rounds() || starters.is_empty() || race.phase() != Phase::Running
        {
            return self.end_race(id);
        }
        let host = scoreboard.host().id;
        let now = self.now();
        for game in scoreboard.games() {
            self.end_game(game);
        }
        if let Some(race) = self.state.races.get_mut(id) {
            race.go_to_next_round(now);
        }
        for racer in starters {
            self.set_activity(racer.id, Activity::Racing(id, None));
        }
        self.seek_par(host, Subject::Race(id));
    }

    /// Ends a race or a comparison however it stands.
    pub fn end_race(&mut self, id: RaceId) {
        if let Some(group) = self.state.bots.comparing_in(id) {
            return self.dismiss(group);
        }
        let Some(race) = self.state.races.get(id) else { return };
        let mut members: Vec<PlayerId> = race.present().iter().copied().collect();
        let racers = race.scoreboard().racers().map(|racer| racer.player.id);
        members.extend(racers.filter(|racer| !race.present().contains(racer)));
        for game in race.scoreboard().games() {
            self.end_game(game);
        }
        for &member in &members {
            self.offer_rematch(id, member);
        }
        let Some(mut race) = self.state.races.remove(id) else { return };
        self.conclude(race.scoreboard_mut(), members);
        if race.is_for_the_class()
            && let Some(record) = race.scoreboard().record()
        {
            self.state.races.set_podium(Some(Podium { head: record.head, rules: race.rules().clone() }));
        }
        for group in self.state.bots.racing_in(id) {
            self.dismiss(group);
        }
    }

    /// Stores the standings and shows them to `members` and to all who watch, who go back to the lobby.
    pub fn conclude(&mut self, scoreboard: &mut Scoreboard, members: Vec<PlayerId>) {
        let id = scoreboard.id();
        scoreboard.finish();
        let head = scoreboard.current();
        for member in members {
            let Some(activity) = self.view().member(member).map(Member::activity) else { continue };
            // Someone who has gone on to another race would take this for news of that one.
            if activity.race().is_some_and(|race| race != id) {
                continue;
            }
            if activity.race().is_some() {
                self.set_activity(member, Activity::Lobby);
            }
            let result = Box::new(scoreboard.view(head.clone(), Some(member), &self.state.games));
            match self.people.members.connection_of(member) {
                Some(connection) => self.people.connections.tell_result(connection, result),
                None => self.people.members.keep_result(member, result),
            }
        }
        for connection in self.state.watchers.following(Target::Race(id)).collect::<Vec<_>>() {
            self.redirect(connection, None);
            self.people
                .connections
                .tell_result(connection, Box::new(scoreboard.view(head.clone(), None, &self.state.games)));
        }
        let Some(record) = scoreboard.record() else { return };
        self.common.outcomes.push(Finished::Race(Box::new(record)));
        self.state.watchers.note_finished(&head, self.common.real);
        self.log(|| {
            format!("{} {id} ended: {} of {} solved it", head.kind.name(), head.solved, head.racers())
        });
    }

    /// Tells those who follow a race or a comparison, if it has changed.
    pub fn publish(&mut self, id: RaceId) {
        for connection in self.publish_quietly(id) {
            self.people.connections.wake(connection);
        }
    }

    /// Returns the connections that have news.
    fn publish_quietly(&mut self, id: RaceId) -> Vec<ConnectionId> {
        if !self.scoreboard_mut(id).is_some_and(Scoreboard::publish) {
            return Vec::new();
        }
        self.state.races.mark_unsaved(id);
        self.state.watchers.following(Target::Race(id)).collect()
    }

    pub fn tick_races(&mut self) {
        for id in self.state.races.ids() {
            self.tick_race(id);
            let followers =
                self.publish_quietly(id).into_iter().filter_map(|id| self.people.connections.get(id));
            let crowd: Vec<_> = followers.map(|connection| connection.wakeup().clone()).collect();
            if !crowd.is_empty() {
                self.common.effects.push(Effect::WakeInTurn(crowd));
            }
        }
        for id in self.state.bots.comparison_ids() {
            if self.state.bots.comparison(id).is_some_and(|comparison| comparison.is_due(self.now())) {
                self.end_race(id);
            }
            self.publish(id);
        }
    }

    fn tick_race(&mut self, id: RaceId) {
        let now = self.now();
        let attendance = Attendance { members: &self.people.members, connections: &self.people.connections };
        let Some(race) = self.state.races.get_mut(id) else { return };
        let heir = attendance.heir(race);
        if let Some(heir) = &heir {
            race.scoreboard_mut().set_host(heir.clone());
        }
        let is_given_up = race.runs_out_of(attendance.patience(race, now), now);
        let is_due = race.scoreboard().is_due(now);
        match race.phase() {
            Phase::Countdown if is_due => self.run_race(id),
            Phase::Countdown => race.count_down(now),
            Phase::Open | Phase::Running | Phase::Finished if is_due || is_given_up => self.end_round(id),
            Phase::Open | Phase::Running | Phase::Finished => {}
        }
        if let Some(heir) = heir {
            self.people.notify(heir.id, Notice::Hosting(id));
        }
    }
}

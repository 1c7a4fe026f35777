//! The verbs for races and comparisons: opening, joining, starting and ending.

use std::time::Duration;

use super::{
    Activity, Cost, Event, Hall, Notice, Outcome, Phase, Race, RaceKind, RaceRules, Refusal, StartRequest,
    Subject, Target,
    bots::Role,
    no_race,
    races::{Attendance, Opener, Scoreboard, Terms},
};
use crate::{
    game::{Clock, Player, PlayerId, RaceId},
    puzzle::Deal,
    strategy::{Speed, Strategy},
};

const COMPARISON_TIME: Duration = Duration::from_secs(3600);

impl Hall {
    /// Of a race or of a comparison.
    pub(super) fn scoreboard_mut(&mut self, id: RaceId) -> Option<&mut Scoreboard> {
        match self.races.get_mut(id) {
            Some(race) => Some(race.scoreboard_mut()),
            None => self.bots.comparison_mut(id),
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
        let id = self.races.next_number();
        let teacher = self.is_teacher(host.id);
        let now = self.now();
        let race =
            Race::new(id, rules, deal, later, Opener { player: host.clone(), teacher, rematch_of }, now);
        let kind = race.scoreboard().kind();
        self.members.set_again(host.id, race.rematch_for(host.id));
        self.races.insert(race);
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
        } else if teacher || self.connections.hall_allows(Cost::Broadcast, now.real) {
            let shape = deal.board.shape();
            let rematch = rematch_of.is_some();
            let notice = Notice::RaceOpened { race: id, host: host.clone(), shape, rematch };
            self.tell_all(&Event::Notice(notice), |hall, id| hall.activity_on(id) == Activity::Lobby);
        }
        self.publish(id);
        self.log(|| format!("{} {id} opened by {host}", kind.name()));
        id
    }

    pub fn join_race(&mut self, id: RaceId, player: &Player) -> Result<(), Refusal> {
        let race = self.races.get_mut(id).ok_or_else(|| no_race(id))?;
        let displaced = race.admit(player.clone())?;
        self.members.set_again(player.id, race.rematch_for(player.id));
        if let Some(displaced) = displaced.and_then(|racer| self.members.get(racer))
            && matches!(displaced.activity(), Activity::Racing(its, _) if its == id)
        {
            let displaced = displaced.id();
            self.enter(displaced, Activity::Lobby);
            self.notify(displaced, Notice::Displaced(id));
        }
        self.keep_on_rightful_clock(id);
        self.enter(player.id, Activity::Racing(id, None));
        self.deal_if_running(id, player);
        Ok(())
    }

    /// The first student to join makes a teacher's race heed the pause.
    fn keep_on_rightful_clock(&mut self, id: RaceId) {
        let now = self.now();
        let Some(race) = self.races.get_mut(id).filter(|race| race.scoreboard().clock() == Clock::Real)
        else {
            return;
        };
        let clock = race.rightful_clock();
        race.scoreboard_mut().retime(clock, now);
        for game in race.scoreboard().games() {
            self.games.retime(game, clock, now);
        }
    }

    pub fn add_race_bot(&mut self, id: RaceId, adder: &Player, strategy: Strategy, speed: Speed) {
        let Some(board) = self.races.get(id).map(|race| race.scoreboard().deal().board) else { return };
        let (group, bots) = self.add_bots(Role::Racer(id), Some(adder), &[strategy], speed);
        self.note_shown(group, &board);
        for bot in bots {
            if let Some(race) = self.races.get_mut(id) {
                race.add_bot(bot.clone(), strategy, speed);
            }
            self.deal_if_running(id, &bot);
        }
        self.offer_rematch(id, adder.id);
    }

    /// Brings `again` up to date with the race's bots, unless the member has started something else since.
    fn offer_rematch(&mut self, id: RaceId, member: PlayerId) {
        let again = self.members.get(member).and_then(|member| member.again());
        if matches!(again, Some(StartRequest::Race(_, Some(last))) if *last == id)
            && let Some(race) = self.races.get(id)
        {
            self.members.set_again(member, race.rematch_for(member));
        }
    }

    pub fn start_countdown(&mut self, id: RaceId) {
        if let Some(race) = self.races.get_mut(id) {
            race.start_countdown(self.class.now());
        }
    }

    fn run_race(&mut self, id: RaceId) {
        let Some(race) = self.races.get_mut(id) else { return };
        race.run(self.class.now());
        for racer in race.starters() {
            self.deal_if_running(id, &racer);
        }
        for group in self.bots.racing_in(id) {
            self.wake_bots(group, None);
        }
    }

    fn deal_if_running(&mut self, id: RaceId, racer: &Player) {
        let Some(scoreboard) = self.view().scoreboard(id).filter(|race| race.phase() == Phase::Running)
        else {
            return;
        };
        let game = self.open_game(racer, scoreboard.deal(), scoreboard.clock(), Some(id));
        if let Some(connection) = self.members.connection_of(racer.id) {
            self.connections.set_dealt(connection, Some(game.id));
        }
    }

    /// Sets bots on one board, in step, and has their owner watch.
    pub fn start_comparison(&mut self, owner: &Player, strategies: &[Strategy], speed: Speed, deal: Deal) {
        let id = self.races.next_number();
        let now = self.now();
        let terms = Terms { id, kind: RaceKind::Compare, fewest: true, blind: false, rounds: 1, pace: None };
        let mut scoreboard =
            Scoreboard::new(terms, owner.clone(), Deal { fresh: false, ..deal }, now, Duration::ZERO);
        scoreboard.begin_phase(Phase::Running, self.clock_for(owner.id), now, COMPARISON_TIME);
        let (group, bots) =
            self.add_bots(Role::Comparison(Box::new(scoreboard)), Some(owner), strategies, speed);
        for bot in bots {
            if let Some(scoreboard) = self.bots.comparison_mut(id) {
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

    /// A racer gives up their board, and stays to watch.
    pub fn sit_out_round(&mut self, member: PlayerId, id: RaceId) {
        self.set_activity(member, Activity::Watching(Target::Race(id)));
    }

    /// Counts down to the next round, or ends the race if there is none or nobody is left for it.
    pub fn end_round(&mut self, id: RaceId) {
        let Some(race) = self.races.get(id) else { return };
        let scoreboard = race.scoreboard();
        let starters = race.starters();
        if scoreboard.round() == scoreboard.rounds() || starters.is_empty() || race.phase() != Phase::Running
        {
            return self.end_race(id);
        }
        let host = scoreboard.host().id;
        for game in scoreboard.games() {
            self.end_game(game);
        }
        if let Some(race) = self.races.get_mut(id) {
            race.go_to_next_round(self.class.now());
        }
        for racer in starters {
            self.set_activity(racer.id, Activity::Racing(id, None));
        }
        self.seek_par(host, Subject::Race(id));
    }

    /// Ends a race or a comparison however it stands.
    pub fn end_race(&mut self, id: RaceId) {
        if let Some(group) = self.bots.comparing_in(id) {
            return self.dismiss(group);
        }
        let Some(race) = self.races.get(id) else { return };
        let mut members: Vec<PlayerId> = race.present().iter().copied().collect();
        let racers = race.scoreboard().racers().map(|racer| racer.player.id);
        members.extend(racers.filter(|racer| !race.present().contains(racer)));
        for game in race.scoreboard().games() {
            self.end_game(game);
        }
        for &member in &members {
            self.offer_rematch(id, member);
        }
        let Some(mut race) = self.races.remove(id) else { return };
        self.conclude(race.scoreboard_mut(), members);
        for group in self.bots.racing_in(id) {
            self.dismiss(group);
        }
    }

    /// Stores the standings and shows them to `members` and to all who watch, who go back to the lobby.
    pub(super) fn conclude(&mut self, scoreboard: &mut Scoreboard, members: Vec<PlayerId>) {
        let id = scoreboard.id();
        scoreboard.finish();
        let head = scoreboard.current();
        for member in members {
            let Some(activity) = self.members.get(member).map(|member| member.activity()) else { continue };
            // Someone who has gone on to another race would take this for news of that one.
            if activity.race().is_some_and(|race| race != id) {
                continue;
            }
            if activity.race().is_some() {
                self.set_activity(member, Activity::Lobby);
            }
            let result = Box::new(scoreboard.view(head.clone(), Some(member), &self.games));
            match self.members.connection_of(member) {
                Some(connection) => self.connections.tell_result(connection, result),
                None => self.members.keep_result(member, result),
            }
        }
        for connection in self.watchers.following(Target::Race(id)).collect::<Vec<_>>() {
            self.redirect(connection, None);
            self.connections
                .tell_result(connection, Box::new(scoreboard.view(head.clone(), None, &self.games)));
        }
        let Some(record) = scoreboard.record() else { return };
        self.outcomes.push(Outcome::Race(Box::new(record)));
        self.watchers.note_finished(&head, self.now().real);
        self.log(|| {
            format!("{} {id} ended: {} of {} solved it", head.kind.name(), head.solved, head.racers())
        });
    }

    /// Tells those who follow a race or a comparison, if it has changed.
    pub fn publish(&mut self, id: RaceId) {
        if !self.scoreboard_mut(id).is_some_and(Scoreboard::publish) {
            return;
        }
        self.races.mark_unsaved(id);
        for connection in self.watchers.following(Target::Race(id)) {
            self.connections.wake(connection);
        }
    }

    pub(super) fn tick_races(&mut self) {
        for id in self.races.ids() {
            self.tick_race(id);
            self.publish(id);
        }
        for id in self.bots.comparison_ids() {
            if self.bots.comparison(id).is_some_and(|comparison| comparison.is_due(self.now())) {
                self.end_race(id);
            }
            self.publish(id);
        }
    }

    fn tick_race(&mut self, id: RaceId) {
        let now = self.now();
        let attendance = Attendance { members: &self.members, connections: &self.connections };
        let Some(race) = self.races.get_mut(id) else { return };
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
            self.notify(heir.id, Notice::Hosting(id));
        }
    }
}

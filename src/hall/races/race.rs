//! One race: its rules, who is in its room, and its way from phase to phase.

use std::{
    cmp::Reverse,
    collections::{BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use super::{Scoreboard, Terms};
use crate::{
    bot::strategy::{Speed, Strategy},
    game::{Clock, Now, Player, PlayerId, QuotaOwner, RaceId, Time, shares::Shares},
    hall::{DuelRequest, RaceKind, RaceRules, StartRequest},
    protocol::{ErrorCode, Refusal},
    puzzle::Deal,
    session::Phase,
    text::advised,
};

const COUNTDOWN: Duration = Duration::from_secs(3);
const OPEN_FOR: Duration = Duration::from_secs(3600);
/// A host hears of new racers no more often than this.
const INTRODUCTION_GAP: Duration = Duration::from_secs(1);
pub const MAX_RACERS: usize = 1000;
const MAX_BOTS: usize = 50;

/// The player who opens a race, whether as a teacher, and whether as a rematch.
pub struct Opener {
    pub player: Player,
    pub teacher: bool,
    pub rematch_of: Option<RaceId>,
}

#[derive(Debug)]
pub struct Race {
    scoreboard: Scoreboard,
    rules: Arc<RaceRules>,
    /// The boards of the rounds to come.
    later: VecDeque<Deal>,
    opener: Player,
    by_teacher: bool,
    rematch_of: Option<RaceId>,
    /// The members who are racing in it or watching it, also while they are away.
    present: BTreeSet<PlayerId>,
    /// The house bots that will finish if they are given time.
    sure_finishers: Vec<PlayerId>,
    /// The second of the countdown that was last announced.
    counted: Option<u64>,
    /// The time since which the race has had no reason to go on.
    idle_since: Option<Time>,
    /// The host has yet to be told that these racers have joined.
    newcomers: Vec<Player>,
    introduced: BTreeSet<PlayerId>,
    next_introduction: Time,
}

impl Race {
    /// Creates a race without its house bots, which the caller adds afterwards.
    pub fn new(id: RaceId, rules: &RaceRules, deal: Deal, later: &[Deal], opener: Opener, now: Now) -> Self {
        let kind = match (rules.private, &rules.opponent) {
            (false, _) => RaceKind::Race,
            (true, None) => RaceKind::Versus,
            (true, Some(_)) => RaceKind::Duel,
        };
        let terms = Terms {
            id,
            kind,
            by_teacher: opener.teacher,
            fewest: rules.fewest,
            blind: rules.blind,
            rounds: 1 + later.len(),
            pace: rules.pace,
        };
        // The bot beside a private race may show the way, so its board does not count as unseen.
        let deal = Deal { fresh: deal.fresh && !rules.private, ..deal };
        Self {
            opener: opener.player.clone(),
            scoreboard: Scoreboard::new(terms, opener.player, deal, now, OPEN_FOR),
            rules: Arc::new(RaceRules { bots: Vec::new(), ..rules.clone() }),
            later: later.iter().copied().collect(),
            by_teacher: opener.teacher,
            rematch_of: opener.rematch_of,
            present: BTreeSet::new(),
            sure_finishers: Vec::new(),
            counted: None,
            idle_since: None,
            newcomers: Vec::new(),
            introduced: BTreeSet::new(),
            next_introduction: Time::ZERO,
        }
    }

    pub fn id(&self) -> RaceId {
        self.scoreboard.id()
    }

    pub fn scoreboard(&self) -> &Scoreboard {
        &self.scoreboard
    }

    pub fn scoreboard_mut(&mut self) -> &mut Scoreboard {
        &mut self.scoreboard
    }

    pub fn phase(&self) -> Phase {
        self.scoreboard.phase()
    }

    pub fn rules(&self) -> &RaceRules {
        &self.rules
    }

    pub fn opener(&self) -> PlayerId {
        self.opener.id
    }

    /// Returns whose quota of races this race counts against.
    pub fn quota_owner(&self) -> QuotaOwner {
        if self.by_teacher { QuotaOwner::Teacher } else { self.opener.quota_owner() }
    }

    pub fn is_teachers(&self) -> bool {
        self.by_teacher
    }

    /// Returns whether a teacher has opened this race for the whole room.
    pub fn is_for_the_class(&self) -> bool {
        self.by_teacher && !self.rules.private
    }

    pub fn rematch_of(&self) -> Option<RaceId> {
        self.rematch_of
    }

    pub fn present(&self) -> &BTreeSet<PlayerId> {
        &self.present
    }

    /// Returns the challenger and the one who accepted, if this is a duel.
    pub fn duellists(&self) -> Option<[&Player; 2]> {
        Some([&self.opener, self.rules.opponent.as_ref()?])
    }

    pub fn opponent_of(&self, duellist: PlayerId) -> Option<&Player> {
        match self.duellists()? {
            [own, other] | [other, own] if own.id == duellist => Some(other),
            _ => None,
        }
    }

    /// Says whether the race ends when this member leaves. The winner of a duel may go while the other finishes.
    pub fn cannot_go_on_without(&self, member: PlayerId) -> bool {
        if self.duellists().is_none() {
            return self.rules.private && self.opener.id == member;
        }
        self.scoreboard.racers().any(|racer| racer.player.id == member && racer.solved == 0)
    }

    /// Notes somebody for the host to be told of. Leaving and joining again is no news.
    pub fn note_joined(&mut self, player: &Player) {
        if player != self.scoreboard.host()
            && self.introduced.len() < MAX_RACERS
            && self.introduced.insert(player.id)
        {
            self.newcomers.push(player.clone());
        }
    }

    /// Takes those whom the host has yet to be told of, unless the last such news is too recent.
    pub fn take_newcomers(&mut self, now: Time) -> Vec<Player> {
        if self.newcomers.is_empty() || now < self.next_introduction {
            return Vec::new();
        }
        self.next_introduction = now + INTRODUCTION_GAP;
        std::mem::take(&mut self.newcomers)
    }

    pub fn is_sure_to_finish(&self, bot: PlayerId) -> bool {
        self.sure_finishers.contains(&bot)
    }

    /// Returns the member's request for a rematch. `host-only` carries over only for the member who opened the race.
    pub fn rematch_for(&self, member: PlayerId) -> StartRequest {
        if let Some(opponent) = self.opponent_of(member) {
            let puzzle = Some(self.rules.request.clone());
            return StartRequest::Duel(DuelRequest {
                opponent: Some(opponent.clone()),
                puzzle,
                is_rematch: true,
            });
        }
        let mut rules = self.rules.clone();
        if rules.host_only && member != self.opener.id {
            Arc::make_mut(&mut rules).host_only = false;
        }
        StartRequest::Race(rules, Some(self.id()))
    }

    pub fn would_admit(&self, player: &Player) -> bool {
        if self.scoreboard.has(player.id) {
            return self.scoreboard.awaits(player.id) && self.scoreboard.round() > 1;
        }
        self.scoreboard.len() < MAX_RACERS || self.choose_racer_to_displace(player).is_some()
    }

    /// Adds a racer. Returns the racer who was displaced, if the race was full.
    pub fn admit(&mut self, player: Player) -> Result<Option<PlayerId>, Refusal> {
        if self.scoreboard.awaits(player.id) && self.scoreboard.round() > 1 {
            return Ok(None);
        }
        if self.scoreboard.has(player.id) {
            return ErrorCode::NotNow.refuse(advised(
                "You have had your turn in that race.",
                "To see the rest, type: watch race",
            ));
        }
        let mut displaced = None;
        if self.scoreboard.len() >= MAX_RACERS {
            let weakest = self
                .choose_racer_to_displace(&player)
                .ok_or_else(|| ErrorCode::Busy.because("That race is full."))?;
            self.scoreboard.withdraw(weakest);
            displaced = Some(weakest);
        }
        self.scoreboard.add(player);
        Ok(displaced)
    }

    /// Chooses the racer whom a newcomer displaces. At one address, racers who gave up go first, and then the latest
    /// arrival who has not moved.
    fn choose_racer_to_displace(&self, newcomer: &Player) -> Option<PlayerId> {
        let mut shares = Shares::default();
        for racer in self.scoreboard.racers().filter(|racer| !racer.player.is_house_bot()) {
            let has_more_to_lose = racer.time.is_some() || !racer.is_done();
            shares.insert(
                racer.player.quota_owner(),
                (has_more_to_lose, racer.moves > 0, Reverse(racer.player.id)),
            );
        }
        let (_, _, Reverse(weakest)) =
            shares.displaced_by(newcomer.quota_owner(), (true, false, Reverse(newcomer.id)))?;
        Some(weakest)
    }

    pub fn check_room_for_bot(&self) -> Result<(), Refusal> {
        if self.rules.bots.len() >= MAX_BOTS {
            return ErrorCode::Busy.refuse(format!("A race holds at most {MAX_BOTS} house bots."));
        }
        Ok(())
    }

    pub fn add_bot(&mut self, bot: Player, strategy: Strategy, speed: Speed) {
        if strategy.shows_the_way() {
            self.sure_finishers.push(bot.id);
        }
        self.scoreboard.add(bot);
        Arc::make_mut(&mut self.rules).bots.push((strategy, speed));
    }

    pub fn note_entered(&mut self, member: PlayerId) {
        self.present.insert(member);
    }

    /// Records that a player has left. Before the start they are removed, and afterwards they rank as unfinished.
    pub fn note_left(&mut self, player: PlayerId) {
        self.present.remove(&player);
        if self.phase() != Phase::Running && self.scoreboard.round() == 1 {
            self.scoreboard.withdraw(player);
        }
    }

    /// Returns the clock that the race should run on. A teacher's race ignores a pause while no student is in it.
    pub fn rightful_clock(&self) -> Clock {
        let is_student =
            |player: &Player| !player.is_house_bot() && player.quota_owner() != QuotaOwner::Teacher;
        let has_students = self.scoreboard.racers().any(|racer| is_student(&racer.player));
        if self.by_teacher && !has_students { Clock::Real } else { Clock::Lesson }
    }

    pub fn start_countdown(&mut self, now: Now) {
        let clock = self.rightful_clock();
        self.scoreboard.begin_phase(Phase::Countdown, clock, now, COUNTDOWN);
        self.idle_since = None;
    }

    /// Starts the countdown of the next round, if there is one. The current round's games must have ended.
    pub fn go_to_next_round(&mut self, now: Now) {
        if let Some(deal) = self.later.pop_front() {
            self.scoreboard.next_round(deal);
            self.start_countdown(now);
        }
    }

    /// Returns the racers to deal a board to: the house bots and the members who are present.
    pub fn starters(&self) -> Vec<Player> {
        let racers = self.scoreboard.racers().map(|racer| &racer.player);
        racers.filter(|player| player.is_house_bot() || self.present.contains(&player.id)).cloned().collect()
    }

    /// Refreshes the scoreboard whenever the countdown reaches a new second, so that each second is sent.
    pub fn count_down(&mut self, now: Now) {
        let seconds_left = self.scoreboard.current().seconds_left(now);
        if std::mem::replace(&mut self.counted, seconds_left) != seconds_left {
            self.scoreboard.invalidate_ranking();
        }
    }

    pub fn run(&mut self, now: Now) {
        self.scoreboard.begin_phase(Phase::Running, self.scoreboard.clock(), now, self.rules.time_limit);
        self.scoreboard.count_all_as_absent();
    }

    /// Returns whether the race has been idle for as long as `patience`. A `patience` of `None` resets the idle time.
    pub fn has_exceeded_idle_limit(&mut self, patience: Option<Duration>, now: Now) -> bool {
        let Some(patience) = patience else {
            self.idle_since = None;
            return false;
        };
        let time = now.on(self.scoreboard.clock());
        time >= *self.idle_since.get_or_insert(time) + patience
    }
}

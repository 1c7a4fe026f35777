//! Everyone and everything in the hall, as parts that each own their state and their rules.
//!
//! [`Hall`] only has the verbs that cross parts: the tick, saving and restoring here, and the rest in
//! `people`, `students`, `play` and `racing`. Others may read a part, and change it only through a verb.
//!
//! Nothing here waits or does I/O. What must happen outside is queued as an [`Effect`].

mod bots;
mod class;
mod connections;
mod games;
mod members;
mod names;
mod passes;
mod races;
mod roster;
mod watchers;

mod people;
mod play;
mod racing;
mod students;

mod activity;
mod event;
#[cfg(test)]
pub mod invariants;
mod notice;
mod policy;
mod refusal;
mod saved;
mod scene;
pub mod shares;
mod view;
mod wakeup;

use std::{sync::Arc, time::Duration};

pub use activity::{Activity, Place, StartRequest, Target, Whereabouts};
pub use bots::{BotControl, BotTask, BotTurn, Controls};
pub use class::{
    Assignment, AssignmentId, Attempt, NextBoard, Plan, Progress, Record, SavedClass, Slot, Stage, Switch,
    Switches, Task, Win, Work,
};
pub use connections::{Cost, Link};
pub use event::{Event, News, Speech};
pub use members::{Member, Naming, SavedMember, Token};
pub use names::{MAX_NAME_CHARS, Name, Names};
pub use notice::{Introduction, Notice};
pub use passes::Download;
pub use play::Subject;
pub use policy::{Act, RaceFacts, Rank, Showing, Situation};
pub use races::{
    Help, MAX_RACERS, Phase, Race, RaceHead, RaceKind, RaceRecord, RaceRules, RaceView, Standing, no_race,
};
pub use refusal::Refusal;
pub use roster::{StoredRoster, Student};
use rustc_hash::FxHashMap;
pub use saved::{Changes, Lesson, Numbers, Outcome, Saved};
pub use scene::{Overview, Scene};
pub use students::Named;
pub use view::RoomView;
pub use wakeup::{Farewell, WakeReason, Wakeup};
pub use watchers::{ClassCounts, Frame, Pace, Projection, WallView};

use self::{
    bots::Bots, class::Class, connections::Connections, games::Games, members::Members,
    passes::DownloadTokens, races::Races, roster::Roster, watchers::Watchers,
};
use crate::{
    game::{AddressHash, BotGroupId, ConnectionId, Game, Now, Player, PlayerId, QuotaOwner, Time},
    puzzle::{Board, Dice, Seed},
};

/// How often [`Hall::tick`] should run.
pub const TICK: Duration = Duration::from_millis(250);

#[derive(Debug, Clone)]
pub struct Settings {
    pub max_connections: usize,
    /// How long a member is kept after their connection has dropped.
    pub hold: Duration,
    pub teacher_key: Option<String>,
    /// As they stand until a teacher sets them.
    pub switches: Switches,
    /// The assigned board is the only one to be had, as when grading.
    pub only_assigned: bool,
}

/// Work for the server, to be done once the hall is unlocked.
#[derive(Debug)]
pub enum Effect {
    Wake(Arc<Wakeup>),
    /// Wake the watchers of a game that has changed.
    ShowMove(Vec<Arc<Wakeup>>),
    /// Start the task that moves these bots.
    RunBots(BotGroupId, Arc<Wakeup>),
    FindPar(Subject, Box<Board>, QuotaOwner),
    Log(String),
}

#[derive(Debug)]
pub struct Hall {
    settings: Settings,
    dice: Dice,
    /// See [`Lesson::salt`].
    salt: u64,
    roster: Roster,
    names: Names,
    members: Members,
    connections: Connections,
    games: Games,
    class: Class,
    races: Races,
    bots: Bots,
    watchers: Watchers,
    passes: DownloadTokens,
    effects: Vec<Effect>,
    /// These three wait for [`Self::take_changes`].
    outcomes: Vec<Outcome>,
    renamed: FxHashMap<PlayerId, Player>,
    unranked: FxHashMap<AddressHash, u64>,
    /// Why results are not reaching the disk, which a teacher should hear of.
    disk_fault: Option<Arc<str>>,
    is_pruning: bool,
    closed: bool,
}

impl Hall {
    pub fn new(settings: Settings, saved: Saved, mut dice: Dice) -> Self {
        let numbers = saved.numbers;
        let mut hall = Self {
            salt: dice.bits(63) as u64,
            dice,
            roster: Roster::default(),
            names: Names::new(numbers.player),
            members: Members::default(),
            connections: Connections::default(),
            games: Games::new(numbers.game),
            class: Class::new(settings.switches, numbers.assignment),
            races: Races::new(numbers.race),
            bots: Bots::default(),
            watchers: Watchers::default(),
            passes: DownloadTokens::default(),
            effects: Vec::new(),
            outcomes: Vec::new(),
            renamed: FxHashMap::default(),
            disk_fault: None,
            unranked: FxHashMap::default(),
            is_pruning: false,
            closed: false,
            settings,
        };
        hall.update_roster(saved.roster);
        hall.class.restore_assignments(saved.assignments);
        if let Some(lesson) = saved.lesson {
            hall.restore(lesson);
        }
        hall.games.give_reasons(hall.class.switches().is_on(Switch::Hints));
        hall
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn members(&self) -> &Members {
        &self.members
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn connections(&self) -> &Connections {
        &self.connections
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn games(&self) -> &Games {
        &self.games
    }

    pub fn class(&self) -> &Class {
        &self.class
    }

    pub fn races(&self) -> &Races {
        &self.races
    }

    pub fn bots(&self) -> &Bots {
        &self.bots
    }

    pub fn watchers(&self) -> &Watchers {
        &self.watchers
    }

    pub fn view(&self) -> RoomView<'_> {
        RoomView {
            members: &self.members,
            games: &self.games,
            races: &self.races,
            bots: &self.bots,
            now: self.now(),
        }
    }

    /// The watchers, with all that they read.
    fn watchers_and_view(&mut self) -> (&mut Watchers, &Connections, RoomView<'_>) {
        let Self { watchers, connections, members, games, races, bots, class, .. } = self;
        (watchers, connections, RoomView { members, games, races, bots, now: class.now() })
    }

    pub fn now(&self) -> Now {
        self.class.now()
    }

    pub fn advance_to(&mut self, real: Time) {
        self.class.advance_to(real);
    }

    /// For dice that will be rolled outside the lock.
    pub fn seed(&mut self) -> Seed {
        self.dice.seed()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.effects.extend(self.connections.take_wakeups().into_iter().map(Effect::Wake));
        std::mem::take(&mut self.effects)
    }

    /// Logs a line, unless lines come faster than anyone could read them.
    pub fn log(&mut self, line: impl FnOnce() -> String) {
        if self.connections.hall_allows(Cost::LogLine, self.now().real) {
            self.effects.push(Effect::Log(line()));
        }
    }

    pub fn issue_pass(&mut self, download: Download) -> Token {
        let pass = Token::new(&mut self.dice);
        self.passes.issue(pass, download, self.now().real);
        pass
    }

    pub fn has_pass(&self, pass: Token) -> bool {
        self.passes.has(pass, self.now().real)
    }

    pub fn redeem_pass(&mut self, pass: Token) -> Option<Download> {
        self.passes.redeem(pass, self.now().real)
    }

    /// Runs the deadlines, and publishes what is gathered rather than sent at once.
    pub fn tick(&mut self) {
        let now = self.now();
        for member in self.members.away_longer_than(self.settings.hold, now.lesson) {
            self.remove(member, Farewell::Quit);
        }
        self.tick_races();
        self.dismiss_unwatched_bots();
        self.count_watchers();
        for (player, watchers) in self.watchers.take_count_news(&self.games, now.real) {
            self.notify(player, Notice::Watchers(watchers));
        }
        let (watchers, _, view) = self.watchers_and_view();
        for connection in watchers.tick(view) {
            self.connections.wake(connection);
        }
        self.refresh_projector();
    }

    pub fn project(&mut self, projection: Projection) {
        self.watchers.project(projection);
        self.refresh_projector();
    }

    fn refresh_projector(&mut self) {
        if !self.watchers.is_followed(Target::Projector) {
            return;
        }
        let class = self.class.assignment().and_then(|assignment| {
            let mut class = assignment.progress(&self.roster, self.view());
            class.retain(|entry| entry.whereabouts != Whereabouts::Absent);
            Some(ClassCounts { task: assignment.task_for(None)?, counts: Progress::counts(&class) })
        });
        let (watchers, _, view) = self.watchers_and_view();
        for connection in watchers.refresh_projector(view, class) {
            self.connections.wake(connection);
        }
    }

    /// Brings the games' watcher counts up to date. Doing so at each arrival would defeat the shared snapshot.
    pub fn count_watchers(&mut self) {
        for (game, watchers) in self.watchers.changed_counts() {
            self.games.set_watchers(game, watchers);
        }
    }

    /// Takes everything that is due to a connection.
    pub fn collect(&mut self, id: ConnectionId, pace: &Pace) -> News {
        let Some(mail) = self.connections.take_mail(id) else { return News::default() };
        let mut news = News { events: mail.inbox.into(), wake_at: None };
        if mail.race_result.is_some() {
            self.watchers.hurry(id);
        }
        if pace.live_lobby && self.activity_on(id) == Activity::Lobby {
            self.watchers.redraw_lobby_soon(id);
        }
        let dealt = mail.dealt.filter(|&game| self.activity_on(id).game() == Some(game));
        let dealt = dealt.and_then(|game| self.games.snapshot(game)).map(Event::Dealt);
        let (watchers, _, view) = self.watchers_and_view();
        watchers.collect(id, dealt, pace, view, &mut news);
        news.events.extend(mail.race_result.map(Event::Race));
        news
    }

    /// The short way to answer a [`WakeReason::Move`], which nearly every frame is. `None` if it takes [`Self::collect`].
    pub fn collect_move(&mut self, id: ConnectionId, pace: &Pace) -> Option<Event> {
        let (watchers, _, view) = self.watchers_and_view();
        watchers.collect_move(id, pace, view)
    }

    /// What a connection has been sent so far, for the live screen to draw.
    pub fn scene(&self, id: ConnectionId) -> Scene {
        let viewer = self.connections.member_of(id);
        let mut scene = Scene::of(id, viewer, &self.situation(id), &self.watchers, self.view());
        if scene.place == Place::Lobby {
            let person = self.member_on(id).map(|member| member.player().person());
            let assigned = self.class.assignment().and_then(|assignment| assignment.task_for(person));
            scene.overview = Some(Overview::of(self.view(), viewer, self.connections.len(), assigned));
        }
        scene
    }

    /// The newest of everything in view, for a reply. The boards in it are not pushed again.
    pub fn newest_scene(&mut self, id: ConnectionId) -> Scene {
        let (watchers, _, view) = self.watchers_and_view();
        for ending in watchers.catch_up(id, view) {
            self.connections.tell(id, Event::Board(ending));
        }
        let mut scene = self.scene(id);
        if let Some(race) = self.activity_on(id).race() {
            scene.race = self.view().race_view(race, self.connections.member_of(id));
        }
        scene
    }

    /// What a teacher who arrives now has missed.
    pub fn warnings(&self) -> Vec<Notice> {
        let pruning = if self.is_pruning { Some(Notice::Pruning) } else { None };
        self.disk_fault.clone().map(Notice::NotSaving).into_iter().chain(pruning).collect()
    }

    /// Tells the teachers of any change in how the store is doing.
    pub fn note_store(&mut self, fault: Option<Arc<str>>, is_pruning: bool) {
        let mut news = Vec::new();
        if fault.is_some() != self.disk_fault.is_some() {
            news.push(fault.clone().map_or(Notice::SavingAgain, Notice::NotSaving));
        }
        if is_pruning && !self.is_pruning {
            news.push(Notice::Pruning);
        }
        for notice in news {
            self.tell_all(&Event::Notice(notice), |hall, id| hall.connections.is_teacher(id));
        }
        self.disk_fault = fault;
        self.is_pruning = is_pruning;
    }

    /// All that must be saved since the last call. It costs in proportion to what has changed.
    pub fn take_changes(&mut self) -> Changes {
        let is_timing = self.games.len() > 0 || self.members.away_count() > 0;
        Changes {
            now: self.now(),
            numbers: Numbers {
                game: self.games.last_number(),
                race: self.races.last_number(),
                player: self.names.last_number(),
                assignment: self.class.last_assignment(),
            },
            salt: self.salt,
            roster: self.roster.revision(),
            is_timing,
            class: self.class.take_unsaved(),
            plans: self.class.take_unsaved_plans(),
            students: self.roster.take_unsaved(),
            unranked: std::mem::take(&mut self.unranked),
            records: self.class.take_unsaved_records(),
            members: self.members.take_unsaved(),
            renamed: std::mem::take(&mut self.renamed),
            games: self.games.take_unsaved(),
            races: self.races.take_unsaved(),
            outcomes: std::mem::take(&mut self.outcomes),
        }
    }

    /// Carries on with a lesson, in a hall that is still empty. Everyone in it is away until they resume.
    fn restore(&mut self, lesson: Lesson) {
        self.salt = lesson.salt;
        self.class.restore_lesson(lesson.now, lesson.class);
        // Of two who go by one name, the newer most likely took it from the other after an earlier restart.
        for member in lesson.members.into_iter().rev() {
            self.names.reclaim(&member.player);
            self.members.restore(member, lesson.now.lesson);
        }
        for record in lesson.games {
            let game = record.game.id;
            let owner = record.game.owner.id;
            let start = record.game.start;
            let is_assigned = self.class.is_assigned(&start, record.game.owner.person());
            self.class.restore_attempt(&record.game);
            self.games.insert(Game::carry_on(record));
            if self.members.get(owner).is_none() {
                self.end_game(game);
                self.games.forget_player(owner);
                continue;
            }
            self.set_activity(owner, Activity::Playing(game));
            let again =
                if is_assigned { StartRequest::Assigned } else { StartRequest::Play(start.shape().into()) };
            self.members.set_again(owner, again);
        }
    }

    /// Ends the races, sends the bots away and says goodbye to everyone. Members and their games stay
    /// as they are for a restart, and until they are resumed the games count as abandoned.
    pub fn close(&mut self) {
        if std::mem::replace(&mut self.closed, true) {
            return;
        }
        for race in self.races.ids() {
            self.end_race(race);
        }
        for group in self.bots.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            self.dismiss(group);
        }
        self.outcomes
            .extend(self.games.as_if_abandoned(self.class.now()).map(|game| Outcome::Game(Box::new(game))));
        for connection in self.connections.iter().map(|(id, _)| id).collect::<Vec<_>>() {
            self.hang_up(connection, Farewell::Shutdown);
        }
    }
}

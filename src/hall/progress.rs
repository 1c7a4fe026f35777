//! How far each person has got with an assignment.

use std::{cmp::Reverse, sync::Arc, time::Duration};

use super::{ClassCounts, Hall, Member, RoomView, Target, Whereabouts};
use crate::{
    course::{Assignment, Record, Roster},
    game::{GameState, Person, QuotaOwner, RoomId},
};

const STUCK_AFTER: Duration = Duration::from_secs(60);

/// In the order in which students need the teacher.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Stuck,
    NotStarted,
    Playing,
    Solved,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Solved, Self::Playing, Self::Stuck, Self::NotStarted];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stuck => "stuck",
            Self::NotStarted => "not-started",
            Self::Playing => "playing",
            Self::Solved => "solved",
        }
    }
}

#[derive(Debug, Clone)]
pub struct Progress {
    pub name: Arc<str>,
    pub bot: bool,
    pub quota_owner: QuotaOwner,
    /// `None` for a guest.
    pub section: Option<Arc<str>>,
    pub whereabouts: Whereabouts,
    pub muted: bool,
    pub stage: Stage,
    /// A count of boards.
    pub solved: usize,
    /// Over all boards: those of the best win, or else of the latest attempt.
    pub moves: u64,
    pub assisted: bool,
}

impl Progress {
    pub fn counts(class: &[Self]) -> [(Stage, usize); 4] {
        Stage::ALL.map(|stage| (stage, class.iter().filter(|entry| entry.stage == stage).count()))
    }

    /// Among the entries of one address, who is listed if not all can be.
    pub fn claim_to_be_listed(&self) -> impl Ord + use<> {
        (self.solved > 0, self.moves > 0, Reverse(self.whereabouts))
    }
}

impl Hall {
    /// Brings a room's wall displays up to date.
    pub fn refresh_projector(&mut self, room: RoomId) {
        let state = self.rooms.get(room);
        if !state.watchers.is_followed(Target::Projector) {
            return;
        }
        let class = state.assignment(&self.course).and_then(|assignment| {
            let mut class = progress(assignment, &self.course.roster, self.view(room));
            class.retain(|entry| entry.whereabouts != Whereabouts::Absent);
            Some(ClassCounts { task: assignment.task_for(None)?, counts: Progress::counts(&class) })
        });
        self.room(room).refresh_projector(class);
    }

    pub fn progress(&self, room: RoomId, assignment: &Assignment) -> Vec<Progress> {
        progress(assignment, &self.course.roster, self.view(room))
    }
}

/// Every student, and every guest who is here or has taken part. Those who need help come first.
fn progress(assignment: &Assignment, roster: &Roster, view: RoomView) -> Vec<Progress> {
    let mut class = Vec::new();
    for student in roster.iter() {
        let person = Person::Student(student.number);
        let entry = entry_for(
            assignment,
            person,
            view.members.of_student(student.number),
            student.player.clone(),
            view,
        );
        class.push(Progress {
            quota_owner: QuotaOwner::Student(student.number),
            section: Some(student.section.clone()),
            muted: student.muted,
            ..entry
        });
    }
    let here = view.members.iter().filter(|member| member.is_inside()).map(Member::player);
    let newcomers =
        here.filter(|player| player.student().is_none() && assignment.record(player.person()).is_none());
    for guest in
        assignment.guests().chain(newcomers).filter(|guest| guest.quota_owner() != QuotaOwner::Teacher)
    {
        let entry =
            entry_for(assignment, Person::Guest(guest.id), view.members.get(guest.id), guest.name(), view);
        class.push(Progress { bot: guest.is_bot(), quota_owner: guest.quota_owner(), ..entry });
    }
    class.sort_by_key(|entry| {
        (entry.whereabouts == Whereabouts::Absent, entry.stage, entry.whereabouts, entry.solved, entry.moves)
    });
    class
}

fn entry_for(
    assignment: &Assignment,
    person: Person,
    member: Option<&Member>,
    name: Arc<str>,
    view: RoomView,
) -> Progress {
    let record = assignment.record(person);
    Progress {
        name,
        bot: false,
        quota_owner: QuotaOwner::Teacher,
        section: None,
        whereabouts: match (member, record) {
            (Some(member), _) => member.whereabouts(),
            (None, Some(_)) => Whereabouts::Left,
            (None, None) => Whereabouts::Absent,
        },
        muted: member.is_some_and(Member::is_muted),
        stage: record.map_or(Stage::NotStarted, |record| stage(assignment, record, member.is_some(), view)),
        solved: record.map_or(0, Record::solved),
        moves: record.map_or(0, Record::moves),
        assisted: record.is_some_and(|record| record.work.iter().any(|work| work.is_assisted())),
    }
}

fn stage(assignment: &Assignment, record: &Record, has_a_seat: bool, view: RoomView) -> Stage {
    if record.solved() >= assignment.plan().boards.len() {
        return Stage::Solved;
    }
    let Some(last_game) = record.latest_games().max() else { return Stage::NotStarted };
    let is_between_boards = record.work.iter().all(|work| work.best.is_some() || work.latest.is_none());
    let since_win = record.last_win.and_then(|won| view.now.lesson.checked_sub(won));
    let is_getting_on = match view.games.state(last_game) {
        Some(game) => !is_wandering(game) && game.idle(view.now) < STUCK_AFTER,
        None => has_a_seat && is_between_boards && since_win.is_some_and(|since| since < STUCK_AFTER),
    };
    if is_getting_on { Stage::Playing } else { Stage::Stuck }
}

fn is_wandering(game: &GameState) -> bool {
    game.par.is_some_and(|par| game.moves > 5 * u64::from(par) + 20)
}

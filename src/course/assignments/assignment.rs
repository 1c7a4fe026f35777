//! An assignment: its boards, and a record for each person who has taken part.

use std::{cmp::Reverse, collections::BTreeMap, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    course::Record,
    game::{GameId, Person, Player, QuotaOwner, shares},
    puzzle::{Board, Deal, Level, Request, Shape},
};

/// The most guests' records that an assignment keeps. Students' records are all kept.
const MAX_GUESTS: usize = 5000;
/// Guests' records are dropped this many at a time, so that a flood does not cost a sort for each.
const GUESTS_OVER: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssignmentId(pub u64);

/// An assignment as the teacher set it. Its boards never change.
#[derive(Debug, Clone)]
pub struct Plan {
    pub title: Option<Arc<str>>,
    /// The puzzles as they were asked for.
    pub words: String,
    /// The boards, of which there is at least one.
    /// If `each` is set, they only give the shape, goal and par of each person's own boards.
    pub boards: Vec<Deal>,
    /// Whether each person is dealt boards of their own.
    pub each: bool,
    /// Whether the assignment can be played at any time, and in any room.
    pub is_open: bool,
}

impl Plan {
    pub fn single(deal: Deal) -> Self {
        Self { title: None, words: deal.board.to_string(), boards: vec![deal], each: false, is_open: false }
    }

    pub fn has_same_boards(&self, other: &Self) -> bool {
        self.each == other.each
            && self.boards.iter().map(|deal| deal.board).eq(other.boards.iter().map(|deal| deal.board))
    }
}

/// The board that `play` gives somebody next.
#[derive(Debug)]
pub enum NextBoard {
    Ready(Deal),
    /// A board of their own must be dealt first.
    ToDeal(Slot, Request),
}

/// One board of one assignment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    pub assignment: AssignmentId,
    pub position: usize,
}

/// The position of a game in play within its assignment.
#[derive(Debug)]
pub struct AssignedBoard {
    pub slot: Slot,
    pub name: Arc<str>,
    pub boards: usize,
    /// The number of other boards that are not done.
    pub left: usize,
}

/// An assignment, with one person's progress on it.
#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    pub id: AssignmentId,
    /// The title, or a name such as `Assignment 3` if there is none.
    pub name: Arc<str>,
    pub title: Option<Arc<str>>,
    /// The shape of the board that `play` deals this person next.
    pub shape: Shape,
    pub boards: usize,
    pub solved: usize,
    /// The number of boards that are solved, plus the dead ends that have been dealt.
    pub done: usize,
}

#[derive(Debug)]
pub struct Assignment {
    id: AssignmentId,
    plan: Plan,
    /// Whether each board of the plan is impossible to solve.
    is_dead_end: Vec<bool>,
    records: BTreeMap<Person, Record>,
    /// The people whose records name each room, so that a room need not go through the records of a whole course.
    by_room: FxHashMap<Arc<str>, FxHashSet<Person>>,
    unsaved: FxHashSet<Person>,
}

impl Assignment {
    pub fn new(id: AssignmentId, plan: Plan, records: BTreeMap<Person, Record>) -> Self {
        let is_dead_end =
            plan.boards.iter().map(|deal| deal.par.is_none() && !deal.board.is_solvable()).collect();
        let mut by_room: FxHashMap<Arc<str>, FxHashSet<Person>> = FxHashMap::default();
        for (&person, record) in &records {
            by_room.entry(record.room.clone()).or_default().insert(person);
        }
        Self { id, plan, is_dead_end, records, by_room, unsaved: FxHashSet::default() }
    }

    pub fn id(&self) -> AssignmentId {
        self.id
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Returns the name that people see and type: the title, or else `Assignment` and the number.
    pub fn name(&self) -> Arc<str> {
        self.plan.title.clone().unwrap_or_else(|| format!("Assignment {}", self.id.0).into())
    }

    pub fn record(&self, person: Person) -> Option<&Record> {
        self.records.get(&person)
    }

    pub fn records(&self) -> impl Iterator<Item = (Person, &Record)> {
        self.records.iter().map(|(&person, record)| (person, record))
    }

    /// Returns, in no order, the people who last worked in a room whose folded name is chosen.
    pub fn people_in(&self, is_chosen: impl Fn(&str) -> bool) -> impl Iterator<Item = Person> {
        self.by_room.iter().filter(move |(room, _)| is_chosen(room)).flat_map(|(_, people)| people).copied()
    }

    pub fn guests(&self) -> impl Iterator<Item = &Player> {
        self.records.values().filter_map(|record| record.guest.as_ref())
    }

    /// A board is done when it is solved, and a dead end once it has been dealt.
    pub fn is_done(&self, record: &Record, position: usize) -> bool {
        let Some(work) = record.work.get(position) else { return false };
        work.best.is_some() || (work.latest.is_some() && self.is_dead_end.get(position) == Some(&true))
    }

    pub fn solvable_boards(&self) -> usize {
        self.is_dead_end.iter().filter(|is_dead_end| !**is_dead_end).count()
    }

    /// Returns this person's boards, leaving out any of their own that have not been dealt yet.
    pub fn boards_of(&self, person: Person) -> impl Iterator<Item = Board> {
        (0..self.plan.boards.len()).filter_map(move |position| Some(self.deal_at(position, person)?.board))
    }

    fn boards_done(&self, record: &Record) -> usize {
        (0..self.plan.boards.len()).filter(|&position| self.is_done(record, position)).count()
    }

    pub fn is_finished(&self, record: &Record) -> bool {
        self.boards_done(record) == self.plan.boards.len()
    }

    /// Returns the position of the first board that is not done, or else of the last that can be solved.
    fn next_position(&self, person: Option<Person>) -> usize {
        let record = person.and_then(|person| self.record(person));
        let is_left = |&position: &usize| record.is_none_or(|record| !self.is_done(record, position));
        let last_solvable = || self.is_dead_end.iter().rposition(|is_dead_end| !is_dead_end);
        (0..self.plan.boards.len()).find(is_left).or_else(last_solvable).unwrap_or(0)
    }

    pub fn task_for(&self, person: Option<Person>) -> Option<Task> {
        let record = person.and_then(|person| self.record(person));
        Some(Task {
            id: self.id,
            name: self.name(),
            title: self.plan.title.clone(),
            shape: self.plan.boards.get(self.next_position(person))?.board.shape(),
            boards: self.plan.boards.len(),
            solved: record.map_or(0, Record::solved),
            done: record.map_or(0, |record| self.boards_done(record)),
        })
    }

    fn deal_at(&self, position: usize, person: Person) -> Option<Deal> {
        if self.plan.each {
            self.record(person)?.work.get(position)?.own.as_deref().copied()
        } else {
            self.plan.boards.get(position).copied()
        }
    }

    /// Returns the board that this person plays next. It counts as fresh only the first time that they see it.
    pub fn next_board(&self, person: Person) -> Option<NextBoard> {
        let position = self.next_position(Some(person));
        if let Some(deal) = self.deal_at(position, person) {
            let work = self.record(person).and_then(|record| record.work.get(position));
            let fresh = deal.fresh && work.is_none_or(|work| work.is_untouched());
            return Some(NextBoard::Ready(Deal { fresh, ..deal }));
        }
        let model = self.plan.boards.get(position)?;
        let request = Request {
            level: model.par.map(Level::Par),
            goal: Some(Box::new(model.board.goal())),
            ..model.board.shape().into()
        };
        Some(NextBoard::ToDeal(Slot { assignment: self.id, position }, request))
    }

    /// Returns every position at which this person has `board`, since one board may be assigned twice.
    pub fn positions_of(&self, board: &Board, person: Person) -> Vec<usize> {
        let is_it =
            |&position: &usize| self.deal_at(position, person).is_some_and(|deal| deal.board == *board);
        (0..self.plan.boards.len()).filter(is_it).collect()
    }

    pub fn has_board(&self, board: &Board, person: Person) -> bool {
        !self.positions_of(board, person).is_empty()
    }

    pub fn is_anyones_own(&self, board: &Board) -> bool {
        let work = self.records.values().flat_map(|record| &record.work);
        work.filter_map(|work| work.own.as_ref()).any(|own| own.board == *board)
    }

    /// Returns whether `board` is assigned to anybody at all.
    pub fn includes(&self, board: &Board) -> bool {
        if self.plan.each {
            self.is_anyones_own(board)
        } else {
            self.plan.boards.iter().any(|deal| deal.board == *board)
        }
    }

    pub(super) fn plan_mut(&mut self) -> &mut Plan {
        &mut self.plan
    }

    /// Applies `add` to a person's record, and notes the time if that finishes the assignment.
    pub(super) fn add_work(&mut self, person: Person, unix_time: Option<i64>, add: impl FnOnce(&mut Record)) {
        let was_finished = self.record(person).is_some_and(|record| self.is_finished(record));
        let Some(record) = self.record_mut(person) else { return };
        add(record);
        let is_finished = self.record(person).is_some_and(|record| self.is_finished(record));
        if is_finished
            && !was_finished
            && let Some(record) = self.record_mut(person)
        {
            record.finished_at = unix_time;
        }
    }

    /// Returns a person's record, and marks it to be saved.
    pub(super) fn record_mut(&mut self, person: Person) -> Option<&mut Record> {
        let record = self.records.get_mut(&person)?;
        self.unsaved.insert(person);
        Some(record)
    }

    /// Returns a player's record, which is created if they have none. It now names `room`, and is to be saved.
    pub(super) fn record_or_insert(&mut self, player: &Player, room: &Arc<str>) -> &mut Record {
        let person = player.person();
        let guest = if player.student().is_none() { Some(player.clone()) } else { None };
        let record = self.remove(person).unwrap_or_else(|| Record { guest, ..Record::default() });
        self.unsaved.insert(person);
        self.by_room.entry(room.clone()).or_default().insert(person);
        self.records.entry(person).or_insert(Record { room: room.clone(), ..record })
    }

    pub(super) fn remove(&mut self, person: Person) -> Option<Record> {
        let record = self.records.remove(&person)?;
        self.unsaved.insert(person);
        if let Some(people) = self.by_room.get_mut(&record.room) {
            people.remove(&person);
            if people.is_empty() {
                self.by_room.remove(&record.room);
            }
        }
        Some(record)
    }

    /// Drops guests' records if there are too many.
    /// Among guests at one address, those who only looked and left go first.
    pub(super) fn drop_excess_guests(&mut self, is_in_play: impl Fn(GameId) -> bool) {
        let first_guest = Person::Guest(Default::default());
        if self.records.len() < MAX_GUESTS + GUESTS_OVER
            || self.records.range(first_guest..).count() < MAX_GUESTS + GUESTS_OVER
        {
            return;
        }
        let mut staying: Vec<(&Person, &Record)> = self.records.range(first_guest..).collect();
        shares::fit(&mut staying, MAX_GUESTS, |&(&person, record)| {
            let quota_owner = record.guest.as_ref().map_or(QuotaOwner::Teacher, Player::quota_owner);
            (
                quota_owner,
                (
                    record.solved() > 0,
                    record.latest_games().any(&is_in_play),
                    record.moves() > 0,
                    Reverse(person),
                ),
            )
        });
        let staying: FxHashSet<Person> = staying.into_iter().map(|(&person, _)| person).collect();
        let guests = self.records.range(first_guest..).map(|(&person, _)| person);
        for person in guests.filter(|person| !staying.contains(person)).collect::<Vec<_>>() {
            self.remove(person);
        }
    }

    /// Returns the records that have changed since the last call, with `None` for one that was removed.
    pub(super) fn take_unsaved(&mut self) -> impl Iterator<Item = ((AssignmentId, Person), Option<Record>)> {
        std::mem::take(&mut self.unsaved)
            .into_iter()
            .map(|person| ((self.id, person), self.record(person).cloned()))
    }
}

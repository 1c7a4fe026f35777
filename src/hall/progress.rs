//! How far each person who belongs to a room has got with an assignment.

use std::{
    cmp::Reverse,
    collections::{HashMap, hash_map::Entry},
    sync::Arc,
};

use super::{
    ClassCounts, ClassVersion, Common, Member, People, RoomState, Stage, Whereabouts, rooms::RoomNames,
};
use crate::{
    course::{Assignment, Course, Record, Student},
    game::{Person, Player, QuotaOwner, RoomId},
};

#[derive(Debug, Clone)]
pub struct Progress {
    pub person: Person,
    pub name: Arc<str>,
    pub bot: bool,
    pub quota_owner: QuotaOwner,
    /// A guest has no section.
    pub section: Option<Arc<str>>,
    pub whereabouts: Whereabouts,
    /// The name of the room in which a student is who is elsewhere.
    pub room: Option<Arc<str>>,
    pub muted: bool,
    pub stage: Stage,
    /// The number of boards solved.
    pub solved: usize,
    /// The sum over all boards of the best win's moves, or else of the latest attempt's.
    pub moves: u64,
    pub assisted: bool,
}

impl Progress {
    pub fn counts(class: &[Self]) -> [(Stage, usize); 4] {
        Stage::COUNTED.map(|stage| (stage, class.iter().filter(|entry| entry.stage == stage).count()))
    }

    /// Ranks the entries of one address, in case not all of them can be listed.
    pub fn claim_to_be_listed(&self) -> impl Ord + use<> {
        (self.solved > 0, self.moves > 0, Reverse(self.whereabouts))
    }

    fn absorb(&mut self, mut other: Self) {
        if other.whereabouts <= self.whereabouts {
            std::mem::swap(self, &mut other);
        }
        if other.solved > self.solved {
            self.stage = if other.stage == Stage::Solved { Stage::Solved } else { self.stage };
            self.solved = other.solved;
            self.moves = other.moves;
            self.assisted = other.assisted;
        }
    }
}

/// The people who belong to one room.
#[derive(Clone, Copy)]
pub struct Class<'a> {
    pub(super) room: &'a RoomState,
    pub(super) names: &'a RoomNames,
    pub(super) course: &'a Course,
    pub(super) people: &'a People,
    pub(super) common: &'a Common,
}

impl Class<'_> {
    /// Gives a version only while the room has no students, since time alone can make one of those stuck.
    pub fn version(self) -> Option<ClassVersion> {
        if self.people.members.in_room(self.room.id()).any(|member| !self.people.is_teacher(member.id())) {
            return None;
        }
        Some(ClassVersion {
            assignment: self.room.assigned(),
            roster: self.course.roster.revision(),
            saved_changes: self.common.saved_changes,
        })
    }

    /// Counts those who came by how far they have got, for the wall.
    pub fn counts(self, assignment: &Assignment) -> Option<ClassCounts> {
        let mut class = self.those_who_came(Some(assignment));
        class.retain(|entry| entry.whereabouts != Whereabouts::Kicked);
        Some(ClassCounts { task: assignment.task_for(None)?, counts: Progress::counts(&class) })
    }

    /// Lists those who came, and the rest of the room's own students. Those who need help are first.
    /// Without an assignment, nobody has started.
    pub fn progress(self, assignment: Option<&Assignment>) -> Vec<Progress> {
        let room = self.room.id();
        let mut class = self.those_who_came(assignment);
        for student in self.course.roster.in_sections(|section| self.names.home_of(section) == room) {
            let is_listed = match self.people.members.of_student(student.number) {
                Some(member) => member.room() == room,
                None => record_of(assignment, Person::Student(student.number))
                    .is_some_and(|record| self.room_of_record(record) == room),
            };
            if !is_listed {
                class.push(self.student_entry(assignment, student));
            }
        }
        class.sort_by_key(|entry| {
            (
                entry.whereabouts >= Whereabouts::Kicked,
                entry.stage,
                entry.whereabouts,
                entry.solved,
                entry.moves,
            )
        });
        class
    }

    fn room_of_record(self, record: &Record) -> RoomId {
        self.names.with_key(&record.room).unwrap_or(RoomId::MAIN)
    }

    /// Lists those who are in the room, and those who last worked on the assignment in it and have left the hall.
    fn those_who_came(self, assignment: Option<&Assignment>) -> Vec<Progress> {
        let (room, members) = (self.room.id(), &self.people.members);
        let mut students = Vec::new();
        let mut guests = Vec::new();
        for member in members.in_room(room) {
            match member.player().student() {
                Some(student) => students.push(student),
                None if member.is_inside() || record_of(assignment, member.player().person()).is_some() => {
                    guests.push(member.player())
                }
                None => {}
            }
        }
        let key = self.room.key();
        // The records of a room that has been closed count for the main room.
        let is_ours =
            |other: &str| other == &**key || (room == RoomId::MAIN && self.names.with_key(other).is_none());
        for person in assignment.into_iter().flat_map(|assignment| assignment.people_in(is_ours)) {
            match person {
                Person::Student(student) if members.of_student(student).is_none() => students.push(student),
                Person::Guest(guest) if members.get(guest).is_none() => {
                    let record = record_of(assignment, person).filter(|record| !record.kicked);
                    guests.extend(record.and_then(|record| record.guest.as_ref()));
                }
                Person::Student(_) | Person::Guest(_) => {}
            }
        }
        students.sort_unstable();
        let students = students
            .into_iter()
            .filter_map(|student| self.course.roster.get(student))
            .filter(|student| !student.dropped);
        let mut class: Vec<Progress> =
            students.map(|student| self.student_entry(assignment, student)).collect();
        class.extend(self.guest_entries(assignment, guests));
        class
    }

    fn student_entry(self, assignment: Option<&Assignment>, student: &Student) -> Progress {
        let member = self.people.members.of_student(student.number);
        let entry = self.entry(assignment, Person::Student(student.number), member);
        Progress {
            name: student.player.clone(),
            quota_owner: QuotaOwner::Student(student.number),
            section: Some(student.section.clone()),
            whereabouts: if student.barred { Whereabouts::Kicked } else { entry.whereabouts },
            muted: student.muted,
            ..entry
        }
    }

    /// A guest who has come again under the same name has one entry, with the better of their records.
    fn guest_entries(self, assignment: Option<&Assignment>, mut guests: Vec<&Player>) -> Vec<Progress> {
        guests.retain(|guest| guest.quota_owner() != QuotaOwner::Teacher);
        guests.sort_unstable_by_key(|guest| guest.id);
        let mut entries: Vec<Progress> = Vec::new();
        let mut places: HashMap<_, usize> = HashMap::new();
        for guest in guests {
            let entry = self.entry(assignment, guest.person(), self.people.members.get(guest.id));
            let entry = Progress {
                name: guest.name(),
                bot: guest.is_bot(),
                quota_owner: guest.quota_owner(),
                ..entry
            };
            match places.entry(guest.guest_key()) {
                Entry::Occupied(place) => entries[*place.get()].absorb(entry),
                Entry::Vacant(place) => {
                    place.insert(entries.len());
                    entries.push(entry);
                }
            }
        }
        entries
    }

    /// Makes an entry in which the caller fills in who the person is.
    fn entry(self, assignment: Option<&Assignment>, person: Person, member: Option<&Member>) -> Progress {
        let record = record_of(assignment, person);
        let elsewhere = member.filter(|member| member.room() != self.room.id());
        let other_room = elsewhere
            .filter(|member| member.is_inside())
            .and_then(|member| self.names.name_of(member.room()));
        let member = member.filter(|_| elsewhere.is_none());
        let stage = assignment.zip(record).map(|(assignment, record)| {
            Stage::of(assignment, record, member.is_some(), self.room.view(self.people, self.common.real))
        });
        Progress {
            person,
            name: Arc::default(),
            bot: false,
            quota_owner: QuotaOwner::Teacher,
            section: None,
            whereabouts: match (member, record) {
                (Some(member), _) => member.whereabouts(),
                (None, _) if other_room.is_some() => Whereabouts::Elsewhere,
                (None, Some(_)) => Whereabouts::Left,
                (None, None) => Whereabouts::Absent,
            },
            room: other_room,
            muted: member.is_some_and(Member::is_muted),
            stage: stage.unwrap_or(Stage::NotStarted),
            solved: record.map_or(0, Record::solved),
            moves: record.map_or(0, Record::moves),
            assisted: record.is_some_and(|record| record.helped() > 0),
        }
    }
}

fn record_of(assignment: Option<&Assignment>, person: Person) -> Option<&Record> {
    assignment?.record(person)
}

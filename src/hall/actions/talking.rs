//! Passes chat, tells and announcements to those who can hear them.

use std::sync::Arc;

use super::broadcast;
use crate::{
    game::ConnectionId,
    hall::{Addressee, Announcement, Event, Notice, Room, Speech, room_view::Channel},
    session::Activity,
};

/// How far a speech has carried.
#[derive(Debug, Clone, Copy, Default)]
pub struct Reach {
    pub hearers: usize,
    /// This many people are elsewhere in the room, and did not hear it.
    pub out_of_earshot: usize,
}

/// Speaks to the others in the same place.
pub fn say(room: &mut Room, speaker: ConnectionId, speech: Arc<Speech>) -> Reach {
    let mut reach = Reach::default();
    let Some(channel) = channel_of(room, speaker) else { return reach };
    room.state.chat.add(speech.clone());
    for id in room.people.connections.in_room(room.id()).filter(|&id| id != speaker).collect::<Vec<_>>() {
        match channel_of(room, id) {
            Some(theirs) if theirs == channel => {
                room.people.connections.tell(id, Event::Say(speech.clone()));
                reach.hearers += 1;
            }
            Some(_) if room.people.member_on(id).is_some_and(|member| !member.player().is_bot()) => {
                reach.out_of_earshot += 1;
            }
            Some(_) | None => {}
        }
    }
    reach
}

/// Passes a tell to its addressee and to the room's teachers, wherever they are.
pub fn tell(room: &mut Room, speaker: ConnectionId, speech: Arc<Speech>) -> Reach {
    let mut reach = Reach::default();
    room.state.chat.add(speech.clone());
    for id in room.people.connections.in_room(room.id()).filter(|&id| id != speaker).collect::<Vec<_>>() {
        let Some(member) = room.people.connections.member_of(id) else { continue };
        let is_teacher = room.people.connections.is_teacher(id);
        let is_addressed = match &speech.to {
            Some(Addressee::Person(person)) => person.id == member,
            Some(Addressee::Teachers) | None => is_teacher,
        };
        if is_addressed {
            room.state.chat.note_told(member, &speech.from);
            reach.hearers += 1;
        }
        if is_addressed || is_teacher {
            room.people.connections.tell(id, Event::Say(speech.clone()));
        }
    }
    reach
}

fn channel_of(room: &Room, id: ConnectionId) -> Option<Channel> {
    room.view().channel(room.people.member_on(id)?.activity(), room.state.watchers.toured())
}

/// Tells everyone in the room but the teacher, and returns how many that are.
pub fn announce(room: &mut Room, teacher: ConnectionId, text: &str) -> usize {
    room.state.change().announcement = Some(Announcement { text: text.into(), at: room.common.real });
    if let Some(member) = room.people.member_on(teacher) {
        let speech = Speech { from: member.player().clone(), to: None, teacher: true, text: text.into() };
        room.state.chat.add(Arc::new(speech));
    }
    let announcement = Event::Notice(Notice::Announcement(text.into()));
    broadcast::tell_all(room, &announcement, |room, id| {
        id != teacher && room.activity_on(id) != Activity::Outside
    })
}

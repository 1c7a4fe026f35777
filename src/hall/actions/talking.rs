//! Passes chat and announcements to those who can hear them.

use std::sync::Arc;

use super::broadcast;
use crate::{
    game::ConnectionId,
    hall::{Announcement, Event, Notice, Room, Speech, room_view::Channel},
    session::Activity,
};

/// Speaks to the others in the same place. Returns how many heard.
pub fn say(room: &mut Room, speaker: ConnectionId, speech: Arc<Speech>) -> usize {
    let Some(channel) = channel_of(room, speaker) else { return 0 };
    room.state.chat.add(speech.clone());
    broadcast::tell_all(room, &Event::Say(speech), |room, id| {
        id != speaker && channel_of(room, id) == Some(channel)
    })
}

fn channel_of(room: &Room, id: ConnectionId) -> Option<Channel> {
    room.view().channel(room.people.member_on(id)?.activity(), room.state.watchers.toured())
}

/// Tells everyone in the room but the teacher, and returns how many that are.
pub fn announce(room: &mut Room, teacher: ConnectionId, text: &str) -> usize {
    room.state.change().announcement = Some(Announcement { text: text.into(), at: room.common.real });
    if let Some(member) = room.people.member_on(teacher) {
        let speech = Speech { from: member.player().clone(), teacher: true, text: text.into() };
        room.state.chat.add(Arc::new(speech));
    }
    let announcement = Event::Notice(Notice::Announcement(text.into()));
    broadcast::tell_all(room, &announcement, |room, id| {
        id != teacher && room.activity_on(id) != Activity::Outside
    })
}
